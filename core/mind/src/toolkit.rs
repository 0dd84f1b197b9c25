//! All that an action is written with. The stock actions use nothing else.
//!
//! Everything is in metres, seconds and radians, right-handed with Y up, whatever the game's space.
//! Structs here gain fields over time, so end any that you build with `..Default::default()`.

pub use glam::Vec3;
pub use hindbrain_agent::{
    Agent, Bargain, Briefing, Detection, Interest, Lead, Leash, Named, Note, Objection, Pending,
    Progress, Situation, Track,
};
pub use hindbrain_model::{
    Capsule, Contact, EntityId, Flat, Goal, Heard, KeyedRandom, Order, OrderStatus, Part, Percept,
    Profile, Reason, Relation, Route, RouteOutcome, RouteQuery, SoundClass, State, SurfaceMove,
    Survey, Task, Time, Trace, Tuning, View, Weapon, wrap_angle,
};
pub use libm;

pub use crate::{
    action::{Action, Outcome, Start},
    table::{ActionTable, Effect, Interrupt, TableError},
};

/// The stock actions, to hand over to or to replace.
pub mod stock {
    pub use crate::actions::*;
}
