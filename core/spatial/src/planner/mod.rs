//! Answering a mind's questions about getting around.

mod aboard;
mod aside;
mod errands;
mod escape;
mod for_the_game;
mod hideouts;
mod narrows;
mod nearby;
mod positions;
mod underwater;
mod ways_in;

use glam::Vec3;
use hindbrain_model::{
    Aabb, Closure, Distances, Flat, Goal, KeyedRandom, LinkKind, Route, RouteOutcome, RouteQuery,
    SurfaceMove, Survey, Threat, Trace,
};

use crate::{
    NavMesh, Obstacles, Scene, Search, Spot,
    exposure::Exposure,
    nav::{Access, QueryFilter},
    scene::{WALLS, ray},
    walls::Walls,
};

/// A body further than this from the mesh is lost.
const START_RADIUS_M: f32 = 8.0;
/// The search for the best reachable point widens through these radii.
const WIDENING_M: [f32; 5] = [2.0, 8.0, 32.0, 128.0, 1e6];
/// A search measures by where it crosses edges, which is longer than the route pulled taut.
const SEARCH_OVERESTIMATE: f32 = 1.25;
const COVER_WITHIN_M: f32 = 2.0;
/// The most shut doors and links that a route is told to wait for.
const MOST_AWAITED: usize = 16;

/// One body's view of a level in one match.
pub struct Planner<'a> {
    pub scene: &'a Scene,
    pub obstacles: &'a Obstacles,
    pub mesh: &'a NavMesh,
    pub search: &'a mut Search,
    /// Whose doors open.
    pub team: u32,
}

