//! `hindbrain serve`.

use std::{
    net::{Ipv4Addr, SocketAddr},
    num::NonZero,
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use crate::{
    arguments::{CacheFlags, RecordFlags},
    output::say,
    processes,
    view::WatchFlags,
};

#[derive(Args)]
#[command(after_help = "Examples:
  hindbrain serve
  hindbrain serve geometry & hindbrain serve brain & hindbrain serve world")]
pub struct Options {
    /// The one service to run [default: all three, with direct calls between them]
    service: Option<Service>,
    /// Where to listen [default: 127.0.0.1:7420; brain 7421; geometry 7422]
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<SocketAddr>,
    /// Where world finds brain
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7421", requires = "service")]
    brain: String,
    /// Where world and brain find geometry
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7422", requires = "service")]
    geometry: String,
    /// Threads for running matches [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u8>>,
    /// Where to serve /metrics, /livez, /readyz and /trace [default: as --listen, 1000 ports up]
    #[arg(long, value_name = "IP:PORT")]
    admin: Option<SocketAddr>,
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
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Service {
    World,
    Brain,
    Geometry,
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
}

pub fn run(options: Options) -> Result<()> {
    let port = match options.service {
        None | Some(Service::World) => 7420,
        Some(Service::Brain) => 7421,
        Some(Service::Geometry) => 7422,
    };
    let address = options.listen.unwrap_or((Ipv4Addr::LOCALHOST, port).into());
    let has_world = matches!(options.service, None | Some(Service::World));
    ensure!(
        has_world || !(options.record.is_on() || options.watch.is_on()),
        "only world sees whole matches, so give --record and --watch to `serve` or `serve world`"
    );
    let (host, _inspector) = options.watch.host(&options.cache)?;
    let host =
        options.threads.into_iter().fold(host, |host, count| host.with_threads(count.into()));
    let host = options.record.add_to(host)?;
    let server = match options.service {
        None => host.serve(address),
        Some(Service::World) => host.serve_world(address, &options.brain, &options.geometry),
        Some(Service::Brain) => host.serve_brain(address, &options.geometry),
        Some(Service::Geometry) => host.serve_geometry(address),
    };
    let server = server.with_context(|| format!("cannot listen on {address}"))?;
    if options.supervised {
        return processes::serve_parent(&server);
    }
    say!("{}{}", processes::LISTENING, server.address());
    let usual = SocketAddr::new(
        address.ip(),
        if address.port() == 0 { 0 } else { address.port().checked_add(1000).unwrap_or(0) },
    );
    let admin = options.admin.unwrap_or(usual);
    let admin = server.serve_admin(admin).with_context(|| {
        format!("cannot listen on {admin}; choose another admin port with --admin")
    })?;
    say!("admin on http://{}", admin.address());
    wait_until_stopped()
}

pub fn wait_until_stopped() -> Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(told_to_stop())
}

#[cfg(unix)]
async fn told_to_stop() -> Result<()> {
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        interrupted = tokio::signal::ctrl_c() => Ok(interrupted?),
    }
}

#[cfg(not(unix))]
async fn told_to_stop() -> Result<()> {
    Ok(tokio::signal::ctrl_c().await?)
}
