//! glTF and GLB files.

use base64::Engine;
use glam::Vec3;
use hindbrain_level::{Level, ReadOptions, Surface};
use serde_json::{Value, json};

use crate::fixtures::gltf::{glb, glb_with, square, square_buffer};
use crate::fixtures::{area, assert_near, assert_refused, bounds, read, saved};

fn level(document: &Value) -> Level {
    read("a.glb", glb(document)).expect("a sound file")
}

#[test]
fn a_buffer_may_be_a_chunk_a_data_uri_or_a_file() {
    let mut document = square();
    let expected = level(&document);
    assert_eq!(area(&expected), 100.0);

    let data = base64::engine::general_purpose::STANDARD.encode(square_buffer());
    document["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
    assert_eq!(read("A.GLTF", format!("\u{feff}{document:#}")).unwrap(), expected);

    document["buffers"][0]["uri"] = "my%20yard.bin".into();
    let (folder, path) = saved("a.gltf", document.to_string());
    let read_it = || hindbrain_level::read(&path, &ReadOptions::default());
    assert_refused(read_it(), &["a.gltf", "my%20yard.bin"]);
    std::fs::write(folder.path().join("my yard.bin"), square_buffer()).unwrap();
    assert_eq!(read_it().unwrap(), expected);
}

#[test]
fn each_node_places_its_mesh_within_its_parent() {
    let mut document = square();
    let half = 0.5_f32.sqrt();
    document["nodes"] = json!([
        {"translation": [100, 0, 0], "rotation": [0, half, 0, half], "children": [1, 2]},
        {"mesh": 0, "scale": [2, 1, 1]},
        {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,3,0,1]},
        {"mesh": 0, "name": "in no scene"},
    ]);
    let level = level(&document);
    assert_eq!(level.triangle_count(), 4);
    assert_near(level.bounds().unwrap().min, Vec3::new(100.0, 0.0, -20.0));
    assert_near(level.bounds().unwrap().max, Vec3::new(110.0, 3.0, 0.0));
}

#[test]
fn gpu_instances_are_each_placed() {
    let mut document = square();
    document["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let level = level(&document);
    assert_eq!(area(&level), 400.0);
    assert_eq!(level.bounds(), Some(bounds([0.0; 3], [20.0, 0.0, 20.0])));
}

#[test]
fn strips_and_fans_become_triangles_and_lines_are_left_out() {
    let mut document = square();
    document["accessors"][1]["count"] = 4.into();
    document["meshes"][0]["primitives"] = json!([
        {"attributes": {"POSITION": 0}, "mode": 5},
        {"attributes": {"POSITION": 0}, "mode": 6, "indices": 1},
        {"attributes": {"POSITION": 0}, "mode": 1},
    ]);
    let mut buffer = square_buffer();
    buffer[54] = 2;
    let level = read("a.glb", glb_with(&document, &buffer)).unwrap();
    assert_eq!(level.meshes[0].triangles, [[0, 1, 2], [1, 2, 3], [4, 5, 6], [4, 6, 7]]);
    assert_eq!(area(&level), 200.0);
}

#[test]
fn a_sparse_accessor_replaces_the_elements_that_it_lists() {
    let mut document = square();
    document["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5123},
        "values": {"bufferView": 0},
    });
    assert_eq!(area(&level(&document)), 50.0);
}

#[test]
fn quantised_positions_are_scaled_by_their_node() {
    let mut document = square();
    document["accessors"][0]["componentType"] = 5122.into();
    document["accessors"][0]["normalized"] = true.into();
    document["nodes"][0]["scale"] = json!([8, 8, 8]);
    let mut buffer = square_buffer();
    buffer[..48].fill(0);
    buffer[12..14].copy_from_slice(&i16::MAX.to_le_bytes());
    buffer[28..30].copy_from_slice(&i16::MIN.to_le_bytes());
    let level = read("a.glb", glb_with(&document, &buffer)).unwrap();
    assert_eq!(level.bounds(), Some(bounds([0.0, 0.0, -8.0], [8.0, 0.0, 0.0])));
}

#[test]
fn tags_come_from_parents_meshes_and_materials() {
    let mut document = square();
    document["nodes"] = json!([{"name": "hb_nosight hb_cost9", "children": [1]}, {"mesh": 0}]);
    document["meshes"][0]["name"] = "hb_hazard".into();
    document["meshes"][0]["primitives"][0]["material"] = 0.into();
    document["materials"] = json!([{"name": "hb_cost3"}]);
    let expected = Surface { blocks_sight: false, hazard: true, cost: 3.0, ..Surface::default() };
    assert_eq!(level(&document).meshes[0].surface, expected);
}

#[test]
fn only_empty_nodes_are_spawn_points() {
    let mut document = square();
    document["nodes"] = json!([
        {"name": "Spawns", "translation": [1, 0, 0], "children": [1, 2, 3, 4]},
        {"name": "Spawn.001", "translation": [0, 2, 0]},
        {"name": "red hb_spawn", "translation": [0, 0, 3]},
        {"name": "SpawnRoomFloor", "mesh": 0},
        {"name": "respawn"},
    ]);
    assert_eq!(level(&document).spawns, [Vec3::new(1.0, 2.0, 0.0), Vec3::new(1.0, 0.0, 3.0)]);
}

#[test]
fn missing_textures_and_the_extensions_they_need_do_not_matter() {
    let mut document = square();
    document["images"] = json!([{"uri": "absent.ktx2"}]);
    document["textures"] = json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}]);
    document["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    assert_eq!(level(&document), level(&square()));
}

#[test]
fn draco_is_refused_by_name() {
    let (mut document, name) = (square(), "KHR_draco_mesh_compression");
    document["extensionsRequired"] = json!([name]);
    assert_refused(read("a.glb", glb(&document)), &[name, "without"]);
}

#[test]
fn a_damaged_file_is_refused_with_the_fault() {
    for (pointer, value, words) in [
        ("/nodes/0", json!({"mesh": 0, "children": [0]}), "contains itself"),
        ("/nodes/0/mesh", json!(7), "mesh 7"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "accessor 7"),
        ("/accessors/0/count", json!(3), "element 3"),
        ("/accessors/0/count", json!(5), "past the end"),
        ("/accessors/0/type", json!("VEC2"), "wrong type"),
        ("/buffers/0", json!({"byteLength": 60, "uri": "/yard.bin"}), "relative"),
    ] {
        let mut document = square();
        *document.pointer_mut(pointer).unwrap() = value;
        assert_refused(read("yard.glb", glb(&document)), &["yard.glb", words]);
    }
    let mut buffer = square_buffer();
    buffer[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(read("a.glb", glb_with(&square(), &buffer)), &["finite"]);
    assert_refused(read("a.gltf", "{\n\"nodes\": [,"), &["line 2"]);
}
