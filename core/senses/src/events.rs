//! Reading a tick in the light of the last one: velocities, repeats, and damage.

use glam::Vec3;
use hindbrain_model::{Entity, EntityId, Hurt, Moment, Percept, Relation, Tick, Time};
use serde::{Deserialize, Serialize};

use crate::Vantage;

/// Older sounds and hits are no longer news.
const STALE_S: Time = 1.0;

/// What is kept of the last tick.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Past {
    moment: Option<Moment>,
    entities: Vec<Entity>,
    sound_ids: Vec<u64>,
    damage_ids: Vec<u64>,
    /// Other ticks have been answered since.
    #[serde(skip)]
    pub(crate) is_stale: bool,
}

impl Past {
    /// Reads a tick as the senses would, for one that no bot is to perceive.
    pub fn follow(&mut self, tick: &mut Tick) {
        if self.is_broken_by(&tick.moment) {
            *self = Self::default();
        }
        self.complete(tick);
        self.remember(tick);
    }

    pub(crate) fn is_broken_by(&self, moment: &Moment) -> bool {
        self.moment.is_some_and(|last| moment.starts_afresh_after(&last))
    }

    pub(crate) fn elapsed_until(&self, now: Time) -> f32 {
        self.moment.map_or(0.0, |last| now - last.time) as f32
    }

    /// Whether there was a last tick, and it did not list this entity.
    pub(crate) fn lacked(&self, id: EntityId) -> bool {
        self.moment.is_some() && !self.is_stale && self.entity(id).is_none()
    }

    /// Works out missing velocities, and drops the events that are repeats or stale.
    pub(crate) fn complete(&mut self, tick: &mut Tick) {
        let now = tick.moment.time;
        let elapsed = self.elapsed_until(now);
        for entity in tick.entities.iter_mut().filter(|entity| entity.velocity.is_none()) {
            let before = self.entity(entity.id).filter(|before| {
                (before.life, before.teleports) == (entity.life, entity.teleports)
            });
            entity.velocity = Some(match before {
                Some(before) if elapsed > 1e-4 => (entity.shape.feet - before.shape.feet) / elapsed,
                Some(before) => before.velocity.unwrap_or_default(),
                None => Vec3::ZERO,
            });
        }
        for index in 0..tick.bots.len() {
            let velocity = tick
                .index_of(tick.bots[index].id)
                .and_then(|entity| tick.entities[entity].velocity);
            tick.bots[index].velocity = velocity.unwrap_or_default();
        }
        keep_news(&mut tick.sounds, &mut self.sound_ids, now, |sound| (sound.id, sound.time));
        keep_news(&mut tick.damage, &mut self.damage_ids, now, |hit| (hit.id, hit.time));
    }

    pub(crate) fn remember(&mut self, tick: &Tick) {
        self.moment = Some(tick.moment);
        self.is_stale = false;
        self.entities.clone_from(&tick.entities);
    }

    fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get(self.entities.binary_search_by_key(&id, |entity| entity.id).ok()?)
    }

    /// Whoever caused an event, even if they died of it.
    pub(crate) fn find(&self, tick: &Tick, id: Option<EntityId>) -> Option<Cause> {
        let index = tick.index_of(id?);
        let entity = index.map(|index| &tick.entities[index]).or_else(|| self.entity(id?))?;
        Some(Cause { id: entity.id, team: entity.team, centre: entity.shape.centre(), index })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cause {
    pub id: EntityId,
    pub team: u32,
    pub centre: Vec3,
    /// In the tick, if it is still there.
    pub index: Option<usize>,
}

fn keep_news<T>(
    events: &mut Vec<T>,
    last_ids: &mut Vec<u64>,
    now: Time,
    key: impl Fn(&T) -> (u64, Time),
) {
    let mut ids = smallvec::SmallVec::<[u64; 64]>::new();
    events.retain(|event| {
        let (id, time) = key(event);
        let is_repeat = id != 0
            && match ids.binary_search(&id) {
                Ok(_) => true,
                Err(place) => {
                    ids.insert(place, id);
                    last_ids.binary_search(&id).is_ok()
                }
            };
        !is_repeat && now - time <= STALE_S
    });
    last_ids.clear();
    last_ids.extend(ids);
}

impl Vantage<'_> {
    pub fn is_hostile(&self, cause: &Cause) -> bool {
        cause.id != self.me.id && self.relation_to(cause.id, cause.team) == Relation::Enemy
    }

    #[inline(always)]
    pub fn relation_to(&self, id: EntityId, team: u32) -> Relation {
        match self.rules.relation(self.me.team, team) {
            Relation::Ally => Relation::Ally,
            _ if self.tick.traits_of(id).is_some_and(|traits| traits.untargetable) => {
                Relation::Neutral
            }
            _ if self.observer.quarry == Some(id) => Relation::Enemy,
            _ if self.tick.command_of(self.me.id) == Some(Some(id)) => Relation::Enemy,
            relation => relation,
        }
    }

    pub fn feel_damage(&self, past: &Past, percept: &mut Percept) {
        for hit in self.tick.damage.iter().filter(|hit| hit.victim == self.me.id) {
            let direction = match past.find(self.tick, hit.attacker) {
                _ if hit.no_direction => None,
                Some(attacker)
                    if attacker.id == self.me.id
                        || self.relation_to(attacker.id, attacker.team) == Relation::Ally =>
                {
                    None
                }
                Some(attacker) => {
                    hit.direction.or((attacker.centre - self.me.shape.centre()).try_normalize())
                }
                None => hit.direction,
            };
            percept.hurts.push(Hurt { amount: hit.amount, direction });
        }
    }
}
