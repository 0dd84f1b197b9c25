//! Flying a simulated body over a link, to prove that a real one can take it.

use glam::Vec3;
use hindbrain_model::{Aabb, Flat, Level, Link, LinkKind, Passage, Walker};
use hindbrain_steering::{Crossing, Motion, Steer};

use super::body::Physics;
use crate::{Bvh, NavMesh, Scene};

/// No flight lasts longer.
const MAX_FLIGHT_S: f32 = 12.0;
/// How near its mark a proof must land.
const ON_THE_MARK_M: f32 = 1.0;

pub(super) struct World<'a> {
    pub walls: &'a Bvh,
    pub walker: Walker,
    pub springs: Vec<(Aabb, &'a Link)>,
    hazards: Vec<Aabb>,
    hazardous_ground: Bvh,
}

/// How a simulated crossing went.
#[derive(Default)]
pub(super) struct Flight {
    /// It came to stand somewhere, unhurt.
    pub landed: bool,
    /// That was where it was meant to.
    pub arrived: bool,
    pub end: Vec3,
    pub seconds: f32,
    /// The greatest height lost in one fall.
    pub fall: f32,
    /// All the speed that walls took from it.
    pub scraped: f32,
    /// When the first spring was touched, and which it was.
    pub first_spring: Option<(f32, u32)>,
    /// When the last was touched, and how the body left it.
    pub last_spring: Option<(f32, Motion)>,
}

impl<'a> World<'a> {
    pub fn new(level: &'a Level, scene: &'a Scene, walker: Walker) -> Self {
        let hazardous = level.meshes.iter().filter(|mesh| mesh.hazard && mesh.blocks_movement);
        Self {
            walls: &scene.walls,
            walker,
            springs: level.links.iter().filter_map(|link| Some((link.trigger?, link))).collect(),
            hazards: level
                .areas
                .iter()
                .filter(|area| area.hazard)
                .map(|area| area.bounds)
                .collect(),
            hazardous_ground: Bvh::new(hazardous.flat_map(|mesh| mesh.triangles.iter().copied())),
        }
    }

    /// Notes which of the mesh's open edges have a fall, a hazard or a spring beyond them.
    pub fn mark_ledges(&self, mesh: &mut NavMesh) {
        let Walker { radius, step_height, .. } = self.walker;
        for edge in mesh.edges.iter_mut().filter(|edge| edge.is_open()) {
            let beyond = edge.outward() * (1.5 * radius + 0.3);
            edge.ledge = [0.15, 0.5, 0.85].into_iter().any(|share| {
                let knee = edge.from.lerp(edge.to, share) + Vec3::Y * (step_height + 0.1);
                let floor = || self.walls.floor_under(knee + beyond, 2.0 * step_height + 0.8);
                self.walls.is_clear(knee, knee + beyond)
                    && floor().is_none_or(|(feet, _)| {
                        self.hurts(feet, feet) || self.spring_at(feet, feet).is_some()
                    })
            });
        }
    }

    /// Where a body that is let go at this point comes to stand.
    pub fn fall_from(&self, feet: Vec3) -> Option<Vec3> {
        let physics = Physics::usual(self.walker);
        let mut motion =
            Motion { feet: feet + Vec3::Y * 0.05, airborne: true, ..Motion::default() };
        for _ in 0..(MAX_FLIGHT_S / physics.dt) as usize {
            let (before, coasting) = (motion.feet, motion.velocity.flat());
            physics.advance(self.walls, &mut motion, coasting);
            if self.hurts(before, motion.feet) {
                return None;
            }
            self.spring(before, &mut motion);
            if !motion.airborne {
                return Some(motion.feet);
            }
        }
        None
    }

    /// Flies a passage under three kinds of physics. All must arrive, having lost no more speed
    /// to walls than `may_scrape`: what a body does after a glancing blow differs from game to game.
    pub fn prove(&self, passage: &Passage, may_scrape: f32) -> Option<Flight> {
        let passes = |physics: fn(Walker) -> Physics| {
            let flight = self.fly_as(passage, &physics(self.walker), may_scrape);
            // A teleporter throws a body that cannot steer for a moment.
            let is_on_mark = flight.end.flat_distance(passage.to) < ON_THE_MARK_M
                || passage.kind == LinkKind::Teleporter;
            Some(flight).filter(|flight| {
                flight.arrived && is_on_mark && flight.fall <= self.walker.max_drop + 0.1
            })
        };
        passes(Physics::usual)
            .filter(|_| passes(Physics::weak).is_some() && passes(Physics::sticky).is_some())
    }

