//! A level baked just as the service would bake it, and what that shows.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use glam::Vec3;
use hindbrain_level::Level;
use hindbrain_library::Cache;
use hindbrain_model::KeyedRandom;
use hindbrain_sdk::LevelData;
use hindbrain_spatial::{Baked, NavMesh, Scene};
use hindbrain_wire::{LevelName, LevelSource, Space, read_level, read_walker};

use super::{ChosenGround, ground};
use crate::arguments::FileSpace;

/// How many starting places are made up for a level with no spawn points.
const MADE_UP_SPAWNS: usize = 64;
/// How many places one warning lists.
const PLACES_LISTED: usize = 5;

pub struct Survey {
    pub baked: Baked,
    pub took: Duration,
    pub cached: bool,
    /// The region that holds most spawn points, or else the one that looks most like a level.
    pub main_region: u32,
    /// One for each of the level's.
    pub spawns: Vec<Spawn>,
}

#[derive(Clone, Copy)]
pub struct Spawn {
    pub given: Vec3,
    pub fate: Fate,
}

/// How a spawn point stands to the main region.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Connected,
    /// It leads there, but there is no way back.
    LeadsIn,
    /// There is no way from it.
    Stranded,
    OffMesh,
}

impl Survey {
    pub fn new(level: &Level, cache: &Cache) -> Result<Self> {
        let started = Instant::now();
        let data = LevelData::new(level.to_chunk());
        let name = LevelName::new(data.hashes(), Space::default())?;
        let model = read_level(&LevelSource {
            name: name.clone(),
            chunks: data.hashes().iter().filter_map(|hash| data.chunk(hash).cloned()).collect(),
        })?;
        let physics = level.physics.unwrap_or_default();
        let walker = read_walker(&physics.to_body(), Space::default(), physics.gravity)?;

        let reports = AtomicU64::new(0);
        let progress = |done: f32| {
            let due = started.elapsed().as_secs() / 2;
            if reports.fetch_max(due, Relaxed) < due {
                eprintln!("baking: {:.0}%", 100.0 * done);
            }
        };
        let (baked, cached) = cache.bake(&name, &model, &Scene::new(&model), walker, &progress)?;

        let mesh = &baked.mesh;
        let polygons: Vec<_> =
            baked.spawns.iter().map(|&spawn| Some(mesh.locate(spawn?, 1.0)?.polygon)).collect();
        let mut counts = BTreeMap::<u32, (usize, u32)>::new();
        for &polygon in polygons.iter().flatten() {
            counts.entry(mesh.region_of(polygon)).or_insert((0, polygon)).0 += 1;
        }
        let main = counts.into_values().max().map_or_else(
            || on_largest_island(mesh, ground::choose_region(&model, mesh)),
            |(_, polygon)| polygon,
        );
        let fate = |polygon: Option<u32>| match polygon {
            None => Fate::OffMesh,
            Some(polygon) if mesh.region_of(polygon) == mesh.region_of(main) => Fate::Connected,
            Some(polygon) if mesh.reachable_from(polygon, true)(main) => Fate::LeadsIn,
            Some(_) => Fate::Stranded,
        };
        let spawns = level
            .spawns
            .iter()
            .zip(polygons)
            .map(|(&given, polygon)| Spawn { given, fate: fate(polygon) })
            .collect();
        Ok(Self {
            main_region: mesh.region_of(main),
            spawns,
            took: started.elapsed(),
            cached,
            baked,
        })
    }

    pub fn count(&self, fate: Fate) -> usize {
        self.spawns.iter().filter(|spawn| spawn.fate == fate).count()
    }

    /// The main region, if no spawn point was given to say which that is.
    pub fn chosen_ground(&self, space: FileSpace) -> Option<ChosenGround> {
        self.spawns.is_empty().then(|| ChosenGround::new(&self.baked.mesh, self.main_region, space))
    }

    /// The spawn points that are on the mesh. With none given, places all over the main region's
    /// largest island.
    pub fn starting_places(&self) -> Result<Vec<Vec3>> {
        let mesh = &self.baked.mesh;
        if !self.spawns.is_empty() {
            let places: Vec<_> = self.baked.spawns.iter().flatten().copied().collect();
            ensure!(
                !places.is_empty(),
                "none of its {} spawn points is on walkable ground; check their axes and scale",
                self.spawns.len()
            );
            return Ok(places);
        }
        let (island, mut random) =
            (mesh.island_of(on_largest_island(mesh, self.main_region)), KeyedRandom::new(0));
        let spots = (0..100 * MADE_UP_SPAWNS)
            .filter_map(|_| mesh.random_spot(self.main_region, random.roll()));
        Ok(spots
            .filter(|spot| mesh.island_of(spot.polygon) == island)
            .map(|spot| spot.at)
            .take(MADE_UP_SPAWNS)
            .collect())
    }

    /// What baking found wrong, in words that a level designer can act on.
    pub fn warnings(&self, space: FileSpace) -> impl Iterator<Item = String> {
        let flaws = self.baked.flaws.iter().map(move |flaw| match flaw.place {
            Some(place) => format!("at {}, {}", space.name(place), flaw.text),
            None => flaw.text.clone(),
        });
        self.spawn_warnings(space).chain(flaws)
    }

    pub fn spawn_warnings(&self, space: FileSpace) -> impl Iterator<Item = String> {
        let faults = [
            (
                Fate::OffMesh,
                "are not on or over walkable ground; move them onto a floor with room to stand",
            ),
            (
                Fate::Stranded,
                "have no way to the rest; add a ramp, a link, or a gap that can be jumped",
            ),
            (
                Fate::LeadsIn,
                "lead to the rest, but there is no way back to them; bots will never chase anyone there",
            ),
        ];
        faults.into_iter().filter(|&(fate, _)| self.count(fate) > 0).map(move |(fate, fault)| {
            let places = self.spawns.iter().filter(|spawn| spawn.fate == fate).take(PLACES_LISTED);
            let places: Vec<_> = places.map(|spawn| space.name(spawn.given)).collect();
            let more = if self.count(fate) > PLACES_LISTED { " and more" } else { "" };
            format!("{} of the spawn points {fault}: {}{more}", self.count(fate), places.join(", "))
        })
    }
}

fn on_largest_island(mesh: &NavMesh, region: u32) -> u32 {
    let area = |&polygon: &u32| mesh.island_area(mesh.island_of(polygon));
    let polygons = mesh.polygons().filter(|&it| mesh.region_of(it) == region);
    polygons.max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(0)
}
