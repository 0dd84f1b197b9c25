//! Recording a match as it is played, and the file that holds it.

mod file;
mod folder;
mod plans;
mod queue;
mod sightings;
mod writer;

pub use file::{FORMAT_VERSION, Reader};
pub use folder::Inventory;
pub use hindbrain_proto::recording::v1::Record;
pub use queue::{Recorder, Recordings};
pub use writer::{DEFAULT_BUDGET_MB, FileRecorder};

/// Why a file cannot be read.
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
}
