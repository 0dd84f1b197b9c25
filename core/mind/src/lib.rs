//! One bot's decisions.
//!
//! A [`Mind`] thinks in two steps each tick. It *decides*, which updates its memory and state and
//! leaves spatial questions; then it *acts* on the answers. [`StockMind`] is the one that ships.
//! [`custom`] is the small interface for writing another.

mod behaviour;
pub mod custom;
mod gaze;
mod hearing;
mod locomotion;
mod memory;
mod proprioception;
mod request;
mod saved;
mod shelter;
mod situation;
mod stance;
mod stock;
mod supplies;
mod weapons;

use hindbrain_model::{Answers, Decision, Questions, Time};

pub use situation::Briefing;
pub use stock::StockMind;

/// What the brain service runs. It is not a stable interface; [`custom::CustomMind`] is.
pub trait Mind {
    fn decide(&mut self, briefing: &Briefing, questions: &mut Questions);

    /// Fills in `decision`, which starts as the default. Any list of answers may be empty.
    fn act(&mut self, briefing: &Briefing, answers: &Answers, decision: &mut Decision);

    /// Starts a new life in the same round.
    fn respawn(&mut self);

    /// The whole mind, between ticks. `None` if it cannot be saved.
    fn save(&self) -> Option<Vec<u8>>;

    /// Becomes a saved mind, or as much of it as this version can read. `last` is the time of the
    /// last tick that was answered for the bot, which may be after the mind was saved.
    fn restore(&mut self, saved: &[u8], last: Time);
}
