//! The `hindbrain` command.

mod arguments;
mod bench;
mod completions;
mod demo;
mod descriptors;
mod explain;
mod level;
mod output;
mod overwrite;
mod processes;
mod replay;
mod scenario;
mod serve;
mod skill;
mod tune;
mod view;

use std::{io, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use hindbrain_ops::Telemetry;

// A tick makes many small messages, which this allocates at a fraction of the system's cost.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the bots of shooter games outside the game server.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  hindbrain demo --watch
  hindbrain level inspect yard.glb --picture yard.png
  hindbrain serve"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service that games connect to
    Serve(Box<serve::Options>),
    /// Watch two teams of bots fight in the built-in arena
    Demo(demo::Options),
    /// Run scenario files and check what they expect
    Scenario(scenario::Options),
    /// Run a recording again and check that the intents are the same
    Replay(replay::Options),
    /// Say in plain words what a bot in a recording saw, heard and chose
    Explain(explain::Options),
    /// Open a recording in the inspector, a web page
    View(view::Options),
    /// See what bots make of a level
    #[command(subcommand)]
    Level(level::Command),
    /// Measure each profile's hit rate, time to kill and duels
    Skill(skill::Options),
    /// Fit a profile's tuning to a game by playing matches
    Tune(Box<tune::Options>),
    /// Measure what bots cost under real-time load
    Bench(bench::Options),
    /// Print a shell's completion script
    Completions(completions::Options),
    /// One service with empty handlers, for `bench`
    #[command(hide = true)]
    Floor(bench::floor::Options),
}

/// Something that the user gave could not be used, or a service failed.
const ERROR: u8 = 2;

fn parse() -> anyhow::Result<Command> {
    let root = Cli::command();
    let mut arguments: Vec<_> = std::env::args_os().collect();
    serve::config::complete(&root, &mut arguments)?;
    let given = root.clone().get_matches_from(arguments);
    overwrite::check(&root, &given)?;
    Ok(Cli::from_arg_matches(&given)?.command)
}

fn main() -> ExitCode {
    let command = match parse() {
        Ok(command) => command,
        Err(error) => return fail_to_start(error),
    };
    descriptors::allow_many_connections();
    const QUIET: &str = "warn,hindbrain::progress=info";
    let telemetry = match &command {
        Command::Serve(options) => Telemetry::start(
            options.service_name(),
            if options.supervised { QUIET } else { "info" },
            options.log_json,
        ),
        _ => Telemetry::start("hindbrain", QUIET, false),
    };
    let _telemetry = match telemetry {
        Ok(telemetry) => telemetry,
        Err(error) => {
            return fail_to_start(anyhow::anyhow!(
                "cannot export traces as the OTEL_* variables ask: {error}"
            ));
        }
    };
    let outcome = match command {
        Command::Serve(options) => serve::run(&options),
        Command::Demo(options) => demo::run(&options),
        Command::Scenario(options) => return scenario::run(&options).unwrap_or_else(fail),
        Command::Replay(options) => return replay::run(&options).unwrap_or_else(fail),
        Command::Explain(options) => explain::run(&options),
        Command::View(options) => view::run(&options),
        Command::Level(command) => level::run(&command),
        Command::Skill(options) => skill::run(&options),
        Command::Tune(options) => tune::run(&options),
        Command::Bench(options) => bench::run(&options),
        Command::Completions(options) => completions::run(&options, Cli::command()),
        Command::Floor(options) => bench::floor::run(&options),
    };
    outcome.map_or_else(fail, |()| ExitCode::SUCCESS)
}

fn fail(error: anyhow::Error) -> ExitCode {
    // Whoever was reading, such as `head`, has seen enough.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    hindbrain_ops::print_line(format_args!("error: {error:#}"));
    ExitCode::from(ERROR)
}

/// Before there is a log, whose end would flush the line.
fn fail_to_start(error: anyhow::Error) -> ExitCode {
    eprintln!("error: {error:#}");
    ExitCode::from(ERROR)
}
