//! Where a body looks, and where that puts its muzzle.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, Vec3Swizzles};

/// The eye's height as a share of the body's.
pub(crate) const EYE_SHARE: f32 = 0.9;
pub(crate) const MUZZLE_RIGHT_M: f32 = 0.2;
pub(crate) const MUZZLE_UP_M: f32 = -0.3;
pub(crate) const MUZZLE_FORWARD_M: f32 = 0.5;

/// In radians. Yaw 0 faces -Z and a quarter turn faces -X; elevation is above the horizon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub yaw: f32,
    pub elevation: f32,
}

impl View {
    /// The view along a vector of any length.
    pub fn along(direction: Vec3) -> Self {
        Self {
            yaw: libm::atan2f(-direction.x, -direction.z),
            elevation: libm::atan2f(direction.y, direction.xz().length()),
        }
    }

    /// The view whose straight shots pass through `target`, allowing for the muzzle's offset.
    pub(crate) fn aiming(eye: Vec3, target: Vec3) -> Self {
        let offset = target - eye;
        let angle_for = |aside: f32, distance: f32| libm::asinf(aside / distance.max(aside.abs()));
        let across = offset.xz().length();
        let ahead = (across * across - MUZZLE_RIGHT_M * MUZZLE_RIGHT_M).max(0.0).sqrt();
        let elevation =
            libm::atan2f(offset.y, ahead) - angle_for(MUZZLE_UP_M, libm::hypotf(ahead, offset.y));
        Self {
            yaw: Self::along(offset).yaw + angle_for(MUZZLE_RIGHT_M, across),
            elevation: elevation.min(FRAC_PI_2),
        }
    }

    /// A unit vector.
    pub fn direction(self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    pub(crate) fn muzzle(self, eye: Vec3) -> Vec3 {
        eye + self.rotation() * Vec3::new(MUZZLE_RIGHT_M, MUZZLE_UP_M, -MUZZLE_FORWARD_M)
    }

    /// This view with its angles brought into range, or `None` if one is not finite.
    pub(crate) fn possible(self) -> Option<Self> {
        (self.yaw.is_finite() && self.elevation.is_finite())
            .then(|| Self { elevation: self.elevation.clamp(-FRAC_PI_2, FRAC_PI_2), ..self })
    }

    fn rotation(self) -> Quat {
        let about = |axis: Vec3, angle: f32| {
            let (sin, cos) = libm::sincosf(angle / 2.0);
            Quat::from_vec4((axis * sin).extend(cos))
        };
        about(Vec3::Y, self.yaw) * about(Vec3::X, self.elevation)
    }
}
