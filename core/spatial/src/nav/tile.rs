//! One square of a navmesh. It refers to its neighbours only by side, so any mesh can hold it.

use std::{ops::Range, sync::Arc};

use glam::Vec3;
use hindbrain_model::{Aabb, Flat, Passage, Walker};
use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Gate, INDEX_BITS, NO_POLYGON, Outline, TileKey, grid::Grid, portals::Portal, span};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tile {
    pub square: Aabb,
    pub(super) polygons: Vec<Polygon>,
    pub(super) edges: Vec<Edge>,
    /// Made from the edges by [`Self::finish`].
    pub(super) portals: Vec<Portal>,
    /// Triangles that give the true height of uneven polygons.
    pub(super) relief: Arc<Vec<[Vec3; 3]>>,
    pub(super) gates: Vec<Gate>,
    /// Those that start in it.
    pub links: Vec<NavLink>,
    /// The tiles that they end in.
    pub(super) leads_to: Vec<TileKey>,
    pub(super) grid: Arc<Grid>,
    /// Each polygon in order of zone: the zone, the zone's area up to and including it, and its index.
    pub(super) by_zone: Arc<Vec<(u32, f32, u32)>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Polygon {
    /// Clockwise from above.
    pub edges: Range<u32>,
    pub portals: Range<u32>,
    /// In a dead end, the only neighbour that leads anywhere else. It is in the same tile.
    pub way_out: Option<u32>,
    /// Empty if it is level.
    pub relief: Range<u32>,
    pub gates: Range<u32>,
    pub bounds: Aabb,
    pub cost: f32,
    /// The first of the links that start here.
    pub first_link: Option<u32>,
    /// Polygons that are joined within the tile have the same one.
    pub zone: u32,
}

/// Seen from inside, `from` is on the left. An edge has one neighbour or none, so a polygon's side
/// may be several edges.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub from: Vec3,
    pub to: Vec3,
    /// The side of the tile that it is beyond, from 1 or else 0, above its index there.
    pub(super) neighbour: u32,
    /// Where its side is open, there is a fall or a hazard beyond, and not a wall.
    pub(super) ledge: bool,
    pub(super) starts_side: bool,
}

impl Edge {
    pub fn is_open(&self) -> bool {
        self.neighbour == NO_POLYGON
    }

    pub fn outward(&self) -> Vec3 {
        -(self.to - self.from).rightward().normalize_or_zero()
    }

    /// The neighbour, if that is in the same tile.
    pub(super) fn inner_neighbour(&self) -> Option<u32> {
        (self.neighbour >> INDEX_BITS == 0).then_some(self.neighbour)
    }
}

/// A one-way passage between two polygons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NavLink {
    pub passage: Passage,
    pub(super) cost: f32,
    /// Either end is `None` while it has no ground.
    pub(super) from: Option<u32>,
    pub(super) to: Option<u32>,
    pub(super) to_tile: TileKey,
    /// The next link from the same polygon.
    pub(super) next: Option<u32>,
}

impl NavLink {
    pub(super) fn new(passage: Passage, cost: f32, from: u32, to_tile: TileKey, to: u32) -> Self {
        Self { passage, cost, from: Some(from), to: Some(to), to_tile, next: None }
    }

    /// In metres of ordinary ground.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.from.is_some() && self.to.is_some()
    }

    /// Its ends and its cost, if that is far less than the distance.
    pub(super) fn shortcut(&self) -> Option<(Vec3, Vec3, f32)> {
        let Passage { from, to, .. } = self.passage;
        (self.cost < 0.5 * from.distance(to)).then_some((from, to, self.cost))
    }
}

/// One convex piece of ground, from which a tile is made.
pub(crate) struct Patch {
    pub outline: Outline,
    /// Triangles that follow the ground more closely than the outline does, if there are any.
    pub relief: Vec<[Vec3; 3]>,
    pub cost: f32,
    pub gates: Vec<Gate>,
}

