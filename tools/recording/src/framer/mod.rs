//! Making frames from a recording's ticks, intents and percepts.

mod bot;
mod fates;
mod ground;
mod history;
mod thinking;

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_model::{self as model, EntityId, Moment, OwnBody, Rules, Tick, WeaponId, limits};
use hindbrain_proto::{recording::v1::Mind, v1 as pb};
use hindbrain_wire::{Declared, Space};

pub(crate) use self::history::FIGHTING_STATES;
use self::{fates::Fates, ground::Ground, history::History};
use crate::{
    Error,
    frame::{Entity, Frame, Hit, Piece, Shape, Sound},
    plain_name, printable,
};

/// Names of entities that are not bots are kept for this many.
const MAX_NAMES: usize = 65_536;

/// Keeps the little that a frame needs of earlier records.
#[derive(Default)]
pub(crate) struct Framer {
    pub ground: Ground,
    names: BTreeMap<EntityId, String>,
    shapes: BTreeMap<u32, Shape>,
    /// By bot and life.
    histories: BTreeMap<(EntityId, u32), History>,
    fates: Fates,
    last: Option<Moment>,
}

/// One answered tick.
#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub tick: &'a Tick,
    /// What `tick` was read from, after any that were skipped.
    pub messages: &'a [pb::Tick],
    pub intents: &'a pb::Intents,
    /// One for each of the intents.
    pub minds: &'a [Mind],
    pub reconstructed: bool,
}

/// What all of one frame's bots are read against.
#[derive(Clone, Copy)]
struct Scene<'a> {
    declared: &'a Declared,
    ground: &'a Ground,
    names: &'a BTreeMap<EntityId, String>,
    tick: &'a Tick,
    messages: &'a [pb::Tick],
    intents: &'a pb::Intents,
}

fn lower(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn point(point: pb::Vec3) -> Vec3 {
    <[f32; 3]>::from(point).into()
}

/// A user's own words, if there are any, and otherwise the code's name.
fn reason(code: pb::Reason, own: &str) -> Option<String> {
    (code != pb::Reason::Unspecified).then(|| name(code.as_str_name(), "REASON_", own))
}

fn name(code: &str, prefix: &str, own: &str) -> String {
    if own.is_empty() { plain_name(code, prefix) } else { printable(own) }
}

impl<'a> Scene<'a> {
    fn rules(self) -> &'a Rules {
        self.declared.rules()
    }

    fn name_of(self, id: EntityId) -> String {
        let given = self.declared.bot(id).map(|bot| &bot.name).or(self.names.get(&id));
        given.cloned().unwrap_or_else(|| {
            let kind = (self.tick.index_of(id))
                .and_then(|at| self.rules().kinds.get(&self.tick.entities[at].kind));
            let kind = kind.map(|kind| kind.name.as_str()).filter(|name| !name.is_empty());
            format!("{} {id}", kind.unwrap_or("entity"))
        })
    }

    fn weapon_name(self, id: Option<WeaponId>) -> Option<String> {
        Some(self.rules().weapons.get(&id?)?.name.clone())
    }

    fn own_body(self, id: EntityId) -> Option<&'a OwnBody> {
        self.tick.bots.get(self.tick.bots.binary_search_by_key(&id, |me| me.id).ok()?)
    }

    fn has_intent(self, id: EntityId) -> bool {
        self.intents.intents.binary_search_by_key(&id, |intent| intent.bot).is_ok()
    }

    /// A point that is aimed at may lie further off than any that a game can send.
    fn place(self, point: Option<pb::Vec3>) -> Option<Vec3> {
        self.declared.space().optional("a place", point).ok().flatten()
    }
}

fn read_shape(shape: &pb::Shape, space: Space) -> Shape {
    let points = shape.points.iter().map(|&point| space.optional("a point", Some(point)));
    Shape {
        label: shape.label.clone(),
        colour: shape.colour.map_or(0xff_ffff, |colour| colour & 0xff_ffff),
        points: points.flatten().flatten().collect(),
        radius: shape.radius / space.length_out(1.0),
        bounds: space.bounds("bounds", shape.bounds).ok(),
    }
}

