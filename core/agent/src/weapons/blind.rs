//! Firing and throwing at a place, with no body to aim at.

use glam::Vec3;
use hindbrain_model::{Answers, Handle, Questions, Time, Trace, View, Weapon, WeaponId};
use serde::{Deserialize, Serialize};

use super::{Objection, ballistics::Solution, safety};
use crate::{gaze::Look, situation::Situation};

/// A shot that is stopped this near to the place has hit the cover there, which will do.
const COVER_M: f32 = 1.5;
/// The cosines of how near its view must be for a shot, and for a throw.
const ON_PLACE: f32 = 0.9995;
const ON_THROW: f32 = 0.99996;
/// It fires only once the view has settled, so an enemy that shows there finds it there already.
const SETTLED_S: f32 = 0.25;
/// A throw is lined up at leisure, and is this much steadier than a shot.
pub(crate) const THROW_NOISE: f32 = 0.4;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Aim {
    At(Vec3),
    Throw { weapon: WeaponId, view: View, releases: bool },
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct BlindFire {
    /// This tick's.
    pub aim: Option<Aim>,
    solution: Option<Solution>,
    question: Option<Handle<Trace>>,
    on_since: Option<Time>,
    /// Where the last shot that it checked would end. No decision reads it.
    #[serde(skip)]
    pub impact: Option<Vec3>,
}

impl BlindFire {
    pub fn look(&mut self, situation: &Situation, weapon: Option<&Weapon>, aim: Aim) -> Look {
        let noise = situation.profile.aim_noise_deg.to_radians();
        self.aim = Some(aim);
        match aim {
            Aim::At(point) => {
                let solution =
                    self.solution.insert(Solution::meeting(situation, weapon, |_| point));
                Look { noise: Some(noise), ..Look::along(solution.view) }
            }
            Aim::Throw { view, .. } => {
                self.solution = None;
                Look { noise: Some(THROW_NOISE * noise), ..Look::along(view) }
            }
        }
    }

    pub fn point(&self) -> Option<Vec3> {
        self.solution.map(|solution| solution.point)
    }

    pub fn ask(&mut self, questions: &mut Questions) {
        let trace = self.solution.map(|it| Trace { from: it.muzzle, to: it.point, radius: 0.0 });
        self.question = trace.map(|trace| questions.ask(trace));
    }

    /// `steady` is where the bot believes that it is looking, and `view` where it is.
    pub fn objection(
        &mut self,
        situation: &Situation,
        weapon: &Weapon,
        [steady, view]: [View; 2],
        answers: &Answers,
    ) -> Result<(), Objection> {
        let (wanted, least_cos) = match (self.aim, self.solution) {
            (Some(Aim::Throw { releases: false, .. }), _) => return Err(Objection::Aiming),
            (Some(Aim::Throw { view, .. }), _) => (view, ON_THROW),
            (_, Some(solution)) if solution.reaches => (solution.view, ON_PLACE),
            _ => return Err(Objection::OutOfRange),
        };
        let is_on = steady.direction().dot(wanted.direction()) >= least_cos;
        self.on_since = is_on.then(|| self.on_since.unwrap_or(situation.now));
        if self.on_since.is_none_or(|since| situation.since(since) < SETTLED_S) {
            return Err(Objection::Aiming);
        }
        let Some(solution) = self.solution else {
            let is_in_line = safety::is_friend_in_line(situation, weapon, view, 0.0);
            return if is_in_line { Err(Objection::AllyInLine) } else { Ok(()) };
        };
        let reach = *self.question.and_then(|it| answers.get(it)).ok_or(Objection::NoGeometry)?;
        let impact = solution.muzzle.lerp(solution.point, reach);
        self.impact = Some(impact);
        if impact.distance(solution.point) > COVER_M.min(solution.muzzle.distance(impact)) {
            return Err(Objection::LineBlocked);
        }
        safety::check(situation, weapon, &solution, view, impact)
    }
}
