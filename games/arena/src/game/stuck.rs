//! Noticing bots that want to travel and do not.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Serialize;

use crate::{Actor, ActorId, Arena};

/// A bot that wants to go faster than this, in metres a second, wants to travel.
const TRAVEL_SPEED: f32 = 0.1;
const STUCK_AFTER_S: f64 = 3.0;
const STUCK_WITHIN_M: f32 = 1.0;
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
    /// For each bot that wants to travel, where and when it last got anywhere.
    anchors: BTreeMap<ActorId, (Vec3, f64)>,
    pub living_ticks: u64,
    pub stuck_ticks: u64,
    places: Vec<StuckPlace>,
}

impl StuckWatch {
    pub fn observe(&mut self, arena: &Arena, bots: &[Actor]) {
        let now = arena.time_s();
        for bot in bots {
            self.living_ticks += u64::from(bot.is_alive());
            if !bot.is_alive() || bot.wanted_velocity.length() <= TRAVEL_SPEED {
                self.anchors.remove(&bot.id());
                continue;
            }
            let (place, since) = self.anchors.entry(bot.id()).or_insert((bot.feet(), now));
            if place.distance(bot.feet()) > STUCK_WITHIN_M {
                (*place, *since) = (bot.feet(), now);
            } else if now - *since >= STUCK_AFTER_S {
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
