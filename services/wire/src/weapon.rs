//! Weapons, with their defaults.

use hindbrain_model::{Grenade, Heat, Kick, Magazine, Sights, TriggerKind, Weapon};
use hindbrain_proto::v1 as pb;

use crate::{
    Space,
    invalid::{Checked, choice, in_range, invalid, name},
};

pub(crate) fn read_weapon(weapon: &pb::Weapon, space: Space) -> Checked<Weapon> {
    let read = Weapon {
        name: name(&weapon.name)?,
        trigger: choice("trigger", weapon.trigger, TriggerKind::from_code)?,
        damage: in_range("damage", weapon.damage.unwrap_or(10.0), 0.0..=1e9)?,
        interval_s: seconds("interval_s", weapon.interval_s.unwrap_or(0.1))?,
        range: space.length_or("range", weapon.range, 60.0, 0.01..=1e5)?,
        stand_off: weapon
            .stand_off
            .map(|units| space.length("stand_off", units, 0.0..=1e5))
            .transpose()?,
        spread: in_range("spread", weapon.spread, 0.0..=1.5)?,
        projectile_speed: space.length("projectile_speed", weapon.projectile_speed, 0.0..=1e5)?,
        projectile_gravity: space.length(
            "projectile_gravity",
            weapon.projectile_gravity,
            0.0..=1e3,
        )?,
        projectile_radius: space.length(
            "projectile_radius",
            weapon.projectile_radius,
            0.0..=5.0,
        )?,
        head_start_s: in_range("head_start_s", weapon.head_start_s, 0.0..=1.0)?,
        loft: in_range("loft", weapon.loft, -1.5..=1.5)?,
        splash_radius: space.length("splash_radius", weapon.splash_radius, 0.0..=1e3)?,
        charge_s: seconds("charge_s", weapon.charge_s.unwrap_or(1.0))?,
        overload_s: weapon.overload_s.map(|value| seconds("overload_s", value)).transpose()?,
        own_splash: in_range("own_splash", weapon.own_splash.unwrap_or(1.0), 0.0..=1.0)?,
        switch_s: seconds("switch_s", weapon.switch_s.unwrap_or(0.4))?,
        magazine: weapon.magazine.map(read_magazine).transpose()?,
        kick: weapon.kick.map(read_kick).transpose()?,
        sights: weapon.sights.map(read_sights).transpose()?,
        heat: weapon.heat.map(read_heat).transpose()?,
        wind_up_s: seconds("wind_up_s", weapon.wind_up_s)?,
        grenade: weapon.grenade.map(|grenade| read_grenade(grenade, space)).transpose()?,
    };
    if read.grenade.is_some() && read.projectile_speed == 0.0 {
        return Err(invalid!("a grenade needs a projectile_speed"));
    }
    if read.trigger == TriggerKind::Charge
        && read.overload_s.is_some_and(|overload| overload <= read.charge_s)
    {
        return Err(invalid!("overload_s must be longer than charge_s"));
    }
    Ok(read)
}

fn seconds(name: &str, value: f32) -> Checked<f32> {
    in_range(name, value, 0.0..=600.0)
}

fn read_grenade(grenade: pb::Grenade, space: Space) -> Checked<Grenade> {
    Ok(Grenade {
        fuse_s: in_range("grenade.fuse_s", grenade.fuse_s, 0.1..=10.0)?,
        bounce: in_range("grenade.bounce", grenade.bounce, 0.0..=1.0)?,
        bursts_on_bodies: grenade.bursts_on_bodies,
        smoke_radius: space.length("grenade.smoke_radius", grenade.smoke_radius, 0.0..=1e3)?,
    })
}

fn read_magazine(magazine: pb::Magazine) -> Checked<Magazine> {
    if magazine.shots == 0 {
        return Err(invalid!("magazine.shots is 0; leave the magazine out if there is none"));
    }
    Ok(Magazine {
        shots: magazine.shots,
        reload_s: seconds("magazine.reload_s", magazine.reload_s.unwrap_or(2.0))?,
    })
}

fn read_kick(kick: pb::Kick) -> Checked<Kick> {
    let angle = |name, value| in_range(name, value, 0.0..=1.5);
    let most = |name, given: Option<f32>, per_shot: f32| {
        angle(name, given.unwrap_or((10.0 * per_shot).min(1.5)))
    };
    Ok(Kick {
        spread_per_shot: angle("kick.spread_per_shot", kick.spread_per_shot)?,
        max_spread: most("kick.max_spread", kick.max_spread, kick.spread_per_shot)?,
        recoil_per_shot: angle("kick.recoil_per_shot", kick.recoil_per_shot)?,
        max_recoil: most("kick.max_recoil", kick.max_recoil, kick.recoil_per_shot)?,
        recovery_s: seconds("kick.recovery_s", kick.recovery_s.unwrap_or(0.5))?,
    })
}

fn read_sights(sights: pb::Sights) -> Checked<Sights> {
    Ok(Sights {
        spread: in_range("sights.spread", sights.spread.unwrap_or(0.5), 0.0..=1.0)?,
        speed: in_range("sights.speed", sights.speed.unwrap_or(0.6), 0.05..=1.0)?,
    })
}

fn read_heat(heat: pb::Heat) -> Checked<Heat> {
    Ok(Heat {
        per_shot: in_range("heat.per_shot", heat.per_shot, 0.0..=1.0)?,
        cooling: in_range("heat.cooling", heat.cooling, 0.001..=1000.0)?,
    })
}
