//! Telling a replica that has hung from a match that is heavy.

use std::time::Duration;

use tokio::time::{Instant, timeout};
use tonic::Status;

use crate::Booking;

/// A reply may take this many times as long as the slowest of late.
const MARGIN: u32 = 4;
const FADE: f32 = 0.95;
const FIRST_GUESS_PER_BOT: Duration = Duration::from_micros(250);
const LONGEST: Duration = Duration::from_secs(10);
/// If it was this process that stalled, the reply is already in the socket.
const SECOND_LOOK: Duration = Duration::from_millis(10);

/// How long one match waits for one service.
pub struct AdaptiveTimeout {
    /// `None` in lockstep, where giving up on a slow replica would change the result.
    least: Option<Duration>,
    slowest: Duration,
}

impl AdaptiveTimeout {
    pub fn new(least: Duration, booking: Booking) -> Self {
        Self {
            least: (!booking.lockstep).then_some(least),
            slowest: FIRST_GUESS_PER_BOT * booking.bots,
        }
    }

    fn limit(&self) -> Option<Duration> {
        self.least.map(|least| (self.slowest * MARGIN).clamp(least, LONGEST))
    }

    /// When a question that is put to several replicas in turn has had time enough in all.
    pub fn deadline_for_all(&self) -> Option<Instant> {
        self.limit().map(|limit| Instant::now() + limit * 3 / 2)
    }

    /// Each time that it runs out, the next wait is twice as long.
    pub async fn wait<T>(
        &mut self,
        reply: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        self.wait_until(None, reply).await
    }

    /// The same, but a deadline may cut it short.
    pub async fn wait_until<T>(
        &mut self,
        deadline: Option<Instant>,
        reply: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        let (Some(limit), started) = (self.limit(), Instant::now()) else { return reply.await };
        let limit = deadline.map_or(limit, |deadline| limit.min(deadline - started));
        let mut reply = std::pin::pin!(reply);
        for time in [limit, SECOND_LOOK] {
            if let Ok(reply) = timeout(time, &mut reply).await {
                self.slowest = started.elapsed().max(self.slowest.mul_f32(FADE));
                return reply;
            }
        }
        self.slowest = self.slowest.max(limit * 2 / MARGIN);
        Err(Status::deadline_exceeded(format!("there was no answer in {limit:.0?}")))
    }
}
