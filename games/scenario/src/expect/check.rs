//! The kinds of check. Judging one gives what was found instead, if it fails.

use std::collections::BTreeSet;

use super::{
    condition::{Condition, Stage},
    count::Count,
    limits::Limits,
    record::{Moment, Window},
    route::Route,
    story::describe,
};
use crate::{
    Event,
    cast::{Cast, Role},
};

#[derive(Debug)]
pub(super) enum Check {
    Sometime(Condition),
    Always(Condition),
    Never(Condition),
    AtEnd(Condition),
    Sequence(Vec<Stage>),
    HitRate(Limits),
    Travelled(Limits),
    TargetSwitches(Limits),
    Route(Route),
    Count(Count),
}

impl Check {
    pub fn validate(&self, role: Option<&Role>, cast: &Cast) -> Result<(), String> {
        self.names().into_iter().try_for_each(|name| cast.find(name).map(drop))?;
        let fault = match (self, role) {
            (Self::Count(count), _) => return count.validate(cast),
            (_, None) => "say which `actor` this is about",
            (Self::Sequence(stages), _) if stages.is_empty() => "the list is empty",
            (Self::Route(route), _) if route.through.is_empty() => "`through` is empty",
            (Self::HitRate(limits), _) if limits.least > 1.0 => "a rate is from 0 to 1",
            (Self::TargetSwitches(_), Some(role)) if role.spec.bot.is_none() => {
                "only a bot has a target"
            }
            (_, Some(role)) => {
                return self.conditions().iter().try_for_each(|it| it.validate(role));
            }
        };
        Err(fault.to_owned())
    }

    /// The actors that it mentions.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Count(count) => count.names(),
            _ => self.conditions().into_iter().flat_map(Condition::names).collect(),
        }
    }

    pub fn judge(&self, window: &Window, actor: &str) -> Result<(), String> {
        let not_so = |moment: &Moment| Err(describe(moment, actor));
        match self {
            Self::Sometime(condition) => match first(window, actor, condition, true)? {
                Some(_) => Ok(()),
                None => Err("that was never so".to_owned()),
            },
            Self::Always(condition) => {
                first(window, actor, condition, false)?.map_or(Ok(()), not_so)
            }
            Self::Never(condition) => first(window, actor, condition, true)?.map_or(Ok(()), not_so),
            Self::AtEnd(condition) => match window.moments.last() {
                Some(last) if condition.holds(last, actor) == Some(true) => Ok(()),
                Some(last) => not_so(last),
                None => Err("no tick falls in that time".to_owned()),
            },
            Self::Sequence(stages) => sequence(window, actor, stages),
            Self::HitRate(limits) => hit_rate(window, actor, *limits),
            Self::Travelled(limits) => {
                let lines = window.lines(actor)?;
                let metres: f64 =
                    lines.windows(2).map(|two| two[1].walked_m - two[0].walked_m).sum();
                within(*limits, metres, format!("it travelled {:.2} m", metres.abs()))
            }
            Self::TargetSwitches(limits) => {
                let lines = window.lines(actor)?;
                let targets = lines.iter().filter_map(|line| line.bot.as_ref()?.target.as_ref());
                let switches = targets.clone().zip(targets.skip(1)).filter(|(a, b)| a != b).count();
                within(*limits, switches as f64, format!("the number of switches was {switches}"))
            }
            Self::Route(route) => route.judge(&window.lines(actor)?),
            Self::Count(count) => count.judge(window),
        }
    }

    fn conditions(&self) -> Vec<&Condition> {
        match self {
            Self::Sometime(it) | Self::Always(it) | Self::Never(it) | Self::AtEnd(it) => vec![it],
            Self::Sequence(stages) => stages.iter().map(|stage| &stage.0).collect(),
            _ => Vec::new(),
        }
    }
}

fn within(limits: Limits, value: f64, found: String) -> Result<(), String> {
    if limits.allow(value) { Ok(()) } else { Err(found) }
}

/// The first tick at which a condition is `wanted`. It is an error if it could never be judged.
fn first<'a>(
    window: &Window<'a>,
    actor: &str,
    condition: &Condition,
    wanted: bool,
) -> Result<Option<&'a Moment<'a>>, String> {
    let mut judged =
        window.moments.iter().filter_map(|it| Some((it, condition.holds(it, actor)?))).peekable();
    if judged.peek().is_none() {
        return Err(format!("{actor} was not alive in that time"));
    }
    Ok(judged.find(|&(_, holds)| holds == wanted).map(|(moment, _)| moment))
}

fn sequence(window: &Window, actor: &str, stages: &[Stage]) -> Result<(), String> {
    let mut moments = window.moments.iter();
    let mut since = String::new();
    for (number, Stage(condition)) in (1..).zip(stages) {
        let reached = moments.find(|moment| condition.holds(moment, actor) == Some(true));
        let reached = reached.ok_or_else(|| format!("part {number} never came{since}"))?;
        since = format!(" after part {number} at {:.2} s", reached.t);
    }
    Ok(())
}

fn hit_rate(window: &Window, actor: &str, limits: Limits) -> Result<(), String> {
    let landed: BTreeSet<u64> = (window.events_onward.iter())
        .filter_map(|line| match &line.event {
            Event::Hit { on, shot, .. } if **on != *actor => *shot,
            _ => None,
        })
        .collect();
    let fired: Vec<u64> = (window.events.iter())
        .filter_map(|line| match &line.event {
            Event::Shot { by, shot, .. } if **by == *actor => Some(*shot),
            _ => None,
        })
        .collect();
    if fired.is_empty() {
        return Err("it fired no shot".to_owned());
    }
    let (hits, shots) = (fired.iter().filter(|shot| landed.contains(shot)).count(), fired.len());
    within(limits, hits as f64 / shots as f64, format!("{hits} of its {shots} shots hit"))
}
