//! `hindbrain serve`.

pub mod config;
mod security;
mod signal;

use std::{
    io::{self, Write},
    net::{Ipv4Addr, SocketAddr},
    num::NonZero,
    path::PathBuf,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use hindbrain_host::{Host, Server};

use crate::{
    arguments::{CacheFlags, RecordFlags, between},
    output::say,
    processes,
    view::WatchFlags,
};
pub use security::OperatorFlags;
use security::SecurityFlags;
pub use signal::wait_until_stopped;

#[derive(Args)]
#[command(
    after_help = "Each flag is also a variable, as in HINDBRAIN_MAX_BOTS, and a key of the --config file, as in
max_bots. A flag outranks a variable, which outranks the file.

Examples:
  hindbrain serve
  hindbrain serve geometry & hindbrain serve brain & hindbrain serve world
  hindbrain serve --listen 0.0.0.0:7420 --token-file games.txt --tls-cert cert.pem --tls-key key.pem
  hindbrain serve world --config world.toml --check"
)]
pub struct Options {
    /// The one service to run [default: all three, with direct calls between them]
    service: Option<Service>,
    /// A TOML file of settings
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Check the settings and the files that they name, and exit
    #[arg(long)]
    check: bool,
    /// Where to listen; [::] is every address, IPv4 too [default: 127.0.0.1:7420; brain 7421; geometry 7422]
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<SocketAddr>,
    /// Where to serve /metrics, /livez, /readyz and /trace [default: as --listen, 1000 ports up]
    #[arg(long, value_name = "IP:PORT")]
    admin: Option<SocketAddr>,
    /// Where world finds brain. Every address that a host resolves to is a replica
    #[arg(long, value_name = "HOST:PORT,...", default_value = "127.0.0.1:7421", requires = "service", value_delimiter = ',', value_parser = host_and_port)]
    brain: Vec<String>,
    /// Where world and brain find geometry
    #[arg(long, value_name = "HOST:PORT,...", default_value = "127.0.0.1:7422", requires = "service", value_delimiter = ',', value_parser = host_and_port)]
    geometry: Vec<String>,
    /// Threads for running matches [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u8>>,
    /// Refuse new matches once there are this many [default: 500 for each thread]
    #[arg(long, value_name = "N")]
    max_matches: Option<NonZero<u32>>,
    /// Refuse new matches past this many bots, counted at 20 ticks a second [default: 2000 for each thread]
    #[arg(long, value_name = "N")]
    max_bots: Option<NonZero<u32>>,
    /// Refuse new matches while the process takes this much memory [default: 80% of its cgroup's limit]
    #[arg(long, value_name = "MB")]
    max_memory_mb: Option<NonZero<u32>>,
    /// Free a match that sends nothing, and a level that no match uses, after this long
    #[arg(long, value_name = "S", default_value_t = 600.0, value_parser = between(1.0..=604_800.0))]
    idle_s: f32,
    /// How long matches have to move after SIGTERM or Ctrl-C. A second signal ends the wait
    #[arg(long, value_name = "S", default_value_t = 25.0, value_parser = between(0.0..=86_400.0))]
    drain_s: f32,
    /// Write each line of the log as a JSON object
    #[arg(long)]
    pub log_json: bool,
    #[command(flatten)]
    record: RecordFlags,
    #[command(flatten)]
    watch: WatchFlags,
    #[command(flatten)]
    cache: CacheFlags,
    /// Report to the parent process, and exit when it does
    #[arg(long, hide = true)]
    pub supervised: bool,
    #[command(flatten)]
    security: SecurityFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Service {
    World,
    Brain,
    Geometry,
}

/// Leaves room under a container's limit for the matches that are open to grow.
fn usual_memory_mb() -> Option<NonZero<u32>> {
    let bytes: u64 =
        std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok()?.trim().parse().ok()?;
    NonZero::new((bytes / 1_250_000).try_into().ok()?)
}

fn host_and_port(text: &str) -> Result<String, &'static str> {
    let is_valid = |(host, port): (&str, &str)| {
        !host.is_empty() && !host.contains(['/', ' ']) && port.parse::<NonZero<u16>>().is_ok()
    };
    let text = text.trim();
    text.rsplit_once(':')
        .is_some_and(is_valid)
        .then(|| text.to_owned())
        .ok_or("it must be HOST:PORT, with no scheme")
}

