//! `hindbrain skill`: how well each profile shoots, and which beats which.

use std::thread;

use anyhow::{Result, anyhow};
use clap::Args;
use glam::Vec3;
use hindbrain_arena::{
    ActorSpec, Arena, BotSpec, Command, EventKind, Settings, Stage, Task, View, shapes,
};
use hindbrain_level::{Bounds, Level, Mesh};
use hindbrain_model::KeyedRandom;
use hindbrain_sdk::{Director, Embedding, Match, pb};
use serde::Serialize;

use crate::{
    arguments::between,
    demo::read_profiles,
    output::{print_json, say},
};

const LADDER: [&str; 5] = ["novice", "casual", "regular", "veteran", "expert"];
const RANGES_M: [f32; 3] = [8.0, 20.0, 40.0];
const TARGET_SPEED: f32 = 4.0;
const FIRST_RATING: f32 = 1400.0;
/// A fight that lasts longer than this is a draw.
const FIGHT_S: f64 = 60.0;

#[derive(Args)]
#[command(after_help = "Examples:
  hindbrain skill
  hindbrain skill --profile 1200 --profile 1400 --trials 400
  hindbrain skill --profile 800 --profile 2000 --director 0.6 --trials 400
  hindbrain skill --profile regular --profile sniper.toml --hz 128")]
pub struct Options {
    /// A built-in profile, a rating or a TOML file, weakest first [default: the five skill levels]
    #[arg(long, value_name = "NAME|FILE")]
    profile: Vec<String>,
    /// Targets at each range, and duels between each pair
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..))]
    trials: u16,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = 20.0, value_parser = between(1.0..=256.0))]
    hz: f32,
    /// Instead, have each profile duel a directed bot that aims to let it win this share
    #[arg(long, value_name = "SHARE", value_parser = between(0.0..=1.0))]
    director: Option<f32>,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    tick_hz: f32,
    trials: u16,
    profiles: Vec<Marks>,
}

#[derive(Serialize)]
struct Marks {
    profile: String,
    ranges: Vec<Shooting>,
    /// The share of duels won against the profile before it.
    duels_won: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    directed: Option<Directed>,
}

/// Over the second half of the duels.
#[derive(Serialize)]
struct Directed {
    share_won: f32,
    mean_rating: f32,
}

#[derive(Serialize)]
struct Shooting {
    metres: f32,
    hit_rate: f32,
    /// The median, from first sight.
    seconds_to_kill: f64,
}

/// An open floor.
struct Range<'a> {
    options: &'a Options,
    stage: std::sync::Arc<Stage>,
    embedding: Embedding,
    custom: Vec<pb::Profile>,
}

#[derive(Default)]
struct Fight {
    shots: u32,
    hits: u32,
    seconds: f64,
    loser: Option<u64>,
}

pub fn run(options: &Options) -> Result<()> {
    let (mut names, custom) = read_profiles(&options.profile)?;
    if names.is_empty() {
        names = LADDER.map(str::to_owned).into();
    }
    let mut floor = Mesh::default();
    shapes::add_box(
        &mut floor,
        Bounds { min: Vec3::new(-45.0, -1.0, -45.0), max: Vec3::new(45.0, 0.0, 45.0) },
    );
    let stage = Stage::new(&Level { meshes: vec![floor], ..Level::default() })?;
    let range = &Range { options, stage, embedding: Embedding::default(), custom };

    let profiles = thread::scope(|scope| {
        let weaker = [None].into_iter().chain(names.iter().map(Some));
        let running: Vec<_> = names
            .iter()
            .zip(weaker)
            .map(|(name, weaker)| scope.spawn(move || range.measure(name, weaker)))
            .collect();
        running
            .into_iter()
            .map(|thread| thread.join().map_err(|_| anyhow!("a measurement failed"))?)
            .collect::<Result<_>>()
    })?;
    let report = Report { tick_hz: options.hz, trials: options.trials, profiles };
    if options.json { Ok(print_json(&report)?) } else { print_table(&report) }
}

