//! Turning the head, no faster or more steadily than the profile allows.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec3};
use hindbrain_model::{Time, View, wrap_angle};
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

/// Just short of straight up, where yaw would mean nothing.
pub(crate) const MAX_ELEVATION: f32 = 1.57;
/// How long a sound or a hit holds the bot's eye.
const GLANCE_S: f32 = 1.5;
const WHIRL_GAP_S: f32 = 3.0;
/// A hit draws the eye more than any sound.
pub(crate) const HIT_RANK: u8 = u8::MAX;
/// Looking about is done at this share of the profile's fastest turn.
const CASUAL_PACE: f32 = 0.6;

/// Where the bot wants to look this tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Look {
    pub view: View,
    /// How far that view has moved since last tick because it follows something.
    pub drift: Vec2,
    /// The aim noise that applies, in radians. `None` when it is only looking about.
    pub noise: Option<f32>,
    /// A turn against recoil. The hand has learned it, so it does not wait for the eye.
    pub pull: Vec2,
}

impl Look {
    pub fn along(view: View) -> Self {
        Self { view, ..Self::default() }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Gaze {
    /// Where the bot believes that it is looking.
    steady: View,
    /// In yaw and elevation, in radians a second.
    turning: Vec2,
    noise: f32,
    /// Where it really looks.
    view: View,
    glance: Option<Glance>,
    whirled_at: Option<Time>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Glance {
    at: Vec3,
    until: Time,
    rank: u8,
}

/// From one view to another, in yaw and elevation.
pub(crate) fn turn_between(from: View, to: View) -> Vec2 {
    Vec2::new(wrap_angle(to.yaw - from.yaw), to.elevation - from.elevation)
}

fn turned(view: View, by: Vec2) -> View {
    View {
        yaw: wrap_angle(view.yaw + by.x),
        elevation: (view.elevation + by.y).clamp(-MAX_ELEVATION, MAX_ELEVATION),
    }
}

impl Gaze {
    pub fn view(&self) -> View {
        self.view
    }

    pub fn steady(&self) -> View {
        self.steady
    }

    /// Starts again from a view that the game has imposed.
    pub fn reset(&mut self, view: View) {
        *self = Self { steady: view, view, glance: self.glance, ..Self::default() };
    }

    pub fn glance_at(&mut self, situation: &Situation, at: Vec3, rank: u8) {
        if self.glance.is_none_or(|glance| rank >= glance.rank || situation.now >= glance.until) {
            self.glance = Some(Glance { at, until: situation.after(GLANCE_S), rank });
        }
    }

    /// The look that something startling has drawn, while that lasts.
    pub fn glance(&self, situation: &Situation) -> Option<Look> {
        let glance = self.glance.filter(|glance| situation.now < glance.until)?;
        Some(Look { noise: Some(0.0), ..Look::along(View::towards(glance.at - situation.eye())) })
    }

    /// Breaks off from a target to look towards a hit, unless it has lately done so.
    pub fn whirl(&mut self, situation: &Situation, at: Vec3) {
        if !situation.is_within(WHIRL_GAP_S, self.whirled_at) {
            (self.whirled_at, self.glance) = (
                Some(situation.now),
                Some(Glance { at, until: situation.after(GLANCE_S), rank: HIT_RANK }),
            );
        }
    }

    /// Until it has had time to turn right round.
    pub fn is_whirling(&self, situation: &Situation) -> bool {
        situation.is_within(
            180.0 / situation.profile.turn_rate_deg_s
                + situation.profile.turn_settle_s
                + situation.moment.delay
                + situation.tick,
            self.whirled_at,
        )
    }

    pub fn end_glance(&mut self) {
        self.glance = None;
    }

    /// A critically damped spring, solved exactly so that it is the same at any tick rate.
    pub fn turn(&mut self, situation: &Situation, look: Look) {
        let (profile, dt) = (situation.profile, situation.elapsed);
        if dt <= 0.0 || !situation.me.can_turn {
            return;
        }
        let fastest = profile.turn_rate_deg_s.to_radians();
        let (rate, settle_s) = match look.noise {
            Some(_) => (fastest, profile.turn_settle_s),
            None => (fastest.min(12.0) * CASUAL_PACE, profile.turn_settle_s.max(0.3)),
        };
        let to_go = turn_between(self.steady, look.view);
        let step = if settle_s > 0.0 {
            let (stiffness, following) = (4.0 / settle_s, look.drift / dt);
            let (error, closing) = (look.drift - to_go, self.turning - following);
            let (push, decay) = (closing + error * stiffness, libm::expf(-stiffness * dt));
            self.turning =
                (following + (closing - push * (stiffness * dt)) * decay).clamp_length_max(rate);
            to_go + (error + push * dt) * decay
        } else {
            to_go
        };
        self.steady = turned(self.steady, step.clamp_length_max(rate * dt));

        self.noise += (look.noise.unwrap_or(0.0) - self.noise) * (1.0 - libm::expf(-dt / 0.1));
        let mut shaken =
            if look.pull == Vec2::ZERO { self.steady } else { turned(self.steady, look.pull) };
        if self.noise > 1e-5 {
            let random = situation.random.named("aim");
            let phase =
                situation.now / Time::from(profile.aim_noise_period_s) + Time::from(random.unit());
            let wander =
                Vec2::new(random.with(0).wander(phase), random.with(1).wander(phase + 0.5));
            shaken = turned(shaken, wander * (self.noise * FRAC_1_SQRT_2));
        }
        self.view =
            turned(self.view, turn_between(self.view, shaken).clamp_length_max(fastest * dt));
    }
}
