//! A simulated body, for proving that a link can really be taken.

use glam::Vec3;
use hindbrain_model::{
    Aabb, Crossing, Flat, Level, Link, LinkKind, Motion, Passage, Steer, Walker,
};

use crate::{Bvh, NavMesh, Scene};

/// No flight lasts longer.
const MAX_FLIGHT_S: f32 = 12.0;
const STEP_S: f32 = 0.05;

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
        let mut body = Body {
            motion: Motion { feet: feet + Vec3::Y * 0.05, airborne: true, ..Motion::default() },
            touching: None,
        };
        for _ in 0..(MAX_FLIGHT_S / STEP_S) as usize {
            let coast = body.motion.velocity.flat();
            self.advance(&mut body, &self.walker, coast, STEP_S)?;
            if !body.motion.airborne {
                return Some(body.motion.feet);
            }
        }
        None
    }

    /// Flies a passage as it is, and again with a weaker body and a coarser clock. Both must arrive.
    pub fn prove(&self, passage: &Passage) -> Option<Flight> {
        let usual = Some(self.fly(passage))
            .filter(|flight| flight.arrived && flight.fall <= self.walker.max_drop + 0.1)?;
        let weaker = Walker {
            jump_height: 0.95 * self.walker.jump_height,
            run_speed: 0.96 * self.walker.run_speed,
            air_acceleration: 0.75 * self.walker.air_acceleration,
            ..self.walker
        };
        self.fly_as(passage, &weaker, 1.4 * STEP_S).arrived.then_some(usual)
    }

    pub fn fly(&self, passage: &Passage) -> Flight {
        self.fly_as(passage, &self.walker, STEP_S)
    }

    fn fly_as(&self, passage: &Passage, walker: &Walker, dt: f32) -> Flight {
        let mut flight = Flight::default();
        let Some(feet) = self.ground_under(
            passage.from,
            walker.step_height.max(0.3),
            walker.step_height.max(0.3),
        ) else {
            return flight;
        };
        let mut body = Body { motion: Motion { feet, ..Motion::default() }, touching: None };
        let mut crossing = Crossing::default();
        let (mut peak, mut stalled) = (feet.y, 0.0);
        while flight.seconds < MAX_FLIGHT_S && stalled < 0.5 {
            let wanted = match crossing.steer(passage, &self.walker, &body.motion, dt) {
                Steer::Over { arrived } => {
                    return Flight { landed: true, arrived, end: body.motion.feet, ..flight };
                }
                Steer::Move(wanted) => wanted,
                Steer::Jump(_) if body.motion.airborne => break,
                Steer::Jump(wanted) => {
                    (body.motion.velocity.y, body.motion.airborne) = (walker.jump_speed(), true);
                    wanted
                }
            };
            let before = body.motion.feet;
            let Some(sprung) = self.advance(&mut body, walker, wanted, dt) else { break };
            flight.seconds += dt;
            stalled = if before.distance(body.motion.feet) < 0.3 * dt { stalled + dt } else { 0.0 };
            if let Some(link) = sprung {
                if passage.spring.is_none() {
                    break;
                }
                flight.first_spring.get_or_insert((flight.seconds, link.id));
                flight.last_spring = Some((flight.seconds, body.motion));
                peak = body.motion.feet.y;
            }
            if body.motion.airborne {
                peak = peak.max(body.motion.feet.y);
            } else {
                // A pad's landing is the designer's choice, and a jump's own height is no drop.
                let excused = if flight.last_spring.is_some() {
                    f32::MAX
                } else {
                    f32::from(passage.jump) * walker.jump_height
                };
                flight.fall = flight.fall.max(peak - body.motion.feet.y - excused);
                peak = body.motion.feet.y;
            }
        }
        flight
    }

    /// One step. `None` if the body is hurt; otherwise the spring that it set off, if any.
    fn advance(
        &self,
        body: &mut Body,
        walker: &Walker,
        wanted: Vec3,
        dt: f32,
    ) -> Option<Option<&'a Link>> {
        let motion = &mut body.motion;
        let level = motion.velocity.flat();
        let (limit, acceleration) = match motion.airborne {
            true => (walker.run_speed.max(level.length()), walker.air_acceleration),
            false => (walker.run_speed, walker.acceleration),
        };
        let level = level.move_towards(wanted.flat().clamp_length_max(limit), acceleration * dt);
        let pull = if motion.airborne { walker.gravity * dt } else { 0.0 };
        let (before, travel) =
            (motion.feet, (level + Vec3::Y * (motion.velocity.y - pull / 2.0)) * dt);
        motion.velocity = level + Vec3::Y * (motion.velocity.y - pull);
        motion.teleported = false;
        self.slide(motion, travel);
        self.settle(motion, before);
        if self.hurts(before, motion.feet) {
            return None;
        }

        let touched = self.spring_at(before, motion.feet);
        let is_new =
            std::mem::replace(&mut body.touching, touched.map(|link| link.id)) != body.touching;
        if let Some(link) = touched {
            (motion.velocity, motion.airborne) = (link.velocity, true);
            if link.kind == LinkKind::Teleporter {
                (motion.feet, motion.teleported) = (link.to + Vec3::Y * 0.05, true);
            }
        }
        Some(touched.filter(|_| is_new))
    }

    /// The part of the body below the knee meets the ground by [`Self::settle`], not by collision.
    fn knee(&self, airborne: bool) -> f32 {
        (self.walker.step_height * if airborne { 0.2 } else { 1.0 })
            .max(0.05)
            .min(self.walker.height / 2.0)
    }

    fn slide(&self, motion: &mut Motion, mut travel: Vec3) {
        let knee = self.knee(motion.airborne);
        let half_height = (self.walker.height - knee) / 2.0;
        let radius = self.walker.radius.min(half_height);
        for _ in 0..4 {
            let centre = motion.feet + Vec3::Y * (knee + half_height);
            let Some(touch) = self.walls.sweep(centre, radius, half_height - radius, travel) else {
                motion.feet += travel;
                return;
            };
            motion.feet += travel * touch.reach + touch.normal * 0.005;
            // A real body need not be round underneath, so a lip never lifts this one.
            let rising_over_lip = touch.normal.y > 0.0 && travel.y >= 0.0;
            let normal = if rising_over_lip {
                touch.normal.flat().normalize_or(touch.normal)
            } else {
                touch.normal
            };
            travel = (travel * (1.0 - touch.reach)).reject_from_normalized(normal);
            motion.velocity -= normal * motion.velocity.dot(normal).min(0.0);
        }
    }

    fn settle(&self, motion: &mut Motion, before: Vec3) {
        if motion.airborne && motion.velocity.y > 0.0 && motion.feet.y > before.y {
            return;
        }
        let climb = self.knee(motion.airborne) + (before.y - motion.feet.y).max(0.0);
        let descend = if motion.airborne { 0.02 } else { self.walker.step_height };
        let ground = self.ground_under(motion.feet, climb + 0.1, descend);
        motion.airborne = ground.is_none();
        if let Some(feet) = ground {
            (motion.feet, motion.velocity.y) = (feet, 0.0);
        }
    }

    /// Where the feet would rest on the highest walkable surface under the footprint.
    pub fn ground_under(&self, feet: Vec3, above: f32, below: f32) -> Option<Vec3> {
        let reach = 0.6 * self.walker.radius;
        let probe = |offset: Vec3| {
            let (floor, upward) =
                self.walls.floor_under(feet + offset * reach + Vec3::Y * above, above + below)?;
            (upward >= self.walker.max_slope.cos()).then_some(floor.y)
        };
        let highest = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .into_iter()
            .filter_map(probe)
            .reduce(f32::max)?;
        Some(feet.with_y(highest))
    }

    fn hurts(&self, from: Vec3, to: Vec3) -> bool {
        self.hazards.iter().any(|&hazard| self.passes(hazard, from, to, self.walker.radius))
            || !self.hazardous_ground.is_clear(to + Vec3::Y * 0.2, to - Vec3::Y * 0.1)
    }

    fn spring_at(&self, from: Vec3, to: Vec3) -> Option<&'a Link> {
        let touched = |(trigger, _): &&(Aabb, _)| {
            self.passes(trigger.grown(Vec3::Y * 0.03), from, to, 0.9 * self.walker.radius)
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

struct Body {
    motion: Motion,
    touching: Option<u32>,
}
