//! The minds that a brain can run.

use std::{collections::BTreeMap, sync::Arc};

use hindbrain_mind::{Mind, StockMind};

type Factory = Arc<dyn Fn() -> Box<dyn Mind> + Send + Sync>;

/// The stock mind, and any others by name.
#[derive(Clone, Default)]
pub struct Minds(Arc<BTreeMap<String, Factory>>);

impl Minds {
    pub fn add(&mut self, name: &str, make: impl Fn() -> Box<dyn Mind> + Send + Sync + 'static) {
        Arc::make_mut(&mut self.0).insert(name.to_owned(), Arc::new(make));
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    pub(crate) fn make(&self, name: &str) -> Box<dyn Mind> {
        self.0
            .get(name)
            .map_or_else(|| Box::new(StockMind::default()) as Box<dyn Mind>, |make| make())
    }
}
