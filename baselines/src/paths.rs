//! Paths between the same points on the same polygons, found by us and by Detour.

use std::hint::black_box;

use anyhow::{Result, ensure};
use glam::Vec3;
use hindbrain_model::{KeyedRandom, Goal, Inquiry, RouteOutcome, RouteQuery};
use hindbrain_spatial::{NavMesh, Planner};
use serde::Serialize;

use crate::{detour::Detour, timing::race};

const RANDOM_TRIPS: usize = 2000;

pub type Trip = [Vec3; 2];

/// Times and lengths are means, over the trips that both completed.
#[derive(Serialize)]
pub struct Paths {
    pub paths: usize,
    pub our_failures: usize,
    pub detour_failures: usize,
    pub our_us: f64,
    pub detour_us: f64,
    pub time_ratio: f64,
    pub our_m: f64,
    pub detour_m: f64,
    pub length_ratio: f64,
}

/// The ends of every route that a bot was given.
pub fn trips_in(inquiries: &[Inquiry]) -> Vec<Trip> {
    let routes = inquiries.iter().flat_map(|inquiry| &inquiry.answers.routes);
    routes.filter_map(|route| Some([route.corners.first()?.at, route.corners.last()?.at])).collect()
}

/// Between any two points of the regions in which those trips start.
pub fn random_trips(mesh: &NavMesh, near: &[Trip]) -> Vec<Trip> {
    let mut random = KeyedRandom::new(1);
    let trip = |&[start, _]: &Trip| {
        let region = mesh.region_of(mesh.locate(start, 1.0)?.polygon);
        Some([mesh.random_spot(region, random.roll())?.at, mesh.random_spot(region, random.roll())?.at])
    };
    near.iter().cycle().take(RANDOM_TRIPS).filter_map(trip).collect()
}

pub fn compare(
    planner: &mut Planner,
    detour: &mut Detour,
    trips: &[Trip],
    rounds: u32,
) -> Result<Paths> {
    let query = |[from, to]: Trip| RouteQuery {
        from,
        goal: Goal::Point(to),
        may_strand: true,
        ..RouteQuery::default()
    };
    let (mut shared, mut our_failures, mut detour_failures) = (Vec::new(), 0, 0);
    let (mut our_m, mut detour_m) = (0.0, 0.0);
    for &trip @ [from, to] in trips {
        let route = planner.route(&query(trip));
        let ours: Vec<_> = route.corners.iter().map(|corner| corner.at).collect();
        let theirs = detour.path(from, to);
        let (we_failed, they_failed) = (route.outcome != RouteOutcome::Complete, theirs.is_empty());
        our_failures += usize::from(we_failed);
        detour_failures += usize::from(they_failed);
        if !we_failed && !they_failed {
            shared.push(trip);
            our_m += length_of(&ours);
            detour_m += length_of(theirs);
        }
    }
    ensure!(!shared.is_empty(), "there is no path that both can find");

    let mut by_us = || shared.iter().for_each(|&trip| drop(black_box(planner.route(&query(trip)))));
    let mut by_detour =
        || shared.iter().for_each(|&[from, to]| _ = black_box(detour.path(from, to)));
    let count = shared.len() as f64;
    let [our_us, detour_us] =
        race(rounds, [&mut by_us, &mut by_detour]).map(|seconds| seconds * 1e6 / count);
    Ok(Paths {
        paths: shared.len(),
        our_failures,
        detour_failures,
        our_us,
        detour_us,
        time_ratio: our_us / detour_us,
        our_m: our_m / count,
        detour_m: detour_m / count,
        length_ratio: our_m / detour_m,
    })
}

fn length_of(corners: &[Vec3]) -> f64 {
    corners.array_windows().map(|[from, to]| f64::from(from.distance(*to))).sum()
}
