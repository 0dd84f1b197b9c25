//! One tick in full: the world, and what each bot perceived and chose. Metres, Y up.

use glam::Vec3;
use hindbrain_model::{Aabb, Time};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Frame {
    pub tick: u64,
    pub t: Time,
    pub round: u32,
    /// The recording kept no percepts, so these are what this build's senses make of its ticks.
    pub reconstructed: bool,
    pub entities: Vec<Entity>,
    pub bots: Vec<Bot>,
    pub sounds: Vec<Sound>,
    pub hits: Vec<Hit>,
    pub open_doors: Vec<u32>,
    pub blocked: Vec<Aabb>,
    /// Each cloud's centre and radius.
    pub smoke: Vec<(Vec3, f32)>,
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
pub struct Bot {
    pub entity: usize,
    pub health: f32,
    pub armour: f32,
    pub weapon: Option<String>,
    pub eye: Vec3,
    /// Where it is looking as the tick shows it, and where it has decided to.
    pub facing: Vec3,
    pub aim: Vec3,
    pub field_of_view_deg: f32,
    pub sight_range_m: f32,
    pub state: String,
    pub reason: Option<String>,
    /// When it took up that state for that reason.
    pub since: Time,
    pub order: String,
    pub order_status: Option<String>,
    pub withheld: Option<String>,
    pub ignored_sound: Option<String>,
    pub target: Option<Target>,
    pub trigger: bool,
    pub aim_point: Option<Vec3>,
    pub velocity: Vec3,
    pub route: Vec<Vec3>,
    pub link: Option<String>,
    /// Geometry did not answer.
    pub blind: bool,
    pub contacts: Vec<Contact>,
    /// The entities that it looked towards and that the level or smoke hid. It does not know of them.
    pub hidden: Vec<usize>,
    pub heard: Vec<Heard>,
    /// Each hit taken: how much, and from which direction if an enemy's.
    pub hurts: Vec<(f32, Option<Vec3>)>,
    pub notices: Vec<String>,
}

impl Bot {
    /// Between one shot and the next it is still firing.
    pub fn is_holding_fire(&self) -> bool {
        self.withheld.as_deref().is_some_and(|reason| reason != "weapon_not_ready")
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Target {
    pub name: String,
    /// Where and when the bot last perceived it, if the recording shows that.
    pub last: Option<(Vec3, Time)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Contact {
    pub entity: usize,
    /// `sight`, `hearing`, `radar`, `team` or `reveal`.
    pub sense: String,
    /// `ally`, `neutral` or `enemy`.
    pub relation: String,
    /// How many of its eight sight points have a clear line.
    pub points_exposed: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Heard {
    /// `shot`, `body`, `impact`, `callout`, `glimpse` or `grenade`.
    pub class: String,
    /// Where the bot takes it to be.
    pub at: Vec3,
    pub clear_line: bool,
    pub source: Option<usize>,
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
