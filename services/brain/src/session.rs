//! One match's actors, and the two rounds of messages that make up their tick.

use std::{cell::Cell, mem, sync::Arc};

use hindbrain_geometry::{Geometry, GeometrySession};
use hindbrain_model::{Changes, Decision, Inquiry, Snapshots, TickBatch};
use hindbrain_ops::{Arrival, BOTS_AT_A_STRETCH, Booking, Pool, stage, trace};
use hindbrain_sim::{Bot, Minds, TickInfo};
use hindbrain_wire::{LevelName, LevelSource};
use tonic::Status;
use tracing::{Instrument, Span};

use crate::{
    Brain, BrainSession,
    actor::{Act, BotActor, Decide, Redeclare, Restore, Save, Trace, Work},
    runner::Runner,
};

/// Boxed, since each is sent in a message.
type Idle = Vec<Box<Work>>;

/// Working memory for one tick's messages.
#[derive(Default)]
struct Buffers {
    idle: Idle,
    /// The work of the bots that await answers, each with its index in the batch.
    asking: Vec<(usize, Box<Work>)>,
    /// Their questions, in the same order. Any more are kept for their memory.
    inquiries: Vec<Inquiry>,
}

thread_local! {
    static BUFFERS: Pool<Buffers> = Pool::default();
}

/// Brain in this process.
#[derive(Clone)]
pub struct Local<G> {
    pub geometry: G,
    pub minds: Minds,
}

impl<G: Geometry> Brain for Local<G> {
    type Session = Session<G::Session>;

    async fn open(
        &self,
        _match_name: &str,
        level: &LevelName,
        booking: Booking,
    ) -> Result<Self::Session, Status> {
        let level = LevelSource { name: level.clone(), chunks: Vec::new() };
        Ok(Session {
            geometry: self.geometry.open(&level, booking).await?,
            has_geometry: true,
            is_moving: booking.arrival == Arrival::Moving,
            has_rules: false,
            names: self.minds.names(),
            minds: self.minds.clone(),
            actors: Runner::default(),
            info: Arc::default(),
        })
    }
}

pub struct Session<G> {
    geometry: G,
    has_geometry: bool,
    /// The match is already being played, so its first tick must not wait for a bake.
    is_moving: bool,
    has_rules: bool,
    minds: Minds,
    names: Vec<String>,
    actors: Runner,
    info: Arc<TickInfo>,
}

impl<G: GeometrySession> BrainSession for Session<G> {
    fn minds(&self) -> &[String] {
        &self.names
    }

    async fn change(&mut self, changes: Changes) -> Result<(), Status> {
        if let Some(rules) = changes.rules {
            let is_first = !mem::replace(&mut self.has_rules, true);
            if is_first || self.info.rules.walkers() != rules.walkers() {
                let wait = rules.lockstep || is_first && !self.is_moving;
                let prepared =
                    self.geometry.prepare(&rules.walkers(), wait, &Cell::default()).await;
                self.note_geometry(prepared.map(drop));
            }
            Arc::make_mut(&mut self.info).rules = rules;
        }
        changes.removed.iter().for_each(|&id| self.actors.stop(id));
        for spec in changes.bots {
            if self.actors.has(spec.id) {
                self.actors.send(spec.id, Redeclare(spec)).await?;
            } else {
                self.actors.start(spec.id, BotActor::new(Bot::new(spec, self.minds.clone())));
            }
        }
        Ok(())
    }

    async fn think(&mut self, batch: &mut TickBatch) -> Result<(), Status> {
        let span = stage!("brain.think", bots = trace::number(batch.percepts.len()));
        let info = Arc::make_mut(&mut self.info);
        info.overlay = Arc::clone(&batch.overlay);
        info.timeline.advance(batch.moment);
        batch.decisions.resize_with(batch.percepts.len(), Decision::default);

        let mut buffers = BUFFERS.with(Pool::take);
        let rounds = async {
            self.decide(batch, &mut buffers).await?;
            batch.lacked_geometry = !self.answer(&mut buffers).await;
            self.act(batch, &mut buffers).await
        };
        rounds.instrument(span).await?;
        BUFFERS.with(|pool| pool.give_back(buffers));
        Ok(())
    }

