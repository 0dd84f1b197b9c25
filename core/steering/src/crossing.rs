//! Steering a body over a link.
//!
//! Baking proves each jump, drop and pad by flying a simulated body with this same code, so a bot
//! that follows it does what was proved.

use glam::Vec3;
use hindbrain_model::{Flat, LinkKind, Passage, Walker, Way, nearest_on_segment};
use serde::{Deserialize, Serialize};

/// A leap is aimed at least this far in from where the ground begins.
const LANDING_M: f32 = 0.4;

/// A body's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    pub feet: Vec3,
    pub velocity: Vec3,
    pub airborne: bool,
    pub teleported: bool,
}

/// What to do next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Steer {
    Move(Vec3),
    Jump(Vec3),
    /// The crossing is over, at the far end or not.
    Over {
        arrived: bool,
    },
}

/// Progress over one link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Crossing {
    elapsed: f32,
    taken_off: bool,
    flown: f32,
    has_jumped_again: bool,
    /// When it took off, as `elapsed` measures.
    takeoff_s: f32,
    /// The time since the spring was touched.
    sprung: Option<f32>,
    /// How many corners of a dive it has passed.
    passed: usize,
    /// Where it last made way under water, and when, as `elapsed` measures.
    headway: (Vec3, f32),
}

impl Crossing {
    /// Whether the body has left safe ground, so that the link must be seen through.
    pub fn is_committed(&self) -> bool {
        self.taken_off || self.sprung.is_some()
    }

    /// Begins on another passage from where the body now is.
    pub fn restart(&mut self) {
        *self = Self { taken_off: self.taken_off, ..Self::default() };
    }

    pub fn steer(&mut self, passage: &Passage, walker: &Walker, motion: &Motion, dt: f32) -> Steer {
        self.elapsed += dt;
        if self.elapsed > 1.5 * passage.seconds + 1.5 && !motion.airborne
            || self.elapsed > passage.seconds + 20.0
        {
            return Steer::Over { arrived: false };
        }
        match passage.kind {
            LinkKind::Lift | LinkKind::Ladder => self.ride(passage, walker, motion),
            LinkKind::Swim => self.swim(passage, motion, dt),
            _ => self.leap(passage, walker, motion, dt),
        }
    }

    fn leap(&mut self, passage: &Passage, walker: &Walker, motion: &Motion, dt: f32) -> Steer {
        if let Some(spring) = &passage.spring {
            let launch = spring.launch.length();
            let thrown = motion.airborne
                && launch > 0.0
                && motion.velocity.dot(spring.launch)
                    > launch * (0.75 * launch - walker.gravity * dt).max(0.5 * launch);
            match &mut self.sprung {
                Some(since) => *since += dt,
                None if motion.teleported || thrown => self.sprung = Some(0.0),
                None => {}
            }
        }
        if motion.airborne && self.is_committed() {
            self.flown += dt;
        }

        let unsprung = passage.spring.filter(|_| self.sprung.is_none());
        let off_by = motion.feet - passage.to;
        if unsprung.is_none() && !motion.airborne && self.is_committed() {
            let level = off_by.y.abs() < walker.step_height + 0.1 + 0.3 * off_by.flat().length();
            let there = level && off_by.flat().length() < 0.5;
            let came_down =
                self.flown > 0.15 && motion.feet.distance(passage.takeoff) > 2.0 * walker.radius;
            if there || came_down || self.sprung.is_some() {
                let slack = 1.5 + 0.1 * passage.from.distance(passage.to);
                return Steer::Over { arrived: level && off_by.flat().length() < slack };
            }
        }

        let aim = unsprung.map_or(passage.to, |spring| spring.at);
        if !self.is_committed() {
            let heading = (aim - passage.from).flat().normalize_or_zero();
            let to_go = (passage.takeoff - motion.feet).dot(heading);
            if to_go > 0.5 * motion.velocity.dot(heading).max(0.0) * dt {
                // Heading for a point just past the takeoff lines the body up without a swerve.
                return Steer::Move(
                    towards(passage.takeoff + heading * 0.5, motion) * passage.speed,
                );
            }
            if would_fall_short(passage, walker, motion) {
                return Steer::Over { arrived: false };
            }
            self.taken_off = true;
            self.takeoff_s = self.elapsed;
            if passage.jump {
                return Steer::Jump(towards(aim, motion) * passage.speed);
            }
        }
        if !motion.airborne {
            return Steer::Move(towards(aim, motion) * passage.speed);
        }
        if let Some(after_s) = passage.second_jump_s().filter(|_| !self.has_jumped_again) {
            let onward = towards(aim, motion) * passage.speed;
            self.has_jumped_again = self.elapsed - self.takeoff_s + dt / 2.0 >= after_s;
            return if self.has_jumped_again { Steer::Jump(onward) } else { Steer::Move(onward) };
        }
        if let (Some(spring), Some(since)) = (&passage.spring, self.sprung)
            && since < spring.coast_s
        {
            return Steer::Move(motion.velocity.flat());
        }
        match walker.time_to_land(motion.velocity.y, aim.y - motion.feet.y) {
            Some(time) => Steer::Move((aim - motion.feet).flat() / time.max(0.1)),
            None => Steer::Move(towards(aim, motion) * walker.run_speed),
        }
    }

