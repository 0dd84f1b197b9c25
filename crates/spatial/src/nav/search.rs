//! A* and Dijkstra over polygons and links.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec3;
use hindbrain_model::{Flat, LinkId};
use smallvec::SmallVec;

use super::{Edge, NavMesh, Spot};

/// Working memory, to be used again and again. One serves any mesh.
#[derive(Default)]
pub struct Search {
    nodes: Vec<Node>,
    generation: u32,
    /// The estimate's bits, which order as it does, and the polygon.
    open: BinaryHeap<Reverse<u64>>,
    pub(super) corridor: Vec<(u32, Step)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    generation: u32,
    closed: bool,
    /// Where the polygon is entered.
    pub at: Vec3,
    pub cost: f32,
    pub length: f32,
    parent: u32,
    step: Step,
}

/// How a polygon is entered.
#[derive(Clone, Copy, Default)]
pub(super) enum Step {
    #[default]
    Start,
    Edge(u32),
    Link(u32),
}

/// What one search keeps away from.
#[derive(Clone, Copy)]
pub(crate) struct Wariness<'a> {
    pub max_length: f32,
    pub links: &'a [LinkId],
    pub places: &'a [Vec3],
}

impl Wariness<'_> {
    pub fn within(max_length: f32) -> Self {
        Self { max_length, links: &[], places: &[] }
    }

    /// What passing a place where the bot was stuck costs, in metres.
    fn toll(&self, from: Vec3, to: Vec3) -> f32 {
        let passes = |place: &&Vec3| {
            hindbrain_model::nearest_on_segment(**place, from, to).distance(**place) < 1.2
        };
        self.places.iter().filter(passes).count() as f32 * 60.0
    }
}

/// Straight-line distance to the goal, or less by way of a teleporter.
struct Estimate {
    goal: Vec3,
    /// Where each starts, and the least that is left from there.
    shortcuts: SmallVec<[(Vec3, f32); 4]>,
}

impl Estimate {
    fn new(mesh: &NavMesh, start: Vec3, goal: Vec3) -> Self {
        let links = mesh.teleporters.iter().map(|&link| &mesh.links[link as usize]);
        let mut shortcuts: SmallVec<[_; 4]> = links
            .map(|link| (link.passage.from, link.cost + link.passage.to.distance(goal)))
            .filter(|&(entrance, left)| {
                left < entrance.distance(goal).min(2.0 * start.distance(goal))
            })
            .collect();
        shortcuts
            .sort_by(|a, b| (a.0.distance(start) + a.1).total_cmp(&(b.0.distance(start) + b.1)));
        shortcuts.truncate(4);
        Self { goal, shortcuts }
    }

    #[inline]
    fn from(&self, at: Vec3) -> f32 {
        self.shortcuts.iter().fold(at.distance(self.goal), |least, (entrance, left)| {
            least.min(at.distance(*entrance) + left)
        })
    }
}

impl Search {
    /// Whether there is a way. If so, [`NavMesh::route`] then gives it.
    pub(crate) fn find(
        &mut self,
        mesh: &NavMesh,
        start: Spot,
        goal: Spot,
        wariness: Wariness,
    ) -> bool {
        let estimate = Estimate::new(mesh, start.at, goal.at);
        self.run(mesh, start, Some(&estimate), wariness, |polygon, _| polygon == goal.polygon)
    }

    /// Visits polygons from the nearest outwards, until `visit` says to stop.
    pub(crate) fn flood(
        &mut self,
        mesh: &NavMesh,
        start: Spot,
        wariness: Wariness,
        visit: impl FnMut(u32, &Node) -> bool,
    ) {
        self.run(mesh, start, None, wariness, visit);
    }

    /// How the last search got to a polygon, if it did.
    pub(crate) fn reached(&self, polygon: u32) -> Option<&Node> {
        self.nodes.get(polygon as usize).filter(|node| node.generation == self.generation)
    }

