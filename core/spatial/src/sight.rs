//! Answering a tick's batch of sight lines.

use fearless_simd::dispatch;
use glam::Vec3;
use hindbrain_model::{
    Line, Look, Outline, Parts, SightAnswers, SightBatch, Sightlines, Slice, prefetch,
};
use smallvec::SmallVec;

use crate::{
    Obstacles, Scene,
    cells::{cell_key, slot_of},
    rays::{Blockers, Bundle, MAX_BEAMS, Ray},
    scene::{WALLS, ray},
};

/// What blocked each sight line last time. It usually does again, which saves walking the tree.
#[derive(Default)]
pub struct SightMemory {
    blockers: Vec<Blockers>,
    /// For lone lines, by about where they run.
    screens: Vec<u32>,
}

impl SightMemory {
    #[inline(always)]
    fn of(&mut self, look: &Look) -> &mut Blockers {
        let slot = usize::from(look.hint) & (self.blockers.len() - 1);
        &mut self.blockers[slot]
    }

    fn of_line(&mut self, line: &Line) -> &mut u32 {
        let key = cell_key(line.to, 2.0).rotate_left(5) ^ cell_key(line.from, 8.0);
        let slot = slot_of(key, self.screens.len());
        &mut self.screens[slot]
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
        let slots = (batch.lines.len() * 8).next_power_of_two().clamp(64, 1 << 12);
        memory.screens.resize(slots.max(memory.screens.len()), 0);
        if slice.is_first() {
            answers.looks.clear();
            answers.lines.clear();
        }
        batch.looks[slice.of(batch.looks.len())].iter().for_each(|look| prefetch(memory.of(look)));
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
            memory,
            &batch.lines[slice.of(batch.lines.len())],
            &mut answers.lines,
        );
    }

    pub fn sightlines(
        &self,
        obstacles: &Obstacles,
        Sightlines { eye, points }: &Sightlines,
    ) -> Vec<bool> {
        let mut screen = 0;
        points.iter().map(|&to| self.shows(obstacles, *eye, to, &mut screen)).collect()
    }

    fn shows(&self, obstacles: &Obstacles, from: Vec3, to: Vec3, screen: &mut u32) -> bool {
        self.layers.sight.is_clear_of(from, to, screen) && !obstacles.hide(from, to)
    }

    fn measure_lines(
        &self,
        obstacles: &Obstacles,
        memory: &mut SightMemory,
        lines: &[Line],
        reaches: &mut Vec<f32>,
    ) {
        let first = reaches.len();
        reaches.extend(lines.iter().map(|line @ &Line { from, to, walls }| match walls {
            true => obstacles.reach(WALLS, &ray(from, to)),
            false => f32::from(self.shows(obstacles, from, to, memory.of_line(line))),
        }));
        let lines = lines.iter().zip(&mut reaches[first..]).filter(|(line, _)| line.walls);
        self.layers.walls.cut_short(lines.map(|(line, reach)| Ray {
            from: line.from,
            along: line.to - line.from,
            reach,
        }));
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
