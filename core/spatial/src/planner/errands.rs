//! Routes that go to a switch first, for a door or a lift that needs one.

use glam::Vec3;
use hindbrain_model::{
    Closure, Feature, Flat, Goal, Opener, Route, RouteOutcome, RouteQuery, Stretch, Way,
    length_along,
};

use super::Planner;
use crate::scene::{WALLS, ray};

/// How many switches may lie behind each other's doors, and how many other ways are tried for each.
const MAX_DEPTH: u32 = 2;
const MAX_TRIES: usize = 3;
/// How far from a body a switch can be used, and how deep in a wall it may be.
const REACH_M: f32 = 1.2;
const EMBEDDED_M: f32 = 0.3;

impl Planner<'_> {
    /// Only the first switch is planned for. The bot asks again once it is through.
    pub(super) fn route_with_errands(&mut self, query: &RouteQuery, depth: u32) -> Route {
        let mut route = self.route_over_ground(query);
        let Some(mut lock) = self.first_lock(&route) else { return route };
        let goal = match (query.goal, route.end()) {
            (Goal::Anywhere(_), Some(end)) => Goal::Point(end),
            (goal, _) => goal,
        };
        // With each lock that has been tried taken to stay shut.
        let (mut without, mut best) = (RouteQuery { goal, ..query.clone() }, Route::default());
        let mut awaited = Vec::new();
        for _ in 0..MAX_TRIES {
            let (with, (closure, switch)) = (without.clone(), lock);
            match closure {
                Closure::Door(id) => without.avoid_doors.push(id),
                Closure::Link(id) => without.avoid_links.push(id),
            }
            awaited.push(closure);
            if let Some(mut errand) = self.route_to_switch(&without, switch, depth) {
                let (from, at_m) =
                    (errand.end().unwrap_or(query.from), length_along(&errand.corners));
                let feature = Feature::Switch { at: switch, opens: closure };
                errand.stretches.push(Stretch { feature, start_m: at_m, end_m: at_m });
                errand.append(self.route_over_ground(&RouteQuery { from, ..with }));
                best = if errand.is_better_than(&best) { errand } else { best };
            }
            route = self.route_over_ground(&without);
            let Some(next) = self.first_lock(&route) else {
                let is_no_worse = route.outcome != RouteOutcome::Partial || best.corners.is_empty();
                best = if is_no_worse && route.is_better_than(&best) { route } else { best };
                break;
            };
            lock = next;
        }
        best.awaited.extend(awaited.into_iter().filter(|it| matches!(it, Closure::Door(_))));
        best
    }

    /// The first thing on a route that needs a switch, and where that is.
    fn first_lock(&self, route: &Route) -> Option<(Closure, Vec3)> {
        let overlay = &self.obstacles.overlay;
        let doors = route.stretches.iter().filter_map(|stretch| match &stretch.feature {
            Feature::Door(door) if !overlay.is_open(door.id) => match door.opener(self.team)? {
                Opener::Switch(switch) => Some((stretch.start_m, Closure::Door(door.id), switch)),
                Opener::Approach | Opener::Use => None,
            },
            _ => None,
        });
        let links = route.corners.iter().enumerate().filter_map(|(index, corner)| {
            let passage = corner.passage.as_ref()?;
            let switch = match passage.way.as_deref()? {
                Way::Lift { switch, .. } => *switch,
                Way::Ride(ride) => ride.switch_needed(overlay),
                Way::Dive(_) | Way::DoubleJump(_) => None,
            };
            Some((length_along(&route.corners[..=index]), Closure::Link(passage.id), switch?))
        });
        let first = doors.chain(links).min_by(|a, b| a.0.total_cmp(&b.0));
        first.map(|(_, closure, switch)| (closure, switch))
    }

    fn route_to_switch(&mut self, query: &RouteQuery, switch: Vec3, depth: u32) -> Option<Route> {
        let query = RouteQuery {
            goal: Goal::Point(switch),
            bounds: None,
            max_length: None,
            ..query.clone()
        };
        let route = (depth <= MAX_DEPTH).then(|| self.route_with_errands(&query, depth + 1))?;
        let (feet, walker) = (route.end()?, &self.mesh.walker);
        let hand =
            feet.with_y(switch.y.clamp(feet.y + 0.3 * walker.height, feet.y + walker.height));
        let line = ray(hand, switch.move_towards(hand, EMBEDDED_M));
        let is_in_reach = hand.flat_distance(switch) < walker.radius + REACH_M
            && (hand.y - switch.y).abs() < REACH_M
            && self.scene.layers.walls.is_clear(line.from, line.to)
            && self.obstacles.reach(WALLS, &line) >= 1.0;
        is_in_reach.then_some(route)
    }
}
