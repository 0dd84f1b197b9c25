//! Finding the entities near a bot without going through them all.

use glam::{IVec2, Vec3, Vec3Swizzles};
use hindbrain_model::Entity;
use smallvec::SmallVec;

const CELL_M: f32 = 16.0;
/// Up to this many, going through them all is quicker.
const FEW: usize = 48;

/// An entity's row, column and index.
type Cell = (i32, i32, u16);

#[derive(Default)]
pub(crate) struct Grid {
    /// In order. Empty if there are few.
    cells: Vec<Cell>,
    widest: f32,
}

fn cell(place: glam::Vec2) -> IVec2 {
    (place / CELL_M).floor().as_ivec2()
}

impl Grid {
    pub fn fill(&mut self, entities: &[Entity]) {
        self.cells.clear();
        if entities.len() > FEW {
            self.widest = entities.iter().map(|entity| entity.shape.radius).fold(0.0, f32::max);
            self.cells.extend((0..).zip(entities).map(|(index, entity)| {
                let at = cell(entity.shape.feet.xz());
                (at.y, at.x, index)
            }));
            self.cells.sort_unstable();
        }
    }

    pub fn has_few(&self) -> bool {
        self.cells.is_empty()
    }

    /// Each entity that comes within `range` of a place, and perhaps more besides.
    pub fn near(&self, place: Vec3, range: f32) -> Near<'_> {
        let range = range + self.widest;
        let (low, high) = (cell(place.xz() - range), cell(place.xz() + range));
        let mut rest = &self.cells[self.cells.partition_point(|&(row, ..)| row < low.y)..];
        let mut rows = SmallVec::new();
        while let Some(&(row, ..)) = rest.first().filter(|&&(row, ..)| row <= high.y) {
            let before = |column: i32| rest.partition_point(|&(y, x, _)| (y, x) < (row, column));
            rows.push(&rest[before(low.x)..before(high.x + 1)]);
            rest = &rest[before(i32::MAX)..];
        }
        Near(rows)
    }
}

/// Runs of a grid's cells.
pub(crate) struct Near<'a>(SmallVec<[&'a [Cell]; 16]>);

impl Near<'_> {
    pub fn count(&self) -> usize {
        self.0.iter().map(|row| row.len()).sum()
    }

    /// The indices of `count` of them, going round from this one.
    pub fn from(&self, first: usize, count: usize) -> impl Iterator<Item = u16> {
        let all = || self.0.iter().copied().flatten();
        all().skip(first % self.count().max(1)).chain(all()).take(count).map(|&(.., index)| index)
    }
}

#[cfg(test)]
mod tests {
    use hindbrain_model::{Capsule, KeyedRandom};

    use super::*;

    #[test]
    fn it_lists_once_each_entity_that_is_in_range_and_few_that_are_not() {
        let entity = |id: u64| {
            let mut random = KeyedRandom::new(id);
            let feet = Vec3::from_array([(); 3].map(|()| random.roll().between(-200.0, 200.0)));
            Entity { id, shape: Capsule { feet, radius: 3.0, height: 6.0 }, ..Entity::default() }
        };
        let (entities, mut grid) = (Vec::from_iter((0..1000).map(entity)), Grid::default());
        grid.fill(&entities);
        for place in entities.iter().map(|it| it.shape.feet).take(50) {
            let near = grid.near(place, 30.0);
            let found: Vec<_> = near.from(7, near.count()).collect();
            for (index, other) in (0..).zip(&entities) {
                let times = found.iter().filter(|&&it| it == index).count();
                let is_in_range = other.shape.feet.xz().distance(place.xz()) <= 33.0;
                assert!(times == 1 || times == 0 && !is_in_range);
            }
            assert!(found.len() < 100);
        }
    }
}
