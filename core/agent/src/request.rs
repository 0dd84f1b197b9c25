//! Waiting for the game's answer to an action that it may refuse.

use hindbrain_model::{Deed, Outcome, Time};
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

/// How long past the delay the game has to answer.
const TIMEOUT_S: f32 = 0.3;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Request {
    deed: Deed,
    pub made_at: Time,
    /// The game repeats its last answer until there is another.
    earlier: Option<Outcome>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    Awaited,
    Accepted,
    Refused,
    /// None has come in time.
    Silence,
}

impl Request {
    pub fn new(situation: &Situation, deed: Deed) -> Self {
        Self { deed, made_at: situation.now, earlier: situation.me.outcome(deed) }
    }

    pub fn answer(&self, situation: &Situation) -> Answer {
        match situation.me.outcome(self.deed).filter(|&outcome| Some(outcome) != self.earlier) {
            Some(outcome) if outcome.refused => Answer::Refused,
            Some(_) => Answer::Accepted,
            None if situation.since(self.made_at)
                < situation.moment.delay + situation.tick + TIMEOUT_S =>
            {
                Answer::Awaited
            }
            None => Answer::Silence,
        }
    }
}
