//! What happens in a match.

use glam::Vec3;

use crate::{ActorId, Attempt, Gift, Weapon};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// Game time: a tick's start for shots and instant hits, and its end for all that takes time.
    pub time_s: f64,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    Shot {
        by: ActorId,
        weapon: Weapon,
        /// Counts the match's shots from 1.
        shot: u64,
        from: Vec3,
        direction: Vec3,
        /// Where an instant shot ended.
        impact: Option<Vec3>,
        /// From 0 to 1, for a weapon that charges.
        charge: Option<f32>,
    },
    /// `by` is `None` when the level did it.
    Hit {
        by: Option<ActorId>,
        on: ActorId,
        damage: f32,
        weapon: Option<Weapon>,
        shot: Option<u64>,
    },
    Death {
        by: Option<ActorId>,
        on: ActorId,
        weapon: Option<Weapon>,
    },
    Respawn {
        on: ActorId,
    },
    Pickup {
        by: ActorId,
        gift: Gift,
    },
    Jump {
        by: ActorId,
    },
    /// A reload, a press of the use key, or one of the game's own actions.
    Attempt {
        by: ActorId,
        attempt: Attempt,
        refused: bool,
    },
    Overheat {
        by: ActorId,
    },
    /// A pad, teleporter, lift or ladder began to carry someone.
    Link {
        by: ActorId,
        link: u32,
    },
}
