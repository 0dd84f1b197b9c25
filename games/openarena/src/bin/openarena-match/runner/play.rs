//! Playing one match, and its report.

use std::{fmt, fs, path::Path};

use anyhow::{Context, Result, ensure};
use hindbrain_openarena::report::{Cheat, Conduct, Fairness, Gunplay, Plan};
use hindbrain_sdk::pb;
use serde::Serialize;

use super::{
    install::Install,
    log::{self, Score},
    options::{Mode, Options},
    server::{self, Setting},
};

#[derive(Serialize)]
pub struct Report {
    pub map: String,
    mode: Mode,
    seed: u32,
    minutes: f64,
    profile: String,
    their_skill: u8,
    per_side: u8,
    realtime: bool,
    embedded: bool,
    cheat: Option<Cheat>,
    our_team: &'static str,
    our_slots_first: bool,
    our_captures: u64,
    their_captures: u64,
    our_kills: u64,
    their_kills: u64,
    our_accidents: u64,
    their_accidents: u64,
    our_cpu_us: f64,
    our_frame_us: f64,
    their_cpu_us: f64,
    #[serde(flatten)]
    fairness: Fairness,
    ours: Side,
    theirs: Side,
    #[serde(flatten)]
    conduct: Conduct,
}

#[derive(Serialize)]
struct Side {
    #[serde(flatten)]
    score: Score,
    #[serde(flatten)]
    gunplay: Gunplay,
}

pub fn play(
    install: &Install,
    map: &str,
    seed: u32,
    options: &Options,
    trace: Option<&Path>,
) -> Result<Report> {
    let home = server::prepare_home(install)?;
    let folder = home.path.join("baseoa");
    let (profile, profile_file) = install_profile(&options.profile, options.cheat, &folder)?;
    let plan = Plan {
        seed,
        seconds: options.minutes * 60.0,
        profile,
        their_skill: options.their_skill,
        per_side: options.per_side.into(),
        cheat: options.cheat,
        trace: trace.map(std::path::absolute).transpose()?,
        links: Vec::new(),
        outcome: home.path.join("outcome.json"),
    };
    let setting = Setting {
        map,
        mode: options.mode,
        realtime: options.realtime,
        embedded: options.embedded,
        profile_file,
    };
    let (measured, service_cpu_s) = server::play(install, &home, &plan, &setting)?;
    let log = fs::read(folder.join("games.log")).context("the server left no log")?;
    let [ours, theirs] = log::score(&String::from_utf8_lossy(&log), |slot| plan.is_ours(slot));
    let bot_frames = measured.frames as f64 * f64::from(options.per_side);
    let micros_each = |seconds: f64| (seconds * 1e7 / bot_frames).round() / 10.0;
    Ok(Report {
        map: map.to_owned(),
        mode: options.mode,
        seed,
        minutes: options.minutes,
        profile: options.profile.clone(),
        their_skill: options.their_skill,
        per_side: options.per_side,
        realtime: options.realtime,
        embedded: options.embedded,
        cheat: options.cheat,
        our_team: plan.teams()[0],
        our_slots_first: plan.has_our_slots_first(),
        our_captures: ours.captures,
        their_captures: theirs.captures,
        our_kills: ours.kills_by_weapon.values().sum(),
        their_kills: theirs.kills_by_weapon.values().sum(),
        our_accidents: ours.accidents_by_cause.values().sum(),
        their_accidents: theirs.accidents_by_cause.values().sum(),
        our_cpu_us: micros_each(
            measured.module_cpu_s + measured.other_threads_cpu_s + service_cpu_s,
        ),
        our_frame_us: micros_each(measured.module_cpu_s),
        their_cpu_us: micros_each(measured.stock_bots_cpu_s),
        fairness: measured.fairness,
        ours: Side { score: ours, gunplay: measured.ours },
        theirs: Side { score: theirs, gunplay: measured.theirs },
        conduct: measured.conduct,
    })
}

pub fn is_profile_file(profile: &str) -> bool {
    profile.contains(['/', '.'])
}

/// Gives the profile's name, and its file in `folder` unless it is a built-in one as it stands.
fn install_profile(
    profile: &str,
    cheat: Option<Cheat>,
    folder: &Path,
) -> Result<(String, &'static str)> {
    const FILE: &str = "profile.toml";
    let advantage: &[(&str, f64)] = match cheat {
        Some(Cheat::AllRound) => &[("field_of_view_deg", 360.0)],
        Some(Cheat::Instant) => &[("reaction_s", 0.0)],
        Some(Cheat::Snap) => &[("turn_rate_deg_s", 100_000.0), ("turn_settle_s", 0.0)],
        Some(Cheat::Wallhack) | None => &[],
    };
    let mut table = match is_profile_file(profile) {
        true => read_profile(profile).with_context(|| format!("profile file {profile}"))?,
        false if advantage.is_empty() => return Ok((profile.to_owned(), "")),
        false => toml::Table::from_iter([("base".to_owned(), profile.into())]),
    };
    table.extend(advantage.iter().map(|&(key, value)| (key.to_owned(), toml::Value::from(value))));
    // Whatever the file calls it, this name is safe on the console.
    table.insert("name".to_owned(), "custom".into());
    fs::write(folder.join(FILE), table.to_string())?;
    Ok(("custom".to_owned(), FILE))
}

fn read_profile(path: &str) -> Result<toml::Table> {
    let text = fs::read_to_string(path)?;
    ensure!(!text.is_empty(), "it is empty; save or copy it again");
    hindbrain_files::check_toml(&text)?;
    toml::from_str::<pb::Profile>(&text)?;
    Ok(toml::from_str(&text)?)
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { map, seed, minutes, profile, their_skill, per_side, .. } = self;
        writeln!(
            out,
            "{map}, seed {seed}, {minutes} min, {per_side} a side: {profile} against skill {their_skill}"
        )?;
        writeln!(out, "{:24}{:>10}{:>10}", "", "Hindbrain", "OpenArena")?;
        if self.mode == Mode::Ctf {
            writeln!(out, "{:24}{:10}{:10}", "captures", self.our_captures, self.their_captures)?;
        }
        for (name, ours, theirs) in [
            ("kills", self.our_kills, self.their_kills),
            ("accidents", self.our_accidents, self.their_accidents),
            ("damage dealt", self.ours.gunplay.damage_dealt, self.theirs.gunplay.damage_dealt),
        ] {
            writeln!(out, "{name:24}{ours:10}{theirs:10}")?;
        }
        writeln!(
            out,
            "{:24}{:10.1}{:10.1}",
            "CPU µs a bot a frame", self.our_cpu_us, self.their_cpu_us
        )?;
        writeln!(out, "{:24}{:10.1}", "  on the game's thread", self.our_frame_us)?;
        writeln!(out, "{:24}{:10.4}", "stuck fraction", self.conduct.stuck_fraction)?;
        write!(out, "{:24}{:10}", "violations", self.fairness.violations)?;
        let mut by_rule = self.fairness.violations_by_rule.iter();
        by_rule.try_for_each(|(rule, count)| write!(out, "\n  {rule:22}{count:10}"))
    }
}
