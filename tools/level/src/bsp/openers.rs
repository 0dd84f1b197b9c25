//! What sets off a door or a lift.

use glam::DVec3;

use super::entities::Entity;
use super::map::Map;
use super::units::{Extent, PLAYER_WIDTH, RUN_SPEED};
use crate::error::Fault;

/// The game opens an ordinary door for anyone this near, in units.
const DOOR_REACH: f64 = 120.0;
/// How much longer than a straight line the way from a switch is taken to be.
const DETOUR: f64 = 1.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opener {
    Approach,
    /// A button, or a trigger that does not lie on both sides of the door.
    Touch(DVec3),
}

/// `open_s` is how long it lets a player through once it is set off.
pub(super) fn of_door(
    map: &Map,
    door: &Entity,
    shut: Extent,
    open_s: f64,
) -> Result<Option<Opener>, Fault> {
    let Some(sources) = touchable_sources(map, door)? else { return Ok(Some(Opener::Approach)) };
    let across = shut.size().min_position();
    let near = || {
        let near =
            sources.iter().filter(|it| it.is_trigger && it.extent.gap_to(shut) <= DOOR_REACH);
        near.map(|it| it.extent)
    };
    let is_open_to_both = near().any(|it| it.min[across] <= shut.min[across])
        && near().any(|it| it.max[across] >= shut.max[across]);
    // A trapdoor is come to from above.
    if is_open_to_both || across == 2 && near().next().is_some() {
        return Ok(Some(Opener::Approach));
    }
    let extents = sources.iter().map(|it| it.extent);
    let nearest = extents.min_by(|a, b| a.gap_to(shut).total_cmp(&b.gap_to(shut)));
    let in_time = nearest.filter(|it| DETOUR * it.gap_to(shut) < RUN_SPEED * open_s);
    Ok(in_time.map(|it| Opener::Touch(it.centre())))
}

pub(super) fn starts_when_boarded(map: &Map, lift: &Entity, at: Extent) -> Result<bool, Fault> {
    let is_aboard = |it: &Source| it.is_trigger && it.extent.gap_to(at) <= PLAYER_WIDTH;
    Ok(touchable_sources(map, lift)?.is_none_or(|sources| sources.iter().any(is_aboard)))
}

struct Source {
    extent: Extent,
    is_trigger: bool,
}

/// The triggers and buttons that fire a mover when touched. `None` if it has a trigger of its own.
fn touchable_sources(map: &Map, mover: &Entity) -> Result<Option<Vec<Source>>, Fault> {
    let team = map.team(mover)?;
    if team.iter().all(|member| member.text("targetname").is_none())
        && team.first().is_none_or(|leader| !leader.is_set("health"))
    {
        return Ok(None);
    }
    let mut sources = Vec::new();
    for member in team {
        for source in map.sources(member)? {
            let is_trigger = source.class() == "trigger_multiple";
            if (is_trigger || source.class() == "func_button" && !source.is_set("health"))
                && let Some(body) = map.body(source)?
            {
                sources.push(Source { extent: body.extent(), is_trigger });
            }
        }
    }
    Ok(Some(sources))
}
