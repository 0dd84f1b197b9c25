//! Which matches a replica takes, and telling them when it is shutting down.

use std::{
    num::NonZero,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use crate::{Arrival, Booking, metrics::METRICS};

const MATCHES_PER_THREAD: u32 = 500;
const BOTS_PER_THREAD: u32 = 2000;
/// A match that has lost its replica may fill another this far. Slower is better than lost.
const HEADROOM: f32 = 1.5;
const LONGEST_GAP: Duration = Duration::from_millis(70);

/// What a replica takes on.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub matches: u32,
    /// Counted at 20 ticks a second: a bot at 60 is three.
    pub bots: u32,
    /// How long a match may send nothing, or read nothing, before it is freed.
    pub idle: Duration,
}

impl Capacity {
    pub fn of(threads: NonZero<usize>) -> Self {
        let threads = threads.get() as u32;
        Self {
            matches: MATCHES_PER_THREAD * threads,
            bots: BOTS_PER_THREAD * threads,
            idle: Duration::from_secs(600),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    pub matches: u32,
    pub bots: u32,
}

/// One server's count of its matches. Clones share it.
#[derive(Clone)]
pub struct Admission(Arc<Shared>);

struct Shared {
    capacity: Capacity,
    load: watch::Sender<Load>,
    drain: CancellationToken,
    deadline: OnceLock<Instant>,
    /// The time between two matches leaving, and how many have been given their turn.
    gap: OnceLock<Duration>,
    turns: AtomicU32,
}

/// One match's place, for as long as it is kept.
pub struct Ticket {
    admission: Admission,
    booking: Booking,
}

impl Admission {
    pub(crate) fn new(capacity: Capacity) -> Self {
        Self(Arc::new(Shared {
            capacity,
            load: watch::Sender::default(),
            drain: CancellationToken::new(),
            deadline: OnceLock::new(),
            gap: OnceLock::new(),
            turns: AtomicU32::new(0),
        }))
    }

    pub fn capacity(&self) -> Capacity {
        self.0.capacity
    }

    pub(crate) fn load(&self) -> Load {
        *self.0.load.borrow()
    }

    /// An empty replica takes a match of any weight.
    pub fn admit(&self, booking: Booking) -> Result<Ticket, Status> {
        if self.is_draining() && booking.arrival != Arrival::Moving {
            METRICS.refused_matches[1].inc();
            return Err(Status::unavailable("this replica is shutting down"));
        }
        let Capacity { matches, bots, .. } = self.0.capacity;
        let is_under_way = matches!(booking.arrival, Arrival::Moving | Arrival::Returning);
        let room = if is_under_way { HEADROOM } else { 1.0 };
        let (mut outcome, weight) = (Ok(()), booking.weight());
        self.change(|load| {
            outcome = if load.matches as f32 >= matches as f32 * room {
                Err(format!("it has {} matches, and --max-matches is {matches}", load.matches))
            } else if load.matches > 0 && load.bots as f32 + weight as f32 > bots as f32 * room {
                Err(format!(
                    "counted at 20 ticks a second it has {} bots, the match has {weight}, and --max-bots is {bots}",
                    load.bots
                ))
            } else {
                *load = Load { matches: load.matches + 1, bots: load.bots.saturating_add(weight) };
                Ok(())
            };
        });
        outcome.map(|()| Ticket { admission: self.clone(), booking }).map_err(|cause| {
            METRICS.refused_matches[0].inc();
            Status::resource_exhausted(format!("this replica is full: {cause}"))
        })
    }

    fn change(&self, change: impl FnOnce(&mut Load)) {
        self.0.load.send_modify(|load| {
            change(load);
            let share = |taken: u32, most: u32| f64::from(taken) / f64::from(most);
            let Capacity { matches, bots, .. } = self.0.capacity;
            METRICS.load.set(share(load.matches, matches).max(share(load.bots, bots)));
        });
    }

    pub fn is_draining(&self) -> bool {
        self.0.deadline.get().is_some()
    }

    pub(crate) async fn draining(&self) {
        self.0.drain.cancelled().await;
    }

    /// Waits until a drain has begun and it is the caller's turn to go, and gives the time that is
    /// left. Moving every match at once would make them all late.
    pub async fn turn_to_leave(&self) -> Duration {
        self.draining().await;
        let (turn, gap) =
            (self.0.turns.fetch_add(1, Relaxed), self.0.gap.get().copied().unwrap_or_default());
        tokio::time::sleep((gap * turn).min(self.time_left() / 3)).await;
        self.time_left()
    }

    fn time_left(&self) -> Duration {
        self.0
            .deadline
            .get()
            .map_or(Duration::ZERO, |end| end.saturating_duration_since(Instant::now()))
    }

    /// Returns when no match is left, or after `time`.
    pub(crate) async fn drain(&self, time: Duration) {
        let deadline = *self.0.deadline.get_or_init(|| Instant::now() + time);
        self.0.gap.get_or_init(|| (time / 3 / self.load().matches.max(1)).min(LONGEST_GAP));
        METRICS.draining.set(1);
        self.0.drain.cancel();
        let mut load = self.0.load.subscribe();
        let _ =
            tokio::time::timeout_at(deadline.into(), load.wait_for(|load| load.matches == 0)).await;
    }
}

impl Ticket {
    /// Says how many bots the match has now.
    pub fn carry(&mut self, bots: usize) {
        if self.booking.bots != bots as u32 {
            let before = self.booking.weight();
            self.booking.bots = bots as u32;
            self.admission.change(|load| {
                load.bots = load.bots.saturating_sub(before).saturating_add(self.booking.weight())
            });
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.admission.change(|load| {
            *load = Load {
                matches: load.matches - 1,
                bots: load.bots.saturating_sub(self.booking.weight()),
            };
        });
    }
}
