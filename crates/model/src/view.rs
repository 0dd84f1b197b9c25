//! Which way a head is turned.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Flat;

/// Yaw 0 faces -Z, and a quarter turn to the left faces -X. Elevation is positive upwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub yaw: f32,
    pub elevation: f32,
}

/// The same angle, from -π to π.
#[inline]
pub fn wrap_angle(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}

impl View {
    pub fn level(yaw: f32) -> Self {
        Self { yaw, elevation: 0.0 }
    }

    /// Turned by another's yaw and elevation.
    #[must_use]
    pub fn plus(self, turn: Self) -> Self {
        Self { yaw: wrap_angle(self.yaw + turn.yaw), elevation: self.elevation + turn.elevation }
    }

    pub fn towards(direction: Vec3) -> Self {
        Self {
            yaw: (-direction.x).atan2(-direction.z),
            elevation: direction.y.atan2(direction.flat().length()),
        }
    }

    /// The view that sends a straight shot through the point `to_target` from the eye, when the
    /// muzzle swings with the view. `muzzle` is its offset from the eye, as in [`Self::to_world`].
    pub fn aiming(to_target: Vec3, muzzle: Vec3) -> Self {
        let plain = Self::towards(to_target);
        if muzzle.x == 0.0 && muzzle.y == 0.0 {
            return plain;
        }
        let across = to_target.flat().length().max(1e-4);
        let sideways = (muzzle.x / across).clamp(-0.9, 0.9);
        let ahead = across * (1.0 - sideways * sideways).sqrt();
        let upward = (muzzle.y / ahead.hypot(to_target.y)).clamp(-0.9, 0.9);
        Self {
            yaw: wrap_angle(plain.yaw + sideways.asin()),
            elevation: to_target.y.atan2(ahead) - upward.asin(),
        }
    }

    #[inline]
    pub fn direction(self) -> Vec3 {
        self.axes()[2]
    }

    /// Right, up and forward.
    #[inline]
    pub fn axes(self) -> [Vec3; 3] {
        let ((sin_yaw, cos_yaw), (rise, run)) = (self.yaw.sin_cos(), self.elevation.sin_cos());
        let level = Vec3::new(-sin_yaw, 0.0, -cos_yaw);
        [level.rightward(), Vec3::Y * run - level * rise, level * run + Vec3::Y * rise]
    }

    /// From x right, y up and z forward of this view, to world space.
    pub fn to_world(self, local: Vec3) -> Vec3 {
        let [right, up, forward] = self.axes();
        right * local.x + up * local.y + forward * local.z
    }

    /// The reverse of [`Self::to_world`].
    pub fn to_local(self, world: Vec3) -> Vec3 {
        Vec3::from_array(self.axes().map(|axis| axis.dot(world)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shot_from_an_offset_muzzle_passes_through_the_point_aimed_at() {
        let muzzle = Vec3::new(0.2, -0.3, 0.5);
        for target in
            [Vec3::new(3.0, -8.0, 1.0), Vec3::new(-40.0, 2.0, -7.0), Vec3::new(0.0, 2.8, 1.0)]
        {
            let view = View::aiming(target, muzzle);
            let miss = (target - view.to_world(muzzle)).cross(view.direction()).length();
            assert!(miss < 1e-4, "{target} missed by {miss}");
        }
    }
}
