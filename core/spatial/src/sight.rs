//! Answering a tick's batch of sight lines.

use fearless_simd::dispatch;
use glam::Vec3;
use hindbrain_model::{Line, Look, Outline, Parts, SightAnswers, SightBatch, Sightlines, Slice};
use smallvec::SmallVec;

use crate::{
    Obstacles, Scene,
    rays::{Blockers, Bundle, MAX_BEAMS, Ray},
    scene::{WALLS, ray},
};

/// What blocked each sight line last time. It usually does again, which saves walking the tree.
#[derive(Default)]
pub struct SightMemory {
    blockers: Vec<Blockers>,
}

impl SightMemory {
    #[inline(always)]
    fn of(&mut self, look: &Look) -> &mut Blockers {
        let slot = usize::from(look.hint) & (self.blockers.len() - 1);
        &mut self.blockers[slot]
    }
}

impl Scene {
    /// Answers a slice of the batch. The first slice starts `answers` afresh.
    pub fn look(
        &self,
        obstacles: &Obstacles,
        memory: &mut SightMemory,
        batch: &SightBatch,
        answers: &mut SightAnswers,
        slice: Slice,
    ) {
        let slots = (batch.looks.len() * 8).next_power_of_two().clamp(64, 1 << 16);
        if memory.blockers.len() < slots {
            memory.blockers.resize(slots, Blockers::default());
        }
        if slice.is_first() {
            answers.looks.clear();
            answers.lines.clear();
        }
        let mut bundles = SmallVec::<[Bundle; MAX_BEAMS]>::new();
        for looks in batch.looks[slice.of(batch.looks.len())].chunks(MAX_BEAMS) {
            bundles.clear();
            dispatch!(self.layers.sight.instructions, _ => for look in looks {
                bundles.push(bundle_for(batch, look, *memory.of(look)));
            });
            self.layers.sight.cast(&mut bundles);
            for (look, bundle) in looks.iter().zip(&mut bundles) {
                *memory.of(look) = bundle.blockers;
                if !obstacles.is_empty() && bundle.clear.any() {
                    obstacles.obscure(bundle, &batch.bodies[usize::from(look.body)]);
                }
            }
            answers.looks.extend(bundles.iter().map(|bundle| bundle.clear));
        }
        self.measure_lines(
            obstacles,
            &batch.lines[slice.of(batch.lines.len())],
            &mut answers.lines,
        );
    }

    pub fn sightlines(
        &self,
        obstacles: &Obstacles,
        Sightlines { eye, points }: &Sightlines,
    ) -> Vec<bool> {
        let is_clear =
            |&to: &Vec3| self.layers.sight.is_clear(*eye, to) && !obstacles.hide(*eye, to);
        points.iter().map(is_clear).collect()
    }

    fn measure_lines(&self, obstacles: &Obstacles, lines: &[Line], reaches: &mut Vec<f32>) {
        let first = reaches.len();
        reaches.extend(lines.iter().map(|&Line { from, to, walls }| match walls {
            true => obstacles.reach(WALLS, &ray(from, to)),
            false => f32::from(!obstacles.hide(from, to)),
        }));
        for (tree, walls) in [(&self.layers.sight, false), (&self.layers.walls, true)] {
            let lines =
                lines.iter().zip(&mut reaches[first..]).filter(|(line, _)| line.walls == walls);
            tree.cut_short(lines.map(|(line, reach)| Ray {
                from: line.from,
                along: line.to - line.from,
                reach,
            }));
        }
    }
}

/// A look whose viewer or body is missing has no rays.
#[inline(always)]
fn bundle_for(batch: &SightBatch, look: &Look, blockers: Blockers) -> Bundle {
    match (batch.viewers.get(usize::from(look.viewer)), batch.bodies.get(usize::from(look.body))) {
        (Some(viewer), Some(body)) => {
            Bundle::new(viewer.eye, Outline::new(viewer, body), look.parts, blockers)
        }
        _ => {
            let outline = Outline { x: [0.0; 8], y: [0.0; 8], z: [0.0; 8] };
            Bundle::new(Vec3::ZERO, outline, Parts::NONE, blockers)
        }
    }
}
