//! `hindbrain view`, and the `--watch` flag that shows live matches on the same page.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use anyhow::{Context, Result};
use clap::Args;
use hindbrain_host::Host;
use hindbrain_inspector::Inspector;
use hindbrain_recording::ReplayOptions;

use crate::{
    arguments::{ANY_LOCAL_PORT, CacheFlags},
    serve::wait_until_stopped,
};

const USUAL_PORT: u16 = 7440;

#[derive(Args)]
#[command(after_help = "Examples:
  hindbrain demo --record match.hbrec && hindbrain view match.hbrec")]
pub struct Options {
    /// A recording
    file: PathBuf,
    /// Where to serve the page [default: 127.0.0.1:7440, or any free port if that is taken]
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    cache: CacheFlags,
}

#[derive(Args)]
pub struct WatchFlags {
    /// Serve the inspector, which shows every player's position to whoever can reach it
    /// [default: 127.0.0.1:7440]
    #[arg(long, value_name = "IP:PORT")]
    watch: Option<Option<SocketAddr>>,
}

impl WatchFlags {
    pub fn is_on(&self) -> bool {
        self.watch.is_some()
    }

    /// A host, and if asked for, an inspector that shows its matches until it is dropped.
    pub fn host(&self, cache: &CacheFlags) -> Result<(Host, Option<Inspector>)> {
        let Some(address) = self.watch else { return Ok((cache.host(), None)) };
        let inspector = start(address, cache)?;
        announce(&inspector);
        Ok((cache.host().with_recorder(inspector.recorder()), Some(inspector)))
    }
}

pub fn run(options: &Options) -> Result<()> {
    let inspector = start(options.listen, &options.cache)?;
    inspector.open(&options.file).with_context(|| format!("recording {:?}", options.file))?;
    announce(&inspector);
    wait_until_stopped()
}

fn start(address: Option<SocketAddr>, cache: &CacheFlags) -> Result<Inspector> {
    let on = |address| {
        let options = ReplayOptions { cache: cache.cache(), ..ReplayOptions::default() };
        Inspector::start(address, options)
            .with_context(|| format!("cannot serve the inspector on {address}"))
    };
    match address {
        Some(address) => on(address),
        None => on((Ipv4Addr::LOCALHOST, USUAL_PORT).into()).or_else(|_| on(ANY_LOCAL_PORT)),
    }
}

fn announce(inspector: &Inspector) {
    eprintln!("inspector on http://{}", inspector.address());
    if !inspector.address().ip().is_loopback() {
        eprintln!("warning: it has no password, and shows every player's position");
    }
}
