//! The six weapons.

use hindbrain_sdk::pb::{self, TriggerKind};
use serde::{Deserialize, Serialize};

use crate::convention::Convention;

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
}

/// A weapon that an actor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Carried {
    pub weapon: Weapon,
    /// Shots left; `None` is unlimited.
    pub ammo: Option<u32>,
}

impl From<Weapon> for Carried {
    fn from(weapon: Weapon) -> Self {
        Self { weapon, ammo: None }
    }
}

/// What a weapon does, in metres, seconds and radians.
pub(crate) struct Traits {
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
}

const LASER_RIFLE: Traits = Traits {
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
};

const SHARD_RIFLE: Traits = Traits {
    name: "shard_rifle",
    damage: 10.0,
    range: 30.0,
    spread: 2f32.to_radians(),
    speed: 60.0,
    ..LASER_RIFLE
};

const CANNON: Traits = Traits {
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

const MINING_RAM: Traits = Traits {
    name: "mining_ram",
    trigger: TriggerKind::Charge,
    damage: 100.0,
    interval_s: 0.3,
    range: 2.0,
    ..LASER_RIFLE
};

const PISTOL: Traits = Traits {
    name: "pistol",
    trigger: TriggerKind::Press,
    damage: 20.0,
    interval_s: 0.3,
    range: 40.0,
    suppressed: true,
    ..LASER_RIFLE
};

const MORTAR: Traits = Traits {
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

impl Weapon {
    pub const ALL: [Self; 6] = [
        Self::LaserRifle,
        Self::ShardRifle,
        Self::Cannon,
        Self::MiningRam,
        Self::Pistol,
        Self::Mortar,
    ];

    /// What ticks and intents call it.
    pub fn id(self) -> u32 {
        self as u32
    }

    pub fn from_id(id: u32) -> Option<Self> {
        Self::ALL.get(id as usize).copied()
    }

    pub fn name(self) -> &'static str {
        self.traits().name
    }

    pub(crate) fn traits(self) -> &'static Traits {
        match self {
            Self::LaserRifle => &LASER_RIFLE,
            Self::ShardRifle => &SHARD_RIFLE,
            Self::Cannon => &CANNON,
            Self::MiningRam => &MINING_RAM,
            Self::Pistol => &PISTOL,
            Self::Mortar => &MORTAR,
        }
    }

    /// The entity kind of its shots, if they are visible. Kind 0 is the standard body.
    pub(crate) fn shell_kind(self) -> u32 {
        self.id() + 1
    }

    pub(crate) fn declaration(self, gravity: f32, convention: Convention) -> pb::Weapon {
        let traits = self.traits();
        let charges = traits.trigger == TriggerKind::Charge;
        let longest_throw = traits.speed * traits.speed / gravity;
        let range = if traits.falls { longest_throw.min(traits.range) } else { traits.range };
        pb::Weapon {
            id: self.id(),
            name: traits.name.to_owned(),
            trigger: traits.trigger.into(),
            damage: Some(traits.damage),
            interval_s: Some(traits.interval_s),
            range: Some(convention.length(range)),
            spread: traits.spread,
            projectile_speed: convention.length(traits.speed),
            projectile_gravity: if traits.falls { convention.length(gravity) } else { 0.0 },
            projectile_radius: convention.length(traits.radius),
            splash_radius: convention.length(traits.splash),
            charge_s: charges.then_some(FULL_CHARGE_S),
            overload_s: charges.then_some(OVERLOAD_S),
            switch_s: Some(SWITCH_S),
            ..Default::default()
        }
    }
}
