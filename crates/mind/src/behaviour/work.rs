//! Working at a place for a time, in as many spells as it takes.

use hindbrain_model::{Attempt, Deed, Goal, Intent, Job, OrderStatus, Time};
use serde::{Deserialize, Serialize};

use crate::{
    legs::{Destination, Legs, Progress},
    request::{Answer, Request},
    situation::Situation,
};

/// The wait after a refusal, where there is no action to give a cooldown.
const RETRY_S: f32 = 1.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Work {
    /// In the spells that are over.
    banked_s: f32,
    spell: Option<Spell>,
    asked_at: Option<Time>,
    was_refused: bool,
    pub is_in_reach: bool,
    /// This tick.
    pub is_working: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Spell {
    request: Request,
    seconds: f32,
    is_announced: bool,
}

impl Work {
    /// What a new life starts from.
    pub fn outliving(&self, job: &Job) -> Self {
        Self { banked_s: if job.restarts { 0.0 } else { self.seconds() }, ..Self::default() }
    }

    fn seconds(&self) -> f32 {
        self.banked_s + self.spell.map_or(0.0, |spell| spell.seconds)
    }

    pub fn go(&mut self, situation: &Situation, job: &Job, legs: &mut Legs) -> OrderStatus {
        let action = job.action.and_then(|id| situation.rules.actions.get(&id));
        let reach = action.map_or(situation.order.arrival_radius, |action| action.range);
        let distance = situation.shape().distance_to(job.point);
        let progress = legs.go(
            situation,
            Destination { may_strand: true, ..Destination::new(Goal::Point(job.point)) },
        );
        // Nearness through a wall is not reach.
        let is_near = progress != Progress::Planning
            && distance <= reach * if self.is_in_reach { 1.0 } else { 0.7 }
            && legs.remaining(situation) <= 2.0 * reach + 1.0;
        self.is_in_reach = is_near
            || progress.is_over() && distance <= reach
            || progress == Progress::Arrived && action.is_none();
        match progress {
            _ if self.is_in_reach => {
                legs.pause();
                if self.was_refused { OrderStatus::Refused } else { OrderStatus::Arrived }
            }
            Progress::Planning | Progress::Walking { complete: true } => OrderStatus::Active,
            _ => OrderStatus::Unreachable,
        }
    }

    /// Works for this tick if it can. True once all is done.
    pub fn work(&mut self, situation: &Situation, job: &Job) -> bool {
        if !self.is_in_reach || self.spell.is_none() && situation.ahead.velocity.length() > 1.0 {
            return false;
        }
        let cooldown_s = job
            .action
            .and_then(|id| situation.rules.actions.get(&id))
            .map(|action| action.cooldown_s);
        let Some(spell) = &mut self.spell else {
            if !situation.is_within(
                cooldown_s.unwrap_or(if self.was_refused { RETRY_S } else { 0.0 }),
                self.asked_at,
            ) {
                let request = Request::new(situation, job.action.map_or(Deed::Use, Deed::Game));
                (self.spell, self.asked_at, self.is_working) = (
                    Some(Spell { request, seconds: 0.0, is_announced: false }),
                    Some(situation.now),
                    true,
                );
            }
            return false;
        };
        spell.seconds += situation.elapsed;
        let answer = spell.request.answer(situation);
        if answer == Answer::Refused {
            (self.spell, self.was_refused) = (None, true);
            return false;
        }
        self.was_refused &= answer == Answer::Awaited;
        let is_done = self.seconds() >= job.seconds && answer != Answer::Awaited;
        self.is_working = !is_done;
        is_done
    }

    /// Ends the tick, and with it any spell that was not kept up.
    pub fn act(&mut self, job: &Job, intent: &mut Intent) {
        intent.using = std::mem::take(&mut self.is_working);
        match &mut self.spell {
            Some(spell) if intent.using => {
                if !std::mem::replace(&mut spell.is_announced, true) {
                    (intent.use_press, intent.game_action) = (
                        job.action.is_none(),
                        job.action.map(|action| Attempt { action, target: None }),
                    );
                }
            }
            _ => (self.banked_s, self.spell) = (self.outliving(job).banked_s, None),
        }
        intent.order_progress = (self.seconds() / job.seconds.max(1e-6)).min(1.0);
    }
}
