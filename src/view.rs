//! `hindbrain view`, and the `--watch` flag that shows live matches on the same page.

mod scenario;

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use anyhow::{Context, Result};
use clap::Args;
use hindbrain_host::{Host, Security};
use hindbrain_inspector::Inspector;
use hindbrain_recording::ReplayOptions;

use crate::{
    arguments::{ANY_LOCAL_PORT, CacheFlags},
    serve::{OperatorFlags, wait_until_stopped},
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
    #[command(flatten)]
    operators: OperatorFlags,
}

#[derive(Args)]
pub struct WatchFlags {
    /// Serve the inspector, which shows every player's position
    /// [default: 127.0.0.1:7440]
    #[arg(long, value_name = "IP:PORT")]
    watch: Option<Option<SocketAddr>>,
}

impl WatchFlags {
    pub fn is_on(&self) -> bool {
        self.watch.is_some()
    }

    pub fn check(&self, security: &Security) -> Result<()> {
        self.watch
            .map(|address| security.inspector_gate(address.unwrap_or(ANY_LOCAL_PORT)))
            .transpose()
            .context("the inspector")?;
        Ok(())
    }

    /// If asked for, also gives an inspector that shows the host's matches until it is dropped.
    pub fn add_to(
        &self,
        host: Host,
        cache: &CacheFlags,
        security: &Security,
    ) -> Result<(Host, Option<Inspector>)> {
        let Some(address) = self.watch else { return Ok((host, None)) };
        let inspector = start(address, cache, security)?;
        announce(&inspector, security);
        Ok((host.with_recorder(inspector.recorder()), Some(inspector)))
    }
}

pub fn run(options: &Options) -> Result<()> {
    let security = options.operators.security();
    let inspector = start(options.listen, &options.cache, &security)?;
    inspector.open(&options.file).with_context(|| format!("recording {:?}", options.file))?;
    announce(&inspector, &security);
    wait_until_stopped()
}

fn start(
    address: Option<SocketAddr>,
    cache: &CacheFlags,
    security: &Security,
) -> Result<Inspector> {
    let on = |address| {
        let options = ReplayOptions { cache: cache.cache(), ..ReplayOptions::default() };
        (security.inspector_gate(address).and_then(|gate| Inspector::start(address, gate, options)))
            .map(|inspector| inspector.with_scenarios(scenario::write))
            .with_context(|| format!("cannot serve the inspector on {address}"))
    };
    match address {
        Some(address) => on(address),
        None => on((Ipv4Addr::LOCALHOST, USUAL_PORT).into()).or_else(|_| on(ANY_LOCAL_PORT)),
    }
}

fn announce(inspector: &Inspector, security: &Security) {
    let scheme = if security.tls_cert.is_some() { "https" } else { "http" };
    hindbrain_ops::print_line(format_args!("inspector on {scheme}://{}", inspector.address()));
}
