//! Do bots' views follow their intents?

use std::f32::consts::PI;

use hindbrain_model::{Decision, EntityId, Notice, NoticeKind, Tick, Time, wrap_angle};
use serde::{Deserialize, Serialize};

use crate::evidence::notice;

/// How long to sample for, counting only ticks in which some bot has asked to turn.
const EVIDENCE_S: f32 = 3.0;
/// Smaller turns may be lost in a game's rounding.
const MIN_TURN: f32 = 0.01;
/// No bot turns this far in a tick and its delay, unless it is told to or the angle is not radians.
const IMPLAUSIBLE_TURN: f32 = 0.8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Turning {
    last: Time,
    /// For each bot: its id and life, its yaw, and the yaw that it asked for.
    views: Vec<((EntityId, u32), f32, f32)>,
    watched_s: f32,
    samples: u32,
    frozen: u32,
    wild: u32,
}

impl Turning {
    pub fn examine(&mut self, tick: &Tick, decisions: &[Decision]) -> Option<Notice> {
        if self.watched_s >= EVIDENCE_S {
            return None;
        }
        let elapsed =
            (tick.moment.time - std::mem::replace(&mut self.last, tick.moment.time)) as f32;
        let (before, samples) = (self.views.len(), self.samples);
        for (me, decision) in tick.bots.iter().zip(decisions).filter(|(me, _)| me.can_turn) {
            let apart = |from: f32| wrap_angle(me.view.yaw - from).abs();
            if let Ok(index) =
                self.views[..before].binary_search_by_key(&(me.id, me.life), |view| view.0)
                && let (_, had, asked) = self.views[index]
                && wrap_angle(asked - had).abs() > MIN_TURN
            {
                self.samples += 1;
                self.frozen += u32::from(apart(had) < 1e-5);
                self.wild +=
                    u32::from(apart(had) > IMPLAUSIBLE_TURN && apart(asked) > IMPLAUSIBLE_TURN);
            }
            self.views.push(((me.id, me.life), me.view.yaw, decision.intent.view.yaw));
        }
        self.views.drain(..before);
        self.watched_s += if self.samples > samples { elapsed.clamp(0.0, 0.25) } else { 0.0 };
        let is_most = |count: u32, share: f32| {
            self.watched_s >= EVIDENCE_S && count as f32 > share * self.samples as f32
        };
        if is_most(self.frozen, 0.95) {
            let text = "bots ask to turn and their views stay as they are; apply Look.yaw and Look.elevation and report them in the next tick, or set cannot_turn";
            return Some(notice(NoticeKind::IntentsIgnored, text.to_owned()));
        }
        let text = "bots' views come back far from the ones that they asked for; angles are radians, with yaw 0 as MatchSettings.space declares";
        is_most(self.wild, 0.5).then(|| notice(NoticeKind::WrongAxes, text.to_owned()))
    }
}

/// Is a body turned half round from what it asks?
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Facing {
    /// For each bot: its id, life and teleports, and the yaw that it asked for.
    asked: Vec<((EntityId, u32, u32), f32)>,
    ticks: u32,
    backwards: u32,
}

impl Facing {
    /// A game may turn a body round now and then, but not this often in its first ticks.
    const TICKS: u32 = 400;
    const ENOUGH: u32 = 10;

    pub fn examine(&mut self, tick: &Tick, decisions: &[Decision]) -> Option<Notice> {
        if self.ticks >= Self::TICKS || tick.bots.is_empty() {
            return None;
        }
        let (before, mut counts) = (self.asked.len(), [0, 0]);
        for (me, decision) in tick.bots.iter().zip(decisions).filter(|(me, _)| me.can_turn) {
            let who = (me.id, me.life, me.teleports);
            if let Ok(index) = self.asked[..before].binary_search_by_key(&who, |it| it.0) {
                let is_backwards = wrap_angle(me.view.yaw - self.asked[index].1 + PI).abs() < 0.1;
                counts[usize::from(is_backwards)] += 1;
            }
            self.asked.push((who, decision.intent.view.yaw));
        }
        self.asked.drain(..before);
        self.ticks += 1;
        self.backwards += u32::from(4 * counts[1] > counts[0]);
        let text = "bodies face backwards, half a turn from the yaw that they ask for; check which way yaw 0 faces in MatchSettings.space, and which way the model does";
        (self.backwards == Self::ENOUGH).then(|| notice(NoticeKind::WrongAxes, text.to_owned()))
    }
}

/// Do bots look up and down when they ask to?
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Elevation {
    last: Time,
    asked_s: f32,
    is_settled: bool,
}

impl Elevation {
    pub fn examine(&mut self, tick: &Tick, decisions: &[Decision]) -> Option<Notice> {
        if self.is_settled {
            return None;
        }
        let elapsed = tick.moment.time - std::mem::replace(&mut self.last, tick.moment.time);
        let mut bots = tick.bots.iter().zip(decisions).filter(|(me, _)| me.can_turn);
        let follows = bots.clone().any(|(me, _)| me.view.elevation != 0.0);
        if bots.any(|(_, decision)| decision.intent.view.elevation.abs() > MIN_TURN / 2.0) {
            self.asked_s += (elapsed as f32).clamp(0.0, 0.25);
        }
        self.is_settled = follows || self.asked_s > EVIDENCE_S / 2.0 + tick.moment.delay;
        let text = "bots ask to look up or down and their elevation stays at 0, so they cannot aim above or below themselves; apply Look.elevation and report it in Entity.elevation";
        (self.is_settled && !follows).then(|| notice(NoticeKind::FixedElevation, text.to_owned()))
    }
}
