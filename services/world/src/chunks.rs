//! The level chunks that games have uploaded, so that the next match need not.
//!
//! Each caller sees only its own. Otherwise knowing a hash would be enough to explore a level.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use bytes::Bytes;
use hindbrain_library::{Budget, Share};
use hindbrain_model::limits;
use hindbrain_ops::{CallerId, lock};
use hindbrain_wire::{ChunkHash, LevelSource};
use tonic::Status;

/// Past this, the chunks that were used longest ago are dropped.
const BUDGET_BYTES: usize = 512 << 20;
/// What each chunk is taken to cost beyond its bytes, so that tiny ones cannot pile up.
const OVERHEAD_BYTES: usize = 32 << 10;

pub(crate) static LEVELS: Budget = Budget::new("bytes of levels", limits::ALL_LEVEL_BYTES);

type Key = (CallerId, ChunkHash);

/// Counts against the budget for as long as the store or any match has it.
struct Counted {
    bytes: Bytes,
    _share: Share,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

#[derive(Clone, Default)]
pub(crate) struct ChunkStore(Arc<Mutex<BTreeMap<Key, (Bytes, Instant)>>>);

impl ChunkStore {
    pub fn get(&self, caller: CallerId, hash: &ChunkHash) -> Option<Bytes> {
        lock(&self.0).get(&(caller, *hash)).map(|(bytes, _)| bytes.clone())
    }

    /// Gives the level back in the store's own chunks, so that matches that uploaded it together share them.
    pub fn keep(&self, caller: CallerId, mut level: LevelSource) -> Result<LevelSource, Status> {
        let (mut chunks, now) = (lock(&self.0), Instant::now());
        for (&hash, bytes) in level.name.chunks.iter().zip(&mut level.chunks) {
            *bytes = match chunks.get(&(caller, hash)) {
                Some((known, _)) => known.clone(),
                None => Bytes::from_owner(Counted {
                    bytes: bytes.clone(),
                    _share: LEVELS.take(bytes.len())?,
                }),
            };
            chunks.insert((caller, hash), (bytes.clone(), now));
        }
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
        Ok(level)
    }

    /// Drops the chunks that no match has opened with for this long.
    pub fn evict(&self, unused_for: Duration) {
        lock(&self.0).retain(|_, (_, used)| used.elapsed() < unused_for);
    }
}
