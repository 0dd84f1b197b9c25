//! Moving a body a short way without entering the level or another body.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Footing, MAX_SUBSTEP, Mover, STEEPEST_RISE, Scene, facet::Ground};
use crate::hull::Hull;

/// How far the soles reach, as a share of the radius.
const FOOTPRINT: f32 = 0.7;
/// Leeway in height, so that a step or a ceiling at exactly the limit is passable.
const LEEWAY_M: f32 = 0.01;
/// An overlap this small is only touching.
const CONTACT_M: f32 = 0.001;
/// The overlap that is allowed between two obstacles, as a share of the radius.
const SQUEEZE: f32 = 0.1;
/// The overlap allowed in a fall. It is smaller, so that a body in a crevice can walk along it.
const FALLING_SQUEEZE: f32 = 0.03;
/// A body rising faster than this flies past a ledge instead of mounting it.
const MOUNTING_SPEED: f32 = 2.0;
const MOST_PUSHES: usize = 6;
const MOST_STEPS: usize = 4;

impl Mover {
    /// Moves on the level, sliding along what is in the way and following the ground if on it.
    pub(super) fn slide(&mut self, shift: Vec2, scene: &Scene) {
        let goal = self.feet + Vec3::new(shift.x, 0.0, shift.y);
        let reach = self.reach();
        let walking = matches!(self.footing, Footing::Ground(_) | Footing::Wedged);
        let heights = self.feet.y - reach..self.feet.y + reach;
        // A step up or down can bring new obstacles, and being pushed by those, new ground.
        let (mut feet, mut above_gap) = (goal, None);
        for _ in 0..MOST_STEPS {
            let Some(clear) = self.pushed_clear(feet, reach, SQUEEZE, scene) else { break };
            let ground = if walking { self.ground_at(clear, heights.clone()) } else { None };
            feet = clear.with_y(ground.map_or(self.feet.y, |ground| ground.height));
            if (feet.y - clear.y).abs() < LEEWAY_M {
                self.arrive(feet, goal);
                if walking {
                    self.footing = ground.map_or(Footing::Air, Footing::Ground);
                }
                return;
            }
            if clear.y == self.feet.y && feet.y < clear.y {
                above_gap = Some(clear);
            }
        }
        if let Some(feet) = above_gap {
            // There is ground below, in a gap too narrow to step down into.
            self.arrive(feet, goal);
            self.footing = Footing::Air;
            return;
        }
        self.velocity = Vec3::Y * self.velocity.y;
        // No move ends this deep in the level, so the body was put there: let it walk out.
        self.nearby.forget(self.feet.xz(), self.physics.radius / 2.0, self.trunk(self.feet, reach));
    }

    /// Moves up or down while off the ground, landing on what is underfoot.
    pub(super) fn rise(&mut self, by: f32, scene: &Scene) {
        let goal = self.feet + Vec3::Y * by;
        let reach = self.reach();
        if let Some((feet, ground)) = self.landing(goal, reach, scene) {
            self.arrive(feet, goal);
            self.velocity.y = 0.0;
            if !self.floating {
                self.footing = Footing::Ground(ground);
            }
        } else if let Some(feet) = self.pushed_clear(goal, reach, FALLING_SQUEEZE, scene) {
            self.arrive(feet, goal);
        } else {
            self.velocity.y = 0.0;
            if by < 0.0 && !self.floating && matches!(self.footing, Footing::Air) {
                self.footing = Footing::Wedged;
            }
        }
    }

    /// Stands a body that has just been placed on any ground at its feet.
    pub(super) fn find_feet(&mut self) {
        const HOVER_M: f32 = 0.05;
        let heights = self.feet.y - HOVER_M..self.feet.y + self.reach();
        if let Some(ground) = self.ground_at(self.feet, heights) {
            self.feet.y = ground.height;
            self.velocity.y = 0.0;
            self.footing = Footing::Ground(ground);
        }
    }

    /// Whether it is clear of the level where it stands.
    pub fn has_room(&self, scene: &Scene) -> bool {
        self.pushed_clear(self.feet, self.reach(), SQUEEZE, scene) == Some(self.feet)
    }

