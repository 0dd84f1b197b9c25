//! Asking for memory before it is needed.
//!
//! A core serves many matches in turn, so a mind has left the cache by its next tick. Met one at a
//! time, its few dozen cache lines cost more than its thinking does.

use std::collections::VecDeque;

const LINE: usize = 64;
/// Of each value. Past this the processor has seen the pattern.
const MOST_BYTES: usize = 4096;

/// Where something's values were. It is only ever a hint, so it may be out of date.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    starts: [usize; 14],
    lengths: [u16; 14],
    count: usize,
}

impl Footprint {
    /// Those that do not fit are left out.
    #[inline]
    pub fn add<T: ?Sized>(&mut self, value: &T) {
        if size_of_val(value) > 0 && self.count < self.starts.len() {
            self.starts[self.count] = std::ptr::from_ref(value).addr();
            self.lengths[self.count] = size_of_val(value).min(MOST_BYTES) as u16;
            self.count += 1;
        }
    }

    #[inline]
    pub fn add_queue<T>(&mut self, queue: &VecDeque<T>) {
        let (front, back) = queue.as_slices();
        self.add(front);
        self.add(back);
    }

    pub fn prefetch(&self) {
        for (&start, &length) in self.starts.iter().zip(&self.lengths).take(self.count) {
            prefetch_bytes(start, length.into());
        }
    }
}

#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).addr(), size_of_val(value).min(MOST_BYTES));
}

#[inline]
fn prefetch_bytes(start: usize, length: usize) {
    (start / LINE..(start + length).div_ceil(LINE)).for_each(|line| prefetch_line(line * LINE));
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "stable Rust has no safe prefetch")]
#[inline]
fn prefetch_line(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: x86-64 always has SSE, and a prefetch of any address is harmless.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address)) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line(_: usize) {}
