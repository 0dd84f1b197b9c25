//! A simulated body: a cylinder that runs, falls and slides along the level's walls.

use glam::Vec3;
use hindbrain_model::{Flat, Walker};
use hindbrain_steering::Motion;
use parry3d::shape::Cylinder;

use crate::walls::Walls;

/// One game's way of moving a body with given abilities. Games differ, so a link is proved in several.
#[derive(Clone, Copy)]
pub(super) struct Physics {
    pub walker: Walker,
    pub dt: f32,
    /// How far from its middle the ground still holds it up, as a share of its radius.
    pub footing: f32,
    /// How far above its feet it can catch a ledge in the air, as a share of its step.
    pub ledge_grab: f32,
}

impl Physics {
    pub fn usual(walker: Walker) -> Self {
        Self { walker, dt: 0.05, footing: 0.6, ledge_grab: 0.2 }
    }

    /// A slightly slower body with a lower jump, and a longer time step.
    pub fn weak(walker: Walker) -> Self {
        let walker = Walker {
            jump_height: 0.95 * walker.jump_height,
            double_jump_height: 0.95 * walker.double_jump_height,
            run_speed: 0.96 * walker.run_speed,
            air_acceleration: 0.75 * walker.air_acceleration,
            ..walker
        };
        Self { dt: 0.07, ..Self::usual(walker) }
    }

    /// Stays on a ledge for longer, and catches on any that it passes.
    pub fn sticky(walker: Walker) -> Self {
        Self { footing: 1.05, ledge_grab: 1.0, ..Self::usual(walker) }
    }

    /// One step towards a wanted velocity. Returns how much speed the walls took.
    pub fn advance(&self, walls: &Walls, motion: &mut Motion, wanted: Vec3) -> f32 {
        let (walker, level) = (&self.walker, motion.velocity.flat());
        let (limit, acceleration) = match motion.airborne {
            true => (walker.run_speed.max(level.length()), walker.air_acceleration),
            false => (walker.run_speed, walker.acceleration),
        };
        let level =
            level.move_towards(wanted.flat().clamp_length_max(limit), acceleration * self.dt);
        let pull = if motion.airborne { walker.gravity * self.dt } else { 0.0 };
        let (before, travel) =
            (motion.feet, (level + Vec3::Y * (motion.velocity.y - pull / 2.0)) * self.dt);
        let unhindered = level + Vec3::Y * (motion.velocity.y - pull);
        motion.velocity = unhindered;
        motion.teleported = false;
        let knee = self.knee(walls, motion);
        self.slide(walls, motion, travel, knee);
        let lost = motion.velocity - unhindered;
        self.settle(walls, motion, before, knee);
        if motion.airborne { lost.length() } else { lost.flat().length() }
    }

    /// The part of the body below the knee meets the ground by [`Self::settle`], not by collision.
    fn knee(&self, walls: &Walls, motion: &Motion) -> f32 {
        let Walker { step_height, radius, height, .. } = self.walker;
        let knee = step_height * if motion.airborne { self.ledge_grab } else { 1.0 };
        // A slope rises more than a low step under the width of a body, and is no wall.
        let slope = || {
            let reach = radius + motion.velocity.flat().length() * self.dt;
            let ahead = motion.feet + motion.velocity.flat().normalize_or_zero() * reach;
            let rise = |at: Vec3| {
                let (_, upward) = walls.floor_under(at + Vec3::Y * (height / 2.0), height)?;
                Some((1.0 - upward * upward).sqrt() / upward)
                    .filter(|_| upward >= self.walker.least_upward())
            };
            [motion.feet, ahead].into_iter().filter_map(rise).fold(0.0, f32::max) * reach
        };
        let is_low = !motion.airborne && step_height < radius * self.walker.steepest_rise();
        knee.max(if is_low { slope() } else { 0.0 }).max(0.05).min(height / 2.0)
    }

    fn slide(&self, walls: &Walls, motion: &mut Motion, mut travel: Vec3, knee: f32) {
        let shape = Cylinder::new((self.walker.height - knee) / 2.0, self.walker.radius);
        for _ in 0..4 {
            let Some(touch) =
                walls.sweep(&shape, motion.feet + Vec3::Y * (knee + shape.half_height), travel)
            else {
                motion.feet += travel;
                return;
            };
            motion.feet += travel * touch.reach + touch.normal * 0.005;
            // Meeting a slope or a lip never lifts it.
            let is_lifted = touch.normal.y > 0.0 && travel.y >= 0.0;
            let normal = if is_lifted {
                touch.normal.flat().normalize_or(touch.normal)
            } else {
                touch.normal
            };
            travel = (travel * (1.0 - touch.reach)).reject_from_normalized(normal);
            motion.velocity -= normal * motion.velocity.dot(normal).min(0.0);
        }
    }

    fn settle(&self, walls: &Walls, motion: &mut Motion, before: Vec3, knee: f32) {
        if motion.airborne && motion.velocity.y > 0.0 && motion.feet.y > before.y {
            return;
        }
        let climb = knee + (before.y - motion.feet.y).max(0.0);
        let descend = if motion.airborne { 0.02 } else { self.walker.step_height.max(knee) };
        let ground = self.ground_under(walls, motion.feet, climb + 0.1, descend);
        motion.airborne = ground.is_none();
        if let Some(feet) = ground {
            motion.feet = feet;
            motion.velocity.y = 0.0;
        }
    }

    /// Where the feet would rest on the highest walkable surface under the footprint.
    pub fn ground_under(&self, walls: &Walls, feet: Vec3, above: f32, below: f32) -> Option<Vec3> {
        let (reach, least_upward) = (self.footing * self.walker.radius, self.walker.least_upward());
        let probe = |offset: Vec3| {
            let (floor, upward) =
                walls.floor_under(feet + offset * reach + Vec3::Y * above, above + below)?;
            (upward >= least_upward).then_some(floor.y)
        };
        let highest = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .into_iter()
            .filter_map(probe)
            .reduce(f32::max)?;
        Some(feet.with_y(highest))
    }
}
