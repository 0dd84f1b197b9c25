//! The game's commands, the bot's abilities, and what the game is told.

use glam::Vec3;
use hindbrain_model::{BotEventKind, Command, CommandId, CommandResult, Faculty};

use crate::Agent;

impl Agent<'_> {
    /// The command that has taken over a faculty, if any has.
    pub fn command(&self, faculty: Faculty) -> Option<Command> {
        self.percept.brief.command(faculty).copied()
    }

    /// Says that a command has been achieved, or cannot be. Keep it up until it is gone.
    pub fn report(&mut self, command: CommandId, result: CommandResult) {
        self.faculties.reports.push((command, result));
    }

    /// Says what it is doing, on every tick of that. The game gets one event.
    pub fn announce(&mut self, kind: BotEventKind, place: Vec3) {
        self.faculties.wishes.activity = Some((kind, place));
    }

    /// Says where its lost target may be, with a weight for each place, in case anyone is asking.
    pub fn believe(&mut self, places: impl Iterator<Item = (Vec3, f32)>) {
        if self.percept.brief.is_watched {
            self.faculties.wishes.belief = places.collect();
        }
    }

    /// Where it has to go to use an ability, and whether that is on command. The use begins by
    /// itself once it is in range.
    pub fn ability_errand(&self) -> Option<(Vec3, bool)> {
        self.faculties.abilities.errand()
    }
}
