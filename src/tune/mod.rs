//! `hindbrain tune`: fitting a profile's tuning to a game, by CMA-ES over played matches.

mod journal;
mod scoring;
mod space;

use std::{
    fs,
    path::PathBuf,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    time::Instant,
};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, value_parser};
use cmaes::{CMAESOptions, DVector, Mode};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    arguments::between,
    output::{print_json, say},
};
use journal::Journal;
use scoring::{Scorer, ScoringFlags};
use space::Space;

#[derive(Args)]
#[command(after_help = "Stop it at any time. The same command goes on from where it was.

Examples:
  hindbrain tune --profile veteran --level yard.glb --out yard.toml
  hindbrain tune --settings 'item_*,duel_range' --out mine.toml -- ./play {profile} {seed}")]
pub struct Options {
    /// The profile to write, ending in .toml. The scores so far are kept beside it, in a .journal
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The built-in profile or TOML file to start from
    #[arg(long, value_name = "NAME|FILE", default_value = "regular")]
    profile: String,
    /// The tuning settings to fit, with commas between. A * at the end stands for anything
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "*")]
    settings: Vec<String>,
    /// Rounds of trying candidates and moving towards the best
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..=100_000))]
    generations: u32,
    /// Candidates in each round, which all play the same seed
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u16).range(4..=4096))]
    population: u16,
    /// How far the first candidates stray: at 0.7, a setting is often halved or doubled
    #[arg(long, value_name = "SIGMA", default_value_t = 0.5, value_parser = between(0.01..=3.0))]
    step: f32,
    /// Seeds that it does not fit to, on which the result is compared with the start
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(2..))]
    held_out: u16,
    /// The first of those. The seeds that it fits to come after them
    #[arg(long, value_name = "N", default_value_t = 1000)]
    seed: u32,
    /// How many matches to play at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scoring: ScoringFlags,
}

#[derive(Serialize)]
struct Report {
    generations: u32,
    /// In this run. The journal had the rest.
    matches_played: u64,
    held_out_seeds: Vec<u64>,
    /// Mean scores on those seeds, and the standard error of their difference.
    before: f64,
    after: f64,
    standard_error: f64,
    settings: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    name: &'static str,
    before: f32,
    after: f32,
}

struct Fitting {
    space: Space,
    scorer: Scorer,
    journal: Journal,
    played: AtomicU64,
}

pub fn run(options: &Options) -> Result<()> {
    let out = &options.out;
    ensure!(
        hindbrain_scenario::is_profile_file(&out.to_string_lossy()),
        "--out {out:?} must end in .toml, to be read as a profile"
    );
    let space = Space::new(&options.profile, &options.settings)?;
    let scorer = options.scoring.scorer(&options.profile)?;
    let job = serde_json::json!({
        "profile": space.profile(&space.start())?,
        "settings": space.names().collect::<Vec<_>>(),
        "game": scorer.identity(),
    });
    let journal = Journal::open(out, &job)?;
    let fitting = Fitting { space, scorer, journal, played: AtomicU64::new(0) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.jobs.unwrap_or(0).into());
    let report = pool.build()?.install(|| fitting.compare(&fitting.fit(options)?, options))?;
    if options.json { Ok(print_json(&report)?) } else { print(&report, options) }
}

impl Fitting {
    fn score(&self, values: &[f32], seed: u64) -> Result<f64> {
        if let Some(score) = self.journal.score(values, seed) {
            return Ok(score);
        }
        let score = (self.scorer.play(self.space.profile(values)?, seed))
            .with_context(|| format!("cannot score seed {seed}"))?;
        self.played.fetch_add(1, Ordering::Relaxed);
        self.journal.add(values, seed, score)?;
        Ok(score)
    }

