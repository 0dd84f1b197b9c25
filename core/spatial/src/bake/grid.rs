//! The grid of voxels and tiles on which a level is baked.

use glam::{IVec2, Vec3, Vec3Swizzles};
use hindbrain_model::{Aabb, Walker};

pub(super) const TILE_CELLS: u16 = 256;
/// Cells grow on a level that would need more columns than this.
const USUAL_MAX_COLUMNS: f32 = 25e6;

/// The size of the voxels, and the body measured in them.
pub(super) struct VoxelGrid {
    pub bounds: Aabb,
    pub cell: f32,
    pub cell_height: f32,
    pub radius: u16,
    pub height: u16,
    pub climb: u16,
}

impl VoxelGrid {
    pub fn new(walker: &Walker, bounds: Aabb) -> Self {
        let size = bounds.size();
        let cell = (walker.radius / 3.0)
            .clamp(0.05, 0.3)
            .max((size.x * size.z / USUAL_MAX_COLUMNS).sqrt());
        let cell_height = (walker.height / 28.0)
            .min(0.1)
            .max(walker.height / 200.0)
            .max((size.y + 4.0) / 60_000.0);
        Self {
            // Room for the top of the highest floor.
            bounds: bounds.grown(Vec3::Y),
            cell,
            cell_height,
            radius: (walker.radius / cell - 0.01).ceil() as u16,
            height: ((walker.height / cell_height + 0.01) as u16).max(3),
            climb: (walker.step_height / cell_height + 0.01) as u16,
        }
    }

    /// The cells round a tile that its neighbours own, but that affect it.
    pub fn border(&self) -> u16 {
        self.radius + 3
    }

    /// The corner of a cell of a tile. Neighbouring tiles agree on it to the last bit.
    pub fn position(&self, tile: IVec2, cell: IVec2, level: u16) -> Vec3 {
        let cells = (tile * i32::from(TILE_CELLS) + cell).as_vec2() * self.cell;
        self.bounds.min + Vec3::new(cells.x, f32::from(level) * self.cell_height, cells.y)
    }

    pub fn tiles_under(&self, bounds: Aabb) -> impl Iterator<Item = (i32, i32)> + use<> {
        let margin = f32::from(self.border()) * self.cell;
        let tile = |point: glam::Vec2| {
            let within =
                (point - self.bounds.min.xz()).clamp(glam::Vec2::ZERO, self.bounds.size().xz());
            (within / (self.cell * f32::from(TILE_CELLS))).as_ivec2()
        };
        let (low, high) = (tile(bounds.min.xz() - margin), tile(bounds.max.xz() + margin));
        (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| (z, x)))
    }
}
