//! Each bot's plan and belief, stored only when they change.

use std::{collections::HashMap, mem::take};

use hindbrain_proto::recording::v1::{Answered, Belief, Plan};

use crate::sightings::minds;

/// Each bot's in the last answer. A writer and its reader keep the same.
#[derive(Default)]
pub(crate) struct Plans(HashMap<u64, (Option<Plan>, Option<Belief>)>);

impl Plans {
    /// Takes out those that are as they were.
    pub fn pack(&mut self, answered: &mut Answered) {
        let mut last = take(&mut self.0);
        for (bot, mind) in minds(answered) {
            let (plan, belief) = last.remove(&bot).unwrap_or_default();
            self.0.insert(bot, (mind.plan.clone(), mind.belief.clone()));
            mind.plan.take_if(|now| Some(&*now) == plan.as_ref());
            mind.belief.take_if(|now| Some(&*now) == belief.as_ref());
        }
    }

    /// Undoes [`pack`](Self::pack).
    pub fn unpack(&mut self, answered: &mut Answered) {
        let mut last = take(&mut self.0);
        for (bot, mind) in minds(answered) {
            let (plan, belief) = last.remove(&bot).unwrap_or_default();
            mind.plan = mind.plan.take().or(plan);
            mind.belief = mind.belief.take().or(belief);
            self.0.insert(bot, (mind.plan.clone(), mind.belief.clone()));
        }
    }
}
