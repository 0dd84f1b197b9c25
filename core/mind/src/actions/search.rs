//! Looking for a target that has slipped out of sight.

use serde::{Deserialize, Serialize};

use crate::toolkit::{Action, Agent, Flat, Interest, Outcome, Reason, Track, Visit, fight};

#[derive(Serialize, Deserialize)]
pub struct Search {
    visit: Visit,
}

impl Search {
    pub fn new(bot: &Agent, target: &Track) -> Self {
        let watched = target.shape.centre() + target.velocity.flat() * bot.tuning.search_lead_s;
        Self { visit: Visit::new(bot, target.shape.feet, watched) }
    }

    /// What a fight comes to when its target is lost.
    pub fn after_losing(bot: &Agent, target: &Track) -> Outcome {
        Outcome::change(Self::new(bot, target), Reason::LostSight)
    }
}

impl Action for Search {
    const NAME: &str = "search";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let Some(target) = bot.target() else {
            return Outcome::done(Reason::TargetGone);
        };
        // The radar may find it again, through a wall.
        if target.is_perceived(bot) && !target.is_visible() && !self.visit.is_to(target.shape.feet)
        {
            *self = Self::new(bot, &target);
        }
        if !self.visit.update(bot, Interest::Shots) {
            bot.give_up_target();
            return Outcome::done(Reason::SearchTimedOut);
        }
        Outcome::Continue
    }

    fn resume(&mut self, bot: &mut Agent) -> Outcome {
        if let Some(end) = fight::end_if_stale(bot) {
            return end;
        }
        if let Some(target) = bot.target() {
            if self.visit.is_stale(bot) && self.visit.is_to(target.shape.feet) {
                bot.give_up_target();
                return Outcome::done(Reason::SearchTimedOut);
            }
            // The walk starts from somewhere else now, and needs its time afresh.
            *self = Self::new(bot, &target);
        }
        self.update(bot)
    }
}
