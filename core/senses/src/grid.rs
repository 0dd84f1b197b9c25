//! Finding the entities near a bot without going through them all.

use glam::{IVec2, Vec3, Vec3Swizzles};
use hindbrain_model::Entity;

const CELL_M: f32 = 16.0;
/// Up to this many, going through them all is quicker.
const FEW: usize = 48;

#[derive(Default)]
pub(crate) struct Grid {
    count: usize,
    /// Each entity's row, column and index, in order. Empty if there are few.
    cells: Vec<(i32, i32, u16)>,
    widest: f32,
}

fn cell(place: glam::Vec2) -> IVec2 {
    (place / CELL_M).floor().as_ivec2()
}

impl Grid {
    pub fn fill(&mut self, entities: &[Entity]) {
        self.count = entities.len();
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

    /// Lists once each entity that comes within `range` of a place or is among the `others`, and
    /// perhaps more besides.
    pub fn near(
        &self,
        place: Vec3,
        range: impl FnOnce() -> f32,
        others: impl Iterator<Item = u16>,
        found: &mut Vec<u16>,
    ) {
        found.clear();
        if self.cells.is_empty() {
            return found.extend(0..self.count as u16);
        }
        let range = range() + self.widest;
        let (low, high) = (cell(place.xz() - range), cell(place.xz() + range));
        let mut rest = &self.cells[self.cells.partition_point(|&(row, ..)| row < low.y)..];
        while let Some(&(row, ..)) = rest.first().filter(|&&(row, ..)| row <= high.y) {
            let before = |column: i32| rest.partition_point(|&(y, x, _)| (y, x) < (row, column));
            found.extend(rest[before(low.x)..before(high.x + 1)].iter().map(|&(.., index)| index));
            rest = &rest[before(i32::MAX)..];
        }
        for other in others {
            if !found.contains(&other) {
                found.push(other);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use hindbrain_model::{Capsule, KeyedRandom};

    use super::*;

    #[test]
    fn all_that_is_in_range_or_named_is_found_once_and_little_else() {
        let mut random = KeyedRandom::new(1);
        let mut place = || Vec3::from_array([(); 3].map(|()| random.roll().between(-300.0, 300.0)));
        let entity = |feet| Entity {
            shape: Capsule { feet, radius: 3.0, height: 6.0 },
            ..Entity::default()
        };
        let entities: Vec<_> = (0..2000).map(|_| entity(place())).collect();
        let (mut grid, mut found) = (Grid::default(), Vec::new());
        grid.fill(&entities);
        for from in (0..200).map(|_| place()) {
            grid.near(from, || 40.0, [7].into_iter(), &mut found);
            for (index, entity) in (0..).zip(&entities) {
                let is_due = index == 7 || entity.shape.feet.xz().distance(from.xz()) <= 43.0;
                let times = found.iter().filter(|&&other| other == index).count();
                assert!(times <= 1 && (times == 1 || !is_due));
            }
            assert!(found.len() < 120);
        }
    }
}
