//! What each bot attends to. That is everything, unless it is in a crowd or a din: then it is a
//! bounded number of the most pressing things, so that a tick costs the same for each bot.

use glam::Vec3;
use hindbrain_model::{
    Aabb, Entity, EntityId, KeyedRandom, OwnBody, Relation, Sort, Tick, squared,
};
use smallvec::SmallVec;

use crate::{
    Vantage,
    crowd::{Crowd, Member, within},
    events::Cause,
    grid::Grid,
};

/// With more entities than this round it, a bot is in a crowd.
const CROWD: usize = 96;
/// It then keeps watching this many: enemies before others, and the nearest first.
const WATCHED: usize = 8;
/// Of the rest it takes the nearest enemies and neutrals that it could perceive, the nearest projectiles and
/// items, and the allies that are beside it, in its line of fire or by its target.
const ENEMIES: usize = 6;
const NEUTRALS: usize = 3;
const THINGS: usize = 6;
const ALLIES: usize = 6;
const LINE_OF_FIRE_M: f32 = 1.5;
/// While it has room to watch more, it runs its eye over this many others in each tick.
const SCANNED: usize = 32;
/// With more sounds than this in a tick it listens to the nearest, and to its target's.
const DIN: usize = 48;
const SOUNDS: usize = 8;
/// Of more reveals than this, it takes in a few in each tick.
const MANY_REVEALS: usize = 32;
const REVEALS: usize = 4;

/// The bot and the team that a reveal is for, and its entity.
type Revealed = (Option<EntityId>, Option<u32>, EntityId);

/// One tick, arranged for finding things.
#[derive(Default)]
pub(crate) struct Index {
    grid: Grid,
    bodies: Crowd,
    things: Crowd,
    sounds: Crowd,
}

/// A tick's reveals, in order.
#[derive(Default)]
pub(crate) struct Reveals(Vec<Revealed>);

/// Those that are for one bot.
pub(crate) struct Told<'a>(SmallVec<[&'a [Revealed]; 4]>);

impl Index {
    /// `causes` has an entry for each of the tick's sounds.
    pub fn fill(&mut self, tick: &Tick, causes: &[Option<Cause>]) {
        self.grid.fill(&tick.entities);
        if tick.entities.len() > CROWD {
            let member = |(index, entity): (u16, &Entity)| Member {
                index,
                at: entity.shape.centre(),
                team: Some(entity.team),
            };
            let all = (0..).zip(&tick.entities);
            self.bodies.fill(all.clone().filter(|it| it.1.sort == Sort::Body).map(member));
            self.things.fill(all.filter(|it| it.1.sort != Sort::Body).map(member));
        }
        if tick.sounds.len() > DIN {
            let is_body =
                |cause: &Cause| cause.index.is_none_or(|it| tick.entities[it].sort == Sort::Body);
            let sounds = (0..).zip(tick.sounds.iter().zip(causes));
            self.sounds.fill(sounds.map(|(index, (sound, cause))| Member {
                index,
                at: sound.position,
                team: cause.filter(is_body).map(|cause| cause.team),
            }));
        }
    }
}

impl Reveals {
    pub fn fill(&mut self, tick: &Tick) {
        self.0.clear();
        self.0.extend(tick.reveals.iter().map(|reveal| (reveal.bot, reveal.team, reveal.entity)));
        self.0.sort_unstable();
    }

    pub fn told_to(&self, me: &OwnBody) -> Told<'_> {
        let (bot, team) = (Some(me.id), Some(me.team));
        let lists = [(None, None), (None, team), (bot, None), (bot, team)].map(|audience| {
            let rest = &self.0[self.0.partition_point(|it| (it.0, it.1) < audience)..];
            &rest[..rest.partition_point(|it| (it.0, it.1) == audience)]
        });
        Told(lists.into_iter().filter(|list| !list.is_empty()).collect())
    }
}

impl Told<'_> {
    pub fn has(&self, entity: EntityId) -> bool {
        self.0.iter().any(|list| list.binary_search_by_key(&entity, |it| it.2).is_ok())
    }

    fn taken_in(&self, turn: usize) -> impl Iterator<Item = EntityId> {
        self.0.iter().flat_map(move |list| {
            let count = if list.len() > MANY_REVEALS { REVEALS } else { list.len() };
            (0..count).map(move |step| list[(turn * count + step) % list.len()].2)
        })
    }
}

