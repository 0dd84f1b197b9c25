//! A level, as geometry receives it. `level.proto` says what each field means.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Aabb, LinkId, Timetable};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub meshes: Vec<Mesh>,
    pub areas: Vec<Area>,
    pub links: Vec<Link>,
    pub doors: Vec<Door>,
    pub spawns: Vec<Vec3>,
    /// The game's own convex polygons, if it supplied any.
    pub navmesh: Vec<Vec<Vec3>>,
    pub movers: Vec<Mover>,
    pub water: Vec<Aabb>,
    pub streamed: bool,
}

impl Level {
    /// The meshes that bodies stand on and bump into.
    pub fn solids(&self) -> impl Iterator<Item = &Mesh> {
        self.meshes.iter().filter(|mesh| mesh.blocks_movement)
    }

    pub fn triangle_count(&self) -> usize {
        let moving = self.movers.iter().flat_map(|mover| &mover.meshes);
        self.meshes.iter().chain(moving).map(|mesh| mesh.triangles.len()).sum::<usize>()
            + self.navmesh.len()
    }

    /// A box round everything in it that can affect a route.
    pub fn bounds(&self) -> Aabb {
        let corners = self.meshes.iter().flat_map(|mesh| mesh.triangles.as_flattened());
        let plain = self.links.iter().filter(|link| link.trigger.is_none());
        let points = (corners.chain(self.navmesh.iter().flatten()).copied())
            .chain(plain.flat_map(|link| [link.from, link.to]));
        (self.areas.iter().map(|area| area.bounds))
            .chain(self.links.iter().filter_map(|link| link.trigger))
            .chain(self.doors.iter().map(|door| door.bounds))
            .chain(self.movers.iter().flat_map(|mover| mover.timetable.sweeps()))
            .chain(self.water.iter().copied())
            .fold(Aabb::of(points), Aabb::union)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mover {
    pub meshes: Vec<Mesh>,
    pub timetable: Arc<Timetable>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    pub triangles: Vec<[Vec3; 3]>,
    pub blocks_sight: bool,
    pub blocks_shots: bool,
    pub blocks_movement: bool,
    pub cost: f32,
    pub hazard: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
        Ride = 7,
        Swim = 8,
    }
}

/// The ids of the links that baking finds start here.
pub const FIRST_FOUND_LINK: LinkId = 1 << 31;

/// The id of every link that is made up for one route.
pub const UNBAKED_LINK: LinkId = LinkId::MAX;

/// Fields that its kind does not use are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub id: LinkId,
    pub kind: LinkKind,
    pub from: Vec3,
    pub to: Vec3,
    pub trigger: Option<Aabb>,
    pub velocity: Vec3,
    pub switch: Option<Vec3>,
    pub is_used: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Door {
    pub id: u32,
    pub bounds: Aabb,
    pub automatic: bool,
    pub is_used: bool,
    pub switch: Option<Vec3>,
    pub team: Option<u32>,
    pub leaves: Vec<u32>,
}

/// What a body has to do to open a door.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opener {
    Approach,
    Use,
    Switch(Vec3),
}

impl Door {
    /// The easiest way that this team has, if any.
    pub fn opener(&self, team: u32) -> Option<Opener> {
        let opener = match self.switch {
            _ if self.automatic => Opener::Approach,
            _ if self.is_used => Opener::Use,
            switch => Opener::Switch(switch?),
        };
        self.team.is_none_or(|owner| owner == team).then_some(opener)
    }
}

/// Something wrong with a level, in words that its designer can act on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flaw {
    pub text: String,
    pub place: Option<Vec3>,
}
