//! Runs Hindbrain's services in your own process, with your own minds if you like.
//!
//! ```
//! let server = hindbrain_host::Host::default().serve("127.0.0.1:0".parse()?)?;
//! println!("games can connect to {}", server.address());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::{io, net::SocketAddr, num::NonZero, path::PathBuf, sync::Arc, thread};

use hindbrain_brain::{self as brain, Brain, Minds};
use hindbrain_geometry::{self as geometry, Cache, Geometry, Library};
use hindbrain_mind::custom::Embodied;
use hindbrain_world::{self as world, Recorder, World};

pub use hindbrain_mind::custom::{
    Controls, CustomMind, MAX_TRACES, Probe, Probes, Relation, Seen, Senses, TRACE_RANGE_M,
};
pub use hindbrain_ops::Server;

/// How to run the services.
#[derive(Clone, Default)]
pub struct Host {
    minds: Minds,
    cache: Cache,
    recorders: Vec<Arc<dyn Recorder>>,
    threads: Option<NonZero<usize>>,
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
        self.minds.add(name, move || {
            let make = Arc::clone(&make);
            Box::new(Embodied::new(move || make()))
        });
        self
    }

    /// Keeps baked navmeshes in this folder. By default none is kept on disk.
    #[must_use]
    pub fn with_cache(self, folder: PathBuf) -> Self {
        Self { cache: Cache(Some(folder)), ..self }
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

    /// All three services, with direct calls between them.
    pub fn serve(self, address: SocketAddr) -> io::Result<Server> {
        let library = Library::new(self.cache.clone());
        self.start_world(
            address,
            library.clone(),
            brain::Local { geometry: library, minds: self.minds.clone() },
        )
    }

    /// World alone. The others are at these `host:port` addresses.
    pub fn serve_world(
        self,
        address: SocketAddr,
        brain: &str,
        geometry: &str,
    ) -> io::Result<Server> {
        self.start_world(
            address,
            geometry::Remote { address: geometry.to_owned() },
            brain::Remote { address: brain.to_owned() },
        )
    }

    /// Brain alone. Geometry is at this `host:port`.
    pub fn serve_brain(self, address: SocketAddr, geometry: &str) -> io::Result<Server> {
        let local = brain::Local {
            geometry: geometry::Remote { address: geometry.to_owned() },
            minds: self.minds.clone(),
        };
        Server::start(address, self.threads(), brain::SERVICE_NAME, move |workers| {
            brain::Service::routes(local.clone(), workers)
        })
    }

    /// Geometry alone.
    pub fn serve_geometry(self, address: SocketAddr) -> io::Result<Server> {
        let library = Library::new(self.cache.clone());
        Server::start(address, self.threads(), geometry::SERVICE_NAME, move |workers| {
            geometry::Service::routes(library.clone(), workers)
        })
    }

    fn start_world(
        &self,
        address: SocketAddr,
        geometry: impl Geometry,
        brain: impl Brain,
    ) -> io::Result<Server> {
        let world = World::new(geometry, brain).with_recorders(&self.recorders);
        Server::start(address, self.threads(), world::SERVICE_NAME, move |workers| {
            world.routes(workers)
        })
    }

    fn threads(&self) -> NonZero<usize> {
        self.threads
            .or_else(|| thread::available_parallelism().ok())
            .unwrap_or(NonZero::<usize>::MIN)
    }
}
