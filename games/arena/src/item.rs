//! Things to pick up.

use glam::Vec3;
use hindbrain_sdk::pb;

use crate::{Actor, Carried, Weapon};

const PICKUP_REACH_M: f32 = 1.0;
const MOST_ARMOUR: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gift {
    Health(f32),
    Armour(f32),
    /// A weapon and this many shots for it.
    Weapon(Weapon, u32),
    /// Shots for a weapon that the taker already has.
    Ammo(Weapon, u32),
}

/// A spot where a gift appears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    /// Its middle.
    pub position: Vec3,
    pub gift: Gift,
    pub respawn_s: f32,
}

impl Item {
    /// The arena's counterpart of a level's item, if it has one. Classes are named as in Quake III,
    /// or `weapon_` or `ammo_` and then the name of one of the arena's weapons.
    pub(crate) fn from_level(item: &hindbrain_level::Item) -> Option<Self> {
        let (gift, respawn_s) = match item.class.split_once('_')? {
            ("item", "health_small") => (Gift::Health(5.0), 30.0),
            ("item", "health") => (Gift::Health(25.0), 30.0),
            ("item", "health_large") => (Gift::Health(50.0), 30.0),
            ("item", "health_mega") => (Gift::Health(100.0), 30.0),
            ("item", "armor_shard") => (Gift::Armour(5.0), 25.0),
            ("item", "armor_combat") => (Gift::Armour(50.0), 25.0),
            ("item", "armor_body") => (Gift::Armour(100.0), 25.0),
            ("weapon", name) => weapon_for(name).map(|it| (Gift::Weapon(it, it.pack()), 10.0))?,
            ("ammo", name) => weapon_for(name).map(|it| (Gift::Ammo(it, it.pack()), 30.0))?,
            _ => return None,
        };
        Some(Self { position: item.position, gift, respawn_s })
    }

    /// Hands the gift over if the actor is near enough and has a use for it.
    pub(crate) fn offer(&self, actor: &mut Actor) -> bool {
        let feet = actor.feet();
        let level_with = self.position.y.max(feet.y).min(feet.y + actor.physics.height);
        if feet.with_y(level_with).distance(self.position) > PICKUP_REACH_M {
            return false;
        }
        let top_up = |held: &mut f32, amount: f32, most: f32| {
            let useful = *held < most;
            *held = (*held + amount).min(most).max(*held);
            useful
        };
        match self.gift {
            Gift::Health(amount) => top_up(&mut actor.health, amount, actor.spec.full_health()),
            Gift::Armour(amount) => top_up(&mut actor.armour, amount, MOST_ARMOUR),
            Gift::Weapon(weapon, shots) | Gift::Ammo(weapon, shots) => {
                let carried = &mut actor.inventory.carried;
                match carried.iter_mut().find(|carried| carried.weapon == weapon) {
                    Some(Carried { ammo: Some(ammo), .. }) => *ammo = ammo.saturating_add(shots),
                    None if matches!(self.gift, Gift::Weapon(..)) => {
                        carried.push(Carried::with_ammo(weapon, shots));
                    }
                    _ => return false,
                }
                true
            }
        }
    }

    pub(crate) fn declaration(&self) -> pb::Item {
        let plain = pb::Item { respawn_s: Some(self.respawn_s), ..Default::default() };
        match self.gift {
            Gift::Health(health) => pb::Item { health, ..plain },
            Gift::Armour(armour) => pb::Item { armour, up_to: Some(MOST_ARMOUR), ..plain },
            Gift::Weapon(weapon, ammo) => {
                pb::Item { weapon: Some(weapon.id()), gives_weapon: true, ammo, ..plain }
            }
            Gift::Ammo(weapon, ammo) => pb::Item { weapon: Some(weapon.id()), ammo, ..plain },
        }
    }
}

impl Gift {
    /// `health`, `armour`, `weapon` or `ammo`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Health(_) => "health",
            Self::Armour(_) => "armour",
            Self::Weapon(..) => "weapon",
            Self::Ammo(..) => "ammo",
        }
    }
}

impl Weapon {
    /// The shots in one pickup: enough for about five kills, or two grenades.
    pub fn pack(self) -> u32 {
        if self.stats().fuse.is_some() { 2 } else { (500.0 / self.stats().damage).ceil() as u32 }
    }
}

fn weapon_for(name: &str) -> Option<Weapon> {
    match name {
        "machinegun" | "bullets" | "lightning" => Some(Weapon::LaserRifle),
        "plasmagun" | "cells" | "shotgun" | "shells" => Some(Weapon::ShardRifle),
        "rocketlauncher" | "rockets" => Some(Weapon::Cannon),
        "railgun" | "slugs" => Some(Weapon::Pistol),
        "grenadelauncher" | "grenades" => Some(Weapon::Mortar),
        _ => Weapon::ALL.into_iter().find(|weapon| weapon.name() == name),
    }
}
