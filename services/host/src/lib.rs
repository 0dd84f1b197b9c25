//! Runs Hindbrain's services in your own process, with your own minds if you like.
//!
//! ```
//! let server = hindbrain_host::Host::default().serve("127.0.0.1:0".parse()?)?;
//! println!("games can connect to {}", server.address());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod security;

use std::{io, net::SocketAddr, num::NonZero, path::PathBuf, sync::Arc, thread, time::Duration};

use hindbrain_brain::{self as brain, Brain};
use hindbrain_geometry::{self as geometry, Geometry};
use hindbrain_library::{Cache, Library};
use hindbrain_mind::{StockMind, custom::Embodied};
use hindbrain_ops::{Capacity, Listener, Replicas, Workers, metrics::METRICS};
use hindbrain_recorder::{DEFAULT_BUDGET_MB, FileRecorder, Recorder};
use hindbrain_sim::Minds;
use hindbrain_world::{self as world, World};
use tonic::service::Routes;

pub use hindbrain_mind::custom::{
    Controls, CustomMind, Heard, HitDealt, HitTaken, ItemSpot, MAX_TRACES, Noise, Probe, Probes,
    Relation, Seen, Senses, TRACE_RANGE_M,
};
/// Adding an action to the stock mind, or replacing one. `docs/actions.md` is the guide.
pub use hindbrain_mind::toolkit as actions;
pub use hindbrain_ops::{HttpServer, Server};
pub use security::Security;

/// How to run the services.
#[derive(Clone, Default)]
pub struct Host {
    minds: Minds,
    cache: Cache,
    recorders: Vec<Arc<dyn Recorder>>,
    recording: Option<PathBuf>,
    threads: Option<NonZero<usize>>,
    security: Security,
    max_matches: Option<NonZero<u32>>,
    max_bots: Option<NonZero<u32>>,
    max_memory_mb: Option<NonZero<u32>>,
    idle: Option<Duration>,
}

