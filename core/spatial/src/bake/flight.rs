//! Flying a simulated body over a link, to prove that a real one can take it.

use glam::Vec3;
use hindbrain_model::{Aabb, Flat, Level, Link, LinkKind, Mover, Passage, Walker};
use hindbrain_steering::{Crossing, Motion, Steer};

use super::body::Physics;
use crate::{Bvh, Scene, boxes::Boxes, diving::Diver, nav::Edge, scene::MoverShape, walls::Walls};

/// No flight lasts longer.
const MAX_FLIGHT_S: f32 = 12.0;
/// How near its mark a proof must land.
const ON_THE_MARK_M: f32 = 1.0;

/// The level, or a piece.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub level: &'a Level,
    pub scene: &'a Scene,
}

impl<'a> Part<'a> {
    pub fn movers(self) -> impl Iterator<Item = (&'a Mover, &'a MoverShape)> {
        self.level.movers.iter().zip(self.scene.fittings.movers.iter().map(|shape| &**shape))
    }
}

/// All that one body meets in some parts of a level.
pub(super) struct World<'a> {
    pub parts: Vec<Part<'a>>,
    /// With the surface of the water as a floor, at the depth of a swimmer's feet.
    pub walls: Walls<'a>,
    pub walker: Walker,
    pub springs: Boxes<(Aabb, &'a Link)>,
    pub water: Vec<Aabb>,
    hazards: Boxes<Aabb>,
    hazardous_ground: Walls<'a>,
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
    /// `surfaces` is from [`Self::water_surfaces`]. Water that is not `within` the box is left out.
    pub fn new(
        parts: Vec<Part<'a>>,
        walker: Walker,
        surfaces: &'a Bvh,
        within: Option<Aabb>,
    ) -> Self {
        let levels = || parts.iter().map(|part| part.level);
        let solid = parts.iter().map(|part| &*part.scene.layers.walls);
        let water = water_of(&parts, within);
        let hazards = levels().flat_map(|level| &level.areas).filter(|area| area.hazard);
        // Water is as deadly as lava to a body that sinks in it.
        let depths = water
            .iter()
            .filter(|_| walker.swim_speed == 0.0)
            .map(|&Aabb { min, max }| Aabb { min, max: max - Vec3::Y * (0.9 * walker.height) });
        let links = levels().flat_map(|level| &level.links);
        Self {
            walls: solid.chain((!water.is_empty()).then_some(surfaces)).collect(),
            walker,
            springs: links
                .filter_map(|link| Some((link.trigger?, (link.trigger?, link))))
                .collect(),
            hazards: hazards
                .map(|area| area.bounds)
                .chain(depths.filter(|it| it.min.y < it.max.y))
                .map(|bounds| (bounds, bounds))
                .collect(),
            hazardous_ground: parts.iter().map(|part| &part.scene.hazards).collect(),
            water,
            parts,
        }
    }

    pub fn water_surfaces(parts: &[Part], walker: &Walker, within: Option<Aabb>) -> Bvh {
        Bvh::new(surfaces_of(&water_of(parts, within), walker))
    }

    /// Triangles at the depth of a swimmer's feet.
    pub fn surfaces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        surfaces_of(&self.water, &self.walker)
    }

    pub fn diver(&self) -> Diver<'a> {
        let walls = self.parts.iter().map(|part| &*part.scene.layers.walls).collect();
        Diver { walker: self.walker, walls, water: self.water.clone(), boxes: Vec::new() }
    }

    /// Whether an open edge has a fall, a hazard or a spring beyond it.
    pub fn is_ledge(&self, edge: &Edge) -> bool {
        let Walker { radius, step_height, .. } = self.walker;
        let beyond = edge.outward() * (1.5 * radius + 0.3);
        [0.15, 0.5, 0.85].into_iter().any(|share| {
            let knee = edge.from.lerp(edge.to, share) + Vec3::Y * (step_height + 0.1);
            let floor = || self.walls.floor_under(knee + beyond, 2.0 * step_height + 0.8);
            self.walls.is_clear(knee, knee + beyond)
                && floor().is_none_or(|(feet, _)| {
                    self.hurts(feet, feet, radius) || self.spring_at(feet, feet).is_some()
                })
        })
    }

    /// Where a body that is let go at this point comes to stand.
    pub fn fall_from(&self, feet: Vec3) -> Option<Vec3> {
        let physics = Physics::usual(self.walker);
        let mut motion =
            Motion { feet: feet + Vec3::Y * 0.05, airborne: true, ..Motion::default() };
        for _ in 0..(MAX_FLIGHT_S / physics.dt) as usize {
            let (before, coasting) = (motion.feet, motion.velocity.flat());
            physics.advance(&self.walls, &mut motion, coasting);
            if self.hurts(before, motion.feet, self.walker.radius) {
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
        let Some(feet) = physics.ground_under(&self.walls, passage.from, leeway, leeway) else {
            return flight;
        };
        let (mut motion, mut crossing) =
            (Motion { feet, ..Motion::default() }, Crossing::default());
        let (mut peak, mut stalled_s, mut touching) = (feet.y, 0.0, None);
        let mut sprung = Vec::new();
        let jumped = f32::from(passage.jump) * self.walker.jump_height
            + passage.second_jump_s().map_or(0.0, |_| self.walker.double_jump_height);
        while flight.seconds < MAX_FLIGHT_S && stalled_s < 0.3 && flight.scraped <= may_scrape {
            let wanted = match crossing.steer(passage, &self.walker, &motion, dt) {
                Steer::Over { arrived } => {
                    return Flight { landed: true, arrived, end: motion.feet, ..flight };
                }
                Steer::Move(wanted) => wanted,
                Steer::Jump(wanted) if motion.airborne && passage.second_jump_s().is_some() => {
                    motion.velocity.y = physics.walker.double_jump_speed();
                    wanted
                }
                Steer::Jump(_) if motion.airborne => break,
                Steer::Jump(wanted) => {
                    motion.velocity.y = physics.walker.jump_speed();
                    motion.airborne = true;
                    wanted
                }
            };
            let before = motion.feet;
            flight.scraped += physics.advance(&self.walls, &mut motion, wanted);
            flight.seconds += dt;
            stalled_s = if before.distance(motion.feet) < 0.3 * dt { stalled_s + dt } else { 0.0 };
            let has_fallen_short = passage.spring.is_none()
                && motion.feet.y < passage.to.y.min(passage.from.y) - self.walker.height;
            if has_fallen_short || self.hurts(before, motion.feet, self.walker.radius) {
                break;
            }

            let touched = self.spring(before, &mut motion);
            if let Some(id) = touched.filter(|_| touched != touching) {
                // A pad that throws straight up would bounce a body for ever.
                if passage.spring.is_none() || sprung.contains(&id) {
                    break;
                }
                sprung.push(id);
                flight.first_spring.get_or_insert((flight.seconds, id));
                flight.last_spring = Some((flight.seconds, motion));
            }
            touching = touched;
            // A pad's landing is the designer's choice, and a jump's own height is no drop.
            if !motion.airborne && flight.last_spring.is_none() {
                flight.fall = flight.fall.max(peak - motion.feet.y - jumped);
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

    /// Whether a body of this radius is hurt on its way between two places.
    pub fn hurts(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        let touches = |hazard: &Aabb| self.passes(hazard.grown(Vec3::Y * 0.025), from, to, radius);
        self.hazards.overlapping(self.swept(from, to)).any(touches)
            || !self.hazardous_ground.is_clear(to + Vec3::Y * 0.2, to - Vec3::Y * 0.1)
    }

    fn spring_at(&self, from: Vec3, to: Vec3) -> Option<&'a Link> {
        let touched = |(trigger, _): &&(Aabb, _)| {
            self.passes(trigger.grown(Vec3::Y * 0.03), from, to, self.walker.radius)
        };
        let springs = self.springs.overlapping(self.swept(from, to)).filter(touched);
        springs.map(|&(_, link)| link).min_by_key(|link| link.id)
    }

    fn swept(&self, from: Vec3, to: Vec3) -> Aabb {
        Aabb::of([from, to]).grown(Vec3::splat(self.walker.radius).with_y(self.walker.height))
    }

    fn passes(&self, bounds: Aabb, from: Vec3, to: Vec3, radius: f32) -> bool {
        let feet_inside = Aabb {
            min: bounds.min - Vec3::new(radius, self.walker.height, radius),
            max: bounds.max + Vec3::new(radius, -0.02, radius),
        };
        feet_inside.overlaps(Aabb::of([from, to])) && feet_inside.entry(from, to).is_some()
    }
}

fn water_of(parts: &[Part], within: Option<Aabb>) -> Vec<Aabb> {
    let all = parts.iter().flat_map(|part| &part.level.water).copied();
    all.filter(|&water| within.is_none_or(|within| within.overlaps(water))).collect()
}

fn surfaces_of(water: &[Aabb], walker: &Walker) -> impl Iterator<Item = [Vec3; 3]> {
    let is_wet = |point: Vec3| water.iter().any(|other| other.contains(point));
    // One box may lie on another, or be too shallow to swim in.
    let open = water.iter().filter(move |it| {
        let top = it.centre().with_y(it.max.y);
        walker.swim_speed > 0.0
            && !is_wet(top + Vec3::Y * 0.05)
            && is_wet(top - Vec3::Y * walker.draught())
    });
    open.flat_map(|&Aabb { min, max }| {
        let [low, high] = [min, max].map(|corner| corner.with_y(max.y - walker.draught()));
        [[low, low.with_x(high.x), high], [low, high, low.with_z(high.z)]]
    })
}
