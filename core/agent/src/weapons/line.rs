//! Finding a mark on the target that has a clear line from the muzzle.
//!
//! The eye may see what the muzzle cannot. When the chosen mark is blocked, every other is tried.

use glam::Vec3;
use hindbrain_model::{Answers, Handle, Part, Questions, Time, Trace, View, Weapon};
use serde::{Deserialize, Serialize};

use super::{
    Objection,
    ballistics::{Mark, Solution},
    prediction::Belief,
};
use crate::{memory::Track, situation::Situation};

/// How often the other marks are tried while the best is blocked.
const RETRY_S: f32 = 0.09;
const BLOCKED_S: f32 = 0.15;
const ARC_SEGMENTS: usize = 4;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct LineOfFire {
    /// The mark to use in place of the best one.
    fallback: Option<Mark>,
    was_blocked: bool,
    tried_at: Option<Time>,
    /// Since when no mark at all has been clear.
    blocked_since: Option<Time>,
    asked: Option<Asked>,
    /// The other marks that this tick tries, each with no trace if it falls short.
    others: Vec<(Mark, Option<Handle<Trace>>)>,
    /// Where the last shot that it checked would be stopped. No decision reads it.
    #[serde(skip)]
    pub obstruction: Option<Vec3>,
}

/// Which of this tick's traces are about what.
#[derive(Clone, Serialize, Deserialize)]
struct Asked {
    aim: Handle<Trace>,
    /// Those traces, if the bot is watched.
    #[serde(skip)]
    path: Vec<Trace>,
    /// The trace of the first few metres of the real shot, and where those run.
    backblast: Option<(Handle<Trace>, Vec3, Vec3)>,
    point: Vec3,
    /// The target is within reach, and this mark on it is not.
    falls_short: bool,
}

/// From the best to the worst.
fn marks(
    situation: &Situation,
    weapon: Option<&Weapon>,
    target: &Track,
    belief: &Belief,
) -> impl Iterator<Item = Mark> + use<> {
    let exposed = target.exposed;
    let weak_spot = situation.percept.traits_of(target.id).and_then(|traits| traits.aim_point);
    let splashes = weapon.is_some_and(|weapon| weapon.splash_radius > 1.0);
    let is_below = belief.after(0.0).feet.y < situation.eye().y - 0.7;
    let feet = splashes
        && is_below
        && !belief.is_airborne()
        && exposed.has(Part::LeftFoot)
        && exposed.has(Part::RightFoot);
    let leads =
        weapon.is_some_and(|weapon| weapon.projectile_speed > 0.0) && belief.velocity != Vec3::ZERO;
    (weak_spot.map(Mark::Spot).into_iter())
        .chain(feet.then_some(Mark::Feet))
        .chain(exposed.iter().map(Mark::Part))
        .chain((leads && exposed.has(Part::Centre)).then_some(Mark::Unled))
}

impl LineOfFire {
    pub fn forget(&mut self) {
        self.others.clear();
        *self = Self { others: std::mem::take(&mut self.others), ..Self::default() };
    }

    pub fn is_blocked(&self, situation: &Situation) -> bool {
        self.blocked_since.is_some_and(|since| situation.since(since) >= BLOCKED_S)
    }

    pub fn choose_mark(
        &mut self,
        situation: &Situation,
        weapon: Option<&Weapon>,
        target: &Track,
        belief: &Belief,
    ) -> Mark {
        self.fallback = self.fallback.filter(|&fallback| {
            marks(situation, weapon, target, belief).any(|mark| mark == fallback)
        });
        self.fallback
            .or_else(|| marks(situation, weapon, target, belief).next())
            .unwrap_or(Mark::Part(Part::Centre))
    }

