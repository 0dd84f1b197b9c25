//! Bodies, items, actions and sounds, with their defaults.

use glam::Vec3;
use hindbrain_model::{Body, GameAction, Item, Kind, Nature, SoundClass, SoundKind, Walker};
use hindbrain_proto::v1::{self as pb, entity_kind};

use crate::{
    Space,
    invalid::{Checked, in_range, invalid, name},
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
        Some(_) => return Err(invalid!("its nature is not one that this service knows")),
    };
    Ok(Kind { name: name(&kind.name)?, nature })
}

/// What a navmesh is baked for. `gravity` is in metres.
pub fn read_walker(body: &pb::Body, space: Space, gravity: f32) -> Checked<Walker> {
    let usual = Walker::default();
    let height = space.length_or("height", body.height, usual.height, HEIGHT_M)?;
    let run_speed = space.length_or("run_speed", body.run_speed, usual.run_speed, 0.05..=100.0)?;
    // A step as high as the body would make every wall a stair.
    let step_height = space
        .length_or("step_height", body.step_height, usual.step_height, 0.0..=20.0)?
        .min(0.9 * height);
    Ok(Walker {
        radius: space.length_or("radius", body.radius, usual.radius, RADIUS_M)?,
        height,
        run_speed,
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
        step_height,
        max_slope: in_range("max_slope", body.max_slope.unwrap_or(usual.max_slope), 0.0..=1.5)?,
        jump_height: space.length_or(
            "jump_height",
            body.jump_height,
            usual.jump_height,
            0.0..=50.0,
        )?,
        double_jump_height: space.length_or(
            "double_jump_height",
            body.double_jump_height,
            0.0,
            0.0..=50.0,
        )?,
        max_drop: space.length_or("max_drop", body.max_drop, usual.max_drop, 0.0..=500.0)?,
        gravity,
        crouch_height: body
            .crouch_height
            .map(|units| space.length("crouch_height", units, *HEIGHT_M.start()..=height))
            .transpose()?,
        swim_speed: space.length_or("swim_speed", body.swim_speed, run_speed / 2.0, 0.0..=100.0)?,
        breath_s: in_range("breath_s", body.breath_s.unwrap_or(usual.breath_s), 0.0..=1e6)?,
        climb_out: space.length_or("climb_out", body.climb_out, step_height, 0.0..=20.0)?,
    })
}

pub fn check_walker(walker: &Walker) -> Checked<()> {
    let body = pb::Body {
        radius: Some(walker.radius),
        height: Some(walker.height),
        run_speed: Some(walker.run_speed),
        acceleration: Some(walker.acceleration),
        air_acceleration: Some(walker.air_acceleration),
        step_height: Some(walker.step_height),
        max_slope: Some(walker.max_slope),
        jump_height: Some(walker.jump_height),
        double_jump_height: Some(walker.double_jump_height),
        max_drop: Some(walker.max_drop),
        crouch_height: walker.crouch_height,
        swim_speed: Some(walker.swim_speed),
        breath_s: Some(walker.breath_s),
        climb_out: Some(walker.climb_out),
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
        sprint_speed: body
            .sprint_speed
            .map(|units| space.length("sprint_speed", units, walker.run_speed..=200.0))
            .transpose()?,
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

pub(crate) fn read_action(action: &pb::GameAction, space: Space) -> Checked<GameAction> {
    Ok(GameAction {
        name: name(&action.name)?,
        range: space.length_or("range", action.range, 1.5, 0.0..=1e5)?,
        cooldown_s: in_range("cooldown_s", action.cooldown_s.unwrap_or(1.0), 0.0..=3600.0)?,
    })
}

pub(crate) fn read_sound_kind(kind: &pb::SoundKind, space: Space) -> Checked<SoundKind> {
    let (class, usual_m) = match pb::SoundClass::try_from(kind.class) {
        Ok(pb::SoundClass::Unspecified | pb::SoundClass::Shot) => (SoundClass::Shot, 100.0),
        Ok(pb::SoundClass::Body) => (SoundClass::Body, 12.0),
        Ok(pb::SoundClass::Impact) => (SoundClass::Impact, 30.0),
        _ => return Err(invalid!("class {} is not one that this service knows", kind.class)),
    };
    Ok(SoundKind { class, range: space.length_or("range", kind.range, usual_m, 0.0..=1e5)? })
}
