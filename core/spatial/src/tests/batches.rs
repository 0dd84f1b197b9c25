use std::sync::Arc;

use fearless_simd::Level;
use glam::Vec3;
use hindbrain_model::{
    Aabb, Capsule, Inquiry, KeyedRandom, Line, Look, Outline, Parts, SightAnswers, SightBatch,
    Trace, Viewer,
};

use super::{cluttered, point_in};
use crate::{Bvh, Obstacles, Scene, SightMemory};

const GROUND: Aabb = Aabb { min: Vec3::new(-36.0, 0.0, -24.0), max: Vec3::new(36.0, 0.0, 24.0) };
const BOTS: u16 = 20;

/// Everyone looks at everyone, and they drift apart as `tick` rises.
fn crowd(tick: u8) -> SightBatch {
    let (mut random, mut batch) = (KeyedRandom::new(1), SightBatch::default());
    for viewer in 0..BOTS {
        let feet = point_in(GROUND, &mut random) * (0.9 + 0.01 * f32::from(tick));
        let eye = feet + Vec3::Y * 1.6;
        batch.viewers.push(Viewer { eye, axis: Vec3::X });
        batch.bodies.push(Capsule { feet, radius: 0.4, height: 1.8 });
        for body in (0..BOTS).filter(|&body| body != viewer) {
            batch.looks.push(Look { viewer, body, parts: Parts::ALL, hint: viewer * BOTS + body });
            batch.lines.push(Line {
                from: eye,
                to: point_in(GROUND, &mut random) + Vec3::Y,
                walls: body < 5,
            });
        }
    }
    batch
}

fn watch(scene: &Scene) -> Vec<SightAnswers> {
    let (mut memory, mut answers) = (SightMemory::default(), vec![SightAnswers::default(); 10]);
    for (tick, answers) in (0..).zip(&mut answers) {
        scene.look(
            &Obstacles::default(),
            &mut memory,
            &crowd(tick),
            answers,
            hindbrain_model::Slice::ALL,
        );
    }
    answers
}

#[test]
fn a_batch_of_sight_is_answered_as_its_parts_are_alone() {
    let scene = Scene::new(&cluttered(2));
    for (batch, answers) in (0..).map(crowd).zip(watch(&scene)) {
        let looks = batch.looks.iter().map(|look| {
            let viewer = &batch.viewers[usize::from(look.viewer)];
            let outline = Outline::new(viewer, &batch.bodies[usize::from(look.body)]);
            scene.layers.sight.exposed(viewer.eye, &outline, look.parts, &mut 0)
        });
        let lines = batch.lines.iter().map(|line| {
            let hit = scene.layers.sight.first_hit(line.from, line.to);
            hit.map_or(1.0, |reach| if line.walls { reach } else { 0.0 })
        });
        assert_eq!(answers, SightAnswers { looks: looks.collect(), lines: lines.collect() });
    }
}

#[test]
fn a_batch_of_traces_is_answered_as_each_is_alone() {
    let (scene, obstacles) = (Scene::new(&cluttered(2)), Obstacles::default());
    let mut inquiries = vec![Inquiry::default(); 7];
    for (index, Line { from, to, walls }) in crowd(0).lines.into_iter().enumerate() {
        let radius = if walls { 0.2 } else { 0.0 };
        inquiries[index % 6].questions.traces.push(Trace { from, to, radius });
    }
    scene.trace_all(&obstacles, &mut inquiries);
    for Inquiry { questions, answers } in inquiries {
        let alone: Vec<_> =
            questions.traces.iter().map(|trace| scene.trace(&obstacles, trace)).collect();
        assert_eq!(answers.traces, alone);
    }
}

#[test]
fn every_instruction_set_gives_the_same_answers() {
    let (level, best) = (cluttered(3), Level::new());
    let others = [
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        best.as_sse4_2().map(Level::Sse4_2),
        #[cfg(target_arch = "x86_64")]
        best.as_avx2().map(Level::Avx2),
    ];
    let answers_with = |instructions| {
        let mut tree = Bvh::new(level.meshes[0].triangles.clone());
        tree.instructions = instructions;
        let tree = Arc::new(tree);
        let mut scene = Scene::new(&level);
        scene.layers.sight = Arc::clone(&tree);
        scene.layers.walls = tree;
        watch(&scene)
    };
    for other in others.into_iter().flatten() {
        assert_eq!(answers_with(other), answers_with(best), "{other:?}");
    }
}
