//! The bot, as an action sees and drives it.

mod directed;
mod fighting;
mod knowing;
mod moving;
mod weighing;

use std::ops::Deref;

use hindbrain_model::{Handle, Query, Questions, Reason};
use serde::{Deserialize, Serialize};

use crate::{Faculties, Lead, Leash, Named, Note, Situation, faculties::Wishes};

/// The most queries of one kind that a bot's actions may ask in a tick.
const MAX_QUERIES: usize = 32;

/// One bot, for one tick. It is also its [`Situation`]: the time, its body, profile, tuning, order
/// and percept.
///
/// A wish lasts only for this tick. With none the bot stands still, but it still chooses a target
/// and a weapon, aims, fires, reloads, dodges and makes way for its allies.
pub struct Agent<'a> {
    pub(crate) situation: &'a Situation<'a>,
    pub(crate) faculties: &'a mut Faculties,
    pub(crate) questions: &'a mut Questions,
    pub(crate) leash: Option<Leash>,
    pub(crate) lead: Option<Lead>,
    pub(crate) has_new_order: bool,
    pub(crate) is_due_to_choose: bool,
}

/// A query that [`Agent::answer`] has the answer to in the tick after it was asked.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Pending<Q> {
    tick: u64,
    /// `None` if it was one too many.
    handle: Option<Handle<Q>>,
}

impl<Q> Clone for Pending<Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q> Copy for Pending<Q> {}

impl<'a> Deref for Agent<'a> {
    type Target = Situation<'a>;

    fn deref(&self) -> &Situation<'a> {
        self.situation
    }
}

impl Agent<'_> {
    /// Takes back every wish made so far in this tick.
    pub fn take_back_wishes(&mut self) {
        self.faculties.wishes = Wishes::default();
        self.faculties.locomotion.stand(self.situation, self.leash);
    }

    /// Changes the reason that the bot gives for what it is doing.
    pub fn explain(&mut self, reason: impl Into<Named<Reason>>) {
        self.faculties.reason = reason.into();
    }

    /// The bot's one note of this type, which starts each life as the default.
    pub fn note<T: Note>(&mut self) -> &mut T {
        self.faculties.notes.get()
    }

    /// Asks geometry a question about the level. Past 32 of a kind in a tick, there is no answer.
    pub fn ask<Q: Query>(&mut self, query: Q) -> Pending<Q> {
        let has_room = Q::asked(self.questions).len() < MAX_QUERIES;
        Pending { tick: self.moment.number, handle: has_room.then(|| self.questions.ask(query)) }
    }

    /// Whether to think about doing something else: at once on news, and otherwise a few times a
    /// second, at moments that differ between bots.
    pub fn is_due_to_choose(&self) -> bool {
        self.is_due_to_choose
    }

    /// `None` in any tick but the one after it was asked, and if geometry did not answer.
    pub fn answer<Q: Query>(&self, pending: Pending<Q>) -> Option<&Q::Answer> {
        let (tick, answers) = &self.faculties.answered;
        answers.get(pending.handle.filter(|_| pending.tick == *tick)?)
    }
}
