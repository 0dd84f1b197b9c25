//! Spawn files.

use glam::Vec3;
use hindbrain_level::{Axes, Error, ReadOptions, read_spawns};

use crate::fixtures::{assert_refused, saved};

fn spawns(text: &str) -> Result<Vec<Vec3>, Error> {
    let (_folder, path) = saved("yard.txt", text);
    read_spawns(&path, &ReadOptions { axes: Axes::Quake, scale: 0.5, map: None })
}

#[test]
fn points_are_converted_however_they_are_laid_out() {
    let found = spawns("\u{feff}2 4 6\r\n\r\n# red\r\n\t-2.0,\t0, 1 # roof").unwrap();
    assert_eq!(found, [Vec3::new(1.0, 3.0, -2.0), Vec3::new(-1.0, 0.5, 0.0)]);
}

#[test]
fn a_bad_point_names_its_line() {
    for line in ["1 2", "1,5 2,5 3,5", "1 2 inf", "x y z", "1e9 0 0"] {
        assert_refused(spawns(&format!("0 0 0\r\n\r\n{line}")), &["spawns", "yard.txt", "line 3"]);
    }
}

#[test]
fn a_file_without_points_is_refused() {
    assert_refused(spawns("# later\n"), &["no points"]);
}
