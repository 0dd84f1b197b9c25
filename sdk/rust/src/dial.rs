//! From an address to the replicas behind it, and from one of those to a connection.

use std::{
    hash::{BuildHasher, RandomState},
    net::SocketAddr,
    time::Duration,
};

use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};

use crate::{Error, Security};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// How a match that is waiting in lockstep, or is paused, notices a service that has hung.
const KEEPALIVE: Duration = Duration::from_secs(5);

/// One process of world.
#[derive(Clone)]
pub(crate) struct Replica {
    pub socket: SocketAddr,
    /// The `host:port` that it was found by.
    name: String,
    is_https: bool,
}

/// Every replica that the address stands for, in a random order, so that games spread out.
pub(crate) async fn find(address: &str) -> Result<Vec<Replica>, Error> {
    let (mut replicas, mut cause) = (Vec::new(), "it resolves to nothing".to_owned());
    for part in address.split(',').map(str::trim) {
        let https = part.strip_prefix("https://");
        let name = https.or(part.strip_prefix("http://")).unwrap_or(part).trim_end_matches('/');
        let has_port = name.rsplit_once(':').is_some_and(|(_, port)| !port.ends_with(']'));
        let name =
            if has_port || https.is_none() { name.to_owned() } else { format!("{name}:443") };
        match tokio::net::lookup_host(name.clone()).await {
            Ok(sockets) => replicas.extend(sockets.map(|socket| Replica {
                socket,
                name: name.clone(),
                is_https: https.is_some(),
            })),
            Err(_) if !has_port && https.is_none() => {
                cause = format!("give its port too, as in {name}:7420")
            }
            Err(error) => cause = error.to_string(),
        }
    }
    let chance = RandomState::new();
    replicas.sort_by_key(|replica| chance.hash_one(replica.socket));
    if replicas.is_empty() {
        Err(Error::Unreachable { address: address.to_owned(), cause })
    } else {
        Ok(replicas)
    }
}

impl Replica {
    pub async fn connect(&self, security: &Security) -> Result<Channel, Error> {
        let unreachable = |error| self.unreachable(root_cause(&error));
        let tls = self.tls(security);
        let scheme = if tls.is_some() { "https" } else { "http" };
        let mut endpoint = Endpoint::from_shared(format!("{scheme}://{}", self.socket))
            .map_err(unreachable)?
            .connect_timeout(CONNECT_TIMEOUT)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE);
        // A proxy routes by the name.
        if let Ok(origin) = format!("{scheme}://{}", self.name).parse() {
            endpoint = endpoint.origin(origin);
        }
        if let Some(tls) = tls {
            let unusable =
                |error| Error::NotOpened(format!("cannot set up TLS: {}", root_cause(&error)));
            endpoint = endpoint.tls_config(tls).map_err(unusable)?;
        }
        endpoint.connect().await.map_err(unreachable)
    }

    fn tls(
        &self,
        Security { ca_pem, identity_pem, server_name, .. }: &Security,
    ) -> Option<ClientTlsConfig> {
        if !self.is_https && ca_pem.is_none() && identity_pem.is_none() && server_name.is_none() {
            return None;
        }
        let host = self.name.rsplit_once(':').map_or("", |(host, _)| host).trim_matches(['[', ']']);
        let tls = ClientTlsConfig::new()
            .domain_name(server_name.as_deref().unwrap_or(host))
            .timeout(CONNECT_TIMEOUT);
        let tls = match ca_pem {
            Some(pem) => tls.ca_certificate(Certificate::from_pem(pem)),
            None => tls.with_native_roots(),
        };
        Some(
            identity_pem
                .iter()
                .fold(tls, |tls, (chain, key)| tls.identity(Identity::from_pem(chain, key))),
        )
    }

    pub fn unreachable(&self, cause: String) -> Error {
        Error::Unreachable { address: self.name.clone(), cause: in_plain_words(cause) }
    }
}

/// Says what is behind the TLS errors that an authority's certificate gives, at either end.
fn in_plain_words(cause: String) -> String {
    let fault = if cause.contains("CaUsedAsEndEntity") {
        "its certificate is an authority's"
    } else if cause.contains("CertificateUnknown") {
        "it refused the game's own certificate, which is probably an authority's"
    } else {
        return cause;
    };
    format!(
        "{fault} (CA:TRUE, as from plain `openssl req -x509`); \
         use one made with `-addext basicConstraints=critical,CA:FALSE` ({cause})"
    )
}

pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |&cause| cause.source()).last().unwrap_or(error).to_string()
}
