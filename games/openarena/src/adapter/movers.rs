//! Where the level's movers are, and which of its doors are open.

use std::collections::BTreeSet;

use glam::Vec3;
use hindbrain_level::{Level, QUAKE_METRES_PER_UNIT};
use hindbrain_sdk::pb;

use crate::game::world::{Mover, World};

/// A door this near to where it shuts has not left.
const SLACK: f32 = 16.0;
/// A moving door lets a body through once it has gone this share of its own size.
const OPEN_SHARE: f32 = 0.6;

/// The level names doors and movers by their models' numbers.
pub struct Movers {
    /// Each with the middle of where it shuts.
    doors: Vec<(u32, Vec3)>,
    shown: BTreeSet<u32>,
    /// Those that bodies move on. The rest are in the level as fixed ground too.
    ridden: BTreeSet<u32>,
}

impl Movers {
    pub fn new(level: &Level) -> Self {
        let middles = level.doors.iter().map(|it| (it.id, it.bounds.min.midpoint(it.bounds.max)));
        let ridden = level
            .movers
            .iter()
            .filter(|mover| mover.meshes.iter().any(|mesh| mesh.surface.blocks_movement));
        Self {
            doors: middles.map(|(id, middle)| (id, from_metres(middle))).collect(),
            shown: level.movers.iter().map(|mover| mover.id).collect(),
            ridden: ridden.map(|mover| mover.id).collect(),
        }
    }

    /// The id to give as `riding` for a body that stands on this.
    pub fn ridden_as(&self, mover: &Mover) -> Option<u32> {
        self.ridden.get(&mover.now.model).copied()
    }

    pub fn overlay(&self, world: &World) -> pb::Overlay {
        let entities = || world.movers.iter().map(|mover| &mover.now);
        let is_open = |&&(id, shut): &&(u32, Vec3)| {
            entities().find(|it| it.model == id).is_some_and(|door| {
                let moved = (door.middle - shut).abs();
                door.is_still && moved.max_element() > SLACK
                    || moved.cmpgt(door.size * OPEN_SHARE).any()
            })
        };
        let mut movers: Vec<_> = (entities().filter(|it| self.shown.contains(&it.model)))
            .map(|entity| {
                let [x, y, z, w] = entity.rotation().to_array();
                pb::MoverPose {
                    id: entity.model,
                    position: Some(entity.position.to_array().into()),
                    rotation: (w != 1.0).then_some(pb::Rotation { x, y, z, w }),
                }
            })
            .collect();
        // Two entities may share a model.
        movers.sort_by_key(|pose| pose.id);
        movers.dedup_by_key(|pose| pose.id);
        pb::Overlay {
            open_doors: self.doors.iter().filter(is_open).map(|&(id, _)| id).collect(),
            movers,
            ..Default::default()
        }
    }
}

fn from_metres(point: Vec3) -> Vec3 {
    Vec3::new(point.x, -point.z, point.y) / QUAKE_METRES_PER_UNIT
}
