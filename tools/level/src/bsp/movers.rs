//! Brushes that move: doors, lifts, and those that bots cannot plan for.

use glam::DVec3;

use super::entities::Entity;
use super::geometry;
use super::map::{Body, Map};
use super::units::{Extent, PLAYER_WIDTH, STEP_HEIGHT, WALKABLE, metres, snapped};
use crate::builder::Builder;
use crate::error::Fault;
use crate::{Door, Passage};

const DOOR_STARTS_OPEN: u32 = 1;
/// How much of a door or platform still shows when it has moved, in units.
const USUAL_LIP: f64 = 8.0;
/// How far a bobbing brush swings to each side, in units. Up to this, it can be treated as still.
const USUAL_BOB: f64 = 32.0;
/// The game opens an ordinary door for anyone this near, in units.
const DOOR_REACH: f64 = 120.0;

pub(super) fn add(
    map: &Map,
    entity: &Entity,
    body: Body,
    builder: &mut Builder,
) -> Result<(), Fault> {
    match entity.class() {
        "func_door" => door(map, entity, body, builder),
        "func_plat" => platform(map, entity, body, builder),
        "func_static" | "func_button" => geometry::add(map, &body, builder),
        "func_bobbing" if entity.number("height").is_none_or(|swing| swing.abs() <= USUAL_BOB) => {
            geometry::add(map, &body, builder)
        }
        // A platform that never waits cannot be boarded as a lift is.
        "func_bobbing" | "func_train" | "func_rotating" | "func_pendulum" => {
            builder.warn(format!(
                "{entity} never stops moving and is left out; bots neither ride nor avoid it"
            ));
            Ok(())
        }
        _ => Ok(()),
    }
}

fn door(map: &Map, entity: &Entity, drawn: Body, builder: &mut Builder) -> Result<(), Fault> {
    let size = drawn.extent().size();
    let direction = entity.move_direction();
    let slide = direction * (direction.abs().dot(size) - lip(entity));
    let shut = drawn.extent().in_metres();
    // One that starts open rests at the far end of its slide, and is sent to where it was drawn.
    let (body, travel) = match entity.has_flag(DOOR_STARTS_OPEN) {
        true => (drawn.moved(slide), -slide),
        false => (drawn, slide),
    };
    let narrowest = size.x.min(size.y);
    let is_ridden = travel.z > STEP_HEIGHT
        && travel.truncate().length() < 1.0
        && narrowest > PLAYER_WIDTH
        && narrowest >= size.z;
    if is_ridden {
        let starts_itself = is_set_off_within(PLAYER_WIDTH, map, entity, body.extent())?;
        return lift(map, entity, &body, starts_itself.then_some(travel.z), builder);
    }
    let automatic = is_set_off_within(DOOR_REACH, map, entity, body.extent())?;
    let id = entity.model().unwrap_or_default();
    map.budget.spend(builder.level.doors.len())?;
    if builder.level.doors.iter().all(|door| door.id != id) {
        builder.level.doors.push(Door::new(id, shut, automatic));
    }
    Ok(())
}

/// A platform is drawn raised, and rests lowered.
fn platform(map: &Map, entity: &Entity, drawn: Body, builder: &mut Builder) -> Result<(), Fault> {
    let rise = entity.number("height").unwrap_or(drawn.extent().size().z - lip(entity));
    let body = drawn.moved(DVec3::NEG_Z * rise);
    let starts_itself = entity.text("targetname").is_none()
        || is_set_off_within(PLAYER_WIDTH, map, entity, body.extent())?;
    lift(map, entity, &body, starts_itself.then_some(rise), builder)
}

/// `rise` is `None` if standing on the lift does not start it.
fn lift(
    map: &Map,
    entity: &Entity,
    at_rest: &Body,
    rise: Option<f64>,
    builder: &mut Builder,
) -> Result<(), Fault> {
    match (rise, deck(map, at_rest)?) {
        (Some(rise), Some(deck)) if rise > 0.0 => {
            builder.link(Passage::Lift { from: metres(deck), to: metres(deck + DVec3::Z * rise) });
        }
        _ => builder.warn(format!(
            "{entity} does not rise when stood on, so bots treat it as fixed ground"
        )),
    }
    geometry::add(map, at_rest, builder)
}

/// Where a rider stands: the middle of the highest large face, which leaves out rails and trim.
fn deck(map: &Map, body: &Body) -> Result<Option<DVec3>, Fault> {
    let mut floors = Vec::new();
    for brush in map.brushes(body) {
        let (contents, convex) = brush?;
        if geometry::surface(contents).is_some() {
            let faces = convex.faces(&map.budget)?.into_iter();
            let level = faces.filter(|face| face.normal.z >= WALKABLE);
            floors.extend(level.map(|face| (face.area(), snapped(face.middle()))));
        }
    }
    let largest = floors.iter().map(|(area, _)| *area).fold(0.0, f64::max);
    floors.retain(|(area, _)| *area >= largest / 2.0);
    let top = floors.iter().map(|(_, middle)| middle.z).fold(f64::MIN, f64::max);
    // A deck may be made of several brushes side by side.
    let highest =
        floors.into_iter().map(|(_, middle)| middle).filter(|middle| middle.z > top - 1.0);
    Ok(Extent::around(highest).map(Extent::centre))
}

/// Whether a player who comes within `reach` units of a mover starts it without doing more.
fn is_set_off_within(reach: f64, map: &Map, mover: &Entity, at: Extent) -> Result<bool, Fault> {
    let team = map.team(mover)?;
    if team.iter().all(|member| member.text("targetname").is_none()) {
        return Ok(team.first().is_none_or(|leader| !leader.is_set("health")));
    }
    for member in team {
        for source in map.sources(member)? {
            if source.class() == "trigger_multiple"
                && let Some(trigger) = map.body(source)?
                && trigger.extent().gap_to(at) <= reach
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn lip(entity: &Entity) -> f64 {
    entity.number("lip").unwrap_or(USUAL_LIP)
}
