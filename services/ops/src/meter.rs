//! Measuring the CPU that each match really takes.

use std::{
    future::poll_fn,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;

use crate::{Admission, Booking};

const WINDOW: Duration = Duration::from_millis(500);
/// Reading a thread's time is a system call, so a match that takes under this many thousandths is
/// timed in only one poll of several.
const LIGHT: u32 = 30;
const STRIDE: u32 = 7;
/// Of a thread, in thousandths, what its matches may take. Their connections need the rest.
pub(crate) const FULL: u32 = 800;

thread_local! {
    /// What this thread's matches take together.
    pub(crate) static BUSY: Arc<AtomicU32> = Arc::default();
}

/// Counts one match's CPU towards its replica's load, for as long as it is kept.
pub struct Meter {
    admission: Admission,
    lockstep: bool,
    thread: Arc<AtomicU32>,
    /// Thousandths of a thread, in the last window.
    share: u32,
    used: Duration,
    since: Instant,
}

impl Meter {
    pub fn new(admission: &Admission, booking: Booking) -> Self {
        Self {
            admission: admission.clone(),
            lockstep: booking.lockstep,
            thread: BUSY.with(Arc::clone),
            share: 0,
            used: Duration::ZERO,
            since: Instant::now(),
        }
    }

    pub fn measure<F: Future>(mut self, mut work: Pin<&mut F>) -> impl Future<Output = F::Output> {
        // A match that has paused is polled once more, to find that it takes nothing.
        let (mut alarm, mut polls) = (Box::pin(tokio::time::sleep(Duration::ZERO)), 0);
        poll_fn(move |context| {
            let stride = if self.share < LIGHT { STRIDE } else { 1 };
            polls = (polls + 1) % stride;
            let started = (polls == 0).then(ThreadTime::now);
            let outcome = work.as_mut().poll(context);
            self.used += started.map_or(Duration::ZERO, |started| started.elapsed() * stride);
            let now = Instant::now();
            let window = now - self.since;
            if window >= WINDOW {
                self.publish((1000.0 * self.used.div_duration_f32(window)) as u32);
                (self.used, self.since) = (Duration::ZERO, now);
                if self.share > 0 {
                    alarm.as_mut().reset((now + 2 * WINDOW).into());
                    let _ = alarm.as_mut().poll(context);
                }
            }
            outcome
        })
    }

    fn publish(&mut self, share: u32) {
        let before = std::mem::replace(&mut self.share, share);
        // A match that has no deadline, or that is very heavy, gives way to any that comes after it.
        let claim = |share: u32| if self.lockstep { 0 } else { share.min(FULL / 2) };
        if before != share {
            self.thread.fetch_add(share.wrapping_sub(before), Relaxed);
            self.admission.change(|load| {
                load.cpu = load.cpu - before + share;
                load.claimed_cpu = load.claimed_cpu - claim(before) + claim(share);
            });
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.publish(0);
    }
}
