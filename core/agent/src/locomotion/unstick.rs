//! Getting unstuck: a side-step, then a jump, then another route.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use hindbrain_model::{Flat, Time};
use hindbrain_steering::Headway;
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

/// A body that has tried to move for this long and got no further than this is stuck.
const STUCK_S: f32 = 0.5;
const STUCK_M: f32 = 0.5;
/// So is one that has kept moving for this long without getting this far, as in front of a body
/// that plugs a doorway.
const MILLING_S: f32 = 2.0;
const MILLING_M: f32 = 3.0;
/// It is free again once it is this far from where it stuck.
const FREE_M: f32 = 4.0;
const MANOEUVRE_S: f32 = 0.35;
/// After this many tries, the action is told that the destination is impossible for a while.
const MAX_TRIES: u32 = 6;
const GIVE_UP_S: f32 = 1.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Unstick {
    headway: Headway,
    /// Over the longer time and distance of milling about.
    wide_headway: Headway,
    stuck_at: Vec3,
    tries: u32,
    manoeuvre: Option<(Recovery, Time)>,
    gave_up_at: Option<Time>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Recovery {
    pub velocity: Vec3,
    pub jump: bool,
    pub keeps_to_mesh: bool,
    pub replan: bool,
    /// A place for the new route to keep away from.
    pub avoid: Option<(Vec3, Time)>,
}

impl Unstick {
    pub fn rest(&mut self) {
        self.headway = Headway::default();
        self.wide_headway = Headway::default();
        self.manoeuvre = None;
    }

    pub fn start_journey(&mut self) {
        self.gave_up_at = None;
        self.wide_headway = Headway::default();
    }

    pub fn has_given_up(&self, situation: &Situation) -> bool {
        situation.is_within(GIVE_UP_S, self.gave_up_at)
    }

    pub fn is_recovering(&self, situation: &Situation) -> bool {
        self.manoeuvre.is_some_and(|(_, until)| situation.now < until)
    }

    /// What to do instead of moving at `wanted`, if that is getting nowhere.
    pub fn watch(&mut self, situation: &Situation, wanted: Vec3) -> Option<Recovery> {
        let feet = situation.me.shape.feet;
        if feet.distance(self.stuck_at) > FREE_M {
            self.tries = 0;
        }
        if wanted.length() < 0.1 * situation.me.top_speed.max(0.1) {
            self.rest();
            return None;
        }
        if let Some((manoeuvre, until)) = self.manoeuvre {
            let is_over = situation.now >= until;
            if is_over {
                self.rest();
            }
            let avoid = manoeuvre.avoid.filter(|_| is_over);
            return Some(Recovery { jump: false, replan: is_over, avoid, ..manoeuvre });
        }
        let stays_within = |headway: &mut Headway, metres: f32, seconds: f32| {
            // A slow body is allowed to cover less.
            let radius =
                metres.min(0.3 * wanted.length().min(situation.commanded_pace()) * seconds);
            situation.since(headway.stalled_since(feet, situation.now, radius))
                > seconds + situation.moment.delay
        };
        if stays_within(&mut self.wide_headway, MILLING_M, MILLING_S) {
            // Side-steps are what it has been doing, so go straight to another route.
            self.tries += 2 - self.tries % 3;
            self.stuck_at = feet;
        } else if !stays_within(&mut self.headway, STUCK_M, STUCK_S) {
            return None;
        }
        Some(self.escalate(situation, wanted))
    }

    fn escalate(&mut self, situation: &Situation, wanted: Vec3) -> Recovery {
        let feet = situation.me.shape.feet;
        if self.tries == 0 {
            self.stuck_at = feet;
        }
        self.tries += 1;
        if self.tries.is_multiple_of(MAX_TRIES) {
            self.gave_up_at = Some(situation.now);
        }
        let forward = wanted.flat().normalize_or_zero();
        let mut random = situation.roll("unstick");
        let in_the_way = situation
            .bodies()
            .map(|other| other.shape.feet)
            .filter(|&other| other.distance(feet) < MILLING_M && (other - feet).dot(forward) > 0.0);
        let obstacle = in_the_way
            .min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)))
            .unwrap_or(feet + forward * situation.me.shape.radius * 2.0);
        let side = if random.roll().unit() < 0.5 { 1.0 } else { -1.0 };
        let (turn, jump, avoid) = match self.tries % 3 {
            1 => (FRAC_PI_2, false, None),
            2 => (random.roll().between(0.0, 0.4), situation.walker.jump_height > 0.0, None),
            _ => (random.roll().between(2.0, 3.0), false, Some((obstacle, situation.now))),
        };
        let velocity = forward.turned(side * turn) * situation.me.top_speed;
        // After a whole round of failures with nobody in the way, the mesh is not to be trusted here.
        let keeps_to_mesh = self.tries <= MAX_TRIES
            || situation.bodies().any(|other| other.shape.distance_to(feet) < FREE_M);
        let recovery = Recovery { velocity, jump, keeps_to_mesh, replan: false, avoid };
        self.manoeuvre = Some((recovery, situation.after(MANOEUVRE_S)));
        recovery
    }
}
