//! Watertight rays against a level's surfaces.
//!
//! Matches share a CPU core, so every query finds the branch predictor cold. The tests here
//! therefore take no branch on what they find: they append it to a list, and the next loop works
//! through that. No operation is fused or approximate, so every instruction set gives the same
//! answers.

mod ball;
mod beam;
mod build;
mod bundle;
mod facet;
mod pairing;
mod points;
mod single;
mod split;
mod sweep;
mod walk;

use fearless_simd::{Level, dispatch};
use glam::Vec3;

use beam::Beam;
pub(crate) use bundle::{Blockers, Bundle};
use facet::Facet;
pub(crate) use single::Ray;
pub(crate) use sweep::Touch;
pub(crate) use walk::MAX_BEAMS;
use walk::{Visit, Walk};

/// A bounding volume hierarchy over triangles. Both sides of each count.
pub struct Bvh {
    /// The root is first.
    nodes: Vec<Node>,
    /// [`Facet::NOTHING`], then the rest from the smallest to the largest.
    facets: Vec<Facet>,
    pub(crate) instructions: Level,
}

#[derive(Clone)]
#[repr(C, align(64))]
struct Node {
    /// For each axis, its children's low sides and their high ones.
    sides: [[[f32; 8]; 2]; 3],
    /// Each is a [`Visit`] that lacks only its beam.
    children: [u32; 8],
}

impl Bvh {
    /// Calls `meet` on each facet that the box `from ± size` might touch as it moves by `along`.
    /// `meet` returns how much of the way still matters.
    #[inline(always)]
    fn along_path(
        &self,
        from: Vec3,
        size: Vec3,
        along: Vec3,
        mut meet: impl FnMut(usize, &Facet) -> f32,
    ) {
        dispatch!(self.instructions, simd => {
            let mut beam = [Beam::new(from, size, along, along)];
            let mut walk = Walk::<288, 48>::new();
            walk.start(0);
            while !walk.is_over() {
                for &visit in walk.advance(simd, &self.nodes, &beam) {
                    let index = Visit(visit).index();
                    beam[0].limit = meet(index, &self.facets[index]);
                }
            }
        });
    }
}
