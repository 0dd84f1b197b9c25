//! Spawn points and items.

use std::collections::HashSet;

use glam::DVec3;

use super::convex::Convex;
use super::geometry;
use super::map::Map;
use super::units::{ORIGIN_TO_FEET, WALKABLE, metres, snapped};
use crate::Item;
use crate::builder::Builder;
use crate::error::Fault;

const SPAWN_CLASSES: [&str; 6] = [
    "info_player_deathmatch",
    "info_player_start",
    "team_CTF_redspawn",
    "team_CTF_bluespawn",
    "team_CTF_redplayer",
    "team_CTF_blueplayer",
];
const ITEM_PREFIXES: [&str; 4] = ["weapon_", "ammo_", "item_", "holdable_"];
/// The game raises a new player by this many units, so designers get away with sunken points.
const SPAWN_RAISE: f64 = 9.0;

pub(super) fn add(map: &Map, builder: &mut Builder) -> Result<(), Fault> {
    let mut spawns = Vec::new();
    let mut taken = HashSet::new();
    for entity in &map.entities {
        let (class, origin) = (entity.class(), entity.origin());
        if SPAWN_CLASSES.contains(&class) && taken.insert(origin.to_array().map(f64::to_bits)) {
            spawns.push(origin + ORIGIN_TO_FEET);
        } else if is_item(class) {
            builder.level.items.push(Item { class: class.to_owned(), position: metres(origin) });
        }
    }
    for brush in map.brushes(&map.world()?) {
        let (contents, convex) = brush?;
        if geometry::surface(contents).is_some() {
            map.budget.spend(spawns.len())?;
            for feet in &mut spawns {
                let inside = convex.planes.iter().take_while(|plane| plane.height_of(*feet) <= 0.0);
                let behind = inside.count();
                map.budget.spend(behind / 4)?;
                if behind == convex.planes.len() {
                    raise_out_of(&convex, feet);
                }
            }
        }
    }
    builder.level.spawns = spawns.into_iter().map(metres).collect();
    Ok(())
}

fn is_item(class: &str) -> bool {
    let is_flag = class.starts_with("team_CTF_") && class.ends_with("flag");
    let is_pickup = ITEM_PREFIXES.iter().any(|prefix| class.starts_with(prefix));
    // `item_botroam` is only a hint to the game's own bots.
    is_flag || (is_pickup && class != "item_botroam")
}

/// Puts sunken feet on top of the floor, where a ray cast down from them finds it.
fn raise_out_of(floor: &Convex, feet: &mut DVec3) {
    let depth = (floor.planes.iter().filter(|plane| plane.normal.z >= WALKABLE))
        .map(|plane| -plane.height_of(*feet) / plane.normal.z)
        .fold(f64::INFINITY, f64::min);
    if depth <= SPAWN_RAISE {
        *feet = snapped(*feet + DVec3::Z * depth);
    }
}
