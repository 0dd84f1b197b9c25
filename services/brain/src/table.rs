//! What a match's actors work at during a tick.
//!
//! They share one thread, so a message need only say which place is the actor's. Nothing is copied,
//! and the session is woken once for each round of messages and not once for each bot.

use std::{
    cell::RefCell,
    future::poll_fn,
    rc::Rc,
    sync::Arc,
    task::{Poll, Waker},
};

use hindbrain_model::{Inquiry, Rules, Thought};
use tracing::Span;

#[derive(Default)]
pub(crate) struct Table {
    pub rules: Arc<Rules>,
    pub thought: Thought,
    /// Those of the bots that have questions come first, in the order of `asking`. The rest are
    /// kept for their memory.
    pub inquiries: Vec<Inquiry>,
    /// The index of each such bot's percept.
    pub asking: Vec<usize>,
    /// A span does not cross a mailbox by itself. This is brain's, if the tick is sampled.
    pub span: Option<Span>,
    unfinished: usize,
    session: Option<Waker>,
}

impl Table {
    /// An actor has dealt with its message.
    pub fn finish_one(&mut self) {
        self.unfinished -= 1;
        if self.unfinished == 0 {
            self.session.take().into_iter().for_each(Waker::wake);
        }
    }
}

/// Waits for this many messages, which have just been sent, to be dealt with.
pub(crate) async fn round(table: &Rc<RefCell<Table>>, messages: usize) {
    table.borrow_mut().unfinished = messages;
    poll_fn(|context| {
        let mut table = table.borrow_mut();
        if table.unfinished == 0 {
            return Poll::Ready(());
        }
        table.session = Some(context.waker().clone());
        Poll::Pending
    })
    .await;
}
