//! Weapons, as far as a bot needs to know them. `declarations.proto` says what each field means.

use serde::{Deserialize, Serialize};

coded_enum! {
    /// How a weapon is fired.
    TriggerKind {
        #[default]
        Held = 1,
        Press = 2,
        Charge = 3,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Weapon {
    pub name: String,
    pub trigger: TriggerKind,
    pub damage: f32,
    pub interval_s: f32,
    pub range: f32,
    pub stand_off: Option<f32>,
    pub spread: f32,
    /// 0 for an instant shot.
    pub projectile_speed: f32,
    pub projectile_gravity: f32,
    pub projectile_radius: f32,
    pub head_start_s: f32,
    pub loft: f32,
    pub splash_radius: f32,
    pub charge_s: f32,
    pub overload_s: Option<f32>,
    pub switch_s: f32,
    pub own_splash: f32,
    pub magazine: Option<Magazine>,
    pub kick: Option<Kick>,
    pub sights: Option<Sights>,
    pub heat: Option<Heat>,
    pub wind_up_s: f32,
    pub grenade: Option<Grenade>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grenade {
    pub fuse_s: f32,
    pub bounce: f32,
    pub bursts_on_bodies: bool,
    pub smoke_radius: f32,
}

impl Weapon {
    /// Whether it is aimed at bodies, and not only thrown at places.
    pub fn is_gun(&self) -> bool {
        self.grenade.is_none_or(|grenade| grenade.bursts_on_bodies)
    }

    /// Its fuse, if it is a grenade that hurts.
    pub fn blast_fuse_s(&self) -> Option<f32> {
        let hurts = self.damage > 0.0 && self.splash_radius > 0.0;
        self.grenade.filter(|_| hurts).map(|grenade| grenade.fuse_s)
    }

    /// How near to its holder it may burst.
    pub fn safe_distance(&self) -> f32 {
        self.splash_radius * self.own_splash
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Magazine {
    pub shots: u32,
    pub reload_s: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kick {
    pub spread_per_shot: f32,
    pub max_spread: f32,
    pub recoil_per_shot: f32,
    pub max_recoil: f32,
    pub recovery_s: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sights {
    pub spread: f32,
    pub speed: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heat {
    pub per_shot: f32,
    pub cooling: f32,
}