impl Tile {
    /// `is_ledge` is asked of each edge that has no neighbour in the tile.
    pub fn new(
        square: Aabb,
        walker: &Walker,
        patches: Vec<Patch>,
        is_ledge: impl Fn(&Edge) -> bool,
    ) -> Self {
        /// Ground that varies by less than this is level.
        const LEVEL: f32 = 0.07;
        let (mut tile, mut relief) = (Self::empty(square), Vec::new());
        for patch in patches.into_iter().filter(|patch| patch.outline.area() > 1e-6) {
            let triangles =
                if patch.relief.is_empty() { patch.outline.fan().collect() } else { patch.relief };
            let bounds = Aabb::of(triangles.iter().flatten().copied());
            let (first_relief, first_gate) = (relief.len() as u32, tile.gates.len() as u32);
            if bounds.size().y > LEVEL {
                relief.extend(triangles);
            }
            tile.gates.extend(patch.gates);
            let like = Polygon {
                edges: 0..0,
                portals: 0..0,
                way_out: None,
                relief: first_relief..relief.len() as u32,
                gates: first_gate..tile.gates.len() as u32,
                bounds,
                cost: patch.cost,
                first_link: None,
                zone: 0,
            };
            let polygon = tile.shape(&patch.outline, like, |_| false);
            tile.polygons.push(polygon);
        }
        tile.relief = Arc::new(relief);
        tile.grid = Arc::new(Grid::new(&tile.polygons));
        tile.join(&[None; 4], walker, |_| true);
        for side in tile.edges.chunk_by_mut(|_, next| !next.starts_side) {
            let ledge = side.iter().any(|edge| edge.is_open() && is_ledge(edge));
            side.iter_mut().for_each(|edge| edge.ledge = ledge);
        }
        tile.find_zones();
        tile
    }

