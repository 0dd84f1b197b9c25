//! The weapons.

use hindbrain_sdk::pb::{self, TriggerKind};
use serde::{Deserialize, Serialize};

use crate::{
    convention::Convention,
    handling::{Heat, Kick, Magazine, Sights},
};

pub(crate) const SWITCH_S: f32 = 0.4;
pub(crate) const FULL_CHARGE_S: f32 = 1.5;
pub(crate) const OVERLOAD_S: f32 = 3.0;
pub(crate) const OVERLOAD_DAMAGE: f32 = 25.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weapon {
    LaserRifle,
    ShardRifle,
    Cannon,
    MiningRam,
    Pistol,
    Mortar,
    MagazineRifle,
    Repeater,
    Claws,
    Grenade,
    SmokeGrenade,
}

/// A weapon that an actor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Carried {
    pub weapon: Weapon,
    /// Shots left, besides any in its magazine; `None` is unlimited.
    pub ammo: Option<u32>,
    /// Shots in its magazine; `None` for a weapon that has none.
    pub magazine: Option<u32>,
}

impl Carried {
    pub fn with_ammo(weapon: Weapon, shots: u32) -> Self {
        Self { ammo: Some(shots), ..weapon.into() }
    }
}

impl From<Weapon> for Carried {
    fn from(weapon: Weapon) -> Self {
        Self { weapon, ammo: None, magazine: weapon.magazine_size() }
    }
}

/// What a weapon does, in metres, seconds and radians.
pub(crate) struct WeaponStats {
    pub name: &'static str,
    pub trigger: TriggerKind,
    pub damage: f32,
    pub interval_s: f32,
    pub range: f32,
    pub spread: f32,
    /// 0 for an instant shot.
    pub speed: f32,
    pub radius: f32,
    pub splash: f32,
    pub falls: bool,
    /// Its shots are slow enough to be listed in ticks.
    pub visible: bool,
    pub suppressed: bool,
    pub magazine: Option<Magazine>,
    pub kick: Option<Kick>,
    pub sights: Option<Sights>,
    pub heat: Option<Heat>,
    pub wind_up_s: f32,
    pub fuse: Option<Fuse>,
}

/// Of a shot that bounces.
#[derive(Clone, Copy)]
pub(crate) struct Fuse {
    pub seconds: f32,
    pub bounce: f32,
    /// The radius of its cloud, and how long that lasts.
    pub smoke: Option<(f32, f32)>,
}

const LASER_RIFLE: WeaponStats = WeaponStats {
    name: "laser_rifle",
    trigger: TriggerKind::Held,
    damage: 8.0,
    interval_s: 0.1,
    range: 60.0,
    spread: 0.0,
    speed: 0.0,
    radius: 0.0,
    splash: 0.0,
    falls: false,
    visible: false,
    suppressed: false,
    magazine: None,
    kick: None,
    sights: None,
    heat: None,
    wind_up_s: 0.0,
    fuse: None,
};

const SHARD_RIFLE: WeaponStats = WeaponStats {
    name: "shard_rifle",
    damage: 10.0,
    range: 30.0,
    spread: 2f32.to_radians(),
    speed: 60.0,
    ..LASER_RIFLE
};

const CANNON: WeaponStats = WeaponStats {
    name: "cannon",
    damage: 60.0,
    interval_s: 1.0,
    range: 80.0,
    speed: 20.0,
    radius: 0.15,
    splash: 3.0,
    visible: true,
    ..LASER_RIFLE
};

const MINING_RAM: WeaponStats = WeaponStats {
    name: "mining_ram",
    trigger: TriggerKind::Charge,
    damage: 100.0,
    interval_s: 0.3,
    range: 2.0,
    ..LASER_RIFLE
};

const PISTOL: WeaponStats = WeaponStats {
    name: "pistol",
    trigger: TriggerKind::Press,
    damage: 20.0,
    interval_s: 0.3,
    range: 40.0,
    suppressed: true,
    ..LASER_RIFLE
};

const MORTAR: WeaponStats = WeaponStats {
    name: "mortar",
    trigger: TriggerKind::Press,
    damage: 70.0,
    interval_s: 1.5,
    // Only gravity limits it; this is ten seconds of flight.
    range: 300.0,
    speed: 30.0,
    splash: 3.0,
    falls: true,
    visible: true,
    ..LASER_RIFLE
};

const MAGAZINE_RIFLE: WeaponStats = WeaponStats {
    name: "magazine_rifle",
    damage: 20.0,
    range: 100.0,
    spread: 0.5f32.to_radians(),
    magazine: Some(Magazine { shots: 30, reload_s: 2.0 }),
    kick: Some(Kick {
        spread_per_shot: 0.45f32.to_radians(),
        recoil_per_shot: 0.4f32.to_radians(),
        most_shots: 10.0,
        recovery_s: 0.5,
    }),
    sights: Some(Sights { spread: 0.6, speed: 0.6 }),
    ..LASER_RIFLE
};

