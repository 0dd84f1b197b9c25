//! `hindbrain serve`.

use std::{
    net::{Ipv4Addr, SocketAddr},
    num::NonZero,
};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use crate::{arguments::CacheFlags, output::say, processes};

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
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7421")]
    brain: String,
    /// Where world and brain find geometry
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7422")]
    geometry: String,
    /// Threads for running matches [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u8>>,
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

pub fn run(options: Options) -> Result<()> {
    let port = match options.service {
        None | Some(Service::World) => 7420,
        Some(Service::Brain) => 7421,
        Some(Service::Geometry) => 7422,
    };
    let address = options.listen.unwrap_or((Ipv4Addr::LOCALHOST, port).into());
    let host = options
        .threads
        .into_iter()
        .fold(options.cache.host(), |host, threads| host.with_threads(threads.into()));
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
