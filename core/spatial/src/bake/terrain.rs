//! Marking each span with what it costs, and taking away those where a body must not be.

use glam::{IVec2, Vec3, Vec3Swizzles};
use hindbrain_model::{Aabb, Walker};
use rerecast::AreaType;

use super::{
    field::Field,
    flight::World,
    grid::VoxelGrid,
    narrow::{self, Narrow},
    steps::Surface,
};
use crate::nav::{Gate, Outline, Patch};

/// Where surfaces meet, the higher area wins. So costs rise with the number, and hazards top them.
pub(super) const HAZARD: AreaType = AreaType(u8::MAX);
pub(super) const WATER: AreaType = AreaType(u8::MAX - 1);
/// Ground has this many costs. Ground under a low ceiling has as many again, numbered after them.
const COSTS: u8 = 121;
const AREAS_PER_DOUBLING: f32 = 12.0;
/// A crouch is slow, and a swimmer is easy to hit besides. So is a body on a plank, which may fall.
const LOW_COST: f32 = 2.0;
const WATER_COST: f32 = 2.0;
const LEDGE_COST: f32 = 4.0;

/// What a span is like.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Terrain {
    area: AreaType,
    pub narrow: Option<Narrow>,
}

impl Terrain {
    pub fn patch(self, walker: &Walker, outline: Outline, relief: Vec<[Vec3; 3]>) -> Patch {
        let number = self.area.0.saturating_sub(1);
        let cost = libm::exp2f(f32::from(number % COSTS) / AREAS_PER_DOUBLING);
        let (cost, gate) = match self.area {
            WATER => {
                ((WATER_COST * walker.run_speed / walker.swim_speed).max(1.0), Some(Gate::Water))
            }
            _ if number >= COSTS => (LOW_COST * cost, Some(Gate::Low)),
            _ => (cost, None),
        };
        let (cost, narrow) = match self.narrow {
            Some(Narrow::Ledge) => (LEDGE_COST * cost, Some(Gate::Ledge)),
            Some(Narrow::Tight) => (cost, Some(Gate::Tight)),
            None => (cost, None),
        };
        Patch { outline, relief, cost, gates: gate.into_iter().chain(narrow).collect() }
    }
}

pub(super) fn area_of(cost: f32) -> AreaType {
    AreaType(
        1 + (libm::log2f(cost) * AREAS_PER_DOUBLING).round().clamp(0.0, f32::from(COSTS - 1)) as u8,
    )
}

/// Leaves walkable only the spans where the middle of a body may be, and says what each is like.
pub(super) fn mark(field: &mut Field, world: &World, grid: &VoxelGrid) -> Vec<Terrain> {
    let (walker, parts) = (&world.walker, || world.parts.iter().map(|part| part.level));
    let close = |area: &mut AreaType| *area = AreaType::NOT_WALKABLE;
    field.voxels.areas.iter_mut().filter(|area| **area == HAZARD).for_each(close);
    for volume in parts().flat_map(|level| &level.areas) {
        for_ground_in(field, world, volume.bounds, walker.height, |area| match volume.hazard {
            true => close(area),
            false => area.0 = area.0.max(area_of(volume.cost).0),
        });
    }
    // Ground is drowned where the eyes would be under water, which is all in a body's top tenth.
    for &Aabb { min, max } in &world.water {
        let depth = Vec3::Y * (0.9 * walker.height);
        let drowned = Aabb { min: min - depth, max: max - depth };
        for_ground_in(field, world, drowned, 0.1 * walker.height, close);
    }
    if grid.height < grid.standing {
        mark_low_ground(field, grid);
    }

    let (mut narrow, whole) = (narrow::find(field, world, grid), field.voxels.areas.clone());
    field.voxels.erode_walkable_area(grid.radius);
    for span in field.spans() {
        narrow[span].take_if(|_| whole[span] == WATER);
        if narrow[span].is_some() {
            field.voxels.areas[span] = whole[span];
        }
    }
    // A route must not brush a pad or a teleporter by accident.
    let margin = Vec3::new(walker.radius + grid.cell, 0.1, walker.radius + grid.cell);
    let tile = Aabb { min: field.voxels.aabb.min, max: field.voxels.aabb.max };
    for (trigger, _) in world.springs.overlapping(tile.grown(margin + Vec3::Y * walker.height)) {
        for_ground_in(field, world, trigger.grown(margin), walker.height, close);
    }
    field.voxels.areas.iter().zip(narrow).map(|(&area, narrow)| Terrain { area, narrow }).collect()
}

/// Marks wherever any part of a body would be under a ceiling that it cannot stand up in.
fn mark_low_ground(field: &mut Field, grid: &VoxelGrid) {
    let mut is_low: Vec<_> =
        field.voxels.spans.iter().map(|it| u16::from(it.height()) < grid.standing).collect();
    let mut rim: Vec<_> = field.spans().filter(|&span| is_low[span]).collect();
    for _ in 0..=grid.radius {
        let beside = rim.iter().flat_map(|&span| [0, 1, 2, 3].map(|side| field.beside(span, side)));
        rim = beside.flatten().filter(|&it| !std::mem::replace(&mut is_low[it], true)).collect();
    }
    for (area, _) in
        field.voxels.areas.iter_mut().zip(is_low).filter(|(area, low)| *low && area.is_walkable())
    {
        *area = if *area == WATER { AreaType::NOT_WALKABLE } else { AreaType(area.0 + COSTS) };
    }
}

/// Changes the walkable spans on which a body of this height would touch a box.
fn for_ground_in(
    field: &mut Field,
    world: &World,
    bounds: Aabb,
    height: f32,
    change: impl Fn(&mut AreaType),
) {
    let (origin, voxel) = (field.voxels.aabb.min, field.voxels.cell_height);
    let cell = |point: Vec3| ((point - origin).xz() / field.voxels.cell_size).round().as_ivec2();
    let (low, high) = (cell(bounds.min).max(IVec2::ZERO), cell(bounds.max).min(field.size()));
    for cell in (low.y..high.y).flat_map(|z| (low.x..high.x).map(move |x| IVec2::new(x, z))) {
        for span in field.column(cell) {
            let (feet, top) = (field.middle(span), bounds.max.y + 0.005);
            let is_under_top = || {
                feet.y <= top
                    || feet.y - 3.0 * voxel <= top
                        && Surface::of(field, world, span).height_at(feet) <= top
            };
            if field.is_walkable(span)
                && feet.y + height - 2.0 * voxel > bounds.min.y
                && is_under_top()
            {
                change(&mut field.voxels.areas[span]);
            }
        }
    }
}
