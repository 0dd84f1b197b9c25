//! `hindbrain level census`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::Args;
use hindbrain_level::{Level, ReadOptions};
use hindbrain_model::KeyedRandom;
use serde::Serialize;

use super::{
    Subject, Survey,
    inspect::Report,
    sizes::SizeFlags,
    trial::{self, Trial},
};
use crate::{
    arguments::{ANY_LOCAL_PORT, CacheFlags, FileSpace, has_extension},
    output::{print_json, say},
};

#[derive(Args)]
#[command(after_help = "Example:
  hindbrain level census baseoa/*.pk3 --try-links 200")]
pub struct Options {
    /// Level files. Every map of a pk3 counts; of two with one name, the later file's
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Have a bot take this many links in the arena, drawn evenly from the levels
    #[arg(long, value_name = "N", default_value_t = 0)]
    try_links: usize,
    /// Decides which links are drawn
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    sizes: SizeFlags,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheFlags,
}

#[derive(Default, Serialize)]
struct Census {
    spawns: usize,
    spawns_connected: usize,
    spawns_playable: usize,
    links_tried: usize,
    links_completed: usize,
    levels: BTreeMap<String, Report>,
    failed_links: Vec<(String, Trial)>,
}

pub fn run(options: &Options) -> Result<()> {
    let levels = list_levels(&options.files)?;
    let server = options.cache.host().serve(ANY_LOCAL_PORT)?;
    let mut census = Census::default();
    for (done, (name, (file, map))) in (1..).zip(&levels) {
        let level: Level = hindbrain_level::read(
            file,
            &ReadOptions { map: map.clone(), ..ReadOptions::default() },
        )?;
        let subject = Subject::of(&level, FileSpace::of(Some(file), Default::default(), 1.0)?)?;
        let survey = Survey::new(&subject, &options.cache.cache())
            .with_context(|| format!("level {name:?}"))?;
        let mut report = Report::new(&subject, &survey);
        report.other_sizes =
            options.sizes.try_on(&subject, &survey).with_context(|| format!("level {name:?}"))?;
        (census.spawns, census.spawns_connected) =
            (census.spawns + report.spawns, census.spawns_connected + report.spawns_connected);
        census.spawns_playable += report.spawns_playable;

        // A level with too few links leaves its share to the next.
        let share = options.try_links * done / levels.len() - census.links_tried;
        let random = KeyedRandom::new(options.seed).named(name);
        let trials = trial::try_links(
            &level,
            &survey.baked.mesh,
            share,
            random,
            &server.address().to_string(),
        )?;
        census.links_tried += trials.len();
        census.links_completed += trials.iter().filter(|trial| trial.completed).count();
        if !options.json {
            print_level(
                name,
                &report,
                survey.warnings(subject.space).filter(|it| it.contains("a spawn point")),
                &trials,
            )?;
        }
        census.failed_links.extend(
            trials.into_iter().filter(|trial| !trial.completed).map(|trial| (name.clone(), trial)),
        );
        census.levels.insert(name.clone(), report);
    }
    if options.json {
        return Ok(print_json(&census)?);
    }
    let percent = |part: usize, whole: usize| 100.0 * part as f32 / whole.max(1) as f32;
    say!("\n{} levels", levels.len());
    say!(
        "{} of {} spawn points connected: {:.1}%",
        census.spawns_connected,
        census.spawns,
        percent(census.spawns_connected, census.spawns)
    );
    say!(
        "{} lead to where play goes on: {:.1}%",
        census.spawns_playable,
        percent(census.spawns_playable, census.spawns)
    );
    if options.try_links > 0 {
        say!(
            "{} of {} links completed: {:.1}%",
            census.links_completed,
            census.links_tried,
            percent(census.links_completed, census.links_tried)
        );
    }
    Ok(())
}

/// Each level's file and map, by name.
fn list_levels(files: &[PathBuf]) -> Result<BTreeMap<String, (&Path, Option<String>)>> {
    let mut levels = BTreeMap::new();
    for file in files {
        if has_extension(file, "pk3") {
            levels.extend(
                hindbrain_level::maps_in(file)?
                    .into_iter()
                    .map(|map| (map.clone(), (file.as_path(), Some(map)))),
            );
        } else {
            levels.insert(file.display().to_string(), (file.as_path(), None));
        }
    }
    Ok(levels)
}

fn print_level(
    name: &str,
    report: &Report,
    warnings: impl Iterator<Item = String>,
    trials: &[Trial],
) -> Result<()> {
    let Report { spawns, spawns_connected, islands, links, bake_seconds, .. } = report;
    say!(
        "{:<20} {spawns_connected:>3} of {spawns:>3} spawns {islands:>5} islands {links:>6} links {bake_seconds:>6.1} s",
        name.escape_debug().to_string()
    );
    if let Some(sizes) = &report.other_sizes {
        say!("    {sizes}");
    }
    for warning in warnings {
        say!("    {warning}");
    }
    for trial in trials.iter().filter(|trial| !trial.completed) {
        say!(
            "    a bot failed the {} from {:.1} to {:.1}, and ended at {:.1}",
            trial.kind,
            trial.from,
            trial.to,
            trial.ended
        );
    }
    Ok(())
}
