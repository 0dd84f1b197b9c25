//! Joining triangles in pairs. That halves the tests, and a whole wall hides a body for longer than
//! half of one does.

use glam::Vec3;

use super::Facet;

/// How far from flat a pair may be, as a share of its size. A ray's allowance covers this much.
const FLATNESS: f64 = 2e-7;

/// Triangles that have no area are left out.
pub(super) fn facets_of(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Vec<Facet> {
    let triangles: Vec<_> = triangles.into_iter().filter(has_area).collect();
    // Edge `3 * t + c` starts at corner `c` of triangle `t`. This gives its ends, then the third.
    let corners = |edge: u32| {
        let triangle = &triangles[edge as usize / 3];
        [0, 1, 2].map(|step| triangle[(edge as usize + step) % 3])
    };
    let ends = |edge: u32| {
        let [from, to, _] = corners(edge).map(|end| end.to_array().map(|at| (at + 0.0).to_bits()));
        (from.min(to), from.max(to))
    };
    // The longest first, since a diagonal usually is.
    let mut edges: Vec<_> = (0..3 * triangles.len() as u32)
        .map(|edge| {
            (!corners(edge)[0].distance_squared(corners(edge)[1]).to_bits(), ends(edge), edge)
        })
        .collect();
    edges.sort_unstable();

    let (mut facets, mut is_paired) = (Vec::new(), vec![false; triangles.len()]);
    for &[(_, ends, edge), (_, other_ends, other)] in edges.array_windows() {
        let (first, second) = (edge as usize / 3, other as usize / 3);
        if ends != other_ends || is_paired[first] || is_paired[second] {
            continue;
        }
        let ([from, to, apex], [.., other_apex]) = (corners(edge), corners(other));
        if is_flat_and_convex([to, apex, from, other_apex]) {
            facets.push(Facet::new([to, apex, from, other_apex]));
            is_paired[first] = true;
            is_paired[second] = true;
        }
    }
    let single = triangles.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired);
    facets.extend(single.map(|(&[a, b, c], _)| Facet::new([a, b, c, c])));
    facets
}

fn has_area(triangle: &[Vec3; 3]) -> bool {
    let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).length_squared() > 1e-16
}

fn is_flat_and_convex(corners: [Vec3; 4]) -> bool {
    let [a, b, c, d] = corners.map(|corner| corner.as_dvec3());
    let Some(normal) = (c - a).cross(d - b).try_normalize() else { return false };
    let turns = [[a, b, c], [b, c, d], [c, d, a], [d, a, b]];
    normal.dot(b - a).abs() <= FLATNESS * a.distance(c)
        && turns.iter().all(|&[from, via, to]| (via - from).cross(to - via).dot(normal) >= 0.0)
}