impl Host {
    /// Adds a mind that a game can name in `Bot.mind`. `make` is called for each life of each bot.
    #[must_use]
    pub fn with_mind<M: CustomMind + 'static>(
        mut self,
        name: &str,
        make: impl Fn() -> M + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        self.minds.add(name, move || Box::new(Embodied::new(Arc::clone(&make) as _)));
        self
    }

    /// Adds the stock mind with these actions, under a name for `Bot.mind`. With the empty name,
    /// it is the mind of every bot that names none.
    #[must_use]
    pub fn with_actions(mut self, name: &str, table: actions::ActionTable) -> Self {
        let table = Arc::new(table);
        self.minds.add(name, move || Box::new(StockMind::new(Arc::clone(&table))));
        self
    }

    /// Keeps baked navmeshes in this folder. By default none is kept on disk.
    #[must_use]
    pub fn with_cache(self, folder: PathBuf) -> Self {
        Self { cache: Cache(Some(folder)), ..self }
    }

    /// Records the first match to this file, moving aside any that is there, and later ones beside
    /// it; or each to a new file in this folder. Together they take at most 1,024 MB.
    #[must_use]
    pub fn with_recording(self, path: PathBuf) -> Self {
        Self { recording: Some(path), ..self }
    }

    /// Hands every match's records to `recorder` too. Not a stable interface.
    #[doc(hidden)]
    #[must_use]
    pub fn with_recorder(mut self, recorder: Arc<dyn Recorder>) -> Self {
        self.recorders.push(recorder);
        self
    }

    /// Runs matches on this many threads. By default there is one for each core.
    #[must_use]
    pub fn with_threads(self, threads: NonZero<usize>) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// By default there is no TLS and no authentication, and so it listens only on loopback.
    #[must_use]
    pub fn with_security(self, security: Security) -> Self {
        Self { security, ..self }
    }

    /// Refuses new matches once it has this many. By default, 500 for each thread.
    #[must_use]
    pub fn with_max_matches(self, matches: NonZero<u32>) -> Self {
        Self { max_matches: Some(matches), ..self }
    }

    /// Refuses a match that would take it past this many bots, counted at 20 ticks a second. By
    /// default, 2,000 for each thread.
    #[must_use]
    pub fn with_max_bots(self, bots: NonZero<u32>) -> Self {
        Self { max_bots: Some(bots), ..self }
    }

    /// Refuses new matches while the whole process takes this much memory. By default, it does not.
    #[must_use]
    pub fn with_max_memory_mb(self, megabytes: NonZero<u32>) -> Self {
        Self { max_memory_mb: Some(megabytes), ..self }
    }

    /// Frees a match that has sent nothing, and a level that has had no match, for this long: at
    /// least a second. By default, ten minutes.
    #[must_use]
    pub fn with_idle(self, idle: Duration) -> Self {
        Self { idle: Some(idle.max(Duration::from_secs(1))), ..self }
    }

    /// Fails as serving on `address` would for want of a secret, without listening.
    pub fn check(&self, address: SocketAddr) -> io::Result<()> {
        self.security.gate(address)?;
        self.security.operators()?;
        self.security.credentials()?;
        self.security.handover_key().map(drop)
    }

    /// All three services, with direct calls between them.
    pub fn serve(self, address: SocketAddr) -> io::Result<Server> {
        let library = Library::new(self.cache.clone());
        let brain = brain::Local { geometry: library.clone(), minds: self.minds.clone() };
        let world = self.world(library.clone(), brain)?;
        self.start(address, world::SERVICE_NAME, move |workers| {
            geometry::keep_tidy(&library, &workers);
            world.routes(workers)
        })
    }

    /// World alone. `brain` and `geometry` are each one or more `host:port`, with commas between.
    /// Every address that a host resolves to is a replica.
    pub fn serve_world(
        self,
        address: SocketAddr,
        brain: &str,
        geometry: &str,
    ) -> io::Result<Server> {
        let brain =
            Replicas::find("brain", &names(brain), self.security.credentials()?, &METRICS.brain)?;
        let world = self.world(self.geometry(geometry)?, brain::Remote(brain))?;
        self.start(address, world::SERVICE_NAME, move |workers| world.routes(workers))
    }

    /// Brain alone. `geometry` is as for [`serve_world`](Self::serve_world).
    pub fn serve_brain(self, address: SocketAddr, geometry: &str) -> io::Result<Server> {
        let local = brain::Local { geometry: self.geometry(geometry)?, minds: self.minds.clone() };
        self.start(address, brain::SERVICE_NAME, move |workers| {
            brain::Service::routes(local.clone(), workers)
        })
    }

    /// Geometry alone.
    pub fn serve_geometry(self, address: SocketAddr) -> io::Result<Server> {
        let library = Library::new(self.cache.clone());
        self.start(address, geometry::SERVICE_NAME, move |workers| {
            geometry::Service::routes(library.clone(), workers)
        })
    }

    fn geometry(&self, addresses: &str) -> io::Result<geometry::Remote> {
        Replicas::find(
            "geometry",
            &names(addresses),
            self.security.credentials()?,
            &METRICS.geometry,
        )
        .map(geometry::Remote)
    }

    fn world<G: Geometry, B: Brain>(&self, geometry: G, brain: B) -> io::Result<World<G, B>> {
        let mut recorders = self.recorders.clone();
        if let Some(path) = &self.recording {
            let recorder = FileRecorder::start(path, u64::from(DEFAULT_BUDGET_MB) * 1_000_000)
                .map_err(|error| {
                    io::Error::new(error.kind(), format!("cannot record to {path:?}: {error}"))
                })?;
            recorders.push(Arc::new(recorder));
        }
        Ok(World::new(geometry, brain)
            .with_recorders(&recorders)
            .with_key(self.security.handover_key()?))
    }

    fn start(
        &self,
        address: SocketAddr,
        service: &'static str,
        routes: impl Fn(Workers) -> Routes + Send + 'static,
    ) -> io::Result<Server> {
        let (threads, operators) = (self.threads(), self.security.operators()?);
        let usual = Capacity::of(threads);
        // Each match has two streams to geometry.
        let streams = if service == geometry::SERVICE_NAME { 2 } else { 1 };
        let capacity = Capacity {
            matches: self.max_matches.map_or(usual.matches, NonZero::get).saturating_mul(streams),
            bots: self.max_bots.map_or(usual.bots, NonZero::get),
            idle: self.idle.unwrap_or(usual.idle),
            memory_bytes: self.max_memory_mb.map(|it| u64::from(it.get()) * 1_000_000),
            ..usual
        };
        let listener = Listener { address, threads, gate: self.security.gate(address)?, capacity };
        Ok(Server::start(listener, service, routes)?.with_operators(operators))
    }

    fn threads(&self) -> NonZero<usize> {
        self.threads
            .or_else(|| thread::available_parallelism().ok())
            .unwrap_or(NonZero::<usize>::MIN)
    }
}

fn names(addresses: &str) -> Vec<String> {
    addresses.split(',').map(|name| name.trim().to_owned()).collect()
}
