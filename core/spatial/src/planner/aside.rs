//! Finding where to stand while others pass.

use glam::Vec3;
use hindbrain_model::{Capsule, Flat, Route, RouteOutcome, RouteQuery, Trail, nearest_on_segment};

use super::Planner;
use crate::{Spot, nav::QueryFilter};

/// How far a bot backs out.
const FURTHEST_M: f32 = 100.0;
const CLEAR_M: f32 = 0.35;
/// What a place counts for in metres if someone stands there, or if it is outside the order's box.
const TAKEN_M: f32 = 5.0;
const OUT_OF_BOUNDS_M: f32 = 20.0;
/// The same, if whoever is coming will have to step round it.
const SQUEEZED_M: f32 = 1.0;
const ENOUGH_PLACES: usize = 48;
const MOST_TRIED: usize = 16;

impl Planner<'_> {
    pub(super) fn route_aside(
        &mut self,
        start: Spot,
        query: &RouteQuery,
        filter: QueryFilter,
    ) -> Route {
        let (mesh, access) = (self.mesh, self.access());
        let filter =
            QueryFilter { max_length: FURTHEST_M, places: &[], takes_links: false, ..filter };
        let body = |feet| Capsule { feet, radius: mesh.walker.radius, height: mesh.walker.height };
        // Places on the far side of whoever is coming are of no use.
        let coming = query.trails.iter().filter(|trail| trail.passes(&body(query.from), CLEAR_M));
        let coming: Vec<_> = coming.map(|it| (it, it.progress(query.from) / 2.0 - 0.3)).collect();
        let suits = |spot: &Spot| {
            access.may_stay(spot.polygon)
                && query.trails.iter().all(|trail| !trail.passes(&body(spot.at), CLEAR_M))
                && coming.iter().all(|(trail, halfway)| trail.progress(spot.at) > *halfway)
        };

        let mut places = Vec::new();
        self.search.flood(mesh, start, filter, |polygon, node| {
            let centre = mesh.centre_of(polygon).at;
            let inside =
                [0.3, 1.2, 3.0].map(|it| mesh.spot_on(polygon, node.at.move_towards(centre, it)));
            places.extend(inside.into_iter().filter(suits));
            places.len() >= ENOUGH_PLACES
        });
        let beside = coming.iter().flat_map(|(trail, _)| beside(trail, mesh.walker.radius));
        places.extend(beside.filter_map(|place| mesh.locate(place, 0.3)).filter(suits));
        let mut places = Vec::from_iter(places.into_iter().map(|spot| (0.0, spot)));
        if let [(trail, _)] = coming[..] {
            places.extend(self.against_wall(start, trail).map(|spot| (SQUEEZED_M, spot)));
        }

        let price = |(toll, spot): (f32, Spot)| {
            let node = self.search.reached(mesh, spot.polygon)?;
            let is_near = |other: &Vec3| other.distance(spot.at) < 2.0 * mesh.walker.radius + 0.2;
            let is_outside = query.bounds.is_some_and(|it| !it.grown(Vec3::Y).contains(spot.at));
            let tolls = TAKEN_M * f32::from(query.avoid_places.iter().any(is_near))
                + OUT_OF_BOUNDS_M * f32::from(is_outside);
            Some((node.length + node.at.distance(spot.at) + toll + tolls, spot))
        };
        let mut places: Vec<_> = places.into_iter().filter_map(price).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut routes = places.into_iter().take(MOST_TRIED).filter_map(|(_, goal)| {
            let is_found = self.search.find(mesh, start, goal, filter);
            is_found.then(|| mesh.route(self.search, start, goal, RouteOutcome::Complete))
        });
        let is_clear = |route: &Route| {
            coming.iter().all(|(it, _)| misses(route, &it.body, mesh.walker.radius))
        };
        routes.find(is_clear).unwrap_or_default()
    }

    /// The side of a corridor that is too narrow to get off a straight trail in, but that two fit.
    fn against_wall(&self, start: Spot, trail: &Trail) -> Option<Spot> {
        let &[from, to] = &*trail.points else { return None };
        let (right, room) =
            ((to - from).rightward().try_normalize()?, trail.body.radius + self.mesh.walker.radius);
        let [left, right] =
            [-right, right].map(|it| self.mesh.walk(start, start.at + it * (2.0 * room)).0);
        let offset = |side: &Spot| nearest_on_segment(side.at, from, to).flat_distance(side.at);
        let further = if offset(&left) > offset(&right) + 0.1 { left } else { right };
        (left.at.flat_distance(right.at) > room + 0.15 && offset(&further) < room + CLEAR_M)
            .then_some(further)
    }
}

/// Two rows of places along each side of a trail, and past its end.
fn beside(trail: &Trail, radius: f32) -> impl Iterator<Item = Vec3> {
    let gap = trail.body.radius + radius + CLEAR_M + 0.05;
    trail.points.windows(2).flat_map(move |leg| {
        let (from, to) = (leg[0], leg[1]);
        let (ahead, count) =
            ((to - from).flat().normalize_or(Vec3::X), (from.distance(to) / 0.6).ceil().min(64.0));
        let points = (1..=count as u8).map(move |it| from.lerp(to, f32::from(it) / count));
        let right = ahead.rightward();
        points.flat_map(move |it| {
            [right, -right, 1.9 * right, -1.9 * right, ahead].map(|side| it + side * gap)
        })
    })
}

/// Whether a route gets no nearer to a body than touching it, or than it already is.
fn misses(route: &Route, body: &Capsule, radius: f32) -> bool {
    let room = (body.radius + radius).min(route.corners[0].at.distance(body.feet)) - 0.05;
    let mut legs = route.corners.windows(2);
    legs.all(|leg| nearest_on_segment(body.feet, leg[0].at, leg[1].at).distance(body.feet) > room)
}
