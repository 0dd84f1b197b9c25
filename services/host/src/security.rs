//! The files that hold a service's secrets.

use std::{io, net::SocketAddr, path::PathBuf};

use hindbrain_ops::{Credentials, Gate, Identity, read_tokens};
use hindbrain_world::HandoverKey;

const SHORTEST_KEY: usize = 16;

/// Certificates and keys are PEM, and a token file has one token a line. All but the handover key
/// are read again as they change, and a file of tokens or authorities that has become empty or
/// unreadable admits nobody. Start from the default, and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Security {
    /// This process's certificate chain. With it, it serves TLS, and shows it to its peers.
    pub tls_cert: Option<PathBuf>,
    pub tls_key: Option<PathBuf>,
    /// Callers need a certificate from this authority.
    pub client_ca: Option<PathBuf>,
    /// Callers need one of these bearer tokens.
    pub token_file: Option<PathBuf>,
    /// Brain and geometry are called over TLS, and need a certificate from this authority.
    pub peer_ca: Option<PathBuf>,
    /// The name in their certificates, if that is not the host by which they are found.
    pub peer_name: Option<String>,
    /// The first token here is shown to brain and geometry.
    pub peer_token_file: Option<PathBuf>,
    /// Users of the inspector and of `/trace` need one of these tokens.
    pub operator_token_file: Option<PathBuf>,
    /// Users of the inspector need a certificate from this authority.
    pub operator_ca: Option<PathBuf>,
    /// A secret that world's replicas share and games do not know. They seal checkpoints with it,
    /// and a full one then makes room only for a match that has a sealed checkpoint.
    pub handover_key_file: Option<PathBuf>,
    /// Lets it listen beyond loopback with neither `client_ca` nor `token_file`.
    pub allow_unauthenticated: bool,
}

impl Security {
    fn identity(&self) -> io::Result<Option<Identity>> {
        match (self.tls_cert.clone(), self.tls_key.clone()) {
            (Some(certificates), Some(key)) => Ok(Some(Identity { certificates, key })),
            (None, None) => Ok(None),
            _ => Err(io::Error::other("give --tls-cert and --tls-key together")),
        }
    }

    pub(crate) fn gate(&self, address: SocketAddr) -> io::Result<Gate> {
        let gate = Gate::new(
            self.identity()?.as_ref(),
            self.client_ca.as_deref(),
            self.token_file.as_deref(),
        )?;
        self.guarding(gate, address, "--token-file or --client-ca")
    }

    /// The inspector shows every match, so a game's token or certificate is not enough.
    #[doc(hidden)]
    pub fn inspector_gate(&self, address: SocketAddr) -> io::Result<Gate> {
        let gate = Gate::new(
            self.identity()?.as_ref(),
            self.operator_ca.as_deref(),
            self.operator_token_file.as_deref(),
        )?;
        self.guarding(gate, address, "--operator-token-file or --operator-ca")
    }

    fn guarding(&self, gate: Gate, address: SocketAddr, flags: &str) -> io::Result<Gate> {
        if gate.authenticates() || address.ip().is_loopback() || self.allow_unauthenticated {
            return Ok(gate);
        }
        Err(io::Error::other(format!(
            "{address} is beyond loopback, and anyone could use it; give {flags}, or --allow-unauthenticated"
        )))
    }

    pub(crate) fn operators(&self) -> io::Result<Gate> {
        Gate::new(None, None, self.operator_token_file.as_deref())
    }

    pub(crate) fn credentials(&self) -> io::Result<Credentials> {
        if self.peer_name.is_some() && self.peer_ca.is_none() {
            return Err(io::Error::other("--peer-name is only checked with --peer-ca"));
        }
        Credentials::new(
            self.peer_ca.as_deref(),
            self.peer_name.as_deref(),
            self.identity()?.as_ref(),
            self.peer_token_file.as_deref(),
        )
    }

    pub(crate) fn handover_key(&self) -> io::Result<HandoverKey> {
        let Some(path) = &self.handover_key_file else { return Ok(HandoverKey(None)) };
        let key = read_tokens(path)?.swap_remove(0);
        let games_know =
            self.token_file.as_deref().map(read_tokens).transpose()?.unwrap_or_default();
        if key.len() < SHORTEST_KEY || games_know.contains(&key) {
            return Err(io::Error::other(format!(
                "{path:?}: a handover key has at least {SHORTEST_KEY} characters, and is no game's token"
            )));
        }
        Ok(HandoverKey(Some(key.as_bytes().into())))
    }
}
