//! The triangles round one body, gathered once and kept until it has moved away.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use hindbrain_level::Mesh;
use parry3d::bounding_volume::{Aabb, BoundingVolume};

use super::{
    Scene,
    facet::{Facet, Ground},
};
use crate::{hull::Hull, shapes::add_box};

/// How far a body moves before its triangles are gathered again.
const MARGIN: Vec3 = Vec3::new(1.25, 0.6, 1.25);
/// Ground this close in height counts as level, and then the piece nearest the middle wins.
const LEVEL_M: f32 = 0.001;

#[derive(Default)]
pub(super) struct Nearby {
    facets: Vec<Facet>,
    /// The space that `facets` covers, and the revision of the barriers in it.
    covers: Option<(Aabb, u64)>,
}

impl Nearby {
    /// Makes sure of every triangle that the body could touch in one substep.
    pub fn gather(&mut self, body: Hull, step_height: f32, scene: &Scene) {
        let around =
            Vec3::new(2.5, 0.5, 2.5) * body.radius + Vec3::Y * step_height.max(body.radius);
        let needed = Aabb::new(body.feet - around, body.feet + around + Vec3::Y * body.height);
        let revision = scene.fixtures.revision;
        if self.covers.is_some_and(|(space, seen)| seen == revision && space.contains(&needed)) {
            return;
        }
        let space = Aabb::new(needed.mins - MARGIN, needed.maxs + MARGIN);
        self.covers = Some((space, revision));
        self.facets.clear();
        let solid = &scene.stage.solid;
        self.facets.extend(solid.bvh().intersect_aabb(&space).map(|index| {
            let triangle = solid.triangle(index);
            Facet::new([triangle.a, triangle.b, triangle.c], scene.stage.hurts[index as usize])
        }));

        for (mesh, pose, platform) in scene.fixtures.meshes() {
            let local = space.transform_by(&pose.inverse());
            self.facets.extend(mesh.bvh().intersect_aabb(&local).map(|index| {
                let triangle = mesh.triangle(index).transformed(&pose);
                let mut facet = Facet::new([triangle.a, triangle.b, triangle.c], false);
                facet.platform = platform;
                facet
            }));
        }

        let mut barriers = Mesh::default();
        let above_steps = Hull {
            height: body.height - step_height,
            ..body.at(body.feet + Vec3::Y * step_height)
        };
        for &bounds in &scene.fixtures.barriers {
            if above_steps.reaches(bounds, body.radius / 2.0) {
                // The barrier closed on the body, so it is solid only once the body has left it.
                self.covers = None;
            } else if space.intersects(&Aabb::new(bounds.min, bounds.max)) {
                add_box(&mut barriers, bounds);
            }
        }
        self.facets.extend(barriers.triangles.iter().map(|corners| {
            Facet::new(corners.map(|index| barriers.vertices[index as usize]), false)
        }));
    }

    /// The highest footing between two heights.
    pub fn ground(&self, centre: Vec2, radius: f32, heights: Range<f32>) -> Option<Ground> {
        // A slope's footing can be lower than any of its corners.
        let loosely = heights.start..heights.end + radius * super::STEEPEST_RISE;
        self.near(centre, radius, loosely)
            .filter_map(|facet| facet.ground(centre, radius))
            .filter(|ground| heights.contains(&ground.height))
            .reduce(|best, next| {
                let rise = next.height - best.height;
                if rise > LEVEL_M || rise > -LEVEL_M && next.aside < best.aside {
                    next
                } else {
                    best
                }
            })
    }

    /// From `centre` to the nearest obstacle between two heights. It may be beyond `radius`.
    pub fn obstacle(&self, centre: Vec2, radius: f32, heights: Range<f32>) -> Option<Vec2> {
        self.near(centre, radius, heights.clone())
            .filter_map(|facet| facet.offset_between(centre, &heights))
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    /// The rise in a metre of the steepest walkable slope that the body may be touching.
    pub fn steepest(&self, body: Hull) -> f32 {
        self.near(body.feet.xz(), body.radius, body.feet.y..body.feet.y + body.height)
            .filter_map(|facet| facet.slope)
            .fold(0.0, |steepest, slope| slope.length().max(steepest))
    }

    /// Forgets the triangles that come within `radius` of `centre`, until the next gathering.
    pub fn forget(&mut self, centre: Vec2, radius: f32, heights: Range<f32>) {
        self.facets.retain(|facet| {
            facet.offset_between(centre, &heights).is_none_or(|offset| offset.length() > radius)
        });
    }

    fn near(&self, centre: Vec2, radius: f32, heights: Range<f32>) -> impl Iterator<Item = &Facet> {
        self.facets.iter().filter(move |facet| facet.may_be_near(centre, radius, &heights))
    }
}
