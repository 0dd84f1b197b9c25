//! The ways between polygons, laid out for searching.

use glam::Vec3;
use hindbrain_model::Flat;
use serde::{Deserialize, Serialize};

use super::{INDEX_BITS, Tile, span};

/// An edge that has a neighbour. Seen from inside, `from` is on the left.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Portal {
    pub from: Vec3,
    pub to: Vec3,
    pub neighbour: u32,
    per_width_squared: f32,
}

impl Portal {
    /// Where a walk from `from` would best cross it. Taking its middle instead would favour
    /// corridors of small polygons over shorter ones across large polygons.
    #[inline(always)]
    pub fn crossing_point(&self, from: Vec3, goal: Option<Vec3>) -> Vec3 {
        let side = self.to - self.from;
        let along =
            |point: Vec3| (point.x - self.from.x) * side.x + (point.z - self.from.z) * side.z;
        let off = |point: Vec3| side.flat_cross(point - self.from).abs();
        // Whichever side the goal is on, the shortest way divides in proportion to the distances.
        let best = goal.map_or(along(from), |goal| {
            along(from)
                + (along(goal) - along(from)) * off(from) / (off(from) + off(goal)).max(1e-9)
        });
        self.from + side * (best * self.per_width_squared).clamp(0.05, 0.95)
    }
}

impl Tile {
    pub(super) fn find_portals(&mut self) {
        self.portals.clear();
        for polygon in &mut self.polygons {
            let start = self.portals.len() as u32;
            let joined = self.edges[span(&polygon.edges)].iter().filter(|edge| !edge.is_open());
            self.portals.extend(joined.map(|edge| Portal {
                from: edge.from,
                to: edge.to,
                neighbour: edge.neighbour,
                per_width_squared: (edge.to - edge.from).flat().length_squared().max(1e-9).recip(),
            }));
            polygon.portals = start..self.portals.len() as u32;
            polygon.way_out = None;
        }
        self.find_dead_ends();
    }

    #[inline(always)]
    pub(super) fn portals_of(&self, polygon: u32) -> &[Portal] {
        &self.portals[span(&self.polygons[polygon as usize].portals)]
    }

    /// Works inwards from the tip of each dead end.
    fn find_dead_ends(&mut self) {
        for mut polygon in 0..self.polygons.len() as u32 {
            while let Some(way_out) = self.only_way_out(polygon) {
                self.polygons[polygon as usize].way_out = Some(way_out);
                polygon = way_out;
            }
        }
    }

    /// For a polygon that is not yet known to be in a dead end.
    fn only_way_out(&self, polygon: u32) -> Option<u32> {
        let ground = &self.polygons[polygon as usize];
        let neighbours = self.portals_of(polygon).iter().map(|portal| portal.neighbour);
        let inner =
            |next: u32| self.polygons.get(next as usize).filter(|_| next >> INDEX_BITS == 0);
        let mut ways =
            neighbours.filter(|&next| inner(next).is_none_or(|it| it.way_out != Some(polygon)));
        let way =
            ways.next().filter(|_| ground.way_out.is_none() && ground.first_link.is_none())?;
        // Joining has a tolerance, so a portal may have no twin. That must not make a loop.
        (ways.all(|other| other == way) && inner(way)?.way_out.is_none()).then_some(way)
    }
}
