//! From a game's axes and units to ours, and back.

use std::{f32::consts::FRAC_PI_2, ops::RangeInclusive};

use glam::{Quat, Vec3};
use hindbrain_model::{Aabb, Pose, View, limits, wrap_angle};
use hindbrain_proto::v1::{self as pb, Axes};

use crate::invalid::{Checked, finite, in_range, invalid, out_of_range};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    axes: Axes,
    metres_per_unit: f32,
}

/// The engines with Z up do not measure in metres, and without a body nothing else would show it.
pub fn missing_unit(space: Option<pb::Space>) -> Option<pb::Notice> {
    let usual = match space.filter(|space| space.metres_per_unit.is_none())?.axes() {
        Axes::Unreal => "0.01 for Unreal",
        Axes::Quake => "0.03125 for Quake",
        Axes::Unspecified | Axes::Godot | Axes::Unity => return None,
    };
    Some(pb::Notice {
        kind: pb::NoticeKind::WrongScale.into(),
        text: format!(
            "metres_per_unit is not set, so one unit counts as a metre; it is usually {usual}"
        ),
        ..pb::Notice::default()
    })
}

impl Default for Space {
    fn default() -> Self {
        Self { axes: Axes::Godot, metres_per_unit: 1.0 }
    }
}

impl Space {
    pub fn read(space: Option<pb::Space>) -> Checked<Self> {
        let space = space.unwrap_or_default();
        let axes = match Axes::try_from(space.axes) {
            Ok(Axes::Unspecified) => Axes::Godot,
            Ok(axes) => axes,
            Err(_) => {
                return Err(invalid!("axes {} are not ones that this service knows", space.axes));
            }
        };
        Ok(Self {
            axes,
            metres_per_unit: in_range(
                "metres_per_unit",
                space.metres_per_unit.unwrap_or(1.0),
                1e-4..=1e3,
            )?,
        })
    }

    pub fn to_proto(self) -> pb::Space {
        pb::Space { axes: self.axes.into(), metres_per_unit: Some(self.metres_per_unit) }
    }

    #[inline]
    fn turned_in(self, [x, y, z]: [f32; 3]) -> Vec3 {
        match self.axes {
            Axes::Unspecified | Axes::Godot => Vec3::new(x, y, z),
            Axes::Unity => Vec3::new(x, y, -z),
            Axes::Unreal => Vec3::new(x, z, y),
            Axes::Quake => Vec3::new(x, z, -y),
        }
    }

    #[inline]
    pub(crate) fn direction_out(self, Vec3 { x, y, z }: Vec3) -> pb::Vec3 {
        pb::Vec3::from(match self.axes {
            Axes::Unspecified | Axes::Godot => [x, y, z],
            Axes::Unity => [x, y, -z],
            Axes::Unreal => [x, z, y],
            Axes::Quake => [x, -z, y],
        })
    }

    /// A position or a velocity.
    #[inline]
    pub(crate) fn vector(self, name: &str, vector: impl Into<[f32; 3]>) -> Checked<Vec3> {
        let given = vector.into();
        let vector = self.turned_in(given) * self.metres_per_unit;
        if vector.abs().cmple(Vec3::splat(limits::COORDINATE_M)).all() {
            Ok(vector)
        } else if vector.is_finite() {
            Err(invalid!(
                "{name} is {given:?}, which is past the limit of {} m on each axis",
                limits::COORDINATE_M
            ))
        } else {
            Err(invalid!("{name} is {given:?}, which holds a number that is not finite"))
        }
    }

    #[inline]
    pub fn optional(self, name: &str, vector: Option<pb::Vec3>) -> Checked<Option<Vec3>> {
        vector.map(|vector| self.vector(name, vector)).transpose()
    }

    #[inline]
    pub(crate) fn required(self, name: &str, vector: Option<pb::Vec3>) -> Checked<Vec3> {
        self.vector(name, vector.ok_or_else(|| invalid!("{name} is missing"))?)
    }

    pub(crate) fn pose(
        self,
        position: Option<pb::Vec3>,
        rotation: Option<pb::Rotation>,
    ) -> Checked<Pose> {
        let position = self.required("position", position)?;
        let Some(pb::Rotation { x, y, z, w }) = rotation else { return Ok(Pose::at(position)) };
        // In a mirror a turn goes the other way.
        let is_mirrored = matches!(self.axes, Axes::Unity | Axes::Unreal);
        let axis = self.turned_in([x, y, z]) * if is_mirrored { -1.0 } else { 1.0 };
        let rotation = axis.extend(w).try_normalize().map(Quat::from_vec4);
        let rotation = rotation.ok_or_else(|| {
            invalid!("rotation is {:?}, which is not a quaternion; no turn is w = 1", [x, y, z, w])
        })?;
        Ok(Pose { position, rotation })
    }

