//! The module's cvars, and those of the game that a match is opened with.

use hindbrain_sdk::pb;

use crate::engine::Engine;

const TEAM_DEATHMATCH: i32 = 3;
const CAPTURE_THE_FLAG: i32 = 4;
const LAST_MAN_STANDING: i32 = 10;

pub fn register_cvars(engine: Engine) {
    let game = format!("{}/baseoa/qagamex86_64.so", engine.cvar("fs_basepath"));
    for (name, default) in [
        ("hb_address", "127.0.0.1:7420"),
        ("hb_embedded", "0"),
        ("hb_game", &game),
        ("hb_lockstep", "0"),
        ("hb_profile", "regular"),
        ("hb_profile_file", ""),
        ("hb_seed", "0"),
    ] {
        engine.register_cvar(name, default);
    }
}

/// What holds for a whole match. If a new round has other rules, it needs a new match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub map: String,
    pub lockstep: bool,
    pub embedded: bool,
    pub seed: u64,
    pub slots: usize,
    pub frame_s: f32,
    pub has_teams: bool,
    pub is_team_deathmatch: bool,
    pub is_capture_the_flag: bool,
    pub friendly_fire: bool,
    pub weapon_respawn_s: f32,
    pub own_profile: Option<pb::Profile>,
}

impl Rules {
    pub fn read(engine: Engine) -> Self {
        let game_type = engine.cvar_number("g_gametype") as i32;
        let is_team_deathmatch = game_type == TEAM_DEATHMATCH;
        let respawn = if is_team_deathmatch { "g_weaponTeamRespawn" } else { "g_weaponrespawn" };
        Self {
            map: engine.cvar("mapname"),
            lockstep: engine.cvar_number("hb_lockstep") != 0.0,
            embedded: engine.cvar_number("hb_embedded") != 0.0,
            seed: engine.cvar("hb_seed").parse().unwrap_or(0),
            slots: engine.cvar_number("sv_maxclients") as usize,
            frame_s: (1000.0 / engine.cvar_number("sv_fps").clamp(1.0, 250.0)).floor() / 1000.0,
            has_teams: game_type >= TEAM_DEATHMATCH && game_type != LAST_MAN_STANDING,
            is_team_deathmatch,
            is_capture_the_flag: game_type == CAPTURE_THE_FLAG,
            friendly_fire: engine.cvar_number("g_friendlyFire") != 0.0,
            weapon_respawn_s: engine.cvar_number(respawn).clamp(1.0, 3600.0),
            own_profile: own_profile(engine).inspect_err(|fault| engine.say(fault)).ok().flatten(),
        }
    }
}

fn own_profile(engine: Engine) -> Result<Option<pb::Profile>, String> {
    let path = engine.cvar("hb_profile_file");
    if path.is_empty() {
        return Ok(None);
    }
    let bytes = engine.read_file(&path).ok_or(format!("hb_profile_file: no {path} in baseoa"))?;
    let text = String::from_utf8(bytes).map_err(|_| format!("{path}: save it as UTF-8"))?;
    hindbrain_files::check_toml(&text).map_err(|stray| format!("{path}: {stray}"))?;
    let mut profile: pb::Profile =
        toml::from_str(&text).map_err(|fault| format!("{path}: {}", fault.message()))?;
    if profile.name.is_empty() {
        profile.name = "custom".to_owned();
    }
    Ok(Some(profile))
}
