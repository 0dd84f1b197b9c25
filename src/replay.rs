//! `hindbrain replay`.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use clap::Args;
use hindbrain_recording::{Difference, Reader, Record, Replay, ReplayOptions};
use serde::Serialize;

use crate::{
    arguments::CacheFlags,
    demo::read_profiles,
    output::{print_json, say},
};

#[derive(Args)]
#[command(
    after_help = "Exits with 0 if every intent is the same, 1 if one differs, and 2 if the file cannot be used.

Examples:
  hindbrain demo --record match.hbrec && hindbrain replay match.hbrec
  hindbrain replay match.hbrec --profile expert"
)]
pub struct Options {
    /// A recording
    file: PathBuf,
    /// Give every bot this built-in profile, rating or TOML file in place of its own
    #[arg(long, value_name = "NAME|FILE")]
    profile: Option<String>,
    /// Print one JSON object and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cache: CacheFlags,
}

#[derive(Default, Serialize)]
struct Report {
    /// How many were the same.
    ticks: u64,
    same: bool,
    cut_short: bool,
    first_difference: Option<Difference>,
}

/// Reads a file until `visit` has seen enough, and says whether it turned out to be cut short.
pub fn read_records(
    path: &Path,
    mut visit: impl FnMut(&Record) -> Result<ControlFlow<()>>,
) -> Result<bool> {
    let mut reader = Reader::open(path).with_context(|| name_of(path))?;
    for record in &mut reader {
        if visit(&record.with_context(|| name_of(path))?)?.is_break() {
            return Ok(false);
        }
    }
    Ok(reader.is_cut_short())
}

pub fn name_of(recording: &Path) -> String {
    format!("recording {recording:?}")
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let (mut names, mut custom) = read_profiles(options.profile.as_slice())?;
    let mut replay = Replay::new(ReplayOptions {
        cache: options.cache.cache(),
        profile: names.pop().map(|name| (name, custom.pop())),
        ..ReplayOptions::default()
    });
    let mut report = Report::default();
    let name = || name_of(&options.file);
    report.cut_short = read_records(&options.file, |record| {
        if let Some(step) = replay.feed(record).with_context(name)? {
            report.ticks += u64::from(step.difference.is_none());
            report.first_difference = step.difference;
        }
        Ok(if report.first_difference.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    })?;
    replay.level().with_context(name)?;
    report.same = report.first_difference.is_none();

    if options.json {
        print_json(&report)?;
    } else if let Some(Difference { tick, time_s, bot, parts }) = &report.first_difference {
        say!("Decisions first differ at tick {tick} ({time_s:.2} s), for {bot:?}:");
        for (part, recorded, replayed) in parts {
            say!("  {part}\n    recorded  {recorded}\n    replayed  {replayed}");
        }
    } else {
        say!(
            "All {} ticks give the same intents.{}",
            report.ticks,
            if report.cut_short { " The file was cut short after them." } else { "" }
        );
    }
    Ok(ExitCode::from(u8::from(!report.same)))
}
