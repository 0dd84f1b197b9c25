//! Boxes, bodies and the ground plane.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::tactical::is_place;

/// Measures on the ground plane.
pub trait Flat {
    /// Without its height.
    fn flat(self) -> Vec3;
    fn flat_distance(self, other: Vec3) -> f32;
    /// A quarter turn to the right, seen from above.
    fn rightward(self) -> Vec3;
    /// Turned to the left by this many radians, seen from above.
    fn turned(self, angle: f32) -> Vec3;
    /// Positive if `other` points to the right of this, seen from above.
    fn flat_cross(self, other: Vec3) -> f32;
}

impl Flat for Vec3 {
    #[inline]
    fn flat(self) -> Vec3 {
        Vec3::new(self.x, 0.0, self.z)
    }

    #[inline]
    fn flat_distance(self, other: Vec3) -> f32 {
        (self - other).flat().length()
    }

    #[inline]
    fn rightward(self) -> Vec3 {
        Vec3::new(-self.z, 0.0, self.x)
    }

    #[inline]
    fn turned(self, angle: f32) -> Vec3 {
        let (sin, cos) = libm::sincosf(angle);
        Vec3::new(self.x * cos + self.z * sin, self.y, self.z * cos - self.x * sin)
    }

    #[inline]
    fn flat_cross(self, other: Vec3) -> f32 {
        self.x * other.z - self.z * other.x
    }
}

/// `powi` may round differently from one system to another.
#[inline]
pub fn squared(number: f32) -> f32 {
    number * number
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
#[inline]
pub fn nearest_on_segment(point: Vec3, a: Vec3, b: Vec3) -> Vec3 {
    let along = b - a;
    a + along * ((point - a).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

/// A box aligned with the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    /// Holds nothing, and grows to fit whatever is added.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn around(centre: Vec3, reach: Vec3) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[must_use]
    pub fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub fn contains(self, point: Vec3) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn nearest(self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }

    /// How far along the segment it first touches this box, from 0 to 1.
    pub fn entry(self, from: Vec3, to: Vec3) -> Option<f32> {
        let along = to - from;
        let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
        for axis in 0..3 {
            let (low, high) = (self.min[axis] - from[axis], self.max[axis] - from[axis]);
            if along[axis].abs() > 1e-9 {
                let (a, b) = (low / along[axis], high / along[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter)
    }
}

/// An upright body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capsule {
    pub feet: Vec3,
    pub radius: f32,
    pub height: f32,
}

impl Capsule {
    pub(crate) fn is_sound(&self) -> bool {
        is_place(&self.feet) && is_place(&Vec3::new(self.radius, self.height, 0.0))
    }

    #[inline]
    pub fn centre(&self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0)
    }

    /// The radius of its rounded ends, which a squat body has to shrink.
    #[inline]
    pub fn cap(&self) -> f32 {
        self.radius.min(self.height / 2.0)
    }

    /// The radius of a ball that holds it.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.radius.max(self.height / 2.0)
    }

    /// The point of its spine that is nearest to `point`.
    #[inline]
    pub fn spine_near(&self, point: Vec3) -> Vec3 {
        let cap = self.cap();
        self.feet + Vec3::Y * (point.y - self.feet.y).min(self.height - cap).max(cap)
    }

    /// From its surface; negative inside.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        point.distance(self.spine_near(point)) - self.radius
    }

    /// The nearest points of its spine and of the segment from `from` to `to`.
    #[inline]
    pub fn nearest_approach(&self, from: Vec3, to: Vec3) -> (Vec3, Vec3) {
        let along = to - from;
        let abreast =
            (self.feet - from).dot(along.flat()) / along.flat().length_squared().max(1e-9);
        let on_spine = self.spine_near(from + along * abreast.clamp(0.0, 1.0));
        let on_segment = nearest_on_segment(on_spine, from, to);
        (self.spine_near(on_segment), on_segment)
    }

    /// By how much a segment misses its surface; negative if it passes through.
    pub fn missed_by(&self, from: Vec3, to: Vec3) -> f32 {
        let (on_spine, on_segment) = self.nearest_approach(from, to);
        on_spine.distance(on_segment) - self.radius
    }

    #[must_use]
    pub fn moved(self, by: Vec3) -> Self {
        Self { feet: self.feet + by, ..self }
    }
}
