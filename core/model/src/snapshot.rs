//! Copies of minds, from which a match can carry on elsewhere.

use serde::{Deserialize, Serialize};

use crate::{EntityId, Moment};

/// A copy of a match's minds, from which another brain can carry on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshots {
    /// The last tick that was answered. The minds may be older.
    pub last: Option<Moment>,
    pub bots: Vec<Snapshot>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub bot: EntityId,
    /// The life that the mind was living, unless that has ended.
    pub life: Option<u32>,
    pub panics: u32,
    /// Empty for a mind that cannot be saved.
    pub mind: bytes::Bytes,
}

impl Snapshots {
    /// Takes note of a tick that was answered after the copy was made, and of the lives in it.
    pub fn outlive(&mut self, moment: Moment, life_of: impl Fn(EntityId) -> Option<u32>) {
        if self.last.replace(moment).is_some_and(|last| moment.starts_afresh_after(&last)) {
            self.bots.clear();
        }
        for kept in &mut self.bots {
            kept.life = kept.life.filter(|&life| life_of(kept.bot) == Some(life));
        }
    }
}