impl<'a> Planner<'a> {
    fn access(&self) -> Access<'a> {
        let Self { mesh, obstacles, team, .. } = *self;
        Access { mesh, obstacles, team, avoided_doors: &[], runs_errands: true }
    }

    fn exposure<'b>(&self, threats: &'b [Threat]) -> Exposure<'b>
    where
        'a: 'b,
    {
        let Self { scene, obstacles, mesh, .. } = *self;
        Exposure { scene, obstacles, threats, chest: 0.75 * mesh.walker.height }
    }

    /// The walls within `radius` of a point, and of all that is under it.
    fn walls_near(&self, point: Vec3, radius: f32) -> Walls<'a> {
        self.obstacles
            .walls(self.scene, &Trace { from: point, to: point - Vec3::Y * 100.0, radius })
    }

    pub fn move_along_surface(&self, surface_move: &SurfaceMove) -> Vec3 {
        let (SurfaceMove { from, to }, access) = (*surface_move, self.access());
        if let Some(mover) = self.mover_under(from) {
            return self.move_on_deck(mover, from, to);
        }
        let Some(start) = self.mesh.locate_where(from, 1.5, |it| access.has_room(it)) else {
            return from;
        };
        let may_step = |polygon| access.may_step(start.polygon, polygon);
        from + (self.mesh.slide(start, start.at + (to - from), may_step).at - start.at)
    }

    pub fn survey(&mut self, survey: &Survey) -> Distances {
        let Some(start) = self.start(survey.from) else {
            return Distances { metres: vec![Distances::UNREACHABLE; survey.points.len()] };
        };
        let access = Some(self.access());
        let filter =
            QueryFilter { links: &survey.avoid_links, access, ..QueryFilter::within(250.0) };
        self.search.flood(self.mesh, start, filter, |_, _| false);
        let distance = |&point: &Vec3| {
            let spot = self.ground_at(point).filter(|spot| {
                self.mesh.home_of(spot.polygon) == self.mesh.home_of(start.polygon)
            })?;
            self.search
                .reached(self.mesh, spot.polygon)
                .map(|node| node.cost + node.at.distance(spot.at))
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
        let route = self.route_from_deck(query).or_else(|| self.route_from_depths(query));
        let route = route.or_else(|| self.route_from_harm(query));
        let mut route = route.unwrap_or_else(|| self.route_with_errands(query, 0));
        self.centre_corners(&mut route);
        self.follow_ledges(&mut route);
        if query.finds_lanes {
            self.mark_lanes(&mut route);
        }
        let too_long = |limit| route.outcome == RouteOutcome::Partial || route.length > limit;
        if query.max_length.is_some_and(too_long) { Route::default() } else { route }
    }

    /// As if every switch on the way had been used.
    fn route_over_ground(&mut self, query: &RouteQuery) -> Route {
        let Some(start) = self.start(query.from) else { return Route::default() };
        // Stopping takes room, so keep a little inside the box.
        let bounds = query
            .bounds
            .map(|bounds| bounds.grown(-(bounds.size() / 4.0).min(Vec3::splat(0.3)).flat()));
        let limit = query.max_length.map_or(f32::MAX, |length| length * SEARCH_OVERESTIMATE + 1.0);
        let runs_errands = matches!(query.goal, Goal::Point(_) | Goal::Anywhere(_));
        let filter = QueryFilter {
            max_length: limit,
            links: &query.avoid_links,
            places: &query.avoid_places,
            takes_links: true,
            exposure: Some(self.exposure(&query.threats)),
            access: Some(Access {
                avoided_doors: &query.avoid_doors,
                runs_errands,
                ..self.access()
            }),
        };
        match query.goal {
            Goal::Point(point) => match self.dive_to(point) {
                Some(dive) => {
                    let mut route = self.route_to(start, dive.from, bounds, query, filter);
                    if route.outcome == RouteOutcome::Complete
                        && bounds.is_none_or(|it| it.contains(dive.to))
                    {
                        route.append(self.route_by(dive));
                    }
                    route
                }
                None => self.route_to(start, point, bounds, query, filter),
            },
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
            Goal::Refuge => self.route_to_refuge(start, filter),
            Goal::Aside => self.route_aside(start, query, filter),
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
        }
    }

    fn start(&self, feet: Vec3) -> Option<Spot> {
        let (mesh, access) = (self.mesh, self.access());
        let has_room = |polygon| access.has_room(polygon);
        mesh.locate_where(feet, 0.8, has_room).or_else(|| {
            // The nearest ground may be behind a wall, or on another storey.
            let floor = self.floor_or_surface(feet);
            let waist = Vec3::Y * (mesh.walker.height / 2.0);
            let in_view = |spot: Spot| {
                let line = ray(floor + waist, spot.at.with_y(spot.at.y.max(floor.y)) + waist);
                spot.at.y < floor.y + mesh.walker.step_height + mesh.walker.jump_height
                    && self.scene.layers.walls.is_clear(line.from, line.to)
                    && self.obstacles.reach(WALLS, &line) >= 1.0
            };
            let suits = |it| has_room(it) && mesh.nearest_on(it, floor, None).is_some_and(in_view);
            mesh.nearest(floor, START_RADIUS_M, None, suits)
                .or_else(|| mesh.locate_where(feet, START_RADIUS_M, has_room))
        })
    }

    /// The ground that a point is on or over, allowing for the margin that the mesh keeps from walls.
    pub fn ground_at(&self, point: Vec3) -> Option<Spot> {
        let (radius, access) = (2.0 * self.mesh.walker.radius + 0.5, self.access());
        let may_stay = |polygon| access.may_stay(polygon);
        // Ground has this much headroom, so there is no floor in between.
        let headroom = self.mesh.walker.crouch_height.unwrap_or(self.mesh.walker.height);
        self.mesh.under(point, 0.9 * headroom, may_stay).or_else(|| {
            let floor = self.floor_or_surface(point);
            // The nearest ground may be through a wall or a ceiling. A point may be just in one.
            let is_in_view = |spot: &Spot| {
                let waist = spot.at + Vec3::Y * (self.mesh.walker.height / 2.0);
                let target = floor.with_y(point.y.clamp(floor.y + 0.3, waist.y.max(floor.y + 0.3)));
                self.walls_near(floor, radius).is_clear(waist, target.move_towards(waist, 0.45))
            };
            self.mesh.locate_where(floor, radius, may_stay).filter(is_in_view)
        })
    }

    fn route_to(
        &mut self,
        start: Spot,
        point: Vec3,
        bounds: Option<Aabb>,
        query: &RouteQuery,
        filter: QueryFilter,
    ) -> Route {
        let (mesh, access) = (self.mesh, self.access());
        let reachable = mesh.reachable_from(start.polygon, query.may_strand);
        let suits = |polygon| reachable(polygon) && access.may_stay(polygon);
        let ground = self.ground_at(point);
        let in_bounds = |spot: &Spot| {
            bounds.is_none_or(|bounds| bounds.grown(Vec3::splat(0.35)).contains(spot.at))
        };
        let exact = ground.filter(|spot| reachable(spot.polygon) && in_bounds(spot));
        let exact = exact.and_then(|spot| mesh.nearest_on(spot.polygon, spot.at, bounds).or(exact));
        let point = ground.map_or(point, |spot| spot.at);
        let best = |allowed: &dyn Fn(u32) -> bool| {
            WIDENING_M.into_iter().find_map(|radius| mesh.nearest(point, radius, bounds, allowed))
        };
        let may_fall_short = query.max_length.is_none();
        let first_choice = exact.or_else(|| may_fall_short.then(|| best(&suits))?);

        let mut goal = first_choice.filter(|&goal| self.search.find(mesh, start, goal, filter));
        let is_complete = goal.is_some() && exact.is_some();
        if !is_complete && !may_fall_short {
            return Route::default();
        }
        if goal.is_none() && first_choice.is_some() {
            // Something is shut, or the only way is by a link that this bot avoids.
            self.search.flood(mesh, start, filter, |_, _| false);
            goal = best(&|polygon| suits(polygon) && self.search.reached(mesh, polygon).is_some());
        }
        let Some(goal) = goal else {
            return Route { outcome: RouteOutcome::OutOfBounds, ..Route::default() };
        };
        let outcome = if is_complete { RouteOutcome::Complete } else { RouteOutcome::Partial };
        let route =
            Route { awaited: self.awaited(point), ..mesh.route(self.search, start, goal, outcome) };
        if !query.may_strand && self.would_strand(&route, start, goal, filter) {
            return self.route_to(
                start,
                point,
                bounds,
                query,
                QueryFilter { takes_links: false, ..filter },
            );
        }
        route
    }

    /// What the last search found shut, the nearest to its goal first.
    fn awaited(&mut self, goal: Vec3) -> Vec<Closure> {
        let (shut, mut awaited) = (&mut self.search.shut, Vec::new());
        shut.sort_by(|a, b| a.1.distance_squared(goal).total_cmp(&b.1.distance_squared(goal)));
        for &(closure, _) in shut.iter() {
            if awaited.len() < MOST_AWAITED && !awaited.contains(&closure) {
                awaited.push(closure);
            }
        }
        awaited
    }

    /// Whether the way back is shut just now, and leaves the bot less ground than it gives up.
    fn would_strand(
        &mut self,
        route: &Route,
        start: Spot,
        goal: Spot,
        filter: QueryFilter,
    ) -> bool {
        let (mesh, overlay) = (self.mesh, &self.obstacles.overlay);
        let mut passages = route.corners.iter().filter_map(|corner| corner.passage.as_ref());
        let filter = QueryFilter { max_length: f32::MAX, places: &[], exposure: None, ..filter };
        let may_be_shut =
            mesh.has_locks() || !overlay.disabled_links.is_empty() || !overlay.blocked.is_empty();
        if !may_be_shut
            || passages.all(|passage| passage.kind == LinkKind::Jump)
            || mesh.region_of(start.polygon) != mesh.region_of(goal.polygon)
            || self.search.find(mesh, goal, start, filter)
        {
            return false;
        }
        let [all, beyond] = [start, goal].map(|from| {
            let mut area = 0.0;
            self.search.flood(mesh, from, filter, |polygon, _| {
                area += mesh.area_of(polygon);
                false
            });
            area
        });
        2.0 * beyond < all
    }

    fn route_to_refuge(&mut self, start: Spot, filter: QueryFilter) -> Route {
        let (mesh, access, mut found) = (self.mesh, self.access(), None);
        if access.may_stay(start.polygon) {
            return Route::default();
        }
        self.search.flood(mesh, start, filter, |polygon, node| {
            found = access.may_stay(polygon).then_some((polygon, node.at));
            found.is_some()
        });
        let Some((polygon, entrance)) = found else { return Route::default() };
        // Far enough in not to be over the line again after stopping short.
        let onward = entrance + (entrance - start.at).flat().normalize_or_zero();
        let inside = mesh.spot_on(polygon, entrance.move_towards(mesh.centre_of(polygon).at, 0.3));
        let (goal, _) = mesh.walk_where(inside, onward, |it| access.may_stay(it));
        match self.search.find(mesh, start, goal, filter) {
            true => mesh.route(self.search, start, goal, RouteOutcome::Complete),
            false => Route::default(),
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
