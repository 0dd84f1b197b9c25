//! A level's triangles sorted by what they block, and what one match adds to them.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{
    Aabb, Door, Inquiry, Level, Mesh, Overlay, Smoke, Trace, nearest_on_segment,
};

use crate::{Bvh, rays::Ray};

/// The part of a level that is the same for every body and every match.
pub struct Scene {
    pub(crate) sight: Arc<Bvh>,
    pub(crate) shots: Arc<Bvh>,
    pub(crate) walls: Arc<Bvh>,
    pub(crate) doors: Vec<Door>,
}

impl Scene {
    pub fn new(level: &Level) -> Self {
        // Most levels block everything alike, and then one tree serves all three.
        let mut built: Vec<(Vec<bool>, Arc<Bvh>)> = Vec::new();
        let mut layer = |blocks: fn(&Mesh) -> bool| {
            let members: Vec<bool> = level.meshes.iter().map(blocks).collect();
            if let Some((_, tree)) = built.iter().find(|(others, _)| *others == members) {
                return Arc::clone(tree);
            }
            let meshes = level.meshes.iter().filter(|mesh| blocks(mesh));
            let tree = Arc::new(Bvh::new(meshes.flat_map(|mesh| mesh.triangles.iter().copied())));
            built.push((members, Arc::clone(&tree)));
            tree
        };
        Self {
            sight: layer(|mesh| mesh.blocks_sight),
            shots: layer(|mesh| mesh.blocks_shots),
            walls: layer(|mesh| mesh.blocks_movement),
            doors: level.doors.clone(),
        }
    }

    /// The triangles that block sight.
    pub fn sight(&self) -> &Bvh {
        &self.sight
    }

    /// How much of a shot's path is clear, from 0 to 1.
    pub fn trace(&self, obstacles: &Obstacles, trace: &Trace) -> f32 {
        let Trace { from, to, radius } = *trace;
        let reach = if radius > 0.0 {
            self.shots.ball_reach(from, to - from, radius)
        } else {
            self.shots.first_hit(from, to).unwrap_or(1.0)
        };
        reach.min(obstacles.solid_reach(from, to, radius))
    }

    /// Answers every trace in these inquiries, as [`Self::trace`] would but faster.
    pub fn trace_all(&self, obstacles: &Obstacles, inquiries: &mut [Inquiry]) {
        let rays = inquiries.iter_mut().flat_map(|Inquiry { questions, answers }| {
            answers.traces.clear();
            answers.traces.extend(questions.traces.iter().map(|trace| match trace.radius > 0.0 {
                true => self.trace(obstacles, trace),
                false => obstacles.solid_reach(trace.from, trace.to, trace.radius),
            }));
            let thin = questions
                .traces
                .iter()
                .zip(&mut answers.traces)
                .filter(|(trace, _)| trace.radius <= 0.0);
            thin.map(|(trace, reach)| Ray { from: trace.from, along: trace.to - trace.from, reach })
        });
        self.shots.cut_short(rays);
    }

    /// The floor under a point, or the point itself if there is none.
    pub(crate) fn drop_to_floor(&self, point: Vec3) -> Vec3 {
        /// The ray starts this far up, so that it finds a floor that the point is on or just in.
        const LIFT: f32 = 0.3;
        const DEPTH: f32 = 100.0;
        self.walls.floor_under(point + Vec3::Y * LIFT, DEPTH).map_or(point, |(floor, _)| floor)
    }
}

/// What blocks sight and shots in one match, beyond the shared level.
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    solids: Vec<Aabb>,
    smoke: Vec<Smoke>,
}

impl Obstacles {
    pub fn new(scene: &Scene, overlay: &Overlay) -> Self {
        let closed = scene.doors.iter().filter(|door| !overlay.open_doors.contains(&door.id));
        let barricades = overlay.blocked.iter().filter(|area| area.solid);
        let solids = closed.map(|door| door.bounds).chain(barricades.map(|area| area.bounds));
        Self { solids: solids.collect(), smoke: overlay.smoke.clone() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.solids.is_empty() && self.smoke.is_empty()
    }

    pub(crate) fn solid_reach(&self, from: Vec3, to: Vec3, radius: f32) -> f32 {
        let entries =
            self.solids.iter().filter_map(|solid| solid.grown(Vec3::splat(radius)).entry(from, to));
        entries.fold(1.0, f32::min)
    }

    /// Whether any comes within `margin` of the segment.
    pub(crate) fn hide(&self, from: Vec3, to: Vec3, margin: f32) -> bool {
        let smoky = |cloud: &Smoke| {
            nearest_on_segment(cloud.centre, from, to).distance(cloud.centre)
                < cloud.radius + margin
        };
        self.smoke.iter().any(smoky) || self.solid_reach(from, to, margin) < 1.0
    }
}
