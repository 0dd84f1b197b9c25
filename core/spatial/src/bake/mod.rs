//! Making a navmesh and its links for one body.

mod body;
mod declared;
mod error;
mod field;
mod flight;
mod grid;
mod ground;
mod holes;
mod leaps;
mod linker;
mod links;
mod narrow;
mod polygons;
mod rebake;
mod rides;
mod spawns;
mod springs;
mod steps;
mod supplied;
mod swims;
mod terrain;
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
pub use spawns::Fate;

use crate::{NavMesh, Scene, nav::Gate};

/// Changes whenever this crate's source does, so that a stale bake is never taken from a cache.
pub const BAKE_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("SOURCE_HASH"));

const SHARE_OF_VOXELS: f32 = 0.6;

#[derive(Serialize, Deserialize)]
pub struct Baked {
    pub mesh: NavMesh,
    /// Where a body from each of the level's spawn points first stands, if that is on the mesh.
    pub spawns: Vec<Option<Vec3>>,
    pub fates: Vec<Fate>,
    /// A polygon of the region that most of them lead to.
    pub main: Option<u32>,
    pub flaws: Vec<Flaw>,
    grid: VoxelGrid,
    #[serde(skip)]
    rebakes: rebake::Memos,
}

/// Bakes only the ground, which is far quicker, and says what is wrong with it.
pub fn ground_flaws(level: &Level, scene: &Scene, walker: Walker) -> Result<Vec<Flaw>, BakeError> {
    with_ground(level, scene, walker, &|_| {}, |_, _, _, flaws| flaws)
}

/// Bakes a navmesh. `progress` is told the share done, from 0 to 1, from any thread.
pub fn bake(
    level: &Level,
    scene: &Scene,
    walker: Walker,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Baked, BakeError> {
    with_ground(level, scene, walker, progress, |world, mesh, grid, flaws| {
        let progress = |done: f32| progress(SHARE_OF_VOXELS + done * (1.0 - SHARE_OF_VOXELS));
        link(level, world, mesh, grid, flaws, &progress)
    })
}

fn with_ground<T>(
    level: &Level,
    scene: &Scene,
    walker: Walker,
    progress: &(dyn Fn(f32) + Sync),
    finish: impl FnOnce(&World, NavMesh, VoxelGrid, Vec<Flaw>) -> T,
) -> Result<T, BakeError> {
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
    let (tiles, tile_flaws): (_, Vec<_>) = tiles.par_iter().map(bake_tile).panic_fuse().unzip();
    flaws.extend(tile_flaws.into_iter().flatten());
    let mut mesh = NavMesh::new(walker, grid.tiling());
    mesh.install(&tiles);
    mesh.find_reach();
    // The top of a lone wall leads nowhere.
    let mut has_room = vec![false; mesh.island_count()];
    for polygon in mesh.polygons().filter(|&it| !mesh.gates_of(it).contains(&Gate::Ledge)) {
        has_room[mesh.island_of(polygon) as usize] = true;
    }
    if has_room.contains(&false) {
        mesh.retain_islands(&has_room);
    }
    if mesh.polygon_count() == 0 && !level.streamed {
        return Err(BakeError::NoGround {
            size: bounds.size(),
            radius: walker.radius,
            height: walker.height,
        });
    }
    Ok(finish(&world, mesh, grid, flaws))
}

fn link(
    level: &Level,
    world: &World,
    mut mesh: NavMesh,
    grid: VoxelGrid,
    mut flaws: Vec<Flaw>,
    progress: &dyn Fn(f32),
) -> Baked {
    let spawns: Vec<_> = level.spawns.iter().map(|&it| spawns::stand(&mesh, world, it)).collect();
    mesh.spawns = spawns.iter().flatten().map(|spot| spot.at).collect();
    let seeds: Vec<_> = spawns.iter().flatten().map(|spot| mesh.island_of(spot.polygon)).collect();

    let work = links::Work {
        polygons: mesh.polygons().collect(),
        links: level.links.iter().collect(),
        movers: world.parts[0].movers().collect(),
        first_id: FIRST_FOUND_LINK,
    };
    let reached = links::add_links(&mut mesh, world, &work, &seeds, progress);
    mesh.retain_islands(&reached);
    let spawns: Vec<_> = spawns.into_iter().map(|spot| Some(spot?.at)).collect();
    let (main, fates) = spawns::fates(&mesh, &spawns);
    flaws.extend(spawns::flaws(&level.spawns, &fates));
    flaws.extend(links::unused(&mesh, &work.links).map(links::flaw_of));
    Baked { mesh, spawns, fates, main, flaws, grid, rebakes: rebake::Memos::default() }
}
