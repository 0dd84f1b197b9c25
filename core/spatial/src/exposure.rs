//! How much of the ground lies under a gun.

use std::{cell::Cell, sync::atomic::Ordering::Relaxed};

use glam::Vec3;
use hindbrain_model::Threat;

use crate::{Obstacles, Scene};

/// A walk is tried at points no further apart than this, up to a number.
const SPACING_M: f32 = 2.5;
const MOST_POINTS: f32 = 6.0;

/// Within one search, a point stands for all those in the same cube of this size.
const CELL_M: f32 = 1.25;
const CELLS: usize = 256;

/// What one search has found: a cell's key and its cost, or 0 for neither.
pub(crate) struct Tolls([Cell<(u32, f32)>; CELLS]);

impl Default for Tolls {
    fn default() -> Self {
        Self([const { Cell::new((0, 0.0)) }; CELLS])
    }
}

impl Tolls {
    fn at(&self, feet: Vec3, find: impl FnOnce() -> f32) -> f32 {
        let cell = (feet / CELL_M).floor().as_ivec3().as_uvec3() & 1023;
        let key = 1 << 30 | cell.x << 20 | cell.y << 10 | cell.z;
        let slot = &self.0[(key.wrapping_mul(0x9e37_79b9) >> 16) as usize % CELLS];
        if slot.get().0 != key {
            slot.set((key, find()));
        }
        slot.get().1
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Exposure<'a> {
    pub scene: &'a Scene,
    pub obstacles: &'a Obstacles,
    pub threats: &'a [Threat],
    /// From the ground to the part of a body that counts.
    pub chest: f32,
}

impl Exposure<'_> {
    /// Whether a threat could both see and hit a point.
    pub fn covers(&self, threat: &Threat, point: Vec3) -> bool {
        let mut blocker = self.obstacles.blocker.load(Relaxed);
        let is_clear = threat.eye.distance(point) <= threat.range
            && self.scene.layers.shots.is_clear_of(threat.eye, point, &mut blocker);
        self.obstacles.blocker.store(blocker, Relaxed);
        is_clear && !self.obstacles.hide(threat.eye, point)
    }

    pub fn covers_ground(&self, threat: &Threat, feet: Vec3) -> bool {
        self.covers(threat, feet + Vec3::Y * self.chest)
    }

    /// What the threats add to a straight walk, in metres.
    pub fn toll(&self, known: &Tolls, from: Vec3, to: Vec3) -> f32 {
        if self.threats.is_empty() {
            return 0.0;
        }
        let length = from.distance(to);
        let count = (length / SPACING_M).ceil().clamp(1.0, MOST_POINTS);
        let cost_at = |step: u8| {
            let feet = from.lerp(to, (f32::from(step) + 0.5) / count);
            let seeing = self.threats.iter().filter(|threat| self.covers_ground(threat, feet));
            known.at(feet, || seeing.map(|threat| threat.cost).sum())
        };
        (0..count as u8).map(cost_at).sum::<f32>() * length / count
    }
}
