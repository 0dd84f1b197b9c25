//! The items that bots can use. An item's kind is the game's own number for it.

use hindbrain_sdk::pb;

use super::weapons::*;
use crate::{
    engine::records::{Entity, Sort},
    game::{rules::Rules, world::flags::RED_FLAG_ITEM},
};

#[derive(Clone, Copy)]
enum Effect {
    Armour(f32),
    /// The amount, and the most that it raises health to.
    Health(f32, f32),
    /// The weapon, and its shots.
    Weapon(u32, u32),
    Ammo(u32, u32),
    /// Its worth in points of health.
    PowerUp(f32),
    /// Of no use in itself, but bots see one that has been dropped.
    Flag,
}

const ITEMS: [(u32, &str, Effect); 37] = [
    (1, "armour_shard", Effect::Armour(5.0)),
    (2, "yellow_armour", Effect::Armour(50.0)),
    (3, "red_armour", Effect::Armour(100.0)),
    (4, "small_health", Effect::Health(5.0, 200.0)),
    (5, "health", Effect::Health(25.0, 100.0)),
    (6, "large_health", Effect::Health(50.0, 100.0)),
    (7, "mega_health", Effect::Health(100.0, 200.0)),
    (9, "shotgun", Effect::Weapon(SHOTGUN, 10)),
    (10, "machinegun", Effect::Weapon(MACHINEGUN, 40)),
    (11, "grenade_launcher", Effect::Weapon(GRENADE, 10)),
    (12, "rocket_launcher", Effect::Weapon(ROCKET, 10)),
    (13, "lightning_gun", Effect::Weapon(LIGHTNING, 100)),
    (14, "railgun", Effect::Weapon(RAILGUN, 10)),
    (15, "plasma_gun", Effect::Weapon(PLASMA, 50)),
    (16, "bfg", Effect::Weapon(BFG, 20)),
    (18, "shells", Effect::Ammo(SHOTGUN, 10)),
    (19, "bullets", Effect::Ammo(MACHINEGUN, 50)),
    (20, "grenades", Effect::Ammo(GRENADE, 5)),
    (21, "cells", Effect::Ammo(PLASMA, 30)),
    (22, "lightning_ammo", Effect::Ammo(LIGHTNING, 60)),
    (23, "rockets", Effect::Ammo(ROCKET, 5)),
    (24, "slugs", Effect::Ammo(RAILGUN, 10)),
    (25, "bfg_ammo", Effect::Ammo(BFG, 15)),
    (28, "quad_damage", Effect::PowerUp(150.0)),
    (29, "battle_suit", Effect::PowerUp(120.0)),
    (30, "haste", Effect::PowerUp(70.0)),
    (31, "invisibility", Effect::PowerUp(70.0)),
    (32, "regeneration", Effect::PowerUp(120.0)),
    (RED_FLAG_ITEM, "red_flag", Effect::Flag),
    (RED_FLAG_ITEM + 1, "blue_flag", Effect::Flag),
    (39, "nails", Effect::Ammo(NAILGUN, 20)),
    (40, "mines", Effect::Ammo(MINE, 10)),
    (41, "belt", Effect::Ammo(CHAINGUN, 100)),
    (49, "nailgun", Effect::Weapon(NAILGUN, 10)),
    (50, "mine_launcher", Effect::Weapon(MINE, 5)),
    (51, "chaingun", Effect::Weapon(CHAINGUN, 80)),
    (8, "gauntlet", Effect::Weapon(GAUNTLET, 0)),
];

/// By item number, since every item is looked up in every frame.
static EFFECTS: [Option<Effect>; 64] = {
    let (mut effects, mut row) = ([None; 64], 0);
    while row < ITEMS.len() {
        effects[ITEMS[row].0 as usize] = Some(ITEMS[row].2);
        row += 1;
    }
    effects
};

pub fn kinds(rules: &Rules) -> impl Iterator<Item = pb::EntityKind> {
    ITEMS.iter().map(|&(id, name, effect)| {
        let lasting = |respawn_s| pb::Item { respawn_s: Some(respawn_s), ..Default::default() };
        let item = match effect {
            Effect::Armour(armour) => pb::Item { armour, up_to: Some(200.0), ..lasting(25.0) },
            Effect::Health(health, most) => pb::Item { health, up_to: Some(most), ..lasting(35.0) },
            Effect::Weapon(weapon, ammo) => pb::Item {
                weapon: Some(weapon),
                gives_weapon: true,
                ammo,
                ..lasting(rules.weapon_respawn_s)
            },
            Effect::Ammo(weapon, ammo) => pb::Item { weapon: Some(weapon), ammo, ..lasting(40.0) },
            Effect::PowerUp(bonus) => pb::Item { bonus, ..lasting(120.0) },
            Effect::Flag => pb::Item::default(),
        };
        pb::EntityKind {
            id,
            name: name.to_owned(),
            nature: Some(pb::entity_kind::Nature::Item(item)),
        }
    })
}

fn effect(entity: &Entity) -> Option<Effect> {
    if entity.sort != Sort::Item {
        return None;
    }
    *EFFECTS.get(entity.model as usize)?
}

/// Whether the entity is a useful item that could be picked up now.
pub fn is_available(entity: &Entity) -> bool {
    entity.in_world && !entity.hidden && effect(entity).is_some()
}

/// The spot that an entity stands for, if it is one of the map's own items.
///
/// An item that has never appeared may be one that only a script hands out, so it has no spot yet.
/// Power-ups are the exception: they always start absent.
pub fn spot(id: u32, entity: &Entity) -> Option<pb::ItemSpot> {
    let is_expected = match effect(entity)? {
        Effect::PowerUp(_) => true,
        Effect::Flag => false,
        _ => entity.in_world,
    };
    (is_expected && !entity.dropped).then(|| pb::ItemSpot {
        id,
        kind: entity.model,
        position: Some(entity.position.to_array().into()),
    })
}
