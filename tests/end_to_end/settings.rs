//! Configuring `serve`. Nothing here listens: `--check` stops before that.

use std::process::Command;

/// What `serve --check` objects to, if anything.
fn fault(file: &str, variables: &[(&str, &str)], flags: &[&str]) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("serve.toml"), file).unwrap();
    std::fs::write(folder.path().join("tokens.txt"), "secret\r\n").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_hindbrain"));
    command
        .args(["serve", "--check"])
        .args(flags)
        .env("HINDBRAIN_CONFIG", folder.path().join("serve.toml"))
        .envs(variables.iter().copied());
    let output = command.output().unwrap();
    (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
}

#[test]
fn listening_beyond_loopback_needs_authentication_or_leave() {
    let open = "listen = '192.0.2.1:7420'\n";
    assert!(fault(open, &[], &[]).unwrap().contains("--allow-unauthenticated"));
    assert_eq!(fault(open, &[("HINDBRAIN_ALLOW_UNAUTHENTICATED", "1")], &[]), None);
    assert_eq!(
        fault(&format!("\u{feff}{open}token_file = 'tokens.txt'\r\nwatch = true"), &[], &[]),
        None
    );
    assert!(
        fault("token_file = 'tokens.txt'\nwatch = '192.0.2.1:7440'", &[], &[])
            .unwrap()
            .contains("--operator-token-file")
    );
}

#[test]
fn a_flag_outranks_a_variable_which_outranks_the_file() {
    let (file, variable) = ("listen = '192.0.2.1:1'", [("HINDBRAIN_LISTEN", "192.0.2.2:1")]);
    assert!(fault(file, &variable, &[]).unwrap().contains("192.0.2.2"));
    assert!(fault(file, &variable, &["--", "world"]).unwrap().contains("192.0.2.2"));
    assert!(fault(file, &variable, &["--listen", "192.0.2.3:1"]).unwrap().contains("192.0.2.3"));
}

#[test]
fn a_variable_is_a_switch_where_the_key_is_and_is_named_when_wrong() {
    let exposed = "watch = '192.0.2.1:7440'";
    assert_eq!(fault(exposed, &[("HINDBRAIN_WATCH", "true")], &[]), None);
    assert_eq!(fault(exposed, &[("HINDBRAIN_WATCH", "False")], &[]), None);
    for (name, value) in [("HINDBRAIN_MAX_BOTS", "many"), ("HINDBRAIN_LOG_JSON", "perhaps")] {
        assert!(fault("", &[(name, value)], &[]).unwrap().contains(name));
    }
}

#[test]
fn each_fault_in_the_file_is_named() {
    assert_eq!(
        fault(
            "brain = ['a:1', 'b:2']\nmax_bots = 90\nidle_s = 1.5\nlog_json = false",
            &[],
            &["world"]
        ),
        None
    );
    for (file, cause) in [
        ("max_bot = 3", "unknown key \"max_bot\""),
        ("max_bots = -3", "`max_bots`"),
        ("brain = 'http://a:1'", "HOST:PORT"),
        ("log_json = 'yes'", "true or false"),
        ("threads = ", "line 1"),
        ("tls_cert = 'tokens.txt'", "--tls-key together"),
        ("tls_cert = 'tokens.txt'\ntls_key = 'tokens.txt'", "no unencrypted PEM key"),
        ("peer_ca = 'tokens.txt'\npeer_name = 'brain:7421'", "neither a host name"),
        ("token_file = 5", "in quotes"),
        ("token_file = 'absent.txt'", "absent.txt"),
    ] {
        let said = fault(file, &[], &["world"]).unwrap_or_default();
        assert!(said.contains(cause), "{file}: {said}");
    }
}
