//! Asking for an attack token on a target that limits its attackers, and giving up one that it cannot use.

use glam::Vec3;
use hindbrain_model::{Time, Weapon};
use serde::{Deserialize, Serialize};

use super::{is_melee, reach};
use crate::{memory::Track, situation::Situation};

/// A rusher asks from this far beyond its reach.
const QUEUE_M: f32 = 10.0;
/// A token is given up after this long with neither a shot to be had nor this much ground gained.
const WASTED_S: f32 = 1.2;
const GAIN_M: f32 = 0.3;
/// It asks again once it or the target has moved this far, or after this long.
const CHANGE_M: f32 = 2.0;
const PASS_S: f32 = 8.0;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) enum TokenRequest {
    #[default]
    Waiting,
    /// Where it stood when it last made some use of the token.
    Holding { at: Vec3, when: Time },
    /// The way to the target when it gave the token up.
    Passed { offset: Vec3, when: Time },
}

impl TokenRequest {
    /// Whether the bot wants a token next tick.
    pub fn ask(
        &mut self,
        situation: &Situation,
        target: &Track,
        weapon: &Weapon,
        has_line: bool,
    ) -> bool {
        let (gap, feet, now) = (situation.gap_to(&target.shape), situation.feet(), situation.now);
        let (can_hit, to_target) = (has_line && gap <= reach(weapon), target.shape.feet - feet);
        *self = match *self {
            Self::Passed { offset, when }
                if !can_hit
                    && offset.distance(to_target) < CHANGE_M
                    && situation.since(when) < PASS_S =>
            {
                return false;
            }
            _ if situation.percept.attack_token != Some(target.id) => Self::Waiting,
            Self::Holding { at, when } if !can_hit && at.distance(feet) < GAIN_M => {
                if situation.since(when) > WASTED_S {
                    Self::Passed { offset: to_target, when: now }
                } else {
                    *self
                }
            }
            _ => Self::Holding { at: feet, when: now },
        };
        situation.me.can_fire
            && situation.me.weapons.iter().any(|carried| carried.is_loaded())
            && gap < reach(weapon) + if is_melee(weapon) { QUEUE_M } else { 0.0 }
    }
}
