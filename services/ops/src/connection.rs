//! Serving one accepted connection: the handshake, and who each request is from.

use std::{
    error::Error,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::Router;
use hyper::{
    Request,
    body::Incoming,
    server::conn::{http1, http2},
    service::service_fn,
};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::either::Either;
use tower_service::Service;

use crate::{Caller, Gate, gate::hash};

/// For TLS, and again for the first request.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// With a small window for each stream, one that is not being read cannot block its connection.
pub(crate) const STREAM_WINDOW: u32 = 256 << 10;
pub(crate) const CONNECTION_WINDOW: u32 = 16 << 20;
const MAX_STREAMS: u32 = 1024;
/// Frees the matches of a peer that has vanished without closing its socket.
const KEEPALIVE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub(crate) enum Protocol {
    Grpc,
    Http,
}

/// Waits out errors, such as having no file descriptors left.
pub(crate) async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((socket, _)) => return socket,
            Err(error) => tracing::warn!(%error, "cannot accept a connection"),
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

pub(crate) async fn serve(socket: TcpStream, protocol: Protocol, gate: Gate, routes: Router) {
    if let Err(error) = try_to_serve(socket, protocol, gate, routes).await {
        tracing::debug!(%error, "a connection failed");
    }
}

async fn try_to_serve(
    socket: TcpStream,
    protocol: Protocol,
    gate: Gate,
    routes: Router,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    socket.set_nodelay(true)?;
    let is_local = socket.peer_addr()?.ip().to_canonical().is_loopback();
    let name: &[u8] = match protocol {
        Protocol::Grpc => b"h2",
        Protocol::Http => b"http/1.1",
    };
    let (io, certificate) = match gate.acceptor(name)? {
        None => (Either::Left(socket), None),
        Some(acceptor) => {
            let secured =
                tokio::time::timeout(HANDSHAKE_TIMEOUT, acceptor.accept(socket)).await??;
            let certificate =
                secured.get_ref().1.peer_certificates().and_then(<[_]>::first).map(|own| hash(own));
            (Either::Right(Box::new(secured)), certificate)
        }
    };
    let has_asked = Arc::new(AtomicBool::new(false));
    let asks = Arc::clone(&has_asked);
    let service = service_fn(move |mut request: Request<Incoming>| {
        asks.store(true, Relaxed);
        let standing = gate.judge(request.headers(), certificate);
        request.extensions_mut().insert(Caller { standing, is_local });
        routes.clone().call(request)
    });
    match protocol {
        Protocol::Http => {
            http1::Builder::new()
                .timer(TokioTimer::new())
                .serve_connection(TokioIo::new(io), service)
                .await?
        }
        Protocol::Grpc => {
            let serving = http2::Builder::new(TokioExecutor::new())
                .timer(TokioTimer::new())
                .initial_stream_window_size(STREAM_WINDOW)
                .initial_connection_window_size(CONNECTION_WINDOW)
                .max_concurrent_streams(MAX_STREAMS)
                .keep_alive_interval(KEEPALIVE)
                .keep_alive_timeout(KEEPALIVE)
                .serve_connection(TokioIo::new(io), service);
            let mut serving = std::pin::pin!(serving);
            match tokio::time::timeout(HANDSHAKE_TIMEOUT, &mut serving).await {
                Err(_) if has_asked.load(Relaxed) => serving.await?,
                outcome => outcome??,
            }
        }
    }
    Ok(())
}
