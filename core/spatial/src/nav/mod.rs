//! The navmesh: convex polygons that cover everywhere the middle of one body may stand.

mod carve;
mod frontier;
mod funnel;
mod grid;
mod join;
mod locate;
mod outline;
mod places;
mod portals;
mod reach;
mod search;
mod walk;

use std::{ops::Range, sync::Arc};

use glam::Vec3;
use hindbrain_model::{Aabb, Flat, Passage, Walker};
use serde::{Deserialize, Serialize};

pub use carve::Closures;
use grid::Grid;
pub use locate::Spot;
pub(crate) use outline::Outline;
use portals::Portal;
use reach::Reach;
pub(crate) use search::QueryFilter;
pub use search::Search;

pub(crate) const NO_POLYGON: u32 = u32::MAX;

#[derive(Clone, Serialize, Deserialize)]
pub struct NavMesh {
    pub(crate) walker: Walker,
    pub(crate) polygons: Vec<Polygon>,
    pub(crate) edges: Vec<Edge>,
    /// Made from the edges by [`Self::find_reach`].
    portals: Vec<Portal>,
    /// Triangles that give the true height of uneven polygons.
    relief: Arc<Vec<[Vec3; 3]>>,
    pub(crate) links: Vec<NavLink>,
    teleporters: Vec<u32>,
    /// Where bodies enter the level.
    pub(crate) spawns: Vec<Vec3>,
    grid: Grid,
    pub(crate) reach: Reach,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Polygon {
    /// Clockwise from above. Empty once the polygon has been carved up.
    pub edges: Range<u32>,
    portals: Range<u32>,
    /// In a dead end, the only neighbour that leads anywhere else.
    way_out: Option<u32>,
    /// Empty if it is level.
    relief: Range<u32>,
    pub bounds: Aabb,
    pub cost: f32,
    /// The first of the links that start here.
    pub first_link: Option<u32>,
}

/// Seen from inside, `from` is on the left. An edge has one neighbour or none.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub from: Vec3,
    pub to: Vec3,
    pub neighbour: u32,
    /// Beyond it is a fall or a hazard, not a wall.
    pub ledge: bool,
}

impl Edge {
    pub fn is_open(&self) -> bool {
        self.neighbour == NO_POLYGON
    }

    pub fn outward(&self) -> Vec3 {
        -(self.to - self.from).rightward().normalize_or_zero()
    }
}

/// A one-way passage between two polygons.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NavLink {
    pub passage: Passage,
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) cost: f32,
    /// The next link from the same polygon.
    next: Option<u32>,
}

impl NavLink {
    /// In metres of ordinary ground.
    pub fn cost(&self) -> f32 {
        self.cost
    }
}

/// One convex piece of ground, from which a mesh is made.
pub(crate) struct Patch {
    pub outline: Outline,
    /// Triangles that follow the ground more closely than the outline does, if there are any.
    pub relief: Vec<[Vec3; 3]>,
    pub cost: f32,
}

impl NavMesh {
    pub(crate) fn new(walker: Walker, patches: impl IntoIterator<Item = Patch>) -> Self {
        /// Ground that varies by less than this is level.
        const LEVEL: f32 = 0.07;
        let mut mesh = Self {
            walker,
            polygons: Vec::new(),
            edges: Vec::new(),
            portals: Vec::new(),
            relief: Arc::default(),
            links: Vec::new(),
            teleporters: Vec::new(),
            spawns: Vec::new(),
            grid: Grid::default(),
            reach: Reach::default(),
        };
        let mut relief = Vec::new();
        for patch in patches.into_iter().filter(|patch| patch.outline.area() > 1e-6) {
            let triangles =
                if patch.relief.is_empty() { patch.outline.fan().collect() } else { patch.relief };
            let heights = Aabb::of(triangles.iter().flatten().copied());
            let start = relief.len() as u32;
            if heights.size().y > LEVEL {
                relief.extend(triangles);
            }
            mesh.add_polygon(&patch.outline, start..relief.len() as u32, heights, patch.cost);
        }
        mesh.relief = Arc::new(relief);
        mesh.grid = Grid::new(&mesh.polygons);
        mesh.join(0..mesh.polygons.len() as u32);
        mesh.find_reach();
        mesh
    }

