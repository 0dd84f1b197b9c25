//! The candidates of a search for a nearby place.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec3;

use super::Spot;

/// The most places that one search tries.
const PLACES_TRIED: usize = 96;

/// Places that are waiting to be tried, nearest first.
#[derive(Default)]
pub(crate) struct Places {
    spots: Vec<Spot>,
    /// Each key is a distance's bits above a spot's index, so keys sort by distance.
    untried: BinaryHeap<Reverse<u64>>,
    tried: usize,
}

impl Places {
    pub fn clear(&mut self) {
        self.spots.clear();
        self.untried.clear();
        self.tried = 0;
    }

    pub fn add(&mut self, distance: f32, spot: Spot, is_allowed: bool) {
        if is_allowed {
            self.untried
                .push(Reverse(u64::from(distance.to_bits()) << 32 | self.spots.len() as u64));
        }
        self.spots.push(spot);
    }

    /// Whether there is no use in adding more.
    pub fn is_full(&self) -> bool {
        self.spots.len() >= 2 * PLACES_TRIED || self.tried == PLACES_TRIED
    }

    pub fn first_within(&mut self, distance: f32, suits: impl Fn(Vec3) -> bool) -> Option<Spot> {
        while let Some(&Reverse(key)) = self.untried.peek()
            && f32::from_bits((key >> 32) as u32) <= distance
            && self.tried < PLACES_TRIED
        {
            self.untried.pop();
            self.tried += 1;
            let spot = self.spots[key as u32 as usize];
            if suits(spot.at) {
                return Some(spot);
            }
        }
        None
    }
}
