//! Finding links island by island, outwards from the spawn points.

use std::collections::VecDeque;

use glam::Vec3;
use hindbrain_model::{FIRST_FOUND_LINK, Flat, Level, LinkKind, Passage};

use super::{
    flight::{Flight, World},
    given, leaps, place, springs,
};
use crate::{NavMesh, Search, Spot, nav::Wariness};

/// Falls longer than this are likely to hurt, and are priced accordingly.
const PAINLESS_FALL_M: f32 = 7.0;

pub(super) struct Linker<'a> {
    pub mesh: &'a mut NavMesh,
    pub world: &'a World<'a>,
    search: Search,
}

/// Adds the links, and says which islands can be reached. With no seeds, all are taken to be.
pub(super) fn add_links(
    mesh: &mut NavMesh,
    level: &Level,
    world: &World,
    seeds: &[u32],
    warnings: &mut Vec<String>,
    progress: &dyn Fn(f32),
) -> Vec<bool> {
    let mut polygons_of = vec![Vec::new(); mesh.island_count()];
    for polygon in 0..mesh.polygon_count() as u32 {
        polygons_of[mesh.island_of(polygon) as usize].push(polygon);
    }
    let mut reached = vec![seeds.is_empty(); polygons_of.len()];
    seeds.iter().for_each(|&island| reached[island as usize] = true);
    let mut waiting: VecDeque<_> = (0..reached.len()).filter(|&island| reached[island]).collect();

    let mut linker = Linker { mesh, world, search: Search::default() };
    let mut entrances = springs::entrances(&linker);
    let mut unplaced = given::ends(linker.mesh, world, level);
    let mut done = 0;
    while let Some(island) = waiting.pop_front() {
        let first_new = linker.mesh.links.len();
        let is_here = |mesh: &NavMesh, spot: &Spot| mesh.island_of(spot.polygon) as usize == island;
        for (link, from, to) in
            unplaced.extract_if(.., |(_, from, _)| is_here(linker.mesh, from)).collect::<Vec<_>>()
        {
            given::add(&mut linker, link, from, to);
        }
        for entrance in entrances.remove(&(island as u32)).unwrap_or_default() {
            springs::try_entrance(&mut linker, &entrance);
        }
        for &polygon in &polygons_of[island] {
            leaps::try_edges(&mut linker, polygon);
            done += 1;
            progress(done as f32 / linker.mesh.polygon_count() as f32);
        }
        for link in &linker.mesh.links[first_new..] {
            let island = linker.mesh.island_of(link.to) as usize;
            if !std::mem::replace(&mut reached[island], true) {
                waiting.push_back(island);
            }
        }
    }

    let used: std::collections::BTreeSet<_> =
        mesh.links.iter().map(|link| link.passage.id).collect();
    for link in level.links.iter().filter(|link| !used.contains(&link.id)) {
        let at = place(link.trigger.map_or(link.from, |trigger| trigger.centre()));
        warnings.push(format!(
            "link {} ({:?}) at {at} is unused: no body can get to it, or it does not end on safe ground",
            link.id, link.kind
        ));
    }
    reached
}

impl Linker<'_> {
    /// Whether the way round, by the links so far, is so short that another would add little.
    pub fn is_short_way(&mut self, from: Spot, to: Spot, longest: f32) -> bool {
        self.search.find(self.mesh, from, to, Wariness::within(longest))
    }

    /// Where to start a run that ends at `takeoff` at `speed`, heading for `aim`.
    pub fn run_up(&self, takeoff: Spot, aim: Vec3, speed: f32) -> Spot {
        let length = speed * speed / (2.0 * self.world.walker.acceleration) + 0.3;
        let back = (takeoff.at - aim).flat().normalize_or_zero();
        let (start, _) = self.mesh.walk(takeoff, takeoff.at + back * length);
        Spot { at: self.mesh.just_inside(start), ..start }
    }

    /// Adds a passage that `flight` has proved. A jump or a drop is given its id here.
    pub fn add(&mut self, mut passage: Passage, flight: &Flight, from: Spot, to: Spot) {
        if passage.spring.is_none() {
            passage.id = FIRST_FOUND_LINK + self.mesh.links.len() as u32;
        }
        passage.seconds = flight.seconds;
        // A body in the air cannot dodge and may miss, so walking is worth a detour.
        let risk = match passage.kind {
            LinkKind::Jump => 3.0 + passage.takeoff.flat_distance(passage.to),
            _ => 1.0,
        };
        let pain = if flight.fall > PAINLESS_FALL_M { 20.0 + 2.0 * flight.fall } else { 0.0 };
        let mut cost = flight.seconds * self.world.walker.run_speed;
        if passage.kind != LinkKind::Teleporter {
            cost = cost.max(passage.from.distance(passage.to));
        }
        self.mesh.add_link(passage, from.polygon, to.polygon, cost + risk + pain);
    }
}
