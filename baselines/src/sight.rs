//! A fight's sight rays, cast by us and by Embree.

use anyhow::{Result, ensure};
use glam::Vec3;
use hindbrain_model::{Outline, SightAnswers, SightBatch};
use hindbrain_spatial::{Obstacles, Scene, SightMemory};
use serde::Serialize;

use crate::{
    embree::{Bundle, Embree, Mode},
    timing::race,
};

/// Times are for one ray.
#[derive(Serialize)]
pub struct Sight {
    pub rays: u32,
    pub clear_fraction: f64,
    pub our_ns: f64,
    pub embree_ns: f64,
    pub embree_packet_ns: f64,
    /// Ours over `rtcOccluded1`'s.
    pub time_ratio: f64,
    pub only_we_block: u32,
    pub only_embree_blocks: u32,
}

pub fn compare(
    scene: &Scene,
    triangles: &[[Vec3; 3]],
    ticks: &[SightBatch],
    rounds: u32,
) -> Result<Sight> {
    let ticks: Vec<_> =
        ticks.iter().map(|tick| SightBatch { lines: Vec::new(), ..tick.clone() }).collect();
    let looks = || ticks.iter().flat_map(|tick| tick.looks.iter().map(move |look| (tick, look)));
    let bundles: Vec<_> = looks()
        .map(|(tick, look)| {
            let viewer = &tick.viewers[usize::from(look.viewer)];
            let outline = Outline::new(viewer, &tick.bodies[usize::from(look.body)]);
            Bundle::new(viewer.eye, &outline, look.parts)
        })
        .collect();
    let rays: u32 = looks().map(|(_, look)| look.parts.0.count_ones()).sum();
    ensure!(rays > 0, "no bot looked at anything");

    let embree = Embree::new(triangles, Mode::Fast)?;
    let (mut ours, mut theirs, mut packets) = (Vec::new(), Vec::new(), Vec::new());
    let mut look = || {
        let (mut memory, mut answers) = (SightMemory::default(), SightAnswers::default());
        ours.clear();
        for tick in &ticks {
            scene.look(&Obstacles::default(), &mut memory, tick, &mut answers, hindbrain_model::Slice::ALL);
            ours.extend(answers.looks.iter().map(|parts| parts.0));
        }
    };
    let mut cast_rays = || embree.cast_rays(&bundles, &mut theirs);
    let mut cast_packets = || embree.cast_packets(&bundles, &mut packets);
    let [our_ns, embree_ns, embree_packet_ns] =
        race(rounds, [&mut look, &mut cast_rays, &mut cast_packets])
            .map(|seconds| seconds * 1e9 / f64::from(rays));
    let clear: u32 = ours.iter().map(|clear| clear.count_ones()).sum();
    Ok(Sight {
        rays,
        clear_fraction: f64::from(clear) / f64::from(rays),
        our_ns,
        embree_ns,
        embree_packet_ns,
        time_ratio: our_ns / embree_ns,
        only_we_block: clear_only_in(&theirs, &ours),
        only_embree_blocks: clear_only_in(&ours, &theirs),
    })
}

fn clear_only_in(these: &[u8], others: &[u8]) -> u32 {
    these.iter().zip(others).map(|(this, other)| (this & !other).count_ones()).sum()
}
