//! The quickest way off harmful ground.
//!
//! There is no navmesh there, so the way is felt for with rays, on a lattice.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use glam::Vec3;
use hindbrain_model::{
    Corner, Flat, Goal, LinkKind, Passage, Route, RouteOutcome, RouteQuery, UNBAKED_LINK,
    length_along,
};

use super::Planner;
use crate::{
    scene::{WALLS, ray},
    walls::Walls,
};

const STRIDE_M: f32 = 0.6;
/// A jump is this many strides long.
const HOP: f32 = 3.0;
const FURTHEST_M: f32 = 64.0;
const MOST_STRIDES: usize = 1200;

#[derive(Clone, Copy)]
struct Foothold {
    at: Vec3,
    before: usize,
    is_jumped_to: bool,
    length: f32,
    /// To the nearest safe ground, through any wall.
    left: f32,
}

impl Planner<'_> {
    /// By way of the nearest safe ground. `None` if the body is on no hazard, or there is no way off.
    pub(super) fn route_from_harm(&mut self, query: &RouteQuery) -> Option<Route> {
        let is_fleeing = query.goal == Goal::Refuge;
        let reach = if is_fleeing { 0.75 * self.mesh.walker.radius } else { 0.0 };
        if !self.obstacles.hurts(self.scene, query.from, reach, self.mesh.walker.height)
            || self.mesh.locate(query.from, 0.0).is_some()
        {
            return None;
        }
        let corners = self
            .way_out(query.from, &query.avoid_places)
            .or_else(|| self.way_out(query.from, &[]))?;
        let length = length_along(&corners);
        let mut route =
            Route { outcome: RouteOutcome::Complete, corners, length, ..Route::default() };
        if !is_fleeing {
            let from = route.end()?;
            route.append(self.route_with_errands(&RouteQuery { from, ..query.clone() }, 0));
        }
        Some(route)
    }

    /// It keeps clear of bodies that stand at `taken`.
    fn way_out(&self, feet: Vec3, taken: &[Vec3]) -> Option<Vec<Corner>> {
        let (mesh, access, walls) = (self.mesh, self.access(), self.walls_near(feet, FURTHEST_M));
        let safety =
            |at: Vec3, within: f32| mesh.nearest(at, within, None, |it| access.may_stay(it));
        let is_free = |at: Vec3| {
            let room =
                |other: &Vec3| (2.0 * mesh.walker.radius + 0.1).min(other.distance(feet) - 0.05);
            taken.iter().all(|other| other.distance(at) > room(other))
        };
        let at = walls.drop_to_floor(feet);
        let left = safety(at, FURTHEST_M)?.at.distance(at);
        let mut found = vec![Foothold { at, before: 0, is_jumped_to: false, length: 0.0, left }];
        let (mut waiting, mut done) = (BinaryHeap::from([Reverse((0, 0))]), BTreeSet::new());
        let key = |point: Vec3| ((point - feet) / STRIDE_M).round().as_ivec3().to_array();
        while let Some(Reverse((_, index))) = waiting.pop().filter(|_| done.len() < MOST_STRIDES) {
            let here = found[index];
            if !done.insert(key(here.at)) {
                continue;
            }
            if let Some(safe) = safety(here.at, STRIDE_M).filter(|_| here.left < 2.0 * STRIDE_M)
                && is_free(safe.at)
                && safe.at.y - here.at.y
                    < mesh.walker.most_rise(here.at.flat_distance(safe.at)) + 0.1
                && self.is_open(&walls, here.at, safe.at, mesh.walker.step_height, 0.0)
            {
                return Some(self.corners(&found, index, safe.at));
            }
            for (x, z) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)] {
                let stride = Vec3::new(x as f32, 0.0, z as f32) * STRIDE_M;
                let Some((at, is_jumped_to)) = self.stride(&walls, here.at, stride) else {
                    continue;
                };
                let length = here.length + here.at.distance(at);
                if !done.contains(&key(at))
                    && is_free(at)
                    && let Some(safe) = safety(at, here.left + here.at.distance(at) + 0.1)
                {
                    let left = safe.at.distance(at);
                    // Leaning on the estimate keeps the search narrow in a wide hazard.
                    waiting.push(Reverse(((length + 1.1 * left).to_bits(), found.len())));
                    found.push(Foothold { at, before: index, is_jumped_to, length, left });
                }
            }
        }
        None
    }

    /// Where a stride ends, and whether it takes a jump.
    fn stride(&self, walls: &Walls, from: Vec3, stride: Vec3) -> Option<(Vec3, bool)> {
        let walker = &self.mesh.walker;
        let land = |to: Vec3, rise: f32| {
            let (floor, upward) =
                walls.floor_under(to + Vec3::Y * (rise + 0.05), rise + walker.max_drop)?;
            let is_walk = rise <= walker.most_rise(stride.length());
            let knee = if is_walk { walker.step_height } else { 0.0 };
            (upward >= walker.least_upward()
                && self.is_open(walls, from, floor, knee, walker.radius))
            .then_some(floor)
        };
        // More than a step must be a slope, which is half as high half-way.
        let is_climbed = |to: &Vec3| {
            let is_slope = || walls.floor_under(from.midpoint(*to) + Vec3::Y * 0.15, 0.3).is_some();
            to.y - from.y <= walker.step_height + 0.01 || is_slope()
        };
        let walk = land(from + stride, walker.most_rise(stride.length()))
            .filter(is_climbed)
            .map(|at| (at, false));
        let jump = || {
            land(from + stride * HOP, 0.9 * walker.jump_height).filter(|at| at.y > from.y + 0.05)
        };
        walk.or_else(|| Some((jump()?, true)))
    }

    /// Whether a body fits along a line at the height of its higher end, and `beyond` it.
    fn is_open(&self, walls: &Walls, from: Vec3, to: Vec3, knee: f32, beyond: f32) -> bool {
        let walker = &self.mesh.walker;
        let (ahead, top) = ((to - from).flat().normalize_or_zero(), from.y.max(to.y));
        let aside = ahead.rightward() * (0.7 * walker.radius);
        let knee =
            Vec3::Y * (knee.max(beyond * walker.steepest_rise()) + 0.05).min(walker.height / 2.0);
        let lines = [knee, knee + aside, knee - aside, Vec3::Y * (0.9 * walker.height)];
        let (from, to) = (from.with_y(top), to.with_y(top) + ahead * beyond);
        lines.into_iter().all(|offset| walls.is_clear(from + offset, to + offset))
            && self.obstacles.reach(WALLS, &ray(from + knee, to + knee)) >= 1.0
    }

    fn corners(&self, found: &[Foothold], mut last: usize, end: Vec3) -> Vec<Corner> {
        let mut corners = vec![Corner { at: end, ..Corner::default() }];
        let mut jumps_to: Option<Vec3> = None;
        loop {
            let Foothold { at, before, is_jumped_to, .. } = found[last];
            corners.push(match jumps_to {
                None => Corner { at, ..Corner::default() },
                Some(to) => Corner::starting(Passage {
                    id: UNBAKED_LINK,
                    kind: LinkKind::Jump,
                    from: at,
                    // It may be right against the bank.
                    takeoff: at - (to - at).flat().normalize_or_zero() * STRIDE_M,
                    jump: true,
                    speed: self.mesh.walker.run_speed,
                    to,
                    seconds: 1.0,
                    ..Passage::default()
                }),
            });
            if last == 0 {
                // A route never starts with a link.
                corners.push(Corner { at, ..Corner::default() });
                corners.reverse();
                return corners;
            }
            (jumps_to, last) = (is_jumped_to.then_some(at), before);
        }
    }
}
