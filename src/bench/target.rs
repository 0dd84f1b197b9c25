//! The flags that say which running service to measure, and how to get in.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use hindbrain_sdk::Security;

#[derive(Args)]
#[command(next_help_heading = "Your own deployment")]
pub struct TargetFlags {
    /// Load this service in place of one started here. Its CPU and memory are then not measured
    #[arg(long, value_name = "ADDR", conflicts_with = "split")]
    pub target: Option<String>,
    /// Show it the first token in this file
    #[arg(long, value_name = "FILE", requires = "target")]
    token_file: Option<PathBuf>,
    /// Use TLS, trusting this authority (PEM)
    #[arg(long, value_name = "FILE", requires = "target")]
    ca: Option<PathBuf>,
    /// Show it this certificate chain (PEM)
    #[arg(long, value_name = "FILE", requires_all = ["target", "key"])]
    cert: Option<PathBuf>,
    /// That certificate's key (PEM)
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
}

impl TargetFlags {
    pub fn security(&self) -> Result<Security> {
        let read = |path: &Option<PathBuf>| {
            path.as_ref()
                .map(|path| std::fs::read_to_string(path).with_context(|| format!("{path:?}")))
                .transpose()
        };
        let mut security = Security::default();
        let tokens = self.token_file.as_deref().map(hindbrain_ops::read_tokens).transpose()?;
        security.token = tokens.into_iter().flatten().next();
        (security.ca_pem, security.identity_pem) =
            (read(&self.ca)?, read(&self.cert)?.zip(read(&self.key)?));
        Ok(security)
    }
}
