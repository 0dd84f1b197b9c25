//! What users stored with each release still opens whole. Never change the files in tests/stored.

use std::{fs, path::Path};

use hindbrain_proto::recording::v1::record::Event;
use hindbrain_recording::Reader;

use hindbrain_sdk::{Match, pb};

use crate::support::{entity, face_off, hindbrain, planting, smallest_game};

/// The file of this name from every release that has one.
fn stored(name: &str) -> Vec<String> {
    let releases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored"));
    let path = |release: fs::DirEntry| release.path().join(name).to_str().unwrap().to_owned();
    let paths: Vec<_> =
        releases.unwrap().flatten().map(path).filter(|it| Path::new(it).exists()).collect();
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

/// For a new release: `cargo test --workspace -- --ignored store_a_saved_match`.
#[test]
#[ignore = "it writes a file"]
fn store_a_saved_match() {
    let mut setup = smallest_game();
    setup.declarations.orders.push(planting(1, 0.0, 2.0));
    let mut game = Match::open_embedded(&Default::default(), setup).unwrap();
    (0..20).for_each(|number| drop(game.step_blocking(face_off(number)).unwrap()));
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/stored/",
        env!("CARGO_PKG_VERSION"),
        "/match.saved"
    );
    std::io::Write::write_all(
        &mut fs::File::create_new(path).unwrap(),
        &game.save_blocking().unwrap(),
    )
    .unwrap();
}

#[test]
fn a_stored_saved_match_has_its_order_its_progress_and_its_memory() {
    for path in stored("match.saved") {
        let mut setup = smallest_game();
        setup.saved = Some(fs::read(path).unwrap());
        let mut game = Match::open_embedded(&Default::default(), setup).unwrap();
        let hidden = pb::Tick {
            entities: vec![entity(1, [0.0; 3]), entity(2, [0.0, -20.0, -8.0])],
            ..face_off(20)
        };
        let intent = game.step_blocking(hidden).unwrap().intents.remove(0);
        assert!((0.3..0.6).contains(&intent.status.unwrap().order_progress), "{intent:?}");
        assert_eq!(intent.fire.unwrap().target, Some(2));
    }
}
