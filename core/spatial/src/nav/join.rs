//! Joining polygons wherever their edges lie along each other.
//!
//! This one rule stitches baked tiles, a game's own navmesh, and the pieces left by carving. An
//! edge with several neighbours is split, so that each part has one.

use glam::Vec3;
use hindbrain_model::{Aabb, Flat};

use super::{Edge, NO_POLYGON, NavMesh};

/// How far apart two edges may be, and how little they may overlap, in metres.
const TOLERANCE: f32 = 0.02;

/// A stretch of an edge, in metres from its start, that another polygon lies along.
struct Overlap {
    start: f32,
    end: f32,
    gap: f32,
    neighbour: u32,
}

impl NavMesh {
    /// Works out these polygons' neighbours afresh.
    pub(super) fn join(&mut self, polygons: impl IntoIterator<Item = u32>) {
        let (mut joined, mut nearby) = (Vec::new(), Vec::new());
        for polygon in polygons {
            let margin = Vec3::new(TOLERANCE, self.walker.step_height + 0.3, TOLERANCE);
            self.polygons_in(self.polygons[polygon as usize].bounds.grown(margin), &mut nearby);
            nearby.retain(|&other| other != polygon);
            joined.clear();
            for edge in self.edges_of(polygon) {
                split_edge(edge, self.overlaps(polygon, edge, &nearby), &mut joined);
            }
            let range = &mut self.polygons[polygon as usize].edges;
            if joined.len() == range.len() {
                self.edges[super::span(range)].copy_from_slice(&joined);
            } else {
                *range = self.edges.len() as u32..(self.edges.len() + joined.len()) as u32;
                self.edges.extend(&joined);
            }
        }
    }

    /// Lists the polygons whose bounds overlap a box, once each and in order.
    pub(crate) fn polygons_in(&self, bounds: Aabb, found: &mut Vec<u32>) {
        found.clear();
        found.extend(
            self.grid
                .near(bounds)
                .filter(|&polygon| self.polygons[polygon as usize].bounds.overlaps(bounds)),
        );
        found.sort_unstable();
        found.dedup();
    }

    fn overlaps(&self, polygon: u32, edge: &Edge, nearby: &[u32]) -> Vec<Overlap> {
        let (along, length) = (edge.to - edge.from).flat().normalize_and_length();
        let place =
            |point: Vec3| ((point - edge.from).dot(along), along.flat_cross(point - edge.from));
        let mut overlaps = Vec::new();
        for &neighbour in nearby {
            for other in self.edges_of(neighbour) {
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
                let step =
                    (self.height_at(polygon, middle) - self.height_at(neighbour, middle)).abs();
                if (other.from, other.to) == (edge.to, edge.from)
                    || step <= self.walker.step_height + 0.1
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
            joined.push(Edge { from, to, neighbour, ledge: edge.ledge && neighbour == NO_POLYGON });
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
