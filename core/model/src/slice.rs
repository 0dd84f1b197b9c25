//! A share of a tick's bots, so that a stage can pause between them.

use std::ops::Range;

/// Part of a stage's work. Running a stage on each slice in order is the same as running it whole.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    start: usize,
    end: usize,
    bots: usize,
}

impl Slice {
    pub const ALL: Self = Self { start: 0, end: 1, bots: 1 };

    /// At least one slice, each of at most `most` bots.
    pub fn split(bots: usize, most: usize) -> impl Iterator<Item = Self> {
        let (bots, most) = (bots.max(1), most.max(1));
        (0..bots).step_by(most).map(move |start| Self {
            start,
            end: bots.min(start.saturating_add(most)),
            bots,
        })
    }

    pub fn is_first(self) -> bool {
        self.start == 0
    }

    /// Its share of a list. Of a list with one entry for each bot, that is exactly its bots.
    pub fn of(self, length: usize) -> Range<usize> {
        self.start * length / self.bots..self.end * length / self.bots
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slices_cover_any_list_once_and_in_order() {
        for (bots, most, length) in
            [(0, 64, 3), (7, 2, 7), (7, 2, 100), (200, 64, 1), (5, usize::MAX, 5)]
        {
            let covered = Slice::split(bots, most).flat_map(|slice| slice.of(length));
            assert!(covered.eq(0..length), "{bots} by {most}, over {length}");
        }
    }
}
