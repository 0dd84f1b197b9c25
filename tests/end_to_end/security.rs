//! TLS, certificates and tokens.

use std::{fs, path::PathBuf};

use hindbrain_host::{Host, Security};
use hindbrain_inspector::Inspector;
use hindbrain_sdk::{Error, LevelData, Match, Setup};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};

use crate::support::{LOCAL, eventually, face_off, smallest_game};

struct Secrets(tempfile::TempDir);

impl Secrets {
    /// Authorities `ours` and `theirs`, and from each a certificate for `hindbrain.test`.
    fn new() -> Self {
        let secrets = Self(tempfile::tempdir().unwrap());
        for name in ["ours", "theirs"] {
            let mut about = CertificateParams::default();
            about.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
            about.distinguished_name.push(rcgen::DnType::CommonName, name);
            let (authority, key) = (
                CertifiedIssuer::self_signed(about, KeyPair::generate().unwrap()).unwrap(),
                KeyPair::generate().unwrap(),
            );
            let certificate =
                CertificateParams::new(["hindbrain.test".to_owned(), "localhost".to_owned()])
                    .unwrap()
                    .signed_by(&key, &authority)
                    .unwrap();
            secrets.write(&format!("{name}.ca"), &authority.pem());
            secrets.write(&format!("{name}.crt"), &certificate.pem());
            secrets.write(&format!("{name}.key"), &key.serialize_pem());
        }
        secrets
    }

    fn write(&self, name: &str, text: &str) -> Option<PathBuf> {
        fs::write(self.0.path().join(name), text).unwrap();
        self.path(name)
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.path().join(name))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Everything on, for a service whose callers have this token.
    fn service(&self, token: &str) -> Security {
        let mut security = Security::default();
        (security.tls_cert, security.tls_key) = (self.path("ours.crt"), self.path("ours.key"));
        (security.client_ca, security.peer_ca) = (self.path("ours.ca"), self.path("ours.ca"));
        (security.token_file, security.peer_token_file) =
            (self.write(token, token), self.write("peer", "peer"));
        security.peer_name = Some("hindbrain.test".into());
        security
    }

    fn game(&self) -> Setup {
        let mut setup = smallest_game();
        (setup.security.token, setup.security.server_name) =
            (Some("game".into()), Some("hindbrain.test".into()));
        setup.security.ca_pem = Some(self.read("ours.ca"));
        setup.security.identity_pem = Some((self.read("ours.crt"), self.read("ours.key")));
        setup
    }
}

fn play(address: impl ToString, setup: Setup) -> Result<bool, Error> {
    Ok(Match::open_blocking(&address.to_string(), setup)?.step_blocking(face_off(1))?.intents[0]
        .fire
        .unwrap()
        .trigger)
}

#[test]
fn every_hop_wants_its_certificate_and_its_token() {
    let secrets = Secrets::new();
    let host = |security| Host::default().with_security(security);
    let geometry = host(secrets.service("peer")).serve_geometry(LOCAL).unwrap();
    let brain =
        host(secrets.service("peer")).serve_brain(LOCAL, &geometry.address().to_string()).unwrap();
    let world = |security| {
        host(security)
            .serve_world(LOCAL, &brain.address().to_string(), &geometry.address().to_string())
            .unwrap()
    };
    let good = world(secrets.service("game"));
    assert_eq!(play(good.address(), secrets.game()), Ok(true));

    let spoilt = |spoil: &dyn Fn(&mut hindbrain_sdk::Security)| {
        let mut setup = secrets.game();
        spoil(&mut setup.security);
        play(good.address(), setup).unwrap_err()
    };
    assert!(matches!(spoilt(&|game| game.token = None), Error::Denied(_)));
    assert!(matches!(spoilt(&|game| game.token = Some("peer".into())), Error::Denied(_)));
    assert!(
        spoilt(&|game| game.ca_pem = Some(secrets.read("theirs.ca")))
            .to_string()
            .contains("certificate")
    );
    assert!(
        spoilt(&|game| game.server_name = Some("other.test".into()))
            .to_string()
            .contains("certificate")
    );
    spoilt(&|game| game.identity_pem = None);
    spoilt(&|game| {
        game.identity_pem = Some((secrets.read("theirs.crt"), secrets.read("theirs.key")))
    });
    spoilt(&|game| *game = Default::default());
    assert!(matches!(play(brain.address(), secrets.game()), Err(Error::Denied(_))));

    let mut impostor = secrets.service("game");
    impostor.peer_token_file = secrets.path("game");
    let said = play(world(impostor).address(), secrets.game()).unwrap_err().to_string();
    assert!(said.contains("cannot reach geometry") && said.contains("token"), "{said}");
}

#[test]
fn one_client_cannot_use_anothers_level_and_tokens_rotate_without_a_restart() {
    let (secrets, mut security) = (Secrets::new(), Security::default());
    security.token_file = secrets.write("tokens", "one\ntwo\n");
    let server = Host::default().with_security(security).serve(LOCAL).unwrap();
    let play_as = |token: &str, uploads: bool| {
        let mut setup = smallest_game();
        setup.security.token = Some(token.into());
        if !uploads {
            setup.level = LevelData::named(setup.level.hashes().to_vec());
        }
        play(server.address(), setup)
    };
    assert_eq!((play_as("one", true), play_as("one", false)), (Ok(true), Ok(true)));
    assert!(
        matches!(play_as("two", false), Err(Error::NotOpened(cause)) if cause.contains("no level chunk"))
    );
    secrets.write("tokens", "three\n");
    eventually("the new token was taken", || play_as("three", true).is_ok());
    assert!(matches!(play_as("one", true), Err(Error::Denied(_))));
}

#[test]
#[allow(deprecated, reason = "as in the service")]
fn the_inspector_and_the_trace_switch_want_an_operators_token_and_not_a_games() {
    let _ = rustls::crypto::ring::default_provider().install_default();
    let secrets = Secrets::new();
    let mut security = secrets.service("game");
    security.operator_token_file = secrets.write("operator", "operator");
    let inspector =
        Inspector::start(LOCAL, security.inspector_gate(LOCAL).unwrap(), Default::default())
            .unwrap();
    let server = Host::default().with_security(security).serve(LOCAL).unwrap();
    let admin = server.serve_admin(LOCAL).unwrap();

    let authority = reqwest::Certificate::from_pem(secrets.read("ours.ca").as_bytes()).unwrap();
    let client = reqwest::blocking::Client::builder()
        .no_proxy()
        .tls_certs_only([authority])
        .build()
        .unwrap();
    let code =
        |request: reqwest::blocking::RequestBuilder| request.send().unwrap().status().as_u16();
    let page = || client.get(format!("https://localhost:{}/matches", inspector.address().port()));
    let codes = [
        page(),
        page().bearer_auth("game"),
        page().bearer_auth("operator"),
        page().basic_auth("me", Some("operator")),
    ];
    assert_eq!(codes.map(code), [401, 401, 200, 200]);
    let switch = || client.put(format!("http://{}/trace?match=m", admin.address()));
    // 409 says that this process exports no traces.
    assert_eq!(
        [
            switch(),
            switch().bearer_auth("operator"),
            client.get(format!("http://{}/readyz", admin.address()))
        ]
        .map(code),
        [401, 409, 200]
    );
    server.drain(std::time::Duration::from_secs(5));
    assert_eq!(
        ["readyz", "livez"]
            .map(|probe| code(client.get(format!("http://{}/{probe}", admin.address())))),
        [503, 200]
    );
}
