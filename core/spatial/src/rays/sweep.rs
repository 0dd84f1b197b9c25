//! Moving a body through the triangles. The tree finds them and parry3d tests them.

use glam::Vec3;
use hindbrain_model::Aabb;
use parry3d::{
    math::Pose,
    query::{ShapeCastOptions, cast_shapes},
    shape::{Shape, SupportMap, Triangle},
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
    /// Visits every triangle that touches a box, and some that are only near it.
    pub(crate) fn for_triangles_in(&self, bounds: Aabb, mut visit: impl FnMut([Vec3; 3])) {
        let size = bounds.size();
        let bottom = bounds.centre().with_y(bounds.min.y);
        self.along_path(bottom, size.with_y(0.0) / 2.0, Vec3::Y * size.y, |_, facet| {
            facet.triangles().for_each(&mut visit);
            1.0
        });
    }

    /// Moves a shape that is symmetrical about `centre` by `along`. A surface that it already
    /// touches stops it only if it is moving further in.
    pub(crate) fn sweep(
        &self,
        shape: &(impl Shape + SupportMap),
        centre: Vec3,
        along: Vec3,
    ) -> Option<Touch> {
        let mut nearby = SmallVec::<[usize; 32]>::new();
        self.along_path(centre, shape.compute_local_aabb().half_extents(), along, |index, _| {
            nearby.push(index);
            1.0
        });

        let mut first: Option<Touch> = None;
        let facets = nearby.into_iter().map(|index| &self.facets[index]);
        for (normal, corners) in
            facets.flat_map(|facet| facet.triangles().map(|corners| (facet.normal, corners)))
        {
            let limit = first.as_ref().map_or(1.0, |touch| touch.reach);
            let [a, b, c] = corners.map(|corner| corner - centre);
            // Most are ruled out by their plane alone, at a fraction of the cost.
            let (start, end) = (-normal.dot(a), normal.dot(along * limit - a));
            let thickness = shape.local_support_point(normal).dot(normal);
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
                shape,
                options,
            ) && hit.normal1.dot(along) < -1e-4 * along.length()
            {
                first = Some(Touch { reach: hit.time_of_impact, normal: hit.normal1 });
            }
        }
        first
    }
}