    fn swim(&mut self, passage: &Passage, motion: &Motion, dt: f32) -> Steer {
        self.taken_off = true;
        let Some(Way::Dive(corners)) = passage.way.as_deref() else {
            let (rise, onward) = (passage.to.y - motion.feet.y, towards(passage.to, motion));
            return match motion.airborne {
                false if rise < 0.3 && motion.feet.flat_distance(passage.to) < 0.5 => {
                    Steer::Over { arrived: true }
                }
                false if rise >= 0.3 => Steer::Jump((onward + Vec3::Y).normalize() * passage.speed),
                _ => Steer::Move(onward * passage.speed),
            };
        };
        let corner = |index: usize| *corners.get(index).unwrap_or(&passage.to);
        let start_of = |leg: usize| leg.checked_sub(1).map_or(passage.from, corner);
        let is_past = |leg: usize| {
            let offset = motion.feet - corner(leg);
            offset.length() < 0.15 + 0.5 * passage.speed * dt
                || offset.length() < 1.0 && offset.dot(corner(leg) - start_of(leg)) > 0.0
        };
        while self.passed < corners.len() && is_past(self.passed) {
            self.passed += 1;
        }
        let (end, offset) = (corner(self.passed), passage.to - motion.feet);
        if self.passed == corners.len() && offset.flat().length() < 0.4 && offset.y.abs() < 0.3 {
            return Steer::Over { arrived: true };
        }
        // There is no breath to spare for pushing at a wall.
        if self.headway.1 == 0.0 || motion.feet.distance(self.headway.0) > 0.3 * passage.speed {
            self.headway = (motion.feet, self.elapsed);
        } else if self.elapsed - self.headway.1 > 1.0 {
            return Steer::Over { arrived: false };
        }
        // Only the line is known to be clear, so a body that is off it heads back to it.
        let ahead =
            nearest_on_segment(motion.feet, start_of(self.passed), end).move_towards(end, 0.8);
        Steer::Move((ahead - motion.feet).normalize_or_zero() * passage.speed)
    }

    fn ride(&mut self, passage: &Passage, walker: &Walker, motion: &Motion) -> Steer {
        let ladder = passage.kind == LinkKind::Ladder;
        let rise = passage.to.y - motion.feet.y;
        let upward = passage.to.y > passage.takeoff.y;
        let settle =
            |on: Vec3| ((on - motion.feet).flat() * 4.0).clamp_length_max(walker.run_speed);
        if if upward { rise < 0.15 } else { rise > -0.5 } {
            self.taken_off = true;
            if motion.feet.flat_distance(passage.to) < 0.5 && !motion.airborne {
                return Steer::Over { arrived: true };
            }
            // Keep climbing until over the landing, and then come down onto it.
            let is_over_it = motion.feet.flat_distance(passage.to) < 0.4;
            let cling = if ladder && motion.airborne {
                Vec3::Y * 4.0 * (rise + if is_over_it || !upward { -0.3 } else { 0.3 })
            } else {
                Vec3::ZERO
            };
            return Steer::Move(settle(passage.to) + cling);
        }
        let shaft = if ladder && !upward { passage.to } else { passage.takeoff };
        self.taken_off |= (motion.feet.y - passage.from.y).abs() > walker.step_height;
        let climb = if ladder && motion.feet.flat_distance(shaft) < 0.6 {
            rise.signum() * passage.speed
        } else {
            0.0
        };
        Steer::Move(settle(shaft) + Vec3::Y * climb)
    }
}

/// Whether a run-up has been so spoiled, as by a wall or a body, that the jump is hopeless.
fn would_fall_short(passage: &Passage, walker: &Walker, motion: &Motion) -> bool {
    let (heading, distance) = (passage.to - motion.feet).flat().normalize_and_length();
    let speed = motion.velocity.dot(heading);
    let is_plain_jump = passage.jump && passage.spring.is_none() && passage.way.is_none();
    let flight_s = walker.time_to_land(walker.jump_speed(), passage.to.y - motion.feet.y);
    flight_s.filter(|_| is_plain_jump && speed < 0.6 * passage.speed).is_some_and(|seconds| {
        let mean_speed = (speed + walker.air_acceleration * seconds / 2.0).min(walker.run_speed);
        mean_speed * seconds < distance - walker.radius - LANDING_M
    })
}

fn towards(point: Vec3, motion: &Motion) -> Vec3 {
    (point - motion.feet).flat().normalize_or_zero()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_jump_is_refused_after_a_spoiled_run_up() {
        let walker = Walker {
            radius: 0.4,
            gravity: 20.0,
            jump_height: 1.2,
            run_speed: 8.0,
            air_acceleration: 8.0,
            ..Walker::default()
        };
        let steer = |metres: f32, speed: f32| {
            let (from, to) = (Vec3::NEG_X * 2.0, Vec3::X * metres);
            let passage = Passage {
                kind: LinkKind::Jump,
                from,
                to,
                jump: true,
                speed: 8.0,
                seconds: 1.0,
                ..Passage::default()
            };
            let motion = Motion { velocity: Vec3::X * speed, ..Motion::default() };
            Crossing::default().steer(&passage, &walker, &motion, 0.05)
        };
        assert!(matches!(steer(5.0, 8.0), Steer::Jump(_)));
        assert_eq!(steer(5.0, 2.0), Steer::Over { arrived: false });
        assert!(matches!(steer(2.5, 2.0), Steer::Jump(_)));
    }
}
