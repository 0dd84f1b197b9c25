//! `bench --checkpoints`: the same load with checkpoints and without, in turn.

use anyhow::Result;
use serde::Serialize;

use super::{fight::Fight, load::Load};
use crate::{
    output::{print_json, say},
    processes::Deployment,
};

const ROUNDS: usize = 3;

/// What checkpoints add, as shares of what a match takes without them.
#[derive(Serialize)]
struct Report {
    /// Of its ticks and intents.
    checkpoint_bytes_fraction: f64,
    checkpoint_cpu_fraction: f64,
}

pub(super) fn run(
    load: &Load,
    fights: &mut [Fight],
    services: impl Fn() -> Result<Deployment>,
    json: bool,
) -> Result<()> {
    let (mut cpu_us, mut bytes) = ([0.0; 2], 0.0);
    for wants_checkpoints in [false, true].repeat(ROUNDS) {
        eprintln!("measuring {} checkpoints", if wants_checkpoints { "with" } else { "without" });
        fights.iter_mut().for_each(|fight| fight.setup.wants_checkpoints = wants_checkpoints);
        let measured = load.run_on(fights, services()?)?;
        cpu_us[usize::from(wants_checkpoints)] += measured.cpu_us_per_bot_tick();
        bytes += measured.checkpoint_bytes_fraction() / ROUNDS as f64;
    }
    let cpu = cpu_us[1] / cpu_us[0] - 1.0;
    if json {
        return Ok(print_json(&Report {
            checkpoint_bytes_fraction: bytes,
            checkpoint_cpu_fraction: cpu,
        })?);
    }
    say!(
        "checkpoints add {:.1}% to a match's bytes, and {:.1}% to its CPU",
        100.0 * bytes,
        100.0 * cpu
    );
    Ok(())
}
