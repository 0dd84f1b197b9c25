//! Memory that the game reads, in the game's layout.

use std::{mem::MaybeUninit, ptr};

use crate::{
    export::Export,
    layout::{Element, Extents},
    members::{Array, Text},
};

/// As aligned as any member needs.
type Word = MaybeUninit<u64>;

/// What is put in it stays where it is until it is cleared.
pub struct Arena {
    extents: Extents,
    /// No block grows past its capacity, so none moves. The last is the largest.
    blocks: Vec<Vec<Word>>,
}

impl Arena {
    pub fn new(extents: Extents) -> Self {
        Self { extents, blocks: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.blocks.drain(..self.blocks.len().saturating_sub(1));
        self.blocks.iter_mut().for_each(Vec::clear);
    }

    pub fn put<T: Element>(&mut self, value: &T) -> *const T {
        let place = self.zeroed(T::extent(&self.extents).size).cast();
        // SAFETY: the place has the size that the extent gives.
        unsafe { self.extents.write(value, place) };
        place
    }

    /// An empty array is null.
    pub fn array<T: Element + Export>(&mut self, natives: &[T::Native]) -> Array<T> {
        if natives.is_empty() {
            return Array::default();
        }
        let first = self.zeroed(natives.len() * T::extent(&self.extents).size).cast::<T>();
        for (index, native) in natives.iter().enumerate() {
            let value = T::export(native, self);
            // SAFETY: there is room for every element.
            unsafe { self.extents.write(&value, self.extents.nth(first, index).cast_mut()) };
        }
        Array { first, count: natives.len() }
    }

    pub fn text(&mut self, text: &str) -> Text {
        let place = self.zeroed(text.len() + 1);
        // SAFETY: there is room for the text and a zero after it.
        unsafe { ptr::copy_nonoverlapping(text.as_ptr(), place, text.len()) };
        Text(place.cast())
    }

    fn zeroed(&mut self, bytes: usize) -> *mut u8 {
        let words = bytes.div_ceil(size_of::<Word>());
        let mut block = self.blocks.pop().unwrap_or_default();
        if block.capacity() - block.len() < words {
            let larger = Vec::with_capacity(2 * (block.capacity() + words));
            self.blocks.push(std::mem::replace(&mut block, larger));
        }
        let start = block.len();
        block.resize(start + words, Word::zeroed());
        let place = block.as_mut_ptr().wrapping_add(start).cast();
        self.blocks.push(block);
        place
    }
}
