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
use tonic::Status;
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
    has_lost_an_actor: bool,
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

    /// An actor has died, so no round can be relied on to end.
    pub fn abandon(&mut self) {
        self.has_lost_an_actor = true;
        self.session.take().into_iter().for_each(Waker::wake);
    }
}

/// Waits for this many messages, which have just been sent, to be dealt with.
pub(crate) async fn round(table: &Rc<RefCell<Table>>, messages: usize) -> Result<(), Status> {
    table.borrow_mut().unfinished = messages;
    poll_fn(|context| {
        let mut table = table.borrow_mut();
        if table.has_lost_an_actor {
            return Poll::Ready(Err(Status::internal("a bot's actor has failed")));
        }
        if table.unfinished == 0 {
            return Poll::Ready(Ok(()));
        }
        table.session = Some(context.waker().clone());
        Poll::Pending
    })
    .await
}

#[cfg(test)]
mod tests {
    use std::task::Context;

    use super::*;

    #[test]
    fn a_round_fails_instead_of_waiting_for_an_actor_that_has_died() {
        let (table, context) = (Rc::default(), &mut Context::from_waker(Waker::noop()));
        let mut round = std::pin::pin!(round(&table, 1));
        assert!(round.as_mut().poll(context).is_pending());
        table.borrow_mut().abandon();
        assert!(matches!(round.poll(context), Poll::Ready(Err(_))));
    }
}
