//! What can be reached from where.
//!
//! An *island* is ground joined by walking. Links go one way, so islands form *regions*, within
//! which everywhere reaches everywhere. A region's *home* is the most important one that it can
//! reach. Going somewhere with another home is a one-way trip into a dead end.
//!
//! Every gate is taken to be open, so a search has the last word.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{KeyedRandom, LinkKind, Passage};
use petgraph::{algo::kosaraju_scc, graph::DiGraph, unionfind::UnionFind};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Gate, NavMesh, Spot, id};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Reach {
    /// For each zone of each tile.
    pub island_of: Vec<u32>,
    /// The ends and the cost of each link that is far quicker than walking.
    pub shortcuts: Vec<(Vec3, Vec3, f32)>,
    /// One ride to each dock.
    landings: Vec<Passage>,
    /// Whether any door may fail to open.
    has_locks: bool,
    islands: Vec<Island>,
    regions: Vec<Region>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Island {
    region: u32,
    area: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Region {
    /// The regions that one link leads to. All have lower numbers.
    onward: Vec<u32>,
    home: u32,
    spawns: u32,
    /// Each zone's slot and number, with the region's area up to and including it.
    zones: SmallVec<[(u32, u32, f32); 1]>,
}

impl Region {
    fn area(&self) -> f32 {
        self.zones.last().map_or(0.0, |&(.., area)| area)
    }
}

impl NavMesh {
    pub(crate) fn find_reach(&mut self) {
        let count = self.slots.last().map_or(0, |last| last.first_zone + last.tile.zone_count());
        let mut joined = UnionFind::<u32>::new(count as usize);
        for polygon in self.polygons() {
            for neighbour in self.neighbours_of(polygon).flatten() {
                joined.union(self.zone_of(polygon), self.zone_of(neighbour));
            }
        }
        let mut graph = DiGraph::<(), ()>::new();
        let mut numbers = vec![None; count as usize];
        let island_of: Vec<_> = (joined.into_labeling().into_iter())
            .map(|root| *numbers[root as usize].get_or_insert_with(|| graph.add_node(())))
            .collect();
        for ends in self.link_ends() {
            let [from, to] = ends.map(|polygon| island_of[self.zone_of(polygon) as usize]);
            graph.add_edge(from, to, ());
        }

        // Each group comes after all those that it leads to.
        let groups = kosaraju_scc(&graph);
        let mut islands = vec![Island::default(); graph.node_count()];
        for (region, group) in (0..).zip(&groups) {
            group.iter().for_each(|island| islands[island.index()].region = region);
        }
        let island_of = island_of.into_iter().map(|island| island.index() as u32).collect();
        // A dock outlasts its rides, for whoever is aboard when the other end goes.
        let mut landings = self.reach.landings.clone();
        for ride in self.links().map(|link| &link.passage).filter(|it| it.kind == LinkKind::Ride) {
            if landings.iter().all(|known| known.to != ride.to) {
                landings.push(ride.clone());
            }
        }
        let is_lock =
            |gate: &Gate| matches!(gate, Gate::Door(it) if !it.automatic || it.team.is_some());
        self.reach = Arc::new(Reach {
            island_of,
            shortcuts: self.links().filter_map(|link| link.shortcut()).collect(),
            landings,
            has_locks: self.slots.iter().flat_map(|slot| &slot.tile.gates).any(is_lock),
            islands,
            regions: Vec::new(),
        });
        self.weigh_regions(groups.len());
    }

    #[inline]
    fn zone_of(&self, polygon: u32) -> u32 {
        self.slot(polygon).first_zone + self.polygon(polygon).zone
    }

    pub(crate) fn link_ends(&self) -> impl Iterator<Item = [u32; 2]> {
        self.slots.iter().enumerate().flat_map(move |(number, slot)| {
            let links = slot.tile.links.iter();
            links.filter_map(move |link| Some([id(number, link.from?), self.end_of(link)?]))
        })
    }

    fn weigh_regions(&mut self, count: usize) {
        let (mut regions, reach) = (vec![Region::default(); count], Arc::make_mut(&mut self.reach));
        for (number, slot) in (0..).zip(&self.slots) {
            for polygons in slot.tile.by_zone.chunk_by(|a, b| a.0 == b.0) {
                let (zone, area, _) = polygons[polygons.len() - 1];
                let island =
                    &mut reach.islands[reach.island_of[(slot.first_zone + zone) as usize] as usize];
                island.area += area;
                let region = &mut regions[island.region as usize];
                region.zones.push((number, zone, region.area() + area));
            }
        }
        for spawn in self.spawns.iter().filter_map(|&spawn| self.locate(spawn, 1.0)) {
            regions[self.region_of(spawn.polygon) as usize].spawns += 1;
        }
        for ends in self.link_ends() {
            let [from, to] = ends.map(|polygon| self.region_of(polygon));
            if from != to && !regions[from as usize].onward.contains(&to) {
                regions[from as usize].onward.push(to);
            }
        }
        for index in 0..regions.len() {
            // A spawn room drops into the arena, so spawns alone would mislead; so would area
            // alone, where a wide pit lies under it.
            let importance = |&region: &u32| {
                let region: &Region = &regions[region as usize];
                region.area() * (0.02 + region.spawns as f32)
            };
            let homes = regions[index].onward.iter().map(|&onward| regions[onward as usize].home);
            let home =
                homes.chain([index as u32]).max_by(|a, b| importance(a).total_cmp(&importance(b)));
            regions[index].home = home.unwrap_or_default();
        }
        Arc::make_mut(&mut self.reach).regions = regions;
    }

    pub(crate) fn has_locks(&self) -> bool {
        self.reach.has_locks
    }

    pub(crate) fn landings(&self) -> &[Passage] {
        &self.reach.landings
    }

    pub fn island_count(&self) -> usize {
        self.reach.islands.len()
    }

    pub fn island_of(&self, polygon: u32) -> u32 {
        self.reach.island_of[self.zone_of(polygon) as usize]
    }

    /// In square metres.
    pub fn island_area(&self, island: u32) -> f32 {
        self.reach.islands[island as usize].area
    }

    /// Polygons with the same region can all reach each other.
    #[inline]
    pub fn region_of(&self, polygon: u32) -> u32 {
        self.reach.islands[self.island_of(polygon) as usize].region
    }

    pub(crate) fn home_of(&self, polygon: u32) -> u32 {
        self.reach.regions[self.region_of(polygon) as usize].home
    }

    /// A test of whether a polygon can be reached from `start`, and left again unless `may_strand`.
    pub fn reachable_from(&self, start: u32, may_strand: bool) -> impl Fn(u32) -> bool {
        let own = self.region_of(start);
        let mut others =
            SmallVec::<[u32; 32]>::from_slice(&self.reach.regions[own as usize].onward);
        let mut next = 0;
        while let Some(&region) = others.get(next) {
            for onward in &self.reach.regions[region as usize].onward {
                if !others.contains(onward) {
                    others.push(*onward);
                }
            }
            next += 1;
        }
        others.retain(|&mut region| {
            may_strand || self.reach.regions[region as usize].home == self.home_of(start)
        });
        move |polygon| self.region_of(polygon) == own || others.contains(&self.region_of(polygon))
    }

    /// Any point of a region, each as likely as another.
    pub fn random_spot(&self, region: u32, mut random: KeyedRandom) -> Option<Spot> {
        let region = self.reach.regions.get(region as usize)?;
        let wanted = random.roll().unit() * region.area();
        let found = region.zones.partition_point(|&(.., area)| area < wanted);
        let &(slot, zone, _) = region.zones.get(found)?;
        let wanted = wanted - found.checked_sub(1).map_or(0.0, |before| region.zones[before].2);
        let tile = &self.slots[slot as usize].tile;
        let polygons = &tile.by_zone[..tile.by_zone.partition_point(|entry| entry.0 <= zone)];
        let found =
            polygons.partition_point(|&(its_zone, area, _)| its_zone < zone || area < wanted);
        let &(.., index) = polygons.get(found).or(polygons.last())?;
        Some(self.spot_on(id(slot as usize, index), tile.outline_of(index).random_point(random)?))
    }
}
