//! Listening for gRPC, with health and reflection.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    num::NonZero,
    thread::{self, JoinHandle},
    time::Duration,
};

use actix::{Arbiter, System};
use axum::{
    Extension,
    extract::Request,
    middleware::{self, Next},
    response::Response,
};
use hindbrain_proto::{
    cluster::v1::replica_service_server::ReplicaServiceServer, v1::world_service_server,
};
use tokio::sync::oneshot;
use tonic::{Status, service::Routes};
use tonic_health::ServingStatus;

use crate::{
    Admission, Caller, Capacity, Gate, HttpServer, Standing, Workers, admin,
    connection::{self, Protocol},
    metrics::METRICS,
    socket,
};

/// Where and how a server listens.
#[derive(Clone)]
pub struct Listener {
    pub address: SocketAddr,
    pub threads: NonZero<usize>,
    pub gate: Gate,
    pub capacity: Capacity,
}

impl Listener {
    /// Open to anyone, with the usual capacity.
    pub fn new(address: SocketAddr, threads: NonZero<usize>) -> Self {
        Self { address, threads, gate: Gate::default(), capacity: Capacity::of(threads) }
    }
}

/// A running gRPC server. Dropping it ends every stream and waits for its threads.
pub struct Server {
    address: SocketAddr,
    service: &'static str,
    workers: Workers,
    operators: Gate,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    /// `routes` is called once for each thread. `service` is its full name, for health checks.
    #[doc(hidden)]
    pub fn start(
        listener: Listener,
        service: &'static str,
        routes: impl Fn(Workers) -> Routes + Send + 'static,
    ) -> io::Result<Self> {
        let Listener { address, threads, gate, capacity } = listener;
        let listener = socket::listen(address).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
        })?;
        let address = listener.local_addr()?;
        let (stop, stopped) = oneshot::channel();
        let (started, first_worker) = std::sync::mpsc::channel();
        let thread = thread::Builder::new().name("hindbrain-accept".to_owned()).spawn(move || {
            let system = System::new();
            let arbiters: Vec<_> = (0..threads.get()).map(|_| Arbiter::new()).collect();
            let workers = Workers::views(arbiters.iter().map(Arbiter::handle), Admission::new(capacity));
            let workers: Vec<_> = workers.inspect(|view| drop(started.send(view.clone()))).collect();
            system.block_on(async {
                tokio::select! {
                    Err(error) = serve(listener, gate, workers, service, routes) => tracing::error!(%error, "cannot serve"),
                    _ = stopped => {}
                }
            });
            for arbiter in arbiters {
                arbiter.stop();
                let _ = arbiter.join();
            }
        })?;
        let workers = first_worker
            .recv()
            .map_err(|_| io::Error::other("the server's threads did not start"))?;
        Ok(Self {
            address,
            service,
            workers,
            operators: Gate::default(),
            stop: Some(stop),
            thread: Some(thread),
        })
    }

    /// Says who may use `/trace`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_operators(mut self, operators: Gate) -> Self {
        self.operators = operators;
        self
    }

    /// Serves `/metrics`, `/livez`, `/readyz` and, on world, `/trace` over HTTP, until the result is dropped.
    pub fn serve_admin(&self, address: SocketAddr) -> io::Result<HttpServer> {
        let routes = admin::routes(
            self.workers.clone(),
            address.ip(),
            self.service == world_service_server::SERVICE_NAME,
        );
        HttpServer::start(address, self.operators.clone(), routes)
    }

    /// Where it is listening. This has the real port if 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// How many matches it is serving. Geometry counts each twice, for world and for brain.
    pub fn matches(&self) -> u32 {
        self.workers.admission().load().matches
    }

    /// Turns unready, takes no new matches, and has the others move. It goes on serving them, and
    /// returns once none is left or after `deadline`. Then drop the server.
    pub fn drain(&self, deadline: Duration) {
        let (admission, (done, drained)) =
            (self.workers.admission().clone(), std::sync::mpsc::channel());
        self.workers.arbiter().spawn(async move {
            admission.drain(deadline).await;
            let _ = done.send(());
        });
        let _ = drained.recv_timeout(deadline);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.stop.take());
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

/// Deals connections to the threads in turn.
async fn serve(
    listener: TcpListener,
    gate: Gate,
    workers: Vec<Workers>,
    service: &'static str,
    routes: impl Fn(Workers) -> Routes,
) -> Result<(), Box<dyn std::error::Error>> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_service_status(service, ServingStatus::Serving).await;
    let admission = workers[0].admission().clone();
    if admission.capacity().memory_bytes.is_some() {
        let measured = admission.clone();
        workers[0].every(Duration::from_millis(250), move || measured.measure_memory());
    }
    tokio::spawn(async move {
        admission.draining().await;
        for name in ["", service] {
            reporter.set_service_status(name, ServingStatus::NotServing).await;
        }
    });
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(hindbrain_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            .with_service_name(service)
            .with_service_name("grpc.health.v1.Health")
    };
    let (reflection, older_reflection) = (reflection().build_v1()?, reflection().build_v1alpha()?);
    let router = |worker: &Workers| {
        let mut routes = routes(worker.clone())
            .add_service(health.clone())
            .add_service(reflection.clone())
            .add_service(older_reflection.clone());
        if service != world_service_server::SERVICE_NAME {
            routes = routes.add_service(ReplicaServiceServer::new(worker.admission().clone()));
        }
        routes.prepare().into_axum_router().layer(middleware::from_fn(turn_strangers_away))
    };
    let routers: Vec<_> = workers.iter().map(router).collect();
    for (worker, routes) in workers.iter().zip(&routers).cycle() {
        let (socket, gate, routes) =
            (connection::accept(&listener).await.into_std(), gate.clone(), routes.clone());
        worker.arbiter().spawn(async move {
            // The socket must be registered with the runtime of the thread that serves it.
            if let Ok(socket) = socket.and_then(tokio::net::TcpStream::from_std) {
                connection::serve(socket, Protocol::Grpc, gate, routes).await;
            }
        });
    }
    Ok(())
}

/// Load balancers check health without a token.
async fn turn_strangers_away(
    Extension(caller): Extension<Caller>,
    request: Request,
    next: Next,
) -> Response {
    if caller.standing != Standing::Stranger
        || request.uri().path() == "/grpc.health.v1.Health/Check"
    {
        return next.run(request).await;
    }
    METRICS.refused_matches[2].inc();
    Status::unauthenticated("the bearer token is missing, or is not one that this service accepts")
        .into_http()
}
