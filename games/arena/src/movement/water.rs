//! Swimming. A body in deep water neither sinks nor rises unless it wants to.

use glam::Vec3;

use super::{Footing, Mover};
use crate::Stage;

/// Shares of a body's height: how deep it is when it starts to swim, how deep it can wade, and the
/// least that it has under water while it swims.
const AFLOAT: f32 = 0.55;
const WADING: f32 = 0.68;
const DRAUGHT: f32 = 0.62;
/// How fast water changes a body's vertical speed.
const DRAG: f32 = 25.0;
/// How far a leap from the surface lifts the feet above a bank that is a step high.
const CLEARANCE_M: f32 = 0.2;

impl Mover {
    pub fn is_swimming(&self) -> bool {
        matches!(self.footing, Footing::Water { .. })
    }

    /// Starts or stops swimming.
    pub(super) fn meet_water(&mut self, stage: &Stage) {
        let height = self.standing_height;
        let surface = stage.surface_over(self.feet + Vec3::Y * (AFLOAT * height));
        self.footing = match (self.footing, surface) {
            (Footing::Ground(_), Some(surface)) if surface - self.feet.y < WADING * height => {
                return;
            }
            (Footing::Air, Some(_)) if self.velocity.y > 0.0 => return,
            (_, Some(surface)) if !self.floating => Footing::Water { surface },
            (Footing::Water { .. }, _) => Footing::Air,
            _ => return,
        };
    }

    /// The vertical speed of a swimmer who wants `climb`.
    pub(super) fn swim_speed(&self, surface: f32, climb: f32, dt: f32) -> f32 {
        let room = surface - DRAUGHT * self.standing_height - self.feet.y;
        let change = (climb - self.velocity.y).clamp(-DRAG * dt, DRAG * dt);
        (self.velocity.y + change).min((room / dt).max(-1.0))
    }

    /// How high a jump would lift the feet.
    pub(super) fn jump_height(&self) -> f32 {
        match self.footing {
            Footing::Water { surface } if surface - self.feet.y > self.standing_height => 0.0,
            Footing::Water { surface } => {
                surface - self.feet.y + self.physics.step_height + CLEARANCE_M
            }
            _ => self.physics.jump_height,
        }
    }
}
