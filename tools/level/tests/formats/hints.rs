//! Levels in the wrong axes or units, and odd levels that are right.

use glam::Vec3;
use hindbrain_level::{Axes, Error, Level, ReadOptions};

use crate::fixtures::{FLOOR, assert_refused, read, read_with};

/// Boxes, each as its lowest corner and its size, with every vertex passed through `write`.
fn boxes(boxes: &[([f32; 3], [f32; 3])], write: impl Fn(Vec3) -> Vec3) -> String {
    let mut text = String::new();
    for &(min, size) in boxes {
        for corner in 0..8 {
            let unit = Vec3::from([1, 2, 4].map(|bit| f32::from(corner & bit != 0)));
            let Vec3 { x, y, z } = write(Vec3::from(min) + unit * Vec3::from(size));
            text += &format!("v {x} {y} {z}\n");
        }
        text += "f -8 -7 -5 -6\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -5 -1 -2\n";
        text += "f -8 -6 -2 -4\nf -7 -5 -1 -3\n";
    }
    text
}

fn yard(axes: Axes, write: impl Fn(Vec3) -> Vec3) -> Result<Level, Error> {
    let parts = [
        ([0.0, -0.5, 0.0], [30.0, 0.5, 20.0]),
        ([0.0; 3], [30.0, 4.0, 0.5]),
        ([0.0; 3], [0.5, 4.0, 20.0]),
        ([9.0, 0.0, 9.0], [1.0; 3]),
    ];
    read_with("yard.obj", boxes(&parts, write), &ReadOptions { axes, ..Default::default() })
}

#[track_caller]
fn assert_hinted(level: Result<Level, Error>, words: &str) {
    let level = level.expect("a level within the limits");
    assert!(level.warnings.concat().contains(words), "{:?}", level.warnings);
}

#[test]
fn the_wrong_up_axis_gets_a_hint_either_way() {
    let z_up = |point: Vec3| Vec3::new(point.x, -point.z, point.y);
    assert_hinted(yard(Axes::Godot, z_up), "20 m tall; if Z is up, pass --axes quake");
    assert_hinted(yard(Axes::Quake, |point| point), "if Y is up, pass --axes godot");
    assert_eq!(yard(Axes::Quake, z_up).unwrap().warnings, [""; 0]);
}

#[test]
fn the_wrong_units_get_a_hint() {
    assert_hinted(yard(Axes::Godot, |point| point * 100.0), "--scale 0.01");
    assert_hinted(yard(Axes::Godot, |point| point * 32.0), "--scale 0.03125");
    assert_hinted(yard(Axes::Godot, |point| point / 100.0), "--scale 100");
}

#[test]
fn a_refusal_for_size_carries_the_hint() {
    assert_refused(yard(Axes::Godot, |point| point * 200.0), &["4096 m", "6000 m", "--scale 0.01"]);
}

#[test]
fn odd_but_plausible_levels_get_no_hint() {
    let storeys = (0..30).map(|storey| ([0.0, storey as f32 * 4.0, 0.0], [16.0, 0.3, 10.0]));
    let tower: Vec<_> = storeys.chain([([0.0; 3], [16.0, 120.0, 10.0])]).collect();
    let alley = [
        ([0.0; 3], [60.0, 0.2, 6.0]),
        ([0.0; 3], [60.0, 20.0, 0.2]),
        ([0.0, 0.0, 5.8], [60.0, 20.0, 0.2]),
    ];
    for text in [
        FLOOR.to_owned(),
        FLOOR.replace("10", "2000"),
        boxes(&tower, |point| point),
        boxes(&[([0.0; 3], [10.0, 120.0, 10.0])], |point| point),
        boxes(&[([0.0; 3], [40.0, 4.0, 2.0])], |point| point),
        boxes(&alley, |point| point),
    ] {
        assert_eq!(read("a.obj", text).unwrap().warnings, [""; 0]);
    }
}
