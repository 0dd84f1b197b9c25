//! All that an action is written with. The stock actions use nothing else.
//!
//! Everything is in metres, seconds and radians, right-handed with Y up, whatever the game's space.
//! Structs here gain fields over time, so end any that you build with `..Default::default()`.

pub use glam::Vec3;
pub use hindbrain_agent::{
    Agent, Bargain, Blast, Briefing, Detection, Interest, Lead, Leash, Mate, Named, Note,
    Objection, Pending, Progress, Situation, Track,
};
pub use hindbrain_model::{
    Body, BotEventKind, Bulletin, Capsule, Carried, Command, CommandId, CommandResult, Contact,
    Directive, Distances, Engagement, EntityId, Faculty, Flat, Goal, Heard, Hideout, KeyedRandom,
    Lob, Mark, Moment, Order, OrderStatus, OwnBody, Part, Percept, Position, PositionQuery,
    Profile, Reason, Relation, Route, RouteOutcome, RouteQuery, Rules, Sighting, Sightlines,
    SoundClass, Spread, State, SurfaceMove, Survey, Task, Threat, ThrowQuery, Time, Trace, Tuning,
    View, Walker, WayIn, WaysIn, Weapon, WeaponId, Weights, wrap_angle,
};
pub use libm;

pub use crate::{
    action::{Action, Outcome, Start},
    actions::{Belief, Lookout, Visit, fight, ground},
    table::{ActionTable, Effect, Interrupt, TableError},
};

/// The stock actions, to hand over to or to replace. Their triggers are their `if_` functions.
pub mod stock {
    pub use crate::actions::{
        Approach, Collect, Cover, Engage, Flank, Flee, FollowOrder, Investigate, Obey, Pursue,
        Reload, Retreat, Search, Shelter, Support, Suppress, Surround, Throw, surround, table,
    };
}
