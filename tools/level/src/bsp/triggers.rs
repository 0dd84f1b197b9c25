//! Volumes that throw, teleport or hurt whoever touches them.

use glam::DVec3;

use super::entities::Entity;
use super::geometry;
use super::map::{Body, Map};
use super::units::{Extent, ORIGIN_TO_FEET, metres, snapped};
use crate::Passage;
use crate::builder::Builder;
use crate::error::Fault;

const HURT_STARTS_OFF: u32 = 1;
const TELEPORT_ONLY_SPECTATORS: u32 = 1;
/// In units a second.
const TELEPORT_EXIT_SPEED: f64 = 400.0;
const USUAL_PUSH_SPEED: f64 = 1000.0;

pub(super) fn add(
    map: &Map,
    entity: &Entity,
    body: &Body,
    builder: &mut Builder,
) -> Result<(), Fault> {
    let effect = match entity.class() {
        "trigger_hurt" if !entity.has_flag(HURT_STARTS_OFF) => Some(Effect::Hurt),
        "trigger_push" => throw_from(map, entity, body.extent().centre(), builder)?,
        "trigger_teleport" if !entity.has_flag(TELEPORT_ONLY_SPECTATORS) => {
            teleport(map, entity, builder)?
        }
        "trigger_multiple" => relayed(map, entity, builder)?,
        _ => None,
    };
    match effect {
        Some(Effect::Hurt) => {
            for brush in map.brushes(body) {
                geometry::add_hazard(map, &brush?.1, builder)?;
            }
        }
        Some(Effect::Throw { velocity }) => {
            for trigger in volumes(map, body)?.into_iter().map(Extent::in_metres) {
                builder.link(Passage::JumpPad { trigger, velocity: metres(snapped(velocity)) });
            }
        }
        Some(Effect::Teleport { to, velocity }) => {
            let (to, velocity) = (metres(to), metres(snapped(velocity)));
            for trigger in volumes(map, body)?.into_iter().map(Extent::in_metres) {
                builder.link(Passage::Teleporter { trigger, to, velocity });
            }
        }
        None => {}
    }
    Ok(())
}

enum Effect {
    Hurt,
    Throw { velocity: DVec3 },
    Teleport { to: DVec3, velocity: DVec3 },
}

/// The throw that has the entity's target at its apex.
fn throw_from(
    map: &Map,
    entity: &Entity,
    start: DVec3,
    builder: &mut Builder,
) -> Result<Option<Effect>, Fault> {
    let Some(target) = destination(map, entity, builder)? else { return Ok(None) };
    let to_apex = target.origin() - start;
    if to_apex.z < 0.01 {
        builder.warn(format!("{entity} is left out: its target must be above its centre"));
        return Ok(None);
    }
    let seconds = (2.0 * to_apex.z / map.gravity).sqrt();
    Ok(Some(Effect::Throw { velocity: (to_apex / seconds).with_z(seconds * map.gravity) }))
}

fn teleport(map: &Map, entity: &Entity, builder: &mut Builder) -> Result<Option<Effect>, Fault> {
    Ok(destination(map, entity, builder)?.map(|target| Effect::Teleport {
        to: target.origin() + ORIGIN_TO_FEET,
        velocity: target.facing() * TELEPORT_EXIT_SPEED,
    }))
}

/// What a plain trigger does to a player through the entities that it fires.
fn relayed(map: &Map, trigger: &Entity, builder: &mut Builder) -> Result<Option<Effect>, Fault> {
    for target in map.targets(trigger)? {
        return match target.class() {
            "target_kill" => Ok(Some(Effect::Hurt)),
            "target_teleporter" => teleport(map, target, builder),
            "target_push" if target.text("target").is_some() => {
                throw_from(map, target, target.origin(), builder)
            }
            "target_push" => {
                let speed = target.number("speed").filter(|speed| *speed != 0.0);
                let velocity = target.move_direction() * speed.unwrap_or(USUAL_PUSH_SPEED);
                Ok(Some(Effect::Throw { velocity }))
            }
            _ => continue,
        };
    }
    Ok(None)
}

fn destination<'m>(
    map: &'m Map,
    entity: &Entity,
    builder: &mut Builder,
) -> Result<Option<&'m Entity>, Fault> {
    let targets = map.targets(entity)?;
    let Some(&first) = targets.first() else {
        builder.warn(format!("{entity} is left out: no entity has its target as a targetname"));
        return Ok(None);
    };
    if targets.iter().any(|other| other.origin() != first.origin()) {
        builder.warn(format!(
            "{entity} has {} targets, and the game picks one at random; bots expect the first",
            targets.len()
        ));
    }
    Ok(Some(first))
}

/// The trigger's box or, if that is mostly empty, a box for each of its brushes.
fn volumes(map: &Map, body: &Body) -> Result<Vec<Extent>, Fault> {
    let mut parts = Vec::new();
    for brush in map.brushes(body) {
        parts.extend(brush?.1.extent(&map.budget)?);
    }
    let volume = |extent: &Extent| extent.size().element_product();
    let is_scattered =
        parts.len() > 1 && parts.iter().map(volume).sum::<f64>() < volume(&body.extent()) / 2.0;
    Ok(if is_scattered { parts } else { vec![body.extent()] })
}
