//! One tile's triangles to polygons, with rerecast.

use std::{error::Error, panic::AssertUnwindSafe};

use glam::{IVec2, Vec3, Vec3A, Vec3Swizzles};
use hindbrain_model::{Aabb, Mesh, Walker};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, DetailNavmesh, HeightfieldBuilder,
    PolygonNavmesh, RegionVertexId,
};

use super::{
    flight::World,
    grid::{TILE_CELLS, VoxelGrid},
    holes,
};
use crate::nav::{Gate, Outline, Patch};

/// Where surfaces meet, the higher area wins. So costs rise with the number, and hazards top them.
const HAZARD: AreaType = AreaType(u8::MAX);
const WATER: AreaType = AreaType(u8::MAX - 1);
/// Ground has this many costs. Ground under a low ceiling has as many again, numbered after them.
const COSTS: u8 = 121;
/// A crouch is slow, and a swimmer is easy to hit besides.
const LOW_COST: f32 = 2.0;
const WATER_COST: f32 = 2.0;
const AREAS_PER_DOUBLING: f32 = 12.0;
/// In cells.
const MIN_REGION: u16 = 16;
const MERGE_REGION: u16 = 400;
const MAX_EDGE: u16 = 75;
const MAX_CORNERS: u16 = 6;
/// How far an outline may stray from the voxels, in cells. One that crosses itself is tried again
/// closer.
const OUTLINE_ERRORS: [f32; 3] = [1.3, 0.9, 0.4];

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

fn area_of(cost: f32) -> AreaType {
    AreaType(
        1 + (libm::log2f(cost) * AREAS_PER_DOUBLING).round().clamp(0.0, f32::from(COSTS - 1)) as u8,
    )
}

/// The cost and the gate that an area stands for.
fn terrain_of(area: AreaType, walker: &Walker) -> (f32, Option<Gate>) {
    let number = area.0.saturating_sub(1);
    let cost = libm::exp2f(f32::from(number % COSTS) / AREAS_PER_DOUBLING);
    match area {
        WATER => ((WATER_COST * walker.run_speed / walker.swim_speed).max(1.0), Some(Gate::Water)),
        _ if number >= COSTS => (LOW_COST * cost, Some(Gate::Low)),
        _ => (cost, None),
    }
}

pub(super) fn bake(
    world: &World,
    grid: &VoxelGrid,
    tile: IVec2,
    triangles: &[(&Mesh, u32)],
) -> Fallible<Vec<Patch>> {
    let bake = || {
        let mut field = voxelise(world, grid, tile, triangles)?;
        mark_areas(&mut field, world, grid);
        if !field.areas.iter().any(AreaType::is_walkable) {
            return Ok(Vec::new());
        }
        field.build_distance_field();
        field.build_regions(grid.border(), MIN_REGION, MERGE_REGION)?;
        let [usual, closer @ ..] = OUTLINE_ERRORS;
        let polygons = closer.into_iter().fold(triangulate(&field, usual), |result, error| {
            result.or_else(|_| triangulate(&field, error))
        })?;
        let relief =
            DetailNavmesh::new(&polygons, &field, 8.0 * grid.cell, 3.0 * grid.cell_height)?;
        Ok(patches(&world.walker, grid, tile, &polygons, &relief))
    };
    // rerecast indexes by what it finds in the voxels. One odd tile should not lose the level.
    std::panic::catch_unwind(AssertUnwindSafe(bake))
        .unwrap_or_else(|_| Err("the baker gave up".into()))
}

fn voxelise(
    world: &World,
    grid: &VoxelGrid,
    tile: IVec2,
    triangles: &[(&Mesh, u32)],
) -> Fallible<CompactHeightfield> {
    let border = i32::from(grid.border());
    let aabb = Aabb3d {
        min: grid.position(tile, IVec2::splat(-border), 0),
        max: grid
            .position(tile, IVec2::splat(i32::from(TILE_CELLS) + border), 0)
            .with_y(grid.bounds.max.y),
    };
    let mut field =
        HeightfieldBuilder { aabb, cell_size: grid.cell, cell_height: grid.cell_height }.build()?;
    let min_upward = libm::cosf(world.walker.max_slope);
    for &(mesh, index) in triangles {
        let [a, b, c] = mesh.triangles[index as usize].map(Vec3A::from);
        let area = match (b - a).cross(c - a).normalize_or_zero().y.abs() >= min_upward {
            false => AreaType::NOT_WALKABLE,
            true if mesh.hazard => HAZARD,
            true => area_of(mesh.cost),
        };
        field.rasterize_triangle([a, b, c], area, grid.climb)?;
    }
    for triangle in world.surfaces() {
        field.rasterize_triangle(triangle.map(Vec3A::from), WATER, grid.climb)?;
    }
    field.filter_low_hanging_walkable_obstacles(grid.climb);
    field.filter_walkable_low_height_spans(grid.height);
    Ok(field.into_compact(grid.height, grid.climb)?)
}

