//! One-shot actions, which the game accepts or refuses.

use std::collections::BTreeMap;

use hindbrain_sdk::pb::{self, outcome::Action};

/// One of the game's own actions. It has no effect beyond its event.
#[derive(Clone, Debug, PartialEq)]
pub struct GameAction {
    pub name: String,
    pub range: f32,
    pub cooldown_s: f32,
    /// If it is one.
    pub ability: Option<crate::Ability>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attempt {
    Reload,
    Use,
    /// The id of a [`GameAction`].
    Action(u32),
}

/// How many of an actor's first attempts in each life the game refuses for no reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Refusals {
    pub reloads: u32,
    pub uses: u32,
    /// Counted separately for each action.
    pub actions: u32,
}

#[derive(Clone, Copy, Default)]
struct History {
    count: u32,
    last_was_refused: bool,
    accepted_at_s: Option<f64>,
}

/// What an actor has attempted in one life.
#[derive(Default)]
pub(crate) struct Attempts(BTreeMap<Attempt, History>);

impl Attempts {
    pub fn is_barred(&self, attempt: Attempt, refusals: Refusals) -> bool {
        let barred = match attempt {
            Attempt::Reload => refusals.reloads,
            Attempt::Use => refusals.uses,
            Attempt::Action(_) => refusals.actions,
        };
        self.0.get(&attempt).map_or(0, |history| history.count) < barred
    }

    pub fn accepted_at_s(&self, attempt: Attempt) -> Option<f64> {
        self.0.get(&attempt)?.accepted_at_s
    }

    pub fn note(&mut self, attempt: Attempt, refused: bool, now_s: f64) {
        let history = self.0.entry(attempt).or_default();
        history.count = history.count.saturating_add(1);
        history.last_was_refused = refused;
        if !refused {
            history.accepted_at_s = Some(now_s);
        }
    }

    pub fn outcomes(&self) -> Vec<pb::Outcome> {
        let outcome = |(attempt, history): (&Attempt, &History)| pb::Outcome {
            action: Some(match *attempt {
                Attempt::Reload => Action::Reload(true),
                Attempt::Use => Action::Use(true),
                Attempt::Action(id) => Action::GameAction(id),
            }),
            attempt: history.count,
            refused: history.last_was_refused,
        };
        self.0.iter().map(outcome).collect()
    }
}
