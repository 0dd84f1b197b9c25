//! The mailbox for the two messages that an actor gets in each tick.
//!
//! Each round is waited for, so one slot is enough. Unlike the actor's usual mailbox, this takes no
//! allocation and no atomic operation.

use std::{
    cell::Cell,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use futures::Stream;

/// How this tick follows the bot's last.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    Continues,
    NewLife,
    NewRound,
}

pub(crate) enum Cue {
    /// Perceive the percept with this index, and act at once if that raises no questions.
    Perceive(usize, Start),
    /// Act on the answers in the inquiry with this index.
    Act(usize),
    Leave,
}

#[derive(Default)]
struct Slot {
    cue: Cell<Option<Cue>>,
    actor: Cell<Option<Waker>>,
}

/// The session's end. Dropping it tells the actor to leave.
pub(crate) struct Prompter(Rc<Slot>);

/// The actor's end.
pub(crate) struct Cues(Rc<Slot>);

pub(crate) fn channel() -> (Prompter, Cues) {
    let slot = Rc::<Slot>::default();
    (Prompter(Rc::clone(&slot)), Cues(slot))
}

impl Prompter {
    /// False if the actor has gone.
    pub fn is_heeded(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    pub fn give(&self, cue: Cue) {
        self.0.cue.set(Some(cue));
        let actor = self.0.actor.take();
        actor.iter().for_each(Waker::wake_by_ref);
        self.0.actor.set(actor);
    }
}

impl Drop for Prompter {
    fn drop(&mut self) {
        self.give(Cue::Leave);
    }
}

impl Stream for Cues {
    type Item = Cue;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Cue>> {
        let known = self.0.actor.take().filter(|actor| actor.will_wake(context.waker()));
        self.0.actor.set(known.or_else(|| Some(context.waker().clone())));
        self.0.cue.take().map_or(Poll::Pending, |cue| Poll::Ready(Some(cue)))
    }
}
