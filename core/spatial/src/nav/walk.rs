//! Walking in a straight line across the mesh.

use glam::Vec3;
use hindbrain_model::Flat;

use super::{Edge, NavMesh, Spot};

/// How far inside the mesh a walk stops, so that the next one starts cleanly.
const SKIN: f32 = 0.005;
const MAX_POLYGONS: usize = 1024;

impl NavMesh {
    /// Walks straight towards a point, and says where that ends and at what edge, if one stops it.
    pub(crate) fn walk(&self, start: Spot, to: Vec3) -> (Spot, Option<&Edge>) {
        self.walk_where(start, to, |_| true)
    }

    /// The same, entering only `allowed` polygons.
    pub(crate) fn walk_where(
        &self,
        start: Spot,
        to: Vec3,
        allowed: impl Fn(u32) -> bool,
    ) -> (Spot, Option<&Edge>) {
        let (mut polygon, from) = (start.polygon, self.just_inside(start));
        let along = (to - from).flat();
        let mut reached = 0.0;
        for _ in 0..MAX_POLYGONS {
            let leads_out = |edge: &&Edge| {
                along.flat_cross(edge.from - from) <= 0.0 && along.flat_cross(edge.to - from) > 0.0
            };
            let Some(exit) = self.edges_of(polygon).iter().find(leads_out) else { break };
            let side = exit.to - exit.from;
            reached =
                ((exit.from - from).flat_cross(side) / along.flat_cross(side)).clamp(0.0, 1.0);
            if reached >= 1.0 {
                break;
            }
            let next = (!exit.is_open()).then(|| self.slot(polygon).across(exit.neighbour));
            let Some(next) = next.filter(|&next| allowed(next)) else {
                return (self.spot_on(polygon, from + along * reached), Some(exit));
            };
            polygon = next;
        }
        (self.spot_on(polygon, from + along * reached), None)
    }

    /// Walks towards a point, sliding along whatever is in the way.
    pub(crate) fn slide(
        &self,
        start: Spot,
        to: Vec3,
        allowed: impl Fn(u32) -> bool + Copy,
    ) -> Spot {
        let (mut spot, mut goal) = (start, to);
        for _ in 0..3 {
            let (end, wall) = self.walk_where(spot, goal, allowed);
            let Some(wall) = wall else { return end };
            let rest = (goal - end.at).flat().reject_from_normalized(wall.outward());
            spot = end;
            goal = end.at + rest - wall.outward() * (2.0 * SKIN);
            if rest.length() < 0.05 || rest.dot(to - start.at) <= 0.0 {
                break;
            }
        }
        spot
    }

    /// The polygon over or under a point that lies a short, straight walk from this one.
    pub(crate) fn step_to(&self, mut polygon: u32, point: Vec3) -> Option<u32> {
        for _ in 0..6 {
            let is_beyond = |it: &&Edge| (it.to - it.from).flat_cross(point - it.from) < -1e-3;
            let mut passed = self.edges_of(polygon).iter().filter(is_beyond);
            let Some(first) = passed.next() else { return Some(polygon) };
            let exit = Some(first)
                .filter(|it| !it.is_open())
                .or_else(|| passed.find(|it| !it.is_open()))?;
            polygon = self.slot(polygon).across(exit.neighbour);
        }
        None
    }

    /// How far one polygon reaches from a point in it: in a direction, and against that.
    pub(crate) fn chord(&self, spot: Spot, direction: Vec3) -> [f32; 2] {
        let mut reach = [f32::MAX; 2];
        for edge in self.edges_of(spot.polygon) {
            let side = edge.to - edge.from;
            let (inset, gain) = (side.flat_cross(spot.at - edge.from), side.flat_cross(direction));
            let way = &mut reach[usize::from(gain > 0.0)];
            *way = way.min(inset.max(0.0) / gain.abs().max(1e-9));
        }
        reach
    }

    pub(crate) fn just_inside(&self, spot: Spot) -> Vec3 {
        let edges = self.edges_of(spot.polygon);
        let middle = edges.iter().map(|edge| edge.from).sum::<Vec3>() / edges.len().max(1) as f32;
        spot.at + (middle - spot.at).flat().clamp_length_max(SKIN)
    }
}
