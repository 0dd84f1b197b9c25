//! What an action is, and what it can come to.

use std::any::{Any, TypeId};

use hindbrain_agent::{Agent, Named};
use hindbrain_model::{Reason, State};
use serde::{Serialize, de::DeserializeOwned};

/// Something that a bot can be doing. Only the one on top of the bot's stack runs.
///
/// Its fields are saved about once a second, so that it carries on if its process is lost.
pub trait Action: Serialize + DeserializeOwned + Send + 'static {
    /// What the table, intents, traces and recordings call it, such as `"ambush"`.
    const NAME: &str;

    /// Makes this tick's wishes. They are taken back unless it continues.
    fn update(&mut self, bot: &mut Agent) -> Outcome;

    /// Called in place of the first [`update`](Self::update) after a suspension. If it is done at
    /// once, the bot keeps the reason that the action above it ended with.
    fn resume(&mut self, bot: &mut Agent) -> Outcome {
        self.update(bot)
    }

    /// A state to report in place of its name.
    fn state(&self, _bot: &Agent) -> Option<State> {
        None
    }
}

/// What an action comes to in one tick. Whatever runs next does so in the same tick.
#[must_use]
pub enum Outcome {
    Continue,
    /// Another takes its place.
    Change(Start),
    /// Another runs, and this one resumes when that is done.
    Suspend(Start),
    /// The one beneath resumes.
    Done(Named<Reason>),
}

/// An action that is about to begin, and why.
pub struct Start {
    pub(crate) action: Box<dyn AnyAction>,
    pub(crate) kind: TypeId,
    pub(crate) name: &'static str,
    pub(crate) reason: Option<Named<Reason>>,
}

impl Start {
    /// The reason is a [`Reason`], or a sentence of your own.
    pub fn new<A: Action>(action: A, reason: impl Into<Named<Reason>>) -> Self {
        Self { reason: Some(reason.into()), ..Self::for_same_reason(action) }
    }

    /// The bot goes on giving the reason that it has.
    pub fn for_same_reason<A: Action>(action: A) -> Self {
        Self { action: Box::new(action), kind: TypeId::of::<A>(), name: A::NAME, reason: None }
    }
}

impl Outcome {
    pub fn change(action: impl Action, reason: impl Into<Named<Reason>>) -> Self {
        Self::Change(Start::new(action, reason))
    }

    pub fn suspend(action: impl Action, reason: impl Into<Named<Reason>>) -> Self {
        Self::Suspend(Start::new(action, reason))
    }

    pub fn done(reason: impl Into<Named<Reason>>) -> Self {
        Self::Done(reason.into())
    }
}

/// An action of any type.
pub(crate) trait AnyAction: Any + Send {
    fn run(&mut self, bot: &mut Agent, resumes: bool) -> Outcome;

    fn own_state(&self, bot: &Agent) -> Option<State>;

    /// With the names of its fields, since a user's next build may have others.
    fn save(&self) -> Option<Vec<u8>>;
}

impl<A: Action> AnyAction for A {
    fn run(&mut self, bot: &mut Agent, resumes: bool) -> Outcome {
        if resumes { self.resume(bot) } else { self.update(bot) }
    }

    fn own_state(&self, bot: &Agent) -> Option<State> {
        self.state(bot)
    }

    fn save(&self) -> Option<Vec<u8>> {
        rmp_serde::to_vec_named(self).ok()
    }
}

pub(crate) fn load<A: Action>(saved: &[u8]) -> Option<Box<dyn AnyAction>> {
    Some(Box::new(rmp_serde::from_slice::<A>(saved).ok()?))
}
