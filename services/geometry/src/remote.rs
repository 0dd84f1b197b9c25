//! Geometry in other processes.
//!
//! A session keeps a second line open to another replica, which has therefore baked the level. If
//! the first fails, the same question goes there in the same tick.

use std::{cell::Cell, mem, sync::Arc, time::Duration};

use futures::FutureExt;
use hindbrain_model::{Flaw, Inquiry, KindId, Overlay, SightAnswers, SightBatch, Walker};
use hindbrain_ops::{AdaptiveTimeout, Arrival, Booking, Replicas};
use hindbrain_proto::cluster::v1::{
    consult_request::Message as Request, consult_response::Message as Reply,
};
use hindbrain_wire::{LevelSource, cluster};
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;
use tonic::{Code, Status};

use crate::{Geometry, GeometrySession, line::Line};

/// With half as long again for the standby, this is less than world gives brain, so that a brain
/// that is waiting for geometry is not blamed.
const TIMEOUT: Duration = Duration::from_millis(170);
const MOVING_TIMEOUT: Duration = Duration::from_millis(500);
/// A level whose bake is the end of this many replicas would be the end of them all.
const MAX_BAKERS: usize = 2;
const RETRY_EVERY: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Remote(pub Replicas);

pub struct RemoteSession {
    replicas: Replicas,
    level: LevelSource,
    booking: Booking,
    walkers: Vec<(KindId, Walker)>,
    timeout: AdaptiveTimeout,
    active: Option<Line>,
    standby: Standby,
}

enum Standby {
    /// When to look for one.
    Due(Instant),
    /// Ticks go on while it is called and bakes.
    Dialling(AbortOnDropHandle<Result<Line, Status>>),
    Ready(Box<Line>),
}

impl Geometry for Remote {
    type Session = RemoteSession;

    async fn open(&self, level: &LevelSource, booking: Booking) -> Result<RemoteSession, Status> {
        let dialling = Line::dial(&self.0, level, booking, None);
        // Bots that are already playing are better off blind than not moved.
        let active = match booking.arrival {
            Arrival::Moving if booking.lockstep => dialling.await.ok(),
            Arrival::Moving => timeout(MOVING_TIMEOUT, dialling).await.ok().and_then(Result::ok),
            _ => Some(dialling.await?),
        };
        Ok(RemoteSession {
            replicas: self.0.clone(),
            level: level.clone(),
            booking,
            walkers: Vec::new(),
            timeout: AdaptiveTimeout::new(TIMEOUT, booking),
            active,
            standby: Standby::Due(Instant::now()),
        })
    }
}

impl RemoteSession {
    /// Works towards having a standby, without waiting.
    fn tend_standby(&mut self) {
        let active = self.active.as_ref().map(|line| &line.replica);
        match &mut self.standby {
            Standby::Due(when) if Instant::now() < *when => {}
            Standby::Due(when)
                if active.is_some_and(|active| !self.replicas.has_other_than(active)) =>
            {
                *when = Instant::now() + RETRY_EVERY;
            }
            Standby::Due(_) => {
                let (replicas, level, walkers) =
                    (self.replicas.clone(), self.level.clone(), self.walkers.clone());
                let (active, booking) = (active.cloned(), self.booking.arriving(Arrival::Standby));
                self.standby = Standby::Dialling(AbortOnDropHandle::new(tokio::task::spawn_local(
                    async move {
                        let mut line =
                            Line::dial(&replicas, &level, booking, active.as_deref()).await?;
                        line.prepare(&walkers, true, &Cell::default()).await.map(|_| line)
                    },
                )));
            }
            Standby::Dialling(attempt) => {
                if let Some(outcome) = attempt.now_or_never() {
                    self.standby = Standby::from(outcome.ok());
                }
            }
            Standby::Ready(line) if active.is_some() && !line.replica.is_usable() => {
                self.standby = Standby::Due(Instant::now());
            }
            Standby::Ready(_) => {}
        }
    }

    /// The best line that there is. Only in lockstep does it wait for one.
    async fn choose_line(&mut self) {
        self.tend_standby();
        if let (None, Standby::Dialling(attempt), true) =
            (&self.active, &mut self.standby, self.booking.lockstep)
        {
            self.standby = Standby::from(attempt.await.ok());
        }
        let is_better = |standby: &Line| {
            self.active
                .as_ref()
                .is_none_or(|active| !active.replica.is_usable() && standby.replica.is_usable())
        };
        if matches!(&self.standby, Standby::Ready(line) if is_better(line))
            && let Standby::Ready(line) =
                mem::replace(&mut self.standby, Standby::Due(Instant::now()))
        {
            tracing::info!(address = %line.replica.peer.address, "moved to another geometry");
            let metrics = self.replicas.metrics();
            match self.active.replace(*line) {
                Some(_) => metrics.handovers.inc(),
                None => metrics.failovers.inc(),
            };
        }
    }