    pub fn fly(&self, passage: &Passage) -> Flight {
        self.fly_as(passage, &Physics::usual(self.walker), f32::MAX)
    }

    fn fly_as(&self, passage: &Passage, physics: &Physics, may_scrape: f32) -> Flight {
        let (mut flight, dt, leeway) =
            (Flight::default(), physics.dt, self.walker.step_height.max(0.3));
        let Some(feet) = physics.ground_under(self.walls, passage.from, leeway, leeway) else {
            return flight;
        };
        let (mut motion, mut crossing) =
            (Motion { feet, ..Motion::default() }, Crossing::default());
        let (mut peak, mut stalled_s, mut touching) = (feet.y, 0.0, None);
        while flight.seconds < MAX_FLIGHT_S && stalled_s < 0.3 && flight.scraped <= may_scrape {
            let wanted = match crossing.steer(passage, &self.walker, &motion, dt) {
                Steer::Over { arrived } => {
                    return Flight { landed: true, arrived, end: motion.feet, ..flight };
                }
                Steer::Move(wanted) => wanted,
                Steer::Jump(_) if motion.airborne => break,
                Steer::Jump(wanted) => {
                    motion.velocity.y = physics.walker.jump_speed();
                    motion.airborne = true;
                    wanted
                }
            };
            let before = motion.feet;
            flight.scraped += physics.advance(self.walls, &mut motion, wanted);
            flight.seconds += dt;
            stalled_s = if before.distance(motion.feet) < 0.3 * dt { stalled_s + dt } else { 0.0 };
            let has_fallen_short = passage.spring.is_none()
                && motion.feet.y < passage.to.y.min(passage.from.y) - self.walker.height;
            if has_fallen_short || self.hurts(before, motion.feet) {
                break;
            }

            let touched = self.spring(before, &mut motion);
            if let Some(id) = touched.filter(|_| touched != touching) {
                if passage.spring.is_none() {
                    break;
                }
                flight.first_spring.get_or_insert((flight.seconds, id));
                flight.last_spring = Some((flight.seconds, motion));
            }
            touching = touched;
            // A pad's landing is the designer's choice, and a jump's own height is no drop.
            if !motion.airborne && flight.last_spring.is_none() {
                flight.fall = flight
                    .fall
                    .max(peak - motion.feet.y - f32::from(passage.jump) * self.walker.jump_height);
            }
            peak = if motion.airborne { peak.max(motion.feet.y) } else { motion.feet.y };
        }
        flight
    }

    /// Sets off the spring that the body has just moved through, if any, and says which.
    fn spring(&self, before: Vec3, motion: &mut Motion) -> Option<u32> {
        let link = self.spring_at(before, motion.feet)?;
        motion.velocity = link.velocity;
        motion.airborne = true;
        if link.kind == LinkKind::Teleporter {
            motion.feet = link.to + Vec3::Y * 0.05;
            motion.teleported = true;
        }
        Some(link.id)
    }

    fn hurts(&self, from: Vec3, to: Vec3) -> bool {
        self.hazards.iter().any(|&hazard| self.passes(hazard, from, to, self.walker.radius))
            || !self.hazardous_ground.is_clear(to + Vec3::Y * 0.2, to - Vec3::Y * 0.1)
    }

    fn spring_at(&self, from: Vec3, to: Vec3) -> Option<&'a Link> {
        let touched = |(trigger, _): &&(Aabb, _)| {
            self.passes(trigger.grown(Vec3::Y * 0.03), from, to, self.walker.radius)
        };
        self.springs.iter().find(touched).map(|&(_, link)| link)
    }

    fn passes(&self, bounds: Aabb, from: Vec3, to: Vec3, radius: f32) -> bool {
        let feet_inside = Aabb {
            min: bounds.min - Vec3::new(radius, self.walker.height, radius),
            max: bounds.max + Vec3::new(radius, -0.02, radius),
        };
        feet_inside.overlaps(Aabb::of([from, to])) && feet_inside.entry(from, to).is_some()
    }
}
