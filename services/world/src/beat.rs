//! Having a thread's real-time matches start their ticks together.
//!
//! Their messages to the other services then share writes and wake-ups, which cost far more than
//! what they carry. A tick waits for at most a tenth of its period, and only if it will have company.

use std::{cell::Cell, time::Duration};

use hindbrain_model::Rules;
use tokio::time::{Instant, sleep_until};

/// In milliseconds, which is as fine as timers go. Each divides the next, so that all rates meet.
const BEATS_MS: [u32; 2] = [2, 4];
const SHARE_OF_PERIOD: f32 = 0.1;
/// A beat with fewer ticks than this, on average, is not worth waiting for.
const COMPANY: f32 = 1.5;

thread_local! {
    static EPOCH: Instant = Instant::now();
    /// The ticks a second of this thread's real-time matches.
    static TICKS: Cell<u32> = const { Cell::new(0) };
}

/// One match's.
pub(crate) struct Beat {
    ticks: u32,
    beat_ms: Option<u32>,
}

impl Beat {
    pub fn new(rules: &Rules) -> Self {
        let ticks = if rules.lockstep { 0 } else { rules.tick_hz as u32 };
        TICKS.set(TICKS.get() + ticks);
        let fits = |&ms: &u32| ticks > 0 && (ms * ticks) as f32 <= 1000.0 * SHARE_OF_PERIOD;
        Self { ticks, beat_ms: BEATS_MS.into_iter().rfind(fits) }
    }

    pub async fn wait(&self) {
        let has_company = |&ms: &u32| (ms * TICKS.get()) as f32 >= 1000.0 * COMPANY;
        if let Some(ms) = self.beat_ms.filter(has_company).map(u64::from) {
            let epoch = EPOCH.with(|epoch| *epoch);
            let next = (epoch.elapsed().as_millis() as u64 + 1).next_multiple_of(ms);
            sleep_until(epoch + Duration::from_millis(next)).await;
        }
    }
}

impl Drop for Beat {
    fn drop(&mut self) {
        TICKS.set(TICKS.get() - self.ticks);
    }
}
