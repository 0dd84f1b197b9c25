//! The actions that a mind has, and what interrupts what.

use std::{
    any::{Any, TypeId},
    fmt,
    sync::Arc,
};

use hindbrain_agent::{Agent, Named};
use hindbrain_model::State;

use crate::{
    action::{Action, AnyAction, Start, load},
    actions::FollowOrder,
};

type Trigger = Arc<dyn Fn(&mut Agent) -> Option<Start> + Send + Sync>;
type Substitute = Arc<dyn Fn(Box<dyn AnyAction>, &mut Agent) -> Box<dyn AnyAction> + Send + Sync>;

/// A mind's actions and its interrupts. Start from [`ActionTable::stock`].
///
/// In each tick the interrupts that apply to the running action are tried in order, and the first
/// that gives an action wins. Otherwise the running action is updated.
#[derive(Clone)]
pub struct ActionTable {
    /// The first is at the bottom of every stack.
    slots: Vec<Slot>,
    interrupts: Vec<Interrupt>,
}

/// The place of one action in the table. A replacement takes it over, name and interrupts and all.
#[derive(Clone)]
pub(crate) struct Slot {
    pub name: &'static str,
    /// What the bot reports while it runs.
    pub state: Named<State>,
    pub load: fn(&[u8]) -> Option<Box<dyn AnyAction>>,
    /// The type that runs.
    kind: TypeId,
    /// The type that was here first, and how to turn one into its replacement.
    replaced: Option<(TypeId, Substitute)>,
    /// Indices of the interrupts that apply to it, in order.
    interrupts: Vec<usize>,
}

/// What becomes of an action that is interrupted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It resumes when the new one is done.
    Suspend,
    /// It is dropped. The action at the bottom of the stack is only ever suspended.
    Replace,
}

/// One row of the table.
#[derive(Clone)]
pub struct Interrupt {
    name: &'static str,
    over: Vec<&'static str>,
    pub(crate) effect: Effect,
    pub(crate) trigger: Trigger,
    pub(crate) is_paced: bool,
}

impl Interrupt {
    /// While one of the actions named in `over` is running, `trigger` may give another to start.
    /// It can be asked more than once in a tick.
    pub fn new(
        name: &'static str,
        trigger: impl Fn(&mut Agent) -> Option<Start> + Send + Sync + 'static,
        effect: Effect,
        over: &[&'static str],
    ) -> Self {
        Self { name, over: over.to_vec(), effect, trigger: Arc::new(trigger), is_paced: false }
    }

    /// Has it tried only when the bot [is due to choose](Agent::is_due_to_choose), as the stock
    /// ones are. It may then miss what is in just one percept, such as a sound.
    #[must_use]
    pub fn paced(self) -> Self {
        Self { is_paced: true, ..self }
    }
}

/// A name that is not in the table, or is there already.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableError(String);

impl fmt::Display for TableError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for TableError {}

impl Slot {
    fn of<A: Action>() -> Self {
        let stock = State::ALL.iter().find(|state| state.name() == A::NAME);
        Self {
            name: A::NAME,
            state: stock.map_or(A::NAME.into(), |&state| state.into()),
            load: load::<A>,
            kind: TypeId::of::<A>(),
            replaced: None,
            interrupts: Vec::new(),
        }
    }
}

/// The index of `name` among `names`.
fn find<'a>(
    what: &str,
    name: &str,
    names: impl Iterator<Item = &'a str>,
) -> Result<usize, TableError> {
    let names: Vec<_> = names.collect();
    names.iter().position(|&known| known == name).ok_or_else(|| {
        TableError(format!("the table has no {what} {name:?}; it has {}", names.join(", ")))
    })
}

impl ActionTable {
    /// The stock actions. `docs/actions.md` lists them and their interrupts.
    pub fn stock() -> Self {
        crate::actions::table().expect("every test plays by this table")
    }

    /// A table with no interrupts, and only [`FollowOrder`], which is at the bottom of every stack.
    pub fn bare() -> Self {
        Self { slots: vec![Slot::of::<FollowOrder>()], interrupts: Vec::new() }
    }

