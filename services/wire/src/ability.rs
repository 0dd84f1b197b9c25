//! Abilities, with their defaults.

use hindbrain_model::{Ability, AbilityTarget, Conditions, GameAction, limits};
use hindbrain_proto::v1 as pb;

use crate::{
    Space,
    invalid::{Checked, at_most, choice, in_range, invalid, name},
};

const TO_AN_ALLY_M: f32 = 20.0;

/// Also gives the action by which it is asked for.
pub(crate) fn read_ability(ability: &pb::Ability, space: Space) -> Checked<(Ability, GameAction)> {
    let target = choice("target", ability.target, AbilityTarget::from_code)?;
    let range = space.length_or("range", ability.range, 1.5, 0.0..=1e5)?;
    let cooldown_s = in_range("cooldown_s", ability.cooldown_s.unwrap_or(1.0), 0.0..=3600.0)?;
    let when = ability.when.clone().unwrap_or_default();
    let share =
        |name, share: Option<f32>| share.map(|it| in_range(name, it, 0.0..=1.0)).transpose();
    at_most("phases", when.phases.len(), limits::ABILITIES)?;
    let furthest = match target {
        AbilityTarget::Itself => f32::MAX,
        AbilityTarget::Ally => TO_AN_ALLY_M.max(range),
        AbilityTarget::Enemy | AbilityTarget::Place => range,
    };
    let when = Conditions {
        health_below: share("health_below", when.health_below)?,
        target_health_below: share("target_health_below", when.target_health_below)?,
        target_down: when.target_down,
        enemies_at_least: when.enemies_at_least,
        allies_at_least: when.allies_at_least,
        allies_at_most: when.allies_at_most.unwrap_or(u32::MAX),
        min_distance: space.length("min_distance", when.min_distance, 0.0..=1e5)?,
        max_distance: space.length_or("max_distance", when.max_distance, furthest, 0.0..=1e5)?,
        phases: when.phases,
        under_fire: when.under_fire,
    };
    let never = [
        (
            when.min_distance > when.max_distance,
            "min_distance is beyond its range and max_distance",
        ),
        (when.allies_at_least > when.allies_at_most, "allies_at_least is over allies_at_most"),
        (when.target_down && target != AbilityTarget::Ally, "target_down is only for an ally"),
    ];
    if let Some((_, fault)) = never.into_iter().find(|&(holds, _)| holds) {
        return Err(invalid!("it would never be used: {fault}"));
    }
    let read = Ability {
        target,
        range,
        wind_up_s: in_range("wind_up_s", ability.wind_up_s, 0.0..=60.0)?,
        duration_s: in_range("duration_s", ability.duration_s, 0.0..=600.0)?,
        cooldown_s,
        charges: ability.charges,
        area: space.length_or("area", ability.area, range, 0.0..=1e5)?,
        needs_line: ability.needs_line.unwrap_or(true),
        roots: ability.roots,
        when,
    };
    Ok((read, GameAction { name: name(&ability.name)?, range, cooldown_s }))
}
