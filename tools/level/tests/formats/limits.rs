//! Files that ask for too much.

use std::time::{Duration, Instant};

use hindbrain_level::*;
use serde_json::json;

use crate::fixtures::bsp::{Bsp, SOLID, prism_planes};
use crate::fixtures::gltf::{glb, square};
use crate::fixtures::{FLOOR, assert_refused, saved, zipped};

/// A refusal takes under a second. The rest is slack for a busy machine.
const PROMPTLY: Duration = Duration::from_secs(5);

#[track_caller]
fn assert_promptly_refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let (_folder, path) = saved(name, bytes);
    let start = Instant::now();
    assert_refused(read(&path, &ReadOptions::default()), &[name, "limit", words]);
    assert!(start.elapsed() < PROMPTLY, "took {:?}", start.elapsed());
}

#[test]
fn an_oversized_file_is_refused_unread() {
    for name in ["a.obj", "a.glb", "a.bsp", "a.pk3"] {
        let (_folder, path) = saved(name, "");
        std::fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
        assert_refused(read(&path, &ReadOptions::default()), &["513 MiB", "512 MiB"]);
    }
}

#[test]
fn an_obj_with_too_many_triangles_or_corners_is_refused() {
    let faces = "f 1 2 3 4\n".repeat(MAX_TRIANGLES / 2);
    assert_promptly_refused("a.obj", format!("{FLOOR}{faces}"), "triangles");
    let corners = " 1".repeat(MAX_FACE_CORNERS + 1);
    assert_promptly_refused("a.obj", format!("{FLOOR}f{corners}"), "line 6");
    let large_faces = format!("f{}\n", " 1".repeat(MAX_FACE_CORNERS)).repeat(100);
    assert_promptly_refused("a.obj", format!("{FLOOR}{large_faces}"), "very many corners");
}

#[test]
fn a_level_that_is_too_wide_too_tall_or_too_far_is_refused() {
    assert_promptly_refused("a.obj", FLOOR.replace("10", "4097"), "4096 m across");
    assert_promptly_refused("a.obj", FLOOR.replace("v 0 0 0", "v 0 2001 0"), "2000 m tall");
    assert_promptly_refused("a.obj", "v 0 2e5 0\nv 9 2e5 0\nv 0 2e5 9\nf 1 2 3", "100 km");
    let many = FLOOR.replace("10", "9000") + &"f 1 2 3\n".repeat(300_000);
    assert_promptly_refused("a.obj", many, "--scale 0.01");
    let far_spawn = Bsp::floor().entity("info_player_start", "origin=9e9 0 0");
    assert_promptly_refused("a.bsp", far_spawn.bytes(), "100 km");
}

#[test]
fn gltf_instances_are_counted_before_they_are_made() {
    let mut document = square();
    document["accessors"][2]["count"] = u64::MAX.into();
    document["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}});
    assert_promptly_refused("a.glb", glb(&document), "triangles");
}

#[test]
fn a_gltf_of_countless_empty_nodes_is_refused() {
    let nodes = "{},".repeat(MAX_GLTF_OBJECTS);
    assert_promptly_refused("a.gltf", format!("{{\"nodes\": [{nodes}{{}}]}}"), "objects");
}

#[test]
fn a_zipped_map_may_not_unpack_past_the_limit_or_its_declared_size() {
    let declaring = |size: u32| {
        let mut pk3 = zipped(&[("maps/a.bsp", &Bsp::floor().bytes())]);
        let directory = pk3.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        pk3[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        pk3
    };
    assert_promptly_refused("a.pk3", declaring(3 << 30), "3072 MiB");
    assert_refused(crate::fixtures::read("a.pk3", declaring(200)), &["unzipped"]);
}

#[test]
fn brushes_with_very_many_sides_are_refused() {
    let one = Bsp::empty().brush(SOLID, &prism_planes(5000, 999.0));
    assert_promptly_refused("a.bsp", one.bytes(), "1024 sides");
    let many = (0..100).fold(Bsp::empty(), |map, _| map.brush(SOLID, &prism_planes(1000, 999.0)));
    assert_promptly_refused("a.bsp", many.bytes(), "fewer sides");
}

#[test]
fn patch_triangles_are_counted_before_they_are_made() {
    let crumpled: Vec<_> = (0..99 * 99).map(|at| [0.0, 0.0, (at % 2) as f32 * 30_000.0]).collect();
    assert_promptly_refused("a.bsp", Bsp::empty().patch(SOLID, 99, &crumpled).bytes(), "triangles");
}
