//! The level as it stood, with its doors, links, movers, smoke and items.

use std::iter;

use glam::Vec3;
use hindbrain_model::{Aabb, Door, Entity, Level, Link, LinkKind, Mesh, Mover, Pose};
use hindbrain_recording::WorldState;

use super::{
    SECONDS,
    actors::team_name,
    file::{File, block, inline, list, number, point, text},
    weapons::counterpart,
};

/// This many fit in a scenario's 4 MiB, with room for the rest.
const MOST_TRIANGLES: usize = 28_000;
/// Each may take two of the 64 that a scenario's mover has, and more if it turns.
const MOST_STOPS: usize = 12;
/// How long the arena keeps open a door that has been used.
const OPEN_S: f32 = 5.0;

pub fn write(file: &mut File, world: &WorldState, bodies: &[&Entity], centre: Vec3) {
    let overlay = &world.tick.overlay;
    let pieces = world.pieces.iter().map(|piece| &*piece.level);
    let parts: Vec<&Level> = iter::once(&*world.level).chain(pieces).collect();
    let doors = || parts.iter().flat_map(|part| &part.doors);
    let is_leaf = |mover: &&Mover| doors().any(|it| it.leaves.contains(&mover.timetable.mover));
    let (moving, parked): (Vec<_>, Vec<_>) = (parts.iter().flat_map(|part| &part.movers))
        .filter(|mover| !is_leaf(mover))
        .filter_map(|mover| Some((mover, mover.timetable.state(overlay)?.pose)))
        .partition(|(mover, _)| (2..=MOST_STOPS).contains(&mover.timetable.stops.len()));
    if !world.pieces.is_empty() || !parked.is_empty() {
        file.note("Pieces, and movers with no short timetable, stay as they were.");
    }

    file.table("[level]");
    let areas = || parts.iter().flat_map(|part| &part.areas);
    file.rows("hazards", areas().filter(|area| area.hazard).map(|area| block(area.bounds)));
    let costly = areas().filter(|area| !area.hazard && area.cost > 1.0).map(|area| {
        let [min, max] = [area.bounds.min, area.bounds.max].map(|it| Some(point(it)));
        inline([("min", min), ("max", max), ("cost", Some(number(area.cost.min(1000.0))))])
    });
    file.rows("costly", costly);
    file.rows("water", parts.iter().flat_map(|part| &part.water).copied().map(block));
    let fixed = parts.iter().flat_map(|part| &part.meshes).map(|it| (it, Pose::at(Vec3::ZERO)));
    let posed =
        parked.iter().flat_map(|&(mover, pose)| mover.meshes.iter().map(move |it| (it, pose)));
    write_meshes(file, &fixed.chain(posed).collect::<Vec<_>>(), centre);

    doors().for_each(|door| write_door(file, world, bodies, door));
    for link in parts.iter().flat_map(|part| &part.links) {
        write_link(file, link, overlay.is_disabled(link.id));
    }
    moving.into_iter().for_each(|(mover, pose)| write_mover(file, mover, pose));
    for area in &overlay.blocked {
        file.table("[[blocked]]");
        file.corners(area.bounds);
        file.flag("solid", area.solid);
    }
    for cloud in &overlay.smoke {
        file.note("Smoke never clears, unless you give it `during`.");
        file.table("[[smoke]]");
        file.key("at", point(cloud.centre));
        file.key("radius", number(cloud.radius));
    }
    if !overlay.fog.is_empty() {
        file.note("There is no fog.");
    }
    write_items(file, world);
}

fn write_meshes(file: &mut File, meshes: &[(&Mesh, Pose)], centre: Vec3) {
    fn placed(&(mesh, pose): &(&Mesh, Pose)) -> impl Iterator<Item = [Vec3; 3]> {
        mesh.triangles.iter().map(move |corners| corners.map(|corner| pose.to_world(corner)))
    }
    let distance = |corners: [Vec3; 3]| Aabb::of(corners).nearest(centre).distance(centre);
    let mut distances: Vec<_> = meshes.iter().flat_map(placed).map(distance).collect();
    let mut reach = f32::INFINITY;
    if distances.len() > MOST_TRIANGLES {
        reach = *distances.select_nth_unstable_by(MOST_TRIANGLES, f32::total_cmp).1;
        file.note(format!(
            "The level is too large, so only the nearest {reach:.0} m of it is here."
        ));
    }
    for entry @ (mesh, _) in meshes {
        let mut triangles = placed(entry).filter(|&corners| distance(corners) < reach).peekable();
        if triangles.peek().is_none() {
            continue;
        }
        file.table("[[level.meshes]]");
        file.given("blocks_sight", (!mesh.blocks_sight).then_some(false));
        file.given("blocks_shots", (!mesh.blocks_shots).then_some(false));
        file.given("blocks_movement", (!mesh.blocks_movement).then_some(false));
        file.given("cost", (mesh.cost > 1.0).then(|| number(mesh.cost.min(1000.0))));
        file.flag("hazard", mesh.hazard);
        file.rows("triangles", triangles.map(|corners| list(corners.map(point))));
    }
}

