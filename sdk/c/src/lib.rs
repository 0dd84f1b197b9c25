//! The C library. Its interface is `include/hindbrain.h`, which is generated from the protocol and
//! from the exported functions here, comments included.
//!
//! Every unsafe function has one contract: a pointer is null, or leads to what the header says,
//! laid out as the game's own copy of the header has it.
#![allow(unsafe_code, clippy::missing_safety_doc)]

mod arena;
mod controls;
mod export;
mod guard;
mod host;
mod import;
mod layout;
mod level;
mod macros;
mod members;
#[rustfmt::skip]
mod messages;
mod names;
mod session;
mod setup;
mod signals;
