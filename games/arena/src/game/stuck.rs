//! Noticing bots that want to travel and do not.

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_steering::StuckDetector;
use serde::Serialize;

use crate::{Actor, ActorId, Arena};

const SAME_PLACE_M: f32 = 2.0;
const PLACES_KEPT: usize = 256;
const PLACES_REPORTED: usize = 10;

/// Somewhere that bots were stuck.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct StuckPlace {
    pub at: Vec3,
    /// Summed over all bots.
    pub seconds: f64,
}

#[derive(Default)]
pub(super) struct StuckWatch {
    detectors: BTreeMap<ActorId, StuckDetector>,
    pub living_ticks: u64,
    pub stuck_ticks: u64,
    places: Vec<StuckPlace>,
}

impl StuckWatch {
    pub fn observe(&mut self, arena: &Arena, bots: &[Actor]) {
        let now = arena.time_s();
        for bot in bots {
            self.living_ticks += u64::from(bot.is_alive());
            let wanted_speed = if bot.is_alive() { bot.wanted_velocity.length() } else { 0.0 };
            if self.detectors.entry(bot.id()).or_default().update(bot.feet(), wanted_speed, now) {
                self.stuck_ticks += 1;
                self.note(bot.feet(), f64::from(arena.tick_s()));
            }
        }
    }

    /// The worst first.
    pub fn worst_places(&self) -> Vec<StuckPlace> {
        let mut places = self.places.clone();
        places.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        places.truncate(PLACES_REPORTED);
        places
    }

    fn note(&mut self, at: Vec3, seconds: f64) {
        if let Some(place) = self.places.iter_mut().find(|it| it.at.distance(at) <= SAME_PLACE_M) {
            place.seconds += seconds;
        } else if self.places.len() < PLACES_KEPT {
            self.places.push(StuckPlace { at, seconds });
        }
    }
}
