//! One match's actors, and the two rounds of messages that make up their tick.

use std::{collections::BTreeMap, mem, sync::Arc};

use actix::{Actor, Addr, MailboxError, dev::Request};
use hindbrain_geometry::{Geometry, GeometrySession};
use hindbrain_model::{
    Arrival, Booking, Changes, Decision, EntityId, Inquiry, Keepsake, Keepsakes, Moment, Rules,
    Thought,
};
use hindbrain_ops::{stage, trace};
use hindbrain_wire::{LevelName, LevelSource};
use tonic::Status;
use tracing::{Instrument, Span};

use crate::{
    Brain, BrainSession, Minds,
    actor::{Act, BotActor, Perceive, Rebrief, Restore, Save, Start, Turn},
};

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
            perceiving: Vec::new(),
            acting: Vec::new(),
            asking: Vec::new(),
            inquiries: Vec::new(),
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
    // Empty between ticks. Each entry starts with the index of the bot's percept.
    perceiving: Vec<(usize, Request<BotActor, Perceive>)>,
    acting: Vec<(usize, Request<BotActor, Act>)>,
    asking: Vec<(usize, Box<Turn>)>,
    inquiries: Vec<Inquiry>,
}

struct Seat {
    actor: Addr<BotActor>,
    /// Away while the actor has it.
    turn: Option<Box<Turn>>,
    /// The last tick that listed the bot in this round, and its life then.
    seen: Option<(u64, u32)>,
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
            self.rules = Some(rules);
        }
        for id in &changes.removed {
            self.seats.remove(id);
        }
        for bot in changes.bots {
            match self.seats.get(&bot.id) {
                Some(seat) => seat.actor.send(Rebrief(bot)).await.map_err(lost_actor)?,
                None => drop(self.seats.insert(
                    bot.id,
                    Seat {
                        actor: BotActor::new(bot, self.minds.clone()).start(),
                        turn: None,
                        seen: None,
                    },
                )),
            }
        }
        Ok(())
    }

    async fn think(&mut self, thought: &mut Thought) -> Result<(), Status> {
        let span = stage!("brain.think", bots = thought.percepts.len());
        self.take_turns(thought).instrument(span).await
    }

    async fn save(&mut self) -> Keepsakes {
        let mut bots = Vec::new();
        // A bot that this round has not listed will start afresh anyway.
        for (seat, (number, life)) in
            self.seats.values().filter_map(|seat| Some((seat, seat.seen?)))
        {
            let life = self.last.is_some_and(|last| last.number == number).then_some(life);
            bots.extend(seat.actor.send(Save).await.map(|kept| Keepsake { life, ..kept }));
        }
        Keepsakes { last: self.last, bots }
    }

    async fn restore(&mut self, Keepsakes { last, bots }: Keepsakes) {
        let Some(last) = last else { return };
        self.last = Some(last);
        for kept in bots {
            if let Some(seat) = self.seats.get_mut(&kept.bot) {
                seat.seen = Some(
                    kept.life.map_or((last.number.wrapping_sub(1), 0), |life| (last.number, life)),
                );
                let _ = seat.actor.send(Restore(kept, last.time)).await;
            }
        }
    }
}

impl<G: GeometrySession> Session<G> {
    async fn take_turns(&mut self, thought: &mut Thought) -> Result<(), Status> {
        self.deal_percepts(thought)?;
        let mut perceiving = mem::take(&mut self.perceiving);
        for (index, request) in perceiving.drain(..) {
            let mut turn = request.await.map_err(lost_actor)?;
            if turn.inquiry.questions.is_empty() {
                self.collect(thought, index, turn);
            } else {
                self.inquiries.push(mem::take(&mut turn.inquiry));
                self.asking.push((index, turn));
            }
        }
        self.perceiving = perceiving;
        thought.lacked_geometry = false;
        if self.asking.is_empty() {
            self.geometry.tend().await;
            return Ok(());
        }

        let answered = self.geometry.answer(&thought.overlay, &mut self.inquiries).await;
        thought.lacked_geometry = answered.is_err();
        self.note_geometry(answered);
        let mut acting = mem::take(&mut self.acting);
        for ((index, mut turn), inquiry) in self.asking.drain(..).zip(self.inquiries.drain(..)) {
            turn.inquiry = inquiry;
            acting.push((index, self.seats[&turn.percept.me.id].actor.send(Act(turn))));
        }
        for (index, request) in acting.drain(..) {
            let turn = request.await.map_err(lost_actor)?;
            self.collect(thought, index, turn);
        }
        self.acting = acting;
        Ok(())
    }

    fn deal_percepts(&mut self, thought: &mut Thought) -> Result<(), Status> {
        let rules = self
            .rules
            .as_ref()
            .ok_or_else(|| Status::failed_precondition("a tick came before the rules"))?;
        let (moment, last) = (thought.moment, self.last.replace(thought.moment));
        if last.is_some_and(|last| moment.starts_afresh_after(&last)) {
            self.seats.values_mut().for_each(|seat| seat.seen = None);
        }
        let trace = trace::is_sampled().then(|| (Span::current(), thought.traced_bot.clone()));
        thought.decisions.resize_with(thought.percepts.len(), Decision::default);
        for (index, percept) in thought.percepts.iter_mut().enumerate() {
            let (id, life) = (percept.me.id, percept.me.life);
            let seat = self.seats.get_mut(&id).ok_or_else(|| {
                Status::failed_precondition(format!("bot {id} has not been declared"))
            })?;
            let mut turn = seat.turn.take().unwrap_or_default();
            turn.start = match seat.seen.replace((moment.number, life)) {
                None => Start::NewRound,
                seen if seen == last.map(|last| (last.number, life)) => Start::Continues,
                Some(_) => Start::NewLife,
            };
            turn.moment = moment;
            turn.trace.clone_from(&trace);
            share(&mut turn.rules, rules);
            share(&mut turn.overlay, &thought.overlay);
            mem::swap(&mut turn.percept, percept);
            self.perceiving.push((index, seat.actor.send(Perceive(turn))));
        }
        Ok(())
    }

    fn collect(&mut self, thought: &mut Thought, index: usize, mut turn: Box<Turn>) {
        mem::swap(&mut turn.percept, &mut thought.percepts[index]);
        (turn.trace, turn.span) = (None, None);
        mem::swap(&mut turn.decision, &mut thought.decisions[index]);
        if let Some(seat) = self.seats.get_mut(&thought.percepts[index].me.id) {
            seat.turn = Some(turn);
        }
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

/// Clones an `Arc` only if it has changed, which spares two atomic operations for each bot.
fn share<T>(copy: &mut Arc<T>, original: &Arc<T>) {
    if !Arc::ptr_eq(copy, original) {
        *copy = Arc::clone(original);
    }
}

fn lost_actor(error: MailboxError) -> Status {
    Status::internal(format!("a bot's actor stopped: {error}"))
}
