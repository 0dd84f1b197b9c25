//! `[[expect]]` entries: reading them, and judging a trace by them.

mod check;
mod condition;
mod count;
mod limits;
mod record;
mod route;
mod story;

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::Deserialize;
use toml::Spanned;

pub(crate) use self::record::Record;
use self::{
    check::Check,
    condition::{Condition, Stage},
    count::Count,
    limits::Limits,
    route::Route,
};
use crate::{Error, cast::Cast, error::place, source::Source, values::Period};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExpectEntry {
    actor: Option<Spanned<Arc<str>>>,
    during: Option<Spanned<Period>>,
    because: Option<String>,

    sometime: Option<Spanned<Condition>>,
    always: Option<Spanned<Condition>>,
    never: Option<Spanned<Condition>>,
    at_end: Option<Spanned<Condition>>,
    sequence: Option<Spanned<Vec<Stage>>>,
    hit_rate: Option<Spanned<Limits>>,
    travelled: Option<Spanned<Limits>>,
    target_switches: Option<Spanned<Limits>>,
    route: Option<Spanned<Route>>,
    count: Option<Spanned<Count>>,
}

/// One check of one entry.
#[derive(Debug)]
pub(crate) struct Expectation {
    line: usize,
    /// The check as the file has it.
    text: String,
    actor: Option<Arc<str>>,
    during: Range<f64>,
    because: Option<String>,
    check: Check,
}

/// An expectation that was not met. Its `Display` is the whole message, on several lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub file: PathBuf,
    pub line: usize,
    pub expected: String,
    pub because: Option<String>,
    pub found: String,
    /// What the bots concerned did, and why, one change to a line.
    pub story: Vec<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: expected {}", place(&self.file, Some(self.line)), self.expected)?;
        if let Some(because) = &self.because {
            write!(formatter, "\n  because {because}")?;
        }
        write!(formatter, "\n  but {}", self.found)?;
        self.story.iter().try_for_each(|line| write!(formatter, "\n    {line}"))
    }
}

pub(crate) fn read(
    entries: Vec<Spanned<ExpectEntry>>,
    cast: &Cast,
    seconds: f64,
    source: &Source,
) -> Result<Vec<Expectation>, Error> {
    let mut expectations = Vec::new();
    for entry in entries {
        let (span, mut entry) = (entry.span(), entry.into_inner());
        if let Some(late) = entry.during.as_ref().filter(|it| it.get_ref().0.start > seconds) {
            return Err(source.fault(late.span(), "this period starts after the scenario ends"));
        }
        let find = |name: &Spanned<Arc<str>>| {
            cast.find(name.get_ref()).map_err(|cause| source.fault(name.span(), cause))
        };
        let role = entry.actor.as_ref().map(find).transpose()?;
        let checks = entry.take_checks();
        match &checks[..] {
            [] => return Err(source.fault(span, "this entry expects nothing")),
            [(_, _, Check::Count(_))] if role.is_some() => {
                return Err(source.fault(span, "`count` takes `by` or `on`, not an `actor`"));
            }
            _ => {}
        }
        for (key, span, check) in checks {
            let refuse = |cause| source.fault(span.clone(), format!("`{key}`: {cause}"));
            check.validate(role, cast).map_err(refuse)?;
            expectations.push(Expectation {
                line: source.line(span.clone()),
                text: format!("{key} = {}", source.quote(span)),
                actor: role.map(|role| Arc::clone(role.name())),
                during: Period::or_always(entry.during.clone().map(Spanned::into_inner)),
                because: entry.because.clone(),
                check,
            });
        }
    }
    Ok(expectations)
}

impl ExpectEntry {
    fn take_checks(&mut self) -> Vec<(&'static str, Range<usize>, Check)> {
        macro_rules! given {
            ($($key:ident => $check:ident),*) => {
                [$(self.$key.take().map(|value| {
                    (stringify!($key), value.span(), Check::$check(value.into_inner()))
                })),*]
            };
        }
        let checks = given![
            sometime => Sometime, always => Always, never => Never, at_end => AtEnd,
            sequence => Sequence, hit_rate => HitRate, travelled => Travelled,
            target_switches => TargetSwitches, route => Route, count => Count
        ];
        checks.into_iter().flatten().collect()
    }
}

impl Expectation {
    pub fn failure(&self, record: &Record, file: &Path) -> Option<Failure> {
        let actor = self.actor.as_deref().unwrap_or_default();
        let found = self.check.judge(&record.window(&self.during), actor).err()?;
        let mut expected = self.text.clone();
        if self.actor.is_some() && !matches!(self.check, Check::Count(_)) {
            expected = format!("of {actor} {expected}");
        }
        if self.during.end.is_finite() {
            expected += &format!(" from {} s to {} s", self.during.start, self.during.end);
        }
        let mut concerned = self.check.names();
        concerned.extend(self.actor.as_deref());
        Some(Failure {
            file: file.to_owned(),
            line: self.line,
            expected,
            because: self.because.clone(),
            found,
            story: story::tell(record, &concerned),
        })
    }
}
