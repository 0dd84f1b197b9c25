//! A* and Dijkstra over polygons and links.

use std::{
    cell::{Cell, LazyCell},
    hint::select_unpredictable,
};

use glam::Vec3;
use hindbrain_model::{Closure, LinkId};
use smallvec::SmallVec;

use super::{
    Access, INDEX_BITS, NavMesh, Spot, access::Barred, frontier::Frontier, id, index_of,
    places::Places,
};
use crate::exposure::{Exposure, Screens, Tolls};

/// Working memory, to be used again and again. One serves any mesh.
#[derive(Default)]
pub struct Search {
    nodes: Vec<Node>,
    generation: u32,
    open: Frontier,
    pub(super) corridor: Vec<Stride>,
    /// What the last search found shut, and where.
    pub(crate) shut: Vec<(Closure, Vec3)>,
    pub(crate) places: Places,
    /// What stopped the last shot that this search tried.
    pub(crate) last_blocker: Cell<u32>,
    pub(crate) screens: Screens,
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
    polygon: u32,
    pub parent: u32,
    step: Step,
}

/// From one polygon of a route to the next.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub from: u32,
    pub to: u32,
    pub step: Step,
}

/// How a polygon is entered: by which portal or link of the tile before.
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
    pub takes_links: bool,
    /// With none, every gate is open.
    pub access: Option<Access<'a>>,
    pub exposure: Option<Exposure<'a>>,
}

