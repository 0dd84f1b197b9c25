//! Running services as child processes, and asking them what they have used.
//!
//! A child prints its address, answers each line on its input with its usage, and exits when that
//! input closes. So none outlives its parent, however the parent ends.

use std::{
    ffi::OsString,
    io::{BufRead, BufReader, Write, stdin},
    process::{Child, ChildStdout, Command, Stdio},
    sync::Weak,
};

use anyhow::{Context, Result};
use hindbrain_library::Cache;
use hindbrain_ops::{Server, metrics::METRICS};
use serde::{Deserialize, Serialize};

use crate::{
    arguments::ANY_LOCAL_PORT,
    output::{print_json, say},
    serve::config::ENV_PREFIX,
};

pub const LISTENING: &str = "listening on ";

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_us: u64,
    pub rss_bytes: u64,
    pub matches: u32,
    pub checkpoint_bytes: u64,
}

impl Usage {
    pub fn of_this_process() -> Result<Self> {
        Ok(Self {
            cpu_us: cpu_time::ProcessTime::try_now()?.as_duration().as_micros() as u64,
            matches: 0,
            checkpoint_bytes: METRICS.checkpoint_bytes.get(),
            rss_bytes: memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64),
        })
    }
}

/// The child's side.
pub fn serve_parent(server: &Weak<Server>) -> Result<()> {
    let server = || server.upgrade().context("the service has stopped");
    say!("{LISTENING}{}", server()?.address());
    for line in stdin().lines() {
        line?;
        print_json(&Usage { matches: server()?.matches(), ..Usage::of_this_process()? })?;
    }
    Ok(())
}

/// One process with all three services, or one for each.
pub struct Deployment {
    /// World is last.
    processes: Vec<Process>,
}

pub struct Process {
    pub child: Child,
    output: BufReader<ChildStdout>,
    address: String,
}

/// The arguments that start a service as a child. It takes all the matches that it is given.
pub fn serve_command(cache: &Cache) -> Vec<OsString> {
    let most = u32::MAX.to_string();
    let serve =
        ["serve", "--supervised", "--max-matches", &most, "--max-bots", &most].map(OsString::from);
    let cache = cache
        .0
        .as_ref()
        .map_or(vec!["--no-cache".into()], |folder| vec!["--cache-dir".into(), folder.into()]);
    [serve.to_vec(), cache].concat()
}

impl Deployment {
    /// `for_world` are further arguments for the process that has world in it.
    pub fn of_services(split: bool, cache: &Cache, for_world: &[OsString]) -> Result<Self> {
        Self::start(split, &serve_command(cache), for_world)
    }

    /// `command` must take the same arguments as `serve` does for where to listen and connect.
    pub fn start(split: bool, command: &[OsString], for_world: &[OsString]) -> Result<Self> {
        let world_command = [command, for_world].concat();
        if !split {
            return Ok(Self { processes: vec![Process::start(&world_command, &[], None)?] });
        }
        let geometry = Process::start(command, &["geometry"], None)?;
        let brain = Process::start(command, &["brain", "--geometry", &geometry.address], None)?;
        let world = Process::start(
            &world_command,
            &["world", "--geometry", &geometry.address, "--brain", &brain.address],
            None,
        )?;
        Ok(Self { processes: vec![geometry, brain, world] })
    }

    /// Where games connect.
    pub fn address(&self) -> &str {
        self.processes.last().map_or("", |world| &world.address)
    }

    /// The sum over all its processes.
    pub fn usage(&mut self) -> Result<Usage> {
        self.processes.iter_mut().try_fold(Usage::default(), |sum, process| {
            let usage = process.usage()?;
            Ok(Usage {
                cpu_us: sum.cpu_us + usage.cpu_us,
                rss_bytes: sum.rss_bytes + usage.rss_bytes,
                matches: sum.matches + usage.matches,
                checkpoint_bytes: sum.checkpoint_bytes + usage.checkpoint_bytes,
            })
        })
    }
}

impl Drop for Deployment {
    fn drop(&mut self) {
        // World first, so that it does not report losing the others.
        while self.processes.pop().is_some() {}
    }
}

impl Process {
    /// With no `address`, it takes any free port.
    pub fn start(command: &[OsString], role: &[&str], address: Option<&str>) -> Result<Self> {
        let mut child = Command::new(std::env::current_exe()?);
        // Those are meant for the user's own services.
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(ENV_PREFIX))
        {
            child.env_remove(name);
        }
        let mut child = child
            .args(command)
            .args(role)
            .args(["--listen", address.unwrap_or(&ANY_LOCAL_PORT.to_string())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start a service")?;
        let output = BufReader::new(child.stdout.take().context("a service has no output")?);
        let mut process = Self { child, output, address: String::new() };
        process.address =
            read_line(&mut process.output)?.trim().trim_start_matches(LISTENING).to_owned();
        Ok(process)
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    pub fn usage(&mut self) -> Result<Usage> {
        writeln!(self.child.stdin.as_mut().context("a service has no input")?)
            .context("a service has exited")?;
        Ok(serde_json::from_str(&read_line(&mut self.output)?)?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.child.wait();
    }
}

fn read_line(output: &mut impl BufRead) -> Result<String> {
    Ok(output.lines().next().context("a service has exited")??)
}
