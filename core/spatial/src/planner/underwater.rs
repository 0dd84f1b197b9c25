//! Routes that start or end under water, where there is no navmesh.

use glam::Vec3;
use hindbrain_model::{Goal, Opener, Passage, Route, RouteQuery, Trace};

use super::Planner;
use crate::diving::{Diver, breath_m};

/// Feet this far under a swimmer's usual depth are still at the surface.
const AWASH_M: f32 = 0.8;

impl<'a> Planner<'a> {
    /// The height of the surface over a point, if that is in water.
    fn surface_over(&self, point: Vec3) -> Option<f32> {
        let top =
            |at: Vec3| self.obstacles.water(at, 0.0).map(|water| water.max.y).reduce(f32::max);
        let higher = |&height: &f32| top(point.with_y(height + 0.01));
        std::iter::successors(top(point), higher).take(64).last()
    }

    /// Where a body that is let go at a point comes to stand, or to float.
    pub(super) fn floor_or_surface(&self, point: Vec3) -> Vec3 {
        let floor = self.walls_near(point, 0.5).drop_to_floor(point);
        let surface =
            self.surface_over(floor + Vec3::Y * 0.1).filter(|_| self.mesh.walker.swim_speed > 0.0);
        surface.map_or(floor, |top| floor.with_y(floor.y.max(top - self.mesh.walker.draught())))
    }

    /// For feet that are deep under water.
    fn diver(&self, feet: Vec3) -> Option<Diver<'a>> {
        let walker = &self.mesh.walker;
        let depth = self.surface_over(feet + Vec3::Y * 0.1)? - walker.draught() - feet.y;
        let radius = breath_m(walker);
        (depth > AWASH_M && walker.swim_speed > 0.0).then(|| Diver {
            walker: *walker,
            walls: self.walls_near(feet, radius),
            water: self.obstacles.water(feet, radius).collect(),
            boxes: (self.obstacles.shut_doors(Trace { from: feet, to: feet, radius }))
                .filter(|door| door.opener(self.team) != Some(Opener::Approach))
                .map(|door| door.bounds)
                .chain(
                    self.obstacles.overlay.blocked.iter().filter(|it| it.solid).map(|it| it.bounds),
                )
                .collect(),
        })
    }

    /// By way of the nearest air. `None` if the body is not deep under water, or there is none.
    pub(super) fn route_from_depths(&mut self, query: &RouteQuery) -> Option<Route> {
        let diver = self.diver(query.from)?;
        let dive = diver.way_to_air(self.mesh, query.from, breath_m(&diver.walker))?;
        let mut route = self.route_by(diver.passage(dive));
        if query.goal != Goal::Refuge {
            let from = route.end()?;
            route.append(self.route_with_errands(&RouteQuery { from, ..query.clone() }, 0));
        }
        Some(route)
    }

    /// From the surface to a point deep under water, with breath enough to come back.
    pub(super) fn dive_to(&self, point: Vec3) -> Option<Passage> {
        let diver = self.diver(point)?;
        let mut dive = diver.way_to_air(self.mesh, point, 0.45 * breath_m(&diver.walker))?;
        dive.reverse();
        Some(diver.passage(dive))
    }
}
