//! Playing through Hindbrain: the game's state goes out as ticks, and intents come back as input.
//!
//! Nothing here may know of the referee, so that bots play the same whether or not it is watching.

pub mod connection;
pub mod console;
pub mod controller;
mod ctf;
mod movers;
pub mod roster;
pub mod session;
mod steering;
mod tick;
