//! What can go wrong.

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No connection could be made.
    #[error("cannot reach Hindbrain at {address}: {cause}")]
    #[non_exhaustive]
    Unreachable { address: String, cause: String },
    /// Every replica is full, shutting down, or without another service. A later try may succeed.
    #[error("{0}")]
    Busy(String),
    /// The service does not accept the token.
    #[error("{0}")]
    Denied(String),
    /// The service would not open the match, and never will as it is set up.
    #[error("{0}")]
    NotOpened(String),
    /// One tick or one set of declarations had no effect. The match goes on.
    #[error("{0}")]
    Refused(String),
    /// The match is over.
    #[error("the connection to Hindbrain ended: {0}")]
    Closed(String),
}
