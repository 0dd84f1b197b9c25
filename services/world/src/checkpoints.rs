//! When a match is checkpointed, and sending that to the game a part at a time.

use bytes::Bytes;
use hindbrain_model::{Moment, Rules, Time};
use hindbrain_ops::metrics::METRICS;
use hindbrain_proto::v1 as pb;

/// In game time. A game's newest whole checkpoint is at most as old as these two together.
const EVERY_S: Time = 1.249;
const SENDING_S: f32 = 0.1;
/// A lockstep match puts one off for up to this long while its ground is changing.
const PATIENCE_S: f32 = 10.0;
const SMALLEST_PART: usize = 1024;

pub(crate) struct Checkpoints {
    /// The tick that the last was made after, or else the first.
    last: Option<Moment>,
    /// Since then. They count too, since the clock may stand still.
    ticks: u32,
    /// What the game holds is from an earlier stream, and so is already old.
    is_overdue: bool,
    unsent: Bytes,
    part_bytes: usize,
}

impl Checkpoints {
    pub fn new(is_overdue: bool) -> Self {
        Self { last: None, ticks: 0, is_overdue, unsent: Bytes::new(), part_bytes: 0 }
    }

    /// Call it after each tick.
    pub fn is_due(&mut self, rules: &Rules, now: Moment, is_settled: bool) -> bool {
        self.ticks += 1;
        let (last, ticks_s) = (self.last.get_or_insert(now), self.ticks as f32 / rules.tick_hz);
        let is_old =
            now.time - last.time >= EVERY_S || ticks_s >= 2.0 || now.starts_afresh_after(last);
        (is_old || self.is_overdue)
            && self.unsent.is_empty()
            && (is_settled || !rules.lockstep || ticks_s >= PATIENCE_S)
    }

    pub fn begin(&mut self, rules: &Rules, now: Moment, checkpoint: Bytes) {
        let parts = ((SENDING_S * rules.tick_hz) as usize).max(1);
        let part_bytes = checkpoint.len().div_ceil(parts).max(SMALLEST_PART);
        METRICS.checkpoint_bytes.inc_by(checkpoint.len() as u64);
        *self =
            Self { last: Some(now), ticks: 0, is_overdue: false, unsent: checkpoint, part_bytes };
    }

    pub fn next_part(&mut self) -> Option<pb::CheckpointPart> {
        let tick = self.last.filter(|_| !self.unsent.is_empty())?.number;
        let data = self.unsent.split_to(self.part_bytes.min(self.unsent.len()));
        let last = self.unsent.is_empty();
        if last {
            // Or it would keep the memory.
            self.unsent = Bytes::new();
        }
        Some(pb::CheckpointPart { data, tick, last })
    }
}
