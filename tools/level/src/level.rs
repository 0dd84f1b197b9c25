//! A level as a game sees it: metres, right-handed, Y up.

use glam::{Quat, Vec3};
use hindbrain_proto::v1 as pb;

/// Everything read from a level file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    pub meshes: Vec<Mesh>,
    pub areas: Vec<Area>,
    /// Where bodies swim.
    pub water: Vec<Bounds>,
    pub links: Vec<Link>,
    pub doors: Vec<Door>,
    pub movers: Vec<Mover>,
    /// Where bodies enter: the feet, which may hang above the floor.
    pub spawns: Vec<Vec3>,
    pub items: Vec<Item>,
    /// The movement that the level was designed for, if its format implies one.
    pub physics: Option<Physics>,
    /// What the meshes were read from, if the format gives a choice.
    pub geometry: Option<Geometry>,
    /// What was left out or looks wrong, in words that a level designer can act on.
    pub warnings: Vec<String>,
}

/// Which parts of a glTF file a level is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Geometry {
    Drawn,
    Colliders,
    Both,
}

impl std::fmt::Display for Geometry {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(match self {
            Self::Drawn => "drawn meshes, since it has no colliders",
            Self::Colliders => "colliders, and not drawn meshes",
            Self::Both => {
                "colliders and the drawn meshes that have none, since colliders give little ground"
            }
        })
    }
}

/// A box aligned with the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

/// Triangles with the same surface. Both sides of each count.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub surface: Surface,
}

/// What a mesh blocks, and what it is like to walk on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub blocks_sight: bool,
    pub blocks_shots: bool,
    pub blocks_movement: bool,
    /// How many metres of ordinary ground a metre of this is worth avoiding.
    pub cost: f32,
    pub hazard: bool,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            blocks_sight: true,
            blocks_shots: true,
            blocks_movement: true,
            cost: 1.0,
            hazard: false,
        }
    }
}

/// A volume that is slow, like water, or hurts, like lava.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub bounds: Bounds,
    pub cost: f32,
    pub hazard: bool,
}

/// A one-way passage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// From 1, and unique in the level.
    pub id: u32,
    pub passage: Passage,
}

/// How a link is taken. `from` and `to` are where the feet are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passage {
    JumpPad { trigger: Bounds, velocity: Vec3 },
    Teleporter { trigger: Bounds, to: Vec3, velocity: Vec3 },
    Lift { from: Vec3, to: Vec3 },
    Ladder { from: Vec3, to: Vec3 },
}

/// A box that is solid while closed.
#[derive(Clone, Debug, PartialEq)]
pub struct Door {
    pub id: u32,
    pub bounds: Bounds,
    /// It opens for whoever walks up to it.
    pub automatic: bool,
    /// It opens for whoever uses it.
    pub is_used: bool,
    /// A switch that opens it.
    pub switch: Option<Vec3>,
    /// The only team that can open it.
    pub team: Option<u32>,
    /// The ids of the movers that are its leaves, whose stops are shut and then open.
    pub leaves: Vec<u32>,
}

impl Door {
    pub fn new(id: u32, bounds: Bounds, automatic: bool) -> Self {
        Self { id, bounds, automatic, is_used: false, switch: None, team: None, leaves: Vec::new() }
    }
}

/// A part that moves. `level.proto` says what the fields mean.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mover {
    pub id: u32,
    pub meshes: Vec<Mesh>,
    pub stops: Vec<Stop>,
    pub is_used: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stop {
    pub position: Vec3,
    pub rotation: Quat,
    pub wait_s: Option<f32>,
    pub travel_s: f32,
    pub switch: Option<Vec3>,
}

/// Where the level places an item.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The file's own name for what it is.
    pub class: String,
    pub position: Vec3,
}

/// How bodies move, in metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Physics {
    pub gravity: f32,
    pub radius: f32,
    pub height: f32,
    pub run_speed: f32,
    pub acceleration: f32,
    pub air_acceleration: f32,
    pub step_height: f32,
    pub jump_height: f32,
    /// Zero if it cannot jump again in the air.
    pub double_jump_height: f32,
    pub max_drop: f32,
}

impl Default for Physics {
    /// The protocol's default body.
    fn default() -> Self {
        Self {
            gravity: 20.0,
            radius: 0.4,
            height: 1.8,
            run_speed: 6.0,
            acceleration: 40.0,
            air_acceleration: 8.0,
            step_height: 0.6,
            jump_height: 1.1,
            double_jump_height: 0.0,
            max_drop: 6.0,
        }
    }
}

impl Physics {
    /// The body that moves like this, for a match in metres.
    pub fn to_body(&self) -> pb::Body {
        pb::Body {
            radius: Some(self.radius),
            height: Some(self.height),
            run_speed: Some(self.run_speed),
            acceleration: Some(self.acceleration),
            air_acceleration: Some(self.air_acceleration),
            step_height: Some(self.step_height),
            jump_height: Some(self.jump_height),
            double_jump_height: Some(self.double_jump_height).filter(|&it| it > 0.0),
            max_drop: Some(self.max_drop),
            ..Default::default()
        }
    }
}

impl Level {
    pub fn triangle_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.triangles.len()).sum()
    }
}
