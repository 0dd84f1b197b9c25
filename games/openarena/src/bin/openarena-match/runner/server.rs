//! Running the game's server, with the module and any service, through one plan.

use std::{
    collections::VecDeque,
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use anyhow::{Context, Result, anyhow, ensure};
use hindbrain_openarena::report::{KICK_OFF, Measured, Outcome, PLAN_VARIABLE, Plan};

use super::{
    install::Install,
    options::Mode,
    processes::{Home, Owned, Service, at_fixed_addresses, end_with_this_thread},
};

const MODULE: &str = "./baseoa/qagamex86_64.so";
const PLAN: &str = "plan.json";
/// How much of the server's console an error quotes.
const LAST_LINES: usize = 12;

pub struct Setting<'a> {
    pub map: &'a str,
    pub mode: Mode,
    pub realtime: bool,
    pub embedded: bool,
    /// In `baseoa`, or else empty.
    pub profile_file: &'a str,
}

pub fn prepare_home(install: &Install) -> Result<Home> {
    let home = Home::create()?;
    fs::create_dir(home.path.join("baseoa"))?;
    fs::copy(&install.module, home.path.join(MODULE))
        .with_context(|| format!("cannot copy {}", install.module.display()))?;
    Ok(home)
}

/// Gives the module's measures, and the service's CPU time from the kick-off on.
pub fn play(
    install: &Install,
    home: &Home,
    plan: &Plan,
    setting: &Setting,
) -> Result<(Measured, f64)> {
    let (&Setting { map, mode, realtime, embedded, profile_file }, seed) = (setting, plan.seed);
    let service = (!embedded).then(|| Service::start(&install.service)).transpose()?;
    let host = service.as_ref().map_or("hb_embedded 1".to_owned(), |service| {
        format!("hb_address \"{}\"", service.address)
    });
    let pace = if realtime { "" } else { "set hb_lockstep 1; set fixedtime 50; set timedemo 1" };
    let game_type = match mode {
        Mode::Tdm => 3,
        Mode::Ctf => 4,
    };
    let settings = format!(
        "set sv_maxclients {}; set g_gametype {game_type}
        set fraglimit 0; set capturelimit 0; set timelimit 0
        set g_doWarmup 0; set bot_nochat 1; set g_log games.log; set sv_pure 0
        set {host}; set hb_seed {seed}; set hb_profile_file \"{profile_file}\"
        {pace}
        map {map}\n",
        2 * plan.per_side,
    );
    fs::write(home.path.join("baseoa/match.cfg"), settings)?;

    run_server(install, home, plan, realtime, service)
}

fn run_server(
    install: &Install,
    home: &Home,
    plan: &Plan,
    realtime: bool,
    mut service: Option<Service>,
) -> Result<(Measured, f64)> {
    let mut service_cpu_s = || service.as_mut().map_or(Ok(0.0), Service::cpu_s);
    let mut command = at_fixed_addresses(&install.engine);
    end_with_this_thread(&mut command);
    fs::write(home.path.join(PLAN), serde_json::to_vec(plan)?)?;
    // The size of the environment would move the stack too.
    command.current_dir(&home.path).env_clear().env("HOME", &home.path).env(PLAN_VARIABLE, PLAN);
    if !realtime {
        // The module has a clock that never makes the engine wait.
        command.env("LD_PRELOAD", MODULE);
    }
    for (name, value) in [
        ("dedicated", "1"),
        ("net_enabled", "0"),
        ("net_ip", "127.0.0.1"),
        ("com_basegame", "baseoa"),
        ("vm_game", "0"),
    ] {
        command.args(["+set", name, value]);
    }
    command.args(["+set", "fs_basepath"]).arg(&install.base);
    command.args(["+set", "fs_homepath"]).arg(&home.path).args(["+exec", "match.cfg"]);
    let server = command.stdin(Stdio::null()).stdout(home.lease()?).stderr(Stdio::piped()).spawn();
    let mut server =
        Owned(server.with_context(|| format!("cannot start {}", install.engine.display()))?);

    let (mut last_lines, mut cpu_at_kick_off_s) = (VecDeque::new(), 0.0);
    let console = BufReader::new(server.0.stderr.take().context("the server has no console")?);
    for line in console.split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        if line.ends_with(KICK_OFF) {
            cpu_at_kick_off_s = service_cpu_s()?;
        }
        // After an error the server would wait for ever for another map.
        ensure!(!line.starts_with("ERROR: "), "the server stopped the match: {line}");
        last_lines.push_back(line);
        last_lines.drain(..last_lines.len().saturating_sub(LAST_LINES));
    }
    let status = server.0.wait()?;
    let outcome = fs::read(&plan.outcome).map_err(|_| {
        anyhow!("the server ended early ({status}):\n{}", Vec::from(last_lines).join("\n"))
    })?;
    let measured = serde_json::from_slice::<Outcome>(&outcome)?.map_err(|fault| anyhow!(fault))?;
    Ok((measured, service_cpu_s()? - cpu_at_kick_off_s))
}
