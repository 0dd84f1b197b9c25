//! What a bot is asked to do. `order.proto` says what each field means.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Aabb, EntityId, Flat, State};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Order {
    pub revision: u32,
    pub task: Task,
    pub engagement: Engagement,
    pub leash: Option<f32>,
    pub bounds: Option<Aabb>,
    pub facing: Option<f32>,
    pub arrival_radius: f32,
    /// The wake radius of a bot that starts dormant.
    pub dormant: Option<f32>,
}

impl Default for Order {
    fn default() -> Self {
        Self {
            revision: 0,
            task: Task::Idle,
            engagement: Engagement::Chase,
            leash: None,
            bounds: None,
            facing: None,
            arrival_radius: 0.5,
            dormant: None,
        }
    }
}

impl Order {
    /// Whether a fight, a sound or an item may draw the bot from its task.
    pub fn lets_bot_leave(&self) -> bool {
        self.engagement == Engagement::Chase && self.task != Task::Hold
    }

    /// The entity that it is to attack.
    pub fn quarry(&self) -> Option<EntityId> {
        match self.task {
            Task::Attack { entity, .. } => Some(entity),
            _ => None,
        }
    }

    pub fn leader(&self) -> Option<EntityId> {
        match self.task {
            Task::Follow(leader) => Some(leader),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {
    Idle,
    Hold,
    Patrol(Vec<Vec3>),
    Roam,
    GoTo(Vec3),
    Follow(EntityId),
    Defend(Ground),
    Interact(Job),
    Attack { entity: EntityId, last_known: Option<Vec3> },
}

/// An area to defend.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    pub centre: Vec3,
    pub radius: f32,
    #[serde(default)]
    pub height: Option<f32>,
}

impl Ground {
    pub fn contains(&self, feet: Vec3) -> bool {
        // Sloping ground is part of it, and another storey is not.
        let away = self.centre.flat_distance(feet);
        away <= self.radius
            && (feet.y - self.centre.y).abs() <= self.height.unwrap_or(2.0 + 0.5 * away)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub point: Vec3,
    pub seconds: f32,
    pub action: Option<u32>,
    pub restarts: bool,
    pub reach: Option<f32>,
    pub entity: Option<EntityId>,
}

impl Task {
    /// Whether it is carried out by going somewhere.
    pub fn travels(&self) -> bool {
        !matches!(self, Self::Idle | Self::Hold)
    }

    pub fn state(&self) -> State {
        match self {
            Self::Idle => State::Idle,
            Self::Hold => State::Hold,
            Self::Patrol(_) => State::Patrol,
            Self::Roam => State::Roam,
            Self::GoTo(_) => State::GoTo,
            Self::Follow(_) => State::Follow,
            Self::Defend(_) => State::Defend,
            Self::Interact(_) => State::Interact,
            Self::Attack { .. } => State::Attack,
        }
    }
}

coded_enum! {
    /// How much an enemy may distract a bot from its task.
    Engagement {
        HoldFire = 1,
        ReturnFire = 2,
        FireOnTheMove = 3,
        #[default]
        Chase = 4,
    }
}

coded_enum! {
    /// How an order stands.
    OrderStatus {
        #[default]
        Active = 1,
        Arrived = 2,
        Unreachable = 3,
        Interrupted = 4,
        Done = 5,
        Refused = 6,
    }
}
