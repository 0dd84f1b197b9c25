//! The model's values on the hops between services.
//!
//! They travel as postcard, which has no field names, since all of a fleet runs one version.

mod brain;
mod codec;
mod geometry;
mod overlay;

use bytes::Bytes;
use hindbrain_model as model;
use serde::{Serialize, de::DeserializeOwned};

pub use brain::{read_decisions, read_percepts, write_decisions, write_percepts};
pub use geometry::{
    read_answers, read_questions, read_sight, read_sight_answers, write_answers, write_questions,
    write_sight, write_sight_answers,
};
pub use overlay::OverlayStream;

use crate::invalid::{Checked, at_most};

pub fn write(value: &impl Serialize) -> Bytes {
    let mut out = codec::Writer::with_room_for(1024);
    out.put(value);
    out.finish()
}

pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Checked<T> {
    codec::Reader::new(bytes).take()
}

/// Baking trusts these numbers, so they are checked as a game's would be.
pub fn read_walkers(bytes: &[u8]) -> Checked<Vec<(model::KindId, model::Walker)>> {
    let walkers: Vec<(_, model::Walker)> = read(bytes)?;
    at_most("kinds of body", walkers.len(), model::limits::BODIES)?;
    walkers.iter().try_for_each(|(_, walker)| crate::kinds::check_walker(walker))?;
    Ok(walkers)
}
