//! Seeing, from the head, and the follower's radar.

use std::cell::LazyCell;

use glam::{Vec3, Vec4};
use hindbrain_model::{
    Capsule, Entity, KeyedRandom, Look, Outline, Parts, Percept, Relation, Sense, SightAnswers,
    SightBatch, Sort, Tick, squared,
};

use crate::{Vantage, attention::Told, contact};

/// A bot knows of its allies at least this far off, and this far beyond where its shots can reach.
const ALLY_MARGIN_M: f32 = 10.0;

/// An entity that a bot may perceive, if geometry agrees.
pub(crate) struct Glimpse {
    pub bot: u16,
    entity: u16,
    look: usize,
    relation: Relation,
    /// Seeing one of these parts is enough.
    in_cone: Parts,
    /// Otherwise this sense finds it, given any clear line.
    other_sense: Option<Sense>,
    through_walls: bool,
}

impl Vantage<'_> {
    /// How far off an ally could be hurt by its fire.
    pub fn danger_range(&self) -> f32 {
        let carried = self.me.weapons.iter().filter(|_| self.observer.attention.target.is_some());
        let weapons = carried.filter_map(|carried| self.rules.weapons.get(&carried.weapon));
        weapons.map(|weapon| weapon.range + weapon.splash_radius).fold(0.0, f32::max)
            + ALLY_MARGIN_M
    }

    pub fn plan_sight(
        &self,
        nearby: &[u16],
        told: &Told,
        batch: &mut SightBatch,
        glimpses: &mut Vec<Glimpse>,
        percept: &mut Percept,
    ) {
        let (profile, attention) = (&self.observer.profile, &self.observer.attention);
        let danger_range = LazyCell::new(|| self.danger_range());
        for &index in nearby {
            let entity = &self.tick.entities[usize::from(index)];
            let offset = entity.shape.centre() - self.viewer.eye;
            let is_within =
                |range: f32| offset.length_squared() <= squared(range + entity.shape.radius);
            let relation = self.relation_to(entity.id, entity.team);
            if entity.id == self.me.id {
                continue;
            }
            if relation == Relation::Ally && entity.sort == Sort::Body {
                // Only those that could matter: near it, in its party, or ahead while it shoots.
                if is_within(profile.sight_range_m.max(ALLY_MARGIN_M))
                    || offset.dot(self.viewer.axis) > 0.0 && is_within(*danger_range)
                    || self.observer.leader == Some(entity.id)
                    || self.observer.mates.contains(&entity.id)
                {
                    percept.contacts.push(contact(entity, relation, Sense::Team, Parts::NONE));
                }
                continue;
            }

            let is_enemy = relation == Relation::Enemy && entity.sort == Sort::Body;
            let is_on_trail = || {
                self.observer.has_kept_in_mind(entity.id)
                    && !self.observer.has_lost_trail_of(entity.id, entity.life, entity.teleports)
            };
            let is_turning_to = attention.turning_to.contains(&entity.id) && is_on_trail();
            let on_radar = is_enemy
                && attention.radar.is_some_and(|radius| {
                    entity.shape.distance_to(self.me.shape.centre()) <= radius
                });
            let is_revealed = is_enemy && told.has(entity.id);
            let other_sense = (is_revealed.then_some(Sense::Reveal))
                .or(on_radar.then_some(Sense::Radar))
                .or(is_turning_to.then_some(Sense::Hearing));
            let in_range = is_within(profile.sight_range_m)
                || (attention.target == Some(entity.id) || is_turning_to)
                    && is_within(profile.sight_range_m * profile.tracking_reach)
                    && is_on_trail();
            let in_cone =
                if in_range { self.parts_in_cone(&entity.shape, offset) } else { Parts::NONE };
            if in_cone.any() || other_sense.is_some() {
                // Every part is tested, since the bot may turn to aim at one outside the cone.
                let look = self.look_at(entity, index, batch);
                let through_walls = is_revealed || on_radar && profile.radar_through_walls;
                glimpses.push(Glimpse {
                    bot: self.index,
                    entity: index,
                    look,
                    relation,
                    in_cone,
                    other_sense,
                    through_walls,
                });
            }
        }
    }

    /// Asks which parts of an entity have a clear line, and says where the answer will be.
    pub fn look_at(&self, entity: &Entity, index: u16, batch: &mut SightBatch) -> usize {
        let hint =
            KeyedRandom::default().with(self.me.id.rotate_left(32) ^ entity.id).bits() as u16;
        batch.looks.push(Look { viewer: self.index, body: index, parts: Parts::ALL, hint });
        batch.looks.len() - 1
    }

    pub fn is_in_cone(&self, offset: Vec3) -> bool {
        offset.dot(self.viewer.axis) >= self.observer.cone.0 * offset.length()
    }

    fn parts_in_cone(&self, shape: &Capsule, offset: Vec3) -> Parts {
        let (cos, sin) = self.observer.cone;
        let ahead = offset.dot(self.viewer.axis);
        // How far inside the cone's surface the middle is. Only a body astride it needs more.
        let inside = ahead * sin - (offset.length_squared() - ahead * ahead).max(0.0).sqrt() * cos;
        let reach = shape.reach() + shape.radius;
        if inside > reach || cos <= -1.0 {
            return Parts::ALL;
        }
        if inside < -reach {
            return Parts::NONE;
        }
        let Outline { x, y, z } = Outline::new(&self.viewer, shape);
        let axis = self.viewer.axis;
        let four_from = |lane: usize| {
            let [x, y, z] = [&x, &y, &z].map(|lanes| Vec4::from_slice(&lanes[lane..]));
            let length = (x * x + y * y + z * z).map(f32::sqrt);
            (x * axis.x + y * axis.y + z * axis.z).cmpge(length * cos).bitmask() as u8
        };
        Parts(four_from(0) | four_from(4) << 4)
    }
}

impl Glimpse {
    pub fn resolve(&self, tick: &Tick, answers: &SightAnswers, percepts: &mut [Percept]) {
        let exposed = answers.looks.get(self.look).copied().unwrap_or_default();
        let sense = match exposed.0 & self.in_cone.0 {
            0 => self.other_sense.filter(|_| exposed.any() || self.through_walls),
            // What it has been told of, it need not make out for itself.
            _ if self.other_sense == Some(Sense::Reveal) => self.other_sense,
            _ => Some(Sense::Sight),
        };
        if let Some(sense) = sense {
            let entity = &tick.entities[usize::from(self.entity)];
            percepts[usize::from(self.bot)].contacts.push(contact(
                entity,
                self.relation,
                sense,
                exposed,
            ));
        }
    }
}