impl Vantage<'_> {
    /// Lists the entities that the bot attends to.
    pub fn choose_entities(&self, index: &mut Index, told: &Told, chosen: &mut Vec<u16>) {
        chosen.clear();
        if index.grid.has_few() {
            return chosen.extend(0..self.tick.entities.len() as u16);
        }
        let (observer, attention) = (self.observer, &self.observer.attention);
        // Radar is measured from the body, and the rest from the eye.
        let radar = attention.radar.unwrap_or(0.0) + self.me.eye.distance(self.me.shape.feet);
        let range = observer.profile.sight_range_m.max(radar).max(self.danger_range());
        let near = index.grid.near(self.me.eye, range);
        // It goes up by one with each tick, from a start that differs between bots.
        let turn = KeyedRandom::new(self.me.id).bits().wrapping_add(self.tick.moment.number);
        let turn = turn as usize % (1 << 24);
        let is_crowded = near.count() > CROWD;
        if !is_crowded {
            chosen.extend(near.from(0, near.count()));
        } else {
            let is_busy = self.keep_watching(chosen);
            // Steps of the golden ratio cover a list of any length evenly.
            let start =
                (u64::from((turn as u32).wrapping_mul(0x9e37_79b9)) * near.count() as u64) >> 32;
            let scanned = near.from(start as usize, if is_busy { 0 } else { SCANNED });
            let is_wanted =
                |&it: &u16| self.is_worth_a_look(it, told) && self.is_enemy(self.entity(it).team);
            chosen.extend(scanned.filter(is_wanted).take(ENEMIES));
        }
        drop(near);
        if is_crowded {
            self.choose_nearest(index, range, told, chosen);
        }
        let singled_out = (attention.target.into_iter().chain(observer.leader))
            .chain(attention.turning_to.iter().chain(&observer.mates).copied())
            .chain(told.taken_in(turn));
        chosen.extend(singled_out.filter_map(|id| Some(self.tick.index_of(id)? as u16)));
        chosen.sort_unstable();
        chosen.dedup();
    }

    fn entity(&self, index: u16) -> &Entity {
        &self.tick.entities[usize::from(index)]
    }

    fn is_ally(&self, team: u32) -> bool {
        self.rules.relation(self.me.team, team) == Relation::Ally
    }

    fn is_enemy(&self, team: u32) -> bool {
        self.rules.relation(self.me.team, team) == Relation::Enemy
    }

    fn is_worth_a_look(&self, index: u16, told: &Told) -> bool {
        let Entity { id, shape, .. } = self.entity(index);
        let offset = shape.centre() - self.viewer.eye;
        let radar = self.observer.attention.radar;
        // The margin takes in a body that is astride the edge of the view.
        self.is_in_cone(offset + self.viewer.axis * shape.reach())
            || radar.is_some_and(|radius| offset.length_squared() < squared(radius + shape.reach()))
            || told.has(*id)
    }

    /// True if it can watch no more enemies.
    fn keep_watching(&self, chosen: &mut Vec<u16>) -> bool {
        chosen
            .extend(self.observer.watched().filter_map(|id| Some(self.tick.index_of(id)? as u16)));
        chosen.sort_unstable_by_key(|&index| {
            let Entity { team, shape, .. } = self.entity(index);
            (!self.is_enemy(*team), shape.feet.distance_squared(self.me.eye).to_bits(), index)
        });
        chosen.truncate(WATCHED);
        chosen.get(WATCHED - 1).is_some_and(|&last| self.is_enemy(self.entity(last).team))
    }

    fn choose_nearest(&self, index: &mut Index, range: f32, told: &Told, chosen: &mut Vec<u16>) {
        let (eye, Index { bodies, things, .. }) = (self.viewer.eye, index);
        let (is_ally, is_worthwhile) =
            (|team| self.is_ally(team), |it| self.is_worth_a_look(it, told));
        bodies.nearest(
            ENEMIES,
            within(range, eye),
            |team| self.is_enemy(team),
            is_worthwhile,
            chosen,
        );
        let is_neutral = |team| !is_ally(team) && !self.is_enemy(team);
        bodies.nearest(NEUTRALS, within(range, eye), is_neutral, is_worthwhile, chosen);
        things.nearest(THINGS, within(range, eye), |_| true, is_worthwhile, chosen);
        let may_fire = !chosen.is_empty() || self.observer.attention.target.is_some();
        if self.rules.free_for_all {
            return;
        }
        let is_other = |it| self.entity(it).id != self.me.id;
        bodies.nearest(ALLIES, within(range, eye), is_ally, is_other, chosen);
        if !may_fire {
            return;
        }
        let from = eye + self.viewer.axis * LINE_OF_FIRE_M;
        let to = eye + self.viewer.axis * range;
        let along = |bounds: Aabb| bounds.grown(Vec3::splat(LINE_OF_FIRE_M)).entry(from, to);
        bodies.nearest(ALLIES, along, is_ally, is_other, chosen);
        let target = self.observer.attention.target.filter(|&it| self.observer.is_watching(it));
        if let Some(seen) = target.and_then(|target| self.tick.index_of(target)) {
            let by_target = within(range, self.tick.entities[seen].shape.centre());
            bodies.nearest(ALLIES / 2, by_target, is_ally, is_other, chosen);
        }
    }

    /// Lists the sounds that the bot attends to, in order.
    pub fn choose_sounds(&self, index: &mut Index, chosen: &mut Vec<u16>) {
        chosen.clear();
        let sounds = &self.tick.sounds;
        if sounds.len() <= DIN {
            return chosen.extend(0..sounds.len() as u16);
        }
        let is_audible = |it: u16| {
            let sound = &sounds[usize::from(it)];
            self.distance_squared_to(sound) <= squared(sound.kind.range) && sound.is_for(self.me.id)
        };
        let is_stranger = |team| !self.is_ally(team);
        index.sounds.nearest(
            SOUNDS,
            within(f32::MAX, self.me.eye),
            is_stranger,
            is_audible,
            chosen,
        );
        if let Some(target) = self.observer.attention.target
            && let Some(at) = self.tick.index_of(target)
        {
            let by_target = within(LINE_OF_FIRE_M, self.tick.entities[at].shape.centre());
            let is_its = |it: u16| sounds[usize::from(it)].cause == Some(target);
            index.sounds.nearest(1, by_target, |_| true, is_its, chosen);
        }
        chosen.sort_unstable();
        chosen.dedup();
    }
}
