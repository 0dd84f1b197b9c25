//! Finding links island by island, outwards from the spawn points.
//!
//! Easy links are added wherever they save a walk. Hard ones are tried afterwards, and only
//! towards islands that cannot be reached without them.

use std::collections::{BTreeSet, VecDeque};

use hindbrain_model::{Flaw, Link, LinkId, Mover};

use super::{
    declared,
    flight::World,
    leaps,
    linker::{Difficulty, Linker},
    rides, springs, swims,
};
use crate::{NavMesh, nav::Gate, scene::MoverShape};

/// What to find links for.
#[derive(Default)]
pub(super) struct Work<'a> {
    /// Whose edges to leap and dive from.
    pub polygons: Vec<u32>,
    pub links: Vec<&'a Link>,
    pub movers: Vec<(&'a Mover, &'a MoverShape)>,
    /// Of the links that are found.
    pub first_id: LinkId,
}

/// Adds the links, and says which islands can be reached. With no seeds, all are taken to be.
pub(super) fn add_links(
    mesh: &mut NavMesh,
    world: &World,
    work: &Work,
    seeds: &[u32],
    progress: &dyn Fn(f32),
) -> Vec<bool> {
    let islands = mesh.island_count();
    let mut polygons_of = vec![Vec::new(); islands];
    for &polygon in &work.polygons {
        polygons_of[mesh.island_of(polygon) as usize].push(polygon);
    }
    let mut reached = vec![seeds.is_empty(); islands];
    seeds.iter().for_each(|&island| reached[island as usize] = true);
    // Easy passes are queued at the front and hard ones at the back, so the easy all run first.
    let mut waiting: VecDeque<_> = (0..islands as u32)
        .filter(|&island| reached[island as usize])
        .map(|island| (island, Difficulty::Easy))
        .collect();

    let mut linker = Linker::new(mesh, world, work.first_id);
    let entrances = springs::entrances(&linker, &work.links);
    let declared_ends = declared::ends(linker.mesh, world, &work.links);
    let rides = rides::find(linker.mesh, world, &work.movers);
    let mut done = 0;
    while let Some((island, difficulty)) = waiting.pop_front() {
        let (polygons, entrances) = (&polygons_of[island as usize], entrances.get(&island));
        if difficulty == Difficulty::Hard && polygons.is_empty() && entrances.is_none() {
            continue;
        }
        linker.start_on(island, difficulty);
        if difficulty == Difficulty::Easy {
            waiting.push_back((island, Difficulty::Hard));
            for &(link, from, to) in declared_ends.get(&island).into_iter().flatten() {
                declared::add(&mut linker, link, from, to);
            }
            rides.get(&island).into_iter().flatten().for_each(|ride| ride.add(&mut linker));
            swims::try_shores(&mut linker, polygons);
        }
        springs::try_entrances(&mut linker, entrances.map_or(&[], Vec::as_slice));
        for &polygon in polygons {
            if linker.mesh.gates_of(polygon).iter().all(|it| it.is_plain() || *it == Gate::Ledge) {
                leaps::try_edges(&mut linker, polygon);
            }
            done += 1;
            progress(done as f32 / (2 * work.polygons.len()) as f32);
        }
        for island in std::mem::take(&mut linker.arrivals) {
            if !std::mem::replace(&mut reached[island as usize], true) {
                waiting.push_front((island, Difficulty::Easy));
            }
        }
    }
    reached
}

/// Those of some declared links that a mesh lacks.
pub(super) fn unused<'a>(mesh: &NavMesh, links: &[&'a Link]) -> impl Iterator<Item = &'a Link> {
    let used: BTreeSet<_> = mesh.links().map(|link| link.passage.id).collect();
    links.iter().copied().filter(move |link| !used.contains(&link.id))
}

pub(super) fn flaw_of(unused: &Link) -> Flaw {
    let text = format!(
        "link {} ({:?}) is unused: no body can get to it, or it does not end on safe ground",
        unused.id, unused.kind
    );
    Flaw { text, place: Some(unused.trigger.map_or(unused.from, |trigger| trigger.centre())) }
}
