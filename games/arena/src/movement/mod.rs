//! How a body walks, jumps and falls.
//!
//! Against the level a body is a disc swept from step height to its head, which walls push
//! sideways, carried by a probe that finds the ground under its soles. A substep moves it less than
//! half its radius and is undone unless it ends clear, so nothing thin can be crossed.

mod collide;
mod facet;
mod links;
mod nearby;
mod water;

use glam::{Vec2, Vec3, Vec3Swizzles};
use hindbrain_level::Physics;

use self::{facet::Ground, nearby::Nearby};
use crate::{Stage, fixtures::Fixtures, hull::Hull};

/// The steepest walkable slope, a little over 46 degrees, as its rise in a metre.
const STEEPEST_RISE: f32 = 1.037;
const LONGEST_SUBSTEP_S: f32 = 0.026;
/// The furthest that a substep goes, as a share of the radius.
const MAX_SUBSTEP: f32 = 0.44;
const TOP_SPEED: f32 = 150.0;

/// What a body moves among.
pub(crate) struct Scene<'a> {
    pub stage: &'a Stage,
    pub fixtures: &'a Fixtures,
    /// The other bodies that are near enough to matter.
    pub others: &'a [Hull],
}

/// What happened during one move.
#[derive(Default)]
pub(crate) struct MoveResult {
    pub walked_m: f32,
    pub jumped: bool,
    pub teleported: bool,
    pub link: Option<u32>,
    pub touched_hazard: bool,
}

#[derive(Clone, Copy, Debug)]
enum Footing {
    Ground(Ground),
    /// Held up by something that is not ground, such as a crevice or another body's head.
    Wedged,
    Air,
    Water {
        surface: f32,
    },
    Ladder {
        from: Vec3,
        to: Vec3,
    },
    Lift {
        from: Vec3,
        to: Vec3,
    },
}

pub(crate) struct Mover {
    pub feet: Vec3,
    velocity: Vec3,
    physics: Physics,
    standing_height: f32,
    /// The velocity of the platform that it stands on, which `velocity` leaves out.
    carry: Vec3,
    /// How long its head has been under water, if it is.
    pub submerged_s: Option<f32>,
    has_double_jumped: bool,
    floating: bool,
    footing: Footing,
    nearby: Nearby,
    /// The revision of the barriers with which it last stood quite still.
    rested_with: Option<u64>,
    /// The pad or teleporter that it was touching after the last substep.
    touching: Option<u32>,
}

impl Mover {
    pub fn new(physics: Physics, floating: bool) -> Self {
        Self {
            feet: Vec3::ZERO,
            velocity: Vec3::ZERO,
            physics,
            standing_height: physics.height,
            carry: Vec3::ZERO,
            submerged_s: None,
            has_double_jumped: false,
            floating,
            footing: Footing::Air,
            nearby: Nearby::default(),
            rested_with: None,
            touching: None,
        }
    }

    pub fn hull(&self) -> Hull {
        Hull { feet: self.feet, radius: self.physics.radius, height: self.physics.height }
    }

    pub fn set_top_speed(&mut self, speed: f32) {
        self.physics.run_speed = speed;
    }

    /// Crouches or rises, if there is room.
    pub fn try_height(&mut self, height: f32, scene: &Scene) -> bool {
        let (hull, step) = (Hull { height, ..self.hull() }, self.physics.step_height);
        if height > self.physics.height {
            self.nearby.gather(hull, step, scene);
            let heights = self.feet.y + self.physics.height..self.feet.y + height - 0.02;
            let ceiling = self.nearby.obstacle(self.feet.xz(), hull.radius, heights);
            if ceiling.is_some_and(|offset| offset.length() < 0.85 * hull.radius) {
                return false;
            }
        }
        self.physics.height = height;
        true
    }

    /// The platform that it stands on.
    pub fn riding(&self) -> Option<usize> {
        if let Footing::Ground(ground) = self.footing { ground.platform } else { None }
    }

    /// How far the platform that it stands on has just moved under it.
    fn shift(&self, dt: f32, scene: &Scene) -> Vec3 {
        self.riding()
            .map_or(Vec3::ZERO, |index| scene.fixtures.platforms[index].shift_at(self.feet, dt))
    }

    pub fn is_airborne(&self) -> bool {
        matches!(self.footing, Footing::Air | Footing::Ladder { .. })
    }

    pub fn is_on_ground(&self) -> bool {
        matches!(self.footing, Footing::Ground(_))
    }

    /// Includes the climb of the slope underfoot.
    pub fn true_velocity(&self) -> Vec3 {
        match self.footing {
            Footing::Ground(ground) => {
                self.velocity.with_y(ground.slope.dot(self.velocity.xz())) + self.carry
            }
            _ => self.velocity,
        }
    }

    /// Puts the body somewhere, standing if there is ground at its feet.
    pub fn place(&mut self, feet: Vec3, velocity: Vec3, scene: &Scene) {
        self.feet = feet;
        self.velocity = velocity.clamp_length_max(TOP_SPEED);
        self.footing = Footing::Air;
        self.carry = Vec3::ZERO;
        self.submerged_s = None;
        self.rested_with = None;
        self.touching = None;
        self.nearby.gather(self.hull(), self.physics.step_height, scene);
        if !self.floating && velocity.y <= 0.0 {
            self.find_feet();
        }
    }

