//! How actors are identified.

/// An entity id, chosen by the caller and below a million.
pub type ActorId = u64;
