//! How much of the ground lies under a gun.

use std::cell::Cell;

use glam::Vec3;
use hindbrain_model::Threat;

use crate::{
    Obstacles, Scene,
    cells::{cell_key, slot_of},
};

/// A walk is tried at points no further apart than this, up to a number.
const SPACING_M: f32 = 2.5;
const MOST_POINTS: u8 = 6;
/// Within one search, a point stands for all those in the same cube of this size.
const CELL_M: f32 = 1.25;
const CELLS: usize = 256;

/// For each of the first few threats, the facet that last kept it from a place, and so probably
/// does from the next. They never change an answer.
#[derive(Default)]
pub(crate) struct Screens([Cell<u32>; 4]);

impl Screens {
    pub fn of(&self, threat: usize) -> &Cell<u32> {
        &self.0[threat % self.0.len()]
    }
}

/// What one search has found.
pub(crate) struct Tolls {
    /// A cell's key and its cost, or 0 for neither.
    known: [Cell<(u32, f32)>; CELLS],
    screens: Screens,
}

impl Default for Tolls {
    fn default() -> Self {
        Self { known: [const { Cell::new((0, 0.0)) }; CELLS], screens: Screens::default() }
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
    pub fn covers(&self, threat: &Threat, point: Vec3, screen: &Cell<u32>) -> bool {
        let mut blocker = screen.get();
        let is_clear = threat.eye.distance(point) <= threat.range
            && self.scene.layers.shots.is_clear_of(threat.eye, point, &mut blocker);
        screen.set(blocker);
        is_clear && !self.obstacles.hide(threat.eye, point)
    }

    pub fn covers_ground(&self, threat: &Threat, feet: Vec3, screen: &Cell<u32>) -> bool {
        self.covers(threat, feet + Vec3::Y * self.chest, screen)
    }

    /// What the threats add to a straight walk, in metres.
    pub fn toll(&self, tolls: &Tolls, from: Vec3, to: Vec3) -> f32 {
        let length = from.distance(to);
        let count = ((length / SPACING_M) as u8).min(MOST_POINTS - 1) + 1;
        let cost_at = |step: u8| {
            let feet = from.lerp(to, (f32::from(step) + 0.5) / f32::from(count));
            let key = cell_key(feet, CELL_M);
            let known = &tolls.known[slot_of(key, CELLS)];
            if known.get().0 != key {
                let seeing = (self.threats.iter().enumerate())
                    .filter(|&(at, threat)| self.covers_ground(threat, feet, tolls.screens.of(at)));
                known.set((key, seeing.map(|(_, threat)| threat.cost).sum()));
            }
            known.get().1
        };
        (0..count).map(cost_at).sum::<f32>() * length / f32::from(count)
    }
}
