//! A level, as geometry receives it. `level.proto` says what each field means.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Aabb, LinkId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    pub meshes: Vec<Mesh>,
    pub areas: Vec<Area>,
    pub links: Vec<Link>,
    pub doors: Vec<Door>,
    pub spawns: Vec<Vec3>,
    /// The game's own convex polygons, if it supplied any.
    pub navmesh: Vec<Vec<Vec3>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub triangles: Vec<[Vec3; 3]>,
    pub blocks_sight: bool,
    pub blocks_shots: bool,
    pub blocks_movement: bool,
    pub cost: f32,
    pub hazard: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub bounds: Aabb,
    pub cost: f32,
    pub hazard: bool,
}

coded_enum! {
    /// How a link is taken.
    LinkKind {
        #[default]
        Drop = 1,
        Jump = 2,
        JumpPad = 3,
        Teleporter = 4,
        Lift = 5,
        Ladder = 6,
    }
}

/// The ids of the jumps and drops that baking finds start here.
pub const FIRST_FOUND_LINK: LinkId = 1 << 31;

/// Fields that its kind does not use are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Link {
    pub id: LinkId,
    pub kind: LinkKind,
    pub from: Vec3,
    pub to: Vec3,
    pub trigger: Option<Aabb>,
    pub velocity: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Door {
    pub id: u32,
    pub bounds: Aabb,
    pub automatic: bool,
}

/// Something wrong with a level, in words that its designer can act on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flaw {
    pub text: String,
    pub place: Option<Vec3>,
}
