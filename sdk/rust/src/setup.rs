//! What a match starts with.

use std::{fmt, time::Duration};

use crate::{LevelData, pb};

/// What a match starts with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    pub level: LevelData,
    pub settings: pb::MatchSettings,
    pub declarations: pb::Declarations,
    pub security: Security,
    /// How long the service may be lost before the match is closed. By default a real-time match
    /// never gives up, and a lockstep one, whose game is waiting, does after 30 seconds.
    pub give_up_after: Option<Duration>,
    /// What [`Match::save`](crate::Match::save) gave. The bots carry on from it, with its declarations in
    /// place of these. Go on with the same level, settings, `round` and clock.
    pub saved: Option<Vec<u8>>,
    /// By default the match holds a checkpoint, so that its bots outlast any process of the service.
    pub wants_checkpoints: bool,
}

impl Setup {
    /// A real-time match on `level`, in metres with Y up, with nothing declared yet.
    pub fn new(level: LevelData) -> Self {
        Self {
            level,
            settings: Default::default(),
            declarations: Default::default(),
            security: Security::default(),
            give_up_after: None,
            saved: None,
            wants_checkpoints: true,
        }
    }
}

/// How to trust the service, and be trusted by it. The connection has TLS if the address starts
/// with `https://`, or if any of these but the token is set.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Security {
    /// A bearer token.
    pub token: Option<String>,
    /// The authority that signed the service's certificate, as PEM. Default: the system's own.
    pub ca_pem: Option<String>,
    /// The game's certificate chain and key, as PEM, for a service that asks for them.
    pub identity_pem: Option<(String, String)>,
    /// The name in the service's certificate. Default: the address's host.
    pub server_name: Option<String>,
}

/// Keeps the secrets out of logs.
impl fmt::Debug for Security {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Security")
            .field("server_name", &self.server_name)
            .finish_non_exhaustive()
    }
}
