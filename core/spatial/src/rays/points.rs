//! Four points or vectors at once, one in each lane.

use std::ops::{Mul, Sub};

use glam::{Vec3, Vec4, Vec4Swizzles};

#[derive(Clone, Copy)]
pub(super) struct Points {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

impl Points {
    pub const ZERO: Self = Self { x: Vec4::ZERO, y: Vec4::ZERO, z: Vec4::ZERO };

    pub fn new(points: [Vec3; 4]) -> Self {
        let lanes = |axis: usize| Vec4::from_array(points.map(|point| point[axis]));
        Self { x: lanes(0), y: lanes(1), z: lanes(2) }
    }

    #[inline(always)]
    pub fn splat(point: Vec3) -> Self {
        Self { x: Vec4::splat(point.x), y: Vec4::splat(point.y), z: Vec4::splat(point.z) }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    /// From each to the next, and from the last to the first.
    #[inline(always)]
    pub fn edges(self) -> Self {
        Self { x: self.x.yzwx(), y: self.y.yzwx(), z: self.z.yzwx() } - self
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Vec4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }
}

impl Sub for Points {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<Vec4> for Points {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: Vec4) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}
