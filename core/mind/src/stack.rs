//! The action stack: one action runs, and those that it suspended wait beneath it.

use hindbrain_agent::{Agent, Named};
use hindbrain_model::{Footprint, Reason, State};

use crate::{
    action::{AnyAction, Outcome, Start},
    actions::FollowOrder,
    table::{ActionTable, Effect},
};

/// A tick's transitions stop here, even if the actions would go round for ever.
const MAX_TRANSITIONS: usize = 8;
/// Past this, the action that has waited longest is dropped.
const MAX_DEPTH: usize = 8;

#[derive(Default)]
pub(crate) struct Stack(Vec<Frame>);

struct Frame {
    slot: usize,
    action: Box<dyn AnyAction>,
    is_suspended: bool,
}

/// From the bottom up: each action's name, fields, and whether it is suspended.
pub(crate) type SavedStack<'a> = Vec<(&'a str, bytes::Bytes, bool)>;

impl Stack {
    /// Runs until an action continues, and gives the state to report.
    pub fn run(&mut self, table: &ActionTable, bot: &mut Agent) -> Named<State> {
        if bot.has_new_order() {
            self.0.clear();
            bot.explain(Reason::NewOrder);
        }
        let is_due = self.0.is_empty() || bot.is_due_to_choose();
        for transitions in 0..MAX_TRANSITIONS {
            bot.take_back_wishes();
            let top = self.top(table, bot);
            let mut rows = table
                .interrupts_of(top.slot)
                .filter(|row| is_due || transitions > 0 || !row.is_paced);
            let interruption = rows.find_map(|row| Some(((row.trigger)(bot)?, row.effect)));
            if let Some((start, effect)) = interruption {
                self.start(table, start, effect, bot);
                continue;
            }
            let resumes = std::mem::take(&mut top.is_suspended);
            match top.action.run(bot, resumes) {
                Outcome::Continue => break,
                Outcome::Change(start) => self.start(table, start, Effect::Replace, bot),
                Outcome::Suspend(start) => self.start(table, start, Effect::Suspend, bot),
                Outcome::Done(reason) => {
                    self.0.pop();
                    // One that has only found itself out of date is not why the bot moves on.
                    if !resumes {
                        bot.explain(reason);
                    }
                }
            }
        }
        let top = self.top(table, bot);
        top.action.own_state(bot).map_or_else(|| table.slot(top.slot).state.clone(), Named::from)
    }

    fn top(&mut self, table: &ActionTable, bot: &mut Agent) -> &mut Frame {
        if self.0.is_empty() {
            self.start(table, Start::for_same_reason(FollowOrder), Effect::Suspend, bot);
        }
        let top = self.0.len() - 1;
        &mut self.0[top]
    }

    fn start(&mut self, table: &ActionTable, start: Start, effect: Effect, bot: &mut Agent) {
        if effect == Effect::Replace && self.0.len() > 1 {
            self.0.pop();
        }
        if self.0.len() == MAX_DEPTH {
            self.0.remove(1);
        }
        if let Some(top) = self.0.last_mut() {
            top.is_suspended = true;
        }
        let (slot, action) = table.admit(start, bot);
        self.0.push(Frame { slot, action, is_suspended: false });
    }

    pub fn add_to(&self, footprint: &mut Footprint) {
        if let Some(top) = self.0.last() {
            footprint.add(top);
            footprint.add(&*top.action);
        }
    }

    /// From the bottom up.
    pub fn names(&self, table: &ActionTable) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|frame| table.slot(frame.slot).name)
    }

    pub fn save(&self, table: &ActionTable) -> SavedStack<'static> {
        let save = |frame: &Frame| {
            Some((table.slot(frame.slot).name, frame.action.save()?.into(), frame.is_suspended))
        };
        self.0.iter().map_while(save).collect()
    }

    /// An action that this build lacks or cannot read is dropped, with those above it.
    pub fn restore(saved: SavedStack, table: &ActionTable) -> Self {
        let load = |(name, fields, is_suspended): (&str, bytes::Bytes, bool)| {
            let slot = table.find_slot(name).ok()?;
            Some(Frame { slot, action: (table.slot(slot).load)(&fields)?, is_suspended })
        };
        Self(saved.into_iter().take(MAX_DEPTH).map_while(load).collect())
    }
}
