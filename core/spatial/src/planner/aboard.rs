//! Questions from a body that stands on a mover, where there is no navmesh.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{Corner, Flat, Goal, Passage, Ride, Route, RouteOutcome, RouteQuery, Way};

use super::Planner;
use crate::{
    obstacles::Placed,
    scene::{WALLS, ray},
};

/// A deck this near under the feet holds them up.
const UNDERFOOT_M: f32 = 0.3;
const STEP_M: f32 = 0.2;
const MAX_STEPS: u8 = 20;

impl<'a> Planner<'a> {
    pub(super) fn mover_under(&self, feet: Vec3) -> Option<&'a Placed> {
        let mut near = self.obstacles.movers.along(feet, feet, UNDERFOOT_M);
        near.find(|mover| holds_up(mover, feet))
    }

    /// Keeps the whole body over the deck, since its edge may be anywhere by the next tick.
    pub(super) fn move_on_deck(&self, mover: &Placed, from: Vec3, to: Vec3) -> Vec3 {
        let walker = &self.mesh.walker;
        let (heading, waist) =
            ((to - from).flat().normalize_or_zero(), Vec3::Y * (walker.height / 2.0));
        let ahead = |step: u8| from.move_towards(to.with_y(from.y), f32::from(step) * STEP_M);
        let is_safe = |&feet: &Vec3| {
            let rim =
                [-0.8, 0.0, 0.8].map(|turn| feet + heading.turned(turn) * (1.2 * walker.radius));
            rim.into_iter().all(|point| holds_up(mover, point))
                && mover.reach(WALLS, &ray(from + waist, rim[1] + waist)) >= 1.0
        };
        (1..=MAX_STEPS).map(ahead).take_while(is_safe).last().unwrap_or(from)
    }

    /// By whichever of the mover's docks is best. `None` if the body is on no mover, or can simply
    /// step off it.
    pub(super) fn route_from_deck(&mut self, query: &RouteQuery) -> Option<Route> {
        let (mover, mesh) = (self.mover_under(query.from)?, self.mesh);
        let exits = mesh.landings().iter().filter_map(|passage| match passage.way.as_deref()? {
            Way::Ride(ride) if ride.timetable.mover == mover.state.id => Some((passage, ride)),
            _ => None,
        });
        let access = self.access();
        let is_there = |&(passage, ride): &(&Passage, &Ride)| {
            let waist = Vec3::Y * (mesh.walker.height / 2.0);
            let deck = ride.timetable.stops[ride.off.stop].pose;
            let rim =
                deck.to_world(ride.deck.nearest(deck.to_local(passage.to))).with_y(passage.to.y);
            mesh.locate_where(passage.to, 0.3, |it| access.may_stay(it)).is_some()
                && self.walls_near(passage.to, 4.0).is_clear(rim + waist, passage.to + waist)
        };
        let exits: Vec<_> = exits.filter(is_there).collect();
        if exits.is_empty() && mesh.locate(query.from, 3.0 * mesh.walker.radius).is_some() {
            return None;
        }
        let mut best = Route::default();
        // What is near a dock is not near the body.
        let is_journey = matches!(query.goal, Goal::Point(_) | Goal::Anywhere(_));
        for (passage, ride) in exits.into_iter().filter(|_| is_journey) {
            let way = Some(Arc::new(Way::Ride(Ride { on: None, ..ride.clone() })));
            let from = query.from;
            let mut route = self.route_by(Passage { from, takeoff: from, way, ..passage.clone() });
            route.append(
                self.route_with_errands(&RouteQuery { from: passage.to, ..query.clone() }, 0),
            );
            // Of two that fall short, the one that ends nearer is better.
            let shortfall = |route: &Route| match (query.goal, route.outcome, route.end()) {
                (Goal::Point(goal), RouteOutcome::Partial, Some(end)) => end.distance(goal).round(),
                _ => 0.0,
            };
            let rank = |route: &Route| (route.outcome as i32, shortfall(route), route.length);
            best = if rank(&route) < rank(&best) { route } else { best };
        }
        Some(best)
    }

    /// A route that is one link.
    pub(super) fn route_by(&self, passage: Passage) -> Route {
        let [from, to] = [passage.from, passage.to].map(|at| Corner { at, ..Corner::default() });
        Route {
            outcome: RouteOutcome::Complete,
            length: from.at.distance(to.at),
            corners: vec![from, Corner::starting(passage), to],
            ..Route::default()
        }
    }
}

fn holds_up(mover: &Placed, feet: Vec3) -> bool {
    let slack = Vec3::Y * UNDERFOOT_M;
    mover.reach(WALLS, &ray(feet + slack, feet - slack)) < 1.0
}
