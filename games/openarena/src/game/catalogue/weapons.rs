//! The weapons, by the game's own numbers.

use hindbrain_sdk::pb;

use crate::{engine::records::MISSILE_GRAVITY, game::rules::Rules};

pub const GAUNTLET: u32 = 1;
pub const MACHINEGUN: u32 = 2;
pub const SHOTGUN: u32 = 3;
pub const GRENADE: u32 = 4;
pub const ROCKET: u32 = 5;
pub const LIGHTNING: u32 = 6;
pub const RAILGUN: u32 = 7;
pub const PLASMA: u32 = 8;
pub const BFG: u32 = 9;
pub const NAILGUN: u32 = 11;
pub const MINE: u32 = 12;
pub const CHAINGUN: u32 = 13;

pub const LOWER_S: f32 = 0.2;
pub const RAISE_S: f32 = 0.25;
/// The range of most weapons, and the distance at which the game states spread.
const FAR: f32 = 8192.0;
/// About the longest throw on level ground.
const THROW: f32 = 600.0;
/// The game adds this to the upward part of a throw's direction.
const THROW_RAISE: f32 = 0.2;
/// A missile starts this far into its flight.
const HEAD_START_S: f32 = 0.05;
const TEAM_MACHINEGUN_DAMAGE: f32 = 5.0;
/// Shots that are slow and large enough to dodge one by one.
const DODGEABLE: [u32; 3] = [GRENADE, ROCKET, BFG];
/// Kinds below this are the player and the items.
const FIRST_PROJECTILE_KIND: u32 = 100;

/// Its number, name, damage, interval in seconds, range, spread, shot speed and splash radius.
type Row = (u32, &'static str, f32, f32, f32, f32, f32, f32);

#[rustfmt::skip]
const WEAPONS: [Row; 12] = [
    (GAUNTLET,   "gauntlet",    50.0, 0.4,   32.0,   0.0,    0.0,   0.0),
    (MACHINEGUN, "machinegun",   7.0, 0.1,    FAR, 200.0,    0.0,   0.0),
    (SHOTGUN,    "shotgun",    110.0, 1.0,    FAR, 700.0,    0.0,   0.0),
    (GRENADE,    "grenade",    100.0, 0.8,  THROW,   0.0,  700.0, 150.0),
    (ROCKET,     "rocket",     100.0, 0.8,    FAR,   0.0,  900.0, 120.0),
    (LIGHTNING,  "lightning",    8.0, 0.05, 768.0,   0.0,    0.0,   0.0),
    (RAILGUN,    "railgun",    100.0, 1.5,    FAR,   0.0,    0.0,   0.0),
    (PLASMA,     "plasma",      20.0, 0.1,    FAR,   0.0, 2000.0,  20.0),
    (BFG,        "bfg",        100.0, 0.2,    FAR,   0.0, 2000.0, 120.0),
    // Each nail has a speed of its own.
    (NAILGUN,    "nailgun",    300.0, 1.0,    FAR, 500.0, 1450.0,   0.0),
    (MINE,       "mine",       100.0, 0.8,  THROW,   0.0,  700.0, 150.0),
    (CHAINGUN,   "chaingun",     7.0, 0.03,   FAR, 600.0,    0.0,   0.0),
];

fn row(weapon: u32) -> Option<&'static Row> {
    WEAPONS.iter().find(|row| row.0 == weapon)
}

pub fn is_known(weapon: u32) -> bool {
    row(weapon).is_some()
}

pub fn name(weapon: u32) -> &'static str {
    row(weapon).map_or("none", |&(_, name, ..)| name)
}

/// 0 for an instant shot.
pub fn shot_speed(weapon: u32) -> f32 {
    row(weapon).map_or(0.0, |&(.., speed, _)| speed)
}

pub fn is_thrown(weapon: u32) -> bool {
    matches!(weapon, GRENADE | MINE)
}

pub fn declarations(rules: &Rules) -> Vec<pb::Weapon> {
    let declare = |(id, name, damage, interval_s, range, spread, speed, splash_radius): Row| {
        let is_thrown = is_thrown(id);
        let is_weakened = id == MACHINEGUN && rules.is_team_deathmatch;
        pb::Weapon {
            id,
            name: name.to_owned(),
            damage: Some(if is_weakened { TEAM_MACHINEGUN_DAMAGE } else { damage }),
            // A bot fires at most once a frame.
            interval_s: Some(interval_s.max(rules.frame_s)),
            range: Some(range),
            spread: libm::atanf(spread / FAR),
            projectile_speed: speed,
            projectile_gravity: if is_thrown { MISSILE_GRAVITY } else { 0.0 },
            head_start_s: HEAD_START_S,
            grenade: (id == GRENADE).then_some(pb::Grenade {
                fuse_s: 2.5,
                bounce: 0.65,
                bursts_on_bodies: true,
                smoke_radius: 0.0,
            }),
            loft: if is_thrown { libm::atanf(THROW_RAISE) } else { 0.0 },
            splash_radius,
            own_splash: Some(0.5),
            switch_s: Some(LOWER_S + RAISE_S),
            ..Default::default()
        }
    };
    WEAPONS.map(declare).into()
}

/// The kind of a weapon's shots, if bots are shown them.
pub fn projectile_kind(weapon: u32) -> Option<u32> {
    DODGEABLE.contains(&weapon).then(|| FIRST_PROJECTILE_KIND + weapon)
}

pub fn projectile_kinds() -> [pb::EntityKind; 3] {
    DODGEABLE.map(|weapon| pb::EntityKind {
        id: FIRST_PROJECTILE_KIND + weapon,
        name: format!("{}_shot", name(weapon)),
        nature: Some(pb::entity_kind::Nature::Projectile(pb::Projectile { weapon })),
    })
}
