//! What stops a body, as one thing: a level's triangles and its pieces'.

use glam::Vec3;
use parry3d::shape::Cylinder;

use crate::{Bvh, rays::Touch};

#[derive(Clone, Default)]
pub(crate) struct Walls<'a> {
    /// Apart, since it is usually the only one.
    first: Option<&'a Bvh>,
    rest: Vec<&'a Bvh>,
}

impl<'a> FromIterator<&'a Bvh> for Walls<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Bvh>>(trees: I) -> Self {
        let mut trees = trees.into_iter();
        Self { first: trees.next(), rest: trees.collect() }
    }
}

impl Walls<'_> {
    pub fn trees(&self) -> impl Iterator<Item = &Bvh> {
        self.first.iter().chain(&self.rest).copied()
    }

    pub fn first_hit(&self, from: Vec3, to: Vec3) -> Option<f32> {
        self.trees().filter_map(|tree| tree.first_hit(from, to)).reduce(f32::min)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.trees().all(|tree| tree.is_clear(from, to))
    }

    pub fn floor_under(&self, point: Vec3, depth: f32) -> Option<(Vec3, f32)> {
        let floors = self.trees().filter_map(|tree| tree.floor_under(point, depth));
        floors.max_by(|a, b| a.0.y.total_cmp(&b.0.y))
    }

    pub fn plane_under(&self, point: Vec3, depth: f32) -> Option<(Vec3, Vec3)> {
        let planes = self.trees().filter_map(|tree| tree.plane_under(point, depth));
        planes.max_by(|a, b| a.0.y.total_cmp(&b.0.y))
    }

    /// The floor under a point, or the point itself if there is none.
    pub fn drop_to_floor(&self, point: Vec3) -> Vec3 {
        /// The ray starts this far up, so that it finds a floor that the point is on or just in.
        const LIFT: f32 = 0.3;
        const DEPTH: f32 = 100.0;
        self.floor_under(point + Vec3::Y * LIFT, DEPTH).map_or(point, |(floor, _)| floor)
    }

    pub fn sweep(&self, shape: &Cylinder, centre: Vec3, along: Vec3) -> Option<Touch> {
        let touches = self.trees().filter_map(|tree| tree.sweep(shape, centre, along));
        touches.min_by(|a, b| a.reach.total_cmp(&b.reach))
    }
}
