//! The rules, and the list of their violations.

use std::collections::BTreeMap;

use super::Case;
use crate::referee::{
    report::{Counts, Fairness, HumanLimits, Incident, Violation, count, rounded},
    view::in_metres,
};

/// A violation that goes on with no longer break than this is listed once.
const SPELL_MS: i32 = 1000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    LineOfSight,
    FieldOfView,
    Invisibility,
    Hearing,
    Callout,
    Feeling,
    Grant,
    TurnRate,
    Reaction,
    ShotBeforeView,
    FollowsSwerve,
    FollowsHidden,
}

impl Rule {
    fn name(self) -> &'static str {
        match self {
            Self::LineOfSight => "line_of_sight",
            Self::FieldOfView => "field_of_view",
            Self::Invisibility => "invisibility",
            Self::Hearing => "hearing",
            Self::Callout => "callout",
            Self::Feeling => "feeling",
            Self::Grant => "grant",
            Self::TurnRate => "turn_rate",
            Self::Reaction => "reaction",
            Self::ShotBeforeView => "shot_before_view",
            Self::FollowsSwerve => "follows_swerve",
            Self::FollowsHidden => "follows_hidden",
        }
    }
}

pub struct Record {
    pub limits: HumanLimits,
    names: Vec<String>,
    /// When each bot last broke each rule about each entity.
    broken_ms: BTreeMap<(usize, Rule, usize), i32>,
    violations: Vec<Violation>,
}

impl Record {
    pub fn new(names: &[String]) -> Self {
        Self {
            limits: HumanLimits::default(),
            names: names.to_vec(),
            broken_ms: BTreeMap::new(),
            violations: Vec::new(),
        }
    }

    pub fn is_breaking(&self, case: Case, rule: Rule, subject: usize) -> bool {
        let last_ms = self.broken_ms.get(&(case.slot, rule, subject));
        last_ms.is_some_and(|last_ms| case.frame.now_ms - last_ms <= SPELL_MS)
    }

    /// `what` follows the name of the entity that it is about. True if this starts a spell.
    pub fn charge(&mut self, case: Case, rule: Rule, subject: usize, what: &str) -> bool {
        let is_new = !self.is_breaking(case, rule, subject);
        self.broken_ms.insert((case.slot, rule, subject), case.frame.now_ms);
        if is_new {
            let mut incident = self.incident(case, subject);
            incident.what = format!("{}: {what}", incident.what);
            self.violations.push(Violation { rule: rule.name().to_owned(), incident });
        }
        is_new
    }

    pub fn incident(&self, case: Case, subject: usize) -> Incident {
        Incident {
            t: f64::from(case.frame.now_ms) / 1000.0,
            name: self.names[case.slot].clone(),
            what: self.names.get(subject).map_or(format!("entity {subject}"), String::clone),
            place: Some(in_metres(case.me.feet())),
        }
    }

    pub fn finish(self, began_ms: i32) -> Fairness {
        let Self { limits: mut human_limits, violations: mut violation_places, .. } = self;
        let mut violations_by_rule = Counts::new();
        violation_places.iter().for_each(|it| count(&mut violations_by_rule, &it.rule));
        let incidents = violation_places.iter_mut().map(|it| &mut it.incident);
        for incident in incidents.chain(&mut human_limits.without_line_places) {
            incident.t = rounded(incident.t - f64::from(began_ms) / 1000.0);
        }
        let violations = violation_places.len() as u64;
        Fairness { human_limits, violations, violations_by_rule, violation_places }
    }
}

pub fn raise(record: &mut Option<f64>, value: f32) {
    *record = Some(record.unwrap_or(0.0).max(rounded(value.into())));
}
