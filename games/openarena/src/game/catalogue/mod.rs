//! What the game is made of, as Hindbrain needs to know it, and the names that reports use.

pub mod items;
pub mod profiles;
pub mod sounds;
pub mod weapons;

use hindbrain_level::{Physics, QUAKE_METRES_PER_UNIT};
use hindbrain_sdk::pb;

use crate::{engine::records::EYE_HEIGHT, game::rules::Rules};

pub const PLAYER_KIND: u32 = 0;
const MUZZLE_FORWARD: f32 = 14.0;

pub fn declarations(rules: &Rules, physics: &Physics) -> pb::Declarations {
    let kinds = [player(physics)].into_iter().chain(items::kinds(rules));
    pb::Declarations {
        kinds: kinds.chain(weapons::projectile_kinds()).collect(),
        weapons: weapons::declarations(rules),
        sounds: sounds::kinds(),
        profiles: profiles::declarations(rules.own_profile.as_ref()),
        ..Default::default()
    }
}

fn player(physics: &Physics) -> pb::EntityKind {
    let units = |metres: f32| Some(metres / QUAKE_METRES_PER_UNIT);
    let body = pb::Body {
        radius: units(physics.radius),
        height: units(physics.height),
        eye_height: Some(EYE_HEIGHT),
        muzzle_forward: MUZZLE_FORWARD,
        run_speed: units(physics.run_speed),
        acceleration: units(physics.acceleration),
        air_acceleration: units(physics.air_acceleration),
        step_height: units(physics.step_height),
        jump_height: units(physics.jump_height),
        max_drop: units(physics.max_drop),
        swim_speed: units(physics.run_speed / 2.0),
        full_health: Some(100.0),
        ..Default::default()
    };
    let nature = Some(pb::entity_kind::Nature::Body(body));
    pb::EntityKind { id: PLAYER_KIND, name: "player".to_owned(), nature }
}

pub fn team_name(team: u32) -> &'static str {
    match team {
        1 => "red",
        2 => "blue",
        3 => "spectator",
        _ => "free",
    }
}

/// The weapon or mishap behind the game's number for a cause of death.
pub fn cause_name(cause: i32) -> &'static str {
    match cause {
        1 => "shotgun",
        2 => "gauntlet",
        3 => "machinegun",
        4 | 5 => "grenade",
        6 | 7 => "rocket",
        8 | 9 => "plasma",
        10 => "railgun",
        11 => "lightning",
        12 | 13 => "bfg",
        14 => "water",
        15 => "slime",
        16 => "lava",
        17 => "crush",
        18 => "telefrag",
        19 => "fall",
        20 => "suicide",
        22 => "hurt_trigger",
        23 => "nailgun",
        24 => "chaingun",
        25 => "mine",
        _ => "other",
    }
}

/// One of the protocol's enum values, such as `STATE_GO_TO`, as `go_to`.
pub fn word(name: &str, prefix: &str) -> String {
    name.trim_start_matches(prefix).to_ascii_lowercase()
}
