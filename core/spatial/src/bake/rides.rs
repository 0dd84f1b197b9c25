//! Finding where a mover can be boarded and left.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Quat, Vec3, Vec3Swizzles};
use hindbrain_model::{
    Aabb, Dock, Door, Flat, LinkKind, Mover, Passage, Pose, Ride, Timetable, Walker, Way,
};

use super::{flight::World, leaps, linker::Linker};
use crate::{Bvh, NavMesh, Spot, nav::Gate, scene::MoverShape};

const PROBE_M: f32 = 0.05;
/// The most of a deck, or of the ground beside it, that is used to each side.
const WIDEST_M: f32 = 8.0;
const EIGHTH_TURN: Quat = Quat::from_xyzw(0.0, 0.382_683_43, 0.0, 0.923_879_5);
const MAX_DECKS: usize = 3;
const MAX_DOCKS: usize = 16;
/// A mover that waits for less than this has to be jumped onto.
const BRIEF_S: f32 = 1.0;
/// How long a mover that has to be set off is taken to keep a body waiting.
const CALL_S: f32 = 2.0;

pub(super) struct Candidate {
    passage: Passage,
    from: Spot,
    to: Spot,
    cost: f32,
}

impl Candidate {
    pub fn add(&self, linker: &mut Linker) {
        linker.add_if_needed(&self.passage, self.from, self.to, self.cost);
    }
}

/// Every ride, by the island that it starts on.
pub(super) fn find(
    mesh: &NavMesh,
    world: &World,
    movers: &[(&Mover, &MoverShape)],
) -> BTreeMap<u32, Vec<Candidate>> {
    let mut by_island = BTreeMap::<_, Vec<_>>::new();
    for &(mover, shape) in movers.iter().filter(|(_, it)| it.timetable.has_path() && it.is_solid) {
        for deck in decks(mover, &shape.layers.walls, &world.walker) {
            let docks = Docking { mesh, world, shape, deck }.docks();
            let is_clear = clear_legs(world, &mover.timetable, deck);
            for (on, off) in docks.iter().flat_map(|on| docks.iter().map(move |off| (on, off))) {
                let ride = candidate(&mover.timetable, deck, on, off, &world.walker);
                let stops = (on.0.stop..).map(|stop| stop % is_clear.len());
                let ride = ride
                    .filter(|_| stops.take_while(|&it| it != off.0.stop).all(|it| is_clear[it]));
                by_island.entry(mesh.island_of(on.1.polygon)).or_default().extend(ride);
            }
        }
    }
    by_island
}

/// Whether riders get from each stop to the next without being scraped off or crushed.
fn clear_legs(world: &World, timetable: &Timetable, deck: Aabb) -> Vec<bool> {
    let walker = &world.walker;
    let inner = deck.grown(-(deck.size() / 2.0).min(Vec3::splat(walker.radius)).flat());
    let Aabb { min, max } = inner;
    let berths = [inner.centre(), min, max, min.with_x(max.x), max.with_x(min.x)];
    let heights = [walker.step_height + 0.1, walker.height / 2.0, walker.height - 0.1];
    let stops = timetable.stops.iter().map(|stop| stop.pose);
    let is_clear = |(from, to): (Pose, Pose)| {
        let mut points =
            berths.into_iter().flat_map(|berth| heights.map(|it| berth + Vec3::Y * it));
        points.all(|point| {
            let at = |step: u8| from.lerp(&to, f32::from(step) / 4.0).to_world(point);
            (0..4).all(|step| world.walls.is_clear(at(step), at(step + 1)))
        })
    };
    stops.clone().zip(stops.cycle().skip(1)).map(is_clear).collect()
}

/// Where a body steps off a mover that it enters the level on.
pub(super) fn dock_for(mesh: &NavMesh, world: &World, spawn: Vec3) -> Option<Spot> {
    let movers = world.parts.iter().flat_map(|part| part.movers());
    movers.filter(|(_, it)| it.is_solid).find_map(|(mover, shape)| {
        let local = mover.timetable.stops.first()?.pose.to_local(spawn);
        let (floor, _) = shape.layers.walls.floor_under(local + Vec3::Y * 0.3, 2.0)?;
        let mut decks = decks(mover, &shape.layers.walls, &world.walker).into_iter();
        let deck = decks.find(|deck| (deck.max.y - floor.y).abs() < 0.3)?;
        Docking { mesh, world, shape, deck }.docks().first().map(|&(_, spot)| spot)
    })
}

