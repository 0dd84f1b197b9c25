//! Making frames from a recording's ticks, intents and percepts.

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_model::{self as model, EntityId, Tick, Time};
use hindbrain_proto::{
    recording::v1::{self as recorded, Mind},
    v1 as pb,
};
use hindbrain_wire::Declared;

use crate::{
    Error,
    frame::{Bot, Contact, Entity, Frame, Heard, Hit, Sound, Target},
    plain_name, printable,
};

/// Names of entities that are not bots are kept for this many.
const MAX_NAMES: usize = 65_536;

/// Keeps the little that a frame needs of earlier ticks.
#[derive(Default)]
pub(crate) struct Framer {
    names: BTreeMap<EntityId, String>,
    histories: BTreeMap<EntityId, History>,
}

/// One bot's last tick.
struct History {
    /// Its life, state and reason.
    doing: (u32, String, Option<String>),
    since: Time,
    /// Its target, and where and when it last perceived that.
    sighting: Option<(EntityId, (Vec3, Time))>,
}

/// What all of one frame's bots are read against.
#[derive(Clone, Copy)]
struct Scene<'a> {
    declared: &'a Declared,
    tick: &'a Tick,
    notices: &'a [pb::Notice],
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

impl Framer {
    pub fn learn_names(&mut self, declarations: &pb::Declarations) {
        self.names.extend(declarations.names.iter().map(|named| (named.id, named.name.clone())));
        while self.names.len() > MAX_NAMES {
            self.names.pop_first();
        }
    }

    fn name_of(&self, Scene { declared, tick, .. }: Scene, id: EntityId) -> String {
        let given = declared.bot(id).map(|bot| &bot.name).or(self.names.get(&id));
        given.cloned().unwrap_or_else(|| {
            let kind = tick
                .index_of(id)
                .and_then(|at| declared.rules().kinds.get(&tick.entities[at].kind));
            let kind = kind.map(|kind| kind.name.as_str()).filter(|name| !name.is_empty());
            format!("{} {id}", kind.unwrap_or("entity"))
        })
    }

