//! Finding what would make clients refuse our certificate, whoever signed it.

use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use webpki::{EndEntityCert, Error, KeyUsage};

const RECIPE: &str = "To make one that works, with your host's name in place of localhost:
  openssl req -x509 -newkey rsa:2048 -nodes -days 365 -keyout key.pem -out cert.pem \
-subj /CN=hindbrain -addext basicConstraints=critical,CA:FALSE -addext subjectAltName=DNS:localhost";
const NAMELESS: &str = "it names no host in a subjectAltName, and clients do not read the CN";

/// Asks the verifier that the SDKs and the services use.
pub(crate) fn check(certificate: &CertificateDer) -> Result<(), String> {
    let with_recipe = |cause: &str| Err(format!("{cause}. {RECIPE}"));
    let certificate = match EndEntityCert::try_from(certificate) {
        Ok(certificate) => certificate,
        // Version 1 has no extensions.
        Err(Error::UnsupportedCertVersion) => return with_recipe(NAMELESS),
        Err(error) => return Err(format!("clients cannot read its certificate: {error}")),
    };
    // With no authorities, a sound certificate fails only for its unknown issuer.
    let verify = |time| {
        let usage = KeyUsage::server_auth();
        certificate.verify_for_usage(&[], &[], &[], time, usage, None, None).err()
    };
    let objection = match verify(UnixTime::now()) {
        // The issuer's clock may be ahead of ours.
        Some(Error::CertNotValidYet { not_before, .. }) => verify(not_before),
        objection => objection,
    };
    match objection {
        Some(Error::CaUsedAsEndEntity) => with_recipe(
            "its first certificate is an authority's (CA:TRUE, as from plain `openssl req -x509`), \
             and clients refuse that from a server",
        ),
        Some(Error::CertExpired { .. }) => Err("its certificate has expired".to_owned()),
        Some(Error::RequiredEkuNotFoundContext(_)) => {
            Err("its certificate is not for servers: extendedKeyUsage lacks serverAuth".to_owned())
        }
        _ if is_nameless(&certificate) => with_recipe(NAMELESS),
        _ => Ok(()),
    }
}

/// Only the error for a wrong name lists both host names and addresses.
fn is_nameless(certificate: &EndEntityCert) -> bool {
    ServerName::try_from("name.invalid").is_ok_and(|name| {
        matches!(
            certificate.verify_is_valid_for_subject_name(&name),
            Err(Error::CertNotValidForName(names)) if names.presented.is_empty()
        )
    })
}
