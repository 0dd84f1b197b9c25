//! A small HTTP server on a thread of its own, away from the ticks.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    thread,
};

use axum::Router;
use tokio::sync::oneshot;

/// Dropping it stops the server.
pub struct HttpServer {
    address: SocketAddr,
    _stop: oneshot::Sender<()>,
}

impl HttpServer {
    pub fn start(address: SocketAddr, routes: Router) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let (address, (stop, stopped)) = (listener.local_addr()?, oneshot::channel());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let serve =
            async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await };
        thread::Builder::new().name("hindbrain-http".to_owned()).spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    Err(error) = serve => tracing::error!(%error, %address, "cannot serve HTTP"),
                    _ = stopped => {}
                }
            });
        })?;
        Ok(Self { address, _stop: stop })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }
}
