//! One tile's spans: the tops of its voxels that have room for a body, and which adjoin which.

use glam::{IVec2, Vec3};
use rerecast::CompactHeightfield;

/// In rerecast's order.
pub(super) const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];

pub(super) struct Field {
    pub voxels: CompactHeightfield,
    /// Each span's column.
    pub cells: Vec<IVec2>,
}

impl Field {
    pub fn new(voxels: CompactHeightfield) -> Self {
        let mut cells = vec![IVec2::ZERO; voxels.spans.len()];
        for (x, z) in (0..voxels.height).flat_map(|z| (0..voxels.width).map(move |x| (x, z))) {
            cells[voxels.cell_at(x, z).index_range()].fill(IVec2::new(x.into(), z.into()));
        }
        Self { voxels, cells }
    }

    pub fn spans(&self) -> std::ops::Range<usize> {
        0..self.cells.len()
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.voxels.width.into(), self.voxels.height.into())
    }

    pub fn column(&self, cell: IVec2) -> std::ops::Range<usize> {
        self.voxels.cell_at(cell.x as u16, cell.y as u16).index_range()
    }

    pub fn is_walkable(&self, span: usize) -> bool {
        self.voxels.areas[span].is_walkable()
    }

    /// The span that a body steps onto, whether or not it may.
    pub fn beside(&self, span: usize, side: usize) -> Option<usize> {
        let layer = self.voxels.spans[span].con(side as u8)?;
        Some(self.column(self.cells[span] + SIDES[side]).start + usize::from(layer))
    }

    /// The same, if it is walkable.
    pub fn next(&self, span: usize, side: usize) -> Option<usize> {
        self.beside(span, side).filter(|&next| self.is_walkable(next))
    }

    /// The walkable spans on its sides and corners. A corner may come twice.
    pub fn around(&self, span: usize) -> impl Iterator<Item = usize> {
        let sides = (0..4).filter_map(move |side| Some((side, self.next(span, side)?)));
        sides.flat_map(|(side, next)| {
            [Some(next), self.next(next, (side + 1) % 4), self.next(next, (side + 3) % 4)]
                .into_iter()
                .flatten()
        })
    }

    /// In voxels. The true surface is up to one lower.
    pub fn level(&self, span: usize) -> u16 {
        self.voxels.spans[span].y
    }

    pub fn middle(&self, span: usize) -> Vec3 {
        let cell = (self.cells[span].as_vec2() + 0.5) * self.voxels.cell_size;
        let height = f32::from(self.level(span)) * self.voxels.cell_height;
        self.voxels.aabb.min + Vec3::new(cell.x, height, cell.y)
    }
}
