//! Finds the signs of a game that is wrongly integrated.
//!
//! Each check gathers evidence until it has enough to judge by, says what is wrong if anything is,
//! and then costs nothing. No check changes what a bot does.

mod arms;
mod body_size;
mod clock;
mod evidence;
mod footing;
mod motion;
mod shots;
mod stepping;
mod turning;

use hindbrain_model::{Decision, Inquiry, Notice, NoticeKind, Rules, Tick};
use serde::{Deserialize, Serialize};

/// One match's checks.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct IntegrationChecks {
    clock: clock::Clock,
    footing: footing::Footing,
    motion: motion::Motion,
    turning: turning::Turning,
    elevation: turning::Elevation,
    facing: turning::Facing,
    shots: shots::Shots,
    arms: arms::Arms,
    stepping: stepping::Stepping,
    has_seen_bots: bool,
    told: Vec<NoticeKind>,
}

impl IntegrationChecks {
    /// The geometry queries that the checks need this tick. Nearly always none.
    pub fn questions(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        decisions: &[Decision],
    ) -> Vec<Inquiry> {
        let mut inquiries = self.footing.questions(tick);
        inquiries.extend(self.stepping.question(rules, tick, decisions));
        inquiries
    }

    /// `decisions` has one for each of the tick's bots. Each kind of notice is given once.
    pub fn examine(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        decisions: &[Decision],
        answered: &[Inquiry],
    ) -> Vec<Notice> {
        let mut found = Vec::new();
        if !self.has_seen_bots {
            self.has_seen_bots = !tick.bots.is_empty();
            found.extend(body_size::examine(tick));
        }
        found.extend(self.clock.examine(rules, tick.moment));
        let probe = answered.last().filter(|it| stepping::Stepping::is_probe(it));
        let footings = &answered[..answered.len() - usize::from(probe.is_some())];
        found.extend(self.footing.examine(footings));
        found.extend(self.motion.examine(tick, decisions));
        found.extend(self.facing.examine(tick, decisions));
        found.extend(self.turning.examine(tick, decisions));
        found.extend(self.elevation.examine(tick, decisions));
        found.extend(self.arms.examine(rules, tick));
        found.extend(probe.and_then(|probe| self.stepping.examine(probe)));
        self.shots.examine(rules, tick, decisions, &mut found);
        found.retain(|notice| {
            let is_new = !self.told.contains(&notice.kind);
            self.told.extend(is_new.then_some(notice.kind));
            is_new
        });
        found
    }
}
