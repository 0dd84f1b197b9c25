//! Knowing where the body will be when an intent takes effect.
//!
//! A game applies intents late, so the tick shows a body that has yet to obey the last few.

use std::collections::VecDeque;

use glam::Vec3;
use hindbrain_model::{Flat, KeyedRandom, Time, View, wrap_angle};
use hindbrain_steering::Motion;
use serde::{Deserialize, Serialize};

use crate::{Briefing, situation::Situation};

/// Commands are kept this much longer than the delay, since a real game's varies.
const JITTER_S: f32 = 0.25;
/// A body that is taken over on the run eases up over this long.
const COAST_S: f32 = 0.5;
const MAX_COMMANDS: usize = 320;
/// A longer gap between ticks is treated as this long.
const MAX_ELAPSED_S: f32 = 1.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Proprioception {
    #[serde(skip)]
    pub commands: VecDeque<Command>,
    teleports: u32,
    elapsed: f32,
    ahead: Motion,
    carry: Vec3,
    submerged_s: f32,
    /// The velocity that the body had when the mind took it over, and when that was.
    inherited: (Vec3, Time),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Command {
    issued: Time,
    velocity: Vec3,
    view: View,
}

impl Proprioception {
    pub fn update(&mut self, briefing: &Briefing) {
        let (me, walker, now) = (&briefing.percept.me, &briefing.body.walker, briefing.moment.time);
        let last = self.commands.back().map(|command| command.issued);
        self.elapsed = last.map_or(briefing.rules.tick_hz.recip(), |last| {
            ((now - last) as f32).clamp(0.0, MAX_ELAPSED_S)
        });
        let teleported =
            std::mem::replace(&mut self.teleports, me.teleports) != me.teleports && last.is_some();

        self.carry = briefing.overlay.carry(me);
        self.submerged_s = if me.submerged { self.submerged_s + self.elapsed } else { 0.0 };
        let (delay, velocity) = (briefing.moment.delay, me.velocity - self.carry);
        let mut ahead = Motion {
            feet: me.shape.feet + self.carry * delay,
            velocity,
            airborne: me.airborne,
            teleported,
        };
        if delay > 0.0 {
            let acceleration =
                if me.airborne { walker.air_acceleration } else { walker.acceleration };
            let (mut level, mut wanted, mut done) = (velocity.flat(), velocity.flat(), 0.0);
            let starts = self
                .commands
                .iter()
                .map(|command| ((command.issued - now) as f32 + delay, command.velocity));
            for (start, next) in starts.chain([(delay, Vec3::ZERO)]) {
                if start > done {
                    let (change, span) = (wanted - level, start - done);
                    let changing = (change.length() / acceleration.max(1e-3)).min(span);
                    let reached = level.move_towards(wanted, acceleration * changing);
                    ahead.feet += level.midpoint(reached) * changing + reached * (span - changing);
                    (level, done) = (reached, start);
                }
                wanted = next.flat();
            }
            let pull = if me.airborne { walker.gravity * delay } else { 0.0 };
            ahead.feet.y += (velocity.y - pull / 2.0) * delay;
            ahead.velocity = level.with_y(velocity.y - pull);
        }
        self.ahead = ahead;
        if last.is_none() {
            self.inherited = (velocity.flat().clamp_length_max(me.top_speed), now);
        }
    }

    /// The body has been steered until `time` without this mind, which must not make up for that
    /// in one tick.
    pub fn skip_to(&mut self, time: Time) {
        if let Some(&last) = self.commands.back().filter(|last| last.issued < time) {
            self.commands = [Command { issued: time, ..last }].into();
        }
    }

    pub fn situation<'a>(&self, briefing: &Briefing<'a>) -> Situation<'a> {
        let me = &briefing.percept.me;
        let nominal = briefing.rules.tick_hz.recip();
        Situation {
            briefing: *briefing,
            me,
            profile: &briefing.bot.profile,
            tuning: &briefing.bot.profile.tuning,
            order: &briefing.bot.order,
            walker: &briefing.body.walker,
            now: briefing.moment.time,
            elapsed: self.elapsed,
            tick: if self.elapsed > 0.0 { self.elapsed.min(2.0 * nominal) } else { nominal },
            ahead: self.ahead,
            carry: self.carry,
            air_s: me.air_s.unwrap_or(briefing.body.walker.breath_s - self.submerged_s),
            momentum: self.inherited.0
                * (1.0 - (briefing.moment.time - self.inherited.1) as f32 / COAST_S).max(0.0),
            random: KeyedRandom::new(briefing.rules.seed)
                .with(me.id)
                .with(u64::from(briefing.moment.round) << 32 | u64::from(me.life)),
        }
    }

    /// Whether the view is one that the bot asked for. If not, the game has turned it.
    pub fn expected(&self, view: View) -> bool {
        let is_near = |asked: View| {
            wrap_angle(asked.yaw - view.yaw).abs() + (asked.elevation - view.elevation).abs() < 0.05
        };
        self.commands.iter().rev().any(|command| is_near(command.view))
    }

    pub fn record(&mut self, situation: &Situation, velocity: Vec3, view: View) {
        if self.commands.is_empty() || situation.ahead.teleported {
            // Until the first command lands, the body goes on as it was.
            let issued = situation.now - Time::from(situation.moment.delay);
            self.commands.push_front(Command {
                issued,
                velocity: situation.me.velocity - situation.carry,
                view: situation.me.view,
            });
        }
        if situation.elapsed == 0.0 {
            self.commands.pop_back();
        }
        self.commands.push_back(Command { issued: situation.now, velocity, view });
        let is_stale =
            |command: &Command| situation.since(command.issued) > situation.moment.delay + JITTER_S;
        while self.commands.len() > MAX_COMMANDS || self.commands.get(1).is_some_and(is_stale) {
            self.commands.pop_front();
        }
    }
}
