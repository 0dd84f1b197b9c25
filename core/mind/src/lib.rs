//! One bot's choice of what to do.
//!
//! A [`Mind`] thinks in two steps each tick. It *decides*, which updates its memory and state and
//! leaves spatial questions; then it *acts* on the answers. [`StockMind`] runs a stack of actions,
//! which are written with the [`toolkit`]. [`custom`] is the interface for a mind made from nothing.

mod action;
mod actions;
pub mod custom;
mod stack;
mod stock;
mod table;
pub mod toolkit;

use hindbrain_model::{Answers, Decision, Footprint, Questions, Time};

pub use hindbrain_agent::Briefing;
pub use stock::StockMind;

/// What a bot runs. It is not a stable interface; actions and [`custom::CustomMind`] are.
pub trait Mind {
    fn decide(&mut self, briefing: &Briefing, questions: &mut Questions);

    /// Fills in `decision`, which starts as the default. Any list of answers may be empty.
    fn act(&mut self, briefing: &Briefing, answers: &Answers, decision: &mut Decision);

    /// Adds what its next tick will read, beyond itself.
    fn add_to(&self, _: &mut Footprint) {}

    /// Starts a new life in the same round.
    fn respawn(&mut self);

    /// The whole mind, between ticks. `None` if it cannot be saved.
    fn save(&self) -> Option<Vec<u8>>;

    /// Becomes a saved mind, or as much of it as this version can read. `last` is the time of the
    /// last tick that was answered for the bot, which may be after the mind was saved.
    fn restore(&mut self, saved: &[u8], last: Time);
}
