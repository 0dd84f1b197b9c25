//! A level baked just as the service would bake it, and what that shows.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use glam::Vec3;
use hindbrain_library::Cache;
use hindbrain_model::{KeyedRandom, Level};
use hindbrain_spatial::{Baked, Fate, NavMesh, Scene};
use hindbrain_wire::read_level;

use super::{ChosenGround, Subject, ground};
use crate::arguments::FileSpace;

/// How many starting places are made up for a level with no spawn points.
const MADE_UP_SPAWNS: usize = 64;

pub struct Survey {
    pub level: Level,
    pub baked: Baked,
    pub took: Duration,
    pub cached: bool,
    /// The region that most spawn points lead to, or else the one that looks most like a level.
    pub main_region: u32,
}

impl Survey {
    pub fn new(subject: &Subject, cache: &Cache) -> Result<Self> {
        let (started, level) = (Instant::now(), read_level(&subject.source)?);
        let reports = AtomicU64::new(0);
        let progress = |done: f32| {
            let due = started.elapsed().as_secs() / 2;
            if reports.fetch_max(due, Relaxed) < due {
                eprintln!("baking: {:.0}%", 100.0 * done);
            }
        };
        let (name, scene) = (&subject.source.name, Scene::new(&level));
        let (baked, cached) = cache.bake(name, &level, &scene, subject.walker, &progress)?;
        let chosen = || ground::choose_region(&level, &baked.mesh);
        let main_region = baked.main.map_or_else(chosen, |polygon| baked.mesh.region_of(polygon));
        Ok(Self { main_region, level, took: started.elapsed(), cached, baked })
    }

    /// The most that can all reach each other.
    pub fn spawns_connected(&self) -> usize {
        let (mesh, mut counts) = (&self.baked.mesh, BTreeMap::<u32, usize>::new());
        let spots = self.baked.spawns.iter().filter_map(|&spawn| mesh.locate(spawn?, 1.0));
        spots.for_each(|spot| *counts.entry(mesh.region_of(spot.polygon)).or_default() += 1);
        counts.into_values().max().unwrap_or(0)
    }

    /// Those from which a bot gets to where play goes on.
    pub fn spawns_playable(&self) -> usize {
        self.baked.fates.iter().filter(|it| matches!(it, Fate::Connected | Fate::LeadsIn)).count()
    }

    /// The main region, if no spawn point was given to say which that is.
    pub fn chosen_ground(&self, space: FileSpace) -> Option<ChosenGround> {
        self.level
            .spawns
            .is_empty()
            .then(|| ChosenGround::new(&self.baked.mesh, self.main_region, space))
    }

    /// The spawn points that are on the mesh. With none given, places all over the main region's
    /// largest island.
    pub fn starting_places(&self) -> Result<Vec<Vec3>> {
        let mesh = &self.baked.mesh;
        if !self.level.spawns.is_empty() {
            let places: Vec<_> = self.baked.spawns.iter().flatten().copied().collect();
            ensure!(
                !places.is_empty(),
                "none of its {} spawn points is on walkable ground; check their axes and scale",
                self.level.spawns.len()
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
        self.baked.flaws.iter().map(move |flaw| match flaw.place {
            Some(place) => format!("at {}, {}", space.name(place), flaw.text),
            None => flaw.text.clone(),
        })
    }
}

fn on_largest_island(mesh: &NavMesh, region: u32) -> u32 {
    let area = |&polygon: &u32| mesh.island_area(mesh.island_of(polygon));
    let polygons = mesh.polygons().filter(|&it| mesh.region_of(it) == region);
    polygons.max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(0)
}
