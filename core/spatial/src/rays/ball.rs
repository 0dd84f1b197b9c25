//! Moving a ball through the facets, which is what a wide shot does.

use glam::{Vec3, Vec4};

use super::{Bvh, Facet, points::Points};

/// A ball that closes on a surface by less than this share of its speed only grazes it.
const GRAZING: f32 = 1e-4;

impl Bvh {
    /// How far a ball gets, from 0 to 1. A surface that it already touches stops it only if it is
    /// moving further in, or once its centre gets there.
    pub(crate) fn ball_reach(&self, from: Vec3, along: Vec3, radius: f32) -> f32 {
        let (mut reach, least_closing) = (1.0_f32, GRAZING * along.length());
        self.along_path(
            from,
            Vec3::splat(radius),
            along,
            #[inline(always)]
            |_, facet| {
                // Most are ruled out by their plane alone.
                let start = facet.normal.dot(from - facet.corners.get(0));
                let end = start + facet.normal.dot(along) * reach;
                if (start.min(end) <= radius) & (start.max(end) >= -radius) {
                    let touch = facet.ball_touch(from, along, radius, least_closing);
                    reach = reach.min(touch).min(facet.hit(from, along));
                }
                reach
            },
        );
        reach
    }
}

impl Facet {
    /// How far along a ball first touches its face, an edge or a corner; or infinity.
    #[inline(always)]
    fn ball_touch(&self, from: Vec3, along: Vec3, radius: f32, least_closing: f32) -> f32 {
        let (edges, motion) = (self.corners.edges(), Points::splat(along));
        // From each corner to the ball.
        let offsets = Points::splat(from) - self.corners;
        let inward = Points::splat(self.normal).cross(edges);
        let (inset, inset_change) = (inward.dot(offsets), inward.dot(motion));
        let is_over_face = |reach: f32| (inset + inset_change * reach).cmpge(Vec4::ZERO).all();
        let height = self.normal.dot(offsets.get(0));
        let closing = -self.normal.dot(along) * 1.0_f32.copysign(height);
        let to_face = (height.abs() - radius) / closing;
        if height.abs() <= radius && is_over_face(0.0) {
            return if closing > least_closing { 0.0 } else { f32::INFINITY };
        }
        if closing > least_closing && to_face >= 0.0 && is_over_face(to_face) {
            return to_face;
        }

        // As shares of each edge: where the ball is abreast of it, and how far that moves.
        let per_edge = edges.dot(edges).max(Vec4::splat(1e-20)).recip();
        let (abreast, drift) = (offsets.dot(edges) * per_edge, motion.dot(edges) * per_edge);
        let from_rim = offsets - edges * abreast.clamp(Vec4::ZERO, Vec4::ONE);
        let gaps = from_rim.dot(from_rim);
        if gaps.min_element() <= radius * radius {
            let away = from_rim.get(gaps.min_position());
            let is_moving_in = -away.dot(along) > least_closing * away.length();
            return if is_moving_in { 0.0 } else { f32::INFINITY };
        }

        let approach = |offsets: Points, motion: Points| {
            // The nearest pass is found first, which stays precise a long way off.
            let speed_squared = motion.dot(motion);
            let nearest = -offsets.dot(motion) / speed_squared;
            let miss = offsets - motion * -nearest;
            let overlap = radius * radius - miss.dot(miss);
            let reach = nearest - (overlap / speed_squared).sqrt();
            let is_square_on = (overlap * speed_squared)
                .cmpgt(Vec4::splat(hindbrain_model::squared(least_closing * radius)));
            Vec4::select(is_square_on & reach.cmpge(Vec4::ZERO), reach, Vec4::INFINITY)
        };
        let to_lines = approach(offsets - edges * abreast, motion - edges * drift);
        let met_at = abreast + drift * to_lines;
        let is_on_edge = met_at.cmpge(Vec4::ZERO) & met_at.cmple(Vec4::ONE);
        Vec4::select(is_on_edge, to_lines, Vec4::INFINITY)
            .min(approach(offsets, motion))
            .min_element()
    }
}
