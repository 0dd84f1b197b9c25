//! Dividing a level into tiles, and finding the ground in each.
//!
//! Tiles bound the memory, and keep each one far below rerecast's limit of 65,535 vertices.

use std::{collections::BTreeMap, sync::Arc};

use glam::{IVec2, Vec3, Vec3Swizzles};
use hindbrain_model::{Aabb, Flaw, Mesh};

use super::{error::BakeError, flight::World, grid::VoxelGrid, supplied, tile};
use crate::nav::{Gate, Tile, TileKey, Volume};

/// The most voxels that triangles may fill, which bounds the time taken.
const MAX_VOXELS: f32 = 2e9;
/// The room kept between a body and a mover's path.
const CLEARANCE_M: f32 = 0.25;

/// What one tile is made from.
#[derive(Default)]
pub(super) struct Contents<'a> {
    triangles: Vec<(&'a Mesh, u32)>,
    /// Of the game's own navmesh.
    polygons: Vec<&'a Vec<Vec3>>,
    /// Some triangles come with no navmesh.
    needs_voxels: bool,
    /// Something lies in the tile itself, and not only in its margin.
    is_filled: bool,
}

/// The contents of each `wanted` tile that has any.
pub(super) fn divide<'a>(
    world: &World<'a>,
    grid: &VoxelGrid,
    is_wanted: impl Fn(TileKey) -> bool,
) -> BTreeMap<TileKey, Contents<'a>> {
    let (tiling, mut tiles) = (grid.tiling(), BTreeMap::<_, Contents>::new());
    let mut add = |bounds: Aabb, add: &dyn Fn(&mut Contents<'a>)| {
        for key in tiling.keys_under(bounds.grown(grid.margin())).filter(|&key| is_wanted(key)) {
            let contents = tiles.entry(key).or_default();
            contents.is_filled |= tiling.square(key).grown(Vec3::splat(-0.01)).overlaps(bounds);
            add(contents);
        }
    };
    let has_voxels = world.parts.iter().any(|part| part.level.navmesh.is_empty());
    for level in world.parts.iter().map(|part| part.level) {
        for polygon in &level.navmesh {
            add(Aabb::of(polygon.iter().copied()), &|contents| contents.polygons.push(polygon));
        }
        for mesh in level.solids().filter(|_| has_voxels) {
            for (index, &triangle) in (0..).zip(&mesh.triangles) {
                add(Aabb::of(triangle), &|contents| {
                    contents.triangles.push((mesh, index));
                    contents.needs_voxels |= level.navmesh.is_empty();
                });
            }
        }
    }
    if has_voxels {
        world.surfaces().for_each(|triangle| {
            add(Aabb::of(triangle), &|it| it.needs_voxels |= it.polygons.is_empty())
        });
    }
    tiles.retain(|_, contents| contents.is_filled);
    tiles
}

impl Contents<'_> {
    /// The tile, with its gates but with no links. It has no polygons if it could not be baked.
    pub fn bake(&self, world: &World, grid: &VoxelGrid, key: TileKey) -> (Tile, Option<Flaw>) {
        let (square, walker) = (grid.tiling().square(key), &world.walker);
        let assemble = |patches| Tile::new(square, walker, patches, |edge| world.is_ledge(edge));
        let tile = match self.needs_voxels {
            true => tile::bake(world, grid, IVec2::new(key.1, key.0), &self.triangles, assemble),
            false => Ok(assemble(supplied::patches(world, square, &self.polygons))),
        };
        let flaw = tile.as_ref().err().map(|cause| Flaw {
            text: format!("some ground could not be baked ({cause}); simplify the geometry there"),
            place: Some(square.centre().with_y(grid.bounds.min.y)),
        });
        let tile = tile.unwrap_or_else(|_| assemble(Vec::new()));
        (tile.cut(&gates(world, square), walker), flaw)
    }

    /// A box that spans the heights of its triangles, and of any water.
    pub fn heights(&self, world: &World) -> Aabb {
        let solid = self.triangles.iter().flat_map(|&(mesh, index)| mesh.triangles[index as usize]);
        Aabb::of(solid.chain(world.surfaces().flatten()))
    }
}

fn gates(world: &World, square: Aabb) -> Vec<Volume> {
    let (walker, mut volumes) = (&world.walker, Vec::new());
    let near = square.grown(Vec3::splat(walker.radius + CLEARANCE_M));
    for part in &world.parts {
        for door in part.level.doors.iter().filter(|door| door.bounds.overlaps(near)) {
            volumes.push(Volume::touching(door.bounds, walker, Gate::Door(Arc::new(door.clone()))));
        }
        let movers = part.scene.fittings.movers.iter().filter(|mover| mover.is_solid);
        for timetable in movers.map(|mover| &mover.timetable).filter(|it| it.has_path()) {
            // With a cut at each stop, the ground that a waiting mover is not on stays open.
            let stops = timetable.stops.iter().map(|stop| stop.pose.bounds(timetable.bounds));
            volumes.extend(timetable.sweeps().chain(stops).filter(|it| it.overlaps(near)).map(
                |it| {
                    Volume::obstructing(it, walker, CLEARANCE_M, Gate::Sweep(Arc::clone(timetable)))
                },
            ));
        }
    }
    volumes
}

pub(super) fn check_surface<'a>(
    meshes: impl Iterator<Item = &'a Mesh>,
    cell: f32,
) -> Result<(), BakeError> {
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
