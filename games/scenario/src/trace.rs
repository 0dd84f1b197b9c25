//! The record of a run: a line for each living actor at each tick, and one for each event.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_arena::{Actor, Arena, Attempt, EventKind, Stance, Weapon};
use hindbrain_sdk::pb;
use serde::Serialize;

use crate::{Named, Open, cast::Cast, direction::asker};

/// Serialises as one flat object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Line {
    Actor(ActorLine),
    Event(EventLine),
}

/// A body at time `t`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ActorLine {
    pub t: f64,
    pub actor: Arc<str>,
    /// Its feet.
    pub at: Vec3,
    pub aim: Vec3,
    pub health: f32,
    #[serde(flatten)]
    pub bot: Option<BotLine>,
    /// The one in its hand.
    pub weapon: Option<Weapon>,
    pub velocity: Vec3,
    pub airborne: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub stance: Stance,
    #[serde(skip_serializing_if = "is_default")]
    pub sights: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub reloading: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub magazine: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub heat: Option<f32>,
    #[serde(skip_serializing_if = "is_default")]
    pub using: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub piloted: bool,
    /// Metres covered on the level so far, without teleports.
    #[serde(skip)]
    pub walked_m: f64,
}

/// The intent that answers the tick at `t`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct BotLine {
    pub state: Option<Open<pb::State>>,
    pub target: Option<Arc<str>>,
    pub reason: Option<Open<pb::Reason>>,
    /// The velocity wanted.
    pub r#move: Vec3,
    pub trigger: bool,
    pub withheld: Option<Open<pb::Reason>>,
    pub ignored_sound: Option<Named<pb::Reason>>,
    pub order_status: Option<Named<pb::OrderStatus>>,
    pub link: Option<Named<pb::LinkKind>>,
    #[serde(skip_serializing_if = "is_default")]
    pub order_progress: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub suspicion: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EventLine {
    pub t: f64,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Shot {
        by: Arc<str>,
        weapon: Weapon,
        from: Vec3,
        direction: Vec3,
        impact: Option<Vec3>,
        #[serde(skip_serializing_if = "Option::is_none")]
        charge: Option<f32>,
        /// Counts the match's shots from 1.
        shot: u64,
    },
    Hit {
        by: Option<Arc<str>>,
        on: Arc<str>,
        damage: f32,
        weapon: Option<Weapon>,
        shot: Option<u64>,
    },
    Death {
        by: Option<Arc<str>>,
        on: Arc<str>,
        weapon: Option<Weapon>,
    },
    Respawn {
        on: Arc<str>,
    },
    Pickup {
        by: Arc<str>,
        item: &'static str,
    },
    Jump {
        by: Arc<str>,
    },
    Link {
        by: Arc<str>,
        id: u32,
    },
    Reload {
        by: Arc<str>,
        refused: bool,
    },
    Use {
        by: Arc<str>,
        refused: bool,
    },
    Action {
        by: Arc<str>,
        action: Arc<str>,
        refused: bool,
    },
    Overheat {
        by: Arc<str>,
    },
    Notice {
        on: Option<Arc<str>>,
        kind: Option<Named<pb::NoticeKind>>,
        text: String,
    },
    BotEvent {
        by: Arc<str>,
        kind: Option<Named<pb::BotEventKind>>,
        on: Option<Arc<str>>,
        place: Vec3,
        speaks: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        result: Option<Named<pb::CommandResult>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        action: Option<Arc<str>>,
    },
    Answer {
        by: Arc<str>,
        status: Option<Named<pb::AnswerStatus>>,
        place: Option<Vec3>,
        length: f32,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        contacts: Vec<Contact>,
    },
    Rating {
        rating: f32,
    },
}

/// An enemy that a bot knows of.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contact {
    pub actor: Option<Arc<str>>,
    pub how: Option<Named<pb::ContactKind>>,
    pub t: f64,
    pub likeliest: Vec3,
}

/// Adds the lines of the tick that `intents` answers, which is the arena's present one.
pub(crate) fn record_tick(
    trace: &mut Vec<Line>,
    arena: &Arena,
    intents: &pb::Intents,
    cast: &Cast,
) {
    let t = arena.time_s();
    let line = |actor: &Actor| {
        let intent = intents.intents.iter().find(|intent| intent.bot == actor.id());
        let asleep =
            || BotLine { state: Some(Open::Stock(pb::State::Dormant)), ..Default::default() };
        let asleep = intents.dormant.contains(&actor.id()).then(asleep);
        Some(Line::Actor(ActorLine {
            t,
            actor: cast.name_of(actor.id())?,
            at: tidy(actor.feet()),
            aim: tidy(actor.view().direction()),
            health: actor.health(),
            bot: intent.map(|intent| bot_line(intent, arena, cast)).or(asleep),
            weapon: actor.in_hand(),
            velocity: tidy(actor.velocity()),
            airborne: actor.is_airborne(),
            stance: actor.stance(),
            sights: actor.is_sighted(),
            reloading: actor.is_reloading(),
            magazine: actor.magazine(),
            heat: actor.heat(),
            using: actor.is_using(),
            piloted: actor.is_piloted(),
            walked_m: actor.walked_m(),
        }))
    };
    trace.extend(arena.actors().iter().filter(|actor| actor.is_alive()).filter_map(line));
    trace.extend(intents.notices.iter().map(|notice| {
        let event = Event::Notice {
            on: notice.bot.and_then(|id| cast.name_of(id)),
            kind: Named::from_number(notice.kind),
            text: notice.text.clone(),
        };
        Line::Event(EventLine { t, event })
    }));
    let events = intents.events.iter().filter_map(|event| bot_event(event, arena, cast));
    let answers = intents.answers.iter().filter_map(|found| answer(found, arena, cast));
    trace.extend(events.chain(answers).map(|event| Line::Event(EventLine { t, event })));
}

