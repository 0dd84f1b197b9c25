//! One tick in full: the world, and what each bot perceived and chose. Metres, Y up.

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_model::{Aabb, Decision, EntityId, Percept, Reason, State, Time};
use hindbrain_ops::metrics::{reason_name, state_name};
use hindbrain_proto::v1 as pb;
use serde::Serialize;

use crate::replay::LocalGame;

/// Names of entities that are not bots are kept for this many.
const MAX_NAMES: usize = 65_536;

#[derive(Clone, Debug, Serialize)]
pub struct Frame {
    pub tick: u64,
    pub t: Time,
    pub round: u32,
    /// This build decides otherwise than the one that made the recording.
    pub differs: bool,
    pub entities: Vec<Entity>,
    pub bots: Vec<Bot>,
    pub sounds: Vec<Sound>,
    pub hits: Vec<Hit>,
    pub open_doors: Vec<u32>,
    pub blocked: Vec<Aabb>,
    /// Each cloud's centre and radius.
    pub smoke: Vec<(Vec3, f32)>,
}

/// Entities are referred to by their index in the frame, since a page cannot hold a 64-bit id.
#[derive(Clone, Debug, Serialize)]
pub struct Entity {
    pub id: String,
    pub name: String,
    /// `body`, `projectile` or `item`.
    pub sort: String,
    pub team: u32,
    /// Its lowest point.
    pub at: Vec3,
    pub radius: f32,
    pub height: f32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Bot {
    pub entity: usize,
    pub health: f32,
    pub armour: f32,
    pub weapon: Option<String>,
    pub eye: Vec3,
    /// Where it is looking as the tick shows it, and where it has decided to.
    pub facing: Vec3,
    pub aim: Vec3,
    pub field_of_view_deg: f32,
    pub sight_range_m: f32,
    pub state: String,
    pub reason: Option<String>,
    /// When it took up that state for that reason.
    pub since: Time,
    pub order: String,
    pub order_status: Option<String>,
    pub withheld: Option<String>,
    pub ignored_sound: Option<String>,
    pub target: Option<Target>,
    pub trigger: bool,
    pub aim_point: Option<Vec3>,
    pub velocity: Vec3,
    pub route: Vec<Vec3>,
    pub link: Option<String>,
    /// Geometry did not answer.
    pub blind: bool,
    pub contacts: Vec<Contact>,
    /// The entities that it looked towards and that the level or smoke hid. It does not know of them.
    pub hidden: Vec<usize>,
    pub heard: Vec<Heard>,
    /// Each hit taken: how much, and from which direction if an enemy's.
    pub hurts: Vec<(f32, Option<Vec3>)>,
    pub notices: Vec<String>,
}

impl Bot {
    /// Between one shot and the next it is still firing.
    pub fn is_holding_fire(&self) -> bool {
        self.withheld.as_deref().is_some_and(|reason| reason != "weapon_not_ready")
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Target {
    pub name: String,
    /// Where and when the bot last perceived it.
    pub last_at: Vec3,
    pub last_t: Time,
}

#[derive(Clone, Debug, Serialize)]
pub struct Contact {
    pub entity: usize,
    /// `sight`, `hearing`, `radar` or `team`.
    pub sense: String,
    /// `ally`, `neutral` or `enemy`.
    pub relation: String,
    /// How many of its eight sight points have a clear line.
    pub points_exposed: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Heard {
    /// `shot`, `body`, `impact` or `callout`.
    pub class: String,
    /// Where the bot takes it to be.
    pub at: Vec3,
    pub clear_line: bool,
    pub source: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Sound {
    pub class: String,
    pub at: Vec3,
    pub range: f32,
    pub cause: Option<usize>,
    pub direction: Option<Vec3>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    pub victim: Option<usize>,
    pub attacker: Option<usize>,
    pub amount: f32,
}

/// Keeps the little that a frame needs of earlier ticks.
#[derive(Default)]
pub(crate) struct Framer {
    names: BTreeMap<EntityId, String>,
    threads: BTreeMap<EntityId, Thread>,
}

#[derive(Clone, Copy)]
struct Thread {
    doing: (u32, State, Option<Reason>),
    since: Time,
    target: Option<(EntityId, Vec3, Time)>,
}

fn lower(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

impl Framer {
    pub fn learn_names(&mut self, declarations: &pb::Declarations) {
        self.names.extend(declarations.names.iter().map(|named| (named.id, named.name.clone())));
        while self.names.len() > MAX_NAMES {
            self.names.pop_first();
        }
    }

    pub fn name_of(&self, game: &LocalGame, id: EntityId) -> String {
        let kind = || {
            Some(
                &game
                    .declared()
                    .rules()
                    .kinds
                    .get(&game.tick().entities[game.tick().index_of(id)?].kind)?
                    .name,
            )
            .filter(|name| !name.is_empty())
        };
        let given = game.declared().bot(id).map(|bot| &bot.name).or(self.names.get(&id));
        given
            .cloned()
            .unwrap_or_else(|| format!("{} {id}", kind().map_or("entity", String::as_str)))
    }

    pub fn follow(&mut self, game: &LocalGame) {
        let (thought, now) = (game.thought(), game.tick().moment.time);
        let follow = |(percept, Decision { intent, .. }): (&Percept, &Decision)| {
            let (before, doing) =
                (self.threads.get(&percept.me.id), (percept.me.life, intent.state, intent.reason));
            let target = intent.target.and_then(|id| {
                let heard = || {
                    percept
                        .sounds
                        .iter()
                        .filter_map(|sound| sound.source.as_ref())
                        .find(|source| source.id == id)
                };
                let perceived =
                    percept.contact(id).or_else(heard).map(|contact| (id, contact.shape.feet, now));
                perceived.or_else(|| before?.target.filter(|&(known, ..)| known == id))
            });
            (
                percept.me.id,
                Thread {
                    doing,
                    target,
                    since: before
                        .filter(|before| before.doing == doing)
                        .map_or(now, |before| before.since),
                },
            )
        };
        self.threads = thought.percepts.iter().zip(&thought.decisions).map(follow).collect();
    }

    pub fn frame(&self, game: &LocalGame, differs: bool) -> Frame {
        let (tick, thought) = (game.tick(), game.thought());
        let index = |id: Option<EntityId>| tick.index_of(id?);
        let entity = |entity: &hindbrain_model::Entity| Entity {
            id: entity.id.to_string(),
            name: self.name_of(game, entity.id),
            sort: lower(entity.sort),
            team: entity.team,
            at: entity.shape.feet,
            radius: entity.shape.radius,
            height: entity.shape.height,
        };
        let sound = |sound: &hindbrain_model::Sound| Sound {
            class: lower(sound.kind.class),
            at: sound.position,
            range: sound.kind.range,
            cause: index(sound.cause),
            direction: sound.direction,
        };
        Frame {
            tick: tick.moment.number,
            t: tick.moment.time,
            round: tick.moment.round,
            differs,
            entities: tick.entities.iter().map(entity).collect(),
            bots: (0..thought.percepts.len()).filter_map(|number| self.bot(game, number)).collect(),
            sounds: tick.sounds.iter().map(sound).collect(),
            hits: tick
                .damage
                .iter()
                .map(|hit| Hit {
                    victim: index(Some(hit.victim)),
                    attacker: index(hit.attacker),
                    amount: hit.amount,
                })
                .collect(),
            open_doors: tick.overlay.open_doors.clone(),
            blocked: tick.overlay.blocked.iter().map(|area| area.bounds).collect(),
            smoke: tick.overlay.smoke.iter().map(|cloud| (cloud.centre, cloud.radius)).collect(),
        }
    }

    fn bot(&self, game: &LocalGame, number: usize) -> Option<Bot> {
        let (tick, percept, decision) = (
            game.tick(),
            game.thought().percepts.get(number)?,
            game.thought().decisions.get(number)?,
        );
        let (me, intent) = (&percept.me, &decision.intent);
        let (spec, thread) = (game.declared().bot(me.id)?, self.threads.get(&me.id)?);
        let contact = |contact: &hindbrain_model::Contact| {
            let (sense, relation, points_exposed) =
                (lower(contact.sense), lower(contact.relation), contact.exposed.0.count_ones());
            Some(Contact { entity: tick.index_of(contact.id)?, sense, relation, points_exposed })
        };
        let heard = |sound: &hindbrain_model::Heard| Heard {
            class: lower(sound.class),
            at: sound.position,
            clear_line: sound.clear_line,
            source: sound.source.and_then(|source| tick.index_of(source.id)),
        };
        let mut hidden: Vec<_> = game
            .looks()
            .filter(|(look, exposed)| usize::from(look.viewer) == number && !exposed.any())
            .map(|(look, _)| look.body.into())
            .collect();
        hidden.sort_unstable();
        hidden.dedup();
        Some(Bot {
            entity: tick.index_of(me.id)?,
            health: me.health,
            armour: me.armour,
            weapon: me
                .in_hand
                .and_then(|id| Some(game.declared().rules().weapons.get(&id)?.name.clone())),
            eye: me.eye,
            facing: me.view.direction(),
            aim: intent.view.direction(),
            field_of_view_deg: spec.profile.field_of_view_deg,
            sight_range_m: spec.profile.sight_range_m,
            state: state_name(intent.state),
            reason: intent.reason.map(reason_name),
            since: thread.since,
            order: state_name(spec.order.task.state()),
            order_status: intent.order_status.map(lower),
            withheld: intent.withheld_shot.map(reason_name),
            ignored_sound: intent.ignored_sound.map(reason_name),
            target: thread.target.map(|(id, last_at, last_t)| Target {
                name: self.name_of(game, id),
                last_at,
                last_t,
            }),
            trigger: intent.trigger,
            aim_point: intent.aim_point,
            velocity: intent.velocity,
            route: intent.corners.clone(),
            link: intent.link.map(|link| lower(link.kind)),
            blind: percept.blind,
            contacts: percept.contacts.iter().filter_map(contact).collect(),
            hidden,
            heard: percept.sounds.iter().map(heard).collect(),
            hurts: percept.hurts.iter().map(|hurt| (hurt.amount, hurt.direction)).collect(),
            notices: decision.notices.iter().map(|notice| notice.text.clone()).collect(),
        })
    }
}
