//! Placing the lifts, ladders, jumps and drops that a level declares. These are taken on trust.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use hindbrain_model::{Link, LinkKind, Passage, Way};

use super::{flight::World, leaps, linker::Linker};
use crate::{NavMesh, Spot};

/// How far from an end of a link its ground may be. A lift stops in the middle of its shaft.
const END_RADIUS_M: f32 = 5.0;
/// The speed assumed of a lift, for pricing it.
const LIFT_SPEED: f32 = 2.0;

/// Each such link whose ends are both near ground, with that ground, by the island that it starts on.
pub(super) fn ends<'a>(
    mesh: &NavMesh,
    world: &World,
    links: &[&'a Link],
) -> BTreeMap<u32, Vec<(&'a Link, Spot, Spot)>> {
    let ground = |point: Vec3| {
        let waist = Vec3::Y * (world.walker.height / 2.0);
        let level_and_in_view = |polygon| {
            mesh.nearest_on(polygon, point, None).is_some_and(|spot| {
                (spot.at.y - point.y).abs() < world.walker.step_height + 0.3
                    && world.walls.is_clear(point + waist, spot.at + waist)
            })
        };
        let spot = mesh.nearest(point, END_RADIUS_M, None, level_and_in_view)?;
        // Step well clear of the edge.
        let (inside, _) =
            mesh.walk(spot, spot.at + (spot.at - point).with_y(0.0).clamp_length_max(0.4));
        Some(Spot { at: mesh.just_inside(inside), ..inside })
    };
    let plain = links.iter().copied().filter(|link| link.trigger.is_none());
    let mut by_island = BTreeMap::<_, Vec<_>>::new();
    for (link, from, to) in
        plain.filter_map(|link| Some((link, ground(link.from)?, ground(link.to)?)))
    {
        by_island.entry(mesh.island_of(from.polygon)).or_default().push((link, from, to));
    }
    by_island
}

pub(super) fn add(linker: &mut Linker, link: &Link, from: Spot, to: Spot) {
    let run_speed = linker.world.walker.run_speed;
    let distance = from.at.distance(to.at);
    let (passage, start) = match link.kind {
        LinkKind::Lift | LinkKind::Ladder => {
            let speed = if link.kind == LinkKind::Lift { LIFT_SPEED } else { run_speed / 2.0 };
            let seconds = 1.0 + distance / speed;
            (
                Passage {
                    from: from.at,
                    takeoff: link.from,
                    speed,
                    to: to.at,
                    seconds,
                    way: (link.is_used || link.switch.is_some()).then(|| {
                        Arc::new(Way::Lift { switch: link.switch, is_used: link.is_used })
                    }),
                    ..Passage::default()
                },
                from,
            )
        }
        _ => {
            let jump = link.kind == LinkKind::Jump;
            let (passage, start) = leaps::plan(linker, from, to.at, jump)
                .unwrap_or_else(|| leaps::passage(linker, from, to.at, jump, run_speed));
            (Passage { seconds: 1.0 + distance / run_speed, ..passage }, start)
        }
    };
    let passage = Passage { id: link.id, kind: link.kind, ..passage };
    let cost = passage.seconds * run_speed;
    linker.add(passage, start, to, cost);
}
