//! Seeing, from the head, and the follower's radar.

use glam::Vec3;
use hindbrain_model::{
    Capsule, Dice, Entity, Look, Outline, Part, Parts, Percept, Relation, Sense, SightAnswers,
    SightBatch, Sort, Tick,
};

use crate::{Vantage, contact};

/// An entity that a bot may perceive, if geometry agrees.
pub(crate) struct Glimpse {
    bot: u16,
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
    pub fn plan_sight(
        &self,
        batch: &mut SightBatch,
        glimpses: &mut Vec<Glimpse>,
        percept: &mut Percept,
    ) {
        let (profile, attention) = (&self.observer.profile, &self.observer.attention);
        for (index, entity) in (0..).zip(&self.tick.entities) {
            let offset = entity.shape.centre() - self.viewer.eye;
            let is_within =
                |range: f32| offset.length_squared() <= (range + entity.shape.radius).powi(2);
            let relation = self.relation_to(entity.id, entity.team);
            if entity.id == self.me.id {
                continue;
            }
            if relation == Relation::Ally && entity.sort == Sort::Body {
                // Only those that could matter: near it, leading it, or ahead while it shoots.
                let may_be_in_line =
                    attention.target.is_some() && offset.dot(self.viewer.axis) > 0.0;
                if is_within(profile.sight_range_m.max(10.0))
                    || may_be_in_line
                    || self.observer.leader == Some(entity.id)
                {
                    percept.contacts.push(contact(entity, relation, Sense::Team, Parts::NONE));
                }
                continue;
            }

            let is_enemy = relation == Relation::Enemy && entity.sort == Sort::Body;
            let is_turning_to = attention.turning_to.contains(&entity.id);
            let on_radar = is_enemy
                && attention.radar.is_some_and(|radius| {
                    entity.shape.distance_to(self.me.shape.centre()) <= radius
                });
            let is_revealed = is_enemy
                && self
                    .tick
                    .reveals
                    .iter()
                    .any(|reveal| reveal.entity == entity.id && reveal.is_for(self.me));
            let other_sense = (is_revealed.then_some(Sense::Reveal))
                .or(on_radar.then_some(Sense::Radar))
                .or(is_turning_to.then_some(Sense::Hearing));
            let in_range = is_within(profile.sight_range_m)
                || attention.target == Some(entity.id)
                || is_turning_to;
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
        let hint = Dice::default().with(self.me.id.rotate_left(32) ^ entity.id).bits() as u16;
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
        let outline = Outline::new(&self.viewer, shape);
        Parts(
            Part::ALL
                .iter()
                .map(|&part| u8::from(self.is_in_cone(outline.to(part))) << part as u8)
                .sum(),
        )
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
