//! Who may use a listener: its TLS, and the certificates and tokens that it accepts.

use std::{collections::BTreeSet, io, path::Path, sync::Arc};

use axum::http::{HeaderMap, header::AUTHORIZATION};
use base64::{Engine, prelude::BASE64_STANDARD};
use sha2::{Digest, Sha256};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::{CryptoProvider, ring},
        server::{WebPkiClientVerifier, danger::ClientCertVerifier},
        sign::{CertifiedKey, SingleCertAndKey},
    },
};

use crate::secrets::{Identity, OnFault, Rotating, fault, read_roots, read_tokens};

/// The hash of a token or a certificate. Comparing hashes gives nothing away by its timing.
pub type CallerId = [u8; 32];

/// The default has no TLS and lets anyone in.
#[derive(Clone, Default)]
pub struct Gate {
    identity: Option<Arc<Rotating<CertifiedKey>>>,
    client_ca: Option<Arc<Rotating<Arc<dyn ClientCertVerifier>>>>,
    tokens: Option<Arc<Rotating<BTreeSet<CallerId>>>>,
}

/// Every request carries one.
#[derive(Clone, Copy)]
pub struct Caller {
    pub standing: Standing,
    pub is_local: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// The gate asks nobody who they are.
    Unasked,
    Known(CallerId),
    Stranger,
}

impl Gate {
    /// With both `client_ca` and `tokens`, a caller needs a certificate and a token.
    pub fn new(
        identity: Option<&Identity>,
        client_ca: Option<&Path>,
        tokens: Option<&Path>,
    ) -> io::Result<Self> {
        if let (None, Some(authority)) = (identity, client_ca) {
            return Err(fault(
                authority,
                "asking clients for certificates needs a certificate and key of our own",
            ));
        }
        let identity =
            identity.cloned().map(|files| Rotating::new(OnFault::KeepLast, move || files.read()));
        let client_ca = client_ca
            .map(Path::to_owned)
            .map(|path| Rotating::new(OnFault::Revoke, move || verifier(&path)));
        let tokens = tokens.map(Path::to_owned).map(|path| {
            Rotating::new(OnFault::Revoke, move || {
                Ok(read_tokens(&path)?.iter().map(|token| hash(token.as_bytes())).collect())
            })
        });
        Ok(Self {
            identity: identity.transpose()?,
            client_ca: client_ca.transpose()?,
            tokens: tokens.transpose()?,
        })
    }

    pub fn authenticates(&self) -> bool {
        self.client_ca.is_some() || self.tokens.is_some()
    }

    /// `None` for plain text, and an error while no client's certificate could be accepted.
    pub(crate) fn acceptor(&self, protocol: &[u8]) -> io::Result<Option<TlsAcceptor>> {
        let Some(identity) = &self.identity else { return Ok(None) };
        let unusable = || io::Error::other("a file that TLS needs is unusable");
        let verifier = match &self.client_ca {
            Some(client_ca) => Arc::clone(&*client_ca.get().ok_or_else(unusable)?),
            None => WebPkiClientVerifier::no_client_auth(),
        };
        let identity = SingleCertAndKey::from(identity.get().ok_or_else(unusable)?);
        let mut config = ServerConfig::builder_with_provider(cryptography().into())
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?
            .with_client_cert_verifier(verifier)
            .with_cert_resolver(Arc::new(identity));
        config.alpn_protocols = vec![protocol.to_vec()];
        Ok(Some(Arc::new(config).into()))
    }

    /// `certificate` has been verified by the handshake.
    pub(crate) fn judge(&self, headers: &HeaderMap, certificate: Option<CallerId>) -> Standing {
        // The handshake may have been before the authorities were revoked.
        if self.client_ca.as_ref().is_some_and(|client_ca| client_ca.get().is_none()) {
            return Standing::Stranger;
        }
        match &self.tokens {
            Some(tokens) => presented(headers)
                .filter(|token| tokens.get().is_some_and(|tokens| tokens.contains(token)))
                .map_or(Standing::Stranger, Standing::Known),
            None => certificate.map_or(Standing::Unasked, Standing::Known),
        }
    }
}

pub(crate) fn hash(secret: &[u8]) -> CallerId {
    Sha256::digest(secret).into()
}

/// A browser cannot be told to send a bearer token, so it may give one as its password.
fn presented(headers: &HeaderMap) -> Option<CallerId> {
    let (scheme, value) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    match scheme.to_ascii_lowercase().as_str() {
        "bearer" => Some(hash(value.trim().as_bytes())),
        "basic" => {
            BASE64_STANDARD.decode(value).ok()?.splitn(2, |&byte| byte == b':').nth(1).map(hash)
        }
        _ => None,
    }
}

#[allow(deprecated, reason = "the other provider needs CMake and an assembler to build")]
pub(crate) fn cryptography() -> CryptoProvider {
    ring::default_provider()
}

fn verifier(client_ca: &Path) -> io::Result<Arc<dyn ClientCertVerifier>> {
    WebPkiClientVerifier::builder_with_provider(
        read_roots(client_ca)?.into(),
        cryptography().into(),
    )
    .build()
    .map_err(|error| fault(client_ca, error))
}
