//! Jump pads, teleporters, lifts and ladders.

use glam::{Vec3, Vec3Swizzles};
use hindbrain_level::{Link, Passage};

use super::{Footing, MoveResult, Mover, Scene, TOP_SPEED};

pub(super) const LIFT_SPEED: f32 = 4.0;
const LIFT_RADIUS_M: f32 = 1.2;
/// A body moving faster than this is passing a lift, not waiting for it.
const STANDING_SPEED: f32 = 1.0;
const LADDER_REACH_M: f32 = 1.0;
/// How far a ladder goes on past its ends, so that a climber can get level with them.
const LADDER_OVERRUN_M: f32 = 0.1;
/// The least wanted vertical speed that takes hold of a ladder.
const CLIMBING_SPEED: f32 = 0.1;

impl Mover {
    /// Lets go of a link that the body has left, and sets off any that it has reached.
    pub(super) fn use_links(&mut self, wanted: Vec3, scene: &Scene, result: &mut MoveResult) {
        match self.footing {
            Footing::Ladder { from, to } if !self.is_at_ladder(from, to) => {
                self.footing = Footing::Air;
            }
            Footing::Lift { from, to } if aside(from, to, self.feet) > LIFT_RADIUS_M => {
                self.footing = Footing::Air;
            }
            _ => {}
        }
        let reached = self.reached_link(wanted, scene);
        let was_touching = std::mem::replace(&mut self.touching, reached.map(|link| link.id));
        let Some(link) = reached else { return };
        let fresh = was_touching != self.touching;
        match link.passage {
            Passage::JumpPad { velocity, .. } => {
                self.velocity = velocity.clamp_length_max(TOP_SPEED);
                self.footing = Footing::Air;
            }
            Passage::Teleporter { to, velocity, .. } if fresh => {
                self.place(to, velocity, scene);
                // Arriving inside another teleporter must not send the body straight back.
                self.touching = self.reached_link(Vec3::ZERO, scene).map(|link| link.id);
                result.teleported = true;
            }
            Passage::Teleporter { .. } => {}
            Passage::Lift { from, to } => self.footing = Footing::Lift { from, to },
            Passage::Ladder { from, to } => self.footing = Footing::Ladder { from, to },
        }
        if fresh {
            result.link = Some(link.id);
        }
    }

    fn reached_link(&self, wanted: Vec3, scene: &Scene) -> Option<Link> {
        let reached = |link: &&Link| match link.passage {
            Passage::JumpPad { trigger, .. } | Passage::Teleporter { trigger, .. } => {
                self.hull().reaches(trigger, self.physics.radius)
            }
            Passage::Lift { from, to } => {
                self.is_on_ground()
                    && self.velocity.length() < STANDING_SPEED
                    && self.feet.xz().distance(from.xz()) <= LIFT_RADIUS_M
                    && (self.feet.y - from.y).abs() <= self.physics.step_height
                    && self.feet.y < to.y
            }
            Passage::Ladder { from, to } => {
                let leaves_ground = wanted.y > 0.0 || !self.is_on_ground();
                !matches!(self.footing, Footing::Ladder { .. })
                    && wanted.y.abs() > CLIMBING_SPEED
                    && leaves_ground
                    && self.is_at_ladder(from, to)
            }
        };
        let mut links = scene.stage.links.iter().filter(reached);
        links.find(|link| scene.fixtures.link_works(link.id)).copied()
    }

    fn is_at_ladder(&self, from: Vec3, to: Vec3) -> bool {
        let slack = self.physics.step_height + LADDER_OVERRUN_M;
        aside(from, to, self.feet) <= LADDER_REACH_M
            && (from.y.min(to.y) - slack..=from.y.max(to.y) + slack).contains(&self.feet.y)
    }
}

/// The vertical speed of a climber who wants `climb`, stopping at the top.
pub(super) fn ladder_speed(from: Vec3, to: Vec3, feet: Vec3, climb: f32, dt: f32) -> f32 {
    climb.min((from.y.max(to.y) + LADDER_OVERRUN_M - feet.y).max(0.0) / dt)
}

pub(super) fn lift_speed(to: Vec3, feet: Vec3, dt: f32) -> f32 {
    ((to.y - feet.y) / dt).clamp(-LIFT_SPEED, LIFT_SPEED)
}

/// The distance from `feet` to the line between a link's ends, seen from above.
fn aside(from: Vec3, to: Vec3, feet: Vec3) -> f32 {
    let (line, offset) = ((to - from).xz(), (feet - from).xz());
    let along = offset.dot(line) / line.length_squared().max(f32::MIN_POSITIVE);
    offset.distance(line * along.clamp(0.0, 1.0))
}
