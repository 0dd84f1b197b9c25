//! A small headless shooter that plays through the Hindbrain SDK.
//!
//! Build a [`Stage`] once from a level, and play any number of [`Arena`]s on it. Open a match with
//! [`Arena::setup`]; then, each tick, send [`Arena::take_declarations`] and [`Arena::tick`], give
//! the answer to [`Arena::accept`], and call [`Arena::advance`]. [`Deathmatch`] adds rules.
//!
//! Nothing here does I/O or reads a clock, and the seed decides all that is left to chance. The
//! API is in metres with Y up, whatever space the stage speaks to Hindbrain in.

mod actor;
mod arena;
mod built_in;
mod convention;
mod deathmatch;
mod error;
mod event;
mod fixtures;
mod hands;
mod hull;
mod item;
mod movement;
mod order;
mod random;
pub mod shapes;
mod stage;
#[cfg(test)]
mod tests;
mod view;
mod weapon;

pub use actor::{Actor, ActorId, ActorSpec, BotSpec, Command};
pub use arena::{Arena, Settings};
pub use built_in::built_in_level;
pub use deathmatch::{Deathmatch, Kill, Report, Rules, Score, StuckPlace};
pub use error::Error;
pub use event::{Event, EventKind};
pub use fixtures::{Blocked, Schedule, Smoke};
pub use item::{Gift, Item};
pub use order::{Order, Task};
pub use stage::Stage;
pub use view::View;
pub use weapon::{Carried, Weapon};
