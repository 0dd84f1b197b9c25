//! Getting out of a place where a body must not stay: harmful or closed ground, a mover's path, or
//! deep water. It overrides whatever the bot is doing.

use glam::Vec3;
use hindbrain_model::{Answers, Goal, Handle, Questions, RouteQuery, Time};
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

/// How often a bot that may be in such a place asks.
const LOOK_EVERY_S: f32 = 0.3;
/// The breath that a diver keeps in hand.
const RESERVE_S: f32 = 2.0;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Refuge {
    pub is_fleeing: bool,
    looked_at: Option<Time>,
    /// Where it last knew the ground to be safe, and the overlay's closures then.
    safe_at: Option<(Vec3, u64)>,
    burnt_at: Option<Time>,
    question: Option<Handle<RouteQuery>>,
}

impl Refuge {
    /// Whether the level has just begun to hurt it, or has gone on for a while.
    pub fn is_burning(&mut self, situation: &Situation) -> bool {
        let is_news = situation.percept.hurts.iter().any(|hurt| hurt.direction.is_none())
            && !situation.is_within(2.0 * LOOK_EVERY_S, self.burnt_at);
        if is_news {
            (self.burnt_at, self.safe_at) = (Some(situation.now), None);
        }
        is_news
    }

    /// A bot that is `under_way` is on a route, which leads out by itself.
    pub fn ask(&mut self, situation: &Situation, is_under_way: bool, questions: &mut Questions) {
        self.question = None;
        let overlay = situation.overlay;
        // Its own steps keep to safe ground, but it may be put, thrown or pushed anywhere.
        let is_at_rest = situation.ahead.velocity.length() < 0.5;
        self.safe_at.take_if(|&mut (place, closures)| {
            situation.ahead.teleported
                || situation.me.airborne
                || closures != overlay.closures
                || is_at_rest && place.distance(situation.feet()) > 0.5
        });
        let may_be_unsafe = || {
            self.safe_at.is_none()
                || !overlay.movers.is_empty() && situation.me.riding.is_none()
                || situation.me.submerged
                || overlay.closed_ground().any(|(bounds, _)| {
                    situation.shape().distance_to(bounds.nearest(situation.feet())) < 0.5
                })
        };
        if is_under_way {
            self.looked_at = None;
        } else if !self.is_fleeing
            && !situation.me.airborne
            && !situation.is_within(LOOK_EVERY_S, self.looked_at)
            && may_be_unsafe()
        {
            self.looked_at = Some(situation.now);
            self.safe_at = Some((situation.feet(), overlay.closures));
            let query =
                RouteQuery { from: situation.feet(), goal: Goal::Refuge, ..RouteQuery::default() };
            self.question = Some(questions.ask(query));
        }
    }

    /// A diver that `has_business` where it is stays while its breath lasts.
    pub fn accept(&mut self, situation: &Situation, has_business: bool, answers: &Answers) {
        let Some(route) = self.question.and_then(|question| answers.get(question)) else { return };
        let dives = route.corners.iter().filter_map(|corner| corner.passage.as_ref());
        let needed_s = RESERVE_S + 1.2 * dives.map(|dive| dive.seconds).sum::<f32>();
        let may_linger = situation.me.submerged && has_business && situation.air_s > needed_s;
        self.is_fleeing = !route.corners.is_empty() && !may_linger;
    }
}
