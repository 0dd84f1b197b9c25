//! Answering a tick's batch of sight lines.

use fearless_simd::{Simd, dispatch};
use hindbrain_model::{Line, Outline, Parts, SightAnswers, SightBatch};

use crate::{Obstacles, Scene};

/// What blocked each of a match's looks last time. It usually does again, which spares the walk.
#[derive(Default)]
pub struct SightMemory {
    blockers: Vec<u32>,
}

impl Scene {
    pub fn look(
        &self,
        obstacles: &Obstacles,
        memory: &mut SightMemory,
        batch: &SightBatch,
        answers: &mut SightAnswers,
    ) {
        let slots = (batch.looks.len() * 4).next_power_of_two().clamp(64, 1 << 16);
        if memory.blockers.len() < slots {
            memory.blockers.resize(slots, 0);
        }
        answers.looks.clear();
        dispatch!(self.sight.instructions(), simd => self.look_with(simd, obstacles, memory, batch, &mut answers.looks));
        answers.lines.clear();
        answers.lines.extend(batch.lines.iter().map(|line| self.line_reach(obstacles, line)));
    }

    #[inline(always)]
    fn look_with<S: Simd>(
        &self,
        simd: S,
        obstacles: &Obstacles,
        memory: &mut SightMemory,
        batch: &SightBatch,
        answers: &mut Vec<Parts>,
    ) {
        for look in &batch.looks {
            let (Some(viewer), Some(body)) = (
                batch.viewers.get(usize::from(look.viewer)),
                batch.bodies.get(usize::from(look.body)),
            ) else {
                answers.push(Parts::NONE);
                continue;
            };
            let outline = Outline::new(viewer, body);
            let slot = usize::from(look.hint) & (memory.blockers.len() - 1);
            let mut exposed = self.sight.exposed_with(
                simd,
                viewer.eye,
                &outline,
                look.parts,
                &mut memory.blockers[slot],
            );
            if exposed.any()
                && !obstacles.is_empty()
                && obstacles.hide(viewer.eye, body.centre(), body.reach())
            {
                for part in exposed
                    .iter()
                    .filter(|&part| obstacles.hide(viewer.eye, viewer.eye + outline.to(part), 0.0))
                {
                    exposed.0 &= !(1 << part as u8);
                }
            }
            answers.push(exposed);
        }
    }

    fn line_reach(&self, obstacles: &Obstacles, &Line { from, to, walls }: &Line) -> f32 {
        if walls {
            self.walls.first_hit(from, to).unwrap_or(1.0).min(obstacles.solid_reach(from, to, 0.0))
        } else if obstacles.hide(from, to, 0.0) {
            0.0
        } else {
            self.sight.first_hit(from, to).unwrap_or(1.0)
        }
    }
}
