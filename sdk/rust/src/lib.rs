//! Connects a Rust game to Hindbrain.
//!
//! Open a [`Match`], give it a tick each frame, pass what comes back to [`Controls`], and ask
//! that what each bot should do. The messages in [`pb`] are the protocol's own. They gain fields
//! over time, so end each one that you build with `..Default::default()`. Its enums gain
//! variants, so the compiler asks for a `_` arm.
//!
//! To run the bots in the game's own process, open the match with `Match::open_embedded` instead.
//!
//! ```no_run
//! use hindbrain_sdk::{Controls, LevelData, Match, Setup, pb};
//!
//! # fn play(triangles: pb::LevelChunk, ticks: Vec<pb::Tick>) -> Result<(), hindbrain_sdk::Error> {
//! let mut setup = Setup::new(LevelData::new(triangles));
//! setup.declarations.bots.push(pb::Bot { id: 7, ..Default::default() });
//! let mut game = Match::open_blocking("127.0.0.1:7420", setup)?;
//! let mut controls = Controls::default();
//! for tick in ticks {
//!     let now = tick.time_s;
//!     game.send(tick);
//!     if let Some(intents) = game.poll()? {
//!         controls.accept(intents);
//!     }
//!     if let Some(control) = controls.take(7, 0, now) {
//!         println!("move at {:?}, trigger {}", control.velocity, control.trigger);
//!     }
//! }
//! # Ok(())
//! # }
//! ```

mod blocking;
mod connection;
mod controls;
mod dial;
mod director;
#[cfg(feature = "embedded")]
mod embedding;
#[cfg(feature = "embedded")]
mod engine;
mod error;
mod keeper;
mod ledger;
mod level;
mod mailbox;
mod outbox;
mod proxy;
mod resumption;
mod saved;
mod session;
mod setup;

pub use controls::{ActionRequest, Control, Controls};
pub use director::Director;
#[cfg(feature = "embedded")]
pub use embedding::Embedding;
pub use error::Error;
pub use hindbrain_proto::v1 as pb;
pub use level::LevelData;
pub use session::{Event, Match};
pub use setup::{Security, Setup};

/// What a mind of your own is written with, for [`Embedding::with_mind`].
#[cfg(feature = "embedded")]
pub use hindbrain_mind::custom;
/// What an action is written with, for [`Embedding::with_actions`].
#[cfg(feature = "embedded")]
pub use hindbrain_mind::toolkit as actions;

const CLIENT: &str = concat!("hindbrain-sdk ", env!("CARGO_PKG_VERSION"));