    /// `minds` has one for each of the intents.
    pub fn frame(
        &mut self,
        declared: &Declared,
        tick: &Tick,
        intents: &pb::Intents,
        minds: &[Mind],
        reconstructed: bool,
    ) -> Result<Frame, Error> {
        let scene = Scene { declared, tick, notices: &intents.notices };
        let mut before = std::mem::take(&mut self.histories);
        let mut bots = Vec::new();
        for (intent, mind) in intents.intents.iter().zip(minds) {
            let history = History::new(tick, intent, mind, before.remove(&intent.bot));
            bots.push(self.bot(scene, intent, mind, &history)?);
            self.histories.insert(intent.bot, history);
        }

        let index = |id: Option<EntityId>| tick.index_of(id?);
        let entity = |entity: &model::Entity| Entity {
            id: entity.id.to_string(),
            name: self.name_of(scene, entity.id),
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
        Ok(Frame {
            tick: tick.moment.number,
            t: tick.moment.time,
            round: tick.moment.round,
            reconstructed,
            entities: tick.entities.iter().map(entity).collect(),
            bots,
            sounds: tick.sounds.iter().map(sound).collect(),
            hits: tick.damage.iter().map(hit).collect(),
            open_doors: tick.overlay.open_doors.clone(),
            blocked: tick.overlay.blocked.iter().map(|area| area.bounds).collect(),
            smoke: tick.overlay.smoke.iter().map(|cloud| (cloud.centre, cloud.radius)).collect(),
        })
    }

    fn bot(
        &self,
        scene: Scene,
        intent: &pb::Intent,
        mind: &Mind,
        history: &History,
    ) -> Result<Bot, Error> {
        let Scene { declared, tick, notices } = scene;
        let absent = || {
            Error::Refused(format!(
                "tick {} answers for bot {}, which is not in it",
                tick.moment.number, intent.bot
            ))
        };
        let own_body = tick.bots.binary_search_by_key(&intent.bot, |me| me.id);
        let me = &tick.bots[own_body.map_err(|_| absent())?];
        let spec = declared.bot(me.id).ok_or_else(absent)?;
        let space = declared.space();
        let movement = intent.r#move.clone().unwrap_or_default();
        let look = intent.look.unwrap_or_default();
        let fire = intent.fire.unwrap_or_default();
        let status = intent.status.unwrap_or_default();

        let mut route: Vec<_> = mind.route.iter().copied().map(point).collect();
        for &corner in movement.corners.iter().skip(route.len()) {
            route.extend(space.optional("a corner", Some(corner))?);
        }
        let contact = |(((&id, sense), relation), exposed): (
            ((&u64, recorded::Sense), pb::Relation),
            &u8,
        )| {
            Some(Contact {
                entity: tick.index_of(id)?,
                sense: lower(sense),
                relation: lower(relation),
                points_exposed: exposed.count_ones(),
            })
        };
        let contacts =
            mind.contacts.iter().zip(mind.senses()).zip(mind.relations()).zip(&mind.exposed);
        let heard = |sound: &recorded::Heard| Heard {
            class: lower(sound.noise()),
            at: point(sound.position.unwrap_or_default()),
            clear_line: sound.clear_line,
            source: sound.source.and_then(|id| tick.index_of(id)),
        };
        let subject = format!("bot {:?} ", spec.name);
        let own_notices = notices.iter().filter(|notice| notice.bot == Some(me.id));
        Ok(Bot {
            entity: tick.index_of(me.id).ok_or_else(absent)?,
            health: me.health,
            armour: me.armour,
            weapon: me.in_hand.and_then(|id| Some(declared.rules().weapons.get(&id)?.name.clone())),
            eye: me.eye,
            facing: me.view.direction(),
            aim: space.view(look.yaw, look.elevation)?.direction(),
            field_of_view_deg: mind.field_of_view_deg,
            sight_range_m: mind.sight_range_m,
            state: history.doing.1.clone(),
            reason: history.doing.2.clone(),
            since: history.since,
            order: spec.order.task.state().name(),
            order_status: model::OrderStatus::from_code(status.order_status).map(lower),
            withheld: reason(status.withheld_shot(), &intent.withheld_shot_name),
            ignored_sound: reason(status.ignored_sound(), ""),
            target: fire.target.map(|id| Target {
                name: self.name_of(scene, id),
                last: history.sighting.map(|(_, last)| last),
            }),
            trigger: fire.trigger,
            // A point that is aimed at may lie further off than any that a game can send.
            aim_point: space.optional("the aim point", look.point).ok().flatten(),
            velocity: space.optional("the way", movement.direction)?.unwrap_or_default()
                * movement.speed,
            route,
            link: movement.link.map(|link| lower(link.kind())),
            blind: mind.blind,
            contacts: contacts.filter_map(contact).collect(),
            hidden: mind.hidden.iter().filter_map(|&id| tick.index_of(id)).collect(),
            heard: mind.sounds.iter().map(heard).collect(),
            hurts: mind.hurts.iter().map(|hurt| (hurt.amount, hurt.direction.map(point))).collect(),
            notices: own_notices
                .filter_map(|notice| notice.text.strip_prefix(&subject))
                .map(str::to_owned)
                .collect(),
        })
    }
}

impl History {
    fn new(tick: &Tick, intent: &pb::Intent, mind: &Mind, before: Option<Self>) -> Self {
        let now = tick.moment.time;
        let status = intent.status.unwrap_or_default();
        let state = name(status.state().as_str_name(), "STATE_", &intent.state_name);
        let doing = (intent.life, state, reason(status.reason(), &intent.reason_name));
        let sighting = intent.fire.and_then(|fire| fire.target).and_then(|id| {
            let is_perceived = mind.contacts.contains(&id)
                || mind.sounds.iter().any(|sound| sound.source == Some(id));
            let place =
                tick.index_of(id).filter(|_| is_perceived).map(|at| tick.entities[at].shape.feet);
            let earlier = || before.as_ref()?.sighting.filter(|&(known, _)| known == id);
            place.map(|place| (id, (place, now))).or_else(earlier)
        });
        let since =
            before.filter(|before| before.doing == doing).map_or(now, |before| before.since);
        Self { doing, since, sighting }
    }
}
