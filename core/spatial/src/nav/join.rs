//! Joining polygons wherever their edges lie along each other.
//!
//! This one rule stitches baked tiles, a game's own navmesh, and the pieces left by cutting. An
//! edge with several neighbours is split, so that each part has one.

use glam::Vec3;
use hindbrain_model::{Aabb, Flat, Walker};

use super::{Edge, NO_POLYGON, Tile, id, index_of};

/// How far apart two edges may be, and how little they may overlap, in metres.
pub(super) const TOLERANCE: f32 = 0.02;

/// How far apart in height two polygons may put the same slope.
const ROUGHNESS_M: f32 = 0.3;

/// A stretch of an edge, in metres from its start, that another polygon lies along.
struct Overlap {
    start: f32,
    end: f32,
    gap: f32,
    neighbour: u32,
}

impl Tile {
    /// Works out afresh the neighbours of the polygons whose bounds are `wanted`. The result depends
    /// only on the polygons' sides, and not on how they were joined before.
    pub(super) fn join(
        &mut self,
        around: &[Option<&Self>; 4],
        walker: &Walker,
        is_wanted: impl Fn(Aabb) -> bool,
    ) {
        let margin = Vec3::new(TOLERANCE, walker.step_height.max(ROUGHNESS_M) + 0.3, TOLERANCE);
        let (mut edges, mut nearby) = (Vec::with_capacity(self.edges.len()), Vec::new());
        let mut ranges = Vec::with_capacity(self.polygons.len());
        for (index, polygon) in (0..).zip(&self.polygons) {
            let (start, bounds) = (edges.len() as u32, polygon.bounds.grown(margin));
            if is_wanted(polygon.bounds) {
                nearby.clear();
                for (side, tile) in [Some(&*self)].iter().chain(around).enumerate() {
                    let Some(tile) = tile.filter(|tile| tile.square.overlaps(bounds)) else {
                        continue;
                    };
                    let others = tile.polygons_in(bounds).into_iter().map(|other| id(side, other));
                    nearby
                        .extend(others.filter(|&other| other != index).map(|other| (other, tile)));
                }
                for side in self.sides_of(index) {
                    split_edge(&side, self.overlaps(index, &side, &nearby, walker), &mut edges);
                }
            } else {
                edges.extend(self.edges_of(index));
            }
            ranges.push(start..edges.len() as u32);
        }
        edges.shrink_to_fit();
        self.edges = edges;
        self.polygons.iter_mut().zip(ranges).for_each(|(polygon, range)| polygon.edges = range);
    }

    fn overlaps(
        &self,
        polygon: u32,
        edge: &Edge,
        nearby: &[(u32, &Self)],
        walker: &Walker,
    ) -> Vec<Overlap> {
        let (along, length) = (edge.to - edge.from).flat().normalize_and_length();
        let place =
            |point: Vec3| ((point - edge.from).dot(along), along.flat_cross(point - edge.from));
        let mut overlaps = Vec::new();
        for &(neighbour, tile) in nearby {
            for other in tile.sides_of(index_of(neighbour)) {
                // A neighbour's edge runs in the opposite direction, so its ends are swapped.
                let ((first, first_gap), (last, last_gap)) = (place(other.to), place(other.from));
                let (start, end) = (first.max(0.0), last.min(length));
                if end - start < TOLERANCE {
                    continue;
                }
                let gap_at = |at: f32| {
                    (first_gap + (last_gap - first_gap) * (at - first) / (last - first)).abs()
                };
                let gap = gap_at(start).max(gap_at(end));
                if gap > TOLERANCE {
                    continue;
                }
                let middle = edge.from + along * ((start + end) / 2.0);
                let step = (self.height_at(polygon, middle)
                    - tile.height_at(index_of(neighbour), middle))
                .abs();
                if (other.from, other.to) == (edge.to, edge.from)
                    || step <= walker.step_height.max(ROUGHNESS_M) + 0.1
                {
                    overlaps.push(Overlap { start, end, gap, neighbour });
                }
            }
        }
        overlaps
    }
}

fn split_edge(edge: &Edge, mut overlaps: Vec<Overlap>, joined: &mut Vec<Edge>) {
    // Beside a sliver, the polygon beyond it is also within tolerance. The closest wins.
    overlaps.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    let mut kept: Vec<Overlap> = Vec::new();
    for overlap in overlaps {
        if kept
            .iter()
            .all(|other| overlap.end.min(other.end) - overlap.start.max(other.start) < TOLERANCE)
        {
            kept.push(overlap);
        }
    }
    kept.sort_by(|a, b| a.start.total_cmp(&b.start));

    let length = edge.from.flat_distance(edge.to);
    let (mut from, mut done) = (edge.from, 0.0);
    let mut extend_to = |end: f32, neighbour: u32| {
        let end = if length - end < TOLERANCE { length } else { end };
        if end - done >= TOLERANCE || end == length && done < length {
            let to = if end == length { edge.to } else { edge.from.lerp(edge.to, end / length) };
            joined.push(Edge { from, to, neighbour, ledge: edge.ledge, starts_side: done == 0.0 });
            from = to;
            done = end;
        }
    };
    for overlap in kept {
        extend_to(overlap.start, NO_POLYGON);
        extend_to(overlap.end, overlap.neighbour);
    }
    extend_to(length, NO_POLYGON);
}
