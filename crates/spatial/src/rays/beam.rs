//! Walking the tree with a beam: a box that moves and widens.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::Vec3;

use super::{Bvh, Child, Node, build::MAX_DEPTH};

/// One side of a box, as a bound on how far along the beam it can be touched.
#[derive(Clone, Copy)]
struct Side<S: Simd> {
    row: usize,
    origin: f32x8<S>,
    inverse: f32x8<S>,
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn new(simd: S, row: usize, origin: f32, direction: f32) -> Self {
        Self {
            row,
            origin: f32x8::splat(simd, origin),
            inverse: f32x8::splat(simd, direction.recip()),
        }
    }

    #[inline(always)]
    fn crossing(&self, simd: S, node: &Node) -> f32x8<S> {
        (f32x8::from_slice(simd, &node.planes[self.row]) - self.origin) * self.inverse
    }
}

#[derive(Clone, Copy)]
struct Slab<S: Simd> {
    entry: Side<S>,
    other: Side<S>,
    /// Usually the other side is an exit. It is a second entry when the beam widens both ways
    /// along this axis. This is +∞ if so and -∞ if not, which picks without a branch.
    widening: f32x8<S>,
}

impl<S: Simd> Slab<S> {
    #[inline(always)]
    fn new(simd: S, axis: usize, origin: f32, reach: f32, low: f32, high: f32) -> Self {
        const NEARLY_ZERO: f32 = 1e-12;
        let low = if low.abs() < NEARLY_ZERO { -NEARLY_ZERO } else { low };
        let high = if high.abs() < NEARLY_ZERO { NEARLY_ZERO } else { high };
        let (low_side, high_side) = ((axis, origin + reach, high), (axis + 3, origin - reach, low));
        let (entry, other) = if high > 0.0 { (low_side, high_side) } else { (high_side, low_side) };
        Self {
            entry: Side::new(simd, entry.0, entry.1, entry.2),
            other: Side::new(simd, other.0, other.1, other.2),
            widening: f32x8::splat(
                simd,
                if low < 0.0 && high > 0.0 { f32::INFINITY } else { f32::NEG_INFINITY },
            ),
        }
    }
}

pub(super) struct Beam<S: Simd> {
    simd: S,
    slabs: [Slab<S>; 3],
}

impl<S: Simd> Beam<S> {
    /// Starts as the box `origin ± reach`, whose low corner moves by `low` and high one by `high`.
    #[inline(always)]
    pub fn new(simd: S, origin: Vec3, reach: Vec3, low: Vec3, high: Vec3) -> Self {
        let slabs = [
            Slab::new(simd, 0, origin.x, reach.x, low.x, high.x),
            Slab::new(simd, 1, origin.y, reach.y, low.y, high.y),
            Slab::new(simd, 2, origin.z, reach.z, low.z, high.z),
        ];
        Self { simd, slabs }
    }

    #[inline(always)]
    pub fn walk(self, tree: &Bvh) -> Walk<'_, S> {
        // One child is due: the root.
        let top = Visit { parent: None, due: 1 };
        Walk { beam: self, nodes: &tree.nodes, top, below: [(0, 0); MAX_DEPTH], depth: 0 }
    }

    /// A bit for each child that the beam touches within `limit` of its length.
    #[inline(always)]
    fn touches(&self, node: &Node, limit: f32) -> u8 {
        let (mut enter, mut leave) = (f32x8::splat(self.simd, 0.0), f32x8::splat(self.simd, limit));
        for slab in &self.slabs {
            let other = slab.other.crossing(self.simd, node);
            enter = enter.max(slab.entry.crossing(self.simd, node).max(other.min(slab.widening)));
            leave = leave.min(other.max(slab.widening));
        }
        enter.simd_le(leave).to_bitmask() as u8
    }
}

#[derive(Clone, Copy)]
struct Visit {
    parent: Option<u32>,
    due: u8,
}

pub(super) struct Walk<'a, S: Simd> {
    beam: Beam<S>,
    nodes: &'a [Node],
    top: Visit,
    below: [(u32, u8); MAX_DEPTH],
    depth: usize,
}

impl<S: Simd> Walk<'_, S> {
    /// The next run of triangles that the beam may touch within `limit` of its length.
    #[inline(always)]
    pub fn next_leaf(&mut self, limit: f32) -> Option<Range<usize>> {
        loop {
            if self.top.due == 0 {
                self.depth = self.depth.checked_sub(1)?;
                let (parent, due) = self.below[self.depth];
                self.top = Visit { parent: Some(parent), due };
            }
            let slot = self.top.due.trailing_zeros() as usize & 7;
            self.top.due &= self.top.due - 1;
            let child = self
                .top
                .parent
                .map_or(Child::default(), |parent| self.nodes[parent as usize].children[slot]);
            if child.triangles() > 0 {
                return Some(child.index()..child.index() + child.triangles());
            }
            let node = &self.nodes[child.index()];
            let due = self.beam.touches(node, limit) & node.used;
            if due != 0 {
                if let Visit { parent: Some(parent), due: due @ 1.. } = self.top {
                    self.below[self.depth] = (parent, due);
                    self.depth += 1;
                }
                self.top = Visit { parent: Some(child.index() as u32), due };
            }
        }
    }
}
