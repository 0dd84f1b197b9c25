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

use crate::{Arrival, Booking, meter::FULL, metrics::METRICS};

const MATCHES_PER_THREAD: u32 = 500;
const BOTS_PER_THREAD: u32 = 2000;
/// A match that has lost its replica may fill another this far. Slower is better than lost.
const HEADROOM: f32 = 1.5;
/// In bots.
const SLIGHT_GROWTH: u32 = 32;
const LONGEST_GAP: Duration = Duration::from_millis(70);

/// What a replica takes on.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub threads: u32,
    /// Of the whole process.
    pub memory_bytes: Option<u64>,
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
            threads,
            memory_bytes: None,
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
    /// In thousandths of a thread: all that matches take, and what they would not give up to another.
    pub cpu: u32,
    pub claimed_cpu: u32,
    /// Measured only if there is a limit.
    pub memory_bytes: u64,
}

impl Load {
    /// The share of the CPU or of the memory that is taken, whichever is more.
    pub fn measured(&self, capacity: &Capacity) -> f32 {
        let memory =
            capacity.memory_bytes.map_or(0.0, |most| self.memory_bytes as f32 / most as f32);
        memory.max(self.cpu as f32 / (FULL * capacity.threads) as f32)
    }

    /// Why there is no room for this many more bots, if there is none. `room` stretches the limits.
    fn objection(&self, capacity: &Capacity, weight: u32, room: f32) -> Option<String> {
        let &Capacity { bots, threads, memory_bytes, .. } = capacity;
        if self.bots as f32 + weight as f32 > bots as f32 * room {
            Some(format!(
                "counted at 20 ticks a second it has {} bots, the match has {weight}, and --max-bots is {bots}",
                self.bots
            ))
        } else if self.claimed_cpu as f32 >= (FULL * threads) as f32 * room {
            Some(format!(
                "its real-time matches take {}% of a core, and --threads is {threads}",
                self.claimed_cpu / 10
            ))
        } else {
            let most = memory_bytes.filter(|&most| self.memory_bytes >= most)?;
            Some(format!(
                "it takes {} MB, and --max-memory-mb is {}",
                self.memory_bytes / 1_000_000,
                most / 1_000_000
            ))
        }
    }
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
    /// How many bots it came with.
    admitted: u32,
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
        let (capacity, room) = (&self.0.capacity, room_for(booking));
        let (mut outcome, weight, matches) = (Ok(()), booking.weight(), capacity.matches);
        self.change(|load| {
            outcome = if load.matches as f32 >= matches as f32 * room {
                Err(format!("it has {} matches, and --max-matches is {matches}", load.matches))
            } else if let Some(cause) =
                load.objection(capacity, weight, room).filter(|_| load.matches > 0)
            {
                Err(cause)
            } else {
                load.matches += 1;
                load.bots = load.bots.saturating_add(weight);
                Ok(())
            };
        });
        outcome
            .map(|()| Ticket { admission: self.clone(), booking, admitted: booking.bots })
            .map_err(|cause| {
                METRICS.refused_matches[0].inc();
                Status::resource_exhausted(format!("this replica is full: {cause}"))
            })
    }

    pub(crate) fn measure_memory(&self) {
        let bytes = memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64);
        self.change(|load| load.memory_bytes = bytes);
    }

    pub(crate) fn change(&self, change: impl FnOnce(&mut Load)) {
        self.0.load.send_modify(|load| {
            change(load);
            let share = |taken: u32, most: u32| f64::from(taken) / f64::from(most);
            let Capacity { matches, bots, .. } = self.0.capacity;
            let declared = share(load.matches, matches).max(share(load.bots, bots));
            METRICS.load.set(declared.max(load.measured(&self.0.capacity).into()));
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

fn room_for(booking: Booking) -> f32 {
    if matches!(booking.arrival, Arrival::Moving | Arrival::Returning) { HEADROOM } else { 1.0 }
}

impl Ticket {
    /// Takes room for the match to grow to this many bots, as a new one would, or says why not.
    pub fn grow(&mut self, bots: usize) -> Result<(), String> {
        let grown = Booking { bots: bots as u32, ..self.booking };
        if grown.bots <= self.booking.bots {
            return Ok(());
        }
        let (capacity, mut objection) = (self.admission.capacity(), None);
        self.admission.change(|load| {
            let others = Load { bots: load.bots.saturating_sub(self.booking.weight()), ..*load };
            // A game that replaces a player with a bot should not be refused for a busy moment.
            let is_slight = grown.bots <= self.admitted + SLIGHT_GROWTH;
            let others =
                if is_slight { Load { claimed_cpu: 0, memory_bytes: 0, ..others } } else { others };
            objection = others
                .objection(&capacity, grown.weight(), room_for(grown))
                .filter(|_| load.matches > 1);
            if objection.is_none() {
                load.bots = others.bots.saturating_add(grown.weight());
                self.booking = grown;
            }
        });
        objection.map_or(Ok(()), |cause| Err(format!("this replica is full: {cause}")))
    }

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
            load.matches -= 1;
            load.bots = load.bots.saturating_sub(self.booking.weight());
        });
    }
}
