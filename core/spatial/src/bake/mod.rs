//! Making a navmesh and its links for one body.

mod body;
mod declared;
mod error;
mod flight;
mod grid;
mod holes;
mod leaps;
mod linker;
mod links;
mod springs;
mod supplied;
mod tile;
mod voxels;

pub use error::BakeError;
use glam::Vec3;
use hindbrain_model::{Aabb, Flaw, Level, Walker};
use serde::{Deserialize, Serialize};

use crate::{NavMesh, Scene};

/// Changes whenever this crate's source does, so that a stale bake is never taken from a cache.
pub const BAKE_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("SOURCE_HASH"));

/// How far from the mesh a spawn point may be.
const SPAWN_RADIUS_M: f32 = 2.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Baked {
    pub mesh: NavMesh,
    /// Where a body from each of the level's spawn points first stands, if that is on the mesh.
    pub spawns: Vec<Option<Vec3>>,
    pub flaws: Vec<Flaw>,
}

/// Bakes a navmesh. `progress` is told the share done, from 0 to 1, from any thread.
pub fn bake(
    level: &Level,
    scene: &Scene,
    walker: Walker,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Baked, BakeError> {
    const SHARE_OF_VOXELS: f32 = 0.6;
    let solid = level.meshes.iter().filter(|mesh| mesh.blocks_movement);
    let bounds = Aabb::of(
        solid
            .flat_map(|mesh| mesh.triangles.iter().flatten())
            .chain(level.navmesh.iter().flatten())
            .copied(),
    );
    if bounds == Aabb::EMPTY {
        return Err(BakeError::Empty);
    }

    let mut flaws = Vec::new();
    let patches = if level.navmesh.is_empty() {
        voxels::find_ground(level, &walker, bounds, &mut flaws, &|done| {
            progress(done * SHARE_OF_VOXELS)
        })?
    } else {
        supplied::patches(level, &walker)
    };
    let mut mesh = NavMesh::new(walker, patches);
    if mesh.polygons.is_empty() {
        return Err(BakeError::NoGround {
            size: bounds.size(),
            radius: walker.radius,
            height: walker.height,
        });
    }

    let world = flight::World::new(level, scene, walker);
    world.mark_ledges(&mut mesh);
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
        land(spawn).or_else(|| mesh.locate(spawn, SPAWN_RADIUS_M)).or_else(step_off)
    };
    let spawns: Vec<_> = level.spawns.iter().map(stand).collect();
    mesh.spawns = spawns.iter().flatten().map(|spot| spot.at).collect();
    let seeds: Vec<_> = spawns.iter().flatten().map(|spot| mesh.island_of(spot.polygon)).collect();

    let progress = |done: f32| progress(SHARE_OF_VOXELS + done * (1.0 - SHARE_OF_VOXELS));
    let reached = links::add_links(&mut mesh, level, &world, &seeds, &mut flaws, &progress);
    mesh.retain_islands(&reached);
    Ok(Baked { mesh, spawns: spawns.into_iter().map(|spot| Some(spot?.at)).collect(), flaws })
}
