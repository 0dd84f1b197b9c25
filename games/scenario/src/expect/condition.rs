//! What may be true of an actor at one tick.

use std::{fmt, sync::Arc};

use glam::{Vec3, Vec3Swizzles};
use hindbrain_arena::{Stance, Weapon};
use hindbrain_sdk::pb;
use serde::{
    Deserialize, Deserializer,
    de::{
        self, MapAccess, Visitor,
        value::{MapAccessDeserializer, StrDeserializer},
    },
};

use super::{limits::Limits, record::Moment};
use crate::{
    ActorLine, BotLine, Named, Open,
    cast::Role,
    values::{Block, Choice, Degrees, Place},
};

/// Faster than this, in metres a second, a body is moving.
const MOVING_SPEED: f32 = 0.1;
const FACING_WITHIN_DEG: f32 = 15.0;

/// Every key that is given must hold.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of conditions")]
pub(crate) struct Condition {
    state: Option<Choice<Open<pb::State>>>,
    reason: Option<Choice<Open<pb::Reason>>>,
    target: Option<Choice<Arc<str>>>,
    withheld: Option<Choice<Open<pb::Reason>>>,
    ignored_sound: Option<Choice<Named<pb::Reason>>>,
    order_status: Option<Choice<Named<pb::OrderStatus>>>,
    link: Option<Choice<Named<pb::LinkKind>>>,
    trigger: Option<bool>,
    order_progress: Option<Limits>,
    suspicion: Option<Limits>,

    weapon: Option<Choice<Weapon>>,
    health: Option<Limits>,
    moving: Option<bool>,
    speed: Option<Limits>,
    airborne: Option<bool>,
    inside: Option<Block>,
    distance: Option<Distance>,
    facing: Option<Facing>,
    stance: Option<Choice<Stance>>,
    sights: Option<bool>,
    reloading: Option<bool>,
    magazine: Option<Limits>,
    heat: Option<Limits>,
    using: Option<bool>,
    piloted: Option<bool>,

