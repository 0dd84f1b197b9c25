//! What a bot can do besides shooting. `ability.proto` says what each field means.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::EntityId;

pub type AbilityId = u32;

coded_enum! {
    /// Whom an ability is for.
    AbilityTarget {
        #[default]
        Itself = 1,
        Ally = 2,
        Enemy = 3,
        Place = 4,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ability {
    pub target: AbilityTarget,
    pub range: f32,
    pub wind_up_s: f32,
    pub duration_s: f32,
    pub cooldown_s: f32,
    pub charges: Option<u32>,
    pub area: f32,
    pub needs_line: bool,
    pub roots: bool,
    pub when: Conditions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub health_below: Option<f32>,
    pub target_health_below: Option<f32>,
    pub target_down: bool,
    pub enemies_at_least: u32,
    pub allies_at_least: u32,
    pub allies_at_most: u32,
    pub min_distance: f32,
    pub max_distance: f32,
    pub phases: Vec<u32>,
    pub under_fire: bool,
}

/// An ability that a bot is in the middle of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AbilityUse {
    pub id: AbilityId,
    pub winding_up: bool,
    pub target: Option<EntityId>,
    pub place: Vec3,
}

/// An ally that is short of health.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Casualty {
    pub id: EntityId,
    /// As a share of full.
    pub health: f32,
    pub is_down: bool,
}
