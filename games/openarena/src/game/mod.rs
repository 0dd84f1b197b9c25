//! OpenArena as data: its rules, its weapons and items, and its state after each frame.
//!
//! The adapter and the referee both read this layer, and it knows of neither.

pub mod catalogue;
pub mod fog;
pub mod rules;
pub mod world;
