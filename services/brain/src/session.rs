//! One match's actors, and the two rounds of messages that make up their tick.

use std::{cell::RefCell, collections::BTreeMap, mem, rc::Rc, sync::Arc};

use actix::MailboxError;
use hindbrain_geometry::{Geometry, GeometrySession};
use hindbrain_model::{
    Changes, Decision, EntityId, Inquiry, Moment, Rules, Snapshot, Snapshots, TickBatch,
};
use hindbrain_ops::{Arrival, Booking, Pool, stage, trace};
use hindbrain_wire::{LevelName, LevelSource};
use tonic::Status;
use tracing::{Instrument, Span};

use crate::{
    Brain, BrainSession, Minds,
    actor::{BotActor, Rebrief, Restore, Save},
    seat::Seat,
    table::{Cue, Start, Table},
};

/// A larger match lets its thread's other matches run in between.
const BOTS_AT_A_STRETCH: usize = 64;

thread_local! {
    static INQUIRIES: Pool<Vec<Inquiry>> = Pool::default();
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
        Ok(Session {
            geometry: self
                .geometry
                .open(&LevelSource { name: level.clone(), chunks: Vec::new() }, booking)
                .await?,
            has_geometry: true,
            is_moving: booking.arrival == Arrival::Moving,
            names: self.minds.names(),
            minds: self.minds.clone(),
            rules: None,
            seats: BTreeMap::new(),
            last: None,
            table: Rc::default(),
        })
    }
}

pub struct Session<G> {
    geometry: G,
    has_geometry: bool,
    /// The match is already being played, so its first tick must not wait for a bake.
    is_moving: bool,
    minds: Minds,
    names: Vec<String>,
    rules: Option<Arc<Rules>>,
    seats: BTreeMap<EntityId, Seat>,
    last: Option<Moment>,
    table: Rc<RefCell<Table>>,
}

impl<G: GeometrySession> BrainSession for Session<G> {
    fn minds(&self) -> &[String] {
        &self.names
    }

    async fn change(&mut self, changes: Changes) -> Result<(), Status> {
        if let Some(rules) = changes.rules {
            if self.rules.as_ref().is_none_or(|old| old.walkers() != rules.walkers()) {
                let wait = rules.lockstep || self.rules.is_none() && !self.is_moving;
                let prepared = self.geometry.prepare(&rules.walkers(), wait).await;
                self.note_geometry(prepared.map(drop));
            }
            self.table.borrow_mut().rules = Arc::clone(&rules);
            self.rules = Some(rules);
        }
        for id in &changes.removed {
            self.seats.remove(id);
        }
        for bot in changes.bots {
            match self.seats.get_mut(&bot.id) {
                Some(seat) => seat.ask(Rebrief(bot)).await.map_err(lost_actor)?,
                None => {
                    let id = bot.id;
                    let actor = BotActor::new(bot, self.minds.clone(), Rc::clone(&self.table));
                    self.seats.insert(id, Seat::new(actor, Rc::clone(&self.table)));
                }
            }
        }
        Ok(())
    }

    async fn think(&mut self, batch: &mut TickBatch) -> Result<(), Status> {
        let span = stage!("brain.think", bots = trace::number(batch.percepts.len()));
        mem::swap(&mut self.table.borrow_mut().batch, batch);
        self.table.borrow_mut().inquiries = INQUIRIES.with(Pool::take);
        let outcome = self.take_turns().instrument(span).await;
        let table = &mut *self.table.borrow_mut();
        mem::swap(&mut table.batch, batch);
        table.span = None;
        INQUIRIES.with(|pool| pool.give_back(mem::take(&mut table.inquiries)));
        outcome
    }

    async fn save(&mut self) -> Snapshots {
        let mut bots = Vec::new();
        // A bot that this round has not listed will start afresh anyway.
        for seat in self.seats.values_mut() {
            let Some((number, life)) = seat.seen else { continue };
            let life = self.last.is_some_and(|last| last.number == number).then_some(life);
            bots.extend(seat.ask(Save).await.map(|kept| Snapshot { life, ..kept }));
        }
        Snapshots { last: self.last, bots }
    }

