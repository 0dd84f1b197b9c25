//! A parsed Quake III map, and the questions that its entities ask of it.

use std::collections::HashMap;

use glam::DVec3;

use super::budget::{PER_RECORD, WorkBudget};
use super::convex::{Convex, Plane};
use super::entities::{self, Entity};
use super::lumps::{Lumps, Model};
use super::units::{Extent, USUAL_GRAVITY};
use crate::error::Fault;

/// The keys by which entities find each other.
const NAME_KEYS: [&str; 3] = ["targetname", "target", "team"];

pub(super) struct Map<'a> {
    pub lumps: Lumps<'a>,
    /// Only the entities that exist in the game modes that are read.
    pub entities: Vec<Entity>,
    /// In units a second squared.
    pub gravity: f64,
    pub budget: WorkBudget,
    by_name: HashMap<(&'static str, String), Vec<usize>>,
}

/// A model at a place.
pub(super) struct Body {
    pub model: Model,
    pub offset: DVec3,
}

impl Body {
    pub fn extent(&self) -> Extent {
        Extent { min: self.model.min, max: self.model.max }.moved(self.offset)
    }
}

impl<'a> Map<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        let lumps = Lumps::parse(bytes)?;
        let mut entities = entities::parse(lumps.entity_text)?;
        let gravity = (entities.iter().find(|entity| entity.class() == "worldspawn"))
            .and_then(|world| world.number("gravity"))
            .filter(|gravity| *gravity >= 1.0)
            .unwrap_or(USUAL_GRAVITY);
        entities.retain(Entity::is_in_play);
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, entity) in entities.iter().enumerate() {
            for key in NAME_KEYS {
                if let Some(name) = entity.text(key) {
                    by_name.entry((key, name.to_ascii_lowercase())).or_default().push(index);
                }
            }
        }
        Ok(Self { lumps, entities, gravity, budget: WorkBudget::default(), by_name })
    }

    pub fn world(&self) -> Result<Body, Fault> {
        Ok(Body { model: self.lumps.model(0)?, offset: DVec3::ZERO })
    }

    /// An entity's brushes, where the designer drew them.
    pub fn body(&self, entity: &Entity) -> Result<Option<Body>, Fault> {
        let Some(model) = entity.model() else { return Ok(None) };
        Ok(Some(Body { model: self.lumps.model(model as usize)?, offset: entity.origin() }))
    }

    /// Each brush of a body, with its contents.
    pub fn brushes(&self, body: &Body) -> impl Iterator<Item = Result<(u32, Convex), Fault>> {
        body.model.brushes.clone().map(|index| {
            let brush = self.lumps.brush(index)?;
            self.budget.spend(PER_RECORD * (1 + brush.sides.len()))?;
            let moved = |Plane { normal, distance }| Plane {
                normal,
                distance: distance + normal.dot(body.offset),
            };
            let planes = brush.sides.map(|side| self.lumps.side(side).map(moved));
            Ok((brush.contents, Convex { planes: planes.collect::<Result<_, _>>()? }))
        })
    }

    /// The entities that `entity` fires or aims at.
    pub fn targets(&self, entity: &Entity) -> Result<Vec<&Entity>, Fault> {
        self.named("targetname", entity.text("target"))
    }

    /// The entities that fire `entity`.
    pub fn sources(&self, entity: &Entity) -> Result<Vec<&Entity>, Fault> {
        self.named("target", entity.text("targetname"))
    }

    /// The entities that move as one with `entity`, which is among them. The first one leads.
    pub fn team<'m>(&'m self, entity: &'m Entity) -> Result<Vec<&'m Entity>, Fault> {
        match entity.text("team") {
            None => Ok(vec![entity]),
            team => self.named("team", team),
        }
    }

    fn named(&self, key: &'static str, name: Option<&str>) -> Result<Vec<&Entity>, Fault> {
        let found = name.and_then(|name| self.by_name.get(&(key, name.to_ascii_lowercase())));
        let found: Vec<_> = found.into_iter().flatten().map(|&at| &self.entities[at]).collect();
        // Charged here, because every caller goes on to read each entity's values.
        self.budget.spend(found.iter().map(|entity| 10 * PER_RECORD + entity.length).sum())?;
        Ok(found)
    }
}
