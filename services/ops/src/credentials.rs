//! Calling another service: checking who it is, and showing who we are.

use std::{error::Error, io, net::SocketAddr, path::Path, sync::Arc, time::Duration};

use tokio_rustls::rustls::pki_types::ServerName;
use tonic::{
    Request, Status,
    metadata::AsciiMetadataValue,
    transport::{self, Certificate, Channel, ClientTlsConfig, Endpoint},
};

use crate::secrets::{Identity, OnFault, Rotating, fault, read_roots, read_text, read_tokens};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// A lockstep match has no deadline for a tick, so this is how it notices a replica that has hung.
const KEEPALIVE: Duration = Duration::from_secs(5);

/// The default is plain text with no token.
#[derive(Clone, Default)]
pub struct Credentials {
    authority: Option<Arc<Rotating<Certificate>>>,
    identity: Option<Arc<Rotating<transport::Identity>>>,
    /// Expected in every peer's certificate, in place of the host that was asked for.
    name: Option<String>,
    token: Option<Arc<Rotating<AsciiMetadataValue>>>,
}

impl Credentials {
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
                Ok(Certificate::from_pem(read_text(&path)?))
            })
        });
        let identity = identity.cloned().map(|files| {
            Rotating::new(OnFault::KeepLast, move || {
                files.read()?;
                let Identity { certificates, key } = &files;
                Ok(transport::Identity::from_pem(read_text(certificates)?, read_text(key)?))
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
    /// A connection of its own for each match, so that none can hold up another.
    pub(crate) async fn connect(&self) -> Result<Channel, Status> {
        let unreachable = |error: transport::Error| self.unavailable(&root_cause(&error));
        let Credentials { authority, identity, name, .. } = &self.credentials;
        let scheme = if authority.is_some() { "https" } else { "http" };
        let mut endpoint = Endpoint::from_shared(format!("{scheme}://{}", self.address))
            .map_err(unreachable)?
            .connect_timeout(CONNECT_TIMEOUT)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE);
        if let Some(authority) = authority {
            let authority = authority
                .get()
                .ok_or_else(|| self.unavailable("the file of --peer-ca is empty or unreadable"))?;
            let mut tls = ClientTlsConfig::new()
                .ca_certificate(Certificate::clone(&authority))
                .domain_name(name.as_ref().unwrap_or(&self.host))
                .timeout(CONNECT_TIMEOUT);
            if let Some(identity) = identity.as_ref().and_then(|identity| identity.get()) {
                tls = tls.identity(transport::Identity::clone(&identity));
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
