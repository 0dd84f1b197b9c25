//! `hindbrain bench`: what bots cost, beside what the same traffic costs with empty handlers.

pub mod floor;
mod load;
mod tape;

use anyhow::Result;
use clap::Args;
use hindbrain_arena::{Deathmatch, Rules, Settings, Stage};
use serde::Serialize;

use crate::{
    arguments::{LevelFlags, between},
    output::{print_json, say},
    processes::Deployment,
};
use load::{Load, Player};

#[derive(Args)]
#[command(after_help = "Build with --release first. Examples:
  hindbrain bench
  hindbrain bench --level yard.glb --matches 150 --split --json")]
pub struct Options {
    #[command(flatten)]
    level: LevelFlags,
    /// Matches played at once
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    matches: u16,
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
}

#[derive(Serialize)]
struct Report {
    matches: u16,
    /// In all the matches together.
    bots: u32,
    /// Over all of Hindbrain's processes, for each living bot in each answered tick.
    cpu_us_per_bot_tick: f64,
    floor_us_per_bot_tick: f64,
    bytes_per_tick: f64,
    p50_ms: f64,
    p99_ms: f64,
    missed_fraction: f64,
    rss_mb: f64,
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
    let load = Load { hz: options.hz, seconds: options.seconds };

    eprintln!("measuring {} matches of {} bots", options.matches, options.bots);
    let mut players = (1..=options.matches)
        .map(|seed| Ok(Player::live(game(seed.into())?)))
        .collect::<Result<Vec<_>>>()?;
    let real = load.run(&mut players, &mut Deployment::of_services(options.split, &cache, &[])?)?;
    let (shots, kills) = players
        .iter()
        .map(Player::report)
        .fold((0, 0), |(shots, kills), report| (shots + report.shots, kills + report.kills));

    eprintln!("measuring the same traffic with empty handlers");
    let tape = tape::record(game(0)?, options.hz, &cache)?;
    players.iter_mut().for_each(Player::rewind);
    let floor = load.run(
        &mut players,
        &mut Deployment::start(
            options.split,
            &["floor".into(), "--tape".into(), tape.as_os_str().into()],
            &[],
        )?,
    )?;

    let report = Report {
        matches: options.matches,
        bots: u32::from(options.matches) * u32::from(options.bots),
        cpu_us_per_bot_tick: real.cpu_us_per_bot_tick(),
        floor_us_per_bot_tick: floor.cpu_us_per_bot_tick(),
        bytes_per_tick: real.bytes_per_tick(),
        p50_ms: real.latency_ms(0.5),
        p99_ms: real.latency_ms(0.99),
        missed_fraction: real.missed_fraction(),
        rss_mb: real.rss_bytes as f64 / 1e6,
        shots,
        kills,
    };
    if options.json { Ok(print_json(&report)?) } else { print_report(&report) }
}

fn print_report(report: &Report) -> Result<()> {
    let (cost, floor) = (report.cpu_us_per_bot_tick, report.floor_us_per_bot_tick);
    say!(
        "bots      {} in {} matches; {} shots and {} kills",
        report.bots,
        report.matches,
        report.shots,
        report.kills
    );
    say!(
        "CPU       {cost:.2} µs for each bot in each tick, {:.2} times the floor of {floor:.2} µs",
        cost / floor
    );
    say!(
        "latency   {:.1} ms at the median and {:.1} ms at the 99th percentile",
        report.p50_ms,
        report.p99_ms
    );
    say!("missed    {:.3}% of ticks", 100.0 * report.missed_fraction);
    say!("tick      {:.0} bytes", report.bytes_per_tick);
    say!("memory    {:.0} MB", report.rss_mb);
    Ok(())
}
