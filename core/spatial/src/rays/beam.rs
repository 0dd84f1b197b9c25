//! A beam is a box that moves and widens. It is tested against eight of the tree's boxes at once.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};
use glam::{Vec3, Vec3A};

use super::Node;

/// Each side of a box bounds how far along the beam it can be touched. On each axis, one side is an
/// entry. The other is usually an exit, but is a second entry if the beam widens both ways.
pub(super) struct Beam {
    entry: Sides,
    other: Sides,
    /// +∞ where the other side is an entry and -∞ where not, which picks without a branch.
    widening: Vec3A,
    /// A bit for each axis on which the entry is a box's high side.
    backward: u32,
    /// How much of its length matters.
    pub limit: f32,
}

/// Where some of the beam's own sides start, and the inverse of how far they move.
struct Sides {
    origin: Vec3A,
    inverse: Vec3A,
}

impl Beam {
    /// Starts as the box `origin ± size`, whose low corner moves by `low` and high one by `high`.
    #[inline(always)]
    pub fn new(origin: Vec3, size: Vec3, low: Vec3, high: Vec3) -> Self {
        const NEARLY_ZERO: Vec3A = Vec3A::splat(1e-12);
        let (origin, size) = (Vec3A::from(origin), Vec3A::from(size));
        let (low, high) = (Vec3A::from(low), Vec3A::from(high));
        let low = Vec3A::select(low.abs().cmplt(NEARLY_ZERO), -NEARLY_ZERO, low);
        let high = Vec3A::select(high.abs().cmplt(NEARLY_ZERO), NEARLY_ZERO, high);
        let backward = high.cmplt(Vec3A::ZERO);
        let sides = |is_low| Sides {
            origin: origin + Vec3A::select(is_low, -size, size),
            inverse: Vec3A::select(is_low, low, high).recip(),
        };
        let widens = low.cmplt(Vec3A::ZERO) & !backward;
        Self {
            entry: sides(backward),
            other: sides(!backward),
            widening: Vec3A::select(widens, Vec3A::INFINITY, Vec3A::NEG_INFINITY),
            backward: backward.bitmask(),
            limit: 1.0,
        }
    }

    /// Makes it touch nothing more, if `is_done`.
    #[inline(always)]
    pub fn end_if(&mut self, is_done: bool) {
        self.limit = select_unpredictable(is_done, -1.0, self.limit);
    }

    /// Which of a node's children it touches.
    #[inline(always)]
    pub fn touches<S: Simd>(&self, simd: S, node: &Node) -> mask32x8<S> {
        let (x, y, z) =
            (self.span(simd, node, 0), self.span(simd, node, 1), self.span(simd, node, 2));
        x.0.max(y.0).max(z.0.max(0.0)).simd_le(x.1.min(y.1).min(z.1.min(self.limit)))
    }

    /// Where it starts and stops overlapping each child on one axis.
    #[inline(always)]
    fn span<S: Simd>(&self, simd: S, node: &Node, axis: usize) -> (f32x8<S>, f32x8<S>) {
        let (sides, first) = (&node.sides[axis], self.backward as usize >> axis & 1);
        let entry = self.entry.crossing(f32x8::from_slice(simd, &sides[first]), axis);
        let other = self.other.crossing(f32x8::from_slice(simd, &sides[first ^ 1]), axis);
        (entry.max(other.min(self.widening[axis])), other.max(self.widening[axis]))
    }
}

impl Sides {
    #[inline(always)]
    fn crossing<S: Simd>(&self, planes: f32x8<S>, axis: usize) -> f32x8<S> {
        (planes - self.origin[axis]) * self.inverse[axis]
    }
}
