//! What happens to a bot. `event.proto` says what each kind and field means.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{AbilityId, CommandId, CommandResult, EntityId};

coded_enum! {
    /// What can happen.
    BotEventKind {
        #[default]
        Spotted = 1,
        Lost = 2,
        HeardSomething = 3,
        Suspicious = 4,
        GaveUp = 5,
        Reloading = 6,
        Hurt = 7,
        Retreating = 8,
        TakingCover = 9,
        Flanking = 10,
        Suppressing = 11,
        GrenadeOut = 12,
        GrenadeNear = 13,
        AllyDown = 14,
        EnemyDown = 15,
        Stuck = 16,
        OrderDone = 17,
        CommandEnded = 18,
        AbilityBegun = 19,
        AbilityUsed = 20,
        AbilityRefused = 21,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BotEvent {
    pub number: u64,
    pub kind: BotEventKind,
    pub bot: EntityId,
    pub subject: Option<EntityId>,
    pub place: Vec3,
    pub speaks: bool,
    pub command: Option<(CommandId, CommandResult)>,
    pub ability: Option<AbilityId>,
    pub order_revision: u32,
    pub life: Option<u32>,
}
