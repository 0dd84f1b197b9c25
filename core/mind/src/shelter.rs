//! Keeping an eye out for low cover during a fight.

use glam::Vec3;
use hindbrain_model::{Answers, Goal, Questions, RouteOutcome, RouteQuery, Time};
use serde::{Deserialize, Serialize};

use crate::{
    memory::Memory,
    situation::Situation,
    weapons::{self, WeaponHandling},
};

const LOOK_EVERY_S: f32 = 2.0;
/// Cover further off than this costs more than it saves.
const FURTHEST_M: f32 = 9.0;
/// An enemy this near would simply walk round it.
pub(crate) const TOO_NEAR_M: f32 = 6.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Shelter {
    looked_at: Option<Time>,
    question: Option<usize>,
    /// Where last tick's question found some.
    pub found: Option<Vec3>,
}

impl Shelter {
    pub fn ask(
        &mut self,
        situation: &Situation,
        memory: &Memory,
        weapons: &WeaponHandling,
        is_exposed: bool,
        questions: &mut Questions,
    ) {
        (self.question, self.found) = (None, None);
        if let Some(low) =
            situation.body.crouch_height.filter(|_| is_exposed && situation.profile.takes_cover)
            && !situation.is_within(LOOK_EVERY_S, self.looked_at)
            && memory.is_under_fire(situation)
            && let Some((target, weapon)) =
                memory.target().filter(|target| target.is_visible()).zip(weapons.weapon(situation))
            && (TOO_NEAR_M + 1.0..0.9 * weapons::reach(weapon))
                .contains(&situation.gap_to(&target.shape))
        {
            let threat = target.shape.feet + Vec3::Y * (0.8 * target.shape.height);
            let goal = Goal::LowCover {
                threat,
                low: 0.95 * low,
                high: situation.body.eye_height + situation.me.muzzle.y,
            };
            (self.looked_at, self.question) = (Some(situation.now), Some(questions.routes.len()));
            questions.routes.push(RouteQuery {
                from: situation.feet(),
                goal,
                bounds: situation.order.bounds,
                max_length: Some(FURTHEST_M),
                ..RouteQuery::default()
            });
        }
    }

    pub fn accept(&mut self, answers: &Answers) {
        let route = self
            .question
            .and_then(|question| answers.routes.get(question))
            .filter(|route| route.outcome == RouteOutcome::Complete);
        self.found = route.and_then(|route| route.corners.last()).map(|end| end.at);
    }

    /// Cover that has just failed is not gone back to at once.
    pub fn give_up(&mut self, situation: &Situation) {
        self.looked_at = Some(situation.now);
    }
}
