//! The items that bots can use. An item's kind is the game's own number for it.

use hindbrain_sdk::pb;

use super::weapons::*;
use crate::{
    engine::records::{Entity, Sort},
    game::rules::Rules,
};

#[derive(Clone, Copy)]
enum Gift {
    Armour(f32),
    /// The amount, and the most that it raises health to.
    Health(f32, f32),
    /// The weapon, and its shots.
    Weapon(u32, u32),
    Ammo(u32, u32),
    /// Its worth in points of health.
    PowerUp(f32),
}

const ITEMS: [(u32, &str, Gift); 35] = [
    (1, "armour_shard", Gift::Armour(5.0)),
    (2, "yellow_armour", Gift::Armour(50.0)),
    (3, "red_armour", Gift::Armour(100.0)),
    (4, "small_health", Gift::Health(5.0, 200.0)),
    (5, "health", Gift::Health(25.0, 100.0)),
    (6, "large_health", Gift::Health(50.0, 100.0)),
    (7, "mega_health", Gift::Health(100.0, 200.0)),
    (9, "shotgun", Gift::Weapon(SHOTGUN, 10)),
    (10, "machinegun", Gift::Weapon(MACHINEGUN, 40)),
    (11, "grenade_launcher", Gift::Weapon(GRENADE, 10)),
    (12, "rocket_launcher", Gift::Weapon(ROCKET, 10)),
    (13, "lightning_gun", Gift::Weapon(LIGHTNING, 100)),
    (14, "railgun", Gift::Weapon(RAILGUN, 10)),
    (15, "plasma_gun", Gift::Weapon(PLASMA, 50)),
    (16, "bfg", Gift::Weapon(BFG, 20)),
    (18, "shells", Gift::Ammo(SHOTGUN, 10)),
    (19, "bullets", Gift::Ammo(MACHINEGUN, 50)),
    (20, "grenades", Gift::Ammo(GRENADE, 5)),
    (21, "cells", Gift::Ammo(PLASMA, 30)),
    (22, "lightning_ammo", Gift::Ammo(LIGHTNING, 60)),
    (23, "rockets", Gift::Ammo(ROCKET, 5)),
    (24, "slugs", Gift::Ammo(RAILGUN, 10)),
    (25, "bfg_ammo", Gift::Ammo(BFG, 15)),
    (28, "quad_damage", Gift::PowerUp(150.0)),
    (29, "battle_suit", Gift::PowerUp(120.0)),
    (30, "haste", Gift::PowerUp(70.0)),
    (31, "invisibility", Gift::PowerUp(70.0)),
    (32, "regeneration", Gift::PowerUp(120.0)),
    (39, "nails", Gift::Ammo(NAILGUN, 20)),
    (40, "mines", Gift::Ammo(MINE, 10)),
    (41, "belt", Gift::Ammo(CHAINGUN, 100)),
    (49, "nailgun", Gift::Weapon(NAILGUN, 10)),
    (50, "mine_launcher", Gift::Weapon(MINE, 5)),
    (51, "chaingun", Gift::Weapon(CHAINGUN, 80)),
    (8, "gauntlet", Gift::Weapon(GAUNTLET, 0)),
];

/// By item number, since every item is looked up in every frame.
static GIFTS: [Option<Gift>; 64] = {
    let (mut gifts, mut row) = ([None; 64], 0);
    while row < ITEMS.len() {
        gifts[ITEMS[row].0 as usize] = Some(ITEMS[row].2);
        row += 1;
    }
    gifts
};

pub fn kinds(rules: &Rules) -> impl Iterator<Item = pb::EntityKind> {
    ITEMS.iter().map(|&(id, name, gift)| {
        let lasting = |respawn_s| pb::Item { respawn_s: Some(respawn_s), ..Default::default() };
        let item = match gift {
            Gift::Armour(armour) => pb::Item { armour, up_to: Some(200.0), ..lasting(25.0) },
            Gift::Health(health, most) => pb::Item { health, up_to: Some(most), ..lasting(35.0) },
            Gift::Weapon(weapon, ammo) => pb::Item {
                weapon: Some(weapon),
                gives_weapon: true,
                ammo,
                ..lasting(rules.weapon_respawn_s)
            },
            Gift::Ammo(weapon, ammo) => pb::Item { weapon: Some(weapon), ammo, ..lasting(40.0) },
            Gift::PowerUp(bonus) => pb::Item { bonus, ..lasting(120.0) },
        };
        pb::EntityKind {
            id,
            name: name.to_owned(),
            nature: Some(pb::entity_kind::Nature::Item(item)),
        }
    })
}

fn gift(entity: &Entity) -> Option<Gift> {
    if entity.sort != Sort::Item {
        return None;
    }
    *GIFTS.get(entity.model as usize)?
}

/// Whether the entity is a useful item that could be picked up now.
pub fn is_on_offer(entity: &Entity) -> bool {
    entity.in_world && !entity.hidden && gift(entity).is_some()
}

/// The spot that an entity stands for, if it is one of the map's own items.
///
/// An item that has never appeared may be one that only a script hands out, so it has no spot yet.
/// Power-ups are the exception: they always start absent.
pub fn spot(id: u32, entity: &Entity) -> Option<pb::ItemSpot> {
    let is_expected = matches!(gift(entity)?, Gift::PowerUp(_)) || entity.in_world;
    (is_expected && !entity.dropped).then(|| pb::ItemSpot {
        id,
        kind: entity.model,
        position: Some(entity.position.to_array().into()),
    })
}
