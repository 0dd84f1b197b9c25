//! Following a route at full speed without running wide or turning back.

use glam::Vec3;
use hindbrain_model::{
    Corner, Feature, Flat, LinkKind, Passage, Stretch, length_along, nearest_on_segment,
};
use serde::{Deserialize, Serialize};

use super::Leash;
use crate::situation::Situation;

/// A body off the line heads back to it this far ahead.
const REJOIN_M: f32 = 2.5;
/// How far a body may run wide of a perilous corner.
const OVERRUN_M: f32 = 0.3;
/// The share of its acceleration that a body plans to brake with.
const BRAKING: f32 = 0.6;
/// On a plank or a ledge it keeps to this speed, and heads back to the line this far ahead.
const LEDGE_M_S: f32 = 2.5;
const NARROW_REJOIN_M: f32 = 0.6;
/// A bot joins the queue for a ride this far from the dock.
const QUEUE_M: f32 = 4.0;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Followed {
    /// At least two.
    corners: Vec<Corner>,
    /// The corner being walked to.
    next: usize,
    /// The length from that corner to the end.
    beyond: f32,
    length: f32,
    /// Those that have yet to be passed.
    pub stretches: Vec<Stretch>,
    pub complete: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Heading {
    pub velocity: Vec3,
    /// It has left the line, so the way back is not known to be safe.
    pub is_astray: bool,
    /// It is lining up for a link or a perilous corner.
    pub is_careful: bool,
    pub is_on_ledge: bool,
}

impl Followed {
    pub fn new(
        mut corners: Vec<Corner>,
        mut stretches: Vec<Stretch>,
        mut complete: bool,
        leash: Option<Leash>,
    ) -> Option<Self> {
        if let Some(leash) = leash {
            // A bot that starts outside the leash may walk back in, but never out again.
            let leaves = |pair: &[Corner]| {
                !leash.allows(pair[1].at)
                    && leash.anchor.flat_distance(pair[1].at)
                        > leash.anchor.flat_distance(pair[0].at) + 0.01
            };
            if let Some(last) = corners.windows(2).position(leaves) {
                let (from, to) = (corners[last].at, corners[last + 1].at);
                let walks = corners[last].passage.take().is_none();
                let inside = (1..=32)
                    .map(|step| from.lerp(to, step as f32 / 32.0))
                    .take_while(|&point| walks && leash.allows(point));
                let end = inside.last().unwrap_or(from);
                corners.truncate(last + 1);
                corners.push(Corner { at: end, ..Corner::default() });
                complete = false;
            }
        }
        let (beyond, length) = (length_along(corners.get(1..)?), length_along(&corners));
        stretches.retain(|stretch| stretch.start_m <= length);
        (corners.len() >= 2).then_some(Self {
            corners,
            next: 1,
            beyond,
            length,
            stretches,
            complete,
        })
    }

    pub fn end(&self) -> Vec3 {
        self.corners[self.corners.len() - 1].at
    }

    pub fn corners_near(&self) -> &[Corner] {
        &self.corners[self.next - 1..]
    }

    pub fn corners_left(&self) -> impl Iterator<Item = Vec3> {
        self.corners[self.next..].iter().map(|corner| corner.at)
    }

    pub fn remaining(&self, feet: Vec3) -> f32 {
        feet.flat_distance(self.corners[self.next].at) + self.beyond
    }

    /// How far along it the feet are, as its stretches measure.
    pub fn travelled(&self, feet: Vec3) -> f32 {
        let [from, to] = [self.next - 1, self.next].map(|corner| self.corners[corner].at);
        let slope = from.distance(to) / from.flat_distance(to).max(0.1);
        self.length - self.beyond - feet.flat_distance(to) * slope.clamp(1.0, 2.0)
    }

    /// The legs that are left, with the one that it is on.
    pub fn legs(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.corners[self.next - 1..].windows(2).map(|pair| (pair[0].at, pair[1].at))
    }

    pub fn passages(&self) -> impl Iterator<Item = &Passage> {
        self.corners[self.next..].iter().filter_map(|corner| corner.passage.as_deref())
    }

    /// The point of the route that lies `distance` further on.
    pub fn ahead(&self, feet: Vec3, mut distance: f32) -> Vec3 {
        let mut from = feet;
        for corner in &self.corners[self.next..] {
            let leg = from.distance(corner.at);
            if leg >= distance {
                return from.move_towards(corner.at, distance);
            }
            if let Some(passage) = &corner.passage {
                return passage.spring.map_or(passage.to, |spring| spring.at);
            }
            (from, distance) = (corner.at, distance - leg);
        }
        from
    }

    /// How far the feet are from the line being followed, seen from above.
    pub fn stray(&self, feet: Vec3) -> f32 {
        self.on_line(feet).flat_distance(feet)
    }

    /// Whether the feet are on another storey than the line being followed.
    pub fn is_on_wrong_storey(&self, feet: Vec3, height: f32) -> bool {
        let corner = self.corners[self.next].at;
        (corner.y - feet.y).abs() > height + 1.1 * corner.flat_distance(feet)
    }

    fn on_line(&self, feet: Vec3) -> Vec3 {
        nearest_on_segment(
            feet.flat(),
            self.corners[self.next - 1].at.flat(),
            self.corners[self.next].at.flat(),
        )
    }

    /// The directions into and out of the next corner. There is no way out of the last.
    fn turn(&self) -> (Vec3, Option<Vec3>) {
        let corner = &self.corners[self.next];
        let onward = match &corner.passage {
            Some(passage) => Some(passage.spring.map_or(passage.to, |spring| spring.at)),
            None => self.corners.get(self.next + 1).map(|after| after.at),
        };
        let direction = |from: Vec3, to: Vec3| (to - from).flat().normalize_or_zero();
        (
            direction(self.corners[self.next - 1].at, corner.at),
            onward.map(|onward| direction(corner.at, onward)),
        )
    }

    /// Moves on past the corners that have been rounded, and returns a link that starts here.
    pub fn advance(&mut self, situation: &Situation) -> Option<Passage> {
        while let (inward, Some(outward)) = self.turn() {
            let corner = &self.corners[self.next];
            let offset = (situation.feet() - corner.at).flat();
            let half_step = 0.5 * situation.tick * situation.ahead.velocity.flat().length();
            if let Some(passage) = &corner.passage {
                // Already on the run-up is as good as at its start.
                let in_line = offset.reject_from_normalized(outward).length() < 0.35
                    && (0.0..0.6).contains(&offset.dot(outward));
                let is_there =
                    offset.length() < 0.25 + half_step || in_line && inward.dot(outward) > 0.0;
                // Riders queue, so they cannot all start from one spot.
                let is_queuing = passage.kind == LinkKind::Ride && offset.length() < QUEUE_M;
                // A body under water has drifted by the time that its route comes.
                let is_adrift = situation.me.submerged && offset.length() < 1.0;
                return ((is_there || is_queuing || is_adrift) && !situation.me.airborne)
                    .then(|| (**passage).clone());
            }
            let has_rounded = offset.dot(inward + outward) >= 0.0 && offset.dot(inward) > -0.5;
            if offset.length() > 0.1 + half_step.min(0.25) && !has_rounded {
                break;
            }
            self.pass_corner();
        }
        None
    }

    /// Moves on to the far end of the link that starts at the next corner, and past it.
    pub fn finish_link(&mut self) {
        self.pass_corner();
        self.pass_corner();
    }

    fn pass_corner(&mut self) {
        if let Some(after) = self.corners.get(self.next + 1) {
            self.beyond = (self.beyond - self.corners[self.next].at.distance(after.at)).max(0.0);
            self.next += 1;
        }
    }

    /// The link at the next corner, if there is one.
    pub fn next_passage(&self) -> Option<&Passage> {
        self.corners[self.next].passage.as_deref()
    }

    pub fn heading(&self, situation: &Situation, stop_short: f32) -> Heading {
        let (feet, corner) = (situation.feet(), &self.corners[self.next]);
        let braking = BRAKING * situation.walker.acceleration;
        // The speed from which the body can slow to `speed` within `distance`, a tick from now.
        let limit = |distance: f32, speed: f32| {
            let lag = braking * situation.tick;
            (lag * lag + speed * speed + 2.0 * braking * distance.max(0.0)).sqrt() - lag
        };
        let (inward, outward) = self.turn();
        let to_corner = feet.flat_distance(corner.at);
        let mut speed = situation.me.top_speed.min(limit(self.remaining(feet) - stop_short, 0.0));

        let mut is_careful = false;
        if let Some(outward) = outward.filter(|_| corner.perilous) {
            let sideways =
                if inward.dot(outward) > 0.0 { inward.flat_cross(outward).abs() } else { 1.0 };
            let overrun = if corner.passage.is_some() { OVERRUN_M / 2.0 } else { OVERRUN_M };
            let mut through = (2.0 * situation.walker.acceleration * overrun)
                .sqrt()
                .min(2.0 * overrun / situation.tick)
                / sideways.max(0.01);
            if let Some(passage) = &corner.passage {
                through = through.min(passage.speed);
            }
            speed = speed.min(limit(to_corner, through).max(through));
            is_careful = to_corner < 3.0;
        }

        let travelled = if self.stretches.is_empty() { 0.0 } else { self.travelled(feet) };
        let to_next = |feature: Feature| {
            let mut left = self.stretches.iter().filter(|it| it.end_m + 0.3 > travelled);
            left.find(|it| it.feature == feature).map_or(f32::MAX, |it| it.start_m - travelled)
        };
        let (to_ledge, to_tight) = (to_next(Feature::Ledge), to_next(Feature::Tight));
        speed = speed.min(limit((to_ledge - 0.5).min(1e3), LEDGE_M_S).max(LEDGE_M_S));
        let rejoin = match to_ledge.min(to_tight) < REJOIN_M {
            true => NARROW_REJOIN_M
                .max(2.0 * speed * situation.tick)
                .max(speed * speed / situation.walker.acceleration),
            false => REJOIN_M,
        };

        let on_line = self.on_line(feet);
        let carrot = if on_line.flat_distance(corner.at) > rejoin {
            on_line + inward * rejoin
        } else {
            // Starting the turn early makes up for the body's inertia.
            let lead = speed * (0.5 * situation.tick + 0.3 * speed / situation.walker.acceleration);
            let lead = if corner.passage.is_some() { 0.0 } else { lead };
            corner.at + outward.unwrap_or_default() * (lead - to_corner).max(0.0)
        };
        let velocity = (carrot - feet).flat().normalize_or_zero() * speed;
        Heading {
            velocity,
            is_astray: on_line.flat_distance(feet) > 0.45,
            is_careful: is_careful || to_ledge < REJOIN_M,
            is_on_ledge: to_ledge < 0.5,
        }
    }
}
