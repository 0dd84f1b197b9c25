//! One frame of a match, as each of the referee's measures reads it.

use glam::Vec3;
use hindbrain_level::{Axes, QUAKE_METRES_PER_UNIT};

use super::report::{Incident, Place, Plan};
use crate::adapter::session::Session;

pub struct View<'a> {
    pub session: &'a Session,
    pub plan: &'a Plan,
    pub names: &'a [String],
    /// Seconds since the match began.
    pub t: f64,
}

impl View<'_> {
    pub fn name(&self, slot: usize) -> &str {
        self.names.get(slot).map_or("world", String::as_str)
    }

    pub fn incident(&self, slot: usize, what: &str, place: Option<Vec3>) -> Incident {
        let (name, what) = (self.name(slot).to_owned(), what.to_owned());
        Incident { t: self.t, name, what, place: place.map(in_metres) }
    }

    pub fn are_enemies(&self, one: usize, other: usize) -> bool {
        one.max(other) < self.names.len() && self.plan.is_ours(one) != self.plan.is_ours(other)
    }
}

/// To the centimetre.
pub fn in_metres(point: Vec3) -> Place {
    let metres = Axes::Quake.to_y_up(point) * QUAKE_METRES_PER_UNIT;
    metres.to_array().map(|part| (f64::from(part) * 100.0).round() / 100.0)
}
