//! Where a body from each spawn point first stands, and whether it can reach the others.

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_model::Flaw;
use serde::{Deserialize, Serialize};

use super::{flight::World, rides};
use crate::{NavMesh, Spot};

/// How far from the mesh a spawn point may be.
const RADIUS_M: f32 = 2.0;
/// How many spawn points with the same fault are listed.
const MOST_LISTED: usize = 5;

/// How a spawn point stands to the region where play goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    Connected,
    /// It leads there, but there is no way back.
    LeadsIn,
    /// There is no way from it.
    Stranded,
    OffMesh,
}

pub(super) fn stand(mesh: &NavMesh, world: &World, spawn: Vec3) -> Option<Spot> {
    let land = |from: Vec3| mesh.locate(world.fall_from(from)?, RADIUS_M);
    // A beam or a plinth may be too small for the mesh, and a body can step off it.
    let waist = Vec3::Y * (world.walker.height / 2.0);
    let aside = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
        .map(|side| spawn + side * (3.0 * world.walker.radius));
    let is_in_view = |&point: &Vec3| world.walls.is_clear(spawn + waist, point + waist);
    (rides::dock_for(mesh, world, spawn).or_else(|| land(spawn)))
        .or_else(|| mesh.locate(spawn, RADIUS_M))
        .or_else(|| aside.into_iter().filter(is_in_view).find_map(land))
}

/// A polygon of the region where play goes on, and how each stands to it. That is where most of them
/// lead, which need not be where most of them are.
pub(super) fn fates(mesh: &NavMesh, spawns: &[Option<Vec3>]) -> (Option<u32>, Vec<Fate>) {
    let polygons: Vec<_> =
        spawns.iter().map(|&spawn| Some(mesh.locate(spawn?, 1.0)?.polygon)).collect();
    let mut counts = BTreeMap::<u32, usize>::new();
    polygons.iter().flatten().for_each(|&it| *counts.entry(mesh.home_of(it)).or_default() += 1);
    let home = counts.into_iter().max_by_key(|&(_, count)| count).map(|(home, _)| home);
    let main = mesh.polygons().find(|&polygon| Some(mesh.region_of(polygon)) == home);
    let fate = |polygon: Option<u32>| match polygon.zip(main) {
        None => Fate::OffMesh,
        Some((own, main)) if mesh.region_of(own) == mesh.region_of(main) => Fate::Connected,
        Some((own, main)) if mesh.reachable_from(own, true)(main) => Fate::LeadsIn,
        Some(_) => Fate::Stranded,
    };
    (main, polygons.into_iter().map(fate).collect())
}

pub(super) fn flaws(given: &[Vec3], fates: &[Fate]) -> impl Iterator<Item = Flaw> {
    let faults = [
        (
            Fate::OffMesh,
            "is not on or over walkable ground; move it onto a floor with room to stand",
        ),
        (Fate::Stranded, "has no way to the rest; add a ramp, a link, or a gap that can be jumped"),
        (
            Fate::LeadsIn,
            "leads to the rest, but there is no way back to it; bots will never chase anyone there",
        ),
    ];
    faults.into_iter().flat_map(move |(fate, fault)| {
        let places = given.iter().zip(fates).filter(move |&(_, &its)| its == fate);
        let which = match places.clone().count() {
            count if count > MOST_LISTED => format!("a spawn point, one of {count},"),
            _ => "a spawn point".to_owned(),
        };
        let flaw = move |(&place, _)| Flaw { text: format!("{which} {fault}"), place: Some(place) };
        places.take(MOST_LISTED).map(flaw)
    })
}