impl Framer {
    /// Takes note of declarations that have been checked.
    pub fn declare(&mut self, declarations: &pb::Declarations, space: Space) {
        self.names.extend(declarations.names.iter().map(|named| (named.id, named.name.clone())));
        while self.names.len() > MAX_NAMES {
            self.names.pop_first();
        }
        declarations.removed_shapes.iter().for_each(|id| drop(self.shapes.remove(id)));
        self.shapes.extend(declarations.shapes.iter().map(|it| (it.id, read_shape(it, space))));
        while self.shapes.len() > limits::DECLARED {
            self.shapes.pop_first();
        }
        self.fates.declare(declarations);
    }

    pub fn frame(&mut self, declared: &Declared, answer: Answer) -> Result<Frame, Error> {
        let Answer { tick, messages, intents, minds, reconstructed } = answer;
        let (ground, names, now) = (&self.ground, &self.names, tick.moment.time);
        let scene = Scene { declared, ground, names, tick, messages, intents };
        let mut before = std::mem::take(&mut self.histories);
        if self.last.replace(tick.moment).is_some_and(|it| tick.moment.starts_afresh_after(&it)) {
            before.clear();
        }
        let deaths = self.fates.follow(scene);
        let events: Vec<_> = intents.events.iter().map(|it| thinking::event(scene, it)).collect();
        let mut bots = Vec::new();
        for (intent, mind) in intents.intents.iter().zip(minds) {
            let key = (intent.bot, intent.life);
            let mut history = before.remove(&key).unwrap_or_default();
            let own = events.iter().zip(&intents.events).filter(|(_, it)| it.bot == intent.bot);
            history.note_events(own.map(|(event, _)| event), now);
            bots.push(bot::read(scene, intent, mind, &mut history, &self.fates)?);
            self.fates.note_percept(intent.bot, mind, now);
            self.histories.insert(key, history);
        }

        let index = |id: Option<EntityId>| tick.index_of(id?);
        let entity = |entity: &model::Entity| Entity {
            id: entity.id.to_string(),
            name: scene.name_of(entity.id),
            sort: lower(entity.sort),
            team: entity.team,
            at: entity.shape.feet,
            radius: entity.shape.radius,
            height: entity.shape.height,
        };
        let sound = |sound: &model::Sound| Sound {
            class: lower(sound.kind.class),
            at: sound.position,
            range: sound.kind.range,
            cause: index(sound.cause),
            direction: sound.direction,
        };
        let hit = |hit: &model::Damage| Hit {
            victim: index(Some(hit.victim)),
            attacker: index(hit.attacker),
            amount: hit.amount,
        };
        let piece = |piece: &model::Piece| Piece {
            id: piece.id,
            digest: format!("{:x}", piece.digest),
            leaving: piece.leaving,
        };
        let spots = declared.rules().item_spots.iter();
        let full = spots.filter(|spot| tick.empty_item_spots.binary_search(&spot.id).is_err());
        let marks = messages.iter().flat_map(|message| &message.marks);
        Ok(Frame {
            tick: tick.moment.number,
            t: now,
            round: tick.moment.round,
            reconstructed,
            entities: tick.entities.iter().map(entity).collect(),
            bots,
            absent: self.fates.absentees(),
            deaths,
            events,
            sounds: tick.sounds.iter().map(sound).collect(),
            hits: tick.damage.iter().map(hit).collect(),
            open_doors: tick.overlay.open_doors.clone(),
            blocked: tick.overlay.blocked.iter().map(|area| area.bounds).collect(),
            smoke: tick.overlay.smoke.iter().map(|cloud| (cloud.centre, cloud.radius)).collect(),
            fog: tick.overlay.fog.iter().map(|fog| fog.bounds).collect(),
            movers: ground.movers(&tick.overlay).map(|(it, pose)| (it.mover, pose)).collect(),
            pieces: ground.pieces.iter().map(piece).collect(),
            items: full.map(|spot| spot.position).collect(),
            shapes: self.shapes.values().cloned().collect(),
            marks: marks.map(|mark| (mark.label.clone(), scene.place(mark.place))).collect(),
            space: declared.space(),
        })
    }
}