const REPEATER: WeaponStats = WeaponStats {
    name: "repeater",
    damage: 14.0,
    spread: 1f32.to_radians(),
    heat: Some(Heat { per_shot: 0.08, cooling: 0.3 }),
    ..LASER_RIFLE
};

const CLAWS: WeaponStats = WeaponStats {
    name: "claws",
    damage: 10.0,
    interval_s: 0.5,
    range: 1.5,
    suppressed: true,
    ..LASER_RIFLE
};

const GRENADE: WeaponStats = WeaponStats {
    name: "grenade",
    trigger: TriggerKind::Press,
    damage: 120.0,
    interval_s: 1.0,
    speed: 22.0,
    splash: 5.0,
    falls: true,
    visible: true,
    suppressed: true,
    wind_up_s: 0.25,
    fuse: Some(Fuse { seconds: 2.5, bounce: 0.3, smoke: None }),
    ..LASER_RIFLE
};

const SMOKE_GRENADE: WeaponStats = WeaponStats {
    name: "smoke_grenade",
    damage: 0.0,
    splash: 0.0,
    fuse: Some(Fuse { seconds: 1.0, bounce: 0.3, smoke: Some((4.0, 12.0)) }),
    ..GRENADE
};

impl Weapon {
    pub const ALL: [Self; 11] = [
        Self::LaserRifle,
        Self::ShardRifle,
        Self::Cannon,
        Self::MiningRam,
        Self::Pistol,
        Self::Mortar,
        Self::MagazineRifle,
        Self::Repeater,
        Self::Claws,
        Self::Grenade,
        Self::SmokeGrenade,
    ];

    /// What ticks and intents call it.
    pub fn id(self) -> u32 {
        self as u32
    }

    pub fn from_id(id: u32) -> Option<Self> {
        Self::ALL.get(id as usize).copied()
    }

    pub fn name(self) -> &'static str {
        self.stats().name
    }

    /// The shots in a full magazine, if it has one.
    pub fn magazine_size(self) -> Option<u32> {
        self.stats().magazine.map(|magazine| magazine.shots)
    }

    /// What the arena declares of it, in metres.
    pub fn in_metres(self) -> pb::Weapon {
        self.declaration(hindbrain_level::Physics::default().gravity, Convention::METRES)
    }

    pub(crate) fn stats(self) -> &'static WeaponStats {
        match self {
            Self::LaserRifle => &LASER_RIFLE,
            Self::ShardRifle => &SHARD_RIFLE,
            Self::Cannon => &CANNON,
            Self::MiningRam => &MINING_RAM,
            Self::Pistol => &PISTOL,
            Self::Mortar => &MORTAR,
            Self::MagazineRifle => &MAGAZINE_RIFLE,
            Self::Repeater => &REPEATER,
            Self::Claws => &CLAWS,
            Self::Grenade => &GRENADE,
            Self::SmokeGrenade => &SMOKE_GRENADE,
        }
    }

    /// The entity kind of its shots, if they are visible. Kind 0 is the standard body.
    pub(crate) fn shell_kind(self) -> u32 {
        self.id() + 1
    }

    pub(crate) fn declaration(self, gravity: f32, convention: Convention) -> pb::Weapon {
        let stats = self.stats();
        let charges = stats.trigger == TriggerKind::Charge;
        let longest_throw = stats.speed * stats.speed / gravity;
        let range = if stats.falls { longest_throw.min(stats.range) } else { stats.range };
        pb::Weapon {
            id: self.id(),
            name: stats.name.to_owned(),
            trigger: stats.trigger.into(),
            damage: Some(stats.damage),
            interval_s: Some(stats.interval_s),
            range: Some(convention.length(range)),
            spread: stats.spread,
            projectile_speed: convention.length(stats.speed),
            projectile_gravity: if stats.falls { convention.length(gravity) } else { 0.0 },
            projectile_radius: convention.length(stats.radius),
            splash_radius: convention.length(stats.splash),
            charge_s: charges.then_some(FULL_CHARGE_S),
            overload_s: charges.then_some(OVERLOAD_S),
            switch_s: Some(SWITCH_S),
            magazine: stats.magazine.map(Into::into),
            kick: stats.kick.map(Into::into),
            sights: stats.sights.map(Into::into),
            heat: stats.heat.map(Into::into),
            wind_up_s: stats.wind_up_s,
            grenade: stats.fuse.map(|fuse| pb::Grenade {
                fuse_s: fuse.seconds,
                bounce: fuse.bounce,
                bursts_on_bodies: false,
                smoke_radius: fuse.smoke.map_or(0.0, |(radius, _)| convention.length(radius)),
            }),
            ..Default::default()
        }
    }
}
