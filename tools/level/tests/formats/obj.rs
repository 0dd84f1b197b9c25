//! OBJ files, axes and name tags.

use glam::Vec3;
use hindbrain_level::{Axes, ReadOptions, Surface};

use crate::fixtures::{FLOOR, area, assert_refused, read, read_with};

#[test]
fn one_level_in_each_of_the_four_axes_reads_the_same() {
    let level = |axes: &str, scale, corner: &str| {
        let options = ReadOptions { axes: axes.parse().unwrap(), scale, map: None };
        read_with("a.obj", format!("v 0 0 0\nv 0 0 0\nv {corner}\nf 1 2 3"), &options).unwrap()
    };
    let expected = level("godot", 1.0, "4 2 6");
    assert_eq!(expected.bounds().unwrap().max, Vec3::new(4.0, 2.0, 6.0));
    assert_eq!(level("unity", 1.0, "4 2 -6"), expected);
    assert_eq!(level("unreal", 0.01, "400 600 200"), expected);
    assert_eq!(level("Quake", 1.0 / 32.0, "128 -192 64"), expected);
}

#[test]
fn axes_have_the_same_names_everywhere() {
    for axes in [Axes::Godot, Axes::Unity, Axes::Unreal, Axes::Quake] {
        assert_eq!(axes.to_string().parse(), Ok(axes));
        assert_eq!(serde_json::from_value::<Axes>(axes.to_string().into()).unwrap(), axes);
    }
    assert!("zup".parse::<Axes>().unwrap_err().to_string().contains("unreal or quake"));
}

#[test]
fn a_concave_face_keeps_its_area_from_whichever_corner_it_starts() {
    let vertices = "v 0 0 0\nv 9 0 0\nv 9 0 3\nv 3 0 3\nv 3 0 9\nv 0 0 9\n";
    for (mut corners, expected) in
        [(vec!["1", "2", "3", "4", "5", "6"], 45.0), (vec!["1", "2", "4", "6"], 27.0)]
    {
        for _ in 0..corners.len() {
            corners.rotate_left(1);
            let level = read("a.obj", format!("{vertices}f {}", corners.join(" "))).unwrap();
            assert_eq!(area(&level), expected, "{corners:?}");
        }
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 = format!("\u{feff}{FLOOR}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 11] = [
        format!("\u{feff}{FLOOR}").into(),
        FLOOR.replace('\n', "\r\n").into(),
        FLOOR.replace('\n', "\r").into(),
        FLOOR.replace(' ', "\t").into(),
        FLOOR.replace('\n', " # note\n  ").into(),
        FLOOR.trim_end().into(),
        [b"# caf\xe9\no B\xfchne\n", FLOOR.as_bytes()].concat(),
        format!("mtllib absent.mtl\nusemtl\nvt 0.5\nl 1 2\n{FLOOR}").into(),
        FLOOR.replace("1 2 3 4", "-4/9/9 -3//1 \\\n -2/1 -1").into(),
        FLOOR.replace("v 0 0 0", "v 0.0 +0 0e0 1 0.5 0.5 1").into(),
        utf16,
    ];
    let clean = read("a.obj", FLOOR).unwrap();
    assert_eq!(area(&clean), 100.0);
    for variant in variants {
        let shown = String::from_utf8_lossy(&variant);
        assert_eq!(read("A.OBJ", &variant).as_ref(), Ok(&clean), "{shown}");
    }
}

#[test]
fn a_fault_names_the_file_and_the_line() {
    for (from, to, words) in [
        ("v 10 0 0", "v nan 0 0", ["line 2", "finite"]),
        ("v 10 0 0", "v 1e99 0 0", ["line 2", "finite"]),
        ("v 10 0 0", "v 1,5 0 0", ["line 2", "\"1,5\""]),
        ("v 0 0 10", "v 0 0", ["line 4", "too few"]),
        ("3 4", "3 5", ["line 5", "vertex \"5\""]),
        ("3 4", "3 0", ["line 5", "vertex \"0\""]),
        ("3 4", "3 -5", ["line 5", "vertex \"-5\""]),
        ("3 4", "3 /4", ["line 5", "vertex \"\""]),
        (" 3 4", "", ["line 5", "three corners"]),
    ] {
        assert_refused(
            read("yard.obj", FLOOR.replace(from, to)),
            &["yard.obj", words[0], words[1]],
        );
    }
}

#[test]
fn a_file_that_is_no_level_is_refused_with_the_cause() {
    let missing = hindbrain_level::read("absent/yard.obj".as_ref(), &ReadOptions::default());
    assert_refused(missing, &["absent/yard.obj", "check the path"]);
    assert_refused(read("yard.obj", ""), &["empty"]);
    assert_refused(read("yard.obj", "v 0 0 0"), &["no faces"]);
    assert_refused(read("yard.fbx", FLOOR), &["unknown format", ".glb"]);
    let options = ReadOptions { scale: f32::NAN, ..ReadOptions::default() };
    assert_refused(read_with("yard.obj", FLOOR, &options), &["--scale"]);
}

fn surface_after(statements: &str) -> Surface {
    read("a.obj", format!("{statements}\n{FLOOR}")).expect("a sound file").meshes[0].surface
}

#[test]
fn tags_in_object_group_and_material_names_add_up() {
    let plain = Surface::default();
    assert_eq!(
        surface_after("o Pane_HB_NoSight.001\ng left\nusemtl\tmud hb_cost5.002"),
        Surface { blocks_sight: false, cost: 5.0, ..plain }
    );
    assert_eq!(
        surface_after("g hb_nomove hb_noshots-hb_hazard"),
        Surface { blocks_movement: false, blocks_shots: false, hazard: true, ..plain }
    );
    assert_eq!(
        surface_after("o hb_clip"),
        Surface { blocks_sight: false, blocks_shots: false, ..plain }
    );
}

#[test]
fn ordinary_names_are_not_tags() {
    assert_eq!(surface_after("o ammo_clip hazard_stripes cost5 thb_clip"), Surface::default());
}

#[test]
fn a_tag_ends_with_its_object() {
    let level = read("a.obj", format!("o a\ng hb_clip\n{FLOOR}o b\nf 1 2 3")).unwrap();
    let found: Vec<_> =
        level.meshes.iter().map(|mesh| (mesh.surface.blocks_sight, mesh.triangles.len())).collect();
    assert_eq!(found, [(false, 2), (true, 1)]);
}

#[test]
fn a_misspelt_tag_is_ignored_with_a_warning() {
    for name in ["hb_nosite", "hb_clipboard", "hb_cost0", "hb_cost2.5"] {
        let level = read("a.obj", format!("o {name}\n{FLOOR}")).unwrap();
        assert_eq!(level.meshes[0].surface, Surface::default());
        assert!(level.warnings[0].contains(name), "{:?}", level.warnings);
    }
}