    #[inline]
    fn run(
        &mut self,
        mesh: &NavMesh,
        start: Spot,
        estimate: Option<&Estimate>,
        wariness: Wariness,
        mut visit: impl FnMut(u32, &Node) -> bool,
    ) -> bool {
        self.restart(mesh.polygons.len());
        self.offer(start.polygon, Node { at: start.at, ..Node::default() }, 0.0);
        while let Some(Reverse(key)) = self.open.pop() {
            let polygon = key as u32;
            if std::mem::replace(&mut self.nodes[polygon as usize].closed, true) {
                continue;
            }
            let here = self.nodes[polygon as usize];
            if visit(polygon, &here) {
                return true;
            }
            let ground = &mesh.polygons[polygon as usize];
            // `exit` is where this polygon is left; `extra` is the cost from there to `at`.
            let consider =
                |search: &mut Self, next: u32, exit: Vec3, at: Vec3, extra: f32, step: Step| {
                    let walked = here.at.distance(exit);
                    let cost =
                        here.cost + walked * ground.cost + extra + wariness.toll(here.at, exit);
                    if search.reached(next).is_some_and(|known| known.cost <= cost) {
                        return;
                    }
                    let (length, left) = (
                        here.length + walked + extra,
                        estimate.map_or(0.0, |estimate| estimate.from(at)),
                    );
                    if length + left <= wariness.max_length {
                        search.offer(
                            next,
                            Node { at, cost, length, parent: polygon, step, ..Node::default() },
                            cost + left,
                        );
                    }
                };
            for (index, edge) in ground.edges.clone().zip(mesh.edges_of(polygon)) {
                if !edge.is_open() && !self.is_closed(edge.neighbour) {
                    let at = crossing_point(edge, here.at, estimate.map(|estimate| estimate.goal));
                    consider(self, edge.neighbour, at, at, 0.0, Step::Edge(index));
                }
            }
            for (index, link) in mesh.links_from(polygon) {
                if !self.is_closed(link.to) && !wariness.links.contains(&link.passage.id) {
                    consider(
                        self,
                        link.to,
                        link.passage.from,
                        link.passage.to,
                        link.cost,
                        Step::Link(index),
                    );
                }
            }
        }
        false
    }

    fn restart(&mut self, polygons: usize) {
        if self.generation == u32::MAX {
            (self.generation, self.nodes) = (0, Vec::new());
        }
        self.generation += 1;
        if self.nodes.len() < polygons {
            self.nodes.resize(polygons, Node::default());
        }
        self.open.clear();
    }

    #[inline]
    fn is_closed(&self, polygon: u32) -> bool {
        self.reached(polygon).is_some_and(|node| node.closed)
    }

    #[inline]
    fn offer(&mut self, polygon: u32, node: Node, priority: f32) {
        self.nodes[polygon as usize] = Node { generation: self.generation, ..node };
        self.open.push(Reverse(u64::from(priority.to_bits()) << 32 | u64::from(polygon)));
    }

    /// Fills `corridor` with the steps from the start to a polygon that the last search reached.
    pub(super) fn retrace(&mut self, mut polygon: u32) {
        self.corridor.clear();
        while let Some(&Node { parent, step: step @ (Step::Edge(_) | Step::Link(_)), .. }) =
            self.reached(polygon)
        {
            self.corridor.push((polygon, step));
            polygon = parent;
        }
        self.corridor.reverse();
    }
}

/// Where a walk from `from` would best cross an edge. Taking its middle instead would favour
/// corridors of small polygons over shorter ones across large polygons.
#[inline]
fn crossing_point(edge: &Edge, from: Vec3, goal: Option<Vec3>) -> Vec3 {
    let side = edge.to - edge.from;
    let along = |point: Vec3| (point - edge.from).dot(side.flat());
    let off = |point: Vec3| side.flat_cross(point - edge.from).abs();
    // Whichever side the goal is on, the shortest way divides in proportion to the distances.
    let best = goal.map_or(along(from), |goal| {
        along(from) + (along(goal) - along(from)) * off(from) / (off(from) + off(goal)).max(1e-9)
    });
    edge.from + side * (best / side.flat().length_squared().max(1e-9)).clamp(0.05, 0.95)
}
