//! Walking to a place with the gaze sweeping, then looking round before giving up.

use std::f32::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use crate::toolkit::{Agent, Detection, Flat, Goal, Interest, Progress, Time, Vec3, View, libm};

/// How far the gaze sweeps to each side on the way, in radians, and how long one sweep takes.
const SWEEP: f32 = 0.5;
const SWEEP_S: f32 = 1.6;

/// A walk to a place and a look round it, for an action to keep and update.
#[derive(Serialize, Deserialize)]
pub struct Visit {
    place: Vec3,
    /// Where the enemy is thought to be.
    watched: Vec3,
    began: Time,
    /// The time allowed for the walk itself, once its length is known.
    walk_s: Option<f32>,
    /// When it stopped, and the yaw that it then looked round from.
    stopped: Option<(Time, f32)>,
    has_walked: bool,
}

impl Visit {
    pub fn new(bot: &Agent, place: Vec3, watched: Vec3) -> Self {
        Self { place, watched, began: bot.now, walk_s: None, stopped: None, has_walked: false }
    }

    pub fn is_to(&self, place: Vec3) -> bool {
        self.place.distance(place) < 2.0
    }

    /// Whether it has got as near as it will.
    pub fn has_walked(&self) -> bool {
        self.has_walked
    }

    /// Whether it is no longer worth taking up again.
    pub fn is_stale(&self, bot: &Agent) -> bool {
        self.stopped.is_some() || bot.since(self.began) > bot.tuning.rumour_s
    }

    /// False once there is nothing more to do. `on_the_way` is what would draw it off its walk.
    pub fn update(&mut self, bot: &mut Agent, on_the_way: Interest) -> bool {
        let is_told = bot.target().is_some_and(|target| target.noticed_by == Detection::Reveal);
        let may_walk = bot.may_go_after(self.place) && (bot.profile.investigates || is_told);
        if !may_walk {
            bot.keep_to_order();
        } else if self.stopped.is_none() && !self.has_walked {
            self.has_walked = !self.walk(bot);
            bot.listen_for(on_the_way);
            return true;
        }
        bot.listen_for(Interest::Any);
        self.look_round(bot)
    }

    /// Which way it sweeps first.
    fn side(&self, bot: &Agent) -> f32 {
        if bot.random.named("sweep").with(self.began.to_bits()).unit() < 0.5 { 1.0 } else { -1.0 }
    }

    /// False once it has got as far as it will.
    fn walk(&mut self, bot: &mut Agent) -> bool {
        bot.be_bold();
        bot.watch_corner();
        let progress = bot.move_to(Goal::Point(self.place));
        if matches!(progress, Progress::Walking { .. }) {
            self.walk_s.get_or_insert(bot.route_left() / bot.me.top_speed.max(0.1));
        }
        let spent_s = bot.since(self.began);
        // Whoever it is looking for may be standing on the very spot, unseen.
        let has_bumped = self.is_to(bot.feet()) && bot.me.velocity.length() < 0.5 && spent_s > 1.0;
        if has_bumped
            || progress.is_over()
            || spent_s >= bot.profile.search_s + self.walk_s.unwrap_or(0.0)
        {
            bot.stop();
            return false;
        }
        // Round a long way, the place itself is behind walls and the route is what to watch.
        let is_roundabout = bot.route_left() > bot.feet().flat_distance(self.place) + 8.0;
        let centre = match bot.route_ahead().filter(|_| is_roundabout && spent_s > 1.0) {
            Some(ahead) => View::level(View::towards(ahead - bot.feet()).yaw),
            None => View::towards(self.watched - bot.eye()),
        };
        let sweep = self.side(bot) * SWEEP * libm::sinf(spent_s * TAU / SWEEP_S);
        let is_upon_it = self.watched.flat_distance(bot.feet()) < 1.5;
        bot.look(if is_upon_it {
            View::level(bot.me.view.yaw)
        } else {
            View { yaw: centre.yaw + sweep, ..centre }
        });
        true
    }

    /// One way, back, and the other: right round if it has come here, and a little from afar.
    fn look_round(&mut self, bot: &mut Agent) -> bool {
        let is_afar = self.watched.flat_distance(bot.feet()) > 5.0;
        let facing = if is_afar { View::towards(self.watched - bot.eye()) } else { bot.me.view };
        let (since, yaw) = *self.stopped.get_or_insert((bot.now, facing.yaw));
        let share = bot.since(since) / bot.profile.look_round_s.max(1e-3);
        let width = if is_afar { SWEEP } else { 0.8 * PI };
        bot.look(View::level(yaw + self.side(bot) * width * libm::sinf(share * TAU)));
        share < 1.0
    }
}
