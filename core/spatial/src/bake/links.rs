//! Finding links island by island, outwards from the spawn points.
//!
//! Easy links are added wherever they save a walk. Hard ones are tried afterwards, and only
//! towards islands that cannot be reached without them.

use std::collections::{BTreeSet, VecDeque};

use hindbrain_model::{Flaw, Level};

use super::{
    declared,
    flight::World,
    leaps,
    linker::{Difficulty, Linker},
    springs,
};
use crate::NavMesh;

/// Adds the links, and says which islands can be reached. With no seeds, all are taken to be.
pub(super) fn add_links(
    mesh: &mut NavMesh,
    level: &Level,
    world: &World,
    seeds: &[u32],
    flaws: &mut Vec<Flaw>,
    progress: &dyn Fn(f32),
) -> Vec<bool> {
    let islands = mesh.island_count();
    let mut polygons_of = vec![Vec::new(); islands];
    for polygon in 0..mesh.polygon_count() as u32 {
        polygons_of[mesh.island_of(polygon) as usize].push(polygon);
    }
    let mut reached = vec![seeds.is_empty(); islands];
    seeds.iter().for_each(|&island| reached[island as usize] = true);
    // Easy passes are queued at the front and hard ones at the back, so the easy all run first.
    let mut waiting: VecDeque<_> = (0..islands as u32)
        .filter(|&island| reached[island as usize])
        .map(|island| (island, Difficulty::Easy))
        .collect();

    let mut linker = Linker::new(mesh, world);
    let (entrances, declared_ends) =
        (springs::entrances(&linker), declared::ends(linker.mesh, world, level));
    let mut done = 0;
    while let Some((island, difficulty)) = waiting.pop_front() {
        let first_new = linker.mesh.links.len();
        linker.start_on(island, difficulty);
        if difficulty == Difficulty::Easy {
            waiting.push_back((island, Difficulty::Hard));
            for &(link, from, to) in declared_ends.get(&island).into_iter().flatten() {
                declared::add(&mut linker, link, from, to);
            }
        }
        springs::try_entrances(&mut linker, entrances.get(&island).map_or(&[], Vec::as_slice));
        for &polygon in &polygons_of[island as usize] {
            leaps::try_edges(&mut linker, polygon);
            done += 1;
            progress(done as f32 / (2 * linker.mesh.polygon_count()) as f32);
        }
        for link in &linker.mesh.links[first_new..] {
            let island = linker.mesh.island_of(link.to);
            if !std::mem::replace(&mut reached[island as usize], true) {
                waiting.push_front((island, Difficulty::Easy));
            }
        }
    }

    let used: BTreeSet<_> = mesh.links.iter().map(|link| link.passage.id).collect();
    for link in level.links.iter().filter(|link| !used.contains(&link.id)) {
        let text = format!(
            "link {} ({:?}) is unused: no body can get to it, or it does not end on safe ground",
            link.id, link.kind
        );
        flaws.push(Flaw {
            text,
            place: Some(link.trigger.map_or(link.from, |trigger| trigger.centre())),
        });
    }
    reached
}
