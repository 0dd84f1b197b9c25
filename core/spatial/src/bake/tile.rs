//! One tile's triangles to polygons, by way of voxels.

use std::error::Error;

use glam::{IVec2, Vec3A};
use hindbrain_model::Mesh;
use rerecast::{Aabb3d, AreaType, HeightfieldBuilder};

use super::{
    field::Field,
    flight::World,
    grid::{TILE_CELLS, VoxelGrid},
    polygons::Spans,
    steps,
    terrain::{self, HAZARD, WATER, area_of},
};
use crate::nav::{Patch, Tile};

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// It fails only where more than 62 floors lie over each other.
pub(super) fn bake(
    world: &World,
    grid: &VoxelGrid,
    tile: IVec2,
    triangles: &[(&Mesh, u32)],
    assemble: impl Fn(Vec<Patch>) -> Tile,
) -> Fallible<Tile> {
    let mut field = voxelise(world, grid, tile, triangles)?;
    steps::part_at_high_steps(&mut field, world);
    let terrain = terrain::mark(&mut field, world, grid);
    if !field.spans().any(|span| field.is_walkable(span)) {
        return Ok(assemble(Vec::new()));
    }
    Ok(Spans { field: &field, terrain: &terrain, walker: &world.walker, grid, tile }
        .into_tile(assemble))
}

fn voxelise(
    world: &World,
    grid: &VoxelGrid,
    tile: IVec2,
    triangles: &[(&Mesh, u32)],
) -> Fallible<Field> {
    let border = i32::from(grid.border());
    let aabb = Aabb3d {
        min: grid.position(tile, IVec2::splat(-border), 0),
        max: grid
            .position(tile, IVec2::splat(i32::from(TILE_CELLS) + border), 0)
            .with_y(grid.bounds.max.y),
    };
    let mut field =
        HeightfieldBuilder { aabb, cell_size: grid.cell, cell_height: grid.cell_height }.build()?;
    let (min_upward, merge) = (world.walker.least_upward(), grid.step.max(1));
    for &(mesh, index) in triangles {
        let [a, b, c] = mesh.triangles[index as usize].map(Vec3A::from);
        let area = match (b - a).cross(c - a).normalize_or_zero().y.abs() >= min_upward {
            false => AreaType::NOT_WALKABLE,
            true if mesh.hazard => HAZARD,
            true => area_of(mesh.cost),
        };
        field.rasterize_triangle([a, b, c], area, merge)?;
    }
    for triangle in world.surfaces() {
        field.rasterize_triangle(triangle.map(Vec3A::from), WATER, merge)?;
    }
    field.filter_low_hanging_walkable_obstacles(grid.step);
    field.filter_walkable_low_height_spans(grid.height);
    Ok(Field::new(field.into_compact(grid.height, grid.climb)?))
}
