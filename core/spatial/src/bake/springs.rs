//! Finding how to get onto each spring (a jump pad or teleporter), and where a body can land.

use std::{collections::BTreeMap, f32::consts::TAU};

use glam::Vec3;
use hindbrain_model::{Aabb, Flat, Link, LinkKind, Passage, Spring, View, nearest_on_segment};
use hindbrain_steering::Motion;

use super::{
    flight::Flight,
    leaps,
    linker::{Difficulty, Linker},
};
use crate::{Spot, nav::Gate};

/// Entrances tried for each spring from each island, and how far apart they are.
const ENTRANCES: usize = 8;
const ENTRANCE_SPACING_M: f32 = 1.5;
/// The cosine of the widest angle between an upright pad's throw and a head-on way onto it.
const HEAD_ON: f32 = 0.8;
/// Steered landings tried from each entrance.
const LANDINGS: usize = 24;
/// Steered landings kept for each spring, unless more are the only way somewhere.
const EASY_LANDINGS: usize = 4;

pub(super) struct Entrance {
    link: Link,
    takeoff: Spot,
    /// Where the feet go to touch the trigger.
    touch: Vec3,
    /// It comes at an upright pad from the side or the back. Such a pad is usually a ramp or a
    /// ring, and whether a body can touch it from there depends on the body's exact shape.
    is_askew: bool,
}

/// The places from which each spring might be reached, by island and easiest first.
pub(super) fn entrances(linker: &Linker, links: &[&Link]) -> BTreeMap<u32, Vec<Entrance>> {
    let (mesh, walker) = (&*linker.mesh, &linker.world.walker);
    let reach = leaps::range(walker, true, 0.0).unwrap_or(2.0) + 2.0;
    let (mut by_island, mut nearby) = (BTreeMap::<u32, Vec<Entrance>>::new(), Vec::new());
    for (trigger, link) in links.iter().filter_map(|&link| Some((link.trigger?, link))) {
        let around = Aabb {
            min: trigger.min - Vec3::new(reach, walker.height + walker.jump_height, reach),
            max: trigger.max + Vec3::new(reach, walker.max_drop, reach),
        };
        mesh.polygons_in(around, &mut nearby);
        // Aim well inside it, but not across the whole of a large one.
        let core = trigger.grown(-(trigger.size() / 2.0).min(Vec3::ONE).flat());
        let throw = link.velocity.flat();
        let is_upright = link.kind == LinkKind::JumpPad
            && trigger.size().y > walker.step_height
            && throw.length() > walker.run_speed;
        let mut found = Vec::new();
        for &polygon in &nearby {
            let open = mesh.edges_of(polygon).iter().filter(|edge| edge.is_open());
            let from_edges = open.map(|edge| {
                nearest_on_segment(core.nearest(edge.from.midpoint(edge.to)), edge.from, edge.to)
            });
            // A trigger may also hang over open ground, or stand on a game's own navmesh.
            for point in from_edges.chain(
                mesh.nearest_on(
                    polygon,
                    core.centre() + Vec3::X * (core.size().x / 2.0 + 2.0),
                    None,
                )
                .map(|spot| spot.at),
            ) {
                let spot = mesh.spot_on(polygon, point);
                let mut touch = core.nearest(spot.at);
                touch.y =
                    spot.at.y.min(trigger.max.y - 0.1).max(trigger.min.y - 0.8 * walker.height);
                found.push(Entrance {
                    link: *link,
                    takeoff: Spot { at: mesh.just_inside(spot), ..spot },
                    touch,
                    is_askew: is_upright
                        && (touch - spot.at).flat().normalize_or_zero().dot(throw.normalize())
                            < HEAD_ON,
                });
            }
        }
        found.sort_by(|a, b| {
            let length = |entrance: &Entrance| entrance.takeoff.at.distance(entrance.touch);
            a.is_askew.cmp(&b.is_askew).then(length(a).total_cmp(&length(b)))
        });
        for entrance in found {
            let chosen = by_island.entry(mesh.island_of(entrance.takeoff.polygon)).or_default();
            let others = || chosen.iter().rev().take_while(|other| other.link.id == link.id);
            if others().count() < ENTRANCES
                && others().all(|other| {
                    other.takeoff.at.distance(entrance.takeoff.at) > ENTRANCE_SPACING_M
                })
            {
                chosen.push(entrance);
            }
        }
    }
    by_island
}

