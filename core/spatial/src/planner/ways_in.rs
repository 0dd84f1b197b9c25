//! The ways to a watcher: the cheapest, and then the cheapest that shuns where that one is seen.

use glam::Vec3;
use hindbrain_model::{Flat, Goal, Route, RouteOutcome, RouteQuery, WayIn, WaysIn};

use smallvec::SmallVec;

use super::Planner;

const STEP_M: f32 = 0.5;
const MOST_STEPS: usize = 400;
/// Where to wait is this many steps short of being seen, and inside is this many past it.
const STAGING_STEPS: usize = 3;
const INSIDE_STEPS: usize = 7;
/// Every way comes this near to the watcher, so none is shunned there.
const CLOSE_M: f32 = 2.5;
/// Two ways are one if they come into sight, or end up, this near together.
const SAME_M: f32 = 3.0;
const MOST_TRIES: usize = 4;

impl Planner<'_> {
    pub fn ways_in(&mut self, query: &WaysIn) -> Vec<WayIn> {
        let mut route_query = RouteQuery {
            from: query.from,
            goal: Goal::Point(query.watcher.eye),
            threats: Vec::from_iter((query.watcher.cost > 0.0).then_some(query.watcher)),

            may_strand: true,
            ..RouteQuery::default()
        };
        let (mut ways, mut longest) = (Vec::<WayIn>::new(), f32::MAX);
        for _ in 0..MOST_TRIES {
            let route = self.route_with_errands(&route_query, 0);
            if route.outcome != RouteOutcome::Complete || route.length > longest {
                break;
            }
            longest = longest.min(route.length + query.detour_m);
            let points = steps(&route);
            let exposure = self.exposure(&[]);
            let screen = self.search.screens.of(0);
            let is_seen = |point: &Vec3| exposure.covers_ground(&query.watcher, *point, screen);
            let Some(first) = points.iter().position(is_seen) else { break };
            let hidden_again = points[first + 1..].iter().rposition(|point| !is_seen(point));
            let last_hidden = hidden_again.map_or(first.saturating_sub(1), |it| first + 1 + it);
            let staging = last_hidden.saturating_sub(STAGING_STEPS);
            let is_far = |point: &&Vec3| point.flat_distance(query.watcher.eye) > CLOSE_M;
            let seen = || points[last_hidden..].iter().take_while(is_far);
            let way = WayIn {
                first_seen: points[first],
                staging: points[staging],
                inside: *seen().take(INSIDE_STEPS + 1).last().unwrap_or(&points[last_hidden]),
                metres: staging as f32 * STEP_M,
            };
            let is_same = |other: &WayIn| other.inside.distance(way.inside) < SAME_M;
            if !ways.iter().any(is_same) {
                ways.push(way);
            }
            if ways.len() >= query.most.into() {
                break;
            }
            route_query.avoid_places.extend(seen().step_by(3));
        }
        ways
    }
}

/// Evenly spaced points along a route.
fn steps(route: &Route) -> SmallVec<[Vec3; 128]> {
    let legs = route.corners.windows(2).flat_map(|leg| {
        // Nobody passes between the ends of a link.
        let length = if leg[0].passage.is_some() { 0.0 } else { leg[0].at.distance(leg[1].at) };
        let count = (length / STEP_M).ceil().max(1.0);
        (0..count as u32).map(move |step| leg[0].at.lerp(leg[1].at, step as f32 / count))
    });
    let mut points: SmallVec<_> = legs.chain(route.end()).collect();
    points.drain(..points.len().saturating_sub(MOST_STEPS));
    points
}
