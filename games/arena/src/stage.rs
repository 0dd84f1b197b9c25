//! A level made ready to play on, shared by every match that uses it.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use hindbrain_level::{Bounds, Door, Level, Link, Mesh, Passage, Physics, Stop};
use hindbrain_sdk::{LevelData, pb};
use parry3d::{
    math::Pose,
    query::{self, Ray, RayCast, ShapeCastOptions},
    shape::{Ball, TriMesh},
};

use crate::{Error, Item, convention::Convention, error::check_point, platform::Platform};

/// How far below the level a falling body dies.
const FATAL_DEPTH_M: f32 = 50.0;

pub struct Stage {
    pub(crate) convention: Convention,
    pub(crate) data: LevelData,
    /// What bodies stand on and bump into.
    pub(crate) solid: Arc<TriMesh>,
    /// For each triangle of `solid`, whether standing on it hurts.
    pub(crate) hurts: Vec<bool>,
    stops_shots: Option<Arc<TriMesh>>,
    pub(crate) hazards: Vec<Bounds>,
    pub(crate) links: Vec<Link>,
    pub(crate) doors: Vec<Door>,
    pub(crate) platforms: Vec<Platform>,
    pub(crate) leaves: Vec<Leaf>,
    pub(crate) water: Vec<Bounds>,
    pub(crate) fatal_y: f32,
    items: Vec<Item>,
    physics: Physics,
}

/// A mover that is only shown, since its door's box stands in for it.
pub(crate) struct Leaf {
    pub id: u32,
    pub door: u32,
    /// Shut, and open.
    pub ends: [Stop; 2],
}

impl Stage {
    /// A stage whose matches speak to Hindbrain in metres with Y up.
    pub fn new(level: &Level) -> Result<Arc<Self>, Error> {
        Self::in_space(level, pb::Space::default())
    }

    /// A stage whose matches speak to Hindbrain in `space`. They play the same in any.
    pub fn in_space(level: &Level, space: pb::Space) -> Result<Arc<Self>, Error> {
        let convention = Convention::new(space)?;
        level
            .meshes
            .iter()
            .chain(level.movers.iter().flat_map(|it| &it.meshes))
            .try_for_each(check_mesh)?;
        level.links.iter().try_for_each(check_link)?;
        let solids = || level.meshes.iter().filter(|mesh| mesh.surface.blocks_movement);
        let solid = merge(solids()).ok_or(Error::NothingToStandOn)?;
        let alike = |mesh: &Mesh| mesh.surface.blocks_shots == mesh.surface.blocks_movement;
        let stops_shots = if level.meshes.iter().all(alike) {
            Some(Arc::clone(&solid))
        } else {
            merge(level.meshes.iter().filter(|mesh| mesh.surface.blocks_shots))
        };
        let hazards = level.areas.iter().filter(|area| area.hazard);
        let leaves: BTreeMap<_, _> = (level.doors.iter())
            .flat_map(|door| door.leaves.iter().map(|&leaf| (leaf, door.id)))
            .collect();
        Ok(Arc::new(Self {
            convention,
            data: LevelData::new(convention.chunk(level)),
            hurts: solids()
                .flat_map(|mesh| std::iter::repeat_n(mesh.surface.hazard, mesh.triangles.len()))
                .collect(),
            fatal_y: solid.local_aabb().mins.y - FATAL_DEPTH_M,
            solid,
            stops_shots,
            hazards: hazards.map(|area| area.bounds).collect(),
            links: level.links.clone(),
            doors: level.doors.clone(),
            platforms: level
                .movers
                .iter()
                .filter(|it| !leaves.contains_key(&it.id))
                .filter_map(|it| {
                    let solid = it.meshes.iter().filter(|mesh| mesh.surface.blocks_movement);
                    Platform::new(it, merge(solid)?)
                })
                .collect(),
            leaves: (level.movers.iter())
                .filter_map(|it| {
                    let ends = [*it.stops.first()?, *it.stops.last()?];
                    Some(Leaf { id: it.id, door: *leaves.get(&it.id)?, ends })
                })
                .collect(),
            water: level.water.clone(),
            items: level.items.iter().filter_map(Item::from_level).collect(),
            physics: level.physics.unwrap_or_default(),
        }))
    }