impl QueryFilter<'_> {
    pub fn within(max_length: f32) -> Self {
        Self {
            max_length,
            links: &[],
            places: &[],
            takes_links: true,
            access: None,
            exposure: None,
        }
    }

    fn has_tolls(&self) -> bool {
        !self.places.is_empty() || self.exposure.is_some_and(|it| !it.threats.is_empty())
    }

    /// What passing a place where the bot was stuck costs, or passing under a gun, in metres.
    #[inline(never)]
    fn toll(&self, known: &LazyCell<Tolls>, from: Vec3, to: Vec3) -> f32 {
        let passes = |place: &&Vec3| {
            hindbrain_model::nearest_on_segment(**place, from, to).distance(**place) < 1.2
        };
        self.places.iter().filter(passes).count() as f32 * 60.0
            + self
                .exposure
                .filter(|it| !it.threats.is_empty())
                .map_or(0.0, |it| it.toll(known, from, to))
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
        let mut shortcuts: SmallVec<[_; 4]> = (mesh.reach.shortcuts.iter())
            .map(|&(from, to, cost)| (from, cost + to.distance(goal)))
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
        self.restart(mesh.polygon_count());
        // The only dead end worth entering is the one that the goal is in.
        let slot = (goal.polygon >> INDEX_BITS) as usize;
        let way_out = |&polygon: &u32| Some(id(slot, mesh.polygon(polygon).way_out?));
        for polygon in std::iter::successors(Some(goal.polygon), way_out) {
            self.nodes[mesh.number_of(polygon)] =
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
        self.restart(mesh.polygon_count());
        self.run(mesh, start, None, filter, visit);
    }

    /// How the last search got to a polygon, if it did. Only a flood enters every dead end.
    pub(crate) fn reached(&self, mesh: &NavMesh, polygon: u32) -> Option<&Node> {
        let node = self.nodes.get(mesh.number_of(polygon))?;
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
        let Self { nodes, generation, open, shut, .. } = self;
        let (nodes, generation) = (nodes.as_mut_slice(), *generation);
        let (first, tolls) =
            (mesh.number_of(start.polygon), LazyCell::<Tolls>::new(Tolls::default));
        let has_tolls = filter.has_tolls();
        nodes[first] = Node { generation, at: start.at, polygon: start.polygon, ..Node::default() };
        open.push(first as u32, 0.0);
        while let Some(number) = open.pop() {
            if std::mem::replace(&mut nodes[number as usize].closed, true) {
                continue;
            }
            let here = nodes[number as usize];
            if visit(here.polygon, &here) {
                return true;
            }
            let (slot, index) = (mesh.slot(here.polygon), index_of(here.polygon));
            let ground = &slot.tile.polygons[index as usize];
            // `exit` is where this polygon is left; `extra` is the length from there to `at`.
            let onward = inline(
                #[inline(always)]
                |known: &Node, polygon, [exit, at]: [Vec3; 2], extra: f32, toll: f32, step| {
                    let walked = here.at.distance(exit);
                    let mut cost = here.cost + walked * ground.cost + extra + toll;
                    // It may take rays, which are wasted on a way that is worse already.
                    if has_tolls && (known.generation != generation || cost < known.cost) {
                        cost += filter.toll(&tolls, here.at, exit);
                    }
                    let length = here.length + walked + extra;
                    let left = estimate.map_or(0.0, |estimate| estimate.from(at));
                    let is_better = (known.generation != generation) | (cost < known.cost);
                    let parent = here.polygon;
                    let node =
                        Node { generation, closed: false, at, cost, length, polygon, parent, step };
                    (is_better & (length + left <= filter.max_length))
                        .then_some((node, cost + left))
                },
            );
            let toll_of = |next: u32| match &filter.access {
                Some(access) if !mesh.polygon(next).gates.is_empty() => {
                    access.toll(here.polygon, next)
                }
                _ => Ok(0.0),
            };
            let mut note =
                |barred: Barred, at: Vec3| shut.extend(barred.map(|closure| (closure, at)));
            for (step, portal) in ground.portals.clone().zip(slot.tile.portals_of(index)) {
                let next = slot.across(portal.neighbour);
                let number = mesh.number_of(next);
                let known = &mut nodes[number];
                let is_dead_end = estimate.is_some()
                    && portal.neighbour >> INDEX_BITS == 0
                    && slot.tile.polygons[portal.neighbour as usize].way_out == Some(index);
                if select_unpredictable(known.generation == generation, known.closed, is_dead_end) {
                    continue;
                }
                let at = portal.crossing_point(here.at, estimate.map(|estimate| estimate.goal));
                let Ok(toll) = toll_of(next).map_err(|barred| note(barred, at)) else { continue };
                if let Some((node, priority)) =
                    onward(known, next, [at; 2], 0.0, toll, Step::Portal(step))
                {
                    *known = node;
                    open.push(number as u32, priority);
                }
            }
            for (step, link) in slot.tile.links_from(index).filter(|_| filter.takes_links) {
                let Some(next) = mesh.end_of(link) else { continue };
                let (number, passage) = (mesh.number_of(next), &link.passage);
                let known = &mut nodes[number];
                if known.generation == generation && known.closed
                    || filter.links.contains(&passage.id)
                {
                    continue;
                }
                let Ok(toll) = toll_of(next).map_err(|barred| note(barred, passage.to)) else {
                    continue;
                };
                let ends = [passage.from, passage.to];
                let Some((node, priority)) =
                    onward(known, next, ends, link.cost, toll, Step::Link(step))
                else {
                    continue;
                };
                match filter.access.map_or(Ok(()), |access| access.check_link(passage)) {
                    Ok(()) => {
                        *known = node;
                        open.push(number as u32, priority);
                    }
                    Err(barred) => note(barred, passage.to),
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
        self.shut.clear();
    }

    /// Fills `corridor` with the steps from the start to a polygon that the last search reached.
    pub(super) fn retrace(&mut self, mesh: &NavMesh, mut polygon: u32) {
        self.corridor.clear();
        while let Some(&Node { parent, step: step @ (Step::Portal(_) | Step::Link(_)), .. }) =
            self.reached(mesh, polygon)
        {
            self.corridor.push(Stride { from: parent, to: polygon, step });
            polygon = parent;
        }
        self.corridor.reverse();
    }
}

/// An attribute may stand on a closure only where that is an argument.
fn inline<F: Fn(&Node, u32, [Vec3; 2], f32, f32, Step) -> Option<(Node, f32)>>(closure: F) -> F {
    closure
}