impl Options {
    /// What traces call this process.
    pub fn service_name(&self) -> &'static str {
        match self.service {
            None => "hindbrain",
            Some(Service::World) => "hindbrain-world",
            Some(Service::Brain) => "hindbrain-brain",
            Some(Service::Geometry) => "hindbrain-geometry",
        }
    }

    fn address(&self) -> SocketAddr {
        let port = match self.service {
            None | Some(Service::World) => 7420,
            Some(Service::Brain) => 7421,
            Some(Service::Geometry) => 7422,
        };
        self.listen.unwrap_or((Ipv4Addr::LOCALHOST, port).into())
    }

    fn admin_address(&self) -> SocketAddr {
        let address = self.address();
        let port =
            if address.port() == 0 { 0 } else { address.port().checked_add(1000).unwrap_or(0) };
        self.admin.unwrap_or(SocketAddr::new(address.ip(), port))
    }

    fn checked_host(&self) -> Result<Host> {
        let has_world = matches!(self.service, None | Some(Service::World));
        ensure!(
            has_world || !(self.record.is_on() || self.watch.is_on()),
            "only world sees whole matches, so give --record and --watch to `serve` or `serve world`"
        );
        let mut host = self
            .cache
            .host()
            .with_security(self.security.security())
            .with_idle(Duration::from_secs_f32(self.idle_s));
        host = self.threads.map(NonZero::from).into_iter().fold(host, Host::with_threads);
        host = self.max_matches.into_iter().fold(host, Host::with_max_matches);
        host = self.max_bots.into_iter().fold(host, Host::with_max_bots);
        host = self
            .max_memory_mb
            .or_else(usual_memory_mb)
            .into_iter()
            .fold(host, Host::with_max_memory_mb);
        ensure!(
            self.address() != self.admin_address() || self.address().port() == 0,
            "--admin and --listen are both {}",
            self.address()
        );
        self.record.check()?;
        host.check(self.address())?;
        self.watch.check(&self.security.security())?;
        Ok(host)
    }
}

pub fn run(options: &Options) -> Result<()> {
    let host = options.checked_host()?;
    if options.check {
        say!("the settings are valid");
        return Ok(());
    }
    let stop_requests = signal::stop_requests()?;
    let (host, _inspector) =
        options.watch.add_to(host, &options.cache, &options.security.security())?;
    let host = options.record.add_to(host)?;
    let (address, brain, geometry) =
        (options.address(), options.brain.join(","), options.geometry.join(","));
    let server = Arc::new(match options.service {
        None => host.serve(address),
        Some(Service::World) => host.serve_world(address, &brain, &geometry),
        Some(Service::Brain) => host.serve_brain(address, &geometry),
        Some(Service::Geometry) => host.serve_geometry(address),
    }?);

    let (ended, end) = mpsc::channel();
    let mut _admin = None;
    if options.supervised {
        let (server, ended) = (Arc::downgrade(&server), ended.clone());
        thread::spawn(move || {
            let _ = processes::serve_parent(&server);
            ended.send(())
        });
    } else {
        let address = options.admin_address();
        let admin = server.serve_admin(address).with_context(|| {
            format!("cannot listen on {address}; choose another admin port with --admin")
        })?;
        let (address, admin) = (server.address(), _admin.insert(admin).address());
        let banner = format!("{}{address}\nadmin on http://{admin}\n", processes::LISTENING);
        // Standard output may be the log's full pipe, and a signal must still stop the service.
        thread::spawn(move || io::stdout().write_all(banner.as_bytes()));
    }
    drain_when_told(&server, stop_requests, Duration::from_secs_f32(options.drain_s), ended);
    Ok(end.recv()?)
}

fn drain_when_told(
    server: &Arc<Server>,
    requests: mpsc::Receiver<()>,
    deadline: Duration,
    ended: mpsc::Sender<()>,
) {
    let server = Arc::downgrade(server);
    thread::spawn(move || {
        let server = requests.recv().ok().and_then(|()| server.upgrade())?;
        tracing::info!(
            matches = server.matches(),
            ?deadline,
            "draining; signal again to stop at once"
        );
        let impatient = ended.clone();
        thread::spawn(move || requests.recv().ok().map(|()| impatient.send(())));
        server.drain(deadline);
        drop(server);
        ended.send(()).ok()
    });
}