    /// The search is seeded, so a second run asks for the same matches and finds them in the journal.
    fn fit(&self, options: &Options) -> Result<Vec<f32>> {
        let seed = AtomicU64::new(u64::from(options.seed) + u64::from(options.held_out));
        let (scores, failure) = (Mutex::new(Vec::new()), std::sync::OnceLock::new());
        let objective = |point: &DVector<f64>| {
            let values = self.space.values(point.as_slice());
            let score = match failure.get() {
                None => self.score(&values, seed.load(Ordering::Relaxed)),
                Some(_) => Ok(f64::NAN),
            };
            let score = score.unwrap_or_else(|error| {
                failure.get_or_init(|| format!("{error:#}"));
                f64::NAN
            });
            scores.lock().iter_mut().for_each(|scores| scores.push(score));
            score
        };
        let mut search =
            CMAESOptions::new(vec![0.0; self.space.names().count()], options.step.into())
                .mode(Mode::Maximize)
                .population_size(options.population.into())
                .seed(options.seed.into())
                .build(objective)
                .map_err(|error| anyhow!("cannot search with these options: {error:?}"))?;
        let (began, mut fitted) = (Instant::now(), self.space.start());
        for generation in 1..=options.generations {
            // Scores are noisy, so its own signs of having converged are ignored.
            let _ = search.next_parallel();
            ensure!(failure.get().is_none(), "{}", failure.get().cloned().unwrap_or_default());
            // The mean of the best candidates is steadier than the luckiest one.
            fitted = self.space.values(search.mean().as_slice());
            self.write(&fitted, options)?;
            seed.fetch_add(1, Ordering::Relaxed);
            let scores = scores.lock().map(|mut it| std::mem::take(&mut *it)).unwrap_or_default();
            eprintln!(
                "generation {generation} of {}: mean score {:.3}, best {:.3}, step {:.2}, {:.0} s",
                options.generations,
                mean(&scores),
                scores.iter().copied().fold(f64::MIN, f64::max),
                search.sigma(),
                began.elapsed().as_secs_f32(),
            );
        }
        Ok(fitted)
    }

    fn write(&self, values: &[f32], options: &Options) -> Result<()> {
        let (out, draft) = (&options.out, options.out.with_added_extension("draft"));
        let text = toml::to_string(&self.space.profile(values)?)?;
        self.journal.own(&text)?;
        fs::write(&draft, text)
            .and_then(|()| fs::rename(&draft, out))
            .with_context(|| format!("cannot write {out:?}"))
    }

    fn compare(&self, fitted: &[f32], options: &Options) -> Result<Report> {
        eprintln!("comparing it with the start on {} other seeds", options.held_out);
        let seeds: Vec<_> = (u64::from(options.seed)..).take(options.held_out.into()).collect();
        let scores = |values: &[f32]| -> Result<Vec<f64>> {
            seeds.par_iter().map(|&seed| self.score(values, seed)).collect()
        };
        let start = self.space.start();
        let (before, after) = (scores(&start)?, scores(fitted)?);
        let gains: Vec<_> =
            after.iter().zip(&before).map(|(after, before)| after - before).collect();
        let gain = mean(&gains);
        let squares: Vec<_> = gains.iter().map(|it| (it - gain) * (it - gain)).collect();
        let changes = self.space.names().zip(start.iter().zip(fitted));
        Ok(Report {
            generations: options.generations,
            matches_played: self.played.load(Ordering::Relaxed),
            before: mean(&before),
            after: mean(&after),
            standard_error: (mean(&squares) / (seeds.len() - 1) as f64).sqrt(),
            held_out_seeds: seeds,
            settings: changes
                .map(|(name, (&before, &after))| Change { name, before, after })
                .collect(),
        })
    }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

fn print(report: &Report, options: &Options) -> Result<()> {
    for Change { name, before, after } in &report.settings {
        say!("{name:<26}{before:>9} to {after}");
    }
    let Report { before, after, standard_error, .. } = *report;
    let verdict = match after - before {
        gain if gain > 2.0 * standard_error => "It is better.",
        gain if gain < -2.0 * standard_error => {
            "It is worse. Play longer matches, or fit fewer settings."
        }
        _ => "That may be luck. Give it more --generations, or more --held-out seeds.",
    };
    say!(
        "\nOn {} seeds that it was not fitted to, the score went from {before:.3} to {after:.3}, \
         give or take {standard_error:.3}.\n{verdict}\nThe profile is in {:?}.",
        report.held_out_seeds.len(),
        options.out
    );
    Ok(())
}
