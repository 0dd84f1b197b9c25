//! Bundles of eight rays from one eye. Each walks the tree as one beam, and many walk it together.

use fearless_simd::{Simd, dispatch, f32x8, prelude::*};
use glam::Vec3;
use hindbrain_model::{Outline, Parts};
use smallvec::SmallVec;

use super::{Beam, Bvh, MAX_BEAMS, Visit, Walk};

/// The facet that hid most of a body, and the one that hid most of the rest; or zero.
pub(crate) type Blockers = [u32; 2];

const FACETS_AT_ONCE: usize = 256;

#[repr(C, align(32))]
pub(crate) struct Bundle {
    pub outline: Outline,
    pub eye: Vec3,
    /// Roughly that of its rays.
    pub(super) length: f32,
    /// The rays that nothing has blocked so far.
    pub clear: Parts,
    /// Likely blockers, tried first to save the walk. They never change the answer.
    pub blockers: Blockers,
}

impl Bundle {
    #[inline(always)]
    pub fn new(eye: Vec3, outline: Outline, parts: Parts, blockers: Blockers) -> Self {
        let length = outline.x[0].abs() + outline.y[0].abs() + outline.z[0].abs();
        Self { outline, eye, length, clear: parts, blockers }
    }

    #[inline(always)]
    fn beam<S: Simd>(&self, simd: S) -> Beam {
        let x = f32x8::from_slice(simd, &self.outline.x);
        let y = f32x8::from_slice(simd, &self.outline.y);
        let z = f32x8::from_slice(simd, &self.outline.z);
        let low = Vec3::new(x.reduce_min(), y.reduce_min(), z.reduce_min());
        let high = Vec3::new(x.reduce_max(), y.reduce_max(), z.reduce_max());
        Beam::new(self.eye, Vec3::ZERO, low, high)
    }
}

/// A facet and the rays that it blocks. The greatest is the likeliest to block them again: the one
/// that blocks most of those that matter, and of those the largest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct BlockerRank(u64);

impl BlockerRank {
    #[inline(always)]
    fn new(facet: usize, blocked: u8) -> Self {
        let rank = u64::from(blocked.count_ones()) << 40 | (facet as u64) << 8 | u64::from(blocked);
        Self(std::hint::select_unpredictable(blocked == 0, 0, rank))
    }

    fn facet(self) -> u32 {
        (self.0 >> 8) as u32
    }

    fn blocked(self) -> u8 {
        self.0 as u8
    }
}

impl Bvh {
    /// Which of `parts` have a clear line from `eye`. `blocker` is a surface to try first, and is
    /// left as the one to try next time.
    pub fn exposed(&self, eye: Vec3, outline: &Outline, parts: Parts, blocker: &mut u32) -> Parts {
        let mut bundles = [Bundle::new(eye, *outline, parts, [*blocker, 0])];
        self.cast(&mut bundles);
        *blocker = bundles[0].blockers[0];
        bundles[0].clear
    }

    /// Leaves each of up to [`MAX_BEAMS`] bundles with its clear rays and its blockers.
    pub(crate) fn cast(&self, bundles: &mut [Bundle]) {
        dispatch!(self.instructions, simd => {
            self.try_blockers(simd, bundles);
            self.walk_with(simd, bundles);
        });
    }

    #[inline(always)]
    fn try_blockers<S: Simd>(&self, simd: S, bundles: &mut [Bundle]) {
        for rank in 0..Blockers::default().len() {
            let due = Shortlist::of(bundles, |bundle| {
                bundle.clear.any() & (1..self.facets.len()).contains(&(bundle.blockers[rank] as _))
            });
            for index in due {
                let bundle = &mut bundles[index];
                bundle.clear.0 &= !self.facets[bundle.blockers[rank] as usize].blocks(simd, bundle);
            }
        }
    }

    #[inline(always)]
    fn walk_with<S: Simd>(&self, simd: S, bundles: &mut [Bundle]) {
        let mut walk = Walk::<640, FACETS_AT_ONCE>::new();
        let mut beams = SmallVec::<[Beam; MAX_BEAMS]>::new();
        let (mut owners, mut merits) =
            ([0_u8; MAX_BEAMS], [[BlockerRank::default(); 2]; MAX_BEAMS]);
        for index in Shortlist::of(bundles, |bundle| bundle.clear.any()) {
            owners[beams.len()] = index as u8;
            walk.start(beams.len());
            beams.push(bundles[index].beam(simd));
        }

        let beams = beams.as_mut_slice();
        let mut all_blocked = [0; FACETS_AT_ONCE];
        while !walk.is_over() {
            let visits = walk.advance(simd, &self.nodes, beams).iter().map(|&visit| Visit(visit));
            for (visit, blocked) in visits.clone().zip(&mut all_blocked) {
                let bundle = &mut bundles[usize::from(owners[visit.beam()])];
                *blocked = self.facets[visit.index()].blocks(simd, bundle);
                bundle.clear.0 &= !*blocked;
                let [best, _] = &mut merits[visit.beam()];
                *best = BlockerRank::new(visit.index(), *blocked).max(*best);
            }
            for (visit, blocked) in visits.zip(&all_blocked) {
                let [best, second] = &mut merits[visit.beam()];
                *second = BlockerRank::new(visit.index(), blocked & !best.blocked()).max(*second);
            }
            for ((beam, owner), merits) in beams.iter_mut().zip(owners).zip(&merits) {
                let bundle = &mut bundles[usize::from(owner)];
                bundle.blockers = merits.map(BlockerRank::facet);
                beam.end_if(!bundle.clear.any());
            }
        }
    }
}

/// The indices of some bundles, one bit each.
struct Shortlist(u64);

impl Shortlist {
    #[inline(always)]
    fn of(bundles: &[Bundle], is_listed: impl Fn(&Bundle) -> bool) -> Self {
        Self(bundles.iter().rfold(0, |bits, bundle| bits << 1 | u64::from(is_listed(bundle))))
    }
}

impl Iterator for Shortlist {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(index as usize)
    }
}
