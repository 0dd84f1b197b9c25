//! Reading certificates, keys and tokens, and reading them again as they are rotated.

use std::{
    fmt::Display,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use tokio_rustls::rustls::{
    RootCertStore,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    sign::CertifiedKey,
};

use crate::{certificate, gate::cryptography, lock};

const REREAD_AFTER: Duration = Duration::from_secs(2);
/// Short, so that a file that was caught half written shuts callers out only for a moment.
const RETRY_AFTER: Duration = Duration::from_millis(50);

/// The PEM files with which a process proves who it is.
#[derive(Clone, Debug)]
pub struct Identity {
    /// Its own certificate first, then any intermediates.
    pub certificates: PathBuf,
    pub key: PathBuf,
}

impl Identity {
    /// Refuses a pair that no client would accept.
    pub(crate) fn read(&self) -> io::Result<CertifiedKey> {
        let key = PrivateKeyDer::from_pem_slice(read_text(&self.key)?.as_bytes())
            .map_err(|error| fault(&self.key, format!("it has no unencrypted PEM key: {error}")))?;
        let chain = read_certificates(&self.certificates)?;
        certificate::check(&chain[0]).map_err(|cause| fault(&self.certificates, cause))?;
        CertifiedKey::from_der(chain, key, &cryptography()).map_err(|error| {
            fault(&self.key, format!("it does not go with {:?}: {error}", self.certificates))
        })
    }
}

pub(crate) fn fault(path: &Path, cause: impl Display) -> io::Error {
    io::Error::other(format!("{path:?}: {cause}"))
}

pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    let text = fs::read_to_string(path).map_err(|error| fault(path, error))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn read_certificates(path: &Path) -> io::Result<Vec<CertificateDer<'static>>> {
    let certificates = CertificateDer::pem_slice_iter(read_text(path)?.as_bytes())
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| fault(path, error))?;
    if certificates.is_empty() {
        Err(fault(path, "it has no PEM certificate"))
    } else {
        Ok(certificates)
    }
}

pub(crate) fn read_roots(path: &Path) -> io::Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    for certificate in read_certificates(path)? {
        roots.add(certificate).map_err(|error| fault(path, error))?;
    }
    Ok(roots)
}

/// One token a line, and at least one. Blank lines and those that start with `#` are skipped.
pub fn read_tokens(path: &Path) -> io::Result<Vec<String>> {
    let text = read_text(path)?;
    let lines = (1..).zip(text.split('\n').map(str::trim));
    let read =
        |(number, token): (u32, &str)| match token.bytes().all(|byte| byte.is_ascii_graphic()) {
            true => Ok(token.to_owned()),
            false => Err(fault(
                path,
                format!("line {number}: a token is printable ASCII with no spaces"),
            )),
        };
    let tokens: Vec<_> = lines
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .map(read)
        .collect::<io::Result<_>>()?;
    if tokens.is_empty() { Err(fault(path, "it has no token")) } else { Ok(tokens) }
}

/// Something made from files, and made again when it is wanted and no longer fresh.
pub(crate) struct Rotating<T> {
    read: Box<dyn Fn() -> io::Result<T> + Send + Sync>,
    on_fault: OnFault,
    latest: Mutex<Reading<T>>,
}

/// What becomes of a secret whose files are emptied, spoilt or removed.
#[derive(Clone, Copy)]
pub(crate) enum OnFault {
    /// For our own certificate and key, which are replaced one after the other.
    KeepLast,
    /// For whatever grants access, or an edit that was meant to revoke it would not.
    Revoke,
}

struct Reading<T> {
    value: Option<Arc<T>>,
    at: Instant,
    fault: Option<String>,
}

impl<T> Rotating<T> {
    pub fn new(
        on_fault: OnFault,
        read: impl Fn() -> io::Result<T> + Send + Sync + 'static,
    ) -> io::Result<Arc<Self>> {
        let first = Reading { value: Some(Arc::new(read()?)), at: Instant::now(), fault: None };
        Ok(Arc::new(Self { read: Box::new(read), on_fault, latest: Mutex::new(first) }))
    }

    /// `None` while it is revoked.
    pub fn get(&self) -> Option<Arc<T>> {
        let mut latest = lock(&self.latest);
        let lasts = if latest.value.is_some() { REREAD_AFTER } else { RETRY_AFTER };
        if latest.at.elapsed() > lasts {
            latest.at = Instant::now();
            match (self.read)() {
                Ok(fresh) => {
                    latest.value = Some(Arc::new(fresh));
                    latest.fault = None;
                }
                Err(error) => self.fail(&mut latest, error.to_string()),
            }
        }
        latest.value.clone()
    }

    fn fail(&self, latest: &mut Reading<T>, error: String) {
        let outcome = match self.on_fault {
            OnFault::KeepLast => "keeping the certificate and key that were read before",
            OnFault::Revoke => {
                latest.value = None;
                "nothing in this file counts until it is put right"
            }
        };
        if latest.fault.as_ref() != Some(&error) {
            tracing::warn!(error, "{outcome}");
            latest.fault = Some(error);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(bytes: &[u8]) -> Result<Vec<String>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        read_tokens(file.path()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_token_file_is_read_as_people_save_it_or_its_fault_is_named() {
        assert_eq!(tokens("\u{feff}one \r\n\r\n# old\r\ntwo".as_bytes()).unwrap(), ["one", "two"]);
        assert!(tokens(b"\n").unwrap_err().ends_with("it has no token"));
        assert!(tokens(b"one\nBearer two").unwrap_err().contains("line 2"));
        assert!(tokens(b"\xff\xfeo\0").unwrap_err().contains("UTF-8"));
    }
}
