//! A game's own navmesh, with the level's areas, pads and teleporters marked on it.

use glam::Vec3;
use hindbrain_model::{Aabb, Level, Walker};

use crate::nav::{Outline, Patch};

pub(super) fn patches(level: &Level, walker: &Walker) -> Vec<Patch> {
    // Where the feet are when the body touches a box, and the cost there. None is out of bounds.
    let touching = |bounds: Aabb, margin: f32| Aabb {
        min: bounds.min - Vec3::new(margin, walker.height - 0.1, margin),
        max: bounds.max + Vec3::new(margin, -0.01, margin),
    };
    let areas = level.areas.iter().map(|area| match area.hazard {
        true => (touching(area.bounds, walker.radius), None),
        false => (touching(area.bounds, 0.0), Some(area.cost)),
    });
    let triggers = level
        .links
        .iter()
        .filter_map(|link| link.trigger)
        .map(|trigger| (touching(trigger.grown(Vec3::splat(0.1)), walker.radius), None));
    let volumes: Vec<_> = areas.chain(triggers).collect();

    let mut patches = Vec::new();
    for corners in &level.navmesh {
        let whole = Aabb::of(corners.iter().copied());
        let mut pieces = vec![(Outline::new(corners.iter().copied()), 1.0_f32)];
        for &(bounds, cost) in volumes.iter().filter(|(bounds, _)| bounds.overlaps(whole)) {
            for (piece, own_cost) in std::mem::take(&mut pieces) {
                let (inside, outside) = piece.cut(bounds);
                if inside.area() < 1e-4
                    || !bounds.overlaps(Aabb::of(inside.corners().iter().copied()))
                {
                    pieces.push((piece, own_cost));
                    continue;
                }
                pieces.extend(
                    outside
                        .into_iter()
                        .filter(|piece| piece.area() > 1e-4)
                        .map(|piece| (piece, own_cost)),
                );
                pieces.extend(cost.map(|cost| (inside, own_cost.max(cost))));
            }
        }
        patches.extend(pieces.into_iter().map(|(outline, cost)| Patch {
            outline: Outline::new(outline.corners().iter().copied()),
            relief: Vec::new(),
            cost,
        }));
    }
    patches
}
