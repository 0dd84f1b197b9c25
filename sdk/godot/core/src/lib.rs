//! The addon's native core: the Rust SDK, with the protocol's messages as dictionaries.
//!
//! Everything that knows of scenes is in GDScript, in `addons/hindbrain`.
#![cfg(feature = "extension")]
#![allow(unsafe_code, reason = "Godot's entry point")]

mod ground;
mod messages;
mod session;

use godot::prelude::{ExtensionLibrary, gdextension};

struct Hindbrain;

// SAFETY: no object lets go of a thread before that has ended, so the library may be unloaded.
#[gdextension]
unsafe impl ExtensionLibrary for Hindbrain {}
