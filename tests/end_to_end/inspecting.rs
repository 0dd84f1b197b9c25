//! `level inspect` shows what a game will get.

use std::fs;

use hindbrain_arena::shapes::add_box;
use hindbrain_level::{Bounds, Level, Mesh};
use hindbrain_sdk::{LevelData, Match, pb};
use prost::Message;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{hindbrain, json, service, smallest_game};

/// In centimetres: a yard with a door, and a terrace 90 high that has a spawn point.
fn terraced_yard() -> pb::LevelChunk {
    let mut mesh = Mesh::default();
    for (min, max) in
        [([0.0, -100.0, 0.0], [2000.0, 0.0, 900.0]), ([1500.0, 0.0, 0.0], [2000.0, 90.0, 900.0])]
    {
        add_box(&mut mesh, Bounds { min: min.into(), max: max.into() });
    }
    let spawns =
        [[200.0, 0.0, 200.0], [400.0, 0.0, 600.0], [1800.0, 90.0, 400.0]].map(Into::into).into();
    let door = Bounds { min: [800.0, 0.0, 0.0].into(), max: [820.0, 300.0, 900.0].into() };
    let doors = vec![hindbrain_level::Door::new(1, door, true)];
    let chunk = Level { meshes: vec![mesh], spawns, doors, ..Level::default() }.to_chunk();
    pb::LevelChunk {
        space: Some(pb::Space { metres_per_unit: Some(0.01), ..Default::default() }),
        ..chunk
    }
}

fn inspect(flags: &[&str]) -> Value {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("yard.binpb");
    fs::write(&path, terraced_yard().encode_to_vec()).unwrap();
    json(&[&["level", "inspect", path.to_str().unwrap()], flags].concat())
}

#[test]
fn an_encoded_chunk_is_baked_for_the_body_that_is_given_in_its_units() {
    let connected = |flags: &[&str]| inspect(flags)["spawns_connected"].as_u64().unwrap();
    assert_eq!(connected(&[]), 3);
    assert_eq!(connected(&["--jump-height", "0"]), 2);
    assert_eq!(connected(&["--jump-height", "0", "--step-height", "90", "--height", "200"]), 3);
    assert_eq!(connected(&["--jump-height", "50", "--double-jump-height", "60"]), 3);
    let report = inspect(&["--radius", "30", "--gravity", "980", "--body-sizes", "3"]);
    assert!(report["doors"] == 1 && report["ground_flaws"] == Value::Array(Vec::new()), "{report}");
}

#[test]
fn a_match_opens_with_the_warnings_that_inspect_gives() {
    let mut setup = smallest_game();
    let body = pb::Body { jump_height: Some(0.0), ..Default::default() };
    let nature = Some(pb::entity_kind::Nature::Body(body));
    setup.declarations.kinds.push(pb::EntityKind { nature, ..Default::default() });
    setup.level = LevelData::new(terraced_yard());
    let game = Match::open_blocking(&service(), setup).unwrap();
    let [notice] = &game.service().unwrap().notices[..] else { panic!("one notice") };
    let fault = notice.text.strip_prefix("for bodies of kind 0, ").unwrap();
    assert!(fault.contains("no way back"), "{fault}");
    assert_eq!(
        inspect(&["--jump-height", "0"])["warnings"],
        serde_json::json!([format!("at (1800.0, 90.0, 400.0), {fault}")])
    );
}

#[test]
fn a_recording_is_baked_for_its_own_bot() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("match.hbrec");
    let scenario = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/scenarios/ground/a_double_jump_clears_a_wall_and_a_gap.toml"
    );
    assert!(
        hindbrain(&["scenario", scenario, "--record", path.to_str().unwrap()]).status.success()
    );
    let jumps = |flags: &[&str]| {
        json(&[&["level", "inspect", path.to_str().unwrap()], flags].concat())["links_by_kind"]["jump"].as_u64()
    };
    assert!(jumps(&[]) > jumps(&["--double-jump-height", "0"]));
}

#[test]
fn a_bad_body_or_chunk_is_refused_with_its_cause() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("yard.binpb");
    for (bytes, flag, words) in [
        (terraced_yard().encode_to_vec(), "--radius=0.4", "radius"),
        (terraced_yard().encode_to_vec(), "--scale=2", "leave out --axes and --scale"),
        (b"v 0 0 0".to_vec(), "--radius=1", "not an encoded LevelChunk"),
    ] {
        fs::write(&path, bytes).unwrap();
        let output = hindbrain(&["level", "inspect", path.to_str().unwrap(), flag]);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && said.contains(words), "{said}");
    }
}
