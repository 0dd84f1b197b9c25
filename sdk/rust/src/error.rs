//! What can go wrong.

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No connection could be made.
    #[error("cannot reach Hindbrain at {address}: {cause}")]
    Unreachable { address: String, cause: String },
    /// The service would not open the match.
    #[error("{0}")]
    NotOpened(String),
    /// One tick or one set of declarations had no effect. The match goes on.
    #[error("{0}")]
    Refused(String),
    /// The match is over.
    #[error("the connection to Hindbrain ended: {0}")]
    Closed(String),
}
