//! Validation and conversion between protobuf and the model.
//!
//! A game's axes and units end here. So does bad input: what this crate hands on is finite, in
//! range, and names only things that have been declared.

pub mod cluster;
mod declared;
mod intents;
mod invalid;
mod kinds;
mod level;
mod level_name;
mod order;
mod own;
mod profiles;
mod recorded;
mod request;
mod space;
mod tick;
mod weapon;

pub use declared::Declared;
pub use intents::{IntentWriter, write_flaw, write_notice};
pub use invalid::Invalid;
pub use kinds::read_walker;
pub use level::read_level;
pub use level_name::{ChunkHash, LevelName, LevelSource, Upload};
pub use profiles::built_in_profiles;
pub use recorded::write_minds;
pub use request::{Envelope, Letter};
pub use space::{Space, missing_unit};
pub use tick::TickReader;

/// The limits that a match is told of when it opens.
pub fn limits(idle: std::time::Duration) -> hindbrain_proto::v1::Limits {
    use hindbrain_model::limits;
    hindbrain_proto::v1::Limits {
        message_bytes: limits::MESSAGE_BYTES as u32,
        entities: limits::ENTITIES as u32,
        bots: limits::BOTS as u32,
        events: limits::EVENTS as u32,
        triangles: limits::TRIANGLES as u32,
        tick_hz: limits::TICK_HZ,
        idle_s: idle.as_secs_f32(),
    }
}
