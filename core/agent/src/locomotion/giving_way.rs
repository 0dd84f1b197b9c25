//! Claiming the single-file places on a route, and keeping out of the way of whoever goes first.

use glam::Vec3;
use hindbrain_model::{
    Answers, Goal, Handle, Lane, LaneClaim, Passing, Questions, Relation, RouteQuery, Time,
};
use serde::{Deserialize, Serialize};

use super::{navigator::Navigator, route::Followed};
use crate::situation::Situation;

/// It begins to move off a trail that comes this near, and stops once it is this far off.
const TOO_NEAR_M: f32 = 0.05;
const CLEAR_M: f32 = 0.2;
const ASK_EVERY_S: f32 = 0.4;
/// Once out of a dead end, it leaves the way in to the other for this long.
const LETS_IN_S: f32 = 1.0;
/// After waiting this long, it looks for another way.
const LONGEST_WAIT_S: f32 = 30.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct GivingWay {
    /// It is waiting or backing out, in this tick.
    pub is_yielding: bool,
    claim: Option<LaneClaim>,
    /// It has had to move, and stays where it went until they have passed.
    is_aside: bool,
    retreat: Option<Followed>,
    /// When an ally shut it in a dead end, which it is now leaving.
    shut_in_at: Option<Time>,
    came_out_at: Option<Time>,
    asked_at: Option<Time>,
    waiting_since: Option<Time>,
    question: Option<Handle<RouteQuery>>,
}

impl GivingWay {
    /// Where to head for, whatever it wants, while it is getting out of a dead end.
    pub fn way_out(&mut self, situation: &Situation) -> Option<Goal> {
        let spent_s = situation.since(self.shut_in_at?);
        let is_inside = spent_s < 1.0 || self.is_in_lane() && spent_s < LONGEST_WAIT_S;
        self.shut_in_at = self.shut_in_at.filter(|_| is_inside);
        self.came_out_at = (!is_inside).then_some(situation.now);
        // Nearly everywhere lies beyond the mouth.
        self.shut_in_at.map(|since| Goal::Anywhere(since.to_bits()))
    }

    pub fn is_leaving(&self) -> bool {
        self.shut_in_at.is_some()
    }

    /// Works out [`Self::is_yielding`]. `travels` is whether the bot wants to go on.
    pub fn update(
        &mut self,
        situation: &Situation,
        navigator: &mut Navigator,
        travels: bool,
        questions: &mut Questions,
    ) {
        self.question = None;
        let is_letting_in = situation.is_within(LETS_IN_S, self.came_out_at)
            || self.is_aside && self.came_out_at.is_some();
        self.came_out_at = self.came_out_at.filter(|_| is_letting_in);
        let lane =
            navigator.lane(situation, self.is_yielding).filter(|_| travels && !is_letting_in);
        self.renew_claim(situation, lane);
        let verdict = &situation.percept.give_way;
        let is_held = verdict.must_wait && self.claim.is_some();
        // In the open, a body that is on its way somewhere steers round others.
        let is_passing = travels && navigator.is_making_way() && !is_held && !self.is_aside;
        let is_within =
            |margin| verdict.trails.iter().any(|it| it.passes(&situation.shape(), margin));
        let must_move = !is_passing
            && !self.is_leaving()
            && is_within(if self.retreat.is_some() { CLEAR_M } else { TOO_NEAR_M });
        if navigator.is_committed() || situation.me.airborne {
            if must_move && is_held {
                navigator.turn_back();
            }
            (self.is_yielding, self.retreat) = (false, None);
            return;
        }

        if must_move && !situation.is_within(ASK_EVERY_S, self.asked_at) {
            self.asked_at = Some(situation.now);
            self.question = Some(questions.ask(RouteQuery {
                from: situation.feet(),
                goal: Goal::Aside,
                bounds: situation.order.bounds,
                avoid_places: situation.bodies().map(|other| other.shape.feet).collect(),
                trails: verdict.trails.clone(),
                ..RouteQuery::default()
            }));
            navigator.replan(None);
        }
        if !must_move && self.retreat.take().is_some() {
            self.asked_at = None;
            navigator.replan(None);
        }
        self.is_aside = must_move
            || situation.is_within(LETS_IN_S, self.came_out_at)
            || self.is_aside && !verdict.trails.is_empty();
        self.is_yielding = is_held || self.is_aside;

        self.waiting_since = is_held.then(|| self.waiting_since.unwrap_or(situation.now));
        if self.waiting_since.take_if(|since| situation.since(*since) > LONGEST_WAIT_S).is_some() {
            let lane = self.claim.as_ref().map(|claim| &claim.lane);
            let entrance = lane.and_then(|lane| lane.points.get(lane.narrow.start));
            navigator.replan(entrance.map(|&place| (place, situation.now)));
        }
    }

    fn renew_claim(&mut self, situation: &Situation, lane: Option<Lane>) {
        let (since, is_cornered) =
            self.claim.as_ref().map_or((situation.now, false), |it| (it.since, it.is_cornered));
        let is_cornered = is_cornered || self.is_leaving();
        self.claim = lane.map(|lane| LaneClaim { lane, since, is_cornered });
    }

    pub fn is_in_lane(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.lane.narrow.contains(&0))
    }

    /// While it is yielding.
    pub fn velocity(&mut self, situation: &Situation) -> Vec3 {
        self.retreat.as_mut().map_or(Vec3::ZERO, |route| {
            route.advance(situation);
            route.heading(situation, 0.0).velocity
        })
    }

    pub fn accept(&mut self, situation: &Situation, answers: &Answers, passing: &mut Passing) {
        if let Some(route) = self.question.and_then(|question| answers.get(question)) {
            self.retreat =
                Followed::new(route.corners.clone(), route.stretches.clone(), true, None);
            let is_cornered = self.retreat.is_none() && self.is_in_lane();
            if self.retreat.is_none() && self.claim.is_none() && !self.is_leaving() {
                let trails = &situation.percept.give_way.trails;
                let mut allies = situation.bodies().filter(|it| it.relation == Relation::Ally);
                let coming = allies.find(|ally| trails.iter().any(|it| it.body == ally.shape));
                self.shut_in_at = coming.map(|_| situation.now);
                self.is_aside &= coming.is_none();
            }
            self.claim.iter_mut().for_each(|claim| claim.is_cornered |= is_cornered);
        }
        passing.claim.clone_from(&self.claim);
        if let Some(route) = &self.retreat {
            passing.retreat = [situation.feet()].into_iter().chain(route.corners_left()).collect();
        }
    }
}
