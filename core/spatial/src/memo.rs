//! Sharing a result between the matches that need it, for as long as any of them holds it.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError, Weak},
};

pub(crate) struct Memo<K, V>(Mutex<BTreeMap<K, Weak<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Ord, V> Memo<K, V> {
    /// Two threads may both `make` it, since neither should wait for the other.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(&key).and_then(Weak::upgrade);
        known.unwrap_or_else(|| {
            let (value, mut entries) = (Arc::new(make()), lock());
            if entries.len().is_multiple_of(64) {
                entries.retain(|_, value| value.strong_count() > 0);
            }
            entries.insert(key, Arc::downgrade(&value));
            value
        })
    }
}
