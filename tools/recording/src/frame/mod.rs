//! One tick in full: the world, and what each bot perceived and chose. Metres, Y up.

mod bot;
mod fate;

use glam::Vec3;
use hindbrain_model::{Aabb, Pose, Time};
use hindbrain_wire::Space;
use serde::Serialize;

pub use self::{bot::*, fate::*};

#[derive(Clone, Debug, Serialize)]
pub struct Frame {
    pub tick: u64,
    pub t: Time,
    pub round: u32,
    /// The recording kept no percepts, so these are what this build's senses make of its ticks.
    pub reconstructed: bool,
    pub entities: Vec<Entity>,
    pub bots: Vec<Bot>,
    /// The rest of the declared bots.
    pub absent: Vec<Absentee>,
    /// The lives that ended in this tick.
    pub deaths: Vec<Death>,
    pub events: Vec<Event>,
    pub sounds: Vec<Sound>,
    pub hits: Vec<Hit>,
    pub open_doors: Vec<u32>,
    pub blocked: Vec<Aabb>,
    /// Each cloud's centre and radius.
    pub smoke: Vec<(Vec3, f32)>,
    pub fog: Vec<Aabb>,
    /// Each mover's id and pose.
    pub movers: Vec<(u32, Pose)>,
    pub pieces: Vec<Piece>,
    /// The item spots that are full.
    pub items: Vec<Vec3>,
    pub shapes: Vec<Shape>,
    /// The game's own moments, each with any place.
    pub marks: Vec<(String, Option<Vec3>)>,
    /// The game's, in which explanations give places.
    #[serde(skip)]
    pub space: Space,
}

/// Entities are referred to by their index in the frame, since a page cannot hold a 64-bit id.
#[derive(Clone, Debug, Serialize)]
pub struct Entity {
    pub id: String,
    pub name: String,
    /// `body`, `projectile` or `item`.
    pub sort: String,
    pub team: u32,
    /// Its lowest point.
    pub at: Vec3,
    pub radius: f32,
    pub height: f32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Sound {
    pub class: String,
    pub at: Vec3,
    pub range: f32,
    pub cause: Option<usize>,
    pub direction: Option<Vec3>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    pub victim: Option<usize>,
    pub attacker: Option<usize>,
    pub amount: f32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Event {
    pub bot: String,
    pub t: Time,
    /// Such as `taking_cover`.
    pub kind: String,
    /// The same with its subject, ability or result.
    pub text: String,
    pub at: Option<Vec3>,
}

/// A part of the level that comes and goes.
#[derive(Clone, Debug, Serialize)]
pub struct Piece {
    pub id: u32,
    /// Stands for its contents.
    pub digest: String,
    pub leaving: bool,
}

/// Something that the game has asked to have drawn.
#[derive(Clone, Debug, Serialize)]
pub struct Shape {
    pub label: String,
    pub colour: u32,
    pub points: Vec<Vec3>,
    pub radius: f32,
    pub bounds: Option<Aabb>,
}
