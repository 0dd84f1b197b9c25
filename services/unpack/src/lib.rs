//! Reading what has named fields.
//!
//! That is a great deal of generated code, which runs once for a match or a process. Here it is
//! compiled apart from the code of a tick, and is not optimised.

use std::{collections::BTreeMap, io::Cursor};

use hindbrain_model::Snapshots;
use hindbrain_proto::v1 as pb;
use hindbrain_sim::WorldState;
use rmp_serde::{decode::Error, from_read};

/// Each bot's counters of one-shot actions, with its id and life.
pub type Counters = Vec<(u64, u32, pb::Actions, Vec<pb::GameActionCount>)>;

/// The three values of a checkpoint.
pub fn checkpoint(bytes: &[u8]) -> Result<(WorldState, Counters, Snapshots), Error> {
    let bytes = &mut Cursor::new(bytes);
    Ok((from_read(&mut *bytes)?, from_read(&mut *bytes)?, from_read(bytes)?))
}

pub fn profiles(text: &str) -> Result<Vec<pb::Profile>, toml::de::Error> {
    let lists: BTreeMap<String, Vec<pb::Profile>> = toml::from_str(text)?;
    Ok(lists.into_values().flatten().collect())
}