fn mark_areas(field: &mut CompactHeightfield, world: &World, grid: &VoxelGrid) {
    let (walker, parts) = (&world.walker, || world.parts.iter().map(|part| part.level));
    let close = |area: &mut AreaType| *area = AreaType::NOT_WALKABLE;
    field.areas.iter_mut().filter(|area| **area == HAZARD).for_each(close);
    for volume in parts().flat_map(|level| &level.areas) {
        for_ground_in(field, volume.bounds, walker, |area| match volume.hazard {
            true => close(area),
            false => area.0 = area.0.max(area_of(volume.cost).0),
        });
    }
    // Ground is drowned where the eyes would be under water, which is all in a body's top tenth.
    let eyes = Walker { height: 0.1 * walker.height, ..*walker };
    for &Aabb { min, max } in &world.water {
        let depth = Vec3::Y * (0.9 * walker.height);
        for_ground_in(field, Aabb { min: min - depth, max: max - depth }, &eyes, close);
    }
    if grid.height < grid.standing {
        mark_low_ground(field, grid);
    }
    field.erode_walkable_area(grid.radius);
    // A route must not brush a pad or a teleporter by accident.
    let margin = Vec3::new(walker.radius + grid.cell, 0.1, walker.radius + grid.cell);
    for trigger in world.springs.iter().map(|&(trigger, _)| trigger) {
        for_ground_in(field, trigger.grown(margin), walker, close);
    }
}

/// Marks wherever any part of a body would be under a ceiling that it cannot stand up in.
fn mark_low_ground(field: &mut CompactHeightfield, grid: &VoxelGrid) {
    const STEPS: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
    let spans_at = |(x, z): (i32, i32)| field.cell_at(x as u16, z as u16).index_range();
    let cells = (0..field.height.into()).flat_map(|z| (0..field.width.into()).map(move |x| (x, z)));
    let mut is_low: Vec<_> =
        field.spans.iter().map(|it| u16::from(it.height()) < grid.standing).collect();
    let spans = cells.flat_map(|cell| spans_at(cell).map(move |span| (cell, span)));
    let mut rim: Vec<_> = spans.filter(|&(_, span)| is_low[span]).collect();
    for _ in 0..=grid.radius {
        for ((x, z), span) in std::mem::take(&mut rim) {
            for (side, (east, south)) in (0..).zip(STEPS) {
                let (Some(layer), cell) = (field.spans[span].con(side), (x + east, z + south))
                else {
                    continue;
                };
                let next = spans_at(cell).start + usize::from(layer);
                if !std::mem::replace(&mut is_low[next], true) {
                    rim.push((cell, next));
                }
            }
        }
    }
    for (area, _) in
        field.areas.iter_mut().zip(is_low).filter(|(area, low)| *low && area.is_walkable())
    {
        *area = if *area == WATER { AreaType::NOT_WALKABLE } else { AreaType(area.0 + COSTS) };
    }
}

/// Changes the walkable cells on which a body would be inside a box.
fn for_ground_in(
    field: &mut CompactHeightfield,
    bounds: Aabb,
    walker: &Walker,
    change: impl Fn(&mut AreaType),
) {
    let cell = |point: Vec3| ((point - field.aabb.min).xz() / field.cell_size).round().as_ivec2();
    let size = IVec2::new(field.width.into(), field.height.into());
    let (low, high) = (cell(bounds.min).max(IVec2::ZERO), cell(bounds.max).min(size));
    for (x, z) in (low.y..high.y).flat_map(|z| (low.x..high.x).map(move |x| (x, z))) {
        for span in field.cell_at(x as u16, z as u16).index_range() {
            let feet = field.aabb.min.y + f32::from(field.spans[span].y) * field.cell_height;
            let head = feet + walker.height - 2.0 * field.cell_height;
            if field.areas[span].is_walkable() && feet < bounds.max.y && head > bounds.min.y {
                change(&mut field.areas[span]);
            }
        }
    }
}

fn triangulate(field: &CompactHeightfield, error: f32) -> Fallible<PolygonNavmesh> {
    let mut outlines = field.build_contours(error, MAX_EDGE, BuildContoursFlags::DEFAULT);
    holes::merge(&mut outlines.contours);
    // Tiles are joined wherever edges overlap, so rerecast need not remove corners on borders.
    for (_, flags) in outlines.contours.iter_mut().flat_map(|contour| &mut contour.vertices) {
        *flags &= !RegionVertexId::BORDER_VERTEX.bits();
    }
    Ok(outlines.into_polygon_mesh(MAX_CORNERS)?)
}

fn patches(
    walker: &Walker,
    grid: &VoxelGrid,
    tile: IVec2,
    polygons: &PolygonNavmesh,
    relief: &DetailNavmesh,
) -> Vec<Patch> {
    let corner = |index: u16| {
        let vertex = polygons.vertices[usize::from(index)];
        grid.position(tile, vertex.xz().as_ivec2(), vertex.y)
    };
    let patch = |((corners, part), &area): ((_, &rerecast::SubMesh), _)| {
        // rerecast lifts its detail by one cell.
        let point = |index: u8| {
            relief.vertices[part.base_vertex_index as usize + usize::from(index)]
                - Vec3::Y * grid.cell_height
        };
        let triangles =
            &relief.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
        let (cost, gate) = terrain_of(area, walker);
        Patch {
            outline: Outline::new(Iterator::map(corners, corner)),
            relief: triangles.iter().map(|triangle| triangle.map(point)).collect(),
            cost,
            gate,
        }
    };
    polygons.polygons().zip(&relief.meshes).zip(&polygons.areas).map(patch).collect()
}
