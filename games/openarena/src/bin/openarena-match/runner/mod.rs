//! The command line.

mod install;
mod league;
mod links;
mod log;
mod options;
mod play;
mod processes;
mod server;

use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use clap::{Args, Parser, value_parser};
use hindbrain_files::{NamedPath, check_outputs};
use install::Install;
use options::Options;

#[derive(Parser)]
#[command(bin_name = "")]
enum Command {
    /// Play one match against OpenArena's own bots
    Match(MatchArguments),
    /// Play several maps and seeds
    League(LeagueArguments),
    /// Have one bot try a sample of the baked links
    Links(LinksArguments),
}

#[derive(Args)]
struct LinksArguments {
    /// The maps, with commas between, or "all"
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "all")]
    maps: Vec<String>,
    /// The kinds of link, with commas between
    #[arg(long, value_name = "KINDS", value_delimiter = ',', default_value = "ride,swim")]
    #[arg(value_parser = ["drop", "jump", "jump_pad", "teleporter", "ride", "swim"])]
    kinds: Vec<String>,
    /// The most of each kind to try on one map
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(1..))]
    per_map: u16,
    /// Decides which are tried
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
struct MatchArguments {
    /// The map, such as oa_dm1
    #[arg(long, value_name = "NAME")]
    map: String,
    /// Decides all chance, the colours and which side has the lower slots
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    #[command(flatten)]
    options: Options,
    /// Write every player's every frame, and the kills, as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

#[derive(Args)]
struct LeagueArguments {
    /// The maps, with commas between, or "all". With --mode ctf the default is oa_ctf2, oa_ctf4ish
    /// and ctf_gate1
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    #[arg(default_value = "oa_dm1,oa_dm3,oa_dm4,aggressor,q3dm6ish,oa_shine")]
    #[arg(default_values_if("mode", "ctf", ["oa_ctf2", "oa_ctf4ish", "ctf_gate1"]))]
    maps: Vec<String>,
    /// The seeds, with commas between
    #[arg(long, value_name = "SEEDS", value_delimiter = ',', default_value = "1,2,3")]
    seeds: Vec<u32>,
    /// How many matches to play at a time
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..))]
    jobs: u8,
    #[command(flatten)]
    options: Options,
}

pub fn run() -> Result<()> {
    let text = match Command::parse() {
        Command::Match(MatchArguments { map, seed, options, trace }) => {
            let outputs = Vec::from_iter(trace.iter().map(|path| NamedPath::new("--trace", path)));
            let profile = Some(&options.profile).filter(|profile| play::is_profile_file(profile));
            // The user's own file first, ahead of a long download.
            check_outputs(&outputs, profile.map(|path| NamedPath::new("--profile", path)))?;
            let install = Install::prepare()?;
            check_outputs(&outputs, install.files())?;
            let report =
                play::play(&install, &install.find_map(&map)?, seed, &options, trace.as_deref())?;
            if options.json { serde_json::to_string(&report)? } else { report.to_string() }
        }
        Command::League(LeagueArguments { maps, seeds, jobs, options }) => {
            let league = league::play(&Install::prepare()?, &maps, &seeds, jobs, &options)?;
            let text =
                if options.json { league.to_json().to_string() } else { league.to_table()? };
            writeln!(stdout(), "{text}")?;
            let failed: Vec<_> = league
                .failures
                .iter()
                .map(|it| format!("{} with seed {}", it.map, it.seed))
                .collect();
            ensure!(failed.is_empty(), "these failed, and are left out: {}", failed.join(", "));
            return Ok(());
        }
        Command::Links(LinksArguments { maps, kinds, per_map, seed, json }) => {
            let install = Install::prepare()?;
            let maps = install.find_maps(&maps)?;
            let report = links::try_links(&install, &maps, &kinds, per_map.into(), seed)?;
            if json { serde_json::to_string(&report)? } else { report.to_string() }
        }
    };
    Ok(writeln!(stdout(), "{text}")?)
}
