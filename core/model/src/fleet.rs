//! What lets a match be placed on a replica, and moved to another.

use serde::{Deserialize, Serialize};

use crate::{EntityId, Moment, Percept};

coded_enum! {
    /// Why a match is coming to a replica.
    Arrival {
        #[default]
        New = 1,
        /// It is already being played, so turning it away would lose it.
        Moving = 2,
        /// It will ask nothing unless it loses another replica.
        Standby = 3,
        /// Its game is opening it again, and its old place may not have been given up yet.
        Returning = 4,
    }
}

/// What a match will ask of a replica.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Booking {
    pub arrival: Arrival,
    pub lockstep: bool,
    pub bots: u32,
    pub tick_hz: f32,
}

impl Booking {
    #[must_use]
    pub fn arriving(self, arrival: Arrival) -> Self {
        Self { arrival, ..self }
    }

    /// How many bots at 20 ticks a second would cost the same.
    pub fn weight(&self) -> u32 {
        (self.bots as f32 * self.tick_hz / 20.0).ceil() as u32
    }
}

/// A copy of a match's minds, from which another brain can carry on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Keepsakes {
    /// The last tick that was answered. The minds may be older.
    pub last: Option<Moment>,
    pub bots: Vec<Keepsake>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Keepsake {
    pub bot: EntityId,
    /// The life that the mind was living, unless that has ended.
    pub life: Option<u32>,
    pub panics: u32,
    /// Empty for a mind that cannot be saved.
    pub mind: bytes::Bytes,
}

impl Keepsakes {
    /// Takes note of a tick that was answered after the copy was made.
    pub fn outlive(&mut self, moment: Moment, percepts: &[Percept]) {
        self.last = Some(moment);
        for kept in &mut self.bots {
            let found = percepts.binary_search_by_key(&kept.bot, |percept| percept.me.id);
            kept.life =
                kept.life.filter(|&life| found.is_ok_and(|at| percepts[at].me.life == life));
        }
    }
}
