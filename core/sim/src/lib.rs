//! One match of bots: a tick in, intents out. It has no clock, I/O, threads or protocol.
//!
//! A tick is these stages, each of which can stop after any bot:
//!
//! | Stage | Function | In a service |
//! |---|---|---|
//! | Plan sight | [`WorldState::plan_sight`] | world |
//! | Look | [`Geometry::look`] | geometry |
//! | Perceive | [`WorldState::perceive`] | world |
//! | Decide | [`Bot::decide`] | brain |
//! | Answer queries | [`Geometry::answer`] | geometry |
//! | Act | [`Bot::act`] | brain |
//!
//! [`Sim::step`] calls them in order. The services call the same ones, with gRPC between.

mod bot;
mod context;
mod geometry;
mod ground;
mod minds;
mod sim;
mod surroundings;
mod timeline;
mod world;

pub use bot::{Bot, TickInfo};
pub use context::TickContext;
pub use geometry::Geometry;
pub use ground::Rebake;
pub use hindbrain_direction::{Recap, Recollection};
pub use hindbrain_mind::Mind;
pub use minds::{Minds, SendMind};
pub use sim::Sim;
pub use timeline::Timeline;
pub use world::WorldState;
