//! Finding the nearest place that suits some purpose.

use std::{f32::consts::TAU, mem};

use glam::Vec3;
use hindbrain_model::{Aabb, Route, RouteOutcome, View};

use super::Planner;
use crate::{
    Spot,
    nav::QueryFilter,
    scene::{SHOTS, ray},
};

/// How far a bot will walk for cover or for a clear shot.
const NEARBY_M: f32 = 22.0;
const RINGS_M: [f32; 3] = [1.0, 2.5, 5.0];

impl Planner<'_> {
    /// The route to the nearest place that `suits`.
    pub(crate) fn route_nearby(
        &mut self,
        start: Spot,
        bounds: Option<Aabb>,
        filter: QueryFilter,
        towards: Option<Vec3>,
        suits: impl Fn(&Self, Vec3) -> bool,
    ) -> Route {
        // The search is moved out, so that `suits` can borrow the planner during the flood.
        let (mesh, mut search) = (self.mesh, mem::take(self.search));
        let mut places = mem::take(&mut search.places);
        let suits = |spot| suits(self, spot);
        let access = self.access();
        let may_step = |polygon| access.may_step(start.polygon, polygon);
        let is_allowed = |spot: Spot| {
            access.may_stay(spot.polygon)
                && may_step(spot.polygon)
                && mesh.home_of(spot.polygon) == mesh.home_of(start.polygon)
                && bounds.is_none_or(|bounds| bounds.grown(Vec3::Y).contains(spot.at))
        };

        places.clear();
        // Polygons can be large, so try rings round the start as well as points of each.
        let compass: [_; 8] =
            std::array::from_fn(|step| View::level(step as f32 * TAU / 8.0).direction());
        for offset in RINGS_M.iter().flat_map(|&radius| compass.map(|direction| direction * radius))
        {
            let (spot, _) = mesh.walk_where(start, start.at + offset, may_step);
            places.add(spot.at.distance(start.at), spot, is_allowed(spot));
        }
        let mut found = None;
        search.flood(
            mesh,
            start,
            QueryFilter { max_length: NEARBY_M, ..filter },
            |polygon, node| {
                // No place that is still to come can be nearer than these.
                found = places.first_within(node.cost, suits);
                if found.is_some() {
                    return true;
                }
                let centre = mesh.centre_of(polygon);
                let entrance = mesh.spot_on(polygon, node.at.move_towards(centre.at, 1.0));
                let nearest = towards.and_then(|towards| mesh.nearest_on(polygon, towards, None));
                for spot in [Some(entrance), Some(centre), nearest].into_iter().flatten() {
                    places.add(node.cost + node.at.distance(spot.at), spot, is_allowed(spot));
                }
                places.is_full()
            },
        );
        let found = found.or_else(|| places.first_within(f32::MAX, suits));
        search.places = places;
        *self.search = search;
        match found {
            Some(goal) if self.search.find(mesh, start, goal, filter) => {
                mesh.route(self.search, start, goal, RouteOutcome::Complete)
            }
            _ => Route::default(),
        }
    }

    /// For `suits`. One wall usually blocks the shots from many places, so it is tried first.
    pub(crate) fn can_shoot(&self, from: Vec3, to: Vec3) -> bool {
        let mut blocker = self.search.last_blocker.get();
        let is_clear = self.scene.layers.shots.is_clear_of(from, to, &mut blocker);
        self.search.last_blocker.set(blocker);
        is_clear && self.obstacles.reach(SHOTS, &ray(from, to)) >= 1.0
    }
}
