//! The memory that one tick is worked out in.

use hindbrain_model::{BotEvent, GameAnswer, Inquiry, Notice, SightAnswers, Tick, TickBatch};
use hindbrain_senses::Plan;

/// A tick, and what each stage has made of it. Nothing in it is needed by the next tick, so any
/// match may use it again.
#[derive(Default)]
pub struct TickContext {
    /// The input.
    pub tick: Tick,
    /// Room to read a newer tick into, without losing this one if that is refused.
    pub incoming: Tick,
    pub plan: Plan,
    pub sight: SightAnswers,
    /// Geometry did not answer, so `sight` means nothing.
    pub is_blind: bool,
    /// The output: each bot's percept and decision.
    pub batch: TickBatch,
    /// Each bot's queries, where the bots run in a [`Sim`](crate::Sim).
    pub inquiries: Vec<Inquiry>,
    /// The integration checks' queries. Nearly always none.
    pub check_inquiries: Vec<Inquiry>,
    /// What those checks found.
    pub findings: Vec<Notice>,
    pub events: Vec<BotEvent>,
    /// To the game's own queries.
    pub answers: Vec<GameAnswer>,
}

impl TickContext {
    /// How many bots are awake, once the tick has begun.
    pub fn bots(&self) -> usize {
        self.tick.bots.len()
    }
}
