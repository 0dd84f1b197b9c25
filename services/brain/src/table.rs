//! What a match's actors work at during a tick.
//!
//! They share one thread, so a message need only say which place is the actor's. Nothing is copied.

use std::sync::Arc;

use hindbrain_model::{Inquiry, Rules, TickBatch};
use tracing::Span;

#[derive(Default)]
pub(crate) struct Table {
    pub rules: Arc<Rules>,
    pub batch: TickBatch,
    /// Those of the bots that have questions come first, in the order of `asking`. The rest are
    /// kept for their memory.
    pub inquiries: Vec<Inquiry>,
    /// The index of each such bot's percept.
    pub asking: Vec<usize>,
    /// A span does not cross a mailbox by itself. This is brain's, if the tick is sampled.
    pub span: Option<Span>,
    /// For the actor that runs next.
    pub cue: Option<Cue>,
}

/// The two messages that an actor may get in each tick.
pub(crate) enum Cue {
    /// Perceive the percept with this index, and act at once if that raises no questions.
    Perceive(usize, Start),
    /// Act on the answers in the inquiry with this index.
    Act(usize),
}

/// How this tick follows the bot's last.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    Continues,
    NewLife,
    NewRound,
}
