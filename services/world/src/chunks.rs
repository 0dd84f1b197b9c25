//! The level chunks that games have uploaded, so that the next match need not.
//!
//! Each caller sees only its own. Otherwise knowing a hash would be enough to explore a level.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use bytes::Bytes;
use hindbrain_ops::{CallerId, lock};
use hindbrain_wire::{ChunkHash, LevelSource};

/// Past this, the chunks that were used longest ago are dropped.
const BUDGET_BYTES: usize = 512 << 20;
/// What each chunk is taken to cost beyond its bytes, so that tiny ones cannot pile up.
const OVERHEAD_BYTES: usize = 32 << 10;

type Key = (CallerId, ChunkHash);

#[derive(Clone, Default)]
pub(crate) struct ChunkStore(Arc<Mutex<BTreeMap<Key, (Bytes, Instant)>>>);

impl ChunkStore {
    pub fn get(&self, caller: CallerId, hash: &ChunkHash) -> Option<Bytes> {
        lock(&self.0).get(&(caller, *hash)).map(|(bytes, _)| bytes.clone())
    }

    pub fn keep(&self, caller: CallerId, level: &LevelSource) {
        let (mut chunks, now) = (lock(&self.0), Instant::now());
        let pairs = level.name.chunks.iter().zip(&level.chunks);
        chunks.extend(pairs.map(|(&hash, bytes)| ((caller, hash), (bytes.clone(), now))));
        let mut by_age: Vec<_> =
            chunks.iter().map(|(&key, (bytes, used))| (*used, key, bytes.len())).collect();
        by_age.sort_unstable();
        let mut total = 0;
        for (_, key, bytes) in by_age.into_iter().rev() {
            total += bytes + OVERHEAD_BYTES;
            if total > BUDGET_BYTES {
                chunks.remove(&key);
            }
        }
    }

    /// Drops the chunks that no match has opened with for this long.
    pub fn evict(&self, unused_for: Duration) {
        lock(&self.0).retain(|_, (_, used)| used.elapsed() < unused_for);
    }
}
