//! Plays Hindbrain's bots against OpenArena's own. The `match` and `league` scripts run it.

use std::process::ExitCode;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod runner;

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    let outcome = runner::run();
    #[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
    let outcome: anyhow::Result<()> = Err(anyhow::anyhow!("the game module needs Linux on x86-64"));
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("error: {fault:#}");
            ExitCode::FAILURE
        }
    }
}