    /// Moves for `dt` seconds, trying to reach the velocity `wanted`.
    pub fn travel(
        &mut self,
        wanted: Option<Vec3>,
        jump: bool,
        dt: f32,
        scene: &Scene,
    ) -> MoveResult {
        let mut result = MoveResult::default();
        let (rode, shift) = (self.riding(), self.shift(dt, scene));
        self.feet += shift;
        self.has_double_jumped &= self.is_airborne();
        let height = match self.is_airborne() {
            false => self.jump_height(),
            true if self.has_double_jumped => 0.0,
            true => self.physics.double_jump_height,
        };
        if jump && height > 0.0 {
            self.has_double_jumped = self.is_airborne();
            self.velocity.y = (2.0 * self.physics.gravity * height).sqrt();
            self.footing = Footing::Air;
            result.jumped = true;
        }
        let mut left = dt;
        while left > 0.0 && !result.teleported {
            self.meet_water(scene.stage);
            self.use_links(wanted.unwrap_or_default(), scene, &mut result);
            result.touched_hazard |= self.is_in_hazard(scene.stage);
            if result.teleported || self.is_resting(wanted, scene) {
                break;
            }
            let substep = left / (left / self.longest_substep()).ceil();
            let before = self.feet;
            self.substep(wanted, substep, scene);
            result.walked_m += self.feet.xz().distance(before.xz());
            self.rested_with = (self.feet == before).then_some(scene.fixtures.revision);
            left -= substep;
        }
        self.carry = self.shift(dt, scene) / dt;
        if rode != self.riding() && !result.teleported {
            // It keeps its speed over the ground when it gets on or off.
            self.velocity += (shift / dt - self.carry).with_y(0.0);
        }
        result
    }

    pub fn is_in_hazard(&self, stage: &Stage) -> bool {
        matches!(self.footing, Footing::Ground(ground) if ground.hurts)
            || stage.hazards.iter().any(|&hazard| self.hull().reaches(hazard, 0.0))
    }

    fn is_resting(&self, wanted: Option<Vec3>, scene: &Scene) -> bool {
        let still = self.velocity == Vec3::ZERO && wanted.unwrap_or_default() == Vec3::ZERO;
        let settled = self.is_on_ground()
            && self.rested_with == Some(scene.fixtures.revision)
            && self.crowding(scene) == Vec2::ZERO;
        still && (settled || self.floating)
    }

    fn longest_substep(&self) -> f32 {
        // Floating bodies, ladders and lifts take up their vertical speed at once.
        let sudden = match self.footing {
            Footing::Ladder { .. } | Footing::Lift { .. } => {
                self.physics.run_speed.max(links::LIFT_SPEED)
            }
            _ if self.floating || self.is_swimming() => self.physics.run_speed,
            _ => 0.0,
        };
        let gained = (self.physics.acceleration * LONGEST_SUBSTEP_S).min(self.physics.run_speed);
        let speed = self.velocity.length().max(sudden) + gained;
        (self.physics.radius * MAX_SUBSTEP / speed).min(LONGEST_SUBSTEP_S)
    }

    fn substep(&mut self, wanted: Option<Vec3>, dt: f32, scene: &Scene) {
        /// How fast bodies that are inside each other drift apart.
        const PARTING_SPEED: f32 = 2.0;
        self.nearby.gather(self.hull(), self.physics.step_height, scene);
        let shift = self.accelerate(wanted, dt) + self.crowding(scene) * (PARTING_SPEED * dt);
        self.slide(shift, scene);

        let run_speed = self.physics.run_speed;
        let climb = wanted.unwrap_or_default().clamp_length_max(run_speed).y;
        let driven = match self.footing {
            Footing::Ground(_) => return,
            Footing::Ladder { from, to } => {
                Some(links::ladder_speed(from, to, self.feet, climb, dt))
            }
            Footing::Lift { to, .. } => Some(links::lift_speed(to, self.feet, dt)),
            Footing::Water { surface } => Some(self.swim_speed(surface, climb, dt)),
            Footing::Air | Footing::Wedged => self.floating.then_some(climb),
        };
        let before = driven.unwrap_or(self.velocity.y);
        self.velocity.y = driven.unwrap_or((before - self.physics.gravity * dt).max(-TOP_SPEED));
        self.rise((before + self.velocity.y) / 2.0 * dt, scene);
    }

    /// Changes the level velocity and gives the distance covered. It is exact for any `dt`.
    fn accelerate(&mut self, wanted: Option<Vec3>, dt: f32) -> Vec2 {
        let (physics, before) = (self.physics, self.velocity.xz());
        let (goal, acceleration) = if matches!(self.footing, Footing::Air) && !self.floating {
            (wanted.map_or(before, |wanted| wanted.xz()), physics.air_acceleration)
        } else {
            let goal = wanted.unwrap_or_default().xz().clamp_length_max(physics.run_speed);
            (goal, physics.acceleration)
        };
        let needed = goal.distance(before);
        let (after, changing_s) = if needed <= acceleration * dt {
            (goal, needed / acceleration.max(f32::MIN_POSITIVE))
        } else {
            (before + (goal - before) * (acceleration * dt / needed), dt)
        };
        let after = after.clamp_length_max(before.length().max(physics.run_speed));
        self.velocity = Vec3::new(after.x, self.velocity.y, after.y);
        (before + after) / 2.0 * changing_s + after * (dt - changing_s)
    }
}
