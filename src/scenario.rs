//! `hindbrain scenario`.

use std::{
    io::{BufWriter, stdout},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use clap::Args;
use hindbrain_level::Axes;
use hindbrain_scenario::{Overrides, Scenario};

use crate::{
    arguments::{ANY_LOCAL_PORT, CacheFlags, RecordFlags, between},
    output::say,
};

#[derive(Args)]
#[command(after_help = "Exits with 1 if an expectation fails, and with 2 if a file is invalid.

Examples:
  hindbrain scenario tests/scenarios/*/*.toml
  hindbrain scenario ambush.toml --trace --hz 60 --delay-ms 100")]
pub struct Options {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the match as JSON Lines, and nothing else, on standard output
    #[arg(long)]
    trace: bool,
    /// Ticks a second, in place of the file's
    #[arg(long, value_name = "N", value_parser = between(1.0..=256.0))]
    hz: Option<f32>,
    /// How much later intents take effect, in place of the file's
    #[arg(long, value_name = "MS", value_parser = between(0.0..=1000.0))]
    delay_ms: Option<f32>,
    /// The seed, in place of the file's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The axes in which the arena talks to the service. The file and the trace keep theirs
    #[arg(long, value_name = "AXES")]
    wire_axes: Option<Axes>,
    /// Use the service that is running at this address, such as one with a custom mind
    #[arg(long, value_name = "HOST:PORT", conflicts_with = "record")]
    target: Option<String>,
    #[command(flatten)]
    record: RecordFlags,
    #[command(flatten)]
    cache: CacheFlags,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let recordings = options.record.require_room()?;
    let own = match options.target {
        Some(_) => None,
        None => Some(options.record.add_to(options.cache.host())?.serve(ANY_LOCAL_PORT)?),
    };
    let address = own
        .as_ref()
        .map(|server| server.address().to_string())
        .or(options.target.clone())
        .unwrap_or_default();
    let overrides = Overrides {
        tick_hz: options.hz,
        delay_ms: options.delay_ms,
        axes: options.wire_axes,
        seed: options.seed,
    };

    let (mut passed, mut failed, mut invalid) = (0, 0, 0);
    for file in &options.files {
        let outcome =
            match Scenario::read(file).and_then(|scenario| scenario.run(&address, &overrides)) {
                Ok(outcome) => outcome,
                Err(error) => {
                    eprintln!("error: {error}");
                    invalid += 1;
                    continue;
                }
            };
        *if outcome.passed() { &mut passed } else { &mut failed } += 1;
        if options.trace {
            outcome.write_trace(BufWriter::new(stdout().lock()))?;
            outcome.failures.iter().for_each(|failure| eprintln!("{failure}"));
            continue;
        }
        let verdict = if outcome.passed() { "ok  " } else { "FAIL" };
        say!(
            "{verdict} {} ({} of {} checks)",
            file.display(),
            outcome.checks - outcome.failures.len(),
            outcome.checks
        );
        for failure in &outcome.failures {
            say!("{failure}");
        }
    }
    if !options.trace && options.files.len() > 1 {
        say!("\n{passed} scenarios passed, {failed} failed, {invalid} invalid");
    }
    drop(own);
    recordings.require(passed + failed)?;
    Ok(ExitCode::from(if invalid > 0 { crate::ERROR } else { u8::from(failed > 0) }))
}
