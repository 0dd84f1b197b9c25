//! Validation and conversion between protobuf and the model.
//!
//! A game's axes and units end here. So does bad input: what this crate hands on is finite, in
//! range, and names only things that have been declared.

mod ability;
pub mod checkpoint;
pub mod cluster;
mod commands;
mod declared;
mod events;
mod intents;
mod invalid;
mod kinds;
mod level;
mod level_name;
mod order;
mod own;
mod percept;
mod pieces;
mod profiles;
mod queries;
mod rating;
mod recap;
mod recorded;
mod request;
mod space;
mod tick;
mod translator;
mod weapon;

pub use declared::Declared;
pub use intents::IntentWriter;
pub use invalid::Invalid;
pub use kinds::{check_walker, read_walker};
pub use level::read_level;
pub use level_name::{ChunkHash, LevelName, LevelSource, Upload};
pub use profiles::{built_in_profiles, resolve_profile};
pub use rating::{RATINGS, rating_of};
pub use request::{Envelope, Letter};
pub use space::Space;
pub use tick::TickReader;
pub use translator::{Resumed, Translator, notice};
