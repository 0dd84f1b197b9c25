//! What one bot perceived, planned and chose in a tick.

use glam::Vec3;
use hindbrain_model::{Aabb, Time};
use serde::Serialize;

use super::{Blow, Death, Event};

#[derive(Clone, Debug, Serialize)]
pub struct Bot {
    pub entity: usize,
    pub health: f32,
    pub full_health: f32,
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
    /// When it took up that state, for that reason and against that target.
    pub since: Time,
    /// When that reason arose.
    pub reason_at: Time,
    /// The target that it left for this one, or gave up, without changing its state.
    pub former_target: Option<String>,
    pub order: String,
    pub order_status: Option<String>,
    pub orders: Orders,
    pub withheld: Option<String>,
    pub firing: Firing,
    /// Its weapon is for a place, and not for its target.
    pub aims_at_place: bool,
    /// Where its shot would be stopped, if that is why it holds fire.
    pub obstruction: Option<Vec3>,
    pub ignored_sound: Option<String>,
    pub target: Option<Target>,
    pub trigger: bool,
    pub aim_point: Option<Vec3>,
    /// What it asks for.
    pub velocity: Vec3,
    /// How its body has moved since the last tick.
    pub actual_velocity: Vec3,
    pub riding: Option<u32>,
    pub hindrance: Option<Hindrance>,
    /// As metrics and reports mean it.
    pub is_stuck: bool,
    /// The item that it is fetching, and where that is.
    pub item: Option<(String, Vec3)>,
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
    /// The hits of the last second, as they really were.
    pub blows: Vec<Blow>,
    /// How its last life ended, if that was only just now.
    pub last_death: Option<Death>,
    /// Those of the last two seconds.
    pub events: Vec<Event>,
    /// The names of its actions, from the bottom of the stack up.
    pub actions: Vec<String>,
    pub squad: Option<Squad>,
    /// Where its lost target may be, each with a weight up to 255.
    pub belief: Vec<(Vec3, u8)>,
    pub weighing: Option<Weighing>,
    pub ability: Option<Ability>,
}

impl Bot {
    pub fn is_holding_fire(&self) -> bool {
        self.firing == Firing::Holding
    }
}

/// What a bot's trigger is doing. It is only ever one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Firing {
    /// It has no shot to take, or gives no reason.
    Idle,
    Firing,
    BetweenShots,
    Charging,
    /// The trigger is down to keep a charge or a wind-up, though it has a reason not to shoot.
    Primed,
    Holding,
}

#[derive(Clone, Debug, Serialize)]
pub struct Target {
    pub id: String,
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

/// Something that keeps a bot from going where it wants.
#[derive(Clone, Debug, Serialize)]
pub struct Hindrance {
    /// Such as "door 3, which is shut". `None` if nothing in the recording accounts for it.
    pub what: Option<String>,
    pub at: Option<Vec3>,
}

/// Where an order sends a bot, and what limits it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Orders {
    /// One place, or a patrol's.
    pub places: Vec<Vec3>,
    /// Of the area to defend.
    pub radius: Option<f32>,
    /// The name of whoever it is to follow, attack or work on.
    pub subject: Option<String>,
    pub bounds: Option<Aabb>,
    /// A centre and a radius.
    pub leash: Option<(Vec3, f32)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Squad {
    /// Such as `point man` or `flanker`.
    pub role: &'static str,
    /// The rest of it, of those that are in the tick.
    pub mates: Vec<usize>,
    /// The mate that it takes to lead them.
    pub point_man: Option<usize>,
    /// The place that it has told them that it is making for.
    pub claim: Option<Vec3>,
}

/// The places that a bot last scored.
#[derive(Clone, Debug, Serialize)]
pub struct Weighing {
    pub t: Time,
    /// The best first.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    pub at: Vec3,
    /// The sum of the parts. `None` if it has no line of fire.
    pub score: Option<f32>,
    /// Those that are not zero.
    pub parts: Vec<(&'static str, f32)>,
    /// It is where the bot stood.
    pub is_here: bool,
}

/// An ability that a bot is in the middle of.
#[derive(Clone, Debug, Serialize)]
pub struct Ability {
    pub name: String,
    pub winding_up: bool,
    pub target: Option<String>,
    pub at: Option<Vec3>,
    pub area: f32,
}
