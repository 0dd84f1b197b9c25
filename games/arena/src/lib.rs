//! A small headless shooter that plays through the Hindbrain SDK.
//!
//! Build a [`Stage`] once from a level, and play any number of [`Arena`]s on it. Open a match with
//! [`Arena::setup`]; then, each tick, send [`Arena::take_declarations`] and [`Arena::tick`], give
//! the answer to [`Arena::accept`], and call [`Arena::advance`]. A [`Game`] adds rules.
//!
//! Nothing here does I/O or reads a clock, and the seed decides all that is left to chance. The
//! API is in metres with Y up, whatever space the stage speaks to Hindbrain in.

mod ability;
mod actor;
mod arena;
mod attempt;
mod built_in;
mod command;
mod convention;
mod error;
mod event;
mod fixtures;
mod game;
mod handling;
mod hull;
mod id;
mod inventory;
mod item;
mod movement;
mod order;
mod platform;
mod presence;
mod random;
pub mod shapes;
mod stage;
mod stance;
#[cfg(test)]
mod tests;
mod view;
mod weapon;

pub use ability::{Ability, Effect};
pub use actor::{Actor, ActorSpec, BotSpec};
pub use arena::{Arena, Settings};
pub use attempt::{Attempt, GameAction, Refusals};
pub use built_in::built_in_level;
pub use command::Command;
pub use error::Error;
pub use event::{Event, EventKind};
pub use fixtures::{Blocked, Piece, Schedule, Smoke};
pub use game::{
    Capture, CaptureFigures, Deathmatch, Figures, Game, Horde, HordeFigures, Kill, Mode, News,
    PointFigures, Report, Rules, Score, StuckPlace, TeamFigures,
};
pub use id::ActorId;
pub use item::{Gift, Item};
pub use order::{Dormancy, Order, Task};
pub use presence::Presence;
pub use stage::Stage;
pub use stance::Stance;
pub use view::View;
pub use weapon::{Carried, Weapon};
