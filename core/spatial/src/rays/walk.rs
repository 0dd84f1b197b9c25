//! Walking the tree with several beams at once.
//!
//! It goes breadth first, so that no step waits for the one before and their cache misses overlap.

use fearless_simd::{Simd, prelude::*, u32x8};

use super::{Beam, Node, split::MAX_DEPTH};

pub(crate) const MAX_BEAMS: usize = 64;

/// A pending test of one beam against a node or a facet.
#[derive(Clone, Copy)]
pub(super) struct Visit(pub u32);

impl Visit {
    const FACET: u32 = 1 << 31;

    pub fn to_node(index: usize, beam: usize) -> Self {
        Self((index * MAX_BEAMS + beam) as u32)
    }

    pub fn to_facet(index: usize, beam: usize) -> Self {
        Self(Self::to_node(index, beam).0 | Self::FACET)
    }

    pub fn is_to_facet(self) -> bool {
        self.0 & Self::FACET != 0
    }

    pub fn index(self) -> usize {
        (self.0 & !Self::FACET) as usize / MAX_BEAMS
    }

    pub fn beam(self) -> usize {
        self.0 as usize % MAX_BEAMS
    }
}

/// It has room for `NODES` visits to nodes, and hands over at most `FACETS` to facets at a time.
pub(super) struct Walk<const NODES: usize, const FACETS: usize> {
    /// The visits in `next..end` are still to be made.
    nodes: [u32; NODES],
    next: usize,
    end: usize,
    facets: [u32; FACETS],
}

impl<const NODES: usize, const FACETS: usize> Walk<NODES, FACETS> {
    /// From here on it goes depth first, for which the rest of the room is enough in any tree.
    const CROWDED: usize = NODES - 7 * MAX_DEPTH - 16;

    #[inline(always)]
    pub fn new() -> Self {
        Self { nodes: [0; NODES], next: 0, end: 0, facets: [0; FACETS] }
    }

    /// Sends a beam to the root.
    #[inline(always)]
    pub fn start(&mut self, beam: usize) {
        self.nodes[self.end] = Visit::to_node(0, beam).0;
        self.end += 1;
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.next == self.end
    }

    /// The next [`Visit`]s to facets whose boxes the beams touch.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, nodes: &[Node], beams: &[Beam]) -> &[u32] {
        let (mut next, mut end, mut found) = (self.next, self.end, 0);
        while next < end && found <= FACETS - 8 {
            let visit = if end < Self::CROWDED {
                next += 1;
                Visit(self.nodes[next - 1])
            } else {
                std::hint::cold_path();
                end -= 1;
                Visit(self.nodes[end])
            };
            let node = &nodes[visit.index()];
            let touched = beams[visit.beam()].touches(simd, node);
            let children = u32x8::from_slice(simd, &node.children) | visit.beam() as u32;
            let is_facet = children.simd_ge(Visit::FACET);
            let (to_nodes, to_facets) = (touched & !is_facet, touched & is_facet);
            children.compress(to_nodes).store_slice(&mut self.nodes[end..end + 8]);
            children.compress(to_facets).store_slice(&mut self.facets[found..found + 8]);
            end += to_nodes.to_bitmask().count_ones() as usize;
            found += to_facets.to_bitmask().count_ones() as usize;
        }
        self.next = next;
        self.end = end;
        &self.facets[..found]
    }
}
