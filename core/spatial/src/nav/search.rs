//! A* and Dijkstra over polygons and links.

use std::{cell::Cell, hint::select_unpredictable};

use glam::Vec3;
use hindbrain_model::LinkId;
use smallvec::SmallVec;

use super::{NavMesh, Spot, frontier::Frontier, places::Places};

/// Working memory, to be used again and again. One serves any mesh.
#[derive(Default)]
pub struct Search {
    nodes: Vec<Node>,
    generation: u32,
    open: Frontier,
    pub(super) corridor: Vec<(u32, Step)>,
    pub(crate) places: Places,
    /// What stopped the last shot that this search tried.
    pub(crate) last_blocker: Cell<u32>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    /// A node of this search with an infinite cost is on the way to the goal, but not yet reached.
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
    Portal(u32),
    Link(u32),
}

/// One search's length limit, and the links and places that it avoids.
#[derive(Clone, Copy)]
pub(crate) struct QueryFilter<'a> {
    pub max_length: f32,
    pub links: &'a [LinkId],
    pub places: &'a [Vec3],
}

impl QueryFilter<'_> {
    pub fn within(max_length: f32) -> Self {
        Self { max_length, links: &[], places: &[] }
    }

    /// What passing a place where the bot was stuck costs, in metres.
    #[inline(always)]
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

    #[inline(always)]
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
        filter: QueryFilter,
    ) -> bool {
        let estimate = Estimate::new(mesh, start.at, goal.at);
        self.restart(mesh.polygons.len());
        // The only dead end worth entering is the one that the goal is in.
        let way_out = |&polygon: &u32| mesh.polygons[polygon as usize].way_out;
        for polygon in std::iter::successors(Some(goal.polygon), way_out) {
            self.nodes[polygon as usize] =
                Node { generation: self.generation, cost: f32::INFINITY, ..Node::default() };
        }
        self.run(mesh, start, Some(&estimate), filter, |polygon, _| polygon == goal.polygon)
    }

    /// Visits polygons from the nearest outwards, until `visit` says to stop.
    pub(crate) fn flood(
        &mut self,
        mesh: &NavMesh,
        start: Spot,
        filter: QueryFilter,
        visit: impl FnMut(u32, &Node) -> bool,
    ) {
        self.restart(mesh.polygons.len());
        self.run(mesh, start, None, filter, visit);
    }

    /// How the last search got to a polygon, if it did. Only a flood enters every dead end.
    pub(crate) fn reached(&self, polygon: u32) -> Option<&Node> {
        let node = self.nodes.get(polygon as usize)?;
        (node.generation == self.generation && node.cost.is_finite()).then_some(node)
    }

    #[inline(always)]
    fn run(
        &mut self,
        mesh: &NavMesh,
        start: Spot,
        estimate: Option<&Estimate>,
        filter: QueryFilter,
        mut visit: impl FnMut(u32, &Node) -> bool,
    ) -> bool {
        let Self { nodes, generation, open, .. } = self;
        let (nodes, generation) = (nodes.as_mut_slice(), *generation);
        nodes[start.polygon as usize] = Node { generation, at: start.at, ..Node::default() };
        open.push(start.polygon, 0.0);
        while let Some(polygon) = open.pop() {
            if std::mem::replace(&mut nodes[polygon as usize].closed, true) {
                continue;
            }
            let here = nodes[polygon as usize];
            if visit(polygon, &here) {
                return true;
            }
            let ground = &mesh.polygons[polygon as usize];
            // `exit` is where this polygon is left; `extra` is the cost from there to `at`.
            let onward = |known: &Node, exit: Vec3, at: Vec3, extra: f32, step: Step| {
                let walked = here.at.distance(exit);
                let cost = here.cost + walked * ground.cost + extra + filter.toll(here.at, exit);
                let (length, left) = (
                    here.length + walked + extra,
                    estimate.map_or(0.0, |estimate| estimate.from(at)),
                );
                let is_better = (known.generation != generation) | (cost < known.cost);
                let node =
                    Node { generation, closed: false, at, cost, length, parent: polygon, step };
                (is_better & (length + left <= filter.max_length)).then_some((node, cost + left))
            };
            for (index, portal) in ground.portals.clone().zip(mesh.portals_of(polygon)) {
                let next = portal.neighbour;
                let known = &mut nodes[next as usize];
                let is_dead_end =
                    estimate.is_some() && mesh.polygons[next as usize].way_out == Some(polygon);
                if select_unpredictable(known.generation == generation, known.closed, is_dead_end) {
                    continue;
                }
                let at = portal.crossing_point(here.at, estimate.map(|estimate| estimate.goal));
                if let Some((node, priority)) = onward(known, at, at, 0.0, Step::Portal(index)) {
                    *known = node;
                    open.push(next, priority);
                }
            }
            for (index, link) in mesh.links_from(polygon) {
                let (known, passage) = (&mut nodes[link.to as usize], &link.passage);
                let is_closed = known.generation == generation && known.closed;
                if !is_closed
                    && !filter.links.contains(&passage.id)
                    && let Some((node, priority)) =
                        onward(known, passage.from, passage.to, link.cost, Step::Link(index))
                {
                    *known = node;
                    open.push(link.to, priority);
                }
            }
        }
        false
    }

    fn restart(&mut self, polygons: usize) {
        if self.generation == u32::MAX {
            self.generation = 0;
            self.nodes = Vec::new();
        }
        self.generation += 1;
        if self.nodes.len() < polygons {
            self.nodes.resize(polygons, Node::default());
        }
        self.open.clear();
    }

    /// Fills `corridor` with the steps from the start to a polygon that the last search reached.
    pub(super) fn retrace(&mut self, mut polygon: u32) {
        self.corridor.clear();
        while let Some(&Node { parent, step: step @ (Step::Portal(_) | Step::Link(_)), .. }) =
            self.reached(polygon)
        {
            self.corridor.push((polygon, step));
            polygon = parent;
        }
        self.corridor.reverse();
    }
}
