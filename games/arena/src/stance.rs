//! Standing, crouching and sprinting.

use hindbrain_sdk::pb;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    #[default]
    Stand,
    /// Lower to shots, to sight and to ceilings. It lasts until there is room to rise.
    Crouch,
    /// It can neither fire nor use its sights.
    Sprint,
}

impl Stance {
    /// As a share of the standing height.
    pub fn height(self) -> f32 {
        if self == Self::Crouch { 0.5 } else { 1.0 }
    }

    /// As a share of the running speed.
    pub fn speed(self) -> f32 {
        match self {
            Self::Stand => 1.0,
            Self::Crouch => 0.5,
            Self::Sprint => 1.5,
        }
    }
}

impl From<pb::Stance> for Stance {
    fn from(stance: pb::Stance) -> Self {
        match stance {
            pb::Stance::Crouch => Self::Crouch,
            pb::Stance::Sprint => Self::Sprint,
            _ => Self::Stand,
        }
    }
}
