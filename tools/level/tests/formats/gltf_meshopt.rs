//! glTF files that are packed with meshopt.

use meshoptimizer_rs::{Workspace, codec};
use serde_json::{Value, json};

use crate::fixtures::gltf::{glb, glb_with, square, square_buffer};
use crate::fixtures::{area, assert_refused, read};

fn packed(extension: &str, version: u8) -> (Value, Vec<u8>) {
    let space = &mut Workspace::default();
    let options = codec::VertexEncoding::new(version, 2).expect("it can be packed");
    let vertices = codec::encode_vertex_buffer(&square_buffer()[..48], 4, 12, options, space)
        .expect("it can be packed");
    let indices =
        codec::encode_index_buffer(&[0, 1, 3, 0, 3, 2], codec::IndexEncoding::default(), space)
            .expect("it can be packed");
    let view = |start: usize, length: usize, count: usize, stride: usize, mode: &str| {
        let packing = json!({
            "buffer": 0, "byteOffset": start, "byteLength": length, "count": count, "byteStride": stride, "mode": mode,
        });
        json!({"buffer": 1, "byteLength": count * stride, "extensions": {extension: packing}})
    };
    let mut document = square();
    document["extensionsRequired"] = json!([extension]);
    document["buffers"] =
        json!([{"byteLength": vertices.len() + indices.len()}, {"byteLength": 60}]);
    document["bufferViews"] = json!([
        view(0, vertices.len(), 4, 12, "ATTRIBUTES"),
        view(vertices.len(), indices.len(), 6, 2, "TRIANGLES"),
    ]);
    (document, [vertices, indices].concat())
}

#[test]
fn either_extension_gives_the_level_that_was_packed() {
    let plain = read("a.glb", glb(&square())).unwrap();
    for (extension, version) in [("EXT_meshopt_compression", 0), ("KHR_meshopt_compression", 1)] {
        let (document, buffer) = packed(extension, version);
        let level = read("a.glb", glb_with(&document, &buffer)).unwrap();
        assert_eq!((area(&level), level.bounds()), (area(&plain), plain.bounds()));
    }
}

#[test]
fn damaged_packing_is_refused_with_the_fault() {
    for (key, value, words) in [
        ("byteLength", json!(5), "cannot be unpacked"),
        ("byteOffset", json!(900), "past the end"),
        ("count", json!(1_u64 << 40), "limit"),
        ("mode", json!(3), "not valid"),
    ] {
        let (mut document, buffer) = packed("EXT_meshopt_compression", 0);
        document["bufferViews"][0]["extensions"]["EXT_meshopt_compression"][key] = value;
        assert_refused(read("a.glb", glb_with(&document, &buffer)), &[words]);
    }
}
