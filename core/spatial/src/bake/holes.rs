//! Joining a region's holes to its outline, which rerecast does not do.
//!
//! Each hole is reached by a slit of no width, so that one contour goes round everything.

use glam::{I64Vec2, U16Vec3, Vec3Swizzles};
use rerecast::Contour;

type Ring = Vec<(U16Vec3, u32)>;

pub(super) fn merge(contours: &mut Vec<Contour>) {
    let (mut outlines, mut holes): (Vec<_>, Vec<_>) = std::mem::take(contours)
        .into_iter()
        .partition(|contour| doubled_area(&contour.vertices) <= 0);
    for outline in &mut outlines {
        let mut own: Vec<Ring> = holes
            .extract_if(.., |hole| hole.region == outline.region)
            .map(|hole| hole.vertices)
            .collect();
        // A hole ringed by others can be reached once those have become part of the outline.
        while let Some((hole, on_outline, on_hole)) = shortest_slit(&outline.vertices, &own) {
            let hole = own.swap_remove(hole);
            let round_and_back = hole[on_hole..]
                .iter()
                .chain(&hole[..=on_hole])
                .chain([&outline.vertices[on_outline]]);
            let inserted: Ring = round_and_back.copied().collect();
            outline.vertices.splice(on_outline + 1..on_outline + 1, inserted);
        }
    }
    *contours = outlines;
}

fn point(ring: &Ring, index: usize) -> I64Vec2 {
    ring[index % ring.len()].0.xz().as_i64vec2()
}

/// Outlines go round one way, which makes this negative, and holes the other.
fn doubled_area(ring: &Ring) -> i64 {
    (0..ring.len()).map(|index| point(ring, index).perp_dot(point(ring, index + 1))).sum()
}

/// Which hole, which corner of the outline and which corner of the hole.
fn shortest_slit(outline: &Ring, holes: &[Ring]) -> Option<(usize, usize, usize)> {
    let mut slits = Vec::new();
    for (number, hole) in holes.iter().enumerate() {
        for (outer, inner) in
            (0..outline.len()).flat_map(|outer| (0..hole.len()).map(move |inner| (outer, inner)))
        {
            let (from, to) = (point(outline, outer), point(hole, inner));
            if from == to || faces(outline, outer, to) && faces(hole, inner, from) {
                slits.push((from.distance_squared(to), number, outer, inner));
            }
        }
    }
    slits.sort_unstable();
    slits.into_iter().map(|(_, number, outer, inner)| (number, outer, inner)).find(
        |&(number, outer, inner)| {
            let (from, to) = (point(outline, outer), point(&holes[number], inner));
            !holes.iter().chain([outline]).any(|ring| is_crossed(ring, from, to))
        },
    )
}

/// Whether the way from a corner to `target` starts over the region's own ground.
fn faces(ring: &Ring, corner: usize, target: I64Vec2) -> bool {
    let (before, here, after) =
        (point(ring, corner + ring.len() - 1), point(ring, corner), point(ring, corner + 1));
    let (inside_last, inside_next) =
        (side(before, here, target) < 0, side(here, after, target) < 0);
    if side(before, here, after) <= 0 {
        inside_last && inside_next
    } else {
        inside_last || inside_next
    }
}

fn is_crossed(ring: &Ring, from: I64Vec2, to: I64Vec2) -> bool {
    (0..ring.len()).any(|index| {
        let (a, b) = (point(ring, index), point(ring, index + 1));
        let runs_over_corner = side(from, to, a) == 0 && (a - from).dot(a - to) < 0;
        runs_over_corner
            || side(from, to, a) * side(from, to, b) < 0 && side(a, b, from) * side(a, b, to) < 0
    })
}

fn side(from: I64Vec2, to: I64Vec2, point: I64Vec2) -> i64 {
    (to - from).perp_dot(point - from).signum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(low: u16, high: u16, is_hole: bool) -> Contour {
        let corners = [(low, low), (low, high), (high, high), (high, low)];
        let mut vertices: Ring = corners.iter().map(|&(x, z)| (U16Vec3::new(x, 0, z), 0)).collect();
        if is_hole {
            vertices.reverse();
        }
        Contour { vertices, ..Contour::default() }
    }

    #[test]
    fn a_region_with_holes_triangulates_to_its_outline_less_the_holes() {
        let mut contours = vec![square(10, 14, true), square(0, 40, false), square(20, 30, true)];
        merge(&mut contours);
        let mesh =
            rerecast::ContourSet { contours, ..Default::default() }.into_polygon_mesh(6).unwrap();
        let area = |corners: &mut dyn Iterator<Item = u16>| {
            doubled_area(&corners.map(|index| (mesh.vertices[usize::from(index)], 0)).collect())
                .abs()
        };
        assert_eq!(
            mesh.polygons().map(|mut corners| area(&mut corners)).sum::<i64>(),
            2 * (1600 - 16 - 100)
        );
    }
}
