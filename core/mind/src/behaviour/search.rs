//! Looking for a target that has slipped out of sight.

use hindbrain_model::{Flat, Reason};
use serde::{Deserialize, Serialize};

use super::{Collect, Faculties, Transition, look_round::Visit};
use crate::{memory::Track, situation::Situation};

/// The bot watches where the target would be after running on for this long.
const RUN_ON_S: f32 = 0.6;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Search {
    target: u64,
    visit: Visit,
}

impl Search {
    pub fn new(situation: &Situation, target: &Track) -> Self {
        let watched = target.shape.centre() + target.velocity.flat() * RUN_ON_S;
        Self { target: target.id, visit: Visit::new(situation, target.shape.feet, watched) }
    }

    pub fn is_looking_round(&self) -> bool {
        self.visit.is_looking_round()
    }

    pub fn step(&mut self, situation: &Situation, bot: &mut Faculties) -> Transition {
        let Some(target) = bot.memory.target() else {
            return Transition::resume_order(Reason::TargetGone);
        };
        if target.perceived_at == situation.now && !target.is_visible() {
            // The radar has found it again, through a wall.
            if !self.visit.is_to(target.shape.feet) {
                *self = Self::new(situation, target);
            }
        } else if let Some(transition) =
            bot.on_contact(situation, (target.id == self.target).then_some(Reason::SawAgain))
        {
            return transition;
        }
        if let Some(transition) =
            Collect::if_worthwhile(situation, bot).or_else(|| bot.on_lead(situation))
        {
            return transition;
        }
        if !self.visit.step(situation, bot) {
            bot.memory.give_up_target();
            return Transition::resume_order(Reason::SearchTimedOut);
        }
        Transition::Stay
    }
}
