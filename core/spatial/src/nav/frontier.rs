//! The polygons that a search has still to visit, most promising first.

use std::{cmp::Reverse, collections::BinaryHeap, mem};

const NONE: u64 = u64::MAX;

/// Each entry is a priority's bits above a polygon's number, so entries sort by priority.
pub(super) struct Frontier {
    /// The best of those added since the last was taken. A search mostly goes straight on to it,
    /// and then it never enters the heap.
    fresh: u64,
    rest: BinaryHeap<Reverse<u64>>,
}

impl Default for Frontier {
    fn default() -> Self {
        Self { fresh: NONE, rest: BinaryHeap::new() }
    }
}

impl Frontier {
    pub fn clear(&mut self) {
        self.fresh = NONE;
        self.rest.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, polygon: u32, priority: f32) {
        let entry = u64::from(priority.to_bits()) << 32 | u64::from(polygon);
        let worse = self.fresh.max(entry);
        self.fresh = self.fresh.min(entry);
        if worse != NONE {
            self.rest.push(Reverse(worse));
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        let fresh = mem::replace(&mut self.fresh, NONE);
        if fresh == NONE {
            return self.rest.pop().map(|Reverse(entry)| entry as u32);
        }
        Some(match self.rest.peek_mut() {
            Some(mut best) if best.0 < fresh => mem::replace(&mut best.0, fresh) as u32,
            _ => fresh as u32,
        })
    }
}
