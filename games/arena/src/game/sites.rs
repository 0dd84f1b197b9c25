//! Finding places for objectives on a level that marks none.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::Arena;

const WAYS: u8 = 8;
const STEP_M: f32 = 1.0;
const LONGEST_WALK: usize = 20;
const MOST_SPAWNS: usize = 32;
/// How many of the places nearest to the ideal are looked at for room.
const SHORTLIST: usize = 48;
/// How much further from the ideal a place may be for each more way that it is open.
const OPEN_WAY_WORTH_M: f32 = 3.0;

/// Ground that is a straight walk from a spawn point, so that bots can surely get there.
pub(super) struct Sites<'a> {
    arena: &'a Arena,
    places: Vec<Vec3>,
}

impl<'a> Sites<'a> {
    pub fn new(arena: &'a Arena, spawns: &[Vec3]) -> Self {
        let starts = spawns.iter().step_by(spawns.len().div_ceil(MOST_SPAWNS).max(1));
        let walks = starts.flat_map(|&spawn| ways().flat_map(move |way| walk(arena, spawn, way)));
        Self { arena, places: spawns.iter().copied().chain(walks).collect() }
    }

    /// A roomy place that is few metres `off` the ideal, and well apart from those taken before.
    /// `None` once there are none.
    pub fn take(&mut self, radius: f32, off: impl Fn(Vec3) -> f32) -> Option<Vec3> {
        self.places.sort_by(|&a, &b| off(a).total_cmp(&off(b)));
        let steps = (radius / STEP_M) as usize;
        let cost = |place: Vec3| {
            let shut =
                ways().filter(|&way| walk(self.arena, place, way).take(steps).count() < steps);
            off(place) + shut.count() as f32 * OPEN_WAY_WORTH_M
        };
        let costed = self.places.iter().take(SHORTLIST).map(|&place| (cost(place), place));
        let (_, best) = costed.min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.places.retain(|place| place.distance(best) > 3.0 * radius);
        Some(best)
    }
}

pub(super) fn middle_of(places: &[Vec3]) -> Vec3 {
    places.iter().sum::<Vec3>() / places.len().max(1) as f32
}

pub(super) fn furthest_from(point: Vec3, places: &[Vec3]) -> Vec3 {
    let places = places.iter().copied();
    places.max_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
}

/// The places that pass a test, or all of them if none does.
pub(super) fn preferably(places: &[Vec3], suits: impl Fn(Vec3) -> bool) -> Vec<Vec3> {
    let suitable: Vec<_> = places.iter().copied().filter(|&place| suits(place)).collect();
    if suitable.is_empty() { places.to_vec() } else { suitable }
}

fn ways() -> impl Iterator<Item = Vec3> {
    (0..WAYS).map(|way| {
        let (sin, cos) = libm::sincosf(TAU * f32::from(way) / f32::from(WAYS));
        Vec3::new(cos, 0.0, sin)
    })
}

/// Each step of a straight walk, up to the first wall, ledge or hazard.
fn walk(arena: &Arena, from: Vec3, way: Vec3) -> impl Iterator<Item = Vec3> {
    let step = move |&feet: &Vec3| arena.step_from(feet, way * STEP_M);
    std::iter::successors(Some(from), step).skip(1).take(LONGEST_WALK)
}
