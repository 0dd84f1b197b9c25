//! Dividing a level into tiles of voxels and baking them side by side.
//!
//! Tiles bound the memory, and keep each one far below rerecast's limit of 65,535 vertices.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering},
};

use glam::{IVec2, Vec3, Vec3Swizzles};
use hindbrain_model::{Aabb, Flaw, Level, Mesh, Walker};
use rayon::prelude::*;

use super::{
    error::BakeError,
    grid::{TILE_CELLS, VoxelGrid},
    tile,
};
use crate::nav::Patch;

/// The most voxels that triangles may fill, which bounds the time taken.
const MAX_VOXELS: f32 = 2e9;

pub(super) fn find_ground(
    level: &Level,
    walker: &Walker,
    bounds: Aabb,
    flaws: &mut Vec<Flaw>,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Vec<Patch>, BakeError> {
    let grid = VoxelGrid::new(walker, bounds);
    let solid = || level.meshes.iter().filter(|mesh| mesh.blocks_movement);
    check_surface(solid(), grid.cell)?;
    if grid.cell > walker.radius.max(0.05) * 0.75 {
        let text = format!(
            "the level is so wide that it is baked in cells of {:.2} m, which may close narrow doorways; check its \
             scale, leave out distant scenery, or supply a navmesh",
            grid.cell
        );
        flaws.push(Flaw { text, place: None });
    }

    let mut tiles = BTreeMap::<_, Vec<(&Mesh, u32)>>::new();
    for mesh in solid() {
        for (index, &triangle) in (0..).zip(&mesh.triangles) {
            grid.tiles_under(Aabb::of(triangle))
                .for_each(|tile| tiles.entry(tile).or_default().push((mesh, index)));
        }
    }
    let (done, total) = (AtomicUsize::new(0), tiles.len());
    let bake_tile = |((z, x), triangles): ((i32, i32), Vec<_>)| {
        let tile = IVec2::new(x, z);
        let patches = tile::bake(level, walker, &grid, tile, &triangles);
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / total as f32);
        (tile, patches)
    };
    let baked: Vec<_> =
        tiles.into_iter().collect::<Vec<_>>().into_par_iter().map(bake_tile).collect();

    let mut patches = Vec::new();
    for (tile, result) in baked {
        match result {
            Ok(found) => patches.extend(found),
            Err(cause) => flaws.push(Flaw {
                text: format!(
                    "some ground could not be baked ({cause}); simplify the geometry there"
                ),
                place: Some(grid.position(tile, IVec2::splat(i32::from(TILE_CELLS) / 2), 0)),
            }),
        }
    }
    Ok(patches)
}

fn check_surface<'a>(meshes: impl Iterator<Item = &'a Mesh>, cell: f32) -> Result<(), BakeError> {
    let footprint = |&[a, b, c]: &[Vec3; 3]| {
        let perimeter = a.xz().distance(b.xz()) + b.xz().distance(c.xz()) + c.xz().distance(a.xz());
        // A long thin triangle is also listed in every tile under its bounds.
        let spread = Aabb::of([a, b, c]).size().xz().element_product() / 1000.0;
        f64::from(((b - a).cross(c - a).y.abs() + perimeter * cell) / 2.0 + spread)
    };
    let area = meshes.flat_map(|mesh| &mesh.triangles).map(footprint).sum::<f64>() as f32;
    let limit = MAX_VOXELS * cell * cell;
    if area > limit {
        Err(BakeError::TooMuchSurface { area_km2: area / 1e6, limit_km2: limit / 1e6 })
    } else {
        Ok(())
    }
}