    fn empty(square: Aabb) -> Self {
        Self {
            square,
            polygons: Vec::new(),
            edges: Vec::new(),
            portals: Vec::new(),
            relief: Arc::default(),
            gates: Vec::new(),
            links: Vec::new(),
            leads_to: Vec::new(),
            grid: Arc::default(),
            by_zone: Arc::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    /// Adds an outline's edges, and gives a polygon that has them and is otherwise `like` this one.
    /// `is_ledge` is given the middle of each.
    pub(super) fn shape(
        &mut self,
        outline: &Outline,
        like: Polygon,
        is_ledge: impl Fn(Vec3) -> bool,
    ) -> Polygon {
        let start = self.edges.len() as u32;
        self.edges.extend(outline.sides().map(|(from, to)| Edge {
            from,
            to,
            neighbour: NO_POLYGON,
            ledge: is_ledge(from.midpoint(to)),
            starts_side: true,
        }));
        let Aabb { min, max } = Aabb::of(outline.corners().iter().copied());
        let bounds =
            Aabb { min: min.with_y(like.bounds.min.y), max: max.with_y(like.bounds.max.y) };
        Polygon { edges: start..self.edges.len() as u32, bounds, ..like }
    }

    /// A copy with only some whole zones, and the links that start in them.
    pub(super) fn keeping(&self, keeps: impl Fn(u32) -> bool, walker: &Walker) -> Self {
        let mut tile = self.clone();
        tile.polygons.retain(|polygon| keeps(polygon.zone));
        tile.links
            .retain(|link| link.from.is_some_and(|it| keeps(self.polygons[it as usize].zone)));
        if tile.polygons.len() < self.polygons.len() {
            tile.grid = Arc::new(Grid::new(&tile.polygons));
            tile.join(&[None; 4], walker, |_| true);
            tile.find_zones();
        }
        tile
    }

    #[must_use]
    pub fn with_links(&self, links: Vec<NavLink>) -> Self {
        Self { links, ..self.clone() }
    }

    fn find_zones(&mut self) {
        let mut joined = UnionFind::<u32>::new(self.polygons.len());
        for polygon in 0..self.polygons.len() as u32 {
            for neighbour in self.edges_of(polygon).iter().filter_map(Edge::inner_neighbour) {
                joined.union(polygon, neighbour);
            }
        }
        let (mut numbers, mut next) = (vec![None; self.polygons.len()], 0..);
        for (polygon, root) in self.polygons.iter_mut().zip(joined.into_labeling()) {
            polygon.zone = *numbers[root as usize].get_or_insert_with(|| next.next().unwrap_or(0));
        }
        self.weigh_zones();
    }

    pub(super) fn weigh_zones(&mut self) {
        let entry = |(index, polygon): (u32, &Polygon)| {
            (polygon.zone, self.outline_of(index).area(), index)
        };
        let mut by_zone: Vec<_> = (0..).zip(&self.polygons).map(entry).collect();
        by_zone.sort_by_key(|&(zone, ..)| zone);
        for next in 1..by_zone.len() {
            if by_zone[next].0 == by_zone[next - 1].0 {
                by_zone[next].1 += by_zone[next - 1].1;
            }
        }
        self.by_zone = Arc::new(by_zone);
    }

    pub(super) fn zone_count(&self) -> u32 {
        self.by_zone.last().map_or(0, |&(zone, ..)| zone + 1)
    }

    pub(super) fn add_link(&mut self, link: NavLink) {
        let mut polygon = link.from;
        self.links.push(link);
        self.list_link(self.links.len() - 1);
        // A link is another way out, so its polygons stop being dead ends.
        while let Some(index) = polygon {
            polygon = self.polygons[index as usize].way_out.take();
        }
    }

    fn list_link(&mut self, index: usize) {
        let link = &mut self.links[index];
        let from = link.from.map(|from| &mut self.polygons[from as usize]);
        link.next = from.and_then(|from| from.first_link.replace(index as u32));
        if let Err(at) = self.leads_to.binary_search(&link.to_tile) {
            self.leads_to.insert(at, link.to_tile);
        }
    }

    /// Works out all that follows from the edges and the links.
    pub(super) fn finish(&mut self) {
        self.leads_to.clear();
        self.polygons.iter_mut().for_each(|polygon| polygon.first_link = None);
        (0..self.links.len()).for_each(|index| self.list_link(index));
        self.find_portals();
    }

    #[inline]
    pub(super) fn edges_of(&self, polygon: u32) -> &[Edge] {
        &self.edges[span(&self.polygons[polygon as usize].edges)]
    }

    /// As it was before it was joined.
    pub(super) fn sides_of(&self, polygon: u32) -> impl Iterator<Item = Edge> + use<'_> {
        let sides = self.edges_of(polygon).chunk_by(|_, next| !next.starts_side);
        sides.map(|side| Edge { to: side[side.len() - 1].to, neighbour: NO_POLYGON, ..side[0] })
    }

    pub(super) fn outline_of(&self, polygon: u32) -> Outline {
        Outline::new(self.sides_of(polygon).map(|side| side.from))
    }

    #[inline]
    pub(super) fn gates_of(&self, polygon: u32) -> &[Gate] {
        &self.gates[span(&self.polygons[polygon as usize].gates)]
    }

    #[inline]
    pub(super) fn links_from(&self, polygon: u32) -> impl Iterator<Item = (u32, &NavLink)> {
        let first = self.polygons[polygon as usize].first_link;
        std::iter::successors(first, |&index| self.links[index as usize].next)
            .map(|index| (index, &self.links[index as usize]))
    }

    /// The polygons whose bounds overlap a box, once each and in order.
    pub(super) fn polygons_in(&self, bounds: Aabb) -> SmallVec<[u32; 32]> {
        let overlaps = |&polygon: &u32| self.polygons[polygon as usize].bounds.overlaps(bounds);
        let mut found: SmallVec<_> = self.grid.near(bounds).filter(overlaps).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