    /// The way out of any bodies that it is inside, as after a teleport; otherwise zero.
    pub(super) fn crowding(&self, scene: &Scene) -> Vec2 {
        let inside = scene.others.iter().filter(|other| self.is_inside(other));
        inside.map(|other| away_from(other, self.feet)).sum::<Vec2>().normalize_or_zero()
    }

    fn is_inside(&self, other: &Hull) -> bool {
        self.hull().overlap(*other) > 2.5 * SQUEEZE * self.physics.radius.max(other.radius)
    }

    fn landing(&self, goal: Vec3, reach: f32, scene: &Scene) -> Option<(Vec3, Ground)> {
        let ground = self.ground_at(goal, goal.y..self.feet.y + reach)?;
        let ran_into_slope =
            ground.aside == 0.0 && ground.slope.dot(self.velocity.xz()) > self.velocity.y;
        let fastest = if matches!(self.footing, Footing::Air) { MOUNTING_SPEED } else { 0.0 };
        if self.velocity.y > fastest && !ran_into_slope {
            return None;
        }
        let feet = self.pushed_clear(goal.with_y(ground.height), reach, SQUEEZE, scene)?;
        // A ledge with no headroom pushes the body off again.
        self.ground_at(feet, feet.y - reach / 2.0..feet.y + reach / 2.0).map(|_| (feet, ground))
    }

    /// Ends a move, losing the speed that went into whatever pushed it from `goal`.
    fn arrive(&mut self, feet: Vec3, goal: Vec3) {
        let normal = (feet - goal).with_y(0.0).normalize_or_zero();
        self.velocity -= normal * self.velocity.dot(normal).min(0.0);
        self.feet = feet;
    }

    /// The nearest place at this height that is clear, if one is within a radius of the body.
    fn pushed_clear(
        &self,
        mut feet: Vec3,
        reach: f32,
        squeeze: f32,
        scene: &Scene,
    ) -> Option<Vec3> {
        let radius = self.physics.radius;
        for pushes in 0..=MOST_PUSHES {
            let (depth, way_out) = self.deepest_overlap(feet, reach, scene);
            if depth <= CONTACT_M || pushes == MOST_PUSHES && depth <= squeeze * radius {
                return (feet.xz().distance(self.feet.xz()) <= radius).then_some(feet);
            }
            // There is no sideways way out from under a ceiling.
            let push = way_out.try_normalize()? * depth;
            feet += Vec3::new(push.x, 0.0, push.y);
        }
        None
    }

    /// Taking the deepest first lets a wall's face push before its seams can.
    fn deepest_overlap(&self, feet: Vec3, reach: f32, scene: &Scene) -> (f32, Vec2) {
        let radius = self.physics.radius;
        let obstacle = self.nearby.obstacle(feet.xz(), radius, self.trunk(feet, reach));
        let mut deepest = obstacle.map_or((0.0, Vec2::ZERO), |to| (radius - to.length(), -to));
        for other in scene.others {
            let depth = self.hull().at(feet).overlap(*other);
            if depth > deepest.0 && !self.is_inside(other) {
                deepest = (depth, away_from(other, feet));
            }
        }
        deepest
    }

    fn ground_at(&self, feet: Vec3, heights: Range<f32>) -> Option<Ground> {
        self.nearby.ground(feet.xz(), self.physics.radius * FOOTPRINT, heights)
    }

    /// The heights at which obstacles block the body.
    fn trunk(&self, feet: Vec3, reach: f32) -> Range<f32> {
        feet.y + reach..feet.y + self.physics.height - LEEWAY_M
    }

    /// How far the feet follow the ground up or down. A slope rises more than a step under a wide
    /// body, and must not be taken for a wall.
    fn reach(&self) -> f32 {
        let (radius, step) = (self.physics.radius * (1.0 + MAX_SUBSTEP), self.physics.step_height);
        let wide = radius * STEEPEST_RISE > step;
        let slope =
            if wide { radius * self.nearby.steepest(Hull { radius, ..self.hull() }) } else { 0.0 };
        (step.max(slope) + LEEWAY_M).min(self.physics.height * 0.9)
    }
}

fn away_from(other: &Hull, feet: Vec3) -> Vec2 {
    (feet - other.feet).xz().normalize_or(Vec2::X)
}