    async fn restore(&mut self, Snapshots { last, bots }: Snapshots) {
        let Some(last) = last else { return };
        self.last = Some(last);
        for kept in bots {
            if let Some(seat) = self.seats.get_mut(&kept.bot) {
                seat.seen = Some(
                    kept.life.map_or((last.number.wrapping_sub(1), 0), |life| (last.number, life)),
                );
                let _ = seat.ask(Restore(kept, last.time)).await;
            }
        }
    }
}

impl<G: GeometrySession> Session<G> {
    /// The batch is on the table meanwhile.
    async fn take_turns(&mut self) -> Result<(), Status> {
        self.deal_percepts().await?;

        let (asking, overlay, mut inquiries) = {
            let table = &mut *self.table.borrow_mut();
            table.batch.lacked_geometry = false;
            (table.asking.len(), Arc::clone(&table.batch.overlay), mem::take(&mut table.inquiries))
        };
        if asking == 0 {
            self.table.borrow_mut().inquiries = inquiries;
            self.geometry.tend().await;
            return Ok(());
        }
        let answered = self.geometry.answer(&overlay, &mut inquiries[..asking]).await;
        {
            let table = &mut *self.table.borrow_mut();
            (table.inquiries, table.batch.lacked_geometry) = (inquiries, answered.is_err());
        }
        self.note_geometry(answered);
        for slot in 0..asking {
            let (id, _) = self.bot_at(self.table.borrow().asking[slot]).ok_or_else(no_actor)?;
            self.seats.get_mut(&id).ok_or_else(no_actor)?.prompt(&self.table, Cue::Act(slot));
            give_way(slot).await;
        }
        Ok(())
    }

    /// The id and the life in one of the percepts.
    fn bot_at(&self, index: usize) -> Option<(EntityId, u32)> {
        let table = self.table.borrow();
        table.batch.percepts.get(index).map(|percept| (percept.me.id, percept.me.life))
    }

    async fn deal_percepts(&mut self) -> Result<(), Status> {
        let moment = {
            let Table { batch, asking, span, .. } = &mut *self.table.borrow_mut();
            if !batch.percepts.iter().all(|percept| self.seats.contains_key(&percept.me.id)) {
                return Err(no_actor());
            }
            asking.clear();
            *span = trace::is_sampled().then(Span::current);
            batch.decisions.resize_with(batch.percepts.len(), Decision::default);
            batch.moment
        };
        let last = self.last.replace(moment);
        if last.is_some_and(|last| moment.starts_afresh_after(&last)) {
            self.seats.values_mut().for_each(|seat| seat.seen = None);
        }
        let mut index = 0;
        while let Some((id, life)) = self.bot_at(index) {
            let seat = self.seats.get_mut(&id).ok_or_else(no_actor)?;
            let start = match seat.seen.replace((moment.number, life)) {
                None => Start::NewRound,
                seen if seen == last.map(|last| (last.number, life)) => Start::Continues,
                Some(_) => Start::NewLife,
            };
            seat.prompt(&self.table, Cue::Perceive(index, start));
            give_way(index).await;
            index += 1;
        }
        Ok(())
    }

    /// Bots carry on without geometry, so losing it is only worth a line in the log.
    fn note_geometry(&mut self, outcome: Result<(), Status>) {
        if let (Err(status), true) =
            (&outcome, mem::replace(&mut self.has_geometry, outcome.is_ok()))
        {
            tracing::warn!(
                cause = status.message(),
                "geometry is not answering; bots keep their routes and hold fire"
            );
        }
    }
}

fn lost_actor(error: MailboxError) -> Status {
    Status::internal(format!("a bot's actor stopped: {error}"))
}

fn no_actor() -> Status {
    Status::failed_precondition("a percept is for a bot that has no actor")
}

async fn give_way(index: usize) {
    if (index + 1).is_multiple_of(BOTS_AT_A_STRETCH) {
        tokio::task::yield_now().await;
    }
}
