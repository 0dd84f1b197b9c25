//! `hindbrain demo`.

use std::{
    io::{IsTerminal, stderr},
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use clap::Args;
use hindbrain_arena::{Deathmatch, Kill, Report, Rules, Settings, Stage};
use hindbrain_sdk::{Match, pb};

use crate::{
    arguments::{ANY_LOCAL_PORT, LevelFlags, RecordFlags, between},
    output::{print_json, say},
    processes::Deployment,
    serve::{OperatorFlags, wait_until_stopped},
    view::WatchFlags,
};

#[derive(Args)]
#[command(after_help = "Examples:
  hindbrain demo
  hindbrain demo --watch
  hindbrain demo --level yard.glb --bots 16 --seconds 300
  hindbrain demo --profile expert --profile novice")]
pub struct Options {
    #[command(flatten)]
    level: LevelFlags,
    /// How many bots, in both teams together
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=1024))]
    bots: u16,
    /// How much game time to play. It runs as fast as it can, or in real time with --watch
    #[arg(long, value_name = "S", default_value_t = 60.0, value_parser = between(0.0..=86_400.0))]
    seconds: f32,
    /// Decides everything that is left to chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A built-in profile or a TOML file. Give two for one team each [default: regular]
    #[arg(long, value_name = "NAME|FILE")]
    profile: Vec<String>,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = 20.0, value_parser = between(1.0..=256.0))]
    hz: f32,
    /// Run the services as three processes
    #[arg(long, conflicts_with = "watch")]
    split: bool,
    #[command(flatten)]
    record: RecordFlags,
    #[command(flatten)]
    watch: WatchFlags,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    operators: OperatorFlags,
}

pub fn run(options: &Options) -> Result<()> {
    anyhow::ensure!(
        options.profile.len() <= 2,
        "there are two teams, so give --profile at most twice"
    );
    let (profiles, custom_profiles) = read_profiles(&options.profile)?;
    let (level, spawns) = options.level.read()?;
    let settings = Settings {
        name: "demo".to_owned(),
        seed: options.seed,
        tick_hz: options.hz,
        ..Settings::default()
    };
    let rules = Rules { bots: options.bots.into(), profiles, custom_profiles, spawns };
    let mut game = Deathmatch::new(Stage::new(&level)?, settings, rules)?;

    let cache = &options.level.cache;
    let (host, inspector) =
        options.watch.add_to(cache.host(), cache, &options.operators.security())?;
    if options.split {
        play(
            &mut game,
            Deployment::of_services(true, &cache.cache(), &options.record.to_arguments())?
                .address(),
            options,
        )?;
    } else {
        play(
            &mut game,
            &options.record.add_to(host)?.serve(ANY_LOCAL_PORT)?.address().to_string(),
            options,
        )?;
    }
    if options.json {
        print_json(&game.report())?;
    } else {
        print_scoreboard(&game.report())?;
    }
    if inspector.is_some() {
        eprintln!("the match is over; the inspector stays open until you press Ctrl-C");
        wait_until_stopped()?;
    }
    Ok(())
}

/// The profiles' names, and the ones that came from files.
pub fn read_profiles(arguments: &[String]) -> Result<(Vec<String>, Vec<pb::Profile>)> {
    let (mut names, mut custom) = (Vec::new(), Vec::new());
    for argument in arguments {
        if argument.to_lowercase().ends_with(".toml") {
            let profile = hindbrain_scenario::read_profile(argument.as_ref())?;
            let clashes = custom
                .iter()
                .any(|other: &pb::Profile| other.name == profile.name && *other != profile);
            anyhow::ensure!(
                !clashes,
                "{argument:?} is a second profile called {:?}; give it a `name` of its own",
                profile.name
            );
            names.push(custom.push_mut(profile).name.clone());
        } else {
            names.push(argument.clone());
        }
    }
    Ok((names, custom))
}

/// Plays one tick in lockstep.
pub fn step(game: &mut Deathmatch, service: &mut Match) -> Result<Vec<Kill>> {
    game.take_declarations().into_iter().for_each(|declarations| service.declare(declarations));
    game.accept(service.step_blocking(game.tick())?);
    Ok(game.advance())
}

fn play(game: &mut Deathmatch, address: &str, options: &Options) -> Result<()> {
    let mut service = Match::open_blocking(address, game.setup(true))?;
    let ticks = (options.seconds * options.hz).round() as u64;
    let mut progress = Progress { shown: None, redraws: stderr().is_terminal() };
    let started = Instant::now();
    for tick in 0..ticks {
        if options.watch.is_on() {
            let due = Duration::from_secs_f64(tick as f64 / f64::from(options.hz));
            thread::sleep(due.saturating_sub(started.elapsed()));
        }
        let kills = step(game, &mut service)?;
        if !options.json {
            for kill in kills {
                progress.erase();
                say!("{}", feed_line(&kill));
            }
        }
        progress.show((tick + 1) * 100 / ticks);
    }
    progress.erase();
    Ok(())
}

/// One line that is redrawn on a terminal, and a line at each quarter elsewhere.
struct Progress {
    shown: Option<u64>,
    redraws: bool,
}

impl Progress {
    fn show(&mut self, percent: u64) {
        let is_new = self.shown.replace(percent) != Some(percent);
        if is_new && self.redraws {
            eprint!("\r[{:<25}] {percent}%", "#".repeat(percent as usize / 4));
        } else if is_new && percent > 0 && percent.is_multiple_of(25) {
            eprintln!("played {percent}%");
        }
    }

    fn erase(&mut self) {
        if self.redraws && self.shown.take().is_some() {
            eprint!("\r{:32}\r", "");
        }
    }
}

fn feed_line(kill: &Kill) -> String {
    let time = format!("{}:{:04.1}", (kill.time_s / 60.0).floor(), kill.time_s % 60.0);
    match (&kill.by, kill.weapon) {
        (Some(by), Some(weapon)) => format!(
            "{time}  {by:>8}  {:^13}  {}{}",
            weapon.name(),
            kill.on,
            if kill.accident { " (by accident)" } else { "" }
        ),
        _ => format!("{time}  {:>8}  {:^13}  {}", "", "the level", kill.on),
    }
}

fn print_scoreboard(report: &Report) -> Result<()> {
    let mut scores: Vec<_> = report.scores.iter().collect();
    scores.sort_by_key(|score| (score.team, std::cmp::Reverse(score.kills), score.deaths));
    for team in scores.chunk_by(|a, b| a.team == b.team) {
        let (kills, deaths) = team
            .iter()
            .fold((0, 0), |(kills, deaths), score| (kills + score.kills, deaths + score.deaths));
        say!("\n{:<10} {kills:>4} kills {deaths:>4} deaths", team[0].team.to_uppercase());
        for score in team {
            say!("  {:<8} {:>4}       {:>4}", score.name, score.kills, score.deaths);
        }
    }
    say!(
        "\n{} bots for {:.0} s: {} shots, {} hits, {} kills, {} accidents",
        report.bots,
        report.seconds,
        report.shots,
        report.hits,
        report.kills,
        report.accidents
    );
    say!(
        "Each ran {:.0} m a minute and was stuck {:.2}% of the time",
        report.metres_per_bot_minute,
        100.0 * report.stuck_fraction
    );
    say!("Digest of every intent: {}", report.digest);
    Ok(())
}
