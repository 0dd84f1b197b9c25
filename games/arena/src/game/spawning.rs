//! Choosing where a bot enters.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::{Arena, random::Random};

/// Enemies further away than this make a spawn point no safer.
const SAFE_DISTANCE_M: f32 = 25.0;
/// How many rings of places round a taken spawn point are tried.
const RINGS: u8 = 3;

/// A free place, likelier the further it is from enemies. `None` if there is no room anywhere.
pub(super) fn choose_spawn(
    arena: &Arena,
    spawns: &[Vec3],
    team: u32,
    random: &mut Random,
) -> Option<Vec3> {
    let targets =
        arena.actors().iter().filter(|it| it.is_alive() && !it.spec.presence.untargetable);
    let enemies = targets.filter(|it| it.spec.team != team);
    let mut rank = |&spawn: &Vec3| {
        let distances = enemies.clone().map(|enemy| enemy.feet().distance(spawn));
        (distances.fold(SAFE_DISTANCE_M, f32::min) * (1.0 + random.fraction()), spawn)
    };
    let mut ranked: Vec<_> = spawns.iter().map(&mut rank).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut best_first = ranked.iter().map(|&(_, spawn)| spawn);
    let vacant = best_first.clone().find(|&spawn| arena.is_vacant(spawn));
    vacant.or_else(|| best_first.find_map(|spawn| room_beside(arena, spawn)))
}

/// A free place on the same floor as `spawn`, with nothing in between.
fn room_beside(arena: &Arena, spawn: Vec3) -> Option<Vec3> {
    let physics = arena.physics();
    let offsets = (1..=RINGS).flat_map(|ring| {
        (0..6 * ring).map(move |place| {
            let (sin, cos) = libm::sincosf(TAU * f32::from(place) / f32::from(6 * ring));
            Vec3::new(cos, 0.0, sin) * (f32::from(ring) * 2.5 * physics.radius)
        })
    });
    offsets
        .filter(|&offset| arena.is_vacant(spawn + offset))
        .find_map(|offset| arena.step_from(spawn, offset))
}