fn write_door(file: &mut File, world: &WorldState, bodies: &[&Entity], door: &Door) {
    file.note("Doors work as they were declared, whatever the game did with them.");
    file.table("[[door]]");
    file.corners(door.bounds);
    let owner = bodies.iter().find(|body| Some(body.team) == door.team);
    // A team with nobody in it cannot be named, and nobody could open its door.
    let opens = door.opener(owner.map_or(u32::MAX, |body| body.team)).is_some();
    if opens {
        file.flag("automatic", door.automatic);
        file.flag("use", door.is_used);
        file.given("switch", door.switch.map(point));
        file.given("team", owner.map(|body| text(&team_name(world, body))));
    }
    let seconds = if opens { OPEN_S } else { 2.0 * SECONDS };
    file.given("open", world.tick.overlay.is_open(door.id).then(|| format!("[[0, {seconds}]]")));
}

fn write_link(file: &mut File, link: &Link, is_disabled: bool) {
    let trigger = ("trigger", link.trigger.map(block));
    let [from, to, velocity] = [("from", link.from), ("to", link.to), ("velocity", link.velocity)]
        .map(|(key, vector)| (key, Some(point(vector))));
    let (kind, keys) = match link.kind {
        LinkKind::JumpPad if link.trigger.is_some() => ("pad", vec![trigger, velocity]),
        LinkKind::Teleporter if link.trigger.is_some() => {
            ("teleporter", vec![trigger, to, velocity])
        }
        LinkKind::Lift if link.to.y > link.from.y => ("lift", vec![from, to]),
        LinkKind::Ladder => ("ladder", vec![from, to]),
        _ => return file.note("Links of the kinds that the arena lacks are left out."),
    };
    file.table("[[link]]");
    file.key("kind", text(kind));
    keys.into_iter().for_each(|(key, value)| file.given(key, value));
    file.given("disabled", is_disabled.then(|| format!("[[0, {}]]", 2.0 * SECONDS)));
}

fn write_mover(file: &mut File, mover: &Mover, pose: Pose) {
    file.note("A mover is its box, and starts at the stop that it was nearest to.");
    let (timetable, stops) = (&mover.timetable, &mover.timetable.stops);
    let distance = |at: &usize| stops[*at].pose.position.distance(pose.position).to_bits();
    let first = (0..stops.len()).min_by_key(distance).unwrap_or(0);
    let middle = |pose: Pose| pose.to_world(timetable.bounds.centre());
    let start = middle(stops[first].pose);
    let (mut path, mut t) = (Vec::new(), 0.0);
    for (index, stop) in stops.iter().cycle().skip(first).take(stops.len() + 1).enumerate() {
        let turn = stop.pose.rotation;
        let waypoint = |t: f32| {
            let yaw_deg = 2.0 * libm::atan2f(turn.y, turn.w).to_degrees();
            inline([
                ("t", Some(number(t))),
                ("offset", Some(point(middle(stop.pose) - start))),
                ("yaw_deg", (yaw_deg != 0.0).then(|| number(yaw_deg))),
                ("switch", stop.switch.map(point)),
            ])
        };
        path.push(waypoint(t));
        let wait_s = stop.wait_s.unwrap_or(OPEN_S);
        if index < stops.len() && wait_s > 0.01 {
            t += wait_s;
            path.push(waypoint(t));
        }
        t += stop.travel_s.max(0.01);
    }
    file.table("[[mover]]");
    file.corners(Aabb::around(start, timetable.bounds.size() / 2.0));
    file.flag("use", timetable.is_used);
    file.rows("path", path.into_iter());
}

fn write_items(file: &mut File, world: &WorldState) {
    let rules = world.declared.rules();
    for spot in &rules.item_spots {
        if world.tick.empty_item_spots.contains(&spot.id) {
            file.note("Items that had been taken do not come back.");
            continue;
        }
        let Some(item) = rules.item(spot.kind) else { continue };
        let weapon = item.weapon.and_then(|id| counterpart(file, rules, id));
        let (key, gift) = match weapon {
            Some(it) => (if item.gives_weapon { "weapon" } else { "ammo" }, text(it.name())),
            None if item.health > 0.0 => ("health", number(item.health)),
            None if item.armour > 0.0 => ("armour", number(item.armour)),
            None => continue,
        };
        file.table("[[item]]");
        file.key("at", point(spot.position));
        file.key(key, gift);
        file.given("shots", weapon.map(|_| item.ammo));
        file.key("respawn_s", number(item.respawn_s.min(3600.0)));
    }
}
