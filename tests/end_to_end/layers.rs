//! The folders are layers, and no crate depends on one above it.

use std::{fs, path::Path};

/// From the top down.
const LAYERS: [&str; 6] = ["games", "tools", "sdk", "services", "proto", "core"];
/// All that the pure crates may use from outside. None has a clock, I/O, async or protobuf.
const PURE: &str = "bytes fearless_simd glam libm parry3d petgraph postcard rayon rerecast rmp-serde serde smallvec thiserror";

fn manifest(folder: &str) -> toml::Table {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join("Cargo.toml");
    fs::read_to_string(path).unwrap().parse().unwrap()
}

#[test]
fn no_import_runs_upwards_and_the_core_uses_only_pure_crates() {
    let root = manifest(".");
    let folder_of = |name: &str| root["workspace"]["dependencies"].get(name)?.get("path")?.as_str();
    let layer = |folder: &str| LAYERS.iter().position(|layer| folder.starts_with(layer)).unwrap();
    let names = root["workspace"]["dependencies"].as_table().unwrap().keys();
    let unlisted = ["games/openarena", "sdk/c", "sdk/conformance", "sdk/godot/core"];
    for folder in names.filter_map(|name| folder_of(name)).chain(unlisted) {
        for name in manifest(folder)["dependencies"].as_table().unwrap().keys() {
            let is_allowed = match folder_of(name) {
                Some(used) => layer(used) >= layer(folder),
                None => !folder.starts_with("core") || PURE.split(' ').any(|pure| pure == name),
            };
            assert!(is_allowed, "{folder} uses {name}");
        }
    }
}
