//! Finding, among many things, the few whose boxes matter.

use glam::Vec3;
use hindbrain_model::Aabb;
use parry3d::{
    bounding_volume,
    partitioning::{Bvh, BvhBuildStrategy},
};

#[derive(Clone)]
pub(crate) struct Boxes<T> {
    tree: Bvh,
    things: Vec<T>,
}

impl<T> Default for Boxes<T> {
    fn default() -> Self {
        Self { tree: Bvh::new(), things: Vec::new() }
    }
}

impl<T> FromIterator<(Aabb, T)> for Boxes<T> {
    fn from_iter<I: IntoIterator<Item = (Aabb, T)>>(entries: I) -> Self {
        let leaf = |(bounds, thing): (Aabb, T)| {
            (bounding_volume::Aabb::new(bounds.min, bounds.max), thing)
        };
        let (leaves, things): (Vec<_>, Vec<_>) = entries.into_iter().map(leaf).unzip();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves), things }
    }
}

impl<T> Boxes<T> {
    pub fn all(&self) -> &[T] {
        &self.things
    }

    pub fn overlapping(&self, bounds: Aabb) -> impl Iterator<Item = &T> {
        let leaves =
            self.tree.leaves(move |it| bounds.overlaps(Aabb { min: it.mins(), max: it.maxs() }));
        leaves.map(|index| &self.things[index as usize])
    }

    /// Those whose boxes come within `margin` of the segment, on each axis.
    pub fn along(&self, from: Vec3, to: Vec3, margin: f32) -> impl Iterator<Item = &T> {
        let around = Aabb { min: from.min(to), max: from.max(to) };
        let leaves = self.tree.leaves(move |node| {
            let bounds = Aabb { min: node.mins(), max: node.maxs() }.grown(Vec3::splat(margin));
            bounds.overlaps(around) && bounds.entry(from, to).is_some()
        });
        leaves.map(|index| &self.things[index as usize])
    }
}
