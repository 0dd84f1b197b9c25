//! Building the tree, by the surface area heuristic.

use fearless_simd::Level;
use glam::Vec3;
use hindbrain_model::Aabb;

use super::{Bvh, Child, Node, triangle::Triangle};

const LEAF_SIZE: usize = 3;
const BINS: usize = 16;
/// From this depth on runs are simply halved, which bounds the depth on any input.
const HALVING_DEPTH: usize = 14;
pub(super) const MAX_DEPTH: usize = HALVING_DEPTH + 12;

#[derive(Clone, Copy)]
struct Item {
    bounds: Aabb,
    triangle: u32,
}

/// A stretch of the items, and its bounds.
#[derive(Clone, Copy)]
struct Run {
    start: usize,
    end: usize,
    bounds: Aabb,
}

impl Run {
    fn new(items: &[Item], start: usize, end: usize) -> Self {
        Self {
            start,
            end,
            bounds: items[start..end]
                .iter()
                .fold(Aabb::EMPTY, |bounds, item| bounds.union(item.bounds)),
        }
    }

    fn len(&self) -> usize {
        self.end - self.start
    }
}

impl Bvh {
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let triangles: Vec<_> = triangles.into_iter().filter_map(Triangle::new).collect();
        let mut items: Vec<_> = (0..)
            .zip(&triangles)
            .map(|(index, triangle)| Item { bounds: Aabb::of(triangle.corners), triangle: index })
            .collect();
        let mut nodes = Vec::new();
        let all = Run::new(&items, 0, items.len());
        add_node(&mut nodes, &mut items, all, 0);
        let triangles = items.iter().map(|item| triangles[item.triangle as usize]).collect();
        Self { nodes, triangles, instructions: Level::new() }
    }
}

fn add_node(nodes: &mut Vec<Node>, items: &mut [Item], run: Run, depth: usize) -> usize {
    let halving = depth >= HALVING_DEPTH;
    let weight = |run: &Run| if halving { run.len() as f32 } else { area(run.bounds) };
    let mut runs = if run.len() == 0 { Vec::new() } else { vec![run] };
    while runs.len() < 8 {
        let splittable = (0..runs.len()).filter(|&index| runs[index].len() > LEAF_SIZE);
        let Some(heaviest) =
            splittable.max_by(|&a, &b| weight(&runs[a]).total_cmp(&weight(&runs[b])))
        else {
            break;
        };
        let Run { start, end, .. } = runs.swap_remove(heaviest);
        let cheapest = if halving { None } else { split(&mut items[start..end]) };
        let middle = start + cheapest.unwrap_or((end - start) / 2);
        runs.extend([Run::new(items, start, middle), Run::new(items, middle, end)]);
    }
    // Large triangles first: they are the likeliest to block, and they end the walk soonest.
    let coarseness = |run: &Run| area(run.bounds) / run.len() as f32;
    runs.sort_by(|a, b| coarseness(b).total_cmp(&coarseness(a)));

    let index = nodes.len();
    nodes.push(Node::default());
    for (slot, run) in runs.into_iter().enumerate() {
        let child = if run.len() <= LEAF_SIZE {
            Child::new(run.start, run.len())
        } else {
            Child::new(add_node(nodes, items, run, depth + 1), 0)
        };
        // Wide enough for the triangle test's slack and for rounding in the walk.
        let bounds = run.bounds.grown(1e-3 + 1e-6 * run.bounds.min.abs().max(run.bounds.max.abs()));
        let node = &mut nodes[index];
        for axis in 0..3 {
            (node.planes[axis][slot], node.planes[axis + 3][slot]) =
                (bounds.min[axis], bounds.max[axis]);
        }
        node.children[slot] = child;
        node.used |= 1 << slot;
    }
    index
}

/// Moves the items of the cheapest split's low side to the front, and says how many they are.
fn split(items: &mut [Item]) -> Option<usize> {
    let centres = Aabb::of(items.iter().map(|item| item.bounds.centre()));
    let to_bins = BINS as f32 / centres.size().max(Vec3::splat(1e-9));
    let bin_of = |item: &Item, axis: usize| {
        (((item.bounds.centre()[axis] - centres.min[axis]) * to_bins[axis]) as usize).min(BINS - 1)
    };
    let merge = |a: (Aabb, usize), b: &(Aabb, usize)| (a.0.union(b.0), a.1 + b.1);

    let mut best: Option<(f32, usize, usize)> = None;
    for axis in 0..3 {
        let mut bins = [(Aabb::EMPTY, 0); BINS];
        for item in items.iter() {
            let bin = &mut bins[bin_of(item, axis)];
            *bin = merge(*bin, &(item.bounds, 1));
        }
        let mut from_here_up = bins;
        for bin in (0..BINS - 1).rev() {
            from_here_up[bin] = merge(from_here_up[bin + 1], &bins[bin]);
        }
        let mut low = (Aabb::EMPTY, 0);
        for cut in 1..BINS {
            low = merge(low, &bins[cut - 1]);
            let high = from_here_up[cut];
            let cost = area(low.0) * low.1 as f32 + area(high.0) * high.1 as f32;
            if low.1 > 0 && high.1 > 0 && best.is_none_or(|(least, ..)| cost < least) {
                best = Some((cost, axis, cut));
            }
        }
    }

    let (_, axis, cut) = best?;
    let mut low = 0;
    for index in 0..items.len() {
        if bin_of(&items[index], axis) < cut {
            items.swap(low, index);
            low += 1;
        }
    }
    Some(low)
}

fn area(bounds: Aabb) -> f32 {
    let size = bounds.size();
    size.x * size.y + size.y * size.z + size.z * size.x
}
