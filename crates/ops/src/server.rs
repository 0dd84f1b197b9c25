//! Listening for gRPC, with health and reflection.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    num::NonZero,
    thread::{self, JoinHandle},
    time::Duration,
};

use actix::{Arbiter, System};
use futures::StreamExt;
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;
use tonic::service::Routes;
use tonic_health::ServingStatus;

use crate::{HttpServer, Workers, admin};

/// With a small window for each stream, one that is not being read cannot block its connection.
const STREAM_WINDOW: u32 = 256 << 10;
const CONNECTION_WINDOW: u32 = 16 << 20;
/// Frees the matches of a peer that has vanished without closing its socket.
const KEEPALIVE: Duration = Duration::from_secs(30);

/// A running gRPC server. Dropping it ends every stream and waits for its threads.
pub struct Server {
    address: SocketAddr,
    service: &'static str,
    workers: Workers,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    /// `routes` is called once for each thread. `service` is its full name, for health checks.
    pub fn start(
        address: SocketAddr,
        threads: NonZero<usize>,
        service: &'static str,
        routes: impl Fn(Workers) -> Routes + Send + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let (stop, stopped) = oneshot::channel();
        let (started, first_worker) = std::sync::mpsc::channel();
        let thread = thread::Builder::new().name("hindbrain-accept".to_owned()).spawn(move || {
            let system = System::new();
            let arbiters: Vec<_> = (0..threads.get()).map(|_| Arbiter::new()).collect();
            let workers = Workers::views(arbiters.iter().map(Arbiter::handle)).inspect(|view| drop(started.send(view.clone())));
            system.block_on(async {
                tokio::select! {
                    Err(error) = accept(listener, workers, service, routes) => tracing::error!(%error, "cannot serve"),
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
        Ok(Self { address, service, workers, stop: Some(stop), thread: Some(thread) })
    }

    /// Serves `/metrics`, `/livez`, `/readyz` and, on world, `/trace` over HTTP, until the result is dropped.
    pub fn serve_admin(&self, address: SocketAddr) -> io::Result<HttpServer> {
        HttpServer::start(
            address,
            admin::routes(
                self.workers.clone(),
                self.service == hindbrain_proto::v1::world_service_server::SERVICE_NAME,
            ),
        )
    }

    /// Where it is listening. This has the real port if 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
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
async fn accept(
    listener: TcpListener,
    workers: impl Iterator<Item = Workers>,
    service: &str,
    routes: impl Fn(Workers) -> Routes,
) -> Result<(), Box<dyn std::error::Error>> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let (reporter, health) = tonic_health::server::health_reporter();
    reporter.set_service_status(service, ServingStatus::Serving).await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(hindbrain_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
            .with_service_name(service)
            .with_service_name("grpc.health.v1.Health")
    };
    let (reflection, older_reflection) = (reflection().build_v1()?, reflection().build_v1alpha()?);

    let mut inboxes = Vec::new();
    for worker in workers {
        let (inbox, connections) = mpsc::channel(64);
        let routes = routes(worker.clone())
            .add_service(health.clone())
            .add_service(reflection.clone())
            .add_service(older_reflection.clone());
        let server = tonic::transport::Server::builder()
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .http2_keepalive_interval(Some(KEEPALIVE))
            .add_routes(routes);
        worker.arbiter().spawn(async move {
            // The socket must be registered with the runtime of the thread that serves it.
            let connections = ReceiverStream::new(connections).map(tokio::net::TcpStream::from_std);
            if let Err(error) = server.serve_with_incoming(connections).await {
                tracing::error!(%error, "a worker stopped serving");
            }
        });
        inboxes.push(inbox);
    }

    for inbox in inboxes.iter().cycle() {
        // tonic's own `tcp_nodelay` setting does not reach connections that are handed to it.
        match listener
            .accept()
            .await
            .and_then(|(socket, _)| socket.set_nodelay(true).and_then(|()| socket.into_std()))
        {
            Ok(socket) => inbox.send(socket).await?,
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        }
    }
    Ok(())
}
