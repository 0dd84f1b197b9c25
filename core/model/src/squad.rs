//! What the members of a squad tell each other.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Capsule, EntityId, Time};

/// One bot's news. Its mates get it after its callout delay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bulletin {
    pub from: EntityId,
    pub life: u32,
    pub said_at: Time,
    /// When that life began.
    pub born_at: Time,
    /// Health and armour.
    pub health: f32,
    /// The damage that it expects to do in a second.
    pub firepower: f32,
    pub eye: Vec3,
    pub facing: Vec3,
    /// Its target, if it has lately perceived it.
    pub enemy: Option<Sighting>,
    /// The enemies that it has just seen die, with their lives.
    pub dead: SmallVec<[(EntityId, u32); 4]>,
    /// The item spot that it is heading for, and the rate that it puts on that.
    pub item: Option<(u32, f32)>,
    /// Item spots that it has just found empty, and when it expects each back.
    pub empty_spots: SmallVec<[(u32, Time); 4]>,
    /// The place that it is making for, to search or to fight from.
    pub claim: Option<Vec3>,
}

/// An enemy as somebody last perceived it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sighting {
    pub id: EntityId,
    pub life: u32,
    pub shape: Capsule,
    pub speed: f32,
    pub at: Time,
    /// What that bot has seen its own shots take off it.
    pub damage: f32,
}

impl Sighting {
    /// About where it sees and shoots from.
    pub fn eye(&self) -> Vec3 {
        self.shape.feet + Vec3::Y * (0.85 * self.shape.height)
    }
}
