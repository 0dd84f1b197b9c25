//! Building the tree. A binary tree comes first, and is then gathered into nodes of eight in
//! whichever way leaves the least area, and so the fewest visits.

use fearless_simd::Level;
use glam::Vec3;
use hindbrain_model::Aabb;

use super::{
    Bvh, Facet, Node, Visit,
    pairing::facets_of,
    split::{Item, area, split},
};

/// Part of the binary tree.
struct Branch {
    bounds: Aabb,
    content: Content,
    /// The least area of nodes that it needs, given from one to eight of its parent's slots.
    costs: [f32; 8],
}

#[derive(Clone, Copy)]
enum Content {
    Facet(u32),
    Halves([u32; 2]),
}

#[derive(Default)]
struct Builder {
    branches: Vec<Branch>,
    nodes: Vec<Node>,
}

impl Bvh {
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut facets = facets_of(triangles);
        facets.sort_by_cached_key(|facet| facet.area().to_bits());
        let mut items: Vec<_> = (1..)
            .zip(&facets)
            .map(|(facet, shape)| Item { bounds: shape.bounds(), facet })
            .collect();
        facets.insert(0, Facet::NOTHING);
        facets.shrink_to_fit();

        let mut builder = Builder::default();
        let root = (!items.is_empty()).then(|| builder.add_branch(&mut items, 0));
        builder.add_node(root);
        builder.nodes.shrink_to_fit();
        Self { nodes: builder.nodes, facets, instructions: Level::new() }
    }
}

impl Builder {
    fn branch(&self, index: u32) -> &Branch {
        &self.branches[index as usize]
    }

    fn add_branch(&mut self, items: &mut [Item], depth: usize) -> u32 {
        let branch = if let &mut [Item { bounds, facet }] = items {
            Branch { bounds, content: Content::Facet(facet), costs: [0.0; 8] }
        } else {
            let middle = split(items, depth);
            let (low, high) = items.split_at_mut(middle);
            let halves = [low, high].map(|half| self.add_branch(half, depth + 1));
            let bounds = self.branch(halves[0]).bounds.union(self.branch(halves[1]).bounds);
            let mut costs = [area(bounds) + self.share(halves, 8).0; 8];
            for slots in 2..=8 {
                costs[slots - 1] = costs[0].min(self.share(halves, slots).0);
            }
            Branch { bounds, content: Content::Halves(halves), costs }
        };
        self.branches.push(branch);
        self.branches.len() as u32 - 1
    }

    /// The least cost of sharing slots between two halves, and how many the first then gets.
    fn share(&self, halves: [u32; 2], slots: usize) -> (f32, usize) {
        let [low, high] = halves.map(|half| &self.branch(half).costs);
        let ways = (1..slots).map(|first| (low[first - 1] + high[slots - first - 1], first));
        ways.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::INFINITY, 0))
    }

    /// Lists the branches that fill these slots, given that this one is opened if it can be.
    fn spread(&self, index: u32, slots: usize, children: &mut Vec<u32>) {
        let Content::Halves(halves) = self.branch(index).content else {
            return children.push(index);
        };
        let (_, first) = self.share(halves, slots);
        for (half, slots) in halves.into_iter().zip([first, slots - first]) {
            let costs = &self.branch(half).costs;
            if costs[slots - 1] < costs[0] {
                self.spread(half, slots, children);
            } else {
                children.push(half);
            }
        }
    }

    fn add_node(&mut self, branch: Option<u32>) -> usize {
        let (index, mut children) = (self.nodes.len(), Vec::new());
        // An unused slot has an inverted box, which nothing can hit.
        self.nodes.push(Node {
            sides: [[[f32::INFINITY; 8], [f32::NEG_INFINITY; 8]]; 3],
            children: [Visit::to_facet(0, 0).0; 8],
        });
        branch.into_iter().for_each(|branch| self.spread(branch, 8, &mut children));
        for (slot, child) in children.into_iter().enumerate() {
            let Branch { bounds, content, .. } = *self.branch(child);
            let visit = match content {
                Content::Facet(facet) => Visit::to_facet(facet as usize, 0),
                Content::Halves(_) => Visit::to_node(self.add_node(Some(child)), 0),
            };
            // Wide enough for the facet test's slack and for rounding in the walk.
            let bounds = bounds.grown(1e-3 + 1e-6 * bounds.min.abs().max(bounds.max.abs()));
            let node = &mut self.nodes[index];
            for (axis, [low, high]) in node.sides.iter_mut().enumerate() {
                low[slot] = bounds.min[axis];
                high[slot] = bounds.max[axis];
            }
            node.children[slot] = visit.0;
        }
        index
    }
}
