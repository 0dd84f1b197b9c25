//! Rays against one facet: a triangle or a flat, convex quadrilateral.
//!
//! A ray is inside if it passes on the inner side of every edge. Each side test allows for its own
//! rounding, so a ray aimed at a shared edge hits both facets and never neither.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{Vec3, Vec4};
use hindbrain_model::{Aabb, Outline};

use super::{Bundle, points::Points};

/// The allowance, as a share of the distances involved.
const SLACK: f32 = 1e-6;

/// It fills one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Facet {
    /// Anticlockwise about the normal. A triangle repeats its last.
    pub corners: Points,
    /// Of unit length.
    pub normal: Vec3,
    diameter: f32,
}

impl Facet {
    /// No ray hits it.
    pub const NOTHING: Self = Self { corners: Points::ZERO, normal: Vec3::ZERO, diameter: 0.0 };

    /// It must have some area.
    pub fn new(corners: [Vec3; 4]) -> Self {
        let [a, b, c, d] = corners.map(|corner| corner.as_dvec3());
        let spans = [b - a, c - b, d - c, a - d, c - a, d - b].map(|span| span.length() as f32);
        Self {
            corners: Points::new(corners),
            normal: (c - a).cross(d - b).normalize().as_vec3(),
            diameter: spans.into_iter().fold(0.0, f32::max),
        }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::of((0..4).map(|lane| self.corners.get(lane)))
    }

    pub fn area(&self) -> f32 {
        let [a, b, c, d] = [0, 1, 2, 3].map(|lane| self.corners.get(lane));
        (c - a).cross(d - b).length() / 2.0
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let [a, b, c, d] = [0, 1, 2, 3].map(|lane| self.corners.get(lane));
        [[a, b, c], [a, c, d]].into_iter().take(if c == d { 1 } else { 2 })
    }

    /// How far along the segment it is hit, from 0 to 1; or infinity.
    #[inline(always)]
    pub fn hit(&self, origin: Vec3, along: Vec3) -> f32 {
        let (depth, planes) = self.seen_from(origin);
        let slack = self.slack(along.abs().element_sum());
        let along = along * 1.0_f32.copysign(depth);
        let approach = self.normal.dot(along);
        let is_inside = planes.dot(Points::splat(along)).cmpge(Vec4::splat(-slack)).all();
        let is_hit = is_inside & (depth != 0.0) & (approach > depth.abs());
        let reach = (depth.abs() / approach).to_bits();
        f32::from_bits(select_unpredictable(is_hit, reach, f32::INFINITY.to_bits()))
    }

    /// A bit for each of the bundle's segments that hits it.
    #[inline(always)]
    pub fn blocks<S: Simd>(&self, simd: S, bundle: &Bundle) -> u8 {
        let (depth, planes) = self.seen_from(bundle.eye);
        let rays = Rays::new(simd, &bundle.outline, 1.0_f32.copysign(depth));
        let innermost = (rays.dot(planes.get(0)).min(rays.dot(planes.get(1))))
            .min(rays.dot(planes.get(2)).min(rays.dot(planes.get(3))));
        let hit = rays.dot(self.normal).simd_gt(depth.abs())
            & innermost.simd_ge(-self.slack(bundle.length));
        select_unpredictable(depth != 0.0, hit.to_bitmask() as u8, 0)
    }

    /// How far its plane is along its normal, and the normals of the planes through each edge.
    #[inline(always)]
    fn seen_from(&self, origin: Vec3) -> (f32, Points) {
        let corners = self.corners - Points::splat(origin);
        (self.normal.dot(corners.get(0)), corners.cross(self.corners.edges()))
    }

    #[inline(always)]
    fn slack(&self, length: f32) -> f32 {
        SLACK * length * self.diameter * (length + self.diameter)
    }
}

struct Rays<S: Simd>([f32x8<S>; 3]);

impl<S: Simd> Rays<S> {
    #[inline(always)]
    fn new(simd: S, outline: &Outline, scale: f32) -> Self {
        Self([
            f32x8::from_slice(simd, &outline.x) * scale,
            f32x8::from_slice(simd, &outline.y) * scale,
            f32x8::from_slice(simd, &outline.z) * scale,
        ])
    }

    #[inline(always)]
    fn dot(&self, vector: Vec3) -> f32x8<S> {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }
}
