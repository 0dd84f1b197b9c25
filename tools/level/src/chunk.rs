//! A level as the protocol carries it.

use glam::Vec3;
use hindbrain_proto::v1 as pb;

use crate::{Bounds, Level, Link, Mesh, Mover, Passage, Stop};

impl Level {
    /// The chunk states its own axes, so it suits any match.
    pub fn to_chunk(&self) -> pb::LevelChunk {
        pb::LevelChunk {
            space: Some(pb::Space::default()),
            meshes: self.meshes.iter().map(Mesh::to_proto).collect(),
            areas: self
                .areas
                .iter()
                .map(|area| pb::Area {
                    bounds: Some(area.bounds.into()),
                    cost: Some(area.cost),
                    hazard: area.hazard,
                })
                .collect(),
            links: self.links.iter().map(|link| link.to_proto()).collect(),
            doors: self
                .doors
                .iter()
                .map(|door| pb::Door {
                    id: door.id,
                    bounds: Some(door.bounds.into()),
                    automatic: door.automatic,
                    r#use: door.is_used,
                    switch_at: door.switch.map(point),
                    team: door.team,
                    leaves: door.leaves.clone(),
                })
                .collect(),
            spawns: self.spawns.iter().map(|spawn| spawn.to_array().into()).collect(),
            movers: self.movers.iter().map(Mover::to_proto).collect(),
            water: self.water.iter().map(|&water| water.into()).collect(),
            ..Default::default()
        }
    }
}

impl Mesh {
    fn to_proto(&self) -> pb::Mesh {
        pb::Mesh {
            vertices: self.vertices.iter().flat_map(Vec3::to_array).collect(),
            indices: self.triangles.as_flattened().to_vec(),
            blocks_sight: Some(self.surface.blocks_sight),
            blocks_shots: Some(self.surface.blocks_shots),
            blocks_movement: Some(self.surface.blocks_movement),
            cost: Some(self.surface.cost),
            hazard: self.surface.hazard,
        }
    }
}

impl Mover {
    fn to_proto(&self) -> pb::Mover {
        let stop = |stop: &Stop| {
            let [x, y, z, w] = stop.rotation.to_array();
            pb::Stop {
                position: Some(point(stop.position)),
                rotation: Some(pb::Rotation { x, y, z, w }),
                wait_s: stop.wait_s,
                travel_s: Some(stop.travel_s),
                switch_at: stop.switch.map(point),
            }
        };
        pb::Mover {
            id: self.id,
            meshes: self.meshes.iter().map(Mesh::to_proto).collect(),
            stops: self.stops.iter().map(stop).collect(),
            r#use: self.is_used,
        }
    }
}

impl Link {
    fn to_proto(self) -> pb::Link {
        let (kind, from, to, trigger, velocity) = match self.passage {
            Passage::JumpPad { trigger, velocity } => {
                (pb::LinkKind::JumpPad, None, None, Some(trigger), Some(velocity))
            }
            Passage::Teleporter { trigger, to, velocity } => {
                (pb::LinkKind::Teleporter, None, Some(to), Some(trigger), Some(velocity))
            }
            Passage::Lift { from, to } => (pb::LinkKind::Lift, Some(from), Some(to), None, None),
            Passage::Ladder { from, to } => {
                (pb::LinkKind::Ladder, Some(from), Some(to), None, None)
            }
        };
        pb::Link {
            id: self.id,
            kind: kind.into(),
            from: from.map(point),
            to: to.map(point),
            trigger: trigger.map(Into::into),
            velocity: velocity.map(point),
            ..Default::default()
        }
    }
}

impl From<Bounds> for pb::Aabb {
    fn from(bounds: Bounds) -> Self {
        Self { min: Some(point(bounds.min)), max: Some(point(bounds.max)) }
    }
}

fn point(vector: Vec3) -> pb::Vec3 {
    vector.to_array().into()
}
