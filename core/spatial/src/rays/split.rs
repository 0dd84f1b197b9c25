//! Dividing facets in two, by the surface area heuristic.

use glam::Vec3;
use hindbrain_model::Aabb;

const BINS: usize = 16;
/// No facet is more splits than this from the root.
pub(super) const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub bounds: Aabb,
    pub facet: u32,
}

/// Moves one side's items to the front, and says how many they are. There must be two or more.
pub(super) fn split(items: &mut [Item], depth: usize) -> usize {
    // Halving bounds the depth on any input.
    let must_halve = depth + items.len().ilog2() as usize + 2 > MAX_DEPTH;
    let cheapest = if must_halve || items.len() == 2 { None } else { cheapest_split(items) };
    cheapest.unwrap_or(items.len() / 2)
}

fn cheapest_split(items: &mut [Item]) -> Option<usize> {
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

pub(super) fn area(bounds: Aabb) -> f32 {
    let size = bounds.size();
    size.x * size.y + size.y * size.z + size.z * size.x
}
