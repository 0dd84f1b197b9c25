//! Recordings of matches: showing what happened, and running it again.
//!
//! [`Playback`] shows what a recording says, whatever this build would decide. [`Replay`] runs the
//! same ticks through this build's minds.

mod explain;
pub mod frame;
mod framer;
mod meaning;
mod opening;
mod playback;
mod replay;
mod world_state;

pub use explain::{Explanation, RECONSTRUCTED};
pub use hindbrain_recorder::{Reader, Record};
pub use meaning::{code_of, meaning_of};
pub use playback::Playback;
pub use replay::{Difference, Replay, ReplayOptions, Step};
pub use world_state::WorldState;

/// Why a recording cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] hindbrain_recorder::Error),
    #[error("its records are out of order")]
    OutOfOrder,
    #[error("it cannot be replayed: {0}")]
    Refused(String),
}

impl Error {
    pub const NO_LEVEL: Self = Self::File(hindbrain_recorder::Error::NoLevel);
}

impl From<tonic::Status> for Error {
    fn from(status: tonic::Status) -> Self {
        Self::Refused(status.message().to_owned())
    }
}

impl From<hindbrain_wire::Invalid> for Error {
    fn from(invalid: hindbrain_wire::Invalid) -> Self {
        Self::Refused(invalid.0)
    }
}

/// A protocol enum's name in lower case and without its prefix, as traces and files spell it.
fn plain_name(protocol_name: &str, prefix: &str) -> String {
    protocol_name.trim_start_matches(prefix).to_lowercase()
}

/// A user's words, with nothing left in them that could act on a terminal.
fn printable(words: &str) -> String {
    words.replace(char::is_control, " ")
}
