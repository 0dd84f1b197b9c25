//! Recordings of matches: the file, showing what happened, and running it again.
//!
//! [`Playback`] shows what a recording says, whatever this build would decide. [`Replay`] runs the
//! same ticks through this build's minds.

mod explain;
mod file;
mod folder;
pub mod frame;
mod framer;
mod meaning;
mod opening;
mod playback;
mod replay;
mod writer;

pub use explain::RECONSTRUCTED;
pub use file::{FORMAT_VERSION, Reader};
pub use hindbrain_proto::recording::v1::Record;
pub use meaning::meaning_of;
pub use playback::Playback;
pub use replay::{Difference, Replay, ReplayOptions, Step};
pub use writer::FileRecorder;

/// Why a recording cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is not a Hindbrain recording")]
    NotARecording,
    #[error(
        "it is in format {0}, and this version reads up to format {FORMAT_VERSION}; upgrade Hindbrain"
    )]
    TooNew(u32),
    #[error("it is damaged at byte {0}")]
    Damaged(u64),
    #[error("it ends before its level does")]
    NoLevel,
    #[error("its records are out of order")]
    OutOfOrder,
    #[error("it cannot be replayed: {0}")]
    Refused(String),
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