fn candidate(
    timetable: &Arc<Timetable>,
    deck: Aabb,
    &(on, from): &(Dock, Spot),
    &(off, to): &(Dock, Spot),
    walker: &Walker,
) -> Option<Candidate> {
    let (stop, distance) = (&timetable.stops[on.stop], from.at.distance(to.at));
    // At one stop it is a bridge.
    let riding_s =
        if on.stop == off.stop { 0.0 } else { timetable.seconds_between(on.stop, off.stop) };
    let round_s = timetable.seconds_between(on.stop, on.stop);
    let waiting_s = if stop.wait_s.is_some() { round_s / 2.0 } else { CALL_S };
    let way = Way::Ride(Ride { timetable: Arc::clone(timetable), deck, on: Some(on), off });
    let passage = Passage {
        kind: LinkKind::Ride,
        from: from.at,
        takeoff: stop.pose.to_world(deck.centre()),
        speed: walker.run_speed,
        to: to.at,
        seconds: round_s + riding_s + stop.wait_s.unwrap_or(0.0) + 2.0 * CALL_S,
        way: Some(Arc::new(way)),
        ..Passage::default()
    };
    let cost = ((waiting_s + riding_s) * walker.run_speed).max(distance) + 3.0;
    (from != to && serves(timetable, on.stop, off.stop)).then_some(Candidate {
        passage,
        from,
        to,
        cost,
    })
}

/// Whether a body that waits at one stop will ever be taken to the other.
fn serves(timetable: &Timetable, on: usize, off: usize) -> bool {
    let stop = &timetable.stops[on];
    match stop.wait_s {
        // It may rest at another stop, where only a body that is there can set it off.
        Some(_) => stop.switch.is_some() || timetable.stops.iter().all(|it| it.wait_s.is_some()),
        // One that starts when it is boarded is no bridge.
        None => {
            on != off || timetable.is_used || timetable.stops.iter().any(|it| it.switch.is_some())
        }
    }
}

/// How far from a point, along a level line, `holds` stays true.
fn extent(from: Vec3, along: Vec3, holds: impl Fn(Vec3) -> bool) -> f32 {
    let steps = (1..=(WIDEST_M / PROBE_M) as u16).map(|step| f32::from(step) * PROBE_M);
    steps.take_while(|&distance| holds(from + along * (distance - 0.001))).last().unwrap_or(0.0)
}

/// The largest level rectangles on which a body can stand, about the mover's origin.
fn decks(mover: &Mover, walls: &Bvh, walker: &Walker) -> Vec<Aabb> {
    // The area and the weighted middle of the level triangles at each height.
    let mut floors = BTreeMap::<i32, (f32, Vec3)>::new();
    let solid = mover.meshes.iter().filter(|mesh| mesh.blocks_movement && !mesh.hazard);
    for &[a, b, c] in solid.flat_map(|mesh| &mesh.triangles) {
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        if normal.y.abs() > 0.99 {
            let floor = floors.entry((a.y / PROBE_M).round() as i32).or_default();
            *floor = (floor.0 + area, floor.1 + (a + b + c) * (area / 3.0));
        }
    }
    let mut floors: Vec<_> = floors.into_values().rev().collect();
    floors.sort_by(|a, b| b.0.round().total_cmp(&a.0.round()));
    let deck = |(area, sum): (f32, Vec3)| {
        let (centre, knee) = (sum / area, Vec3::Y * (walker.step_height / 2.0 + 0.05));
        let stands = |at: Vec3| {
            walls.floor_under(at + knee, 2.0 * knee.y).is_some()
                && walls.is_clear(at + knee, at + Vec3::Y * walker.height)
                && walls.is_clear(centre + knee, at + knee)
        };
        let [west, east, north, south] =
            [Vec3::NEG_X, Vec3::X, Vec3::NEG_Z, Vec3::Z].map(|side| extent(centre, side, stands));
        // A round or three-sided deck does not reach the corners.
        let (mut across, mut along) = ([-west, east], [-north, south]);
        for (x, z) in [(0, 0), (1, 1), (0, 1), (1, 0)].into_iter().cycle().take(120) {
            if !stands(centre + Vec3::new(across[x], 0.0, along[z]) * 0.98) {
                across[x] *= 0.96;
                along[z] *= 0.96;
            }
        }
        let [min, max] = [0, 1].map(|end| centre + Vec3::new(across[end], 0.0, along[end]));
        let is_top = walls.is_clear(centre + Vec3::Y * 0.02, centre + knee);
        (is_top && (max - min).xz().min_element() > 2.0 * walker.radius)
            .then_some(Aabb { min, max })
    };
    floors.into_iter().take(16).filter_map(deck).take(MAX_DECKS).collect()
}

struct Docking<'a> {
    mesh: &'a NavMesh,
    world: &'a World<'a>,
    shape: &'a MoverShape,
    deck: Aabb,
}

