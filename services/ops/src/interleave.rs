//! Letting a thread's other matches run in the middle of a large one's tick.

use hindbrain_model::Slice;

/// A stage runs for this many bots at a stretch.
pub const BOTS_AT_A_STRETCH: usize = 32;

/// Runs a stage for this many bots, and yields between its slices.
pub async fn interleave(bots: usize, mut stage: impl FnMut(Slice)) {
    for slice in Slice::split(bots, BOTS_AT_A_STRETCH) {
        if !slice.is_first() {
            tokio::task::yield_now().await;
        }
        stage(slice);
    }
}
