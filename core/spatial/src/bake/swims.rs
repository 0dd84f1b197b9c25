//! Finding the ways on from the surface of water: out onto a bank, or under an obstacle.

use std::ops::ControlFlow;

use glam::Vec3;
use hindbrain_model::{Flat, LinkKind, Passage};

use super::linker::Linker;
use crate::{Spot, diving::breath_m, nav::Gate};

/// Between the places tried along an edge, as a share of the body's radius.
const SPACING: f32 = 2.0;
/// A cave that has been explored is not tried again from this near.
const EXPLORED_M: f32 = 4.0;
/// Two ways up into the same water must be this far apart for both to be tried.
const EXITS_APART_M: f32 = 5.0;
/// Holding its breath is worth a detour this many times as long as the dive takes.
const DIVE_COST: f32 = 2.5;

pub(super) fn try_shores(linker: &mut Linker, polygons: &[u32]) {
    let mut explored: Vec<Vec3> = Vec::new();
    for &polygon in polygons {
        if !linker.mesh.is_water(polygon) {
            continue;
        }
        let open: Vec<_> =
            linker.mesh.edges_of(polygon).iter().copied().filter(|edge| edge.is_open()).collect();
        for edge in open {
            let count =
                (edge.from.flat_distance(edge.to) / (SPACING * linker.world.walker.radius)).ceil();
            for index in 0..count as usize {
                let at = edge.from.lerp(edge.to, (index as f32 + 0.5) / count);
                let on_edge = linker.mesh.spot_on(polygon, at);
                let start = Spot { at: linker.mesh.just_inside(on_edge), ..on_edge };
                try_bank(linker, start, edge.outward());
                if explored.iter().all(|place| place.distance(start.at) > EXPLORED_M)
                    && try_dives(linker, start, edge.outward())
                {
                    explored.push(start.at);
                }
            }
        }
    }
}

fn try_bank(linker: &mut Linker, start: Spot, outward: Vec3) {
    let (walker, diver) = (linker.world.walker, linker.world.diver());
    let rises = walker.step_height..walker.draught() + walker.climb_out + 0.1;
    // The mesh stops a radius short of the bank on both sides.
    let mut beyond = [3.5, 4.5].into_iter().flat_map(|radii| {
        linker.mesh.column(start.at + outward * (radii * walker.radius)).collect::<Vec<_>>()
    });
    let bank = beyond.find(|bank| {
        let over = start.at.with_y(bank.at.y + 0.1);
        rises.contains(&(bank.at.y - start.at.y))
            && linker.mesh.gates_of(bank.polygon).iter().all(|gate| *gate == Gate::Tight)
            && diver.is_clear(&[start.at, over, bank.at.with_y(over.y)])
    });
    let Some(bank) = bank else { return };
    let passage = Passage {
        kind: LinkKind::Swim,
        from: start.at,
        takeoff: start.at,
        jump: true,
        speed: walker.swim_speed,
        to: bank.at,
        seconds: 1.5,
        ..Passage::default()
    };
    linker.add_if_needed(&passage, start, bank, passage.seconds * walker.run_speed);
}

/// True if there is a cave here, and not just a nook.
fn try_dives(linker: &mut Linker, start: Spot, outward: Vec3) -> bool {
    let (walker, diver) = (linker.world.walker, linker.world.diver());
    let (mesh, mut exits) = (&*linker.mesh, Vec::<(Spot, Vec<Vec3>)>::new());
    let covered = diver.explore(mesh, start.at, outward, breath_m(&walker), &mut |air, corners| {
        let is_near = |other: Spot| {
            mesh.island_of(other.polygon) == mesh.island_of(air.polygon)
                && other.at.distance(air.at) < EXITS_APART_M
        };
        if !is_near(start) && !exits.iter().any(|&(other, _)| is_near(other)) {
            exits.push((air, corners()));
        }
        ControlFlow::Continue(())
    });
    let found = !exits.is_empty();
    for (air, corners) in exits {
        let dive = diver.passage(corners);
        if dive.seconds * walker.swim_speed <= breath_m(&walker) {
            linker.add_if_needed(&dive, start, air, DIVE_COST * dive.seconds * walker.run_speed);
        }
    }
    found || covered > 100
}
