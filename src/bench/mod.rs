//! `hindbrain bench`: what bots cost, beside what the same traffic costs with empty handlers.

mod checkpoints;
mod copies;
mod crowd;
mod faults;
mod fight;
mod fleet;
pub mod floor;
mod load;
mod soak;
mod tape;
mod target;
mod witness;
mod yard;

use anyhow::Result;
use clap::Args;
use hindbrain_arena::{Deathmatch, Rules, Settings, Stage};
use hindbrain_sdk::Embedding;
use serde::Serialize;

use crate::{
    arguments::{LevelFlags, between},
    level::WithGround,
    output::{print_json, say},
    processes::{Deployment, Usage},
};
use faults::Fault;
use load::{Load, WARM_UP_S};
use target::TargetFlags;

/// The most fights that are played beforehand, and the longest. Matches share and repeat them.
const FIGHTS: u16 = 25;
const FIGHT_S: f32 = 60.0;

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
    /// Measure again with this many dormant bots added to each match, to find what one costs
    #[arg(long, value_name = "N", conflicts_with_all = ["target", "faults", "soak"], value_parser = clap::value_parser!(u16).range(1..=1023))]
    dormant: Option<u16>,
    /// Play on this many copies of the level, side by side and without links or doors
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
    copies: Option<u8>,
    /// Run the services as three processes
    #[arg(long)]
    split: bool,
    /// Run each match on a thread of this process, as a game would embed it, with no service
    #[arg(long, conflicts_with_all = ["split", "target", "faults", "crowd", "checkpoints", "soak"])]
    embedded: bool,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
    /// Run two replicas of each service, harm one after another, and time the gaps in play
    #[arg(long, conflicts_with_all = ["split", "target", "seconds"])]
    faults: bool,
    /// Which faults [default: kill_brain, freeze_brain, drain_brain, kill_geometry, kill_world, kill_lone]
    #[arg(long, value_name = "NAME,...", requires = "faults", value_delimiter = ',')]
    fault: Vec<Fault>,
    /// Play the heaviest matches that are allowed, each beside an ordinary one
    #[arg(long, conflicts_with_all = ["faults", "target", "split", "matches", "dormant", "soak"])]
    crowd: bool,
    /// Measure what checkpoints add to a match's bytes and CPU
    #[arg(long, conflicts_with_all = ["faults", "target", "crowd", "dormant", "soak"])]
    checkpoints: bool,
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
    /// These two and `rss_mb` are null with `--target`, and the floor with `--embedded`.
    cpu_us_per_bot_tick: Option<f64>,
    floor_us_per_bot_tick: Option<f64>,
    bytes_per_tick: f64,
    p50_ms: f64,
    p99_ms: f64,
    missed_fraction: f64,
    rss_mb: Option<f64>,
    /// What the other matches added to the memory that one took with its level.
    kib_per_bot: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dormant_us_per_bot_tick: Option<f64>,
    /// The share of the measured intents with the trigger down, which shows that the bots fought.
    firing_fraction: f64,
    /// In the fights that were replayed, with their warm-up.
    shots: u64,
    kills: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let (level, spawns, ground) = options.level.read()?;
    let (level, spawns) = options
        .copies
        .map(|copies| copies::side_by_side(&level, &spawns, copies))
        .unwrap_or((level, spawns));
    let (stage, cache) = (Stage::new(&level)?, options.level.cache.cache());
    let game_with = |seed: u64, dormant: u16| {
        let settings = Settings {
            name: format!("bench-{seed}"),
            seed,
            tick_hz: options.hz,
            ..Settings::default()
        };
        Deathmatch::new(
            stage.clone(),
            settings,
            Rules {
                bots: options.bots.into(),
                dormant: dormant.into(),
                spawns: spawns.clone(),
                ..Rules::default()
            },
        )
    };
    let game = |seed| game_with(seed, 0);
    if let Some(matches) = options.soak {
        return soak::run(
            game(0)?,
            matches,
            Deployment::of_services(options.split, &cache, &[])?,
            ground,
            options.json,
        );
    }
    let matches = options.matches.unwrap_or(if options.crowd {
        1
    } else if options.faults {
        20
    } else {
        50
    });
    let games = |count: u16, dormant| {
        (1..=count).map(|seed| game_with(seed.into(), dormant)).collect::<Result<Vec<_>, _>>()
    };
    if options.faults {
        let faults = if options.fault.is_empty() { &Fault::USUAL[..] } else { &options.fault };
        return faults::run(
            || Ok(games(matches, 0)?),
            options.hz,
            faults,
            &cache,
            ground,
            options.json,
        );
    }

    let load = Load {
        matches,
        hz: options.hz,
        seconds: options.seconds,
        security: options.target.security()?,
    };
    let rehearse = |dormant| {
        let ticks = ((WARM_UP_S + options.seconds).min(FIGHT_S) * options.hz).ceil() as usize + 1;
        fight::rehearse(games(matches.min(FIGHTS), dormant)?, ticks, options.level.cache.host())
    };
    let services = || Deployment::of_services(options.split, &cache, &[]);
    eprintln!("playing the fights");
    let mut fights = rehearse(0)?;
    if options.crowd {
        return crowd::run(&load, &fights, &cache, options.json);
    }
    if options.checkpoints {
        return checkpoints::run(&load, &mut fights, services, options.json);
    }
    eprintln!("measuring {matches} matches of {} bots", options.bots);
    let measure = |fights: &[fight::Fight]| match options.embedded {
        true => load.run_embedded(
            fights,
            cache.0.iter().cloned().fold(Embedding::default(), Embedding::with_cache),
        ),
        false => load.run_on(fights, services()?),
    };
    let real = match &options.target.target {
        Some(address) => load.run(&fights, address, || Ok(Usage::default()))?,
        None => measure(&fights)?,
    };
    let played = fights.iter().cycle().take(matches.into());
    let (shots, kills) =
        played.fold((0, 0), |(shots, kills), fight| (shots + fight.shots, kills + fight.kills));

    let measure_dormant = |dormant: u16| {
        eprintln!("measuring the same matches with {dormant} dormant bots in each");
        let crowded = measure(&rehearse(dormant)?)?;
        anyhow::Ok((crowded.cpu_us_per_tick() - real.cpu_us_per_tick()) / f64::from(dormant))
    };
    let dormant_us_per_bot_tick = options.dormant.map(measure_dormant).transpose()?;

    let is_ours = options.target.target.is_none();
    let measure_floor = || {
        eprintln!("measuring the same traffic with empty handlers");
        let tape = tape::record(game(1)?, options.hz, &cache)?;
        let command = ["floor".into(), "--tape".into(), tape.as_os_str().into()];
        load.run_on(&fights, Deployment::start(options.split, &command, &[])?)
    };
    let floor = (is_ours && !options.embedded).then(measure_floor).transpose()?;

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
        kib_per_bot: (is_ours && matches > 1).then(|| {
            (real.rss_bytes as f64 - real.first_rss_bytes as f64)
                / 1024.0
                / (f64::from(matches - 1) * f64::from(options.bots))
        }),
        dormant_us_per_bot_tick,
        firing_fraction: real.firing_fraction(),
        shots,
        kills,
    };
    if options.json {
        Ok(print_json(&WithGround { report, ground })?)
    } else {
        print_report(&report)
    }
}

fn print_report(report: &Report) -> Result<()> {
    say!(
        "bots      {} in {} matches, firing in {:.0}% of their intents",
        report.bots,
        report.matches,
        100.0 * report.firing_fraction
    );
    if let Some(cost) = report.cpu_us_per_bot_tick {
        let times = report
            .floor_us_per_bot_tick
            .map(|floor| format!(", {:.2} times the floor of {floor:.2} µs", cost / floor));
        say!("CPU       {cost:.2} µs for each bot in each tick{}", times.unwrap_or_default());
    }
    say!(
        "latency   {:.1} ms at the median and {:.1} ms at the 99th percentile",
        report.p50_ms,
        report.p99_ms
    );
    say!("missed    {:.3}% of ticks", 100.0 * report.missed_fraction);
    say!("tick      {:.0} bytes", report.bytes_per_tick);
    if let Some(megabytes) = report.rss_mb {
        let each = report
            .kib_per_bot
            .map(|each| format!("; {each:.1} KiB for each bot beyond the first match"));
        say!("memory    {megabytes:.0} MB{}", each.unwrap_or_default());
    }
    if let Some(cost) = report.dormant_us_per_bot_tick {
        say!("dormant   {cost:.2} µs for each in each tick");
    }
    Ok(())
}
