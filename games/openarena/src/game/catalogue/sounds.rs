//! The sounds, and how far a player could hear each.

use hindbrain_level::QUAKE_METRES_PER_UNIT;
use hindbrain_sdk::pb::{self, SoundClass};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noise {
    Shot,
    Step,
    Jump,
    Pickup,
    Pain,
    Teleport,
    Explosion,
}

impl Noise {
    /// The sound of one of the game's events about a player.
    pub fn of_event(event: i32) -> Option<Self> {
        match event {
            1..=5 | 15..=18 => Some(Self::Step),
            10..=14 => Some(Self::Jump),
            19 => Some(Self::Pickup),
            23 => Some(Self::Shot),
            56 => Some(Self::Pain),
            _ => None,
        }
    }
}

pub fn kinds() -> Vec<pb::SoundKind> {
    [
        (Noise::Shot, "shot", SoundClass::Shot, 40.0),
        (Noise::Step, "step", SoundClass::Body, 20.0),
        (Noise::Jump, "jump or landing", SoundClass::Body, 25.0),
        (Noise::Pickup, "pickup", SoundClass::Body, 25.0),
        (Noise::Pain, "pain", SoundClass::Body, 25.0),
        (Noise::Teleport, "teleport", SoundClass::Body, 25.0),
        (Noise::Explosion, "explosion", SoundClass::Impact, 40.0),
    ]
    .map(|(noise, name, class, range_m)| pb::SoundKind {
        id: noise as u32,
        name: name.to_owned(),
        class: class.into(),
        range: Some(range_m / QUAKE_METRES_PER_UNIT),
    })
    .into()
}
