//! Going to see what made a sound.

use serde::{Deserialize, Serialize};

use crate::toolkit::{
    Action, Agent, Interest, Lead, Outcome, Reason, SoundClass, Start, Visit, fight,
};

/// For this long after it has perceived the entity that it is to attack, no sound is a better lead.
const SCENT_S: f32 = 3.0;

#[derive(Serialize, Deserialize)]
pub struct Investigate {
    class: SoundClass,
    visit: Visit,
}

impl Investigate {
    pub fn new(bot: &Agent, lead: &Lead) -> Self {
        Self { class: lead.class, visit: Visit::new(bot, lead.position, lead.position) }
    }

    pub fn if_led(bot: &mut Agent) -> Option<Start> {
        let lead = bot.take_lead()?;
        let is_on_the_scent = bot.target().is_some_and(|target| {
            bot.order.quarry() == Some(target.id) && bot.since(target.perceived_at) < SCENT_S
        });
        // One that has strayed from its squad rejoins it first, unless it is being shot at.
        let regroups = bot.is_isolated() && !bot.is_under_fire();
        if is_on_the_scent
            || regroups
            || fight::has_run_dry(bot)
            || !bot.profile.investigates
            || !bot.may_go_after(lead.position)
        {
            return None;
        }
        bot.give_up_target();
        Some(Start::new(Self::new(bot, &lead), lead.reason))
    }
}

impl Action for Investigate {
    const NAME: &str = "investigate";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        if !self.visit.update(bot, Interest::AtLeast(self.class)) {
            return Outcome::done(Reason::FoundNothing);
        }
        Outcome::Continue
    }

    fn resume(&mut self, bot: &mut Agent) -> Outcome {
        if self.visit.is_stale(bot) {
            Outcome::done(Reason::FoundNothing)
        } else {
            self.update(bot)
        }
    }
}