    /// `heights` is any box that spans the polygon's heights.
    fn add_polygon(&mut self, outline: &Outline, relief: Range<u32>, heights: Aabb, cost: f32) {
        let start = self.edges.len() as u32;
        self.edges.extend(outline.sides().map(|(from, to)| Edge {
            from,
            to,
            neighbour: NO_POLYGON,
            ledge: false,
        }));
        let mut bounds = Aabb::of(outline.corners().iter().copied());
        bounds.min.y = heights.min.y;
        bounds.max.y = heights.max.y;
        self.polygons.push(Polygon {
            edges: start..self.edges.len() as u32,
            portals: 0..0,
            way_out: None,
            relief,
            bounds,
            cost,
            first_link: None,
        });
    }

    /// Call [`Self::find_reach`] once all are added.
    pub(crate) fn add_link(&mut self, passage: Passage, from: u32, to: u32, cost: f32) {
        let index = self.links.len() as u32;
        let next = self.polygons[from as usize].first_link.replace(index);
        self.links.push(NavLink { passage, from, to, cost, next });
        if cost < 0.5 * passage.from.distance(passage.to) {
            self.teleporters.push(index);
        }
        // A link is another way out, so its polygons stop being dead ends.
        let mut polygon = from;
        while let Some(next) = self.polygons[polygon as usize].way_out.take() {
            polygon = next;
        }
    }

    /// Removes every link, and returns them.
    fn take_links(&mut self) -> Vec<NavLink> {
        self.teleporters.clear();
        for polygon in &mut self.polygons {
            polygon.first_link = None;
            polygon.way_out = None;
        }
        std::mem::take(&mut self.links)
    }

    /// Removes whole islands.
    pub(crate) fn retain_islands(&mut self, keep: &[bool]) {
        let links = self.take_links();
        let (polygons, edges) =
            (std::mem::take(&mut self.polygons), std::mem::take(&mut self.edges));
        let mut renumbered = vec![NO_POLYGON; polygons.len()];
        for (index, mut polygon) in polygons.into_iter().enumerate() {
            if keep[self.island_of(index as u32) as usize] {
                renumbered[index] = self.polygons.len() as u32;
                let start = self.edges.len() as u32;
                self.edges.extend(&edges[span(&polygon.edges)]);
                polygon.edges = start..self.edges.len() as u32;
                self.polygons.push(polygon);
            }
        }
        for edge in self.edges.iter_mut().filter(|edge| !edge.is_open()) {
            edge.neighbour = renumbered[edge.neighbour as usize];
        }
        for link in links {
            let (from, to) = (renumbered[link.from as usize], renumbered[link.to as usize]);
            if from != NO_POLYGON && to != NO_POLYGON {
                self.add_link(link.passage, from, to, link.cost);
            }
        }
        self.grid = Grid::new(&self.polygons);
        self.find_reach();
    }

    pub fn walker(&self) -> &Walker {
        &self.walker
    }

    pub fn polygon_count(&self) -> usize {
        self.polygons.len()
    }

    pub fn links(&self) -> &[NavLink] {
        &self.links
    }

    /// What a metre of a polygon costs, in metres of ordinary ground.
    pub fn cost_of(&self, polygon: u32) -> f32 {
        self.polygons[polygon as usize].cost
    }

    /// A polygon's corners, clockwise from above.
    pub fn corners_of(&self, polygon: u32) -> impl Iterator<Item = Vec3> {
        self.edges_of(polygon).iter().map(|edge| edge.from)
    }

    /// The polygon across each of its edges, in the order of its corners.
    pub fn neighbours_of(&self, polygon: u32) -> impl Iterator<Item = Option<u32>> {
        self.edges_of(polygon).iter().map(|edge| (!edge.is_open()).then_some(edge.neighbour))
    }

    #[inline]
    pub(crate) fn edges_of(&self, polygon: u32) -> &[Edge] {
        &self.edges[span(&self.polygons[polygon as usize].edges)]
    }

    pub(crate) fn outline_of(&self, polygon: u32) -> Outline {
        Outline::new(self.corners_of(polygon))
    }

    pub(crate) fn centre_of(&self, polygon: u32) -> Spot {
        let sum: Vec3 = self.corners_of(polygon).sum();
        self.spot_on(polygon, sum / self.edges_of(polygon).len().max(1) as f32)
    }

    #[inline]
    fn links_from(&self, polygon: u32) -> impl Iterator<Item = (u32, &NavLink)> {
        std::iter::successors(self.polygons[polygon as usize].first_link, |&index| {
            self.links[index as usize].next
        })
        .map(|index| (index, &self.links[index as usize]))
    }
}

#[inline]
fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
