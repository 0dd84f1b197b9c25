//! Walking to a place with the gaze sweeping, then looking round before giving up.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use hindbrain_model::{Flat, Goal, Time, View};
use serde::{Deserialize, Serialize};

use super::Faculties;
use crate::{locomotion::Progress, situation::Situation};

/// How far the gaze sweeps to each side on the way, in radians, and how long one sweep takes.
const SWEEP: f32 = 0.5;
const SWEEP_S: f32 = 1.6;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Visit {
    place: Vec3,
    /// Where the enemy is thought to be.
    watched: Vec3,
    began: Time,
    /// The time allowed for the walk itself, once its length is known.
    walk_s: Option<f32>,
    /// When it stopped, and the yaw that it then looked round from.
    stopped: Option<(Time, f32)>,
}

impl Visit {
    pub fn new(situation: &Situation, place: Vec3, watched: Vec3) -> Self {
        Self { place, watched, began: situation.now, walk_s: None, stopped: None }
    }

    pub fn is_to(&self, place: Vec3) -> bool {
        self.place.distance(place) < 2.0
    }

    pub fn is_looking_round(&self) -> bool {
        self.stopped.is_some()
    }

    /// False once there is nothing more to do.
    pub fn step(&mut self, situation: &Situation, bot: &mut Faculties) -> bool {
        let side = if situation.random.named("sweep").with(self.began.to_bits()).unit() < 0.5 {
            1.0
        } else {
            -1.0
        };
        let to_watched = View::towards(self.watched - situation.eye());
        let is_told = bot
            .memory
            .target()
            .is_some_and(|target| target.noticed_by == crate::memory::Detection::Reveal);
        let may_walk =
            bot.may_go_after(situation, self.place) && (situation.profile.investigates || is_told);
        if self.stopped.is_none() && may_walk {
            let progress = bot.stray_to(situation, Goal::Point(self.place));
            if matches!(progress, Progress::Walking { .. }) {
                self.walk_s.get_or_insert(
                    bot.locomotion.remaining(situation) / situation.me.top_speed.max(0.1),
                );
            }
            // Whoever it is looking for may be standing on the very spot, unseen.
            let has_bumped = self.is_to(situation.feet())
                && situation.me.velocity.length() < 0.5
                && situation.since(self.began) > 1.0;
            if !has_bumped
                && !progress.is_over()
                && situation.since(self.began)
                    < situation.profile.search_s + self.walk_s.unwrap_or(0.0)
            {
                // Round a long way, the place itself is behind walls and the route is what to watch.
                let is_roundabout = bot.locomotion.remaining(situation)
                    > situation.feet().flat_distance(self.place) + 8.0;
                let ahead = bot
                    .locomotion
                    .outlook(situation)
                    .filter(|_| is_roundabout && situation.since(self.began) > 1.0);
                let centre = ahead.map_or(to_watched, |ahead| {
                    View::level(View::towards(ahead - situation.feet()).yaw)
                });
                let sweep = side * SWEEP * libm::sinf(situation.since(self.began) * TAU / SWEEP_S);
                let is_upon_it = self.watched.flat_distance(situation.feet()) < 1.5;
                bot.look = Some(if is_upon_it {
                    View::level(situation.me.view.yaw)
                } else {
                    View { yaw: centre.yaw + sweep, ..centre }
                });
                return true;
            }
            bot.locomotion.stop();
        }
        if !may_walk {
            bot.orders.carry_on(situation, bot.locomotion, bot.memory);
        }

        // One way, back, and the other: right round if it has come here, a little if it is watching from afar.
        let is_afar = self.watched.flat_distance(situation.feet()) > 5.0;
        let (since, yaw) = *self.stopped.get_or_insert((
            situation.now,
            if is_afar { to_watched.yaw } else { situation.me.view.yaw },
        ));
        let share = situation.since(since) / situation.profile.look_round_s.max(1e-3);
        let width = if is_afar { SWEEP } else { 0.8 * PI };
        bot.look = Some(View::level(yaw + side * width * libm::sinf(share * TAU)));
        share < 1.0
    }
}
