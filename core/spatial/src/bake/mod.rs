//! Making a navmesh and its links for one body.

mod body;
mod declared;
mod error;
mod flight;
mod grid;
mod ground;
mod holes;
mod leaps;
mod linker;
mod links;
mod rebake;
mod rides;
mod springs;
mod supplied;
mod swims;
mod tile;

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

pub use error::BakeError;
use flight::{Part, World};
use glam::Vec3;
use grid::VoxelGrid;
use hindbrain_model::{Aabb, FIRST_FOUND_LINK, Flaw, Level, Walker};
use rayon::prelude::*;
pub use rebake::{Rebaked, rebake};
use serde::{Deserialize, Serialize};

use crate::{NavMesh, Scene};

/// Changes whenever this crate's source does, so that a stale bake is never taken from a cache.
pub const BAKE_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("SOURCE_HASH"));

/// How far from the mesh a spawn point may be.
const SPAWN_RADIUS_M: f32 = 2.0;

#[derive(Serialize, Deserialize)]
pub struct Baked {
    pub mesh: NavMesh,
    /// Where a body from each of the level's spawn points first stands, if that is on the mesh.
    pub spawns: Vec<Option<Vec3>>,
    pub flaws: Vec<Flaw>,
    grid: VoxelGrid,
    #[serde(skip)]
    rebakes: rebake::Memos,
}

/// Bakes a navmesh. `progress` is told the share done, from 0 to 1, from any thread.
pub fn bake(
    level: &Level,
    scene: &Scene,
    walker: Walker,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Baked, BakeError> {
    const SHARE_OF_VOXELS: f32 = 0.6;
    let corners = level.solids().flat_map(|mesh| mesh.triangles.iter().flatten());
    let bounds = match Aabb::of(corners.chain(level.navmesh.iter().flatten()).copied()) {
        Aabb::EMPTY if level.streamed => Aabb::default(),
        Aabb::EMPTY => return Err(BakeError::Empty),
        bounds => bounds,
    };
    let (grid, mut flaws) = (VoxelGrid::new(&walker, bounds, level.streamed), Vec::new());
    if level.navmesh.is_empty() {
        ground::check_surface(level.solids(), grid.cell)?;
        if grid.cell > walker.radius.max(0.05) * 0.75 && !level.streamed {
            let text = format!(
                "the level is so wide that it is baked in cells of {:.2} m, which may close narrow doorways; check its \
                 scale, leave out distant scenery, or supply a navmesh",
                grid.cell
            );
            flaws.push(Flaw { text, place: None });
        }
    }

    let parts = vec![Part { level, scene }];
    let surfaces = World::water_surfaces(&parts, &walker, None);
    let world = World::new(parts, walker, &surfaces, None);
    let tiles = Vec::from_iter(ground::divide(&world, &grid, |_| true));
    let done = AtomicUsize::new(0);
    let bake_tile = |(key, contents): &(_, ground::Contents)| {
        let (tile, flaw) = contents.bake(&world, &grid, *key);
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        progress(SHARE_OF_VOXELS * done as f32 / tiles.len() as f32);
        ((*key, Some(Arc::new(tile))), flaw)
    };
    let (tiles, tile_flaws): (_, Vec<_>) = tiles.par_iter().map(bake_tile).unzip();
    flaws.extend(tile_flaws.into_iter().flatten());
    let mut mesh = NavMesh::new(walker, grid.tiling());
    mesh.install(&tiles);
    mesh.find_reach();
    if mesh.polygon_count() == 0 && !level.streamed {
        return Err(BakeError::NoGround {
            size: bounds.size(),
            radius: walker.radius,
            height: walker.height,
        });
    }

    let stand = |&spawn: &Vec3| {
        let land = |from: Vec3| mesh.locate(world.fall_from(from)?, SPAWN_RADIUS_M);
        // A beam or a plinth may be too small for the mesh, and a body can step off it.
        let waist = Vec3::Y * (walker.height / 2.0);
        let aside = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|side| spawn + side * (3.0 * walker.radius));
        let step_off = || {
            aside
                .into_iter()
                .filter(|&point| world.walls.is_clear(spawn + waist, point + waist))
                .find_map(land)
        };
        let landed = rides::dock_for(&mesh, &world, spawn).or_else(|| land(spawn));
        landed.or_else(|| mesh.locate(spawn, SPAWN_RADIUS_M)).or_else(step_off)
    };
    let spawns: Vec<_> = level.spawns.iter().map(stand).collect();
    mesh.spawns = spawns.iter().flatten().map(|spot| spot.at).collect();
    let seeds: Vec<_> = spawns.iter().flatten().map(|spot| mesh.island_of(spot.polygon)).collect();

    let progress = |done: f32| progress(SHARE_OF_VOXELS + done * (1.0 - SHARE_OF_VOXELS));
    let work = links::Work {
        polygons: mesh.polygons().collect(),
        links: level.links.iter().collect(),
        movers: world.parts[0].movers().collect(),
        first_id: FIRST_FOUND_LINK,
    };
    let reached = links::add_links(&mut mesh, &world, &work, &seeds, &progress);
    mesh.retain_islands(&reached);
    flaws.extend(links::unused(&mesh, &work.links).map(links::flaw_of));
    let spawns = spawns.into_iter().map(|spot| Some(spot?.at)).collect();
    Ok(Baked { mesh, spawns, flaws, grid, rebakes: rebake::Memos::default() })
}
