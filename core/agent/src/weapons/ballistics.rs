//! The view that sends a shot to a moving mark.

use glam::Vec3;
use hindbrain_model::{Capsule, Flat, Outline, Part, Parts, View, Viewer, Weapon};
use serde::{Deserialize, Serialize};

use super::prediction::Belief;
use crate::{
    gaze::{MAX_ELEVATION, turn_between},
    memory::Track,
    situation::Situation,
};

/// What to aim at.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Mark {
    /// Where the feet will be, so that a near miss still splashes.
    Feet,
    /// Where a part will be.
    Part(Part),
    /// Where the middle is now, for when the lead runs into a wall.
    Unled,
    /// The weak spot, this far from the feet.
    Spot(Vec3),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Solution {
    pub view: View,
    pub muzzle: Vec3,
    /// Where the shot should meet the target.
    pub point: Vec3,
    pub flight_s: f32,
    pub reaches: bool,
}

impl Solution {
    pub fn new(
        situation: &Situation,
        weapon: Option<&Weapon>,
        belief: &Belief,
        mark: Mark,
    ) -> Self {
        let eye = situation.firing_eye();
        let speed = weapon.map_or(0.0, |weapon| weapon.projectile_speed);
        let point_on = |body: Capsule| match mark {
            Mark::Feet => {
                body.feet + Vec3::Y * (weapon.map_or(0.0, |weapon| weapon.projectile_radius) + 0.1)
            }
            Mark::Spot(offset) => body.feet + offset,
            Mark::Unled | Mark::Part(Part::Centre) => nearest_at_mid_height(&body, eye),
            Mark::Part(part) => {
                let axis = (body.spine_near(eye) - eye).normalize_or_zero();
                eye + Outline::new(&Viewer { eye, axis }, &body).to(part)
            }
        };

        let lag_s = match weapon.filter(|_| speed > 0.0) {
            Some(weapon) => situation.rules.fire_delay - weapon.head_start_s,
            None if belief.moves_first => situation.rules.fire_delay,
            None => 0.0,
        };
        let after = |flight_s: f32| belief.after((flight_s + lag_s).max(0.0));
        Self::meeting(situation, weapon, |flight_s| {
            point_on(after(if mark == Mark::Unled { 0.0 } else { flight_s }))
        })
    }

    /// `point_after` says where the mark is after a time of flight.
    pub fn meeting(
        situation: &Situation,
        weapon: Option<&Weapon>,
        point_after: impl Fn(f32) -> Vec3,
    ) -> Self {
        let (eye, offset) = (situation.firing_eye(), situation.me.muzzle);
        let (speed, gravity) = weapon
            .map_or((0.0, 0.0), |weapon| (weapon.projectile_speed, weapon.projectile_gravity));
        let (mut point, mut flight_s, mut reaches) = (point_after(0.0), 0.0, true);
        if speed > 0.0 {
            // Each round leads by the last round's time of flight.
            for _ in 0..4 {
                let from = eye.move_towards(point, offset.z);
                (flight_s, reaches) = match flight_time(point - from, speed, gravity) {
                    Some(seconds) => (seconds, true),
                    None => (from.distance(point) / speed, false),
                };
                point = point_after(flight_s);
            }
        }
        let drop = Vec3::Y * (gravity * flight_s * flight_s / 2.0);
        let mut view = View::aiming(point + drop - eye, offset);
        view.elevation -= weapon.map_or(0.0, |weapon| weapon.loft);
        view.elevation = view.elevation.clamp(-MAX_ELEVATION, MAX_ELEVATION);
        let muzzle = if offset == Vec3::ZERO { eye } else { eye + view.to_world(offset) };
        // A muzzle that is already inside the target has passed the point.
        if (point - muzzle).dot(point - eye) < 0.0 {
            point = muzzle.move_towards(muzzle + (point - eye), 0.01);
        }
        Self {
            view,
            muzzle,
            point,
            flight_s,
            reaches: reaches && weapon.is_some_and(|weapon| muzzle.distance(point) <= weapon.range),
        }
    }

    /// Whether a view is near enough to be worth a shot. The shakier the shot, the sooner it is.
    pub fn is_met_by(
        &self,
        situation: &Situation,
        weapon: &Weapon,
        view: View,
        target: &Track,
    ) -> bool {
        let distance = situation.eye().distance(self.point).max(0.1);
        let leeway = if target.exposed == Parts::ALL { 0.35 * target.shape.cap() } else { 0.02 };
        // One who expects to miss now and then does not wait to be sure.
        let leeway = if situation.profile.aim_noise_deg > 0.0 {
            leeway + 0.7 * (target.shape.cap() + 0.3 * weapon.splash_radius)
        } else {
            leeway
        };
        let error = turn_between(view, self.view);
        let error = libm::hypotf(error.x * libm::cosf(self.view.elevation), error.y);
        error
            <= leeway / distance
                + situation.profile.aim_noise_deg.to_radians()
                + weapon.spread / 2.0
    }

    /// Where the shot is, a share of the way through its flight.
    pub fn along(&self, weapon: &Weapon, share: f32) -> Vec3 {
        let bulge =
            weapon.projectile_gravity * self.flight_s * self.flight_s / 2.0 * share * (1.0 - share);
        self.muzzle.lerp(self.point, share) + Vec3::Y * bulge
    }
}

/// Just inside the near side of a body, unless the eye is so far above or below that a shot at
/// that would graze it.
fn nearest_at_mid_height(body: &Capsule, eye: Vec3) -> Vec3 {
    let to_eye = (eye - body.centre()).normalize_or_zero();
    body.centre() + to_eye.flat() * (0.5 * body.radius * to_eye.flat().length())
}

/// How long the lower arc takes to get somewhere. `None` if it is out of reach.
fn flight_time(to: Vec3, speed: f32, gravity: f32) -> Option<f32> {
    // |to + drop| = speed * t is a quadratic in t², solved in the form that survives no gravity.
    let b = speed * speed - gravity * to.y;
    let discriminant = b * b - gravity * gravity * to.length_squared();
    (discriminant >= 0.0 && b > 0.0)
        .then(|| (2.0 * to.length_squared() / (b + discriminant.sqrt())).sqrt())
}
