//! Finding the polygons near a place.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3Swizzles};
use hindbrain_model::Aabb;
use serde::{Deserialize, Serialize};

use super::tile::Polygon;

/// Square columns, each listing the polygons whose bounds overlap it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Grid {
    origin: Vec2,
    cells_per_metre: f32,
    size: UVec2,
    /// Where each cell's list starts, and one more for the end.
    starts: Vec<u32>,
    polygons: Vec<u32>,
}

impl Grid {
    pub fn new(polygons: &[Polygon]) -> Self {
        let live = || (0..).zip(polygons);
        let Some(bounds) = live().map(|(_, polygon)| polygon.bounds).reduce(Aabb::union) else {
            return Self { size: UVec2::ONE, starts: vec![0, 0], ..Self::default() };
        };
        let extent = bounds.size().xz();
        let cell = (extent.element_product() / (4 * polygons.len()) as f32).sqrt().max(1.5);
        let size = (extent / cell).as_uvec2() + 1;
        let mut grid = Self {
            origin: bounds.min.xz(),
            cells_per_metre: cell.recip(),
            size,
            ..Self::default()
        };

        let mut starts = vec![0; size.element_product() as usize + 1];
        for cell in live().flat_map(|(_, polygon)| grid.rows(polygon.bounds)).flatten() {
            starts[cell] += 1;
        }
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        let mut listed = vec![0; starts[starts.len() - 1] as usize];
        for (index, polygon) in live() {
            for cell in grid.rows(polygon.bounds).flatten() {
                starts[cell] -= 1;
                listed[starts[cell] as usize] = index;
            }
        }
        grid.starts = starts;
        grid.polygons = listed;
        grid
    }

    /// The cells under a box, a row at a time.
    #[inline]
    fn rows(&self, bounds: Aabb) -> impl Iterator<Item = Range<usize>> + use<> {
        let cell = |point: Vec2| {
            ((point - self.origin) * self.cells_per_metre).as_uvec2().min(self.size - 1)
        };
        let (low, high, width) = (cell(bounds.min.xz()), cell(bounds.max.xz()), self.size.x);
        (low.y..high.y + 1).map(move |row| {
            (row * width + low.x) as usize..(row * width + high.x.max(low.x) + 1) as usize
        })
    }

    /// The polygons that may lie over or under a point.
    #[inline]
    pub fn at(&self, point: Vec2) -> &[u32] {
        let cell = ((point - self.origin) * self.cells_per_metre).as_uvec2().min(self.size - 1);
        let cell = (cell.y * self.size.x + cell.x) as usize;
        &self.polygons[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    /// How many polygons [`Self::near`] would give.
    pub fn count_near(&self, bounds: Aabb) -> usize {
        self.rows(bounds).map(|row| (self.starts[row.end] - self.starts[row.start]) as usize).sum()
    }

    /// The polygons that may lie over or under a box. One may come more than once.
    #[inline]
    pub fn near(&self, bounds: Aabb) -> impl Iterator<Item = u32> {
        self.rows(bounds)
            .flat_map(|row| {
                &self.polygons[self.starts[row.start] as usize..self.starts[row.end] as usize]
            })
            .copied()
    }
}
