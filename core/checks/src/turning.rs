//! Do bots' views follow their intents?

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
        let (before, samples) = (std::mem::take(&mut self.views), self.samples);
        for (me, decision) in tick.bots.iter().zip(decisions).filter(|(me, _)| me.can_turn) {
            let apart = |from: f32| wrap_angle(me.view.yaw - from).abs();
            if let Ok(index) = before.binary_search_by_key(&(me.id, me.life), |view| view.0)
                && let (_, had, asked) = before[index]
                && wrap_angle(asked - had).abs() > MIN_TURN
            {
                self.samples += 1;
                self.frozen += u32::from(apart(had) < 1e-5);
                self.wild +=
                    u32::from(apart(had) > IMPLAUSIBLE_TURN && apart(asked) > IMPLAUSIBLE_TURN);
            }
            self.views.push(((me.id, me.life), me.view.yaw, decision.intent.view.yaw));
        }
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