    alive: Option<bool>,
    not: Option<Box<Condition>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Distance {
    to: Place,
    at_least: Option<f64>,
    at_most: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Facing {
    to: Place,
    within_deg: Option<Degrees>,
}

impl Condition {
    pub fn validate(&self, role: &Role) -> Result<(), String> {
        if !(self.asks_of_mind()
            || self.asks_of_body()
            || self.alive.is_some()
            || self.not.is_some())
        {
            return Err("there is no condition here".to_owned());
        }
        if role.spec.bot.as_ref().is_none_or(|bot| bot.mind.is_empty()) {
            self.state.iter().flat_map(Choice::names).try_for_each(Open::check_is_stock)?;
            let mut reasons = self.reason.iter().chain(&self.withheld).flat_map(Choice::names);
            reasons.try_for_each(Open::check_is_stock)?;
        }
        if self.asks_of_mind() && role.spec.bot.is_none() {
            return Err(format!("this is asked of a bot, and {:?} has no profile", role.name()));
        }
        if let Some(distance) = &self.distance {
            Limits::new(distance.at_least, distance.at_most)?;
        }
        self.not.as_ref().map_or(Ok(()), |inner| inner.validate(role))
    }

    /// The actors that it mentions.
    pub fn names(&self) -> Vec<&str> {
        let targets = self.target.iter().flat_map(Choice::names).map(|name| &**name);
        let places = (self.distance.iter().map(|distance| &distance.to))
            .chain(self.facing.iter().map(|facing| &facing.to));
        let inner = self.not.iter().flat_map(|inner| inner.names());
        targets.chain(places.filter_map(Place::name)).chain(inner).collect()
    }

    /// `None` if the actor is dead or away and the condition does not ask whether it is alive.
    pub fn holds(&self, moment: &Moment, actor: &str) -> Option<bool> {
        let line = moment.actor(actor);
        (line.is_some() || self.asks_of_life()).then(|| self.matches(line, moment))
    }

    fn matches(&self, line: Option<&ActorLine>, moment: &Moment) -> bool {
        let bot = line.and_then(|line| line.bot.as_ref());
        self.alive.is_none_or(|alive| alive == line.is_some())
            && bot.map_or(!self.asks_of_mind(), |bot| self.matches_mind(bot))
            && line.map_or(!self.asks_of_body(), |line| self.matches_body(line, moment))
            && self.not.as_ref().is_none_or(|inner| !inner.matches(line, moment))
    }

    fn matches_mind(&self, bot: &BotLine) -> bool {
        Choice::allows(&self.state, bot.state.as_ref())
            && Choice::allows(&self.reason, bot.reason.as_ref())
            && Choice::allows(&self.target, bot.target.as_ref())
            && Choice::allows(&self.withheld, bot.withheld.as_ref())
            && Choice::allows(&self.ignored_sound, bot.ignored_sound.as_ref())
            && Choice::allows(&self.order_status, bot.order_status.as_ref())
            && Choice::allows(&self.link, bot.link.as_ref())
            && self.trigger.is_none_or(|trigger| trigger == bot.trigger)
            && self.order_progress.is_none_or(|limits| limits.allow(bot.order_progress))
            && self.suspicion.is_none_or(|limits| limits.allow(bot.suspicion))
    }

    fn matches_body(&self, line: &ActorLine, moment: &Moment) -> bool {
        let speed = line.velocity.length();
        let offset_to = |place: &Place| match place {
            Place::Point(point) => Some(*point - line.at),
            Place::Actor(name) => moment.actor(name).map(|other| other.at - line.at),
        };
        let is_at = |distance: &Distance| {
            let limits = Limits::new(distance.at_least, distance.at_most).ok();
            limits.zip(offset_to(&distance.to)).is_some_and(|(it, way)| it.allow(way.length()))
        };
        let faces = |facing: &Facing| {
            let within = facing.within_deg.map_or(FACING_WITHIN_DEG, |angle| angle.0).to_radians();
            let off_by = |way: Vec3| {
                libm::atan2f(line.aim.xz().perp_dot(way.xz()), line.aim.xz().dot(way.xz()))
            };
            offset_to(&facing.to).is_some_and(|way| off_by(way).abs() <= within)
        };
        Choice::allows(&self.weapon, line.weapon.as_ref())
            && self.health.is_none_or(|limits| limits.allow(line.health))
            && self.moving.is_none_or(|moving| moving == (speed > MOVING_SPEED))
            && self.speed.is_none_or(|limits| limits.allow(speed))
            && self.airborne.is_none_or(|airborne| airborne == line.airborne)
            && self.inside.is_none_or(|Block(it)| line.at.clamp(it.min, it.max) == line.at)
            && self.distance.as_ref().is_none_or(is_at)
            && self.facing.as_ref().is_none_or(faces)
            && Choice::allows(&self.stance, Some(&line.stance))
            && self.sights.is_none_or(|sights| sights == line.sights)
            && self.reloading.is_none_or(|reloading| reloading == line.reloading)
            && self.magazine.is_none_or(|limits| line.magazine.is_some_and(|it| limits.allow(it)))
            && self.heat.is_none_or(|limits| line.heat.is_some_and(|it| limits.allow(it)))
            && self.using.is_none_or(|using| using == line.using)
            && self.piloted.is_none_or(|piloted| piloted == line.piloted)
    }

    fn asks_of_mind(&self) -> bool {
        self.state.is_some()
            || self.reason.is_some()
            || self.target.is_some()
            || self.withheld.is_some()
            || self.ignored_sound.is_some()
            || self.order_status.is_some()
            || self.link.is_some()
            || self.trigger.is_some()
            || self.order_progress.is_some()
            || self.suspicion.is_some()
    }

    fn asks_of_body(&self) -> bool {
        self.weapon.is_some()
            || self.health.is_some()
            || self.moving.is_some()
            || self.speed.is_some()
            || self.airborne.is_some()
            || self.inside.is_some()
            || self.distance.is_some()
            || self.facing.is_some()
            || self.stance.is_some()
            || self.sights.is_some()
            || self.reloading.is_some()
            || self.magazine.is_some()
            || self.heat.is_some()
            || self.using.is_some()
            || self.piloted.is_some()
    }

    fn asks_of_life(&self) -> bool {
        self.alive.is_some() || self.not.as_ref().is_some_and(|inner| inner.asks_of_life())
    }
}

/// One part of a sequence: a condition, or just the name of a state.
#[derive(Debug)]
pub(crate) struct Stage(pub Condition);

impl<'de> Deserialize<'de> for Stage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Reader;
        impl<'de> Visitor<'de> for Reader {
            type Value = Condition;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a state's name or a table of conditions")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Condition, E> {
                let state = Choice::deserialize(StrDeserializer::<E>::new(name))?;
                Ok(Condition { state: Some(state), ..Default::default() })
            }

            fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Condition, A::Error> {
                Condition::deserialize(MapAccessDeserializer::new(keys))
            }
        }
        deserializer.deserialize_any(Reader).map(Self)
    }
}
