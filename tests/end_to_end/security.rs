//! TLS, certificates and tokens.

use std::{
    fs,
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    path::PathBuf,
};

use hindbrain_host::{Host, Security};
use hindbrain_inspector::Inspector;
use hindbrain_sdk::{Error, LevelData, Match, Setup};
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    SanType, date_time_ymd,
};

use crate::support::{LOCAL, eventually, face_off, hindbrain, smallest_game};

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

/// The status of a plain HTTP request to a loopback port.
fn status_of(address: SocketAddr, method_and_path: &str, headers: &str) -> u16 {
    let (mut socket, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
    write!(socket, "{method_and_path} HTTP/1.0\r\n{headers}\r\n").unwrap();
    socket.read_to_string(&mut reply).unwrap();
    reply.split(' ').nth(1).unwrap().parse().unwrap()
}

#[test]
fn a_token_file_that_is_emptied_spoilt_or_removed_admits_nobody() {
    for edit in [Some("# secret\n"), Some(""), Some("// secret\n"), None] {
        let (secrets, mut security) = (Secrets::new(), Security::default());
        security.token_file = secrets.write("tokens", "secret\n");
        security.operator_token_file = secrets.path("tokens");
        let gate = security.inspector_gate(LOCAL).unwrap();
        let inspector = Inspector::start(LOCAL, gate, Default::default()).unwrap();
        let server = Host::default().with_security(security).serve(LOCAL).unwrap();
        let admin = server.serve_admin(LOCAL).unwrap();
        let refusals = || {
            let (mut setup, header) = (smallest_game(), "Authorization: Bearer secret\r\n");
            setup.security.token = Some("secret".into());
            [
                matches!(play(server.address(), setup), Err(Error::Denied(_))),
                status_of(inspector.address(), "GET /matches", header) == 401,
                status_of(admin.address(), "PUT /trace?match=m", header) == 401,
            ]
        };
        assert_eq!(refusals(), [false; 3]);
        match edit {
            Some(text) => drop(secrets.write("tokens", text)),
            None => fs::remove_file(secrets.path("tokens").unwrap()).unwrap(),
        }
        eventually("the token was refused", || refusals() == [true; 3]);
        secrets.write("tokens", "secret\n");
        eventually("the token was taken again", || refusals() == [false; 3]);
    }
}

#[test]
fn an_emptied_file_of_authorities_or_peer_tokens_counts_for_nothing() {
    let secrets = Secrets::new();
    let host = |security| Host::default().with_security(security);
    let geometry = host(secrets.service("peer")).serve_geometry(LOCAL).unwrap();
    let geometry_at = geometry.address().to_string();
    let brain = host(secrets.service("peer")).serve_brain(LOCAL, &geometry_at).unwrap();
    let mut security = secrets.service("game");
    security.client_ca = secrets.write("client-ca", &secrets.read("ours.ca"));
    security.peer_ca = secrets.write("peer-ca", &secrets.read("ours.ca"));
    security.peer_token_file = secrets.write("peer-token", "peer");
    let world =
        host(security).serve_world(LOCAL, &brain.address().to_string(), &geometry_at).unwrap();
    for file in ["client-ca", "peer-ca", "peer-token"] {
        eventually("a match was played", || play(world.address(), secrets.game()).is_ok());
        let whole = secrets.read(file);
        secrets.write(file, "");
        eventually(file, || play(world.address(), secrets.game()).is_err());
        secrets.write(file, &whole);
    }
}

#[test]
fn a_certificate_that_is_half_replaced_leaves_the_last_pair_in_force() {
    let secrets = Secrets::new();
    let server = Host::default().with_security(secrets.service("game")).serve(LOCAL).unwrap();
    let (game, mut trusts_theirs) = (secrets.game(), secrets.game());
    trusts_theirs.security.ca_pem = Some(secrets.read("theirs.ca"));
    secrets.write("ours.crt", &secrets.read("theirs.crt"));
    std::thread::sleep(std::time::Duration::from_millis(2100));
    assert_eq!(play(server.address(), game), Ok(true));
    secrets.write("ours.key", &secrets.read("theirs.key"));
    eventually("the new pair was served", || play(server.address(), trusts_theirs.clone()).is_ok());
}

#[test]
fn the_admin_port_on_loopback_refuses_a_foreign_host() {
    let server = Host::default().serve(LOCAL).unwrap();
    let admin = server.serve_admin(LOCAL).unwrap();
    // 409 says that this process exports no traces.
    for (request, usual) in [
        ("GET /metrics", 200),
        ("GET /livez", 200),
        ("GET /readyz", 200),
        ("PUT /trace?match=m", 409),
    ] {
        let ask = |host| status_of(admin.address(), request, &format!("Host: {host}\r\n"));
        assert_eq!(["127.0.0.1:8420", "LOCALHOST", "[::1]:8420"].map(ask), [usual; 3]);
        assert_eq!(["page.example:8420", "localhost.page.example"].map(ask), [403; 2]);
    }
}

#[test]
fn a_certificate_that_clients_would_refuse_is_named_at_start() {
    let secrets = Secrets::new();
    let refusal = |spoil: fn(&mut CertificateParams), flags: &[&str]| {
        let mut about = CertificateParams::new(["localhost".to_owned()]).unwrap();
        spoil(&mut about);
        let key = KeyPair::generate().unwrap();
        let files = [
            secrets.write("cert.pem", &about.self_signed(&key).unwrap().pem()).unwrap(),
            secrets.write("key.pem", &key.serialize_pem()).unwrap(),
        ];
        let [certificate, key] = files.each_ref().map(|file| file.to_str().unwrap());
        let serve = ["serve", "--listen=127.0.0.1:0", "--tls-cert", certificate, "--tls-key", key];
        let output = hindbrain(&[&serve, flags].concat());
        (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
    };
    for flags in [&["--check"][..], &[]] {
        let said =
            refusal(|it| it.is_ca = IsCa::Ca(BasicConstraints::Unconstrained), flags).unwrap();
        assert!(said.contains("cert.pem") && said.contains("CA:TRUE"), "{said}");
    }
    let check = |spoil| refusal(spoil, &["--check"]);
    assert!(check(|it| it.subject_alt_names.clear()).unwrap().contains("names no host"));
    assert!(check(|it| it.not_after = date_time_ymd(2001, 1, 1)).unwrap().contains("expired"));
    let for_clients =
        check(|it| it.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth]);
    assert!(for_clients.unwrap().contains("serverAuth"));
    assert_eq!(check(|it| it.subject_alt_names = vec![SanType::IpAddress(LOCAL.ip())]), None);
    assert_eq!(check(|it| it.not_before = date_time_ymd(3000, 1, 1)), None);
}

#[test]
fn a_game_whose_own_certificate_is_an_authoritys_is_told_so() {
    let (secrets, key) = (Secrets::new(), KeyPair::generate().unwrap());
    let mut about = CertificateParams::default();
    about.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let certificate = about.self_signed(&key).unwrap().pem();
    let (mut security, mut game) = (secrets.service("game"), secrets.game());
    security.client_ca = secrets.write("game.crt", &certificate);
    game.security.identity_pem = Some((certificate, key.serialize_pem()));
    let server = Host::default().with_security(security).serve(LOCAL).unwrap();
    // The closing of the socket may overtake the alert.
    eventually("the game was told", || {
        let said = play(server.address(), game.clone()).unwrap_err().to_string();
        said.contains("the game's own certificate") && said.contains("CA:FALSE")
    });
}

#[test]
#[cfg(unix)]
fn the_recipe_that_comes_with_that_refusal_works() {
    let (secrets, mut security) = (Secrets::new(), Security::default());
    let run = |line: &str| {
        let mut words = line.split_whitespace();
        let mut command = std::process::Command::new(words.next().unwrap());
        assert!(command.args(words).current_dir(&secrets.0).output().unwrap().status.success());
    };
    run(
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost",
    );
    (security.tls_cert, security.tls_key) = (secrets.path("cert.pem"), secrets.path("key.pem"));
    let host = Host::default().with_security(security);
    run(host.check(LOCAL).unwrap_err().to_string().lines().last().unwrap());

    let (server, mut setup) = (host.serve(LOCAL).unwrap(), smallest_game());
    setup.security.ca_pem = Some(secrets.read("cert.pem"));
    assert_eq!(play(format!("localhost:{}", server.address().port()), setup), Ok(true));
}