    /// The movement that the level was made for, or the default.
    pub fn physics(&self) -> Physics {
        self.physics
    }

    /// The level's items that the arena has a counterpart for.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The floor under a point, which may itself be a little below the floor.
    pub fn floor_below(&self, point: Vec3) -> Option<Vec3> {
        let from = point + Vec3::Y * self.physics.step_height;
        let fall = Vec3::Y * (self.fatal_y - from.y).min(0.0);
        self.first_solid(from, fall).map(|share| from + fall * share)
    }

    /// The height of its lowest point.
    pub(crate) fn lowest_y(&self) -> f32 {
        self.fatal_y + FATAL_DEPTH_M
    }

    /// The share of `travel` after which a line meets something that blocks movement.
    pub(crate) fn first_solid(&self, from: Vec3, travel: Vec3) -> Option<f32> {
        cast_line(&self.solid, from, travel)
    }

    /// The share of `travel` after which a shot of this radius meets the level.
    pub(crate) fn first_cover(&self, from: Vec3, travel: Vec3, radius: f32) -> Option<f32> {
        cast_shot(self.stops_shots.as_deref()?, from, travel, radius)
    }

    /// The height of the surface over a point, if that is in water.
    pub(crate) fn surface_over(&self, point: Vec3) -> Option<f32> {
        let top = |at: Vec3| {
            let holds = |water: &&Bounds| water.min.cmple(at).all() && water.max.cmpge(at).all();
            self.water.iter().filter(holds).map(|water| water.max.y).reduce(f32::max)
        };
        std::iter::successors(top(point), |&height| top(point.with_y(height + 0.01)))
            .take(64)
            .last()
    }
}

pub(crate) fn cast_shot(mesh: &TriMesh, from: Vec3, travel: Vec3, radius: f32) -> Option<f32> {
    let line = cast_line(mesh, from, travel);
    if radius == 0.0 {
        return line;
    }
    let swept = query::cast_shapes(
        &Pose::from_translation(from),
        travel,
        &Ball::new(radius),
        &Pose::IDENTITY,
        Vec3::ZERO,
        mesh,
        ShapeCastOptions::with_max_time_of_impact(line.unwrap_or(1.0)),
    );
    // The sweep is iterative and can miss a very large triangle; the line cannot.
    swept.ok().flatten().map(|hit| hit.time_of_impact).or(line)
}

fn cast_line(mesh: &TriMesh, from: Vec3, travel: Vec3) -> Option<f32> {
    mesh.cast_local_ray(&Ray::new(from, travel), 1.0, false)
}

/// `None` if there are no triangles.
pub(crate) fn merge<'a>(meshes: impl Iterator<Item = &'a Mesh>) -> Option<Arc<TriMesh>> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for mesh in meshes {
        let first = vertices.len() as u32;
        vertices.extend_from_slice(&mesh.vertices);
        triangles.extend(mesh.triangles.iter().map(|corners| corners.map(|index| first + index)));
    }
    TriMesh::new(vertices, triangles).ok().map(Arc::new)
}

pub(crate) fn check_mesh(mesh: &Mesh) -> Result<(), Error> {
    let vertices = mesh.vertices.len();
    match mesh.triangles.as_flattened().iter().find(|&&index| index as usize >= vertices) {
        Some(&index) => Err(Error::MissingVertex { index, vertices }),
        None => mesh.vertices.iter().try_for_each(|&at| check_point("a vertex of the level", at)),
    }
}

fn check_link(link: &Link) -> Result<(), Error> {
    let vectors = match link.passage {
        Passage::JumpPad { velocity, .. } => [velocity, velocity],
        Passage::Teleporter { to, velocity, .. } => [to, velocity],
        Passage::Lift { from, to } | Passage::Ladder { from, to } => [from, to],
    };
    vectors.into_iter().try_for_each(|vector| check_point("a link's end or velocity", vector))
}
