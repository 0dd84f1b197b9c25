//! The processes and the folder of one match. None outlasts the runner, however that ends.
//!
//! The service exits when its input closes, the server when the runner does, and the folder
//! is removed once the runner and the server have both gone.

use std::{
    io::{BufRead, BufReader, PipeWriter, Write},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context, Result};
use serde::Deserialize;

/// A child that is ended when this is dropped.
pub struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        // Either fails only if it has already gone.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs a program without address randomisation, where the system allows that. The game's own
/// bots read stack variables that they never set, so a match repeats only if addresses do.
pub fn at_fixed_addresses(program: &Path) -> Command {
    let setarch = || {
        let mut command = Command::new("/usr/bin/setarch");
        command.arg("--addr-no-randomize");
        command
    };
    if !setarch().arg("true").output().is_ok_and(|probe| probe.status.success()) {
        eprintln!("warning: `setarch -R` does not work here, so the match may not repeat exactly");
        return Command::new(program);
    }
    let mut command = setarch();
    command.arg(program);
    command
}

#[allow(unsafe_code, reason = "`prctl` is a bare system call, and so may be made after a fork")]
pub fn end_with_this_thread(command: &mut Command) {
    let ask = || match unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) } {
        0 => Ok(()),
        _ => Err(std::io::Error::last_os_error()),
    };
    unsafe { command.pre_exec(ask) };
}

pub struct Service {
    child: Owned,
    output: BufReader<ChildStdout>,
    pub address: String,
}

impl Service {
    pub fn start(program: &Path) -> Result<Self> {
        let mut child = Command::new(program)
            .args(["serve", "--supervised", "--listen", "127.0.0.1:0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map(Owned)
            .with_context(|| format!("cannot start {}", program.display()))?;
        let output = BufReader::new(child.0.stdout.take().context("the service has no output")?);
        let mut service = Self { child, output, address: String::new() };
        service.address = service.read_line()?.trim_start_matches("listening on ").to_owned();
        Ok(service)
    }

    pub fn cpu_s(&mut self) -> Result<f64> {
        #[derive(Deserialize)]
        struct Usage {
            cpu_us: u64,
        }
        let input = self.child.0.stdin.as_mut().context("the service has no input")?;
        writeln!(input).context("the service has exited")?;
        Ok(serde_json::from_str::<Usage>(&self.read_line()?)?.cpu_us as f64 / 1e6)
    }

    fn read_line(&mut self) -> Result<String> {
        Ok((&mut self.output).lines().next().context("the service has exited")??)
    }
}

/// A temporary folder, which a shell removes when the last copy of a pipe to it closes.
pub struct Home {
    pub path: PathBuf,
    lease: Option<PipeWriter>,
    sweeper: Child,
}

impl Home {
    pub fn create() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("hindbrain-openarena-").tempdir()?;
        let (history, lease) = std::io::pipe()?;
        let sweeper = Command::new("sh")
            .args(["-c", r#"cat >/dev/null; rm -rf -- "$0""#])
            .arg(folder.path())
            .stdin(history)
            .stdout(Stdio::null())
            // In its own process group, so that Ctrl-C does not stop the clean-up.
            .process_group(0)
            .spawn()
            .context("cannot start sh")?;
        Ok(Self { path: folder.keep(), lease: Some(lease), sweeper })
    }

    /// An output that keeps the folder for as long as a process has it.
    pub fn lease(&self) -> Result<PipeWriter> {
        Ok(self.lease.as_ref().context("the folder has gone")?.try_clone()?)
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        self.lease = None;
        let _ = self.sweeper.wait();
    }
}
