//! Finding, among many things, the few whose boxes matter.

use glam::Vec3;
use hindbrain_model::Aabb;
use parry3d::{
    bounding_volume,
    partitioning::{Bvh, BvhBuildStrategy},
};

/// Up to this many, going through them all is quicker than a tree.
const FEW: usize = 12;

#[derive(Clone)]
pub(crate) struct Boxes<T> {
    bounds: Vec<Aabb>,
    things: Vec<T>,
    tree: Option<Bvh>,
}

impl<T> Default for Boxes<T> {
    fn default() -> Self {
        Self { bounds: Vec::new(), things: Vec::new(), tree: None }
    }
}

impl<T> FromIterator<(Aabb, T)> for Boxes<T> {
    fn from_iter<I: IntoIterator<Item = (Aabb, T)>>(entries: I) -> Self {
        let mut boxes = Self::default();
        boxes.refill(entries.into_iter());
        boxes
    }
}

impl<T> Boxes<T> {
    pub fn refill(&mut self, entries: impl Iterator<Item = (Aabb, T)>) {
        self.bounds.clear();
        self.things.clear();
        for (bounds, thing) in entries {
            self.bounds.push(bounds);
            self.things.push(thing);
        }
        self.tree = (self.bounds.len() > FEW).then(|| tree_of(&self.bounds));
    }

    pub fn all(&self) -> &[T] {
        &self.things
    }

    #[inline]
    pub fn overlapping(&self, bounds: Aabb) -> impl Iterator<Item = &T> {
        self.meeting(move |other| bounds.overlaps(other))
    }

    /// Those whose boxes come within `margin` of the segment, on each axis.
    #[inline]
    pub fn along(&self, from: Vec3, to: Vec3, margin: f32) -> impl Iterator<Item = &T> {
        let margin = Vec3::splat(margin);
        let around = Aabb { min: from.min(to), max: from.max(to) }.grown(margin);
        self.meeting(move |it| it.overlaps(around) && it.grown(margin).entry(from, to).is_some())
    }

    #[inline]
    fn meeting(&self, meets: impl Fn(Aabb) -> bool + Copy) -> impl Iterator<Item = &T> {
        let mut many = (self.tree.as_ref())
            .map(|tree| tree.leaves(move |it| meets(Aabb { min: it.mins(), max: it.maxs() })));
        let mut few = 0..self.bounds.len();
        std::iter::from_fn(move || {
            let index = match &mut many {
                Some(leaves) => leaves.next()? as usize,
                None => few.find(|&index| meets(self.bounds[index]))?,
            };
            Some(&self.things[index])
        })
    }
}

fn tree_of(bounds: &[Aabb]) -> Bvh {
    let leaves = Vec::from_iter(bounds.iter().map(|it| bounding_volume::Aabb::new(it.min, it.max)));
    Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves)
}
