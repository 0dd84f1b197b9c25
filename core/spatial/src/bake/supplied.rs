//! A game's own navmesh, with the level's areas, pads and teleporters marked on it.

use glam::Vec3;
use hindbrain_model::Aabb;

use super::flight::World;
use crate::nav::{Outline, Patch};

/// The parts of some polygons that lie within a tile's square.
pub(super) fn patches(world: &World, square: Aabb, polygons: &[&Vec<Vec3>]) -> Vec<Patch> {
    let walker = &world.walker;
    // Where the feet are when the body touches a box, and the cost there. None is out of bounds.
    let touching = |bounds: Aabb, margin: f32| Aabb {
        min: bounds.min - Vec3::new(margin, walker.height - 0.1, margin),
        max: bounds.max + Vec3::new(margin, 0.005, margin),
    };
    let areas =
        world.parts.iter().flat_map(|part| &part.level.areas).map(|area| match area.hazard {
            true => (touching(area.bounds, walker.radius), None),
            false => (touching(area.bounds, 0.0), Some(area.cost)),
        });
    let triggers = (world.springs.all().iter())
        .map(|(trigger, _)| (touching(trigger.grown(Vec3::splat(0.1)), walker.radius), None));
    let volumes: Vec<_> =
        areas.chain(triggers).filter(|(bounds, _)| bounds.overlaps(square)).collect();

    let mut patches = Vec::new();
    for corners in polygons {
        let whole = Aabb::of(corners.iter().copied());
        let mut pieces = vec![(Outline::new(corners.iter().copied()).cut(square).0, 1.0_f32)];
        for &(bounds, cost) in volumes.iter().filter(|(bounds, _)| bounds.overlaps(whole)) {
            for (piece, own_cost) in std::mem::take(&mut pieces) {
                let (inside, outside) = piece.cut(bounds);
                // A navmesh often floats a little above its floor.
                let floor = |&at: &Vec3| world.walls.floor_under(at, 0.6).map_or(at, |(it, _)| it);
                let corners = inside.corners().iter().flat_map(|at| [*at, floor(at)]);
                if inside.area() < 1e-4 || !bounds.overlaps(Aabb::of(corners)) {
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
            gates: Vec::new(),
        }));
    }
    patches
}
