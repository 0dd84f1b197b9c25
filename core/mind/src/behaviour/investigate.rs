//! Going to see what made a sound.

use hindbrain_model::{Reason, SoundClass};
use serde::{Deserialize, Serialize};

use super::{Collect, Faculties, Transition, look_round::Visit};
use crate::{
    hearing::{Interest, Lead},
    situation::Situation,
};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Investigate {
    class: SoundClass,
    visit: Visit,
}

impl Investigate {
    pub fn new(situation: &Situation, lead: Lead) -> Self {
        Self { class: lead.class, visit: Visit::new(situation, lead.position, lead.position) }
    }

    pub fn interest(&self) -> Interest {
        if self.visit.is_looking_round() {
            Interest::Any
        } else {
            Interest::AtLeast(self.class, Reason::Outranked)
        }
    }

    pub fn step(&mut self, situation: &Situation, bot: &mut Faculties) -> Transition {
        let distraction =
            bot.on_contact(situation, None).or_else(|| Collect::if_worthwhile(situation, bot));
        if let Some(transition) = distraction.or_else(|| bot.on_lead(situation)) {
            return transition;
        }
        if !self.visit.step(situation, bot) {
            return Transition::resume_order(Reason::FoundNothing);
        }
        Transition::Stay
    }
}