    /// Adds an action, which the interrupts with these names may interrupt. Every action that is
    /// ever started must be in the table, so that it can be restored.
    pub fn with_action<A: Action>(mut self, interrupted_by: &[&str]) -> Result<Self, TableError> {
        if self.find_slot(A::NAME).is_ok() {
            return Err(TableError(format!(
                "the table already has an action {:?}; rename yours, or replace that one",
                A::NAME
            )));
        }
        self.slots.push(Slot::of::<A>());
        for name in interrupted_by {
            let row = self.find_interrupt(name)?;
            self.interrupts[row].over.push(A::NAME);
        }
        self.index()
    }

    /// Adds an interrupt that is tried after all the others.
    pub fn with_interrupt(mut self, interrupt: Interrupt) -> Result<Self, TableError> {
        self.interrupts.push(interrupt);
        self.index()
    }

    /// Adds an interrupt that is tried just before the one with this name.
    pub fn with_interrupt_before(
        mut self,
        name: &str,
        interrupt: Interrupt,
    ) -> Result<Self, TableError> {
        let row = self.find_interrupt(name)?;
        self.interrupts.insert(row, interrupt);
        self.index()
    }

    pub fn without_interrupt(mut self, name: &str) -> Result<Self, TableError> {
        let row = self.find_interrupt(name)?;
        self.interrupts.remove(row);
        self.index()
    }

    /// Whenever an `Old` would start, `substitute` makes a `New` to run in its place. That may keep
    /// the old one and call it. It is interrupted as the old one was.
    pub fn with_replacement<Old: Action, New: Action>(
        mut self,
        substitute: impl Fn(Old, &mut Agent) -> New + Send + Sync + 'static,
    ) -> Result<Self, TableError> {
        let index = self.find_slot(Old::NAME)?;
        let substitute: Substitute = Arc::new(move |old, bot| {
            let old = (old as Box<dyn Any>).downcast().expect("it was found by its type");
            Box::new(substitute(*old, bot))
        });
        self.slots[index] = Slot {
            name: Old::NAME,
            replaced: Some((TypeId::of::<Old>(), substitute)),
            ..Slot::of::<New>()
        };
        self.index()
    }

    pub(crate) fn find_slot(&self, name: &str) -> Result<usize, TableError> {
        find("action", name, self.slots.iter().map(|slot| slot.name))
    }

    fn find_interrupt(&self, name: &str) -> Result<usize, TableError> {
        find("interrupt", name, self.interrupts.iter().map(|row| row.name))
    }

    /// Lists each action's interrupts, so that a tick compares no names.
    fn index(mut self) -> Result<Self, TableError> {
        self.slots.iter_mut().for_each(|slot| slot.interrupts.clear());
        for (row, interrupt) in self.interrupts.iter().enumerate() {
            if self.find_interrupt(interrupt.name)? != row {
                return Err(TableError(format!(
                    "the table already has an interrupt {:?}",
                    interrupt.name
                )));
            }
            for name in &interrupt.over {
                let slot = self.find_slot(name)?;
                self.slots[slot].interrupts.push(row);
            }
        }
        Ok(self)
    }

    pub(crate) fn slot(&self, index: usize) -> &Slot {
        &self.slots[index]
    }

    pub(crate) fn interrupts_of(&self, slot: usize) -> impl Iterator<Item = &Interrupt> {
        self.slots[slot].interrupts.iter().map(|&row| &self.interrupts[row])
    }

    /// The slot of an action that is starting, and what is to run there.
    pub(crate) fn admit(&self, start: Start, bot: &mut Agent) -> (usize, Box<dyn AnyAction>) {
        if let Some(reason) = start.reason {
            bot.explain(reason);
        }
        for (index, slot) in self.slots.iter().enumerate() {
            match &slot.replaced {
                _ if slot.kind == start.kind => return (index, start.action),
                Some((old, substitute)) if *old == start.kind => {
                    return (index, substitute(start.action, bot));
                }
                _ => {}
            }
        }
        // Running it anyway would lose it at the first failover.
        panic!("the action {:?} is not in the table; add it with `with_action`", start.name)
    }
}
