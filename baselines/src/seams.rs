//! Rays aimed at the edges that triangles share. Each should be blocked.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::Vec3;
use hindbrain_model::{KeyedRandom, Outline, Parts};
use hindbrain_spatial::Bvh;
use serde::Serialize;

use crate::embree::{Bundle, Embree, Mode};

const RAYS: usize = 400_000;
/// How far past the seam a ray ends, in metres. Going further would let other walls hide a leak.
const OVERSHOOT: f32 = 0.05;

#[derive(Serialize)]
pub struct Seams {
    pub rays: usize,
    /// Rays that got through either alone or in a bundle.
    pub our_leaks: usize,
    pub embree_leaks: usize,
    pub embree_robust_leaks: usize,
}

/// An edge, and the far corner of the triangle on each side.
struct Seam {
    ends: [Vec3; 2],
    wings: [Vec3; 2],
}

impl Seam {
    /// An eye, and a segment from it through the seam. `None` if the seam is on a silhouette from
    /// there, or nearly, since a ray may rightly pass that.
    fn aim(&self, mut random: KeyedRandom) -> Option<(Vec3, Vec3)> {
        let [from, to] = self.ends;
        let target = from.lerp(to, random.roll().between(0.02, 0.98));
        let direction =
            Vec3::from_array([(); 3].map(|()| random.roll().between(-1.0, 1.0))).try_normalize()?;
        let across = direction.cross((to - from).normalize());
        let [left, right] = self.wings.map(|wing| across.dot(wing - target));
        let distance = 0.1 * 300_f32.powf(random.roll().unit());
        let eye = target - direction * distance;
        (left.min(right) < -0.01 && left.max(right) > 0.01)
            .then(|| (eye, (target - eye) * (1.0 + OVERSHOOT / distance)))
    }
}

pub fn compare(tree: &Bvh, triangles: &[[Vec3; 3]]) -> Result<Seams> {
    let (seams, mut random) = (seams_of(triangles), KeyedRandom::new(1));
    let attempts = seams.iter().cycle().take(20 * RAYS);
    let rays: Vec<_> = attempts.filter_map(|seam| seam.aim(random.roll())).take(RAYS).collect();
    let outline = |along: Vec3| Outline { x: [along.x; 8], y: [along.y; 8], z: [along.z; 8] };
    let leaks = |&&(eye, along): &&(Vec3, Vec3)| {
        tree.is_clear(eye, eye + along)
            || tree.exposed(eye, &outline(along), Parts::ALL, &mut 0).any()
    };
    let bundles: Vec<_> =
        rays.iter().map(|&(eye, along)| Bundle::new(eye, &outline(along), Parts::CENTRE)).collect();
    let embree_leaks = |mode| {
        let mut clear = Vec::new();
        Embree::new(triangles, mode)?.cast_rays(&bundles, &mut clear);
        anyhow::Ok(clear.into_iter().map(usize::from).sum())
    };
    Ok(Seams {
        rays: rays.len(),
        our_leaks: rays.iter().filter(leaks).count(),
        embree_leaks: embree_leaks(Mode::Fast)?,
        embree_robust_leaks: embree_leaks(Mode::Robust)?,
    })
}

fn seams_of(triangles: &[[Vec3; 3]]) -> Vec<Seam> {
    let (mut first_wings, mut seams) = (BTreeMap::new(), Vec::new());
    for [from, to, wing] in
        triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]])
    {
        let mut key = [from, to].map(|end| end.to_array().map(f32::to_bits));
        key.sort_unstable();
        if let Some(other) = first_wings.insert(key, wing) {
            seams.push(Seam { ends: [from, to], wings: [wing, other] });
        }
    }
    seams
}
