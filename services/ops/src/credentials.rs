//! Calling another service: checking who it is, and showing who we are.

use std::{
    error::Error,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io,
    net::SocketAddr,
    path::Path,
    sync::Arc,
    time::Duration,
};

use tokio_rustls::rustls::pki_types::ServerName;
use tonic::{
    Request, Status,
    metadata::AsciiMetadataValue,
    transport::{self, Certificate, Channel, ClientTlsConfig, Endpoint},
};

use crate::{
    connection::{CONNECTION_WINDOW, STREAM_WINDOW},
    secrets::{Identity, OnFault, Rotating, fault, read_roots, read_text, read_tokens},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// A lockstep match has no deadline for a tick, so this is how it notices a replica that has hung.
const KEEPALIVE: Duration = Duration::from_secs(5);

/// The default is plain text with no token.
#[derive(Clone, Default)]
pub struct Credentials {
    /// As PEM.
    authority: Option<Arc<Rotating<String>>>,
    identity: Option<Arc<Rotating<[String; 2]>>>,
    /// Expected in every peer's certificate, in place of the host that was asked for.
    name: Option<String>,
    token: Option<Arc<Rotating<AsciiMetadataValue>>>,
}

impl Credentials {
    /// Changes when what a handshake uses does.
    pub(crate) fn edition(&self) -> u64 {
        let authority = self.authority.as_ref().and_then(|it| it.get());
        let identity = self.identity.as_ref().and_then(|it| it.get());
        BuildHasherDefault::<DefaultHasher>::default().hash_one((authority, identity, &self.name))
    }

    /// There is TLS if there is an `authority`. Of the file's tokens, the first is shown.
    pub fn new(
        authority: Option<&Path>,
        name: Option<&str>,
        identity: Option<&Identity>,
        token: Option<&Path>,
    ) -> io::Result<Self> {
        if let Some(name) = name.filter(|&name| ServerName::try_from(name).is_err()) {
            return Err(io::Error::other(format!(
                "the peer name {name:?} is neither a host name nor an IP address"
            )));
        }
        let authority = authority.map(Path::to_owned).map(|path| {
            Rotating::new(OnFault::Revoke, move || {
                read_roots(&path)?;
                read_text(&path)
            })
        });
        let identity = identity.cloned().map(|files| {
            Rotating::new(OnFault::KeepLast, move || {
                files.read()?;
                let Identity { certificates, key } = &files;
                Ok([read_text(certificates)?, read_text(key)?])
            })
        });
        let token = token.map(Path::to_owned).map(|path| {
            Rotating::new(OnFault::Revoke, move || {
                let header = format!("Bearer {}", read_tokens(&path)?[0]).parse();
                let mut header: AsciiMetadataValue = header.map_err(|error| fault(&path, error))?;
                header.set_sensitive(true);
                Ok(header)
            })
        });
        Ok(Self {
            authority: authority.transpose()?,
            identity: identity.transpose()?,
            name: name.map(str::to_owned),
            token: token.transpose()?,
        })
    }
}

/// One process of another service.
#[derive(Clone)]
pub struct Peer {
    pub service: &'static str,
    pub address: SocketAddr,
    /// The name by which it was found.
    pub host: String,
    pub credentials: Credentials,
}

impl Peer {
    pub(crate) async fn connect(&self) -> Result<Channel, Status> {
        let unreachable = |error: transport::Error| self.unavailable(&root_cause(&error));
        let Credentials { authority, identity, name, .. } = &self.credentials;
        let scheme = if authority.is_some() { "https" } else { "http" };
        let mut endpoint = Endpoint::from_shared(format!("{scheme}://{}", self.address))
            .map_err(unreachable)?
            .connect_timeout(CONNECT_TIMEOUT)
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE);
        if let Some(authority) = authority {
            let authority = authority
                .get()
                .ok_or_else(|| self.unavailable("the file of --peer-ca is empty or unreadable"))?;
            let mut tls = ClientTlsConfig::new()
                .ca_certificate(Certificate::from_pem(&*authority))
                .domain_name(name.as_ref().unwrap_or(&self.host))
                .timeout(CONNECT_TIMEOUT);
            if let Some(identity) = identity.as_ref().and_then(|identity| identity.get()) {
                tls = tls.identity(transport::Identity::from_pem(&identity[0], &identity[1]));
            }
            endpoint = endpoint.tls_config(tls).map_err(unreachable)?;
        }
        endpoint.connect().await.map_err(unreachable)
    }

    pub(crate) fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(token) = self.credentials.token.as_ref().and_then(|token| token.get()) {
            request.metadata_mut().insert("authorization", AsciiMetadataValue::clone(&token));
        }
        request
    }

    pub(crate) fn unavailable(&self, cause: &str) -> Status {
        Status::unavailable(format!("cannot reach {} at {}: {cause}", self.service, self.address))
    }
}

pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&cause| cause.source()).last().unwrap_or(error).to_string()
}