impl Docking<'_> {
    /// One for each stop and island, or two where they face each other across the deck.
    fn docks(&self) -> Vec<(Dock, Spot)> {
        let mut docks: Vec<(Dock, Spot)> = Vec::new();
        for stop in 0..self.shape.timetable.stops.len() {
            let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
            let mut found: Vec<_> =
                sides.into_iter().filter_map(|side| self.dock(stop, side)).collect();
            if found.is_empty() {
                found.extend(
                    sides.into_iter().filter_map(|it| self.dock(stop, it + it.rightward())),
                );
            }
            found.sort_by_key(|(dock, _)| dock.jump);
            for (dock, spot) in found {
                let is_known = |(other, at): &(Dock, Spot)| {
                    let (end, _) = self.mesh.walk(*at, spot.at);
                    other.stop == stop && end.at.distance(spot.at) < 0.1
                };
                if docks.len() < MAX_DOCKS && !docks.iter().any(is_known) {
                    docks.push((dock, spot));
                }
            }
        }
        docks
    }

    /// The nearest ground beyond one side or corner of the deck, and where to wait on it.
    fn dock(&self, stop: usize, side: Vec3) -> Option<(Dock, Spot)> {
        let (walker, walls, deck) = (&self.world.walker, &self.world.walls, self.deck);
        let here = &self.shape.timetable.stops[stop];
        let [out, right, up] =
            [side, side.rightward(), Vec3::Y].map(|axis| here.pose.rotation * axis);
        if up.y < 0.97 {
            return None;
        }
        let (out, right) = (out.flat().normalize(), right.flat().normalize());
        let (half, waist) = (deck.size() / 2.0, Vec3::Y * (walker.height / 2.0));
        let can_jump = walker.jump_height > 0.0;
        let widest_gap = match leaps::range(walker, true, 0.0) {
            Some(range) if can_jump => 0.5 * range,
            _ => walker.radius,
        };
        let most_rise = walker.step_height.max(0.7 * walker.jump_height);

        let beside = |offset: f32| {
            let rim = deck.nearest(deck.centre() + half * side + half * side.rightward() * offset);
            // The deck may go on a little past its rectangle.
            let slack = Vec3::Y * 0.1;
            let holds = |at: Vec3| self.shape.layers.walls.floor_under(at + slack, 0.2).is_some();
            let rim = rim
                + side.normalize() * extent(rim, side.normalize(), holds).min(0.5 * walker.radius);
            let [inside, outside] = [-0.3, 0.3].map(|it| rim + side * it + waist);
            let rim = here.pose.to_world(rim);
            self.shape.layers.walls.is_clear(inside, outside).then_some(())?;
            let distances = (0..).map(|step| walker.radius + 0.5 + 0.2 * step as f32);
            let columns = distances
                .take_while(|&distance| distance < widest_gap.max(1.5) + 2.0 * walker.radius + 1.0);
            let spot = columns.flat_map(|distance| self.mesh.column(rim + out * distance)).find(
                |spot| {
                    let is_plain = self.mesh.gates_of(spot.polygon).iter().all(|gate| {
                        gate.is_plain() && !matches!(gate, Gate::Door(door) if !door.automatic)
                    });
                    let eye_level = rim.y.max(spot.at.y) + waist.y;
                    is_plain
                        && (spot.at.y - rim.y).abs() <= most_rise
                        && walls.is_clear(
                            (rim - out * 0.3).with_y(eye_level),
                            spot.at.with_y(eye_level),
                        )
                },
            )?;
            Some((rim, spot))
        };
        let (rim, spot) = [0.0, -0.5, 0.5, -0.85, 0.85].into_iter().find_map(beside)?;

        let knee = Vec3::Y * (walker.step_height / 2.0 + 0.1);
        let floor =
            walls.floor_under(spot.at + knee, 2.0 * knee.y).map_or(spot.at, |(floor, _)| floor);
        let stands = |at: Vec3| {
            walls.floor_under(at + knee, 2.0 * knee.y).is_some()
                && walls.is_clear(floor + waist, at + waist)
        };
        let to_edge = extent(floor, -out, stands).min(floor.flat_distance(rim));
        let (gap, edge) = (floor.flat_distance(rim) - to_edge, floor - out * to_edge);
        let [left_m, right_m] =
            [-right, right].map(|along| extent(edge + out * 0.1, along, stands));
        let back = floor + out * extent(floor, out, stands).min(3.0);
        let turn = if side.x * side.z == 0.0 { Quat::IDENTITY } else { EIGHTH_TURN };
        let pose = Pose { position: floor, rotation: here.pose.rotation * turn };
        let corners = [edge - right * left_m, edge + right * right_m, back];
        let ground = Aabb::of(corners.map(|corner| pose.to_local(corner).flat()));
        let needs_jump = gap > walker.radius || (floor.y - rim.y).abs() > walker.step_height;
        let is_brief = here.wait_s.is_some_and(|wait_s| wait_s < BRIEF_S);
        let mut doors = self.world.parts.iter().flat_map(|part| &part.level.doors);
        let is_across =
            |door: &&Door| door.bounds.entry(rim - out * 0.1 + waist, floor + waist).is_some();
        let door = doors.find(|door| door.is_used && !door.automatic && is_across(door));
        let door = door.map(|door| (door.id, door.bounds));
        let dock = Dock { stop, pose, ground, jump: can_jump && (needs_jump || is_brief), door };
        (gap <= widest_gap).then_some((dock, spot))
    }
}
