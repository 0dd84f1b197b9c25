//! Which way a head is turned.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec3, Vec4};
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

/// `atan2` in each lane. libm's takes several times as long, in branches that are never
/// predicted. The series is formula 4.4.49 of Abramowitz and Stegun, good to 2e-8.
#[inline]
fn angles(opposite: Vec4, adjacent: Vec4) -> Vec4 {
    const SERIES: [f32; 9] = [
        0.002_866_225_7,
        -0.016_165_737,
        0.042_909_615,
        -0.075_289_64,
        0.106_562_64,
        -0.142_089,
        0.199_935_51,
        -0.333_331_46,
        1.0,
    ];
    let (rise, run) = (opposite.abs(), adjacent.abs());
    let tangent = rise.min(run) / rise.max(run).max(Vec4::splat(f32::MIN_POSITIVE));
    let squared = tangent * tangent;
    let angle = tangent * SERIES.iter().fold(Vec4::ZERO, |sum, &term| sum * squared + term);
    let angle = Vec4::select(rise.cmpgt(run), FRAC_PI_2 - angle, angle);
    let is_behind = Vec4::ONE.copysign(adjacent).cmplt(Vec4::ZERO);
    Vec4::select(is_behind, PI - angle, angle).copysign(opposite)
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
        let opposite = Vec4::new(-direction.x, direction.y, 0.0, 0.0);
        let adjacent = Vec4::new(-direction.z, direction.flat().length(), 0.0, 0.0);
        let [yaw, elevation, ..] = angles(opposite, adjacent).to_array();
        Self { yaw, elevation }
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
        let upward = (muzzle.y / libm::hypotf(ahead, to_target.y)).clamp(-0.9, 0.9);
        Self {
            yaw: wrap_angle(plain.yaw + libm::asinf(sideways)),
            elevation: libm::atan2f(to_target.y, ahead) - libm::asinf(upward),
        }
    }

    #[inline]
    pub fn direction(self) -> Vec3 {
        self.axes()[2]
    }

    /// Right, up and forward.
    #[inline]
    pub fn axes(self) -> [Vec3; 3] {
        let (sin_yaw, cos_yaw) = libm::sincosf(self.yaw);
        let (rise, run) = libm::sincosf(self.elevation);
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
    fn angles_agree_with_atan2_all_the_way_round() {
        let round = (0..3600).map(|step| libm::sincosf(step as f32 * TAU / 3600.0));
        for (y, x) in round.chain([(0.0, 0.0), (-0.0, -0.0), (0.0, -2e4), (-1e-9, 1e-9)]) {
            let angle = angles(Vec4::splat(y), Vec4::splat(x)).x;
            assert!((angle - libm::atan2f(y, x)).abs() < 5e-7, "{angle} for {y} over {x}");
        }
    }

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
