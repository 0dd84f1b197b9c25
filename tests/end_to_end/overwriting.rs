//! No command replaces or deletes a user's file.

use std::{
    fs::{self, File},
    path::Path,
    process::{Command, Output},
    time::{Duration, SystemTime},
};

use hindbrain_files::{NamedPath, check_outputs};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const FLOOR: &str = "v 0 0 0\nv 20 0 0\nv 20 0 20\nv 0 0 20\nf 1 2 3 4\n";
const GLTF: &str = r#"{"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "yard%20data.bin", "byteLength": 36}], "images": [{"uri": "yard.png"}]}"#;
const SCENARIO: &str = r#"seconds = 1
level.file = "yard.gltf"
[[actor]]
name = "guard"
team = "red"
at = [3, 0, 3]
profile = "ace.toml"
script = [{ t = 0.5, profile = "later.toml" }]
"#;

fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    let corners = [0.0, 0.0, 0.0, 0.0, 0.0, 20.0, 20.0, 0.0, 0.0].map(f32::to_le_bytes);
    fs::write(folder.path().join("yard data.bin"), corners.as_flattened()).unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    for (name, text) in [
        ("yard.obj", FLOOR),
        ("yard.gltf", GLTF),
        ("yard.png", "a texture"),
        ("spawns.txt", "3 0 3\n9 0 9\n"),
        ("ace.toml", "reaction_s = 0.2"),
        ("later.toml", "reaction_s = 0.4"),
        ("fight.toml", SCENARIO),
        ("broken.toml", "level.file = 'yard.obj'\nseconds = "),
        ("tokens.txt", "a-secret-of-some-length\n"),
        ("serve.toml", "token_file = 'tokens.txt'"),
        ("itself.toml", "record = 'itself.toml'"),
        ("key.pem", "a key"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn command(folder: &TempDir, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hindbrain"));
    command.args(line.split(' ')).current_dir(folder).env("HINDBRAIN_CACHE_DIR", "cache");
    command
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn assert_spared(folder: &TempDir, line: &str, output_path: &str, input: &str) {
    let before = fs::read(folder.path().join(input)).unwrap();
    let output = command(folder, line).arg(output_path).output().unwrap();
    assert_eq!(fs::read(folder.path().join(input)).ok(), Some(before), "{line} {output_path}");
    let (said, flag) = (said(&output), line.rsplit(' ').next().unwrap());
    let (first, second) = said.split_once("is the same file as").unwrap_or_default();
    assert!(
        output.status.code() == Some(2)
            && first.contains(flag)
            && first.contains(output_path)
            && second.contains(input),
        "{line} {output_path}: {said}"
    );
}

#[test]
fn no_output_replaces_an_input() {
    let folder = project();
    for (line, inputs) in [
        ("level inspect yard.obj --spawns spawns.txt --picture", &["yard.obj", "spawns.txt"][..]),
        ("level inspect yard.gltf --picture", &["yard.gltf", "yard data.bin", "yard.png"]),
        ("demo --seconds 1 --level yard.gltf --record", &["yard.gltf", "yard data.bin"]),
        ("demo --seconds 1 --split --profile ace.toml --record", &["ace.toml"]),
        ("demo --seconds 1 --operator-token-file tokens.txt --record", &["tokens.txt"]),
        (
            "scenario fight.toml --record",
            &["fight.toml", "yard.gltf", "yard data.bin", "ace.toml", "later.toml"],
        ),
        ("scenario fight.toml broken.toml --record", &["broken.toml", "yard.obj"]),
        ("serve --check --config serve.toml --record", &["serve.toml", "tokens.txt"]),
        ("serve --check --tls-key key.pem --record", &["key.pem"]),
    ] {
        for input in inputs {
            assert_spared(&folder, line, input, input);
        }
    }
    let output = command(&folder, "serve --check --config itself.toml").output().unwrap();
    assert!(said(&output).contains("is the same file as --config"), "{}", said(&output));
}

#[test]
#[cfg(unix)]
fn an_input_is_known_by_any_path_or_link() {
    let folder = project();
    let path = |name: &str| folder.path().join(name);
    std::os::unix::fs::symlink("yard.obj", path("soft.png")).unwrap();
    std::os::unix::fs::symlink("..", path("sub/up")).unwrap();
    fs::hard_link(path("yard.obj"), path("hard.png")).unwrap();
    let whole = path("yard.obj");
    for spelling in [
        "./yard.obj",
        "sub/../yard.obj",
        "sub/up/yard.obj",
        "soft.png",
        "hard.png",
        whole.to_str().unwrap(),
    ] {
        assert_spared(&folder, "level inspect yard.obj --picture", spelling, "yard.obj");
    }
}

#[test]
fn an_output_that_is_no_input_is_written_again_and_again() {
    let folder = project();
    for line in ["level inspect yard.gltf --picture plan.png", "scenario fight.toml --record guard"]
    {
        for _ in 0..2 {
            let output = command(&folder, line).output().unwrap();
            assert!(output.status.success(), "{line}: {}", said(&output));
        }
    }
    assert!(tiny_skia::Pixmap::load_png(folder.path().join("plan.png")).is_ok());
}

#[test]
fn a_picture_replaces_no_other_kind_of_file() {
    let folder = project();
    let draw = |name| command(&folder, "level inspect yard.obj --picture").arg(name).output();
    for name in ["fight.toml", "yard.png"] {
        let before = fs::read(folder.path().join(name)).unwrap();
        let output = draw(name).unwrap();
        assert!(output.status.code() == Some(2) && said(&output).contains("not a PNG"));
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), before);
    }
    File::create(folder.path().join("empty")).unwrap();
    assert!(draw("empty").unwrap().status.success());
}

#[test]
fn two_outputs_may_not_be_one_file() {
    let folder = project();
    let report = File::create(folder.path().join("out")).unwrap();
    let mut inspect = command(&folder, "level inspect yard.obj --json --picture out");
    let output = inspect.stdout(report).output().unwrap();
    assert!(said(&output).contains("same file as standard output"), "{}", said(&output));

    let named = |role, name| NamedPath::new(role, folder.path().join(name));
    assert!(check_outputs(&[named("--a", "new"), named("--b", "sub/new")], []).is_ok());
    assert!(check_outputs(&[named("--a", "new"), named("--b", "sub/../new")], []).is_err());
}

/// Bakes a floor that is wide enough to be worth keeping, and says whether it was cached.
fn bake(folder: &TempDir, width_m: u32) -> bool {
    fs::write(folder.path().join("wide.obj"), FLOOR.replace("20", &width_m.to_string())).unwrap();
    let output = command(folder, "level inspect wide.obj --json").output().unwrap();
    serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["cached"] == true
}

fn only_file_in(folder: &Path) -> std::path::PathBuf {
    fs::read_dir(folder).unwrap().next().unwrap().unwrap().path()
}

#[test]
fn a_full_cache_evicts_only_bakes() {
    const GIB: u64 = 1 << 30;
    let folder = TempDir::new().unwrap();
    let cache = folder.path().join("cache");
    bake(&folder, 150);
    let recent = only_file_in(&cache);
    let whole = fs::read(&recent).unwrap();
    let add = |stem: &str, bytes: &[u8], length: Option<u64>, days_old: u64| {
        let path = cache.join(format!("{stem}.navmesh"));
        fs::write(&path, bytes).unwrap();
        let file = File::options().write(true).open(&path).unwrap();
        // Sparse, so it takes no room.
        file.set_len(length.unwrap_or(bytes.len() as u64)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(86_400 * days_old)).unwrap();
        path
    };
    let unsigned = [&Sha256::digest(b"polygons")[..], b"polygons"].concat();
    let kept = [
        recent,
        add("huge", b"a user's", Some(2 * GIB), 1),
        add("renamed", &whole, None, 9),
        add(&"c".repeat(64), &[7; 99], None, 9),
    ];
    let evicted =
        [add(&"a".repeat(64), &whole, Some(GIB), 2), add(&"b".repeat(64), &unsigned, None, 3)];
    bake(&folder, 151);
    assert_eq!(kept.map(|path| path.exists()), [true; 4]);
    assert_eq!(evicted.map(|path| path.exists()), [false; 2]);
    assert!(bake(&folder, 151));
}

#[test]
fn a_bake_replaces_a_damaged_bake_and_nothing_else() {
    let folder = TempDir::new().unwrap();
    bake(&folder, 150);
    let path = only_file_in(&folder.path().join("cache"));
    File::options().write(true).open(&path).unwrap().set_len(60).unwrap();
    assert_eq!([bake(&folder, 150), bake(&folder, 150)], [false, true]);
    fs::write(&path, "a user's").unwrap();
    assert!(!bake(&folder, 150));
    assert_eq!(fs::read(&path).unwrap(), b"a user's");
}
