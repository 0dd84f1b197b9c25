//! Rays against one triangle.
//!
//! A ray is inside if it passes on the inner side of all three edges. Each side test allows for
//! its own rounding, so a ray aimed at a shared edge hits both triangles and never neither.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{Vec3, Vec3A};
use hindbrain_model::Outline;

/// The allowance, as a share of the distances involved.
const SLACK: f32 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    /// Not of unit length.
    pub normal: Vec3,
    longest_edge: f32,
}

/// Eight segments from one point.
pub(super) struct Bundle<S: Simd> {
    simd: S,
    origin: Vec3,
    length: f32,
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Bundle<S> {
    #[inline(always)]
    pub fn new(simd: S, origin: Vec3, outline: &Outline) -> Self {
        Self {
            simd,
            origin,
            length: outline.x[0].abs() + outline.y[0].abs() + outline.z[0].abs(),
            x: f32x8::from_slice(simd, &outline.x),
            y: f32x8::from_slice(simd, &outline.y),
            z: f32x8::from_slice(simd, &outline.z),
        }
    }

    #[inline(always)]
    fn dot(&self, vector: Vec3A) -> f32x8<S> {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }
}

impl Triangle {
    /// `None` if it has no area.
    pub fn new(corners: [Vec3; 3]) -> Option<Self> {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a).as_vec3();
        let longest_edge = a.distance(b).max(b.distance(c)).max(c.distance(a)) as f32;
        (normal.length_squared() > 1e-16).then_some(Self { corners, normal, longest_edge })
    }

    /// How far along the segment it is hit, from 0 to 1.
    #[inline(always)]
    pub fn hit(&self, origin: Vec3, along: Vec3) -> Option<f32> {
        let (depth, approach) = (self.normal.dot(self.corners[0] - origin), self.normal.dot(along));
        let facing = depth.signum();
        if depth == 0.0 || approach * facing <= depth.abs() {
            return None;
        }
        let slack = self.slack(along.abs().element_sum());
        let along = Vec3A::from(along * facing);
        self.edge_planes(origin)
            .iter()
            .all(|plane| plane.dot(along) >= -slack)
            .then(|| depth / approach)
    }

    /// A bit for each of the bundle's segments that hits it.
    #[inline(always)]
    pub fn blocks<S: Simd>(&self, bundle: &Bundle<S>) -> u8 {
        let depth = self.normal.dot(self.corners[0] - bundle.origin);
        let facing = depth.signum();
        let crossing = bundle
            .dot((self.normal * facing).into())
            .simd_gt(f32x8::splat(bundle.simd, depth.abs()));
        if depth == 0.0 || crossing.all_false() {
            return 0;
        }
        let [ab, bc, ca] = self.edge_planes(bundle.origin);
        let innermost =
            bundle.dot(ab * facing).min(bundle.dot(bc * facing)).min(bundle.dot(ca * facing));
        (crossing & innermost.simd_ge(f32x8::splat(bundle.simd, -self.slack(bundle.length))))
            .to_bitmask() as u8
    }

    /// The normals of the planes through `origin` and each edge.
    #[inline(always)]
    fn edge_planes(&self, origin: Vec3) -> [Vec3A; 3] {
        let [a, b, c] = self.corners;
        let (a, b, c, origin) =
            (Vec3A::from(a), Vec3A::from(b), Vec3A::from(c), Vec3A::from(origin));
        [(a - origin).cross(b - a), (b - origin).cross(c - b), (c - origin).cross(a - c)]
    }

    #[inline(always)]
    fn slack(&self, length: f32) -> f32 {
        SLACK * length * self.longest_edge * (length + self.longest_edge)
    }
}
