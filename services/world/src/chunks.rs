//! The level chunks that games have uploaded, so that the next match need not.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use bytes::Bytes;
use hindbrain_wire::{ChunkHash, LevelSource};

/// Past this, the chunks that were used longest ago are dropped.
const BUDGET_BYTES: usize = 512 << 20;
/// What each chunk is taken to cost beyond its bytes, so that tiny ones cannot pile up.
const OVERHEAD_BYTES: usize = 32 << 10;

#[derive(Clone, Default)]
pub(crate) struct ChunkStore(Arc<Mutex<BTreeMap<ChunkHash, (Bytes, Instant)>>>);

impl ChunkStore {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<ChunkHash, (Bytes, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, hash: &ChunkHash) -> Option<Bytes> {
        self.lock().get(hash).map(|(bytes, _)| bytes.clone())
    }

    pub fn keep(&self, level: &LevelSource) {
        let (mut chunks, now) = (self.lock(), Instant::now());
        chunks.extend(
            level
                .name
                .chunks
                .iter()
                .zip(&level.chunks)
                .map(|(&hash, bytes)| (hash, (bytes.clone(), now))),
        );
        let mut by_age: Vec<_> =
            chunks.iter().map(|(&hash, (bytes, used))| (*used, hash, bytes.len())).collect();
        by_age.sort_unstable();
        let mut total = 0;
        for (_, hash, bytes) in by_age.into_iter().rev() {
            total += bytes + OVERHEAD_BYTES;
            if total > BUDGET_BYTES {
                chunks.remove(&hash);
            }
        }
    }
}