    async fn save(&mut self) -> Result<Snapshots, Status> {
        let timeline = self.info.timeline;
        let mut bots = Vec::new();
        for (index, id) in self.actors.ids().into_iter().enumerate() {
            give_way(index).await;
            bots.extend(self.actors.send(id, Save(timeline)).await.ok().flatten());
        }
        Ok(Snapshots { last: timeline.last, bots })
    }

    async fn restore(&mut self, Snapshots { last, bots }: Snapshots) {
        let timeline = &mut Arc::make_mut(&mut self.info).timeline;
        timeline.last = last.or(timeline.last);
        for (index, snapshot) in bots.into_iter().enumerate() {
            give_way(index).await;
            // A bot that has since been removed has no actor.
            let _ = self.actors.send(snapshot.bot, Restore(snapshot, *timeline)).await;
        }
    }
}

impl<G: GeometrySession> Session<G> {
    /// The first round.
    async fn decide(&mut self, batch: &mut TickBatch, buffers: &mut Buffers) -> Result<(), Status> {
        let trace = trace::is_sampled()
            .then(|| Arc::new(Trace { parent: Span::current(), only: batch.traced_bot.clone() }));
        batch.percepts.first().iter().for_each(|first| self.actors.prefetch(first.me.id));
        for index in 0..batch.percepts.len() {
            give_way(index).await;
            batch.percepts.get(index + 1).iter().for_each(|next| self.actors.prefetch(next.me.id));
            let mut work = buffers.idle.pop().unwrap_or_default();
            mem::swap(&mut work.percept, &mut batch.percepts[index]);
            let (id, info) = (work.percept.me.id, Arc::clone(&self.info));
            let work = self.actors.send(id, Decide { info, work, trace: trace.clone() }).await?;
            if work.inquiry.questions.is_empty() {
                self.collect(batch, index, work, &mut buffers.idle);
            } else {
                buffers.asking.push((index, work));
            }
        }
        Ok(())
    }

    /// Puts all the questions to geometry at once. False if it did not answer.
    async fn answer(&mut self, buffers: &mut Buffers) -> bool {
        let asking = buffers.asking.len();
        if asking == 0 {
            self.geometry.tend().await;
            return true;
        }
        buffers.swap_inquiries();
        let answered =
            self.geometry.answer(&self.info.overlay, &mut buffers.inquiries[..asking]).await;
        buffers.swap_inquiries();
        self.note_geometry(answered);
        self.has_geometry
    }

    /// The second round, for the bots that had questions.
    async fn act(&mut self, batch: &mut TickBatch, buffers: &mut Buffers) -> Result<(), Status> {
        for (turn, (index, work)) in buffers.asking.drain(..).enumerate() {
            give_way(turn).await;
            let (id, info) = (work.percept.me.id, Arc::clone(&self.info));
            let work = self.actors.send(id, Act { info, work }).await?;
            self.collect(batch, index, work, &mut buffers.idle);
        }
        Ok(())
    }

    /// Puts a bot's percept back in the batch, with its decision.
    fn collect(
        &mut self,
        batch: &mut TickBatch,
        index: usize,
        mut work: Box<Work>,
        idle: &mut Idle,
    ) {
        self.actors.note_footprint(work.percept.me.id, &work.footprint);
        mem::swap(&mut work.percept, &mut batch.percepts[index]);
        mem::swap(&mut work.decision, &mut batch.decisions[index]);
        idle.push(work);
    }

    /// Bots carry on without geometry, so losing it is only worth a line in the log.
    fn note_geometry(&mut self, outcome: Result<(), Status>) {
        let had_geometry = mem::replace(&mut self.has_geometry, outcome.is_ok());
        if let (Err(status), true) = (outcome, had_geometry) {
            tracing::warn!(
                cause = status.message(),
                "geometry is not answering; bots keep their routes and hold fire"
            );
        }
    }
}

impl Buffers {
    /// Geometry takes the inquiries side by side. A second call puts them back.
    fn swap_inquiries(&mut self) {
        self.inquiries.resize_with(self.inquiries.len().max(self.asking.len()), Inquiry::default);
        for ((_, work), inquiry) in self.asking.iter_mut().zip(&mut self.inquiries) {
            mem::swap(&mut work.inquiry, inquiry);
        }
    }
}

/// Lets the thread's other matches run between one stretch of bots and the next.
async fn give_way(bots_done: usize) {
    if bots_done > 0 && bots_done.is_multiple_of(BOTS_AT_A_STRETCH) {
        tokio::task::yield_now().await;
    }
}
