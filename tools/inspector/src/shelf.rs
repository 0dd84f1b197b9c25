//! The matches on show, and all that is kept of each.

use std::sync::{Arc, Mutex};

use hindbrain_ops::lock;
use serde::Serialize;

use crate::{film::Film, lanes::Lanes, level::Drawing};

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
    pub name: String,
    pub source: Source,
    /// No more ticks will come.
    pub ended: bool,
    /// Why it ended early.
    pub problem: Option<String>,
    /// Goes up each time the level is drawn. Zero until it is.
    pub level_revision: u32,
}

pub struct Tape {
    pub label: Label,
    pub level: Option<Drawing>,
    pub film: Film,
    pub lanes: Lanes,
}

pub type SharedTape = Arc<Mutex<Tape>>;

#[derive(Default)]
pub struct Shelf(Mutex<Vec<SharedTape>>);

/// What a thread left when it panicked is still worth showing.
impl Shelf {
    /// A full shelf gives up its oldest finished match, and refuses if it has none.
    pub fn add(&self, source: Source) -> Option<SharedTape> {
        let mut tapes = lock(&self.0);
        let id = tapes.last().map_or(1, |tape| lock(tape).label.id + 1);
        if tapes.len() >= MAX_MATCHES {
            let finished = tapes.iter().position(|tape| lock(tape).label.ended)?;
            tapes.remove(finished);
        }
        let label = Label {
            id,
            name: String::new(),
            source,
            ended: false,
            problem: None,
            level_revision: 0,
        };
        let tape = Tape { label, level: None, film: Film::new(source), lanes: Lanes::new(source) };
        Some(Arc::clone(tapes.push_mut(Arc::new(Mutex::new(tape)))))
    }

    pub fn labels(&self) -> Vec<Label> {
        lock(&self.0).iter().map(|tape| lock(tape).label.clone()).collect()
    }

    pub fn get(&self, id: u64) -> Option<SharedTape> {
        lock(&self.0).iter().find(|tape| lock(tape).label.id == id).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_finished_match_makes_way_for_a_new_one() {
        let shelf = Shelf::default();
        let tapes: Vec<_> = (0..MAX_MATCHES).map(|_| shelf.add(Source::Live).unwrap()).collect();
        assert!(shelf.add(Source::Live).is_none());
        lock(&tapes[1]).label.ended = true;
        assert!(shelf.add(Source::Live).is_some());
        assert_eq!(shelf.labels().iter().map(|label| label.id).collect::<Vec<_>>(), [1, 3, 4, 5]);
    }
}
