//! The matches on show, and all that is kept of each.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{Arc, Mutex},
};

use hindbrain_ops::lock;
use serde::Serialize;

use crate::{frame_buffer::FrameBuffer, lanes::Lanes, level::Drawing, snapshot::Kept};

/// Each costs a thread and the memory for its frames.
pub const MAX_MATCHES: usize = 4;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    File,
    Live,
}

#[derive(Clone, Serialize)]
pub struct Label {
    pub id: u64,
    /// Tells it from the match that had this id before a restart.
    pub key: String,
    pub name: String,
    pub source: Source,
    /// No more ticks will come.
    pub ended: bool,
    /// Its records stopped before the match did.
    pub cut_short: bool,
    /// Why it ended early.
    pub problem: Option<String>,
    /// Goes up each time the level is drawn. Zero until it is.
    pub level_revision: u32,
}

pub struct Entry {
    pub label: Label,
    pub level: Option<Drawing>,
    pub frames: FrameBuffer<Kept>,
    pub lanes: Lanes,
}

pub type SharedEntry = Arc<Mutex<Entry>>;

#[derive(Default)]
pub struct MatchRegistry(Mutex<Vec<SharedEntry>>);

impl MatchRegistry {
    /// A full registry gives up its oldest finished match, and refuses if it has none.
    pub fn add(&self, source: Source) -> Option<SharedEntry> {
        let mut entries = lock(&self.0);
        let id = entries.last().map_or(1, |entry| lock(entry).label.id + 1);
        if entries.len() >= MAX_MATCHES {
            let finished = entries.iter().position(|entry| lock(entry).label.ended)?;
            entries.remove(finished);
        }
        let label = Label {
            id,
            key: format!("{:016x}", RandomState::new().hash_one(id)),
            name: String::new(),
            source,
            ended: false,
            cut_short: false,
            problem: None,
            level_revision: 0,
        };
        let entry = Entry {
            label,
            level: None,
            frames: FrameBuffer::new(source),
            lanes: Lanes::new(source),
        };
        Some(Arc::clone(entries.push_mut(Arc::new(Mutex::new(entry)))))
    }

    pub fn labels(&self) -> Vec<Label> {
        lock(&self.0).iter().map(|entry| lock(entry).label.clone()).collect()
    }

    pub fn get(&self, id: u64) -> Option<SharedEntry> {
        lock(&self.0).iter().find(|entry| lock(entry).label.id == id).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_finished_match_makes_way_for_a_new_one() {
        let registry = MatchRegistry::default();
        let entries: Vec<_> =
            (0..MAX_MATCHES).map(|_| registry.add(Source::Live).unwrap()).collect();
        assert!(registry.add(Source::Live).is_none());
        lock(&entries[1]).label.ended = true;
        assert!(registry.add(Source::Live).is_some());
        assert_eq!(
            registry.labels().iter().map(|label| label.id).collect::<Vec<_>>(),
            [1, 3, 4, 5]
        );
    }
}
