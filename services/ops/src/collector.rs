//! The HTTP client that carries spans to a collector.

use std::{io, sync::Arc, time::Duration};

use hyper_rustls::{ConfigBuilderExt, HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use opentelemetry_http::{Bytes, HttpClient, HttpError, Request, Response, hyper::HyperClient};
use tokio::runtime::Handle;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use crate::gate::cryptography;

/// The exporter's thread has no runtime, so each request runs on this one.
#[derive(Debug)]
pub(crate) struct CollectorClient {
    client: Arc<HyperClient<HttpsConnector<HttpConnector>>>,
    runtime: Handle,
}

impl CollectorClient {
    /// Only one that `is_secure` needs the system to have root certificates.
    pub fn new(runtime: Handle, timeout: Duration, is_secure: bool) -> io::Result<Self> {
        let tls = ClientConfig::builder_with_provider(cryptography().into())
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?;
        let tls = match is_secure {
            false => tls.with_root_certificates(RootCertStore::empty()),
            true => tls.with_native_roots().map_err(|error| {
                io::Error::other(format!(
                    "{error}; install root certificates, or set SSL_CERT_FILE"
                ))
            })?,
        };
        let connector = HttpsConnectorBuilder::new().with_tls_config(tls.with_no_client_auth());
        let connector = connector.https_or_http().enable_http1().build();
        Ok(Self { client: HyperClient::new(connector, timeout, None).into(), runtime })
    }
}

#[tonic::async_trait]
impl HttpClient for CollectorClient {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        let client = Arc::clone(&self.client);
        self.runtime.spawn(async move { client.send_bytes(request).await }).await?
    }
}
