//! The grid of voxels and tiles on which a level is baked.

use glam::{IVec2, Vec3, Vec3Swizzles};
use hindbrain_model::{Aabb, Walker};

use crate::nav::Tiling;

pub(super) const TILE_CELLS: u16 = 256;
/// Cells grow on a level that would need more columns than this.
const USUAL_MAX_COLUMNS: f32 = 25e6;

/// The size of the voxels, and the body measured in them.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(super) struct VoxelGrid {
    pub bounds: Aabb,
    pub cell: f32,
    pub cell_height: f32,
    pub radius: u16,
    /// The least, which may be a crouch.
    pub height: u16,
    pub standing: u16,
    pub step: u16,
    /// The most that a step or a slope can rise from one cell to the next.
    pub climb: u16,
}

impl VoxelGrid {
    /// A `streamed` level may be far wider than its bounds.
    pub fn new(walker: &Walker, bounds: Aabb, streamed: bool) -> Self {
        let size = bounds.size();
        let cell = (walker.radius / 3.0)
            .clamp(if streamed { 0.1 } else { 0.05 }, 0.3)
            .max((size.x * size.z / USUAL_MAX_COLUMNS).sqrt());
        let cell_height = (walker.height / 28.0)
            .min(0.1)
            .max(walker.height / 200.0)
            .max((size.y + 4.0) / 60_000.0);
        let cells = |height: f32| ((height / cell_height + 0.01) as u16).max(3);
        Self {
            // Room for the top of the highest floor.
            bounds: bounds.grown(Vec3::Y),
            cell,
            cell_height,
            radius: (walker.radius / cell - 0.01).ceil() as u16,
            height: cells(walker.crouch_height.unwrap_or(walker.height)),
            standing: cells(walker.height),
            step: (walker.step_height / cell_height + 0.01) as u16,
            climb: (walker.step_height.max(2.0 * cell * walker.steepest_rise()) / cell_height + 1.1)
                as u16,
        }
    }

    /// The cells round a tile that its neighbours own, but that affect it.
    pub fn border(&self) -> u16 {
        2 * self.radius + 4
    }

    /// Whether a cell, counted from the outside of the border, is the tile's own.
    pub fn is_in_tile(&self, cell: IVec2) -> bool {
        let own = i32::from(self.border())..i32::from(self.border() + TILE_CELLS);
        own.contains(&cell.x) && own.contains(&cell.y)
    }

    /// The corner of a cell of a tile. Neighbouring tiles agree on it to the last bit.
    pub fn position(&self, tile: IVec2, cell: IVec2, level: u16) -> Vec3 {
        let cells = (tile * i32::from(TILE_CELLS) + cell).as_vec2() * self.cell;
        self.bounds.min + Vec3::new(cells.x, f32::from(level) * self.cell_height, cells.y)
    }

    pub fn tiling(&self) -> Tiling {
        Tiling { origin: self.bounds.min.xz(), size: self.cell * f32::from(TILE_CELLS) }
    }

    /// How far outside a tile something can be and still affect it.
    pub fn margin(&self) -> Vec3 {
        Vec3::new(1.0, 0.0, 1.0) * (f32::from(self.border()) * self.cell)
    }

    /// The same voxels, but only those at the heights of a box.
    pub fn at_heights_of(&self, bounds: Aabb) -> Self {
        let below = ((bounds.min.y - 1.0 - self.bounds.min.y) / self.cell_height).floor();
        let min = self.bounds.min + Vec3::Y * (below * self.cell_height);
        let top = (bounds.max.y + 1.0).min(min.y + 60_000.0 * self.cell_height);
        Self { bounds: Aabb { min, max: self.bounds.max.with_y(top) }, ..*self }
    }
}
