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
        server::WebPkiClientVerifier,
    },
};

use crate::secrets::{Identity, Rotating, fault, read_roots, read_tokens};

/// The hash of a token or a certificate. Comparing hashes gives nothing away by its timing.
pub type CallerId = [u8; 32];

/// The default has no TLS and lets anyone in.
#[derive(Clone, Default)]
pub struct Gate {
    tls: Option<Arc<Rotating<ServerConfig>>>,
    wants_certificate: bool,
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
        let authority = client_ca.map(Path::to_owned);
        let tls = identity
            .cloned()
            .map(|identity| Rotating::new(move || tls(&identity, authority.as_deref())));
        let tokens = tokens.map(Path::to_owned).map(|path| {
            Rotating::new(move || {
                Ok(read_tokens(&path)?.iter().map(|token| hash(token.as_bytes())).collect())
            })
        });
        Ok(Self {
            tls: tls.transpose()?,
            wants_certificate: client_ca.is_some(),
            tokens: tokens.transpose()?,
        })
    }

    pub fn authenticates(&self) -> bool {
        self.wants_certificate || self.tokens.is_some()
    }

    pub(crate) fn acceptor(&self, protocol: &[u8]) -> Option<TlsAcceptor> {
        let mut config = ServerConfig::clone(&self.tls.as_ref()?.get());
        config.alpn_protocols = vec![protocol.to_vec()];
        Some(Arc::new(config).into())
    }

    /// `certificate` has been verified by the handshake.
    pub(crate) fn judge(&self, headers: &HeaderMap, certificate: Option<CallerId>) -> Standing {
        match &self.tokens {
            Some(tokens) => presented(headers)
                .filter(|token| tokens.get().contains(token))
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

fn tls(identity: &Identity, client_ca: Option<&Path>) -> io::Result<ServerConfig> {
    let provider = Arc::new(cryptography());
    let verifier = match client_ca {
        Some(path) => WebPkiClientVerifier::builder_with_provider(
            read_roots(path)?.into(),
            Arc::clone(&provider),
        )
        .build()
        .map_err(|error| fault(path, error))?,
        None => WebPkiClientVerifier::no_client_auth(),
    };
    let (certificates, key) = identity.read()?;
    ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .and_then(|config| {
            config.with_client_cert_verifier(verifier).with_single_cert(certificates, key)
        })
        .map_err(|error| {
            fault(
                &identity.key,
                format!("it does not go with {:?}: {error}", identity.certificates),
            )
        })
}
