//! A game module that lets Hindbrain drive players in an unmodified OpenArena server.
//!
//! The engine loads it in place of the game's own library, which it loads in turn and passes every
//! call on to. After each frame it sends the world to Hindbrain, and before the next it turns the
//! answer into player input. It gives bots orders, and leaves their behaviour to Hindbrain.
//!
//! The layers, from the bottom, are `engine`, `game`, `adapter` and `referee`. Each imports only
//! those below it, and the referee's `fairness` skips the adapter. On top, `entry`, `dispatch` and `module` wire them to the engine's calls.
//!
//! Lengths are in the game's units, 32 to the metre with Z up, unless a name says otherwise.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod adapter;
mod dispatch;
mod engine;
mod entry;
mod game;
mod module;
mod referee;

pub use game::catalogue::cause_name;
pub use referee::report;
