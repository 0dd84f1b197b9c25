//! Points scattered over the ground, for tactics to choose among.
//!
//! They are worked out when asked for, so they are right whatever doors and pieces have done.

use glam::{IVec2, Vec3, Vec3Swizzles};
use hindbrain_model::{Aabb, Flat};

use super::{NavMesh, Spot};

/// How far in from a wall a point by it is.
const INSET_M: f32 = 0.15;

impl NavMesh {
    /// Those of a polygon that are over or under `near`: its corners by walls, points along the
    /// walls, and a lattice between.
    pub(crate) fn sample(
        &self,
        polygon: u32,
        near: Aabb,
        spacing: f32,
        mut visit: impl FnMut(Spot),
    ) {
        let (edges, centre) = (self.edges_of(polygon), self.centre_of(polygon).at);
        let mut offer = |point: Vec3| {
            if near.contains(point.with_y(near.min.y)) {
                visit(self.spot_on(polygon, point));
            }
        };
        for edge in edges.iter().filter(|edge| edge.is_open()) {
            let count = (edge.from.flat_distance(edge.to) / spacing).ceil().max(1.0);
            let along = (0..count as u32).map(|step| edge.from.lerp(edge.to, step as f32 / count));
            along.for_each(|point| offer(point.move_towards(centre, INSET_M)));
        }
        let bounds = self.bounds_of(polygon);
        let cell = |corner: Vec3| corner.xz() / spacing - 0.5;
        let low: IVec2 = cell(bounds.min.max(near.min)).ceil().as_ivec2();
        let high: IVec2 = cell(bounds.max.min(near.max)).floor().as_ivec2();
        for (x, z) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| (x, z))) {
            let point = Vec3::new(x as f32 + 0.5, 0.0, z as f32 + 0.5) * spacing;
            if edges.iter().all(|edge| (edge.to - edge.from).flat_cross(point - edge.from) >= 0.0) {
                offer(point);
            }
        }
    }
}
