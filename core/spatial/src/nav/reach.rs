//! What can be reached from where.
//!
//! An *island* is ground joined by walking. Links go one way, so islands form *regions*, within
//! which everywhere reaches everywhere. A region's *home* is the most important one that it can
//! reach. Going somewhere with another home is a one-way trip into a dead end.

use hindbrain_model::KeyedRandom;
use petgraph::{algo::kosaraju_scc, graph::DiGraph, unionfind::UnionFind};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{NavMesh, Spot};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Reach {
    island_of: Vec<u32>,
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
    /// Each polygon, with the region's area up to and including it.
    polygons: Vec<(u32, f32)>,
}

impl Region {
    fn area(&self) -> f32 {
        self.polygons.last().map_or(0.0, |&(_, area)| area)
    }
}

impl NavMesh {
    pub(crate) fn find_reach(&mut self) {
        self.find_portals();
        let count = self.polygons.len() as u32;
        let mut joined = UnionFind::<u32>::new(count as usize);
        for polygon in 0..count {
            for neighbour in self.neighbours_of(polygon).flatten() {
                joined.union(polygon, neighbour);
            }
        }
        let mut graph = DiGraph::<(), ()>::new();
        let mut numbers = vec![None; count as usize];
        let island_of: Vec<_> = (joined.into_labeling().into_iter())
            .map(|root| *numbers[root as usize].get_or_insert_with(|| graph.add_node(())))
            .collect();
        for link in &self.links {
            graph.add_edge(island_of[link.from as usize], island_of[link.to as usize], ());
        }

        // Each group comes after all those that it leads to.
        let groups = kosaraju_scc(&graph);
        let mut islands = vec![Island::default(); graph.node_count()];
        for (region, group) in (0..).zip(&groups) {
            group.iter().for_each(|island| islands[island.index()].region = region);
        }
        let island_of = island_of.into_iter().map(|island| island.index() as u32).collect();
        self.reach = Reach { island_of, islands, regions: vec![Region::default(); groups.len()] };
        self.weigh_regions();
    }

    fn weigh_regions(&mut self) {
        let mut regions = std::mem::take(&mut self.reach.regions);
        for polygon in 0..self.polygons.len() as u32 {
            let area = self.outline_of(polygon).area();
            let region = &mut regions[self.region_of(polygon) as usize];
            region.polygons.push((polygon, region.area() + area));
            self.reach.islands[self.reach.island_of[polygon as usize] as usize].area += area;
        }
        for spawn in self.spawns.iter().filter_map(|&spawn| self.locate(spawn, 1.0)) {
            regions[self.region_of(spawn.polygon) as usize].spawns += 1;
        }
        for link in &self.links {
            let (from, to) = (self.region_of(link.from), self.region_of(link.to));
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
        self.reach.regions = regions;
    }

    pub fn island_count(&self) -> usize {
        self.reach.islands.len()
    }

    pub fn island_of(&self, polygon: u32) -> u32 {
        self.reach.island_of[polygon as usize]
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
        let &(polygon, _) =
            region.polygons.get(region.polygons.partition_point(|&(_, area)| area < wanted))?;
        Some(self.spot_on(polygon, self.outline_of(polygon).random_point(random)?))
    }
}
