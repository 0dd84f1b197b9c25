//! Taking over one of a bot's faculties for a while. `command.proto` says what each field means.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{AbilityId, EntityId, WeaponId};

pub type CommandId = u64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub id: CommandId,
    pub bot: EntityId,
    pub seconds: Option<f32>,
    pub directive: Directive,
    pub entity: Option<EntityId>,
    /// The point, or the middle of the entity as far as the bot knows.
    pub place: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Directive {
    LookAt,
    FireAt,
    ThrowAt { weapon: Option<WeaponId> },
    TakeCoverFrom,
    FleeFrom { distance: f32 },
    KeepPace { speed: Option<f32>, crouch: bool },
    Prefer,
    UseAbility(AbilityId),
}

/// What a command takes over. A bot has one command for each at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faculty {
    Head,
    Weapon,
    Legs,
    Pace,
    Target,
    Abilities,
}

impl Directive {
    pub fn faculty(self) -> Faculty {
        match self {
            Self::LookAt => Faculty::Head,
            Self::FireAt | Self::ThrowAt { .. } => Faculty::Weapon,
            Self::TakeCoverFrom | Self::FleeFrom { .. } => Faculty::Legs,
            Self::KeepPace { .. } => Faculty::Pace,
            Self::Prefer => Faculty::Target,
            Self::UseAbility(_) => Faculty::Abilities,
        }
    }
}

impl Command {
    /// The entity that it makes an enemy of, unless that is an ally.
    pub fn quarry(&self) -> Option<EntityId> {
        self.entity.filter(|_| self.directive == Directive::FireAt)
    }
}

coded_enum! {
    /// How a command ended.
    CommandResult {
        #[default]
        Succeeded = 1,
        Cancelled = 2,
        TimedOut = 3,
        NoWay = 4,
        NotReady = 5,
        Refused = 6,
        NoTarget = 7,
        BotAbsent = 8,
    }
}