    fn lose_line(&mut self, status: &Status) {
        if let Some(line) = self.active.take() {
            tracing::warn!(address = %line.replica.peer.address, cause = status.message(), "lost geometry");
            line.replica.suspect();
        }
        if let Standby::Due(when) = &mut self.standby {
            *when = Instant::now();
        }
    }

    async fn exchange(
        &mut self,
        deadline: Option<Instant>,
        request: impl Fn(&mut cluster::OverlayStream) -> Request,
    ) -> Result<Reply, Status> {
        // The line in use, the standby, and in lockstep a new one.
        for _ in 0..3 {
            self.choose_line().await;
            let Some(line) = &mut self.active else { break };
            let request = request(&mut line.overlays);
            match self.timeout.wait_until(deadline, line.exchange(request)).await {
                Ok(reply) => return Ok(reply),
                // It had less than its due, which says nothing against the replica.
                Err(_) if deadline.is_some_and(|deadline| deadline <= Instant::now()) => {
                    (self.active, self.standby) = (None, Standby::Due(Instant::now()));
                }
                Err(status) => self.lose_line(&status),
            }
        }
        Err(Status::unavailable("geometry has been lost"))
    }
}

impl From<Option<Result<Line, Status>>> for Standby {
    fn from(outcome: Option<Result<Line, Status>>) -> Self {
        match outcome {
            Some(Ok(line)) => Self::Ready(Box::new(line)),
            _ => Self::Due(Instant::now() + RETRY_EVERY),
        }
    }
}

fn out_of_turn() -> Status {
    Status::internal("geometry answered out of turn")
}

impl GeometrySession for RemoteSession {
    async fn prepare(
        &mut self,
        walkers: &[(KindId, Walker)],
        wait: bool,
        baked: &Cell<f32>,
    ) -> Result<Vec<Flaw>, Status> {
        // The standby has prepared the old ones.
        (self.walkers, self.standby) = (walkers.to_vec(), Standby::Due(Instant::now()));
        let mut tries_left = if wait { MAX_BAKERS } else { 1 };
        loop {
            tries_left -= 1;
            let prepared = match &mut self.active {
                Some(line) if wait => line.prepare(walkers, true, baked).await,
                Some(line) => self.timeout.wait(line.prepare(walkers, false, baked)).await,
                None => Err(Status::unavailable("geometry has been lost")),
            };
            match &prepared {
                Err(status) if status.code() == Code::InvalidArgument => self.active = None,
                Err(status) => {
                    self.lose_line(status);
                    if tries_left > 0 {
                        let booking = self.booking.arriving(Arrival::Moving);
                        self.active =
                            Some(Line::dial(&self.replicas, &self.level, booking, None).await?);
                        self.replicas.metrics().failovers.inc();
                        continue;
                    }
                }
                Ok(_) => self.tend_standby(),
            }
            return prepared;
        }
    }

    async fn look(
        &mut self,
        overlay: &Arc<Overlay>,
        batch: &SightBatch,
        answers: &mut SightAnswers,
    ) -> Result<(), Status> {
        let Reply::Seen(seen) = self
            .exchange(None, |sent| Request::Look(cluster::write_sight(sent, overlay, batch)))
            .await?
        else {
            return Err(out_of_turn());
        };
        Ok(cluster::read_sight_answers(&seen, answers)?)
    }

    async fn answer(
        &mut self,
        overlay: &Arc<Overlay>,
        inquiries: &mut [Inquiry],
    ) -> Result<(), Status> {
        // This is brain, for which world is waiting.
        let deadline = self.timeout.deadline_for_all();
        let Reply::Answered(answers) = self
            .exchange(deadline, |sent| {
                Request::Ask(cluster::write_questions(sent, overlay, inquiries))
            })
            .await?
        else {
            return Err(out_of_turn());
        };
        Ok(cluster::read_answers(&answers, inquiries)?)
    }

    async fn tend(&mut self) {
        if self.active.is_some() {
            self.choose_line().await;
        }
    }
}
