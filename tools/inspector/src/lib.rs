//! The inspector: a web page that shows what each bot perceived and chose.
//!
//! Files and live matches take one path. A match is a stream of records, which a thread of its own
//! plays into an entry that the page reads.

mod clock;
mod feed;
mod frame_buffer;
mod guard;
mod lanes;
mod level;
mod page;
mod registry;
mod routes;
mod snapshot;

use std::{
    io, iter,
    net::SocketAddr,
    path::Path,
    sync::{Arc, OnceLock, mpsc::sync_channel},
};

use hindbrain_ops::{Gate, HttpServer};
use hindbrain_recorder::Recorder;
use hindbrain_recording::{Error, Reader, Record, ReplayOptions, WorldState};
use tokio::sync::mpsc;

use crate::registry::{MAX_MATCHES, MatchRegistry, Source};

/// Dropping it stops serving the page.
pub struct Inspector {
    server: HttpServer,
    matches: Arc<Matches>,
}

/// Writes a tick as a scenario file, about a bot if one is named, or says why it cannot.
pub type ScenarioWriter = fn(&WorldState, Option<u64>) -> Result<String, String>;

struct Matches {
    registry: MatchRegistry,
    options: ReplayOptions,
    write_scenario: OnceLock<ScenarioWriter>,
}

impl Inspector {
    pub fn start(address: SocketAddr, gate: Gate, options: ReplayOptions) -> io::Result<Self> {
        let registry = MatchRegistry::default();
        let matches = Arc::new(Matches { registry, options, write_scenario: OnceLock::new() });
        let routes = routes::all(Arc::clone(&matches), address.ip());
        Ok(Self { server: HttpServer::start(address, gate, routes)?, matches })
    }

    /// Lets the page save a moment. Scenarios are the arena's, which is a layer above this.
    #[must_use]
    pub fn with_scenarios(self, write: ScenarioWriter) -> Self {
        self.matches.write_scenario.get_or_init(|| write);
        self
    }

    pub fn address(&self) -> SocketAddr {
        self.server.address()
    }

    /// Shows a recording. It returns once the level is read, and the ticks follow.
    pub fn open(&self, path: &Path) -> Result<(), Error> {
        let records = Reader::open(path)?.map(|record| Ok(Arc::new(record?)));
        let entry = self.matches.registry.add(Source::File);
        let entry = entry.ok_or_else(|| Error::Refused("too many matches are open".to_owned()))?;
        let (opened, outcome) = sync_channel(1);
        feed::spawn(records, entry, self.matches.options.clone(), Some(opened))
            .map_err(hindbrain_recorder::Error::from)?;
        outcome.recv().unwrap_or(Err(Error::NO_LEVEL))
    }

    /// Give this to a host to show its matches as they are played.
    pub fn recorder(&self) -> Arc<dyn Recorder> {
        self.matches.clone()
    }
}

impl Recorder for Matches {
    fn record(&self, mut records: mpsc::Receiver<Arc<Record>>) {
        let Some(entry) = self.registry.add(Source::Live) else {
            tracing::warn!("the inspector already shows {MAX_MATCHES} matches, so not this one");
            return;
        };
        let records = iter::from_fn(move || records.blocking_recv().map(Ok));
        if let Err(error) = feed::spawn(records, entry, self.options.clone(), None) {
            tracing::warn!(%error, "the inspector cannot show this match");
        }
    }
}
