//! Copies of minds, from which a match can carry on elsewhere.

use serde::{Deserialize, Serialize};

use crate::{EntityId, Moment, Percept};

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
    /// Takes note of a tick that was answered after the copy was made.
    pub fn outlive(&mut self, moment: Moment, percepts: &[Percept]) {
        self.last = Some(moment);
        for kept in &mut self.bots {
            let found = percepts.binary_search_by_key(&kept.bot, |percept| percept.me.id);
            kept.life =
                kept.life.filter(|&life| found.is_ok_and(|at| percepts[at].me.life == life));
        }
    }
}