    /// `None` if it is absent or has no length.
    pub(crate) fn direction(self, name: &str, vector: Option<pb::Vec3>) -> Checked<Option<Vec3>> {
        Ok(self.optional(name, vector)?.and_then(Vec3::try_normalize))
    }

    #[inline]
    pub fn vector_out(self, vector: Vec3) -> pb::Vec3 {
        self.direction_out(vector / self.metres_per_unit)
    }

    pub fn bounds(self, name: &str, bounds: Option<pb::Aabb>) -> Checked<Aabb> {
        let Some(pb::Aabb { min: Some(min), max: Some(max) }) = bounds else {
            return Err(invalid!("{name} is missing, or lacks its min or its max"));
        };
        let corners = [self.vector(name, min)?, self.vector(name, max)?];
        if min.x > max.x || min.y > max.y || min.z > max.z {
            return Err(invalid!("{name} has a min that is greater than its max"));
        }
        Ok(Aabb::of(corners))
    }

    /// A length, a speed or an acceleration. The range is in metres.
    #[inline]
    pub(crate) fn length(self, name: &str, units: f32, range: RangeInclusive<f32>) -> Checked<f32> {
        let metres = units * self.metres_per_unit;
        if range.contains(&metres) {
            Ok(metres)
        } else {
            let is_far_over = metres > 2.0 * range.end() && metres.is_finite();
            let hint = if is_far_over { "; check metres_per_unit" } else { "" };
            Err(invalid!("{}{hint}", out_of_range(name, metres, range, " m").0))
        }
    }

    #[inline]
    pub(crate) fn length_or(
        self,
        name: &str,
        units: Option<f32>,
        default_m: f32,
        range: RangeInclusive<f32>,
    ) -> Checked<f32> {
        units.map_or(Ok(default_m), |units| self.length(name, units, range))
    }

    #[inline]
    pub fn length_out(self, metres: f32) -> f32 {
        metres / self.metres_per_unit
    }

    /// Our yaw is the game's times the first, plus the second.
    #[inline]
    fn yaw_rule(self) -> (f32, f32) {
        match self.axes {
            Axes::Unspecified | Axes::Godot => (1.0, 0.0),
            Axes::Unity => (-1.0, 0.0),
            Axes::Unreal => (-1.0, -FRAC_PI_2),
            Axes::Quake => (1.0, -FRAC_PI_2),
        }
    }

    #[inline]
    pub(crate) fn yaw(self, name: &str, yaw: f32) -> Checked<f32> {
        let (sign, offset) = self.yaw_rule();
        Ok(wrap_angle(finite(name, yaw)? * sign + offset))
    }

    #[inline]
    pub fn view(self, yaw: f32, elevation: f32) -> Checked<View> {
        let elevation = wrap_angle(finite("elevation", elevation)?).clamp(-FRAC_PI_2, FRAC_PI_2);
        Ok(View { yaw: self.yaw("yaw", yaw)?, elevation })
    }

    #[inline]
    pub(crate) fn yaw_out(self, yaw: f32) -> f32 {
        let (sign, offset) = self.yaw_rule();
        wrap_angle((yaw - offset) * sign)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_yaw_faces_the_way_that_the_protocol_says_in_each_convention() {
        let conventions = [
            (Axes::Godot, [0.0, 0.0, -1.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
            (Axes::Unity, [0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
            (Axes::Unreal, [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]),
            (Axes::Quake, [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]),
        ];
        for (axes, ahead, quarter_turn, up) in conventions {
            let space = Space { axes, metres_per_unit: 0.01 };
            for (yaw, elevation, expected) in
                [(0.0, 0.0, ahead), (FRAC_PI_2, 0.0, quarter_turn), (0.3, FRAC_PI_2, up)]
            {
                let view = space.view(yaw, elevation).unwrap();
                assert!(
                    view.direction().abs_diff_eq(space.turned_in(expected), 1e-5),
                    "{axes:?} at {yaw}"
                );
                assert!((space.yaw_out(view.yaw) - yaw).abs() < 1e-5);
            }
            let point = pb::Vec3::from([100.0, 200.0, -300.0]);
            assert_eq!(space.vector_out(space.vector("point", point).unwrap()), point);
        }
    }
}
