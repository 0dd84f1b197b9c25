//! The commands, their JSON keys and their exit codes.

use std::fs;

use tempfile::TempDir;

use crate::support::{hindbrain, json};

/// Two floors 8 m apart, the second a metre lower.
const PLATFORMS: &str = "v 0 0 0\nv 20 0 0\nv 20 0 20\nv 0 0 20\nf 1 2 3 4\nv 28 -1 0\nv 38 -1 0\nv 38 -1 9\nv 28 -1 9\nf 5 6 7 8\n";

fn file(folder: &TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

fn assert_refused(arguments: &[&str], cause: &str) {
    let output = hindbrain(arguments);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && said.contains(cause) && output.stdout.is_empty(),
        "{arguments:?}: {said}"
    );
}

#[test]
fn the_demos_bots_fight_travel_and_are_not_stuck() {
    let report = json(&["demo", "--bots", "16", "--seconds", "60"]);
    let number = |key: &str| report[key].as_f64().unwrap();
    assert_eq!((number("ticks"), number("bots")), (1200.0, 16.0));
    assert!(
        number("shots") > number("hits")
            && number("hits") > number("kills")
            && number("kills") >= 20.0,
        "{report}"
    );
    assert!(
        number("metres_per_bot_minute") > 100.0 && number("stuck_fraction") < 0.005,
        "{report}"
    );
}

#[test]
fn with_no_spawn_points_the_demo_uses_the_largest_island() {
    let folder = TempDir::new().unwrap();
    let report =
        json(&["demo", "--level", &file(&folder, "TWO.OBJ", PLATFORMS), "--seconds", "20"]);
    assert!(report["kills"].as_u64().unwrap() > 3, "{report}");
}

#[test]
fn a_level_or_profile_that_cannot_be_used_is_refused_with_the_cause() {
    let folder = TempDir::new().unwrap();
    assert_refused(&["demo", "--level", "nowhere.obj"], "nowhere.obj");
    assert_refused(&["demo", "--level", &file(&folder, "empty.obj", "")], "empty");
    assert_refused(
        &["demo", "--level", &file(&folder, "nan.obj", &PLATFORMS.replace("38 -1 9", "38 nan 9"))],
        "finite",
    );
    assert_refused(
        &["demo", "--level", &file(&folder, "side.obj", PLATFORMS), "--axes", "quake"],
        "--axes",
    );
    assert_refused(&["demo", "--profile", "ace"], "unknown profile \"ace\"");
    assert_refused(
        &["demo", "--profile", &file(&folder, "ace.toml", "strafe = 1\nreacton_s = 1\n")],
        "2",
    );
    assert_refused(&["demo", "--seconds", "nan"], "must be a number");
}

#[test]
fn inspect_counts_what_is_connected_says_what_is_not_and_draws_it() {
    let folder = TempDir::new().unwrap();
    let (level, spawns) = (
        file(&folder, "two.obj", PLATFORMS),
        file(&folder, "spawns.txt", "2 0 2\n9 1 9\n33 -1 4\n24 0 4\n"),
    );
    let picture = folder.path().join("plan.png");
    let report = json(&[
        "level",
        "inspect",
        &level,
        "--spawns",
        &spawns,
        "--picture",
        picture.to_str().unwrap(),
    ]);
    let counts = ["triangles", "islands", "links", "spawns", "spawns_connected"]
        .map(|key| report[key].as_u64().unwrap());
    assert_eq!(counts, [4, 2, 0, 4, 2]);
    let warnings = report["warnings"].to_string();
    assert!(
        warnings.contains("(33.0, -1.0, 4.0)") && warnings.contains("(24.0, 0.0, 4.0)"),
        "{warnings}"
    );
    assert!(tiny_skia::Pixmap::load_png(picture).unwrap().width() > 1000);
}

#[test]
fn a_bake_is_read_back_from_disk_and_a_damaged_one_is_made_again() {
    let folder = TempDir::new().unwrap();
    let level =
        file(&folder, "wide.obj", "v 0 0 0\nv 150 0 0\nv 150 0 150\nv 0 0 150\nf 1 2 3 4\n");
    let cache = folder.path().join("cache");
    let inspect = || {
        let report = json(&["level", "inspect", &level, "--cache-dir", cache.to_str().unwrap()]);
        (report["cached"].as_bool().unwrap(), report["polygons"].as_u64().unwrap())
    };
    let (_, polygons) = inspect();
    assert_eq!(inspect(), (true, polygons));
    fs::write(fs::read_dir(&cache).unwrap().next().unwrap().unwrap().path(), [7; 99]).unwrap();
    assert_eq!(inspect(), (false, polygons));
}

#[test]
fn a_scenario_exits_with_0_1_or_2_and_its_trace_is_only_json() {
    let folder = TempDir::new().unwrap();
    let scenario = |weapon: &str, state: &str| {
        let text = format!(
            r#"seconds = 1
            level.boxes = [{{ min = [-5, -1, -5], max = [5, 0, 5] }}]
            actor = [{{ name = "guard", team = "red", profile = "perfect", at = [0, 0, 0], weapons = ["{weapon}"] }}]
            expect = [{{ actor = "guard", always = {{ state = "{state}" }} }}]"#
        );
        file(&folder, &format!("{weapon}-{state}.toml"), &text)
    };
    assert_eq!(hindbrain(&["scenario", &scenario("pistol", "idle")]).status.code(), Some(0));
    assert_refused(&["scenario", &scenario("banana", "idle")], "banana");
    let failing = hindbrain(&["scenario", &scenario("pistol", "engage"), "--trace"]);
    assert_eq!(failing.status.code(), Some(1));
    let lines: Vec<serde_json::Value> = String::from_utf8(failing.stdout)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!((lines[0]["t"].as_f64(), lines[0]["state"].as_str()), (Some(0.0), Some("idle")));
}

#[test]
fn bench_reports_every_figure_for_bots_that_are_fighting() {
    for split in [&[][..], &["--split"]] {
        let report =
            json(&[&["bench", "--matches", "2", "--bots", "8", "--seconds", "1"], split].concat());
        assert_eq!(report["bots"], 16);
        for key in [
            "cpu_us_per_bot_tick",
            "floor_us_per_bot_tick",
            "bytes_per_tick",
            "p50_ms",
            "p99_ms",
            "rss_mb",
            "shots",
            "firing_fraction",
        ] {
            assert!(report[key].as_f64().unwrap() > 0.0, "{key} in {report}");
        }
        assert!(report["missed_fraction"].is_number());
    }
}

#[test]
fn completions_offer_the_commands_and_flags_that_help_does() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = String::from_utf8(hindbrain(&["completions", shell]).stdout).unwrap();
        assert!(
            script.contains("inspect") && script.contains("max-bots") && !script.contains("tape")
        );
    }
}
