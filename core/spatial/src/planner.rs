//! Answering a mind's questions about getting around.

use glam::Vec3;
use hindbrain_model::{
    Aabb, Distances, Flat, Goal, KeyedRandom, Route, RouteOutcome, RouteQuery, SurfaceMove, Survey,
};

use crate::{NavMesh, Obstacles, Scene, Search, Spot, nav::QueryFilter};

/// A body further than this from the mesh is lost.
const START_RADIUS_M: f32 = 8.0;
/// The search for the best reachable point widens through these radii.
const WIDENING_M: [f32; 5] = [2.0, 8.0, 32.0, 128.0, 1e6];
/// A search measures by where it crosses edges, which is longer than the route pulled taut.
const SEARCH_OVERESTIMATE: f32 = 1.25;
const COVER_WITHIN_M: f32 = 2.0;

/// One body's view of a level in one match.
pub struct Planner<'a> {
    pub scene: &'a Scene,
    pub obstacles: &'a Obstacles,
    pub mesh: &'a NavMesh,
    pub search: &'a mut Search,
}

impl Planner<'_> {
    pub fn move_along_surface(&self, surface_move: &SurfaceMove) -> Vec3 {
        let Some(start) = self.mesh.locate(surface_move.from, 1.5) else {
            return surface_move.from;
        };
        let end = self.mesh.slide(start, start.at + (surface_move.to - surface_move.from));
        surface_move.from + (end.at - start.at)
    }

    pub fn survey(&mut self, survey: &Survey) -> Distances {
        let Some(start) = self.start(survey.from) else {
            return Distances { metres: vec![Distances::UNREACHABLE; survey.points.len()] };
        };
        let filter = QueryFilter { links: &survey.avoid_links, ..QueryFilter::within(250.0) };
        self.search.flood(self.mesh, start, filter, |_, _| false);
        let distance = |&point: &Vec3| {
            let spot = self.ground_at(point).filter(|spot| {
                self.mesh.home_of(spot.polygon) == self.mesh.home_of(start.polygon)
            })?;
            self.search.reached(spot.polygon).map(|node| node.cost + node.at.distance(spot.at))
        };
        Distances {
            metres: survey
                .points
                .iter()
                .map(|point| distance(point).unwrap_or(Distances::UNREACHABLE))
                .collect(),
        }
    }

    pub fn route(&mut self, query: &RouteQuery) -> Route {
        let Some(start) = self.start(query.from) else { return Route::default() };
        // Stopping takes room, so keep a little inside the box.
        let bounds = query
            .bounds
            .map(|bounds| bounds.grown(-(bounds.size() / 4.0).min(Vec3::splat(0.3)).flat()));
        let limit = query.max_length.map_or(f32::MAX, |length| length * SEARCH_OVERESTIMATE + 1.0);
        let filter = QueryFilter {
            max_length: limit,
            links: &query.avoid_links,
            places: &query.avoid_places,
        };
        let route = match query.goal {
            Goal::Point(point) => self.route_to(start, point, bounds, query, filter),
            Goal::Anywhere(roll) => {
                let point = self.anywhere(start, bounds, KeyedRandom::new(roll));
                let route = self.route_to(start, point, bounds, query, filter);
                // Any reachable place satisfies this goal, so a partial route counts as complete.
                let found = route.outcome == RouteOutcome::Partial;
                Route {
                    outcome: if found { RouteOutcome::Complete } else { route.outcome },
                    ..route
                }
            }
            Goal::CoverFrom(threat) => {
                self.route_nearby(start, bounds, filter, None, |planner, spot| {
                    let chest = spot + Vec3::Y * (0.75 * planner.mesh.walker.height);
                    let across = (chest - threat).rightward().normalize_or_zero()
                        * (2.0 * planner.mesh.walker.radius);
                    spot.distance(threat) > 0.7 * start.at.distance(threat)
                        && [chest - across, chest + across]
                            .iter()
                            .all(|&point| !planner.can_shoot(threat, point))
                })
            }
            Goal::LowCover { threat, low, high } => {
                self.route_nearby(start, bounds, filter, Some(threat), |planner, spot| {
                    let (head, muzzle) = (spot + Vec3::Y * low, spot + Vec3::Y * high);
                    let across = (threat - head).rightward().normalize_or_zero()
                        * planner.mesh.walker.radius;
                    // Cover that is far in front stops hiding it as soon as the enemy moves.
                    let is_hidden = |point: Vec3| {
                        !planner.can_shoot(point, point.move_towards(threat, COVER_WITHIN_M))
                    };
                    [head - across, head + across].into_iter().all(is_hidden)
                        && [muzzle - across, muzzle + across]
                            .into_iter()
                            .all(|point| planner.can_shoot(point, threat))
                })
            }
            Goal::Vantage { target, range, height } => {
                self.route_nearby(start, bounds, filter, Some(target), |planner, spot| {
                    // The muzzle may be to either side, and the bot will not stop on the very spot.
                    let muzzle = spot + Vec3::Y * height;
                    let across = (target - muzzle).rightward().normalize_or_zero()
                        * (0.9 * planner.mesh.walker.radius);
                    spot.distance(start.at) > 0.5
                        && muzzle.distance(target) <= range
                        && [muzzle - across, muzzle + across]
                            .iter()
                            .all(|&point| planner.can_shoot(point, target))
                })
            }
        };
        let too_long = |limit| route.outcome == RouteOutcome::Partial || route.length > limit;
        if query.max_length.is_some_and(too_long) { Route::default() } else { route }
    }

    fn start(&self, feet: Vec3) -> Option<Spot> {
        let mesh = self.mesh;
        mesh.locate(feet, 0.8).or_else(|| {
            // The nearest ground may be behind a wall, or on another storey.
            let (floor, waist) =
                (self.scene.drop_to_floor(feet), Vec3::Y * (mesh.walker.height / 2.0));
            let in_view = |polygon| {
                let spot = mesh.nearest_on(polygon, floor, None);
                spot.is_some_and(|spot| {
                    spot.at.y < floor.y + mesh.walker.step_height + mesh.walker.jump_height
                        && self
                            .scene
                            .walls
                            .is_clear(floor + waist, spot.at.with_y(spot.at.y.max(floor.y)) + waist)
                })
            };
            mesh.nearest(floor, START_RADIUS_M, None, in_view)
                .or_else(|| mesh.locate(feet, START_RADIUS_M))
        })
    }

    /// The ground that a point is on or over, allowing for the margin that the mesh keeps from walls.
    pub fn ground_at(&self, point: Vec3) -> Option<Spot> {
        let radius = 2.0 * self.mesh.walker.radius + 0.5;
        self.mesh
            .locate(point, 0.0)
            .or_else(|| self.mesh.locate(self.scene.drop_to_floor(point), radius))
    }

    fn route_to(
        &mut self,
        start: Spot,
        point: Vec3,
        bounds: Option<Aabb>,
        query: &RouteQuery,
        filter: QueryFilter,
    ) -> Route {
        let mesh = self.mesh;
        let reachable = mesh.reachable_from(start.polygon, query.may_strand);
        let ground = self.ground_at(point);
        let in_bounds = |spot: &Spot| {
            bounds.is_none_or(|bounds| bounds.grown(Vec3::splat(0.35)).contains(spot.at))
        };
        let exact = ground.filter(|spot| reachable(spot.polygon) && in_bounds(spot));
        if let Some(goal) =
            exact.and_then(|spot| mesh.nearest_on(spot.polygon, spot.at, bounds).or(exact))
            && self.search.find(mesh, start, goal, filter)
        {
            return mesh.route(self.search, start, goal, RouteOutcome::Complete);
        }
        if query.max_length.is_some() {
            return Route::default();
        }

        let point = ground.map_or(point, |spot| spot.at);
        let best = |allowed: &dyn Fn(u32) -> bool| {
            WIDENING_M.into_iter().find_map(|radius| mesh.nearest(point, radius, bounds, allowed))
        };
        let found = best(&reachable).and_then(|goal| {
            if self.search.find(mesh, start, goal, filter) {
                return Some(goal);
            }
            // The only way is by a link that this bot avoids.
            self.search.flood(mesh, start, filter, |_, _| false);
            best(&|polygon| reachable(polygon) && self.search.reached(polygon).is_some())
        });
        match found {
            Some(goal) => mesh.route(self.search, start, goal, RouteOutcome::Partial),
            None => Route { outcome: RouteOutcome::OutOfBounds, ..Route::default() },
        }
    }

    fn anywhere(&self, start: Spot, bounds: Option<Aabb>, mut random: KeyedRandom) -> Vec3 {
        let home = self.mesh.home_of(start.polygon);
        let mut spots = (0..16).filter_map(|_| self.mesh.random_spot(home, random.roll()));
        let spot = spots.find(|spot| bounds.is_none_or(|bounds| bounds.contains(spot.at)));
        let share = Vec3::from_array(std::array::from_fn(|_| random.roll().unit()));
        spot.map(|spot| spot.at)
            .or(bounds.map(|bounds| bounds.min + bounds.size() * share))
            .unwrap_or(start.at)
    }
}
