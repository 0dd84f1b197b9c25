//! What passes between a mind and the game's direction of it, besides percepts and intents.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    AbilityId, BotEventKind, Casualty, Command, CommandId, CommandResult, Faculty, Insight, Time,
};

/// To the mind. It is kept outside the mind, so that one that is restored from an old copy knows
/// what it has since done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub commands: Vec<Command>,
    /// The abilities that it could begin now, the first choice first.
    pub ready: Vec<AbilityId>,
    /// Among its allies' contacts, if it has abilities.
    pub casualties: Vec<Casualty>,
    pub deeds: Deeds,
    /// Its decision is to have an [`Insight`].
    pub is_watched: bool,
}

impl Brief {
    #[inline]
    pub fn command(&self, faculty: Faculty) -> Option<&Command> {
        self.commands.iter().find(|command| command.directive.faculty() == faculty)
    }

    /// Empties the lists and keeps their memory.
    pub fn clear(&mut self) {
        self.commands.clear();
        self.ready.clear();
        self.casualties.clear();
        self.deeds = Deeds::default();
        self.is_watched = false;
    }
}

/// What the game has been told that a bot did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Deeds {
    pub is_order_done: bool,
    pub order_progress: f32,
    pub is_working: bool,
    /// When it last threw a grenade, if that was lately.
    pub threw_at: Option<Time>,
}

/// From the mind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// What it is doing that is worth an event, and where. It says so on every tick of that.
    pub activity: Option<(BotEventKind, Vec3)>,
    /// Where a grenade that could hurt it will burst.
    pub grenade: Option<Vec3>,
    /// The commands that it has achieved, or cannot.
    pub commands: Vec<(CommandId, CommandResult)>,
    pub insight: Option<Box<Insight>>,
}