fn bot_event(event: &pb::BotEvent, arena: &Arena, cast: &Cast) -> Option<Event> {
    let ability = event.ability.and_then(|id| cast.actions.get(id as usize));
    Some(Event::BotEvent {
        by: cast.name_of(event.bot)?,
        kind: Named::from_number(event.kind),
        on: event.subject.and_then(|id| cast.name_of(id)),
        place: tidy(arena.read_point(event.place?)),
        speaks: event.speaks,
        result: Named::from_number(event.result),
        action: ability.map(|action| action.name.as_str().into()),
    })
}

fn answer(answer: &pb::Answer, arena: &Arena, cast: &Cast) -> Option<Event> {
    let contact = |it: &pb::KnownEnemy| Contact {
        actor: cast.name_of(it.entity),
        how: Named::from_number(it.how),
        t: it.perceived_s,
        likeliest: tidy(arena.read_point(it.likeliest.unwrap_or_default())),
    };
    Some(Event::Answer {
        by: cast.name_of(asker(answer.id))?,
        status: Named::from_number(answer.status),
        place: answer.point.map(|point| tidy(arena.read_point(point))),
        length: answer.length / arena.units_per_metre(),
        contacts: answer.contacts.iter().map(contact).collect(),
    })
}

fn bot_line(intent: &pb::Intent, arena: &Arena, cast: &Cast) -> BotLine {
    let (status, fire) = (intent.status.unwrap_or_default(), intent.fire.unwrap_or_default());
    let link = intent.r#move.as_ref().and_then(|movement| movement.link);
    BotLine {
        state: Open::new(status.state, &intent.state_name),
        target: fire.target.and_then(|id| cast.name_of(id)),
        reason: Open::new(status.reason, &intent.reason_name),
        r#move: tidy(arena.wanted_velocity(intent)),
        trigger: fire.trigger,
        withheld: Open::new(status.withheld_shot, &intent.withheld_shot_name),
        ignored_sound: Named::from_number(status.ignored_sound),
        order_status: Named::from_number(status.order_status),
        link: link.and_then(|link| Named::from_number(link.kind)),
        order_progress: status.order_progress,
        suspicion: status.suspicion,
    }
}

pub(crate) fn event_line(event: &hindbrain_arena::Event, cast: &Cast) -> Option<Line> {
    let name = |id| cast.name_of(id);
    let line = match event.kind {
        EventKind::Shot { by, weapon, shot, from, direction, impact, charge } => Event::Shot {
            by: name(by)?,
            weapon,
            from: tidy(from),
            direction: tidy(direction),
            impact: impact.map(tidy),
            charge,
            shot,
        },
        EventKind::Hit { by, on, damage, weapon, shot } => {
            Event::Hit { by: by.and_then(name), on: name(on)?, damage, weapon, shot }
        }
        EventKind::Death { by, on, weapon } => {
            Event::Death { by: by.and_then(name), on: name(on)?, weapon }
        }
        EventKind::Respawn { on } => Event::Respawn { on: name(on)? },
        EventKind::Pickup { by, gift } => Event::Pickup { by: name(by)?, item: gift.name() },
        EventKind::Jump { by } => Event::Jump { by: name(by)? },
        EventKind::Link { by, link } => Event::Link { by: name(by)?, id: link },
        EventKind::Overheat { by } => Event::Overheat { by: name(by)? },
        EventKind::Attempt { by, attempt, refused } => match attempt {
            Attempt::Reload => Event::Reload { by: name(by)?, refused },
            Attempt::Use => Event::Use { by: name(by)?, refused },
            Attempt::Action(id) => {
                let action = cast.actions.get(id as usize)?.name.as_str().into();
                Event::Action { by: name(by)?, action, refused }
            }
        },
    };
    Some(Line::Event(EventLine { t: event.time_s, event: line }))
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Rounds away the dust of arithmetic, such as -0.0 and 8.7e-8, which only hinders a reader.
fn tidy(vector: Vec3) -> Vec3 {
    vector.map(|part| ((f64::from(part) * 1e6).round() / 1e6) as f32 + 0.0)
}
