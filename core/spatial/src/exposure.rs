//! How much of the ground lies under a gun.

use std::sync::atomic::Ordering::Relaxed;

use glam::Vec3;
use hindbrain_model::Threat;

use crate::{Obstacles, Scene};

/// A walk is tried at points no further apart than this, up to a number.
const SPACING_M: f32 = 2.5;
const MOST_POINTS: f32 = 6.0;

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
    pub fn toll(&self, from: Vec3, to: Vec3) -> f32 {
        if self.threats.is_empty() {
            return 0.0;
        }
        let length = from.distance(to);
        let count = (length / SPACING_M).ceil().clamp(1.0, MOST_POINTS);
        let cost_at = |step: u8| {
            let feet = from.lerp(to, (f32::from(step) + 0.5) / count);
            let seeing = self.threats.iter().filter(|threat| self.covers_ground(threat, feet));
            seeing.map(|threat| threat.cost).sum::<f32>()
        };
        (0..count as u8).map(cost_at).sum::<f32>() * length / count
    }
}
