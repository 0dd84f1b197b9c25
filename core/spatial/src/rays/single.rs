//! Rays that share no eye.

use fearless_simd::{dispatch, prelude::*};
use glam::Vec3;
use smallvec::SmallVec;

use super::{Beam, Bvh, MAX_BEAMS, Visit, Walk, split::MAX_DEPTH};

/// A segment, and how much of it is clear so far.
pub(crate) struct Ray<'a> {
    pub from: Vec3,
    pub along: Vec3,
    pub reach: &'a mut f32,
}

impl Bvh {
    /// How far along the segment the first triangle is, from 0 to 1.
    pub fn first_hit(&self, from: Vec3, to: Vec3) -> Option<f32> {
        self.first_facet(from, to - from).map(|(reach, _)| reach)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        // Most levels have no hazards, and so ask this of a tree with only `Facet::NOTHING`.
        self.facets.len() == 1 || self.any_facet(from, to - from).is_none()
    }

    /// Whether the segment is clear. It first tries `blocker`, which blocked the last one.
    pub(crate) fn is_clear_of(&self, from: Vec3, to: Vec3, blocker: &mut u32) -> bool {
        // That may have been in another level.
        if self.facets.get(*blocker as usize).is_some_and(|it| it.hit(from, to - from) < 1.0) {
            return false;
        }
        self.any_facet(from, to - from).inspect(|&facet| *blocker = facet).is_none()
    }

    /// Unlike the other walks it goes depth first, since the first hit ends it.
    fn any_facet(&self, from: Vec3, along: Vec3) -> Option<u32> {
        dispatch!(self.instructions, simd => {
            let beam = Beam::new(from, Vec3::ZERO, along, along);
            let (mut waiting, mut count) = ([0_u32; 7 * MAX_DEPTH + 8], 1);
            while count > 0 {
                count -= 1;
                let node = &self.nodes[Visit(waiting[count]).index()];
                let mut touched = beam.touches(simd, node).to_bitmask();
                while touched != 0 {
                    let child = Visit(node.children[touched.trailing_zeros() as usize % 8]);
                    touched &= touched - 1;
                    if !child.is_to_facet() {
                        waiting[count] = child.0;
                        count += 1;
                    } else if self.facets[child.index()].hit(from, along) < 1.0 {
                        return Some(child.index() as u32);
                    }
                }
            }
            None
        })
    }

    /// The first surface within `depth` under a point, and the upward part of its normal.
    pub(crate) fn floor_under(&self, point: Vec3, depth: f32) -> Option<(Vec3, f32)> {
        self.plane_under(point, depth).map(|(floor, normal)| (floor, normal.y.abs()))
    }

    /// The same, with its whole normal, which may point up or down.
    pub(crate) fn plane_under(&self, point: Vec3, depth: f32) -> Option<(Vec3, Vec3)> {
        let (reach, normal) = self.first_plane(point, Vec3::NEG_Y * depth)?;
        Some((point - Vec3::Y * (depth * reach), normal))
    }

    /// How far along the first surface is, and its normal, which may face either way.
    pub(crate) fn first_plane(&self, from: Vec3, along: Vec3) -> Option<(f32, Vec3)> {
        self.first_facet(from, along)
            .map(|(reach, facet)| (reach, self.facets[facet as usize].normal))
    }

    fn first_facet(&self, from: Vec3, along: Vec3) -> Option<(f32, u32)> {
        // The hit distance's bits above the facet's index, so the minimum is the nearest hit.
        let mut first = u64::from(1.0_f32.to_bits()) << 32;
        let reach_of = |hit: u64| f32::from_bits((hit >> 32) as u32);
        self.along_path(
            from,
            Vec3::ZERO,
            along,
            #[inline(always)]
            |index, facet| {
                first = first.min(u64::from(facet.hit(from, along).to_bits()) << 32 | index as u64);
                reach_of(first)
            },
        );
        (first as u32 > 0).then(|| (reach_of(first), first as u32))
    }

    /// Cuts each ray short at the first triangle. Together they take half the time that they do
    /// one by one, where each step of the walk waits for the last.
    pub(crate) fn cut_short<'a>(&self, rays: impl Iterator<Item = Ray<'a>>) {
        let mut waiting = SmallVec::<[Ray; MAX_BEAMS]>::new();
        rays.for_each(|ray| {
            waiting.push(ray);
            if waiting.len() == MAX_BEAMS {
                self.cut_short_together(&mut waiting);
                waiting.clear();
            }
        });
        if !waiting.is_empty() {
            self.cut_short_together(&mut waiting);
        }
    }

    fn cut_short_together(&self, rays: &mut [Ray]) {
        dispatch!(self.instructions, simd => {
            let mut walk = Walk::<640, 128>::new();
            let mut beams = SmallVec::<[Beam; MAX_BEAMS]>::new();
            for ray in rays.iter() {
                walk.start(beams.len());
                beams.push(Beam::new(ray.from, Vec3::ZERO, ray.along, ray.along));
            }
            let beams = beams.as_mut_slice();
            while !walk.is_over() {
                for &visit in walk.advance(simd, &self.nodes, beams) {
                    let (facet, beam) = (&self.facets[Visit(visit).index()], Visit(visit).beam());
                    let ray = &mut rays[beam];
                    *ray.reach = ray.reach.min(facet.hit(ray.from, ray.along));
                    beams[beam].limit = *ray.reach;
                }
            }
        });
    }
}
