//! Telling matches, the log and the metrics how a bake is going, and stopping one that nobody wants.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use hindbrain_metrics::METRICS;
use tokio::sync::watch;

const LOG_EVERY: Duration = Duration::from_secs(2);
const STEP: f32 = 0.01;

/// The share done. A bake goes on for as long as anyone holds one of these.
pub(crate) type Claim = watch::Receiver<f32>;

pub(crate) struct Progress {
    done: watch::Sender<f32>,
    started: Instant,
    logged: AtomicU64,
}

struct Unwanted;

impl Progress {
    pub fn new(done: watch::Sender<f32>) -> Self {
        METRICS.bakes.inc();
        METRICS.bakes_remaining.inc();
        Self { done, started: Instant::now(), logged: AtomicU64::new(0) }
    }

    /// Gives `bake` a function to report to. `None` if it was stopped there.
    pub fn follow<T>(self, bake: impl FnOnce(&(dyn Fn(f32) + Sync)) -> T) -> Option<T> {
        let run = || {
            self.report(0.0);
            bake(&|done| self.report(done))
        };
        match catch_unwind(AssertUnwindSafe(run)) {
            Ok(baked) => Some(baked),
            Err(cause) if cause.is::<Unwanted>() => {
                METRICS.cancelled_bakes.inc();
                None
            }
            Err(panic) => resume_unwind(panic),
        }
    }

    fn report(&self, done: f32) {
        if self.done.is_closed() {
            // Unwinding gets out of every loop and thread of the baker, and prints nothing.
            resume_unwind(Box::new(Unwanted));
        }
        self.advance(done.min(1.0), STEP);
        let due = self.started.elapsed().div_duration_f32(LOG_EVERY) as u64;
        if self.logged.fetch_max(due, Relaxed) < due {
            tracing::info!(target: "hindbrain::progress", "baking: {:.0}%", 100.0 * done);
        }
    }

    fn advance(&self, to: f32, least: f32) {
        self.done.send_if_modified(|done| {
            let is_news = to - *done >= least;
            if is_news {
                METRICS
                    .bakes_remaining
                    .dec_by(f64::from(to) - f64::from(std::mem::replace(done, to)));
            }
            is_news
        });
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.advance(1.0, 0.0);
        METRICS.bakes.dec();
    }
}
