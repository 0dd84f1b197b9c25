//! Running services as child processes, and asking them what they have used.
//!
//! A child prints its address, answers each line on its input with its usage, and exits when that
//! input closes. So none outlives its parent, however the parent ends.

use std::{
    ffi::OsString,
    io::{BufRead, BufReader, Write, stdin},
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context, Result};
use hindbrain_geometry::Cache;
use hindbrain_ops::Server;
use serde::{Deserialize, Serialize};

use crate::{
    arguments::ANY_LOCAL_PORT,
    output::{print_json, say},
};

pub const LISTENING: &str = "listening on ";

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu_us: u64,
    pub rss_bytes: u64,
}

/// The child's side.
pub fn serve_parent(server: &Server) -> Result<()> {
    say!("{LISTENING}{}", server.address());
    for line in stdin().lines() {
        line?;
        let cpu_us = cpu_time::ProcessTime::try_now()?.as_duration().as_micros() as u64;
        print_json(&Usage {
            cpu_us,
            rss_bytes: memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64),
        })?;
    }
    Ok(())
}

/// One process with all three services, or one for each.
pub struct Deployment {
    /// World is last.
    processes: Vec<Process>,
}

struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
    address: String,
}

impl Deployment {
    /// `for_world` are further arguments for the process that has world in it.
    pub fn of_services(split: bool, cache: &Cache, for_world: &[OsString]) -> Result<Self> {
        let cache = cache
            .0
            .as_ref()
            .map_or(vec!["--no-cache".into()], |folder| vec!["--cache-dir".into(), folder.into()]);
        Self::start(
            split,
            &[vec!["serve".into(), "--supervised".into()], cache].concat(),
            for_world,
        )
    }

    /// `command` must take the same arguments as `serve` does for where to listen and connect.
    pub fn start(split: bool, command: &[OsString], for_world: &[OsString]) -> Result<Self> {
        let world_command = [command, for_world].concat();
        if !split {
            return Ok(Self { processes: vec![Process::start(&world_command, &[])?] });
        }
        let geometry = Process::start(command, &["geometry"])?;
        let brain = Process::start(command, &["brain", "--geometry", &geometry.address])?;
        let world = Process::start(
            &world_command,
            &["world", "--geometry", &geometry.address, "--brain", &brain.address],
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
            writeln!(process.child.stdin.as_mut().context("a service has no input")?)
                .context("a service has exited")?;
            let usage: Usage = serde_json::from_str(&read_line(&mut process.output)?)?;
            Ok(Usage {
                cpu_us: sum.cpu_us + usage.cpu_us,
                rss_bytes: sum.rss_bytes + usage.rss_bytes,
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
    fn start(command: &[OsString], role: &[&str]) -> Result<Self> {
        let mut child = Command::new(std::env::current_exe()?)
            .args(command)
            .args(role)
            .args(["--listen", &ANY_LOCAL_PORT.to_string()])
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
