//! A level's triangles sorted by what they block, and its doors, movers and water.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{Aabb, Door, Inquiry, Level, Mesh, Mover, Piece, Timetable, Trace};

use crate::{Bvh, Obstacles, boxes::Boxes, memo::Memo, rays::Ray};

/// The part of a level, or of a piece, that is the same for every body and every match.
pub struct Scene {
    pub(crate) layers: Layers,
    /// The walls that hurt to stand on.
    pub(crate) hazards: Bvh,
    pub(crate) fittings: Arc<Fittings>,
    pieces: Memo<u128, Scene>,
}

pub(crate) struct Layers {
    pub sight: Arc<Bvh>,
    pub shots: Arc<Bvh>,
    pub walls: Arc<Bvh>,
}

/// Picks what a ray is stopped by.
pub(crate) type Layer = fn(&Layers) -> &Bvh;
pub(crate) const SIGHT: Layer = |layers| &layers.sight;
pub(crate) const SHOTS: Layer = |layers| &layers.shots;
pub(crate) const WALLS: Layer = |layers| &layers.walls;

#[derive(Default)]
pub(crate) struct Fittings {
    pub doors: Boxes<Door>,
    pub movers: Vec<Arc<MoverShape>>,
    pub water: Boxes<Aabb>,
    pub hazards: Boxes<Aabb>,
}

pub(crate) struct MoverShape {
    pub layers: Layers,
    pub timetable: Arc<Timetable>,
    /// It is in bodies' way. For a door's leaf, the door says where that is.
    pub is_solid: bool,
}

impl Layers {
    fn new(meshes: &[Mesh]) -> Self {
        // Most levels block everything alike, and then one tree serves all three.
        let mut built: Vec<(Vec<bool>, Arc<Bvh>)> = Vec::new();
        let mut layer = |blocks: fn(&Mesh) -> bool| {
            let members: Vec<bool> = meshes.iter().map(blocks).collect();
            if let Some((_, tree)) = built.iter().find(|(others, _)| *others == members) {
                return Arc::clone(tree);
            }
            let tree = Arc::new(tree_of(meshes, blocks));
            built.push((members, Arc::clone(&tree)));
            tree
        };
        Self {
            sight: layer(|mesh| mesh.blocks_sight),
            shots: layer(|mesh| mesh.blocks_shots),
            walls: layer(|mesh| mesh.blocks_movement),
        }
    }
}

fn tree_of(meshes: &[Mesh], is_wanted: fn(&Mesh) -> bool) -> Bvh {
    let wanted = meshes.iter().filter(|mesh| is_wanted(mesh));
    Bvh::new(wanted.flat_map(|mesh| mesh.triangles.iter().copied()))
}

impl Scene {
    pub fn new(level: &Level) -> Self {
        let mut leaves: Vec<_> = level.doors.iter().flat_map(|door| &door.leaves).collect();
        leaves.sort_unstable();
        let hazards = level.areas.iter().filter(|area| area.hazard);
        let shape = |mover: &Mover| MoverShape {
            layers: Layers::new(&mover.meshes),
            timetable: Arc::clone(&mover.timetable),
            is_solid: mover.meshes.iter().any(|mesh| mesh.blocks_movement)
                && leaves.binary_search(&&mover.timetable.mover).is_err(),
        };
        Self {
            layers: Layers::new(&level.meshes),
            hazards: tree_of(&level.meshes, |mesh| mesh.hazard && mesh.blocks_movement),
            fittings: Arc::new(Fittings {
                doors: level.doors.iter().map(|door| (door.bounds, door.clone())).collect(),
                movers: level.movers.iter().map(shape).map(Arc::new).collect(),
                water: level.water.iter().map(|&bounds| (bounds, bounds)).collect(),
                hazards: hazards.map(|area| (area.bounds, area.bounds)).collect(),
            }),
            pieces: Memo::default(),
        }
    }

    /// A piece's own scene. Matches that have the same piece share it.
    pub(crate) fn of_piece(&self, piece: &Piece) -> Arc<Self> {
        self.pieces.get(piece.digest, || Self::new(&piece.level))
    }

    /// The triangles that block sight.
    pub fn sight(&self) -> &Bvh {
        &self.layers.sight
    }

    /// How much of a shot's path is clear, from 0 to 1.
    pub fn trace(&self, obstacles: &Obstacles, trace: &Trace) -> f32 {
        self.layers.shots.reach(trace).min(obstacles.reach(SHOTS, trace))
    }

    /// Answers every trace in these inquiries, as [`Self::trace`] would but faster.
    pub fn trace_all(&self, obstacles: &Obstacles, inquiries: &mut [Inquiry]) {
        let rays = inquiries.iter_mut().flat_map(|Inquiry { questions, answers }| {
            answers.traces.clear();
            answers.traces.extend(questions.traces.iter().map(|trace| match trace.radius > 0.0 {
                true => self.trace(obstacles, trace),
                false => obstacles.reach(SHOTS, trace),
            }));
            let thin = questions
                .traces
                .iter()
                .zip(&mut answers.traces)
                .filter(|(trace, _)| trace.radius <= 0.0);
            thin.map(|(trace, reach)| Ray { from: trace.from, along: trace.to - trace.from, reach })
        });
        self.layers.shots.cut_short(rays);
    }
}

impl Bvh {
    pub(crate) fn reach(&self, &Trace { from, to, radius }: &Trace) -> f32 {
        if radius > 0.0 {
            self.ball_reach(from, to - from, radius)
        } else {
            self.first_hit(from, to).unwrap_or(1.0)
        }
    }
}

pub(crate) fn ray(from: Vec3, to: Vec3) -> Trace {
    Trace { from, to, radius: 0.0 }
}
