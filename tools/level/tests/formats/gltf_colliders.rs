//! Collision shapes in glTF.

use glam::Vec3;
use hindbrain_level::{Geometry, Level};
use serde_json::{Value, json};

use crate::fixtures::gltf::{glb, square};
use crate::fixtures::{assert_refused, read};

/// The drawn square, and these nodes.
fn with(nodes: &[Value], extensions: &Value) -> Value {
    let mut document = square();
    document["nodes"].as_array_mut().expect("it has nodes").extend_from_slice(nodes);
    document["scenes"] = json!([]);
    document["extensions"] = extensions.clone();
    document
}

fn godots(shapes: &Value) -> Value {
    json!({"OMI_physics_shape": {"shapes": shapes}})
}

fn collider(shape: usize) -> Value {
    json!({"translation": [0, 20, 0], "extensions": {"OMI_physics_body": {"collider": {"shape": shape}}}})
}

fn level(document: &Value) -> Level {
    read("a.glb", glb(document)).expect("a sound file")
}

/// Of what is well above the drawn square.
fn size(level: &Level) -> Vec3 {
    let high =
        || level.meshes.iter().flat_map(|mesh| &mesh.vertices).filter(|it| it.y > 5.0).copied();
    high().fold(Vec3::MIN, Vec3::max) - high().fold(Vec3::MAX, Vec3::min)
}

#[test]
fn each_shape_of_either_extension_has_its_size() {
    for (is_godots, shape, expected) in [
        (true, json!({"type": "box", "box": {"size": [2, 3, 4]}}), [2.0, 3.0, 4.0]),
        (true, json!({"type": "sphere", "sphere": {"radius": 2}}), [4.0; 3]),
        (true, json!({"type": "capsule", "capsule": {"radius": 1, "height": 5}}), [2.0, 5.0, 2.0]),
        (true, json!({"type": "cylinder", "cylinder": {}}), [1.0, 2.0, 1.0]),
        (true, json!({"type": "trimesh", "trimesh": {"mesh": 0}}), [10.0, 0.0, 10.0]),
        (true, json!({"type": "convex", "convex": {"mesh": 0}}), [10.0, 0.0, 10.0]),
        (false, json!({"type": "box"}), [1.0; 3]),
        (
            false,
            json!({"type": "capsule", "capsule": {"radiusTop": 1, "radiusBottom": 1, "height": 5}}),
            [2.0, 7.0, 2.0],
        ),
        (
            false,
            json!({"type": "cylinder", "cylinder": {"radiusTop": 0, "radiusBottom": 2}}),
            [4.0, 0.5, 4.0],
        ),
        (false, json!({"type": "plane", "plane": {"sizeX": 6, "sizeZ": 8}}), [6.0, 0.0, 8.0]),
    ] {
        let khronos = json!({"KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 0}}}});
        let document = match is_godots {
            true => with(&[collider(0)], &godots(&json!([shape]))),
            false => with(
                &[json!({"translation": [0, 20, 0], "extensions": khronos})],
                &json!({"KHR_implicit_shapes": {"shapes": [shape]}}),
            ),
        };
        let found = size(&level(&document));
        assert!(found.abs_diff_eq(expected.into(), 0.01), "{shape}: {found}");
    }
}

#[test]
fn colliders_replace_drawn_meshes_unless_they_are_only_props() {
    let cube = |width: f32| {
        level(&with(
            &[collider(0)],
            &godots(&json!([{"type": "box", "box": {"size": [width, 1, width]}}])),
        ))
    };
    let summary = |level: Level| (level.geometry, level.triangle_count());
    assert_eq!(summary(cube(10.0)), (Some(Geometry::Colliders), 12));
    assert_eq!(summary(cube(1.0)), (Some(Geometry::Both), 14));
    assert_eq!(summary(level(&square())), (Some(Geometry::Drawn), 2));
}

#[test]
fn triggers_and_loose_bodies_are_left_out_and_foliage_is_kept() {
    let body = |kind: &str, child: usize| json!({"children": [child], "extensions": {"OMI_physics_body": {"motion": {"type": kind}}}});
    let nodes = [
        body("static", 2),
        collider(0),
        body("dynamic", 4),
        collider(0),
        json!({"extensions": {"OMI_physics_body": {"trigger": {"shape": 0}}}}),
        json!({"name": "hedge hb_nomove", "mesh": 0}),
    ];
    let level =
        level(&with(&nodes, &godots(&json!([{"type": "box", "box": {"size": [9, 1, 9]}}]))));
    let counts = level.meshes.iter().map(|it| (it.surface.blocks_movement, it.triangles.len()));
    assert_eq!(Vec::from_iter(counts), [(true, 12), (false, 2)]);
}

#[test]
fn a_bad_collider_is_refused_with_the_fault() {
    for (shapes, words) in [
        (json!([]), "collision shape 0"),
        (json!([{"type": "torus"}]), "torus"),
        (json!([{"type": "trimesh", "trimesh": {"mesh": 9}}]), "mesh 9"),
        (json!([{"type": "sphere", "sphere": {"radius": 0}}]), "no size"),
        (json!([{"type": "box", "box": {"size": [1e300, 1, 1]}}]), "no size"),
    ] {
        assert_refused(read("a.glb", glb(&with(&[collider(0)], &godots(&shapes)))), &[words]);
    }
}
