//! Holding a real-time game to the limit on ticks a second.

use std::time::{Duration, Instant};

use hindbrain_model::limits;

/// A game whose clock runs a little fast, or that is catching up, is not held back.
const TOLERANCE: f32 = 2.0;
const BURST: Duration = Duration::from_secs(2);

pub(crate) struct Pace {
    /// When the messages so far would have been over, had they come at the limit.
    clear_at: Instant,
}

impl Pace {
    pub fn new() -> Self {
        Self { clear_at: Instant::now() }
    }

    /// Counts a tick that came at `now`.
    pub fn count(&mut self, now: Instant) {
        self.clear_at =
            self.clear_at.max(now) + Duration::from_secs_f32((TOLERANCE * limits::TICK_HZ).recip());
    }

    /// How long to wait before reading more, if at all.
    pub fn excess(&self, now: Instant) -> Option<Duration> {
        self.clear_at.checked_duration_since(now + BURST)
    }
}
