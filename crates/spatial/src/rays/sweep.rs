//! Moving a ball or a capsule through the triangles. The tree finds them and parry3d tests them.

use glam::Vec3;
use hindbrain_model::Aabb;
use parry3d::{
    math::Pose,
    query::{ShapeCastOptions, cast_shapes},
    shape::{Capsule, Triangle},
};
use smallvec::SmallVec;

use super::Bvh;

/// Where a sweep stops.
pub(crate) struct Touch {
    /// How far along, from 0 to 1.
    pub reach: f32,
    /// Away from the surface.
    pub normal: Vec3,
}

impl Bvh {
    /// Moves an upright capsule by `along`. Its spine runs `half_spine` above and below `centre`.
    /// A surface that it already touches stops it only if it is moving further in.
    pub(crate) fn sweep(
        &self,
        centre: Vec3,
        radius: f32,
        half_spine: f32,
        along: Vec3,
    ) -> Option<Touch> {
        let mut nearby = SmallVec::<[usize; 32]>::new();
        self.near_path(
            Aabb::around(centre, Vec3::splat(radius) + Vec3::Y * half_spine),
            along,
            &mut nearby,
        );

        let shape = Capsule::new_y(half_spine, radius);
        let mut first: Option<Touch> = None;
        for triangle in nearby.into_iter().map(|index| &self.triangles[index]) {
            let limit = first.as_ref().map_or(1.0, |touch| touch.reach);
            let [a, b, c] = triangle.corners.map(|corner| corner - centre);
            // Most are ruled out by their plane alone, at a fraction of the cost.
            let normal = triangle.normal.normalize();
            let (start, end) = (-normal.dot(a), normal.dot(along * limit - a));
            let thickness = radius + half_spine * normal.y.abs();
            if start.min(end) > thickness || start.max(end) < -thickness {
                continue;
            }
            let options = ShapeCastOptions {
                stop_at_penetration: false,
                ..ShapeCastOptions::with_max_time_of_impact(limit)
            };
            let fixed = Triangle::new(a, b, c);
            if let Ok(Some(hit)) = cast_shapes(
                &Pose::IDENTITY,
                Vec3::ZERO,
                &fixed,
                &Pose::IDENTITY,
                along,
                &shape,
                options,
            ) && hit.normal1.dot(along) < -1e-4 * along.length()
            {
                first = Some(Touch { reach: hit.time_of_impact, normal: hit.normal1 });
            }
        }
        first
    }
}
