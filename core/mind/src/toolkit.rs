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
    Body, Capsule, Carried, Contact, EntityId, Flat, Goal, Heard, KeyedRandom, Moment, Order,
    OrderStatus, OwnBody, Part, Percept, Profile, Reason, Relation, Route, RouteOutcome,
    RouteQuery, Rules, SoundClass, State, SurfaceMove, Survey, Task, Time, Trace, Tuning, View,
    Walker, Weapon, wrap_angle,
};
pub use libm;

pub use crate::{
    action::{Action, Outcome, Start},
    actions::{Lookout, Visit, fight},
    table::{ActionTable, Effect, Interrupt, TableError},
};

/// The stock actions, to hand over to or to replace. Their triggers are their `if_` functions.
pub mod stock {
    pub use crate::actions::{
        Collect, Cover, Engage, FollowOrder, Investigate, Pursue, Reload, Retreat, Search,
        Surround, surround, table,
    };
}
