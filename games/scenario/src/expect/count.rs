//! Counting events.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_arena::Weapon;
use hindbrain_sdk::pb;
use serde::Deserialize;

use super::{limits::Limits, record::Window};
use crate::{
    Event, Named,
    cast::Cast,
    values::{Block, Choice},
};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Sort {
    Shot,
    Hit,
    Death,
    Respawn,
    Pickup,
    Jump,
    Link,
    Notice,
    Reload,
    Use,
    Action,
    Overheat,
    BotEvent,
    Answer,
    Rating,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Count {
    event: Sort,
    by: Option<Choice<Arc<str>>>,
    on: Option<Choice<Arc<str>>>,
    weapon: Option<Choice<Weapon>>,
    /// Of a notice or of a bot's event.
    kind: Option<Choice<String>>,
    result: Option<Choice<Named<pb::CommandResult>>>,
    speaks: Option<bool>,
    status: Option<Choice<Named<pb::AnswerStatus>>>,
    length: Option<Limits>,
    inside: Option<Block>,
    charge: Option<Limits>,
    damage: Option<Limits>,
    action: Option<Choice<Arc<str>>>,
    refused: Option<bool>,
    at_least: Option<u32>,
    at_most: Option<u32>,
}

impl Count {
    /// A filter that its event cannot have would count nothing, and so pass `at_most` by mistake.
    pub fn validate(&self, cast: &Cast) -> Result<(), String> {
        use Sort::*;
        self.action.iter().flat_map(Choice::names).try_for_each(|it| cast.action(it).map(drop))?;
        for kind in self.kind.iter().flat_map(Choice::names) {
            match self.event {
                BotEvent => drop(kind.parse::<Named<pb::BotEventKind>>()?),
                _ => drop(kind.parse::<Named<pb::NoticeKind>>()?),
            }
        }
        let filters: [(&str, bool, &[Sort]); 13] = [
            ("result", self.result.is_some(), &[BotEvent]),
            ("speaks", self.speaks.is_some(), &[BotEvent]),
            ("status", self.status.is_some(), &[Answer]),
            ("length", self.length.is_some(), &[Answer]),
            ("inside", self.inside.is_some(), &[BotEvent, Answer]),
            (
                "by",
                self.by.is_some(),
                &[
                    Shot, Hit, Death, Pickup, Jump, Link, Reload, Use, Action, Overheat, BotEvent,
                    Answer,
                ],
            ),
            ("on", self.on.is_some(), &[Hit, Death, Respawn, Notice, BotEvent]),
            ("weapon", self.weapon.is_some(), &[Shot, Hit, Death]),
            ("kind", self.kind.is_some(), &[Notice, BotEvent]),
            ("charge", self.charge.is_some(), &[Shot]),
            ("damage", self.damage.is_some(), &[Hit]),
            ("action", self.action.is_some(), &[Action, BotEvent]),
            ("refused", self.refused.is_some(), &[Reload, Use, Action]),
        ];
        match filters.iter().find(|(_, given, sorts)| *given && !sorts.contains(&self.event)) {
            Some((key, ..)) => Err(format!("this kind of event has no `{key}`")),
            None => self.limits().map(drop),
        }
    }

    pub fn names(&self) -> Vec<&str> {
        self.by.iter().chain(&self.on).flat_map(Choice::names).map(|name| &**name).collect()
    }

    pub fn judge(&self, window: &Window) -> Result<(), String> {
        let times: Vec<_> =
            window.events.iter().filter(|it| self.matches(&it.event)).map(|it| it.t).collect();
        if self.limits()?.allow(times.len() as f64) {
            return Ok(());
        }
        Err(match times[..] {
            [] => "there were none".to_owned(),
            [only] => format!("there was one, at {only:.2} s"),
            [first, .., last] => {
                format!("there were {}, from {first:.2} s to {last:.2} s", times.len())
            }
        })
    }

    fn limits(&self) -> Result<Limits, String> {
        let at_least = self.at_least.or(self.at_most.is_none().then_some(1));
        Ok(Limits::new(at_least.map(f64::from), self.at_most.map(f64::from))?)
    }

    fn matches(&self, event: &Event) -> bool {
        let (sort, by, on, weapon) = match event {
            Event::Shot { by, weapon, .. } => (Sort::Shot, Some(by), None, Some(*weapon)),
            Event::Hit { by, on, weapon, .. } => (Sort::Hit, by.as_ref(), Some(on), *weapon),
            Event::Death { by, on, weapon } => (Sort::Death, by.as_ref(), Some(on), *weapon),
            Event::Respawn { on } => (Sort::Respawn, None, Some(on), None),
            Event::Pickup { by, .. } => (Sort::Pickup, Some(by), None, None),
            Event::Jump { by } => (Sort::Jump, Some(by), None, None),
            Event::Link { by, .. } => (Sort::Link, Some(by), None, None),
            Event::Notice { on, .. } => (Sort::Notice, None, on.as_ref(), None),
            Event::Reload { by, .. } => (Sort::Reload, Some(by), None, None),
            Event::Use { by, .. } => (Sort::Use, Some(by), None, None),
            Event::Action { by, .. } => (Sort::Action, Some(by), None, None),
            Event::Overheat { by } => (Sort::Overheat, Some(by), None, None),
            Event::BotEvent { by, on, .. } => (Sort::BotEvent, Some(by), on.as_ref(), None),
            Event::Answer { by, .. } => (Sort::Answer, Some(by), None, None),
            Event::Rating { .. } => (Sort::Rating, None, None, None),
        };
        let went_so = |refused: &bool| self.refused.is_none_or(|wanted| wanted == *refused);
        let is_inside = |place: Option<Vec3>| {
            let holds = |Block(it), at: Vec3| at.cmpge(it.min).all() && at.cmple(it.max).all();
            self.inside.is_none_or(|block| place.is_some_and(|at| holds(block, at)))
        };
        let details = match event {
            Event::Shot { charge, .. } => {
                self.charge.is_none_or(|limits| charge.is_some_and(|charge| limits.allow(charge)))
            }
            Event::Hit { damage, .. } => self.damage.is_none_or(|limits| limits.allow(*damage)),
            Event::Notice { kind, .. } => {
                Choice::allows(&self.kind, kind.map(|it| it.to_string()).as_ref())
            }
            Event::BotEvent { kind, place, speaks, result, action, .. } => {
                Choice::allows(&self.kind, kind.map(|it| it.to_string()).as_ref())
                    && Choice::allows(&self.result, result.as_ref())
                    && Choice::allows(&self.action, action.as_ref())
                    && self.speaks.is_none_or(|wanted| wanted == *speaks)
                    && is_inside(Some(*place))
            }
            Event::Answer { status, place, length, .. } => {
                Choice::allows(&self.status, status.as_ref())
                    && self.length.is_none_or(|limits| limits.allow(*length))
                    && is_inside(*place)
            }
            Event::Reload { refused, .. } | Event::Use { refused, .. } => went_so(refused),
            Event::Action { action, refused, .. } => {
                went_so(refused) && Choice::allows(&self.action, Some(action))
            }
            _ => true,
        };
        sort == self.event
            && details
            && Choice::allows(&self.by, by)
            && Choice::allows(&self.on, on)
            && Choice::allows(&self.weapon, weapon.as_ref())
    }
}