    pub fn ask(
        &mut self,
        situation: &Situation,
        weapon: &Weapon,
        solution: &Solution,
        (target, belief): (&Track, &Belief),
        view: View,
        questions: &mut Questions,
    ) {
        let first = questions.traces.len();
        let aim = trace(situation, weapon, solution, questions);
        let is_watched = situation.percept.brief.is_watched;
        let path = if is_watched { questions.traces[first..].to_vec() } else { Vec::new() };
        let backblast = (weapon.splash_radius > 0.0
            && situation.me.ready_in <= situation.moment.delay + 2.0 * situation.tick)
            .then(|| {
                let from = situation.firing_eye() + view.to_world(situation.me.muzzle);
                let launch = View { elevation: view.elevation + weapon.loft, ..view }.direction();
                let to = from
                    + launch * (weapon.safe_distance() + 1.0).min(from.distance(solution.point));
                (
                    questions.ask(Trace { from, to, radius: weapon.projectile_radius + 0.1 }),
                    from,
                    to,
                )
            });
        let is_in_reach = situation.gap_to(&target.shape) < weapon.range;
        let falls_short =
            |it: &Solution| is_in_reach && it.muzzle.distance(it.point) > weapon.range;
        self.others.clear();
        if (self.was_blocked || self.fallback.is_some())
            && !situation.is_within(RETRY_S, self.tried_at)
        {
            self.tried_at = Some(situation.now);
            for mark in marks(situation, Some(weapon), target, belief) {
                let other = Solution::new(situation, Some(weapon), belief, mark);
                let traces =
                    (!falls_short(&other)).then(|| trace(situation, weapon, &other, questions));
                self.others.push((mark, traces));
            }
        }
        let (point, falls_short) = (solution.point, falls_short(solution));
        self.asked = Some(Asked { aim, path, backblast, point, falls_short });
    }

    /// Where the shot would land, or why it should not be fired.
    pub fn conclude(
        &mut self,
        situation: &Situation,
        answers: &Answers,
    ) -> Result<Vec3, Objection> {
        let asked = self
            .asked
            .take()
            .filter(|asked| answers.get_all(asked.aim).is_some())
            .ok_or(Objection::NoGeometry)?;
        let is_clear = |&traces: &Handle<Trace>| {
            answers.get_all(traces).is_some_and(|reaches| reaches.iter().all(|&reach| reach >= 1.0))
        };
        self.was_blocked = asked.falls_short || !is_clear(&asked.aim);
        self.obstruction = (asked.path.iter().zip(answers.get_all(asked.aim).unwrap_or_default()))
            .find(|(_, reach)| **reach < 1.0)
            .map(|(trace, &reach)| trace.from.lerp(trace.to, reach));
        if !self.was_blocked {
            self.blocked_since = None;
        }
        if !self.others.is_empty() {
            let first_clear =
                self.others.iter().position(|(_, traces)| traces.as_ref().is_some_and(is_clear));
            self.fallback =
                first_clear.filter(|&index| index > 0).map(|index| self.others[index].0);
            self.blocked_since =
                self.blocked_since.or(Some(situation.now)).filter(|_| first_clear.is_none());
        }
        if self.was_blocked {
            return Err(if asked.falls_short {
                Objection::OutOfRange
            } else {
                Objection::LineBlocked
            });
        }
        let early = asked.backblast.and_then(|(trace, from, to)| {
            Some(from.lerp(to, *answers.get(trace).filter(|&&reach| reach < 1.0)?))
        });
        Ok(early.unwrap_or(asked.point))
    }
}

/// Asks about a shot's whole path, and says which traces those are.
fn trace(
    situation: &Situation,
    weapon: &Weapon,
    solution: &Solution,
    questions: &mut Questions,
) -> Handle<Trace> {
    // The muzzle may be poking through a wall.
    let to_muzzle = (situation.me.muzzle != Vec3::ZERO).then(|| Trace {
        from: situation.eye(),
        to: solution.muzzle,
        radius: 0.0,
    });
    // Hitting the floor a little short is as good as arriving, with splash.
    let length = solution.muzzle.distance(solution.point).max(0.01);
    let needed = (1.0 - 0.45 * weapon.splash_radius / length).max(0.5);
    // A sweep costs many rays, so it waits until the weapon is nearly ready.
    let is_imminent = situation.me.ready_in <= situation.moment.delay + 2.0 * situation.tick;
    let radius = if is_imminent { weapon.projectile_radius } else { 0.0 };
    let segments = if weapon.projectile_gravity > 0.0 { ARC_SEGMENTS } else { 1 };
    let at = |segment: usize| solution.along(weapon, needed * segment as f32 / segments as f32);
    let flight =
        (0..segments).map(|segment| Trace { from: at(segment), to: at(segment + 1), radius });
    questions.ask_all(to_muzzle.into_iter().chain(flight))
}
