//! A game's direction of its bots: events, commands, the readiness of abilities, and queries.
//!
//! All of it is kept outside the minds, and goes by what the game has been told. So a mind that is
//! restored from an old copy does nothing twice. It passes a mind nothing that it did not perceive,
//! apart from the game's own commands.

mod abilities;
mod commands;
mod observing;
mod queries;
mod recall;
mod record;
mod speaking;

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_model::{
    BotEvent, BotEventKind, Changes, EntityId, Moment, Percept, Relation, Rules, Sort, Tick,
    TickBatch, Time, prefetch,
};
pub use queries::Queries;
pub use recall::{Recap, Recollection};
use serde::{Deserialize, Serialize};

use crate::{commands::Commands, record::Record};

/// A longer gap between ticks counts as only this long, so that an outage ends nothing.
const LONGEST_STEP_S: Time = 0.25;

/// One match's. It is stored in checkpoints by the names of its fields, as are its parts.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Direction {
    records: BTreeMap<EntityId, Record>,
    commands: Commands,
    pub queries: Queries,
    /// The bodies that were up in the last tick, in order of id.
    standing: Vec<Standing>,
    last: Option<Moment>,
    /// Game time, less any outages.
    clock: Time,
    /// How many events there have been.
    events: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Standing {
    id: EntityId,
    life: u32,
    team: u32,
    feet: Vec3,
}

impl Direction {
    pub fn change(&mut self, changes: &Changes) {
        for id in &changes.removed {
            self.records.remove(id);
            self.standing.retain(|body| body.id != *id);
        }
        changes.bots.iter().for_each(|bot| self.records.entry(bot.id).or_default().declare(bot));
        self.commands.declare(&changes.requests);
        self.queries.declare(&changes.requests.queries, self.clock);
    }

    /// Begins and ends commands, and says in the tick who has one. Call it before the senses begin.
    pub fn begin(&mut self, rules: &Rules, tick: &mut Tick) {
        self.records.values().take(32).for_each(prefetch);
        let last = self.pass_to(tick.moment);
        let elapsed = last.map_or(0.0, |last| tick.moment.time - last.time);
        self.clock += elapsed.clamp(0.0, LONGEST_STEP_S.max(Time::from(1.5 / rules.tick_hz)));
        self.commands.begin(tick, self.clock);
    }

    /// Gives the moment before.
    fn pass_to(&mut self, moment: Moment) -> Option<Moment> {
        let last = self.last.replace(moment);
        if last.is_some_and(|last| moment.starts_afresh_after(&last)) {
            self.records.values_mut().for_each(Record::begin_round);
            self.standing.clear();
            self.commands.begin_round();
        }
        last
    }

    /// Completes a percept.
    pub fn brief(&mut self, rules: &Rules, tick: &Tick, percept: &mut Percept) {
        let Some(record) = self.records.get_mut(&percept.me.id) else { return };
        record.live(&percept.me, tick.moment.time);
        record.mates.clone_from(&percept.squad);
        percept.brief.deeds = record.deeds;
        percept.brief.is_watched = tick.is_recorded || self.queries.watches(percept.me.id);
        self.commands.brief(percept);
        if !record.abilities.is_empty() {
            record.uses.brief(rules, &record.abilities, tick.moment.time, percept);
            let allies = percept.contacts.iter().filter(|it| it.relation == Relation::Ally);
            percept.brief.casualties.extend(allies.filter_map(|ally| {
                let index = tick.casualties.binary_search_by_key(&ally.id, |it| it.id).ok()?;
                Some(tick.casualties[index])
            }));
        }
    }

    /// Takes note of the decisions, and replaces `events` with what has happened in this tick.
    pub fn finish(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        batch: &TickBatch,
        events: &mut Vec<BotEvent>,
    ) {
        events.clear();
        let mut awake = batch.percepts.iter().zip(&batch.decisions).peekable();
        for (&id, record) in &mut self.records {
            while awake.next_if(|(percept, _)| percept.me.id < id).is_some() {}
            match awake.next_if(|(percept, _)| percept.me.id == id) {
                Some((percept, decision)) => {
                    record.observe(rules, tick, self.clock, percept, decision, events);
                }
                None => record.end_life(),
            }
        }
        self.mourn(rules, tick, &batch.percepts, events);
        self.commands.finish(batch, self.clock, events);
        self.queries.take_insights(batch);
        speaking::choose_speakers(&mut self.records, batch, self.clock, events);
        for event in events {
            self.events = self.events.wrapping_add(1);
            event.number = self.events;
            let record = self.records.get(&event.bot);
            event.order_revision = record.map_or(0, |it| it.order.revision);
            event.life = record.and_then(|it| it.life);
        }
    }

    /// Has the nearest ally that knew of each fallen body tell of it.
    fn mourn(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        percepts: &[Percept],
        events: &mut Vec<BotEvent>,
    ) {
        let bodies =
            tick.entities.iter().filter(|it| it.sort == Sort::Body && !tick.is_down(it.id));
        let mut now = bodies.clone().peekable();
        for body in &self.standing {
            while now.next_if(|it| it.id < body.id).is_some() {}
            if now.peek().is_some_and(|it| (it.id, it.life) == (body.id, body.life)) {
                continue;
            }
            let distance = |percept: &Percept| percept.me.shape.feet.distance(body.feet);
            let knew = |percept: &&Percept| {
                percept.me.id != body.id
                    && rules.relation(percept.me.team, body.team) == Relation::Ally
            };
            let is_near = |percept: &&Percept| {
                let reach = self.records.get(&percept.me.id).map_or(0.0, |it| it.sight_range_m);
                distance(percept) <= reach || percept.squad.contains(&body.id)
            };
            let nearest =
                percepts.iter().filter(knew).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            events.extend(nearest.filter(is_near).map(|percept| BotEvent {
                kind: BotEventKind::AllyDown,
                bot: percept.me.id,
                subject: Some(body.id),
                place: body.feet,
                ..BotEvent::default()
            }));
        }
        self.standing.clear();
        self.standing.extend(bodies.map(|it| Standing {
            id: it.id,
            life: it.life,
            team: it.team,
            feet: it.shape.feet,
        }));
    }

    pub fn clock(&self) -> Time {
        self.clock
    }
}
