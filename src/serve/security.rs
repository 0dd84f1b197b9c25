//! The flags that name a service's secrets.

use std::path::PathBuf;

use clap::Args;
use hindbrain_host::Security;

/// What the inspector needs, wherever it is served from.
#[derive(Args)]
#[command(next_help_heading = "Security")]
pub struct OperatorFlags {
    /// Serve TLS with this certificate chain (PEM). A split service also shows it to its peers
    #[arg(long, value_name = "FILE")]
    tls_cert: Option<PathBuf>,
    /// Its private key (PEM)
    #[arg(long, value_name = "FILE")]
    tls_key: Option<PathBuf>,
    /// Users of the inspector and of /trace need one of these tokens, one a line
    #[arg(long, value_name = "FILE")]
    operator_token_file: Option<PathBuf>,
    /// Users of the inspector need a certificate from this authority (PEM)
    #[arg(long, value_name = "FILE")]
    operator_ca: Option<PathBuf>,
    /// Listen beyond loopback although callers need neither a token nor a certificate
    #[arg(long)]
    allow_unauthenticated: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Security")]
pub struct SecurityFlags {
    /// Callers need one of these bearer tokens, one a line
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Callers need a certificate from this authority (PEM)
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
    /// Call brain and geometry over TLS, trusting this authority (PEM)
    #[arg(long, value_name = "FILE")]
    peer_ca: Option<PathBuf>,
    /// The name in their certificates [default: the host that each was found by]
    #[arg(long, value_name = "NAME")]
    peer_name: Option<String>,
    /// Show brain and geometry the first token in this file
    #[arg(long, value_name = "FILE")]
    peer_token_file: Option<PathBuf>,
    /// A secret that world's replicas share, with which they seal checkpoints
    #[arg(long, value_name = "FILE")]
    handover_key_file: Option<PathBuf>,
    #[command(flatten)]
    operators: OperatorFlags,
}

impl OperatorFlags {
    pub fn security(&self) -> Security {
        let mut security = Security::default();
        security.tls_cert.clone_from(&self.tls_cert);
        security.tls_key.clone_from(&self.tls_key);
        security.operator_token_file.clone_from(&self.operator_token_file);
        security.operator_ca.clone_from(&self.operator_ca);
        security.allow_unauthenticated = self.allow_unauthenticated;
        security
    }
}

impl SecurityFlags {
    pub fn security(&self) -> Security {
        let mut security = self.operators.security();
        security.token_file.clone_from(&self.token_file);
        security.client_ca.clone_from(&self.client_ca);
        security.peer_ca.clone_from(&self.peer_ca);
        security.peer_name.clone_from(&self.peer_name);
        security.peer_token_file.clone_from(&self.peer_token_file);
        security.handover_key_file.clone_from(&self.handover_key_file);
        security
    }
}
