//! What can be seen from where, by the game's own traces.

use glam::{BVec3, DVec3, Vec3};

use super::HALF_VIEW_DEG;
use crate::{
    engine::{
        Engine, Obstacle, contents,
        records::{PLAYER_RADIUS, Player},
    },
    game::fog::Fog,
};

/// How many more points a search tries than a glance. They lie under a unit apart on a player.
const SEARCHED: u32 = 4000;
/// Stepping by these fills a cube evenly, however many steps are taken (Roberts' R3 sequence).
const EVEN_STEPS: DVec3 = DVec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9);
/// Angles reach Hindbrain and come back rounded.
pub const ROUNDING_DEG: f32 = 0.05;

/// The box that the game gives a player or a thing.
#[derive(Clone, Copy)]
pub struct Shape {
    pub middle: Vec3,
    pub half: Vec3,
}

impl Shape {
    pub fn of(player: &Player) -> Self {
        let half = Vec3::new(PLAYER_RADIUS, PLAYER_RADIUS, player.height() / 2.0);
        Self { middle: player.middle(), half }
    }

    pub fn cube(middle: Vec3, half: f32) -> Self {
        Self { middle, half: Vec3::splat(half) }
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self { middle: self.middle + by, ..self }
    }

    pub fn nearest_to(&self, point: Vec3) -> Vec3 {
        point.clamp(self.middle - self.half, self.middle + self.half)
    }

    /// From a line of sight to the nearest part of it.
    pub fn degrees_from(&self, eye: Vec3, facing: Vec3) -> f32 {
        let (min, max) = (self.middle - self.half - eye, self.middle + self.half - eye);
        let (one, other) = (min / facing, max / facing);
        if one.min(other).max_element().max(0.0) <= one.max(other).min_element() {
            return 0.0;
        }
        // Otherwise that is on an edge, where the cosine's derivative is zero, or at a corner.
        let corners = || self.points(0).skip(1).map(|corner| corner - eye);
        let on_edges = corners().flat_map(|from| {
            Vec3::AXES.map(|axis| {
                let (ahead, slant, along) = (facing.dot(from), facing.dot(axis), from.dot(axis));
                let step =
                    (ahead * along - slant * from.length_squared()) / (slant * along - ahead);
                (from + axis * if step.is_finite() { step } else { 0.0 }).clamp(min, max)
            })
        });
        let cosine = |point: &Vec3| point.normalize_or_zero().dot(facing);
        let nearest = on_edges.chain(corners()).max_by(|a, b| cosine(a).total_cmp(&cosine(b)));
        degrees_between(facing, nearest.unwrap_or(facing))
    }

    /// Its middle and corners, and then `more` points all through it.
    pub fn points(self, more: u32) -> impl Iterator<Item = Vec3> {
        let corners = (0..8).map(|bits| {
            let is_high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            Vec3::select(is_high, Vec3::ONE, Vec3::NEG_ONE)
        });
        let spread =
            (1..=more).map(|step| (EVEN_STEPS * f64::from(step)).fract().as_vec3() * 2.0 - 1.0);
        let shares = [Vec3::ZERO].into_iter().chain(corners).chain(spread);
        shares.map(move |share| self.middle + self.half * share)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Cheap enough for every pair in every frame. It can miss a line through a narrow gap.
    Glance,
    Search,
}

#[derive(Clone, Copy)]
pub struct Optics<'a> {
    pub engine: Engine,
    pub fog: &'a [Fog],
    /// The frame in question has passed, so doors and lifts are no longer where they were.
    pub is_late: bool,
}

impl Optics<'_> {
    /// Whether any of a shape is in a player's view.
    pub fn sees(&self, me: &Player, shape: Shape, effort: Effort) -> bool {
        let (eye, facing) = (me.eye(), me.facing());
        let least_cos = libm::cosf((HALF_VIEW_DEG + ROUNDING_DEG).to_radians());
        let is_ahead = |point: &Vec3| (point - eye).dot(facing) >= least_cos * point.distance(eye);
        self.reaches(eye, shape.points(effort.points()).filter(is_ahead))
    }

    /// The same, whichever way the player faces.
    pub fn has_line(&self, me: &Player, shape: Shape, effort: Effort) -> bool {
        self.reaches(me.eye(), shape.points(effort.points()))
    }

    /// Whether the server sends a player word of something at all.
    pub fn is_sent(&self, me: &Player, shape: Shape) -> bool {
        shape.points(SEARCHED).any(|point| self.engine.is_in_pvs(me.eye(), point))
    }

    fn reaches(&self, eye: Vec3, mut points: impl Iterator<Item = Vec3>) -> bool {
        // From inside slime a player sees a little, and a trace sees nothing.
        let opaque = contents::OPAQUE & !(self.engine.contents(eye) & contents::HARMFUL);
        points.any(|point| {
            self.fog.iter().map(|fog| opacity(fog, eye, point)).sum::<f32>() < 1.0
                && (self.engine.obstacle(eye, point, opaque))
                    .is_none_or(|obstacle| self.is_late && obstacle == Obstacle::Mover)
        })
    }
}

impl Effort {
    fn points(self) -> u32 {
        if self == Self::Search { SEARCHED } else { 0 }
    }
}

/// At 1 a line is wholly hidden.
fn opacity(fog: &Fog, from: Vec3, to: Vec3) -> f32 {
    let along = to - from;
    let (one, other) = ((fog.min - from) / along, (fog.max - from) / along);
    let inside = one.max(other).min_element().min(1.0) - one.min(other).max_element().max(0.0);
    inside.max(0.0) * along.length() / fog.depth
}

pub fn degrees_between(one: Vec3, other: Vec3) -> f32 {
    libm::atan2f(one.cross(other).length(), one.dot(other)).to_degrees()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_angle_to_a_box_is_to_its_nearest_edge() {
        let shape = Shape::cube(Vec3::new(110.0, 110.0, 0.0), 10.0);
        let expected = libm::atan2f(100.0, 120.0).to_degrees();
        assert!((shape.degrees_from(Vec3::ZERO, Vec3::X) - expected).abs() < 0.1);
        assert!(shape.degrees_from(Vec3::ZERO, Vec3::new(1.0, 1.1, 0.0).normalize()) < 0.01);
    }

    #[test]
    fn only_the_part_of_a_line_that_is_in_fog_counts() {
        let fog = Fog { min: Vec3::splat(-100.0), max: Vec3::splat(100.0), depth: 400.0 };
        assert_eq!(opacity(&fog, Vec3::X * -512.0, Vec3::X * 512.0), 0.5);
        assert_eq!(opacity(&fog, Vec3::ZERO, Vec3::Y * 50.0), 0.125);
        assert_eq!(opacity(&fog, Vec3::Z * 200.0, Vec3::splat(200.0)), 0.0);
    }
}
