//! The minds that a match can run.

use std::{collections::BTreeMap, sync::Arc};

use hindbrain_mind::{Mind, StockMind};

/// A mind that may move between threads, as an embedded match does.
pub type SendMind = dyn Mind + Send;

type Factory<M> = Arc<dyn Fn() -> Box<M> + Send + Sync>;

/// The stock mind, and any others by name.
pub struct Minds<M: ?Sized = dyn Mind> {
    stock: fn() -> Box<M>,
    named: Arc<BTreeMap<String, Factory<M>>>,
}

impl Default for Minds {
    fn default() -> Self {
        Self { stock: || Box::new(StockMind::default()), named: Arc::default() }
    }
}

impl Default for Minds<SendMind> {
    fn default() -> Self {
        Self { stock: || Box::new(StockMind::default()), named: Arc::default() }
    }
}

impl<M: ?Sized> Clone for Minds<M> {
    fn clone(&self) -> Self {
        Self { stock: self.stock, named: Arc::clone(&self.named) }
    }
}

impl<M: ?Sized> Minds<M> {
    /// The empty name replaces the stock mind.
    pub fn add(&mut self, name: &str, make: impl Fn() -> Box<M> + Send + Sync + 'static) {
        Arc::make_mut(&mut self.named).insert(name.to_owned(), Arc::new(make));
    }

    pub fn names(&self) -> Vec<String> {
        self.named.keys().filter(|name| !name.is_empty()).cloned().collect()
    }

    pub(crate) fn make(&self, name: &str) -> Box<M> {
        self.named.get(name).map_or_else(self.stock, |make| make())
    }
}