pub(super) fn try_entrances(linker: &mut Linker, entrances: &[Entrance]) {
    for entrances in entrances.chunk_by(|a, b| a.link.id == b.link.id) {
        let (mut steered, mut has_head_on) = (0, false);
        for entrance in entrances {
            if entrance.is_askew && has_head_on {
                break;
            }
            let Some(launch) = launch_from(linker, entrance) else { continue };
            has_head_on |= !entrance.is_askew;
            let flown =
                launch.unsteered.seconds.min(launch.first_s + 2.0) * linker.world.walker.run_speed;
            if let Some(natural) = launch
                .unsteered
                .landed
                .then(|| linker.mesh.locate(launch.unsteered.end, 2.0))
                .flatten()
            {
                launch.try_landing(linker, natural, flown + 4.0);
            }
            let landings = steered_landings(linker, &launch.thrown).into_iter();
            let wanted: Vec<_> = landings
                .filter(|&landing| !linker.is_redundant(launch.start, landing, 1.5 * flown + 20.0))
                .collect();
            for landing in wanted.into_iter().take(LANDINGS) {
                if steered < EASY_LANDINGS || linker.difficulty == Difficulty::Hard {
                    steered += usize::from(launch.try_landing(linker, landing, 1.5 * flown + 20.0));
                }
            }
        }
    }
}

/// A way onto a spring, and what it does to a body that does not steer.
struct Launch {
    passage: Passage,
    spring: Spring,
    start: Spot,
    unsteered: Flight,
    /// When this spring is touched, and when the last that it leads to is.
    first_s: f32,
    last_s: f32,
    thrown: Motion,
}

fn launch_from(linker: &Linker, entrance: &Entrance) -> Option<Launch> {
    let (walker, link) = (linker.world.walker, entrance.link);
    let launch = if link.kind == LinkKind::JumpPad { link.velocity } else { Vec3::ZERO };
    let spring = Spring { at: entrance.touch, launch, coast_s: f32::MAX };
    let ways = [(false, 1.0), (false, 0.5), (true, 1.0), (true, 0.5)].into_iter();
    ways.filter(|&(jump, _)| !jump || walker.jump_height > 0.0).find_map(|(jump, pace)| {
        let (leap, start) =
            leaps::passage(linker, entrance.takeoff, entrance.touch, jump, pace * walker.run_speed);
        let passage = Passage { id: link.id, kind: link.kind, spring: Some(spring), ..leap };
        let unsteered = linker.world.fly(&passage);
        let (first_s, _) = unsteered.first_spring.filter(|&(_, id)| id == link.id)?;
        let (last_s, thrown) = unsteered.last_spring?;
        Some(Launch { passage, spring, start, unsteered, first_s, last_s, thrown })
    })
}

impl Launch {
    /// Adds the link, unless there is a way no longer than `longest` or it cannot be proved.
    fn try_landing(&self, linker: &mut Linker, landing: Spot, longest: f32) -> bool {
        if linker.is_redundant(self.start, landing, longest) {
            return false;
        }
        // Steer at once, or from when it rises past the landing, or from the top.
        let (walker, rise) = (linker.world.walker, self.thrown.velocity.y);
        let to_top = rise.max(0.0) / walker.gravity;
        let to_level = walker
            .time_to_land(rise, landing.at.y - self.thrown.feet.y)
            .map_or(0.0, |down| 2.0 * to_top - down);
        let may_scrape =
            if linker.difficulty == Difficulty::Easy { walker.run_speed } else { f32::MAX };
        let proved = [0.15, 0.6 * to_level.max(0.4), to_level.max(0.5), to_top + 0.2]
            .into_iter()
            .find_map(|wait| {
                let spring =
                    Some(Spring { coast_s: self.last_s - self.first_s + wait, ..self.spring });
                let passage = Passage { spring, to: landing.at, ..self.passage.clone() };
                linker.world.prove(&passage, may_scrape).map(|flight| (passage, flight))
            });
        proved
            .map(|(passage, flight)| linker.add_proved(passage, &flight, self.start, landing))
            .is_some()
    }
}

/// Ground that a body thrown like this might steer to, the easiest first.
fn steered_landings(linker: &Linker, thrown: &Motion) -> Vec<Spot> {
    let walker = &linker.world.walker;
    let to_top = thrown.velocity.y.max(0.0) / walker.gravity;
    let mut landings = Vec::new();
    for share in [0.0, 1.0, 1.5, 2.0, 2.5] {
        let below = thrown.feet + thrown.velocity.flat() * (to_top * share);
        for step in 0..48 {
            let offset =
                View::level(step as f32 * TAU / 12.0).direction() * [1.5, 3.0, 5.0, 8.0][step / 12];
            let is_wide = |spot: &Spot| !linker.mesh.gates_of(spot.polygon).contains(&Gate::Ledge);
            for spot in linker.mesh.column(below + offset).filter(is_wide) {
                let height = spot.at.y - thrown.feet.y;
                let Some(time) = walker.time_to_land(thrown.velocity.y, height) else { continue };
                let correction = spot.at.flat_distance(thrown.feet + thrown.velocity * time);
                // A wall may take away speed as well as steering can.
                let effort = correction.min(offset.length() + 1.0)
                    / (0.5 * walker.air_acceleration * time * time + 1.0);
                if effort < if linker.difficulty == Difficulty::Easy { 0.7 } else { 1.0 }
                    && height > -walker.max_drop
                {
                    landings.push((effort - 0.02 * height, spot));
                }
            }
        }
    }
    landings.sort_by(|a, b| a.0.total_cmp(&b.0));
    landings.into_iter().map(|(_, spot)| spot).collect()
}
