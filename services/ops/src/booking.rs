//! What a match asks of a replica when it is placed.

use hindbrain_model::Rules;
use hindbrain_proto::cluster::v1 as pb;

/// Why a match is coming to a replica. The numbers are the hop's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arrival {
    #[default]
    New = 1,
    /// It is already being played, so turning it away would lose it.
    Moving = 2,
    /// It will ask nothing unless it loses another replica.
    Standby = 3,
    /// Its game is opening it again, and its old place may not have been given up yet.
    Returning = 4,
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
    pub fn new(arrival: Arrival, rules: &Rules, bots: usize) -> Self {
        let bots = bots.min(hindbrain_model::limits::BOTS) as u32;
        Self { arrival, lockstep: rules.lockstep, bots, tick_hz: rules.tick_hz }
    }

    #[must_use]
    pub fn arriving(self, arrival: Arrival) -> Self {
        Self { arrival, ..self }
    }

    /// How many bots at 20 ticks a second would cost the same.
    pub fn weight(&self) -> u32 {
        (self.bots as f32 * self.tick_hz / 20.0).ceil() as u32
    }

    pub fn read(wire: Option<pb::Booking>) -> Self {
        let pb::Booking { arrival, lockstep, bots, tick_hz } = wire.unwrap_or_default();
        let known = [Arrival::Moving, Arrival::Standby, Arrival::Returning];
        let arrival = known.into_iter().find(|&known| known as i32 == arrival).unwrap_or_default();
        Self { arrival, lockstep, bots, tick_hz }
    }

    pub fn write(self) -> Option<pb::Booking> {
        let Self { arrival, lockstep, bots, tick_hz } = self;
        Some(pb::Booking { arrival: arrival as i32, lockstep, bots, tick_hz })
    }
}
