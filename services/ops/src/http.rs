//! A small HTTP server on a thread of its own, away from the ticks.

use std::{io, net::SocketAddr, thread};

use axum::Router;
use tokio::sync::oneshot;

use crate::{
    Gate,
    connection::{self, Protocol},
    socket,
};

/// Dropping it stops the server.
pub struct HttpServer {
    address: SocketAddr,
    _stop: oneshot::Sender<()>,
}

impl HttpServer {
    /// Each request carries the gate's verdict as a [`Caller`](crate::Caller), for the routes to act on.
    #[doc(hidden)]
    pub fn start(address: SocketAddr, gate: Gate, routes: Router) -> io::Result<Self> {
        let listener = socket::listen(address)?;
        let (address, (stop, mut stopped)) = (listener.local_addr()?, oneshot::channel());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _within = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        let serve = async move {
            loop {
                tokio::select! {
                    socket = connection::accept(&listener) => {
                        tokio::spawn(connection::serve(socket, Protocol::Http, gate.clone(), routes.clone()));
                    }
                    _ = &mut stopped => break,
                }
            }
        };
        thread::Builder::new()
            .name("hindbrain-http".to_owned())
            .spawn(move || runtime.block_on(serve))?;
        Ok(Self { address, _stop: stop })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }
}
