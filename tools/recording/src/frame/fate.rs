//! Hits, deaths and absences as they really were, which is more than the bot knew.

use glam::Vec3;
use hindbrain_model::Time;
use serde::Serialize;

/// A declared bot that has no intent in this tick.
#[derive(Clone, Debug, Serialize)]
pub struct Absentee {
    pub id: String,
    pub name: String,
    /// `None` until it has first been in a tick.
    pub team: Option<u32>,
    pub status: Absence,
    pub since: Time,
    /// How its last life ended, unless it has a new one.
    pub death: Option<Death>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absence {
    NotSpawned,
    Asleep,
    Piloted,
    /// It can be revived.
    Down,
    Dead,
    /// The game has stopped listing it, and reported no hit.
    Gone,
    Removed,
}

impl Absence {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotSpawned => "not_spawned",
            Self::Asleep => "asleep",
            Self::Piloted => "piloted",
            Self::Down => "down",
            Self::Dead => "dead",
            Self::Gone => "gone",
            Self::Removed => "removed",
        }
    }
}

impl Serialize for Absence {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The end of a bot's life.
#[derive(Clone, Debug, Serialize)]
pub struct Death {
    pub bot: String,
    pub t: Time,
    pub at: Vec3,
    /// `None` if the game reported no hit.
    pub blow: Option<Blow>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Blow {
    pub t: Time,
    pub amount: f32,
    /// `None` for the level, as with a fall.
    pub attacker: Option<Attacker>,
    pub weapon: Option<String>,
    /// It took time to arrive, so the attacker may have moved since.
    #[serde(skip)]
    pub has_flown: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Attacker {
    pub id: String,
    pub name: String,
    /// Its feet when the hit landed, or when it was last in a tick.
    pub at: Option<Vec3>,
    /// `itself`, `ally`, `neutral` or `enemy`.
    pub relation: String,
    /// When the victim had last perceived it, before the hit.
    pub perceived_at: Option<Time>,
    /// That was in the tick before.
    pub was_perceived: bool,
}
