//! Quake's space, with Z up and 32 units to the metre, and the player who moves in it.

use glam::{DVec3, Vec3};

use crate::{Axes, Bounds, Physics, QUAKE_METRES_PER_UNIT};

/// In units a second squared, unless the map says otherwise.
pub(super) const USUAL_GRAVITY: f64 = 800.0;
/// From a player's origin down to the feet, in units.
pub(super) const ORIGIN_TO_FEET: DVec3 = DVec3::new(0.0, 0.0, -24.0);
pub(super) const PLAYER_WIDTH: f64 = 30.0;
/// In units a second.
pub(super) const RUN_SPEED: f64 = 320.0;
pub(super) const STEP_HEIGHT: f64 = 18.0;
/// The least upward part of the normal of ground that can be stood on.
pub(super) const WALKABLE: f64 = 0.7;

pub(super) fn metres(units: DVec3) -> Vec3 {
    Axes::Quake.to_y_up(units.as_vec3()) * QUAKE_METRES_PER_UNIT
}

/// Rounds away the error of the file's `f32` planes, so that brushes that touch share corners.
pub(super) fn snapped(point: DVec3) -> DVec3 {
    const STEPS_PER_UNIT: f64 = 64.0;
    // Adding zero turns -0.0 into 0.0.
    (point * STEPS_PER_UNIT).round() / STEPS_PER_UNIT + 0.0
}

pub(super) fn physics(gravity: f64) -> Physics {
    Physics {
        gravity: gravity as f32 * QUAKE_METRES_PER_UNIT,
        radius: PLAYER_WIDTH as f32 / 2.0 * QUAKE_METRES_PER_UNIT,
        height: 56.0 * QUAKE_METRES_PER_UNIT,
        run_speed: RUN_SPEED as f32 * QUAKE_METRES_PER_UNIT,
        acceleration: 60.0,
        air_acceleration: 10.0,
        step_height: STEP_HEIGHT as f32 * QUAKE_METRES_PER_UNIT,
        // The take-off speed is fixed, so weaker gravity gives a higher jump.
        jump_height: 1.4 * (USUAL_GRAVITY / gravity) as f32,
        double_jump_height: 0.0,
        max_drop: 20.0,
    }
}

/// A box in Quake's space.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub min: DVec3,
    pub max: DVec3,
}

impl Extent {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        points
            .into_iter()
            .map(|point| Self { min: point, max: point })
            .reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    pub fn size(self) -> DVec3 {
        self.max - self.min
    }

    pub fn centre(self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn moved(self, offset: DVec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The shortest distance between the two boxes.
    pub fn gap_to(self, other: Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length()
    }

    pub fn in_metres(self) -> Bounds {
        Bounds::at(metres(snapped(self.min))).union(Bounds::at(metres(snapped(self.max))))
    }
}
