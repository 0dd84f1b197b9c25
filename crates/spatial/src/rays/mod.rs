//! Watertight rays against triangles, eight at a time.
//!
//! The tree has eight children to a node. A bundle of rays from one eye walks it once, as a
//! single beam, and meets each triangle in eight lanes. No operation is fused or approximate, so
//! every instruction set gives the same answers.

mod beam;
mod build;
mod sweep;
mod triangle;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use glam::Vec3;
use hindbrain_model::{Aabb, Outline, Parts};

use beam::Beam;
use triangle::{Bundle, Triangle};

/// A bounding volume hierarchy over triangles. Both sides of each count.
pub struct Bvh {
    nodes: Vec<Node>,
    triangles: Vec<Triangle>,
    instructions: Level,
}

#[derive(Clone, Default)]
#[repr(C, align(64))]
struct Node {
    /// Each child's low x, y and z, then its high x, y and z.
    planes: [[f32; 8]; 6],
    children: [Child; 8],
    /// A bit for each child that exists.
    used: u8,
}

/// A node's index, or a run of triangles: the start in the high bits and the count in the low.
#[derive(Clone, Copy, Default)]
struct Child(u32);

impl Child {
    const COUNT_BITS: u32 = 4;

    fn new(index: usize, triangles: usize) -> Self {
        Self((index as u32) << Self::COUNT_BITS | triangles as u32)
    }

    fn index(self) -> usize {
        (self.0 >> Self::COUNT_BITS) as usize
    }

    fn triangles(self) -> usize {
        (self.0 & ((1 << Self::COUNT_BITS) - 1)) as usize
    }
}

impl Bvh {
    /// How far along the segment the first triangle is, from 0 to 1.
    pub fn first_hit(&self, from: Vec3, to: Vec3) -> Option<f32> {
        self.first_triangle(from, to).map(|(reach, _)| reach)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.first_hit(from, to).is_none()
    }

    /// The first surface within `depth` under a point, and the upward part of its normal.
    pub(crate) fn floor_under(&self, point: Vec3, depth: f32) -> Option<(Vec3, f32)> {
        let (reach, index) = self.first_triangle(point, point - Vec3::Y * depth)?;
        Some((point - Vec3::Y * (depth * reach), self.triangles[index].normal.normalize().y.abs()))
    }

    fn first_triangle(&self, from: Vec3, to: Vec3) -> Option<(f32, usize)> {
        dispatch!(self.instructions, simd => self.first_triangle_with(simd, from, to - from))
    }

    #[inline(always)]
    fn first_triangle_with<S: Simd>(
        &self,
        simd: S,
        from: Vec3,
        along: Vec3,
    ) -> Option<(f32, usize)> {
        let mut best = None;
        let mut walk = Beam::new(simd, from, Vec3::ZERO, along, along).walk(self);
        while let Some(leaf) = walk.next_leaf(best.map_or(1.0, |(reach, _)| reach)) {
            for index in leaf {
                if let Some(reach) = self.triangles[index].hit(from, along)
                    && best.is_none_or(|(nearest, _)| reach < nearest)
                {
                    best = Some((reach, index));
                }
            }
        }
        best
    }

    /// Which of `parts` have a clear line from `eye`. `blocker` is a triangle to try first, and is
    /// left as the one to try next time.
    pub fn exposed(&self, eye: Vec3, outline: &Outline, parts: Parts, blocker: &mut u32) -> Parts {
        dispatch!(self.instructions, simd => self.exposed_with(simd, eye, outline, parts, blocker))
    }

    #[inline(always)]
    pub(crate) fn exposed_with<S: Simd>(
        &self,
        simd: S,
        eye: Vec3,
        outline: &Outline,
        parts: Parts,
        blocker: &mut u32,
    ) -> Parts {
        let bundle = Bundle::new(simd, eye, outline);
        let mut clear = parts.0;
        if let Some(triangle) = self.triangles.get(*blocker as usize) {
            clear &= !triangle.blocks(&bundle);
        }
        if clear == 0 {
            return Parts::NONE;
        }

        let low = Vec3::new(bundle.x.reduce_min(), bundle.y.reduce_min(), bundle.z.reduce_min());
        let high = Vec3::new(bundle.x.reduce_max(), bundle.y.reduce_max(), bundle.z.reduce_max());
        let mut walk = Beam::new(simd, eye, Vec3::ZERO, low, high).walk(self);
        let mut most_blocked = 0;
        while let Some(leaf) = walk.next_leaf(1.0) {
            for index in leaf {
                let blocked = self.triangles[index].blocks(&bundle);
                if blocked.count_ones() > most_blocked {
                    (most_blocked, *blocker) = (blocked.count_ones(), index as u32);
                }
                clear &= !blocked;
                if clear == 0 {
                    return Parts::NONE;
                }
            }
        }
        Parts(clear)
    }

    pub(crate) fn instructions(&self) -> Level {
        self.instructions
    }

    /// The triangles that a box might touch as it moves by `along`.
    fn near_path(&self, bounds: Aabb, along: Vec3, found: &mut impl Extend<usize>) {
        dispatch!(self.instructions, simd => {
            let mut walk = Beam::new(simd, bounds.centre(), bounds.size() / 2.0, along, along).walk(self);
            while let Some(leaf) = walk.next_leaf(1.0) {
                found.extend(leaf);
            }
        });
    }
}
