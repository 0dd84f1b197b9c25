//! Why weapon handling did not fire.

use hindbrain_model::Reason;
use serde::{Deserialize, Serialize};

/// What stands in the way of a shot. Decisions are made on this. The [`Reason`] that the game is
/// told follows from it, and may be reworded or merged without changing play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Objection {
    Reacting,
    Aiming,
    OutOfRange,
    LineBlocked,
    AllyInLine,
    AllyInSplash,
    SelfInSplash,
    NoAmmo,
    Unarmed,
    SwitchingWeapon,
    WeaponNotReady,
    Charging,
    HoldingFire,
    CannotFire,
    TargetHidden,
    NoGeometry,
    Reloading,
    BetweenBursts,
    Cooling,
    Ducking,
    WaitingTurn,
    Working,
    TargetGone,
    /// The action is holding its fire, for a reason of its own.
    Held,
}

impl Objection {
    pub(crate) fn reason(self) -> Reason {
        match self {
            Self::Reacting => Reason::Reacting,
            Self::Aiming => Reason::Aiming,
            Self::OutOfRange => Reason::OutOfRange,
            Self::LineBlocked => Reason::LineBlocked,
            Self::AllyInLine => Reason::AllyInLine,
            Self::AllyInSplash => Reason::AllyInSplash,
            Self::SelfInSplash => Reason::SelfInSplash,
            Self::NoAmmo => Reason::NoAmmo,
            Self::Unarmed => Reason::Unarmed,
            Self::SwitchingWeapon => Reason::SwitchingWeapon,
            Self::WeaponNotReady => Reason::WeaponNotReady,
            Self::Charging => Reason::Charging,
            Self::HoldingFire => Reason::HoldingFire,
            Self::CannotFire => Reason::CannotFire,
            Self::TargetHidden => Reason::TargetHidden,
            Self::NoGeometry => Reason::NoGeometry,
            Self::Reloading => Reason::Reloading,
            Self::BetweenBursts => Reason::BetweenBursts,
            Self::Cooling => Reason::Cooling,
            Self::Ducking => Reason::Ducking,
            Self::WaitingTurn => Reason::WaitingTurn,
            Self::Working => Reason::Working,
            Self::TargetGone => Reason::TargetGone,
            Self::Held => Reason::CustomHold,
        }
    }
}
