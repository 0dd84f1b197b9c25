//! `hindbrain demo`.

mod commentary;
mod progress;

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use clap::{Args, ValueEnum};
use hindbrain_arena::{Capture, Deathmatch, Game, Horde, Kill, Mode, Rules, Settings, Stage};
use hindbrain_sdk::{Match, pb};

use self::{
    commentary::{kill_line, news_line, print_scoreboard},
    progress::Progress,
};
use crate::{
    arguments::{ANY_LOCAL_PORT, LevelFlags, RecordFlags, RecordingsDue, between},
    level::{ChosenGround, WithGround},
    output::{print_json, say},
    processes::Deployment,
    serve::{OperatorFlags, wait_until_stopped},
    view::WatchFlags,
};

#[derive(Clone, Copy, Default, ValueEnum)]
enum ModeName {
    /// Two teams roam and fight
    #[default]
    Deathmatch,
    /// Two teams contest three points
    Capture,
    /// One bot in six defends a place against waves of the rest
    Horde,
}

#[derive(Args)]
#[command(after_help = "Examples:
  hindbrain demo
  hindbrain demo --watch
  hindbrain demo --mode horde --watch
  hindbrain demo --level yard.glb --bots 16 --seconds 300
  hindbrain demo --profile expert --profile novice")]
pub struct Options {
    /// The rules to play by
    #[arg(long, value_enum, default_value_t)]
    mode: ModeName,
    #[command(flatten)]
    level: LevelFlags,
    /// How many bots, in both teams together [default: 8, or 24 with --mode horde]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    bots: Option<u16>,
    /// How much game time to play. It runs as fast as it can, or in real time with --watch
    #[arg(long, value_name = "S", default_value_t = 60.0, value_parser = between(0.0..=86_400.0))]
    seconds: f32,
    /// Decides everything that is left to chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A built-in profile, a rating or a TOML file. Give two for one team each [default: regular]
    #[arg(long, value_name = "NAME|FILE")]
    profile: Vec<String>,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = 20.0, value_parser = between(1.0..=256.0))]
    hz: f32,
    /// Run the services as three processes
    #[arg(long, conflicts_with = "watch")]
    split: bool,
    /// Run the bots on the game's own thread, with no service
    #[arg(long, conflicts_with_all = ["watch", "split"])]
    embedded: bool,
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
    let recordings = options.record.require_room()?;
    let (profiles, custom_profiles) = read_profiles(&options.profile)?;
    let (level, spawns, ground) = options.level.read()?;
    let settings = Settings {
        name: "demo".to_owned(),
        seed: options.seed,
        tick_hz: options.hz,
        ..Settings::default()
    };
    let usual_bots = if matches!(options.mode, ModeName::Horde) { 24 } else { 8 };
    let bots = options.bots.unwrap_or(usual_bots).into();
    let rules = Rules { bots, profiles, custom_profiles, spawns, ..Rules::default() };
    let stage = Stage::new(&level)?;
    match options.mode {
        ModeName::Deathmatch => {
            present(Deathmatch::new(stage, settings, rules)?, ground, recordings, options)
        }
        ModeName::Capture => {
            present(Capture::new(stage, settings, rules)?, ground, recordings, options)
        }
        ModeName::Horde => {
            present(Horde::new(stage, settings, rules)?, ground, recordings, options)
        }
    }
}

/// Starts the services, plays the game, and says how it went.
fn present(
    mut game: Game<impl Mode>,
    ground: Option<ChosenGround>,
    recordings: RecordingsDue,
    options: &Options,
) -> Result<()> {
    let cache = &options.level.cache;
    let (host, inspector) =
        options.watch.add_to(cache.host(), cache, &options.operators.security())?;
    let setup = game.setup(true);
    if options.embedded {
        let embedding = options.record.add_to_embedding(cache.embedding());
        play(&mut game, Match::open_embedded(&embedding, setup)?, options)?;
    } else if options.split {
        let services =
            Deployment::of_services(true, &cache.cache(), &options.record.to_arguments())?;
        play(&mut game, Match::open_blocking(services.address(), setup)?, options)?;
    } else {
        let server = options.record.add_to(host)?.serve(ANY_LOCAL_PORT)?;
        play(&mut game, Match::open_blocking(&server.address().to_string(), setup)?, options)?;
    }
    if options.json {
        print_json(&WithGround { report: game.report(), ground })?;
    } else {
        print_scoreboard(&game.report())?;
    }
    recordings.require(1)?;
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
        if hindbrain_scenario::is_profile_file(argument) {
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
pub fn step(game: &mut Game<impl Mode>, service: &mut Match) -> Result<Vec<Kill>> {
    game.take_declarations().into_iter().for_each(|declarations| service.declare(declarations));
    game.accept(service.step_blocking(game.tick())?);
    Ok(game.advance())
}

fn play(game: &mut Game<impl Mode>, mut service: Match, options: &Options) -> Result<()> {
    let ticks = (options.seconds * options.hz).round() as u64;
    let mut progress = Progress::new();
    let started = Instant::now();
    for tick in 0..ticks {
        if options.watch.is_on() {
            let due = Duration::from_secs_f64(tick as f64 / f64::from(options.hz));
            thread::sleep(due.saturating_sub(started.elapsed()));
        }
        let kills = step(game, &mut service)?;
        if !options.json {
            for line in kills.iter().map(kill_line).chain(game.news().iter().map(news_line)) {
                progress.erase();
                say!("{line}");
            }
        }
        progress.show((tick + 1) * 100 / ticks);
    }
    progress.erase();
    Ok(())
}