impl Range<'_> {
    fn measure(&self, profile: &str, weaker: Option<&String>) -> Result<Marks> {
        if let Some(share) = self.options.director {
            let directed = Some(self.direct(profile, share)?);
            return Ok(Marks {
                profile: profile.to_owned(),
                ranges: Vec::new(),
                duels_won: None,
                directed,
            });
        }
        let trials = 0..u64::from(self.options.trials);
        let mut ranges = Vec::new();
        for metres in RANGES_M {
            let mut fights = trials
                .clone()
                .map(|seed| self.fight(seed, metres, profile, None))
                .collect::<Result<Vec<_>>>()?;
            fights.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            let (shots, hits) = fights
                .iter()
                .fold((0, 0), |(shots, hits), fight| (shots + fight.shots, hits + fight.hits));
            ranges.push(Shooting {
                metres,
                hit_rate: hits as f32 / shots.max(1) as f32,
                seconds_to_kill: fights[fights.len() / 2].seconds,
            });
        }
        let duels = |weaker: &String| -> Result<f32> {
            let wins = trials
                .map(|seed| self.wins(seed, profile, weaker).map(u32::from))
                .sum::<Result<u32>>()?;
            Ok(wins as f32 / f32::from(self.options.trials))
        };
        Ok(Marks {
            profile: profile.to_owned(),
            ranges,
            duels_won: weaker.map(duels).transpose()?,
            directed: None,
        })
    }

    fn wins(&self, seed: u64, profile: &str, rival: &str) -> Result<bool> {
        let metres = RANGES_M[seed as usize % RANGES_M.len()];
        Ok(self.fight(seed, metres, profile, Some(rival))?.loser == Some(2))
    }

    fn direct(&self, player: &str, share: f32) -> Result<Directed> {
        let (mut director, trials) = (Director::new(FIRST_RATING, share), self.options.trials);
        let (mut wins, mut ratings) = (0.0, 0.0);
        for trial in 0..trials {
            let won = self.wins(trial.into(), player, &director.rating.to_string())?;
            if trial >= trials / 2 {
                wins += f32::from(u8::from(won));
                ratings += director.rating;
            }
            director.record(won);
        }
        let counted = f32::from(trials - trials / 2);
        Ok(Directed { share_won: wins / counted, mean_rating: ratings / counted })
    }

    /// With no rival, the bot holds its spot and the target runs from side to side unarmed.
    fn fight(&self, seed: u64, metres: f32, profile: &str, rival: Option<&str>) -> Result<Fight> {
        let mut arena = Arena::new(
            self.stage.clone(),
            Settings { seed, tick_hz: self.options.hz, ..Settings::default() },
        )?;
        self.custom.iter().for_each(|profile| arena.add_profile(profile.clone()));
        let mut random = KeyedRandom::new(seed);
        for (id, side, profile) in [(1, -1.0, Some(profile)), (2, 1.0, rival)] {
            let feet = Vec3::Z * (side * metres / 2.0);
            let view = View::along(Vec3::new(random.roll().between(-0.4, 0.4), 0.0, -side));
            let bot = profile
                .map(|profile| BotSpec { profile: profile.to_owned(), ..BotSpec::default() });
            arena.add(ActorSpec {
                id,
                team: id as u32,
                bot,
                feet,
                view,
                ..ActorSpec::default()
            })?;
        }
        if rival.is_none() {
            arena.order(1, Task::Hold);
        }

        let mut service = Match::open_embedded(&self.embedding, arena.setup(true))?;
        let (mut fight, mut turn_at, mut side) =
            (Fight::default(), 0.0, 1.0_f32.copysign(random.roll().unit() - 0.5));
        while fight.loser.is_none() && arena.time_s() < FIGHT_S {
            if rival.is_none() && arena.time_s() >= turn_at {
                (turn_at, side) = (turn_at + f64::from(random.roll().between(0.8, 2.0)), -side);
            }
            if rival.is_none() {
                arena.command(
                    2,
                    Command {
                        velocity: Some(Vec3::X * (side * TARGET_SPEED)),
                        quiet: true,
                        ..Command::default()
                    },
                );
            }
            arena.accept(service.step_blocking(arena.tick())?);
            for event in arena.advance() {
                match event.kind {
                    EventKind::Shot { by: 1, .. } => fight.shots += 1,
                    EventKind::Hit { by: Some(1), .. } => fight.hits += 1,
                    // Falling together is no win.
                    EventKind::Death { on, .. } => {
                        fight.loser = Some(fight.loser.map_or(on, |_| 1))
                    }
                    _ => {}
                }
            }
        }
        Ok(Fight { seconds: arena.time_s(), ..fight })
    }
}

fn print_table(report: &Report) -> Result<()> {
    if report.profiles.iter().any(|marks| marks.directed.is_some()) {
        say!("{:<12}   duels won   the bot's rating", "player");
        for Marks { profile, directed, .. } in &report.profiles {
            let Some(Directed { share_won, mean_rating }) = directed else { continue };
            say!("{profile:<12}{:>11.0}%{mean_rating:>19.0}", 100.0 * share_won);
        }
        say!("\nOver the second half of {} duels, from a rating of {FIRST_RATING}.", report.trials);
        return Ok(());
    }
    let ranges = RANGES_M.map(|metres| format!("{:>16}", format!("at {metres} m"))).concat();
    say!("{:<12}{ranges}   duels won against the one above", "profile");
    for marks in &report.profiles {
        let cell = |shooting: &Shooting| {
            let time = match shooting.seconds_to_kill {
                FIGHT_S.. => format!(">{FIGHT_S}"),
                seconds => format!("{seconds:.1}"),
            };
            format!("{:>7.0}% {time:>5} s", 100.0 * shooting.hit_rate)
        };
        let duels =
            marks.duels_won.map_or(String::new(), |share| format!("{:>6.0}%", 100.0 * share));
        say!("{:<12}{}{duels}", marks.profile, marks.ranges.iter().map(cell).collect::<String>());
    }
    say!(
        "\nHit rate and median time to kill, over {} trials at {} ticks a second.",
        report.trials,
        report.tick_hz
    );
    Ok(())
}
