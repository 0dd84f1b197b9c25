//! What users stored with each release still opens whole. Never change the files in tests/stored.

use std::{fs, path::Path};

use hindbrain_proto::recording::v1::record::Event;
use hindbrain_recording::Reader;

use crate::support::hindbrain;

/// The file of this name from every release.
fn stored(name: &str) -> Vec<String> {
    let releases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored"));
    let path = |release: fs::DirEntry| release.path().join(name).to_str().unwrap().to_owned();
    let paths: Vec<_> = releases.unwrap().flatten().map(path).collect();
    assert!(!paths.is_empty());
    paths
}

fn succeeds(arguments: &[&str]) -> String {
    let output = hindbrain(arguments);
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{text}");
    text
}

#[test]
fn a_stored_recording_is_read_to_its_end_and_explained() {
    for path in stored("match.hbrec") {
        let mut reader = Reader::open(path.as_ref()).unwrap();
        let events = reader.by_ref().map(|record| record.unwrap().event);
        let ticks = events.filter(|event| matches!(event, Some(Event::Answered(_)))).count();
        assert_eq!((ticks, reader.is_cut_short()), (81, false));
        // A later mind may decide otherwise, which is 1. An unusable file is 2.
        assert!(matches!(hindbrain(&["replay", &path]).status.code(), Some(0 | 1)));
        assert!(succeeds(&["explain", &path, "--bot", "guard"]).contains("player"));
    }
}

#[test]
fn a_stored_scenario_still_passes() {
    for path in stored("scenario.toml") {
        assert!(succeeds(&["scenario", &path]).starts_with("ok "));
    }
}

#[test]
fn a_stored_profile_is_accepted() {
    for path in stored("profile.toml") {
        assert!(succeeds(&["demo", "--seconds", "1", "--profile", &path]).contains("bots for 1 s"));
    }
}
