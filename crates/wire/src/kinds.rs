//! Bodies, items, weapons and sounds, with their defaults.

use glam::Vec3;
use hindbrain_model::{
    Body, Item, Kind, Nature, SoundClass, SoundKind, TriggerKind, Walker, Weapon,
};
use hindbrain_proto::v1::{self as pb, entity_kind};

use crate::{
    Space,
    invalid::{Checked, choice, in_range, invalid, name},
};

pub(crate) const RADIUS_M: std::ops::RangeInclusive<f32> = 0.02..=20.0;
pub(crate) const HEIGHT_M: std::ops::RangeInclusive<f32> = 0.05..=50.0;

pub(crate) const GRAVITY: std::ops::RangeInclusive<f32> = 0.1..=1000.0;

pub(crate) fn read_kind(kind: &pb::EntityKind, space: Space, gravity: f32) -> Checked<Kind> {
    let nature = match &kind.nature {
        None => Nature::Body(read_body(&pb::Body::default(), space, gravity)?),
        Some(entity_kind::Nature::Body(body)) => Nature::Body(read_body(body, space, gravity)?),
        Some(entity_kind::Nature::Projectile(projectile)) => Nature::Projectile(projectile.weapon),
        Some(entity_kind::Nature::Item(item)) => Nature::Item(read_item(item)?),
    };
    Ok(Kind { name: name(&kind.name)?, nature })
}

/// What a navmesh is baked for. `gravity` is in metres.
pub fn read_walker(body: &pb::Body, space: Space, gravity: f32) -> Checked<Walker> {
    let usual = Walker::default();
    let height = space.length_or("height", body.height, usual.height, HEIGHT_M)?;
    Ok(Walker {
        radius: space.length_or("radius", body.radius, usual.radius, RADIUS_M)?,
        height,
        run_speed: space.length_or("run_speed", body.run_speed, usual.run_speed, 0.05..=100.0)?,
        acceleration: space.length_or(
            "acceleration",
            body.acceleration,
            usual.acceleration,
            0.1..=1e6,
        )?,
        air_acceleration: space.length_or(
            "air_acceleration",
            body.air_acceleration,
            usual.air_acceleration,
            0.0..=1e6,
        )?,
        // A step as high as the body would make every wall a stair.
        step_height: space
            .length_or("step_height", body.step_height, usual.step_height, 0.0..=20.0)?
            .min(0.9 * height),
        max_slope: in_range("max_slope", body.max_slope.unwrap_or(usual.max_slope), 0.0..=1.5)?,
        jump_height: space.length_or(
            "jump_height",
            body.jump_height,
            usual.jump_height,
            0.0..=50.0,
        )?,
        max_drop: space.length_or("max_drop", body.max_drop, usual.max_drop, 0.0..=500.0)?,
        gravity,
    })
}

pub(crate) fn check_walker(walker: &Walker) -> Checked<()> {
    let body = pb::Body {
        radius: Some(walker.radius),
        height: Some(walker.height),
        run_speed: Some(walker.run_speed),
        acceleration: Some(walker.acceleration),
        air_acceleration: Some(walker.air_acceleration),
        step_height: Some(walker.step_height),
        max_slope: Some(walker.max_slope),
        jump_height: Some(walker.jump_height),
        max_drop: Some(walker.max_drop),
        ..pb::Body::default()
    };
    read_walker(&body, Space::default(), in_range("gravity", walker.gravity, GRAVITY)?).map(drop)
}

fn read_body(body: &pb::Body, space: Space, gravity: f32) -> Checked<Body> {
    let walker = read_walker(body, space, gravity)?;
    let offset = |name, units| space.length(name, units, -20.0..=20.0);
    Ok(Body {
        walker,
        eye_height: space.length_or(
            "eye_height",
            body.eye_height,
            0.9 * walker.height,
            0.0..=2.0 * walker.height,
        )?,
        muzzle: Vec3::new(
            offset("muzzle_right", body.muzzle_right)?,
            offset("muzzle_up", body.muzzle_up)?,
            offset("muzzle_forward", body.muzzle_forward)?,
        ),
        full_health: in_range("full_health", body.full_health.unwrap_or(100.0), 0.001..=1e9)?,
    })
}

fn read_item(item: &pb::Item) -> Checked<Item> {
    let amount = |name, value| in_range(name, value, 0.0..=1e9);
    Ok(Item {
        health: amount("health", item.health)?,
        armour: amount("armour", item.armour)?,
        up_to: item.up_to.map(|value| amount("up_to", value)).transpose()?,
        weapon: item.weapon,
        gives_weapon: item.gives_weapon,
        ammo: item.ammo,
        bonus: amount("bonus", item.bonus)?,
        respawn_s: amount("respawn_s", item.respawn_s.unwrap_or(30.0))?,
    })
}

pub(crate) fn read_weapon(weapon: &pb::Weapon, space: Space) -> Checked<Weapon> {
    let seconds = |name, value| in_range(name, value, 0.0..=600.0);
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
        loft: in_range("loft", weapon.loft, -1.5..=1.5)?,
        splash_radius: space.length("splash_radius", weapon.splash_radius, 0.0..=1e3)?,
        charge_s: seconds("charge_s", weapon.charge_s.unwrap_or(1.0))?,
        overload_s: weapon.overload_s.map(|value| seconds("overload_s", value)).transpose()?,
        own_splash: in_range("own_splash", weapon.own_splash.unwrap_or(1.0), 0.0..=1.0)?,
        switch_s: seconds("switch_s", weapon.switch_s.unwrap_or(0.4))?,
    };
    if read.trigger == TriggerKind::Charge
        && read.overload_s.is_some_and(|overload| overload <= read.charge_s)
    {
        return Err(invalid!("overload_s must be longer than charge_s"));
    }
    Ok(read)
}

pub(crate) fn read_sound_kind(kind: &pb::SoundKind, space: Space) -> Checked<SoundKind> {
    let (class, usual_m) = match pb::SoundClass::try_from(kind.class) {
        Ok(pb::SoundClass::Unspecified | pb::SoundClass::Shot) => (SoundClass::Shot, 100.0),
        Ok(pb::SoundClass::Body) => (SoundClass::Body, 12.0),
        Ok(pb::SoundClass::Impact) => (SoundClass::Impact, 30.0),
        Err(_) => return Err(invalid!("class {} is not one that this service knows", kind.class)),
    };
    Ok(SoundKind { class, range: space.length_or("range", kind.range, usual_m, 0.0..=1e5)? })
}
