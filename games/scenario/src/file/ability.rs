//! The `[[ability]]` tables.

use hindbrain_arena::{Ability, Effect, GameAction};
use hindbrain_sdk::pb;
use serde::Deserialize;

use crate::{
    Named,
    values::{Armour, Lasting, Length, Share, Speed, WindUp, WorkTime},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AbilityEntry {
    name: String,
    target: Option<Named<pb::AbilityTarget>>,
    range: Option<Length>,
    wind_up_s: Option<WindUp>,
    duration_s: Option<Lasting>,
    cooldown_s: Option<WorkTime>,
    charges: Option<u32>,
    area: Option<Length>,
    needs_line: Option<bool>,
    #[serde(default)]
    roots: bool,
    #[serde(default)]
    when: When,
    damage: Option<Armour>,
    heal: Option<Armour>,
    revive: Option<Armour>,
    shield: Option<Armour>,
    dash: Option<Speed>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct When {
    health_below: Option<Share>,
    target_health_below: Option<Share>,
    target_down: bool,
    enemies_at_least: u32,
    allies_at_least: u32,
    allies_at_most: Option<u32>,
    min_distance: Option<Length>,
    max_distance: Option<Length>,
    phases: Vec<u32>,
    under_fire: bool,
}

impl From<AbilityEntry> for GameAction {
    fn from(entry: AbilityEntry) -> Self {
        let when = entry.when;
        let declaration = pb::Ability {
            name: entry.name,
            target: entry.target.map_or(0, |it| it.0.into()),
            range: entry.range.map(|it| it.0),
            wind_up_s: entry.wind_up_s.map_or(0.0, |it| it.0),
            duration_s: entry.duration_s.map_or(0.0, |it| it.0),
            cooldown_s: entry.cooldown_s.map(|it| it.0),
            charges: entry.charges,
            area: entry.area.map(|it| it.0),
            needs_line: entry.needs_line,
            roots: entry.roots,
            when: Some(pb::AbilityConditions {
                health_below: when.health_below.map(|it| it.0),
                target_health_below: when.target_health_below.map(|it| it.0),
                target_down: when.target_down,
                enemies_at_least: when.enemies_at_least,
                allies_at_least: when.allies_at_least,
                allies_at_most: when.allies_at_most,
                min_distance: when.min_distance.map_or(0.0, |it| it.0),
                max_distance: when.max_distance.map(|it| it.0),
                phases: when.phases,
                under_fire: when.under_fire,
            }),
            id: 0,
        };
        let [damage, heal, revive, shield] = [entry.damage, entry.heal, entry.revive, entry.shield]
            .map(|it| it.map_or(0.0, |it| it.0));
        let effect =
            Effect { damage, heal, revive, shield, dash: entry.dash.map_or(0.0, |it| it.0) };
        Ability { declaration, effect }.into()
    }
}
