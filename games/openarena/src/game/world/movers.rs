//! The map's moving parts, and how they carry whoever stands on them.

use glam::Vec3;

use crate::engine::records::Entity;

pub struct Mover {
    pub index: usize,
    pub now: Entity,
    before: Entity,
    /// Between the two.
    seconds: f32,
}

impl Mover {
    pub(super) fn new(index: usize, before: Entity, now: Entity, seconds: f32) -> Self {
        Self { index, now, before: if before.sort == now.sort { before } else { now }, seconds }
    }

    /// The game moves a rider with its platform, and leaves that out of the rider's velocity.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        let local = self.now.rotation().conjugate() * (point - self.now.position);
        let before = self.before.position + self.before.rotation() * local;
        (point - before) / self.seconds.max(0.001)
    }
}
