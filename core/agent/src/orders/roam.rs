//! Roaming: heading for wherever an enemy was last heard of, and otherwise anywhere.

use std::f32::consts::TAU;

use glam::Vec3;
use hindbrain_model::{Goal, Time, View};
use serde::{Deserialize, Serialize};

use crate::{
    locomotion::{Destination, Locomotion, Progress},
    memory::Memory,
    situation::Situation,
    squad::Squad,
};

/// The least time for which a goal is kept when a rumour comes.
const COMMITMENT_S: f32 = 3.0;
/// How long a bot with no route at all walks in one direction.
const GROPE_S: f32 = 0.8;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Roam {
    goal: Option<(Goal, Time)>,
    /// Goals in a row that had no route.
    failures: u32,
    /// The mate to keep up with in this tick, and how far short to stop.
    company: Option<(Vec3, f32)>,
    /// When there was last no way to that mate.
    cut_off_at: Option<Time>,
}

impl Roam {
    /// The rest follow the point man, who goes back for them if it is left alone.
    pub fn keep_company(&mut self, situation: &Situation, squad: &Squad) {
        let spread = situation.tuning.squad_spread_m;
        let slack = if self.company.is_some() { spread } else { 2.0 * spread };
        let is_far = |place: &Vec3| place.distance(situation.feet()) > slack;
        let leader = squad.point_man(situation).map(|mate| mate.shape.feet);
        self.company = leader.or_else(|| squad.nearest(situation).filter(is_far)).map(|place| {
            let stop_short = spread * situation.random.named("file").between(0.25, 0.5);
            // It stops well short, so a mate that has moved a little needs no new route.
            let kept = self.company.filter(|(old, _)| old.distance(place) < stop_short);
            kept.unwrap_or((place, stop_short))
        });
    }

    pub fn step(
        &mut self,
        situation: &Situation,
        locomotion: &mut Locomotion,
        memory: &mut Memory,
    ) -> Option<View> {
        match self.company.filter(|_| !situation.is_within(COMMITMENT_S, self.cut_off_at)) {
            Some((place, stop_short)) => {
                let destination =
                    Destination { stop_short, ..Destination::new(Goal::Point(place)) };
                let progress = locomotion.go(situation, destination);
                let is_cut_off = matches!(progress, Progress::Short | Progress::Impossible);
                (self.goal, self.cut_off_at) = (None, is_cut_off.then_some(situation.now));
            }
            None => self.wander(situation, locomotion, memory),
        }
        let ahead = View::towards(
            locomotion.outlook(situation)? + Vec3::Y * situation.body.eye_height - situation.eye(),
        );
        let sweep = 0.3 * situation.random.named("scan").wander(situation.now / 0.9);
        Some(View { yaw: ahead.yaw + sweep, elevation: ahead.elevation / 2.0 })
    }

    fn wander(&mut self, situation: &Situation, locomotion: &mut Locomotion, memory: &mut Memory) {
        let is_committed =
            self.goal.is_some_and(|(_, since)| situation.since(since) < COMMITMENT_S);
        let is_news = |&mut (place, when): &mut (Vec3, Time)| {
            situation.since(when) < situation.tuning.rumour_s
                && place.distance(situation.feet()) > 6.0
        };
        if !is_committed && let Some((place, _)) = memory.rumour.take_if(is_news) {
            self.goal = Some((Goal::Point(place), situation.now));
        }
        let anywhere = || (Goal::Anywhere(situation.roll("roam").bits()), situation.now);
        let (goal, since) = *self.goal.get_or_insert_with(anywhere);

        match locomotion.go(situation, Destination { stop_short: 0.0, ..Destination::new(goal) }) {
            Progress::Planning => {}
            Progress::Impossible
                if self.failures >= 2
                    && situation.order.bounds.is_none()
                    && situation.since(since) < GROPE_S =>
            {
                let heading =
                    View::level(situation.random.named("grope").with(since.to_bits()).unit() * TAU);
                locomotion.grope(heading.direction() * situation.me.top_speed);
            }
            Progress::Impossible if self.failures >= 2 && situation.since(since) < GROPE_S => {}
            Progress::Impossible => (self.goal, self.failures) = (None, self.failures + 1),
            // It need not stop, since anywhere will do.
            _ if locomotion.remaining(situation) < 2.0 && situation.since(since) > 0.5 => {
                locomotion.go(situation, Destination::new(self.goal.insert(anywhere()).0));
            }
            _ => self.failures = 0,
        }
    }
}
