//! `hindbrain bench`: what bots cost, beside what the same traffic costs with empty handlers.

mod faults;
mod fleet;
pub mod floor;
mod load;
mod soak;
mod tape;
mod target;

use anyhow::Result;
use clap::Args;
use hindbrain_arena::{Deathmatch, Rules, Settings, Stage};
use serde::Serialize;

use crate::{
    arguments::{LevelFlags, between},
    output::{print_json, say},
    processes::{Deployment, Usage},
};
use faults::Fault;
use load::{Load, Player};
use target::TargetFlags;

#[derive(Args)]
#[command(after_help = "Build with --release first. Examples:
  hindbrain bench
  hindbrain bench --level yard.glb --matches 150 --split --json
  hindbrain bench --target bots.example:7420 --token-file token.txt --matches 200
  hindbrain bench --faults")]
pub struct Options {
    #[command(flatten)]
    level: LevelFlags,
    /// Matches played at once [default: 50; with --faults, 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    matches: Option<u16>,
    /// Bots in each match
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..=1024))]
    bots: u16,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = 20.0, value_parser = between(1.0..=256.0))]
    hz: f32,
    /// How long to measure the bots, and then the floor, each after a warm-up
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = between(1.0..=3600.0))]
    seconds: f32,
    /// Run the services as three processes
    #[arg(long)]
    split: bool,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
    /// Run two replicas of each service, harm one after another, and time the gaps in play
    #[arg(long, conflicts_with_all = ["split", "target", "seconds"])]
    faults: bool,
    /// Which faults [default: kill_brain, freeze_brain, drain_brain, kill_geometry, kill_world]
    #[arg(long, value_name = "NAME,...", requires = "faults", value_delimiter = ',')]
    fault: Vec<Fault>,
    /// Open and close this many matches, and see whether memory grows
    #[arg(long, value_name = "N", conflicts_with_all = ["faults", "target", "seconds", "matches"], value_parser = clap::value_parser!(u32).range(10..=10_000_000))]
    soak: Option<u32>,
    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Serialize)]
struct Report {
    matches: u16,
    /// In all the matches together.
    bots: u32,
    /// Over all of Hindbrain's processes, for each living bot in each answered tick.
    /// These two and `rss_mb` are null with `--target`.
    cpu_us_per_bot_tick: Option<f64>,
    floor_us_per_bot_tick: Option<f64>,
    bytes_per_tick: f64,
    p50_ms: f64,
    p99_ms: f64,
    missed_fraction: f64,
    rss_mb: Option<f64>,
    /// In the warm-up too. They show that the bots were fighting.
    shots: u64,
    kills: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let (level, spawns) = options.level.read()?;
    let (stage, cache) = (Stage::new(&level)?, options.level.cache.cache());
    let game = |seed: u64| {
        let settings = Settings {
            name: format!("bench-{seed}"),
            seed,
            tick_hz: options.hz,
            ..Settings::default()
        };
        Deathmatch::new(
            stage.clone(),
            settings,
            Rules { bots: options.bots.into(), spawns: spawns.clone(), ..Rules::default() },
        )
    };
    if let Some(matches) = options.soak {
        return soak::run(
            game(0)?,
            matches,
            Deployment::of_services(options.split, &cache, &[])?,
            options.json,
        );
    }
    let matches = options.matches.unwrap_or(if options.faults { 20 } else { 50 });
    let games = (1..=matches).map(|seed| game(seed.into())).collect::<Result<Vec<_>, _>>()?;
    if options.faults {
        let faults = if options.fault.is_empty() { &Fault::USUAL[..] } else { &options.fault };
        return faults::run(games, options.hz, faults, &cache, options.json);
    }

    let (load, security) =
        (Load { hz: options.hz, seconds: options.seconds }, options.target.security()?);
    eprintln!("measuring {matches} matches of {} bots", options.bots);
    let mut players: Vec<_> =
        games.into_iter().map(|game| Player::live(game, security.clone())).collect();
    let real = match &options.target.target {
        Some(address) => load.run(&mut players, address, || Ok(Usage::default()))?,
        None => load.run_on(&mut players, Deployment::of_services(options.split, &cache, &[])?)?,
    };
    let (shots, kills) = players
        .iter()
        .map(Player::report)
        .fold((0, 0), |(shots, kills), report| (shots + report.shots, kills + report.kills));

    let is_ours = options.target.target.is_none();
    let measure_floor = || {
        eprintln!("measuring the same traffic with empty handlers");
        let tape = tape::record(game(0)?, options.hz, &cache)?;
        players.iter_mut().for_each(Player::rewind);
        let command = ["floor".into(), "--tape".into(), tape.as_os_str().into()];
        load.run_on(&mut players, Deployment::start(options.split, &command, &[])?)
    };
    let floor = is_ours.then(measure_floor).transpose()?;

    let report = Report {
        matches,
        bots: u32::from(matches) * u32::from(options.bots),
        cpu_us_per_bot_tick: is_ours.then(|| real.cpu_us_per_bot_tick()),
        floor_us_per_bot_tick: floor.map(|floor| floor.cpu_us_per_bot_tick()),
        bytes_per_tick: real.bytes_per_tick(),
        p50_ms: real.latency_ms(0.5),
        p99_ms: real.latency_ms(0.99),
        missed_fraction: real.missed_fraction(),
        rss_mb: is_ours.then_some(real.rss_bytes as f64 / 1e6),
        shots,
        kills,
    };
    if options.json { Ok(print_json(&report)?) } else { print_report(&report) }
}

fn print_report(report: &Report) -> Result<()> {
    say!(
        "bots      {} in {} matches; {} shots and {} kills",
        report.bots,
        report.matches,
        report.shots,
        report.kills
    );
    if let Some((cost, floor)) = report.cpu_us_per_bot_tick.zip(report.floor_us_per_bot_tick) {
        say!(
            "CPU       {cost:.2} µs for each bot in each tick, {:.2} times the floor of {floor:.2} µs",
            cost / floor
        );
    }
    say!(
        "latency   {:.1} ms at the median and {:.1} ms at the 99th percentile",
        report.p50_ms,
        report.p99_ms
    );
    say!("missed    {:.3}% of ticks", 100.0 * report.missed_fraction);
    say!("tick      {:.0} bytes", report.bytes_per_tick);
    if let Some(megabytes) = report.rss_mb {
        say!("memory    {megabytes:.0} MB");
    }
    Ok(())
}
