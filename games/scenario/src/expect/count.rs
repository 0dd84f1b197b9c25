//! Counting events.

use std::sync::Arc;

use hindbrain_arena::Weapon;
use hindbrain_sdk::pb;
use serde::Deserialize;

use super::{limits::Limits, record::Window};
use crate::{Event, Named, cast::Cast, values::Choice};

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
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Count {
    event: Sort,
    by: Option<Choice<Arc<str>>>,
    on: Option<Choice<Arc<str>>>,
    weapon: Option<Choice<Weapon>>,
    kind: Option<Choice<Named<pb::NoticeKind>>>,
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
        let filters: [(&str, bool, &[Sort]); 8] = [
            (
                "by",
                self.by.is_some(),
                &[Shot, Hit, Death, Pickup, Jump, Link, Reload, Use, Action, Overheat],
            ),
            ("on", self.on.is_some(), &[Hit, Death, Respawn, Notice]),
            ("weapon", self.weapon.is_some(), &[Shot, Hit, Death]),
            ("kind", self.kind.is_some(), &[Notice]),
            ("charge", self.charge.is_some(), &[Shot]),
            ("damage", self.damage.is_some(), &[Hit]),
            ("action", self.action.is_some(), &[Action]),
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
        };
        let went_so = |refused: &bool| self.refused.is_none_or(|wanted| wanted == *refused);
        let details = match event {
            Event::Shot { charge, .. } => {
                self.charge.is_none_or(|limits| charge.is_some_and(|charge| limits.allow(charge)))
            }
            Event::Hit { damage, .. } => self.damage.is_none_or(|limits| limits.allow(*damage)),
            Event::Notice { kind, .. } => Choice::allows(&self.kind, kind.as_ref()),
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
