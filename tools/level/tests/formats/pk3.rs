//! Choosing a map from an archive.

use hindbrain_level::{ReadOptions, maps_in};

use crate::fixtures::bsp::Bsp;
use crate::fixtures::{assert_refused, read, read_with, saved, zipped};

#[test]
fn a_lone_map_needs_no_name() {
    let map = Bsp::floor().bytes();
    let pk3 = zipped(&[("readme.txt", b"hello"), ("maps/yard.bsp", &map)]);
    assert_eq!(read("A.PK3", pk3).unwrap(), Bsp::floor().level());
    assert_eq!(read("A.BSP", map).unwrap(), Bsp::floor().level());
}

#[test]
fn one_of_several_maps_is_chosen_by_name_and_the_error_lists_them() {
    let dock = Bsp::floor().entity("info_player_start", "origin=0 0 24");
    let pk3 = zipped(&[("maps/yard.bsp", &Bsp::floor().bytes()), ("Maps/Dock.BSP", &dock.bytes())]);
    let map = |name: &str| {
        read_with("a.pk3", &pk3, &ReadOptions { map: Some(name.into()), ..Default::default() })
    };
    assert_eq!(map("dock").unwrap().spawns.len(), 1);
    assert_eq!(map("maps/yard.bsp").unwrap().spawns.len(), 0);
    assert_refused(map("pier"), &["\"pier\"", "Dock, yard"]);
    assert_refused(read("a.pk3", &pk3), &["--map", "Dock, yard"]);
    let (_folder, path) = saved("a.pk3", &pk3);
    assert_eq!(maps_in(&path).unwrap(), ["Dock", "yard"]);
}

#[test]
fn an_archive_without_a_sound_map_is_refused() {
    assert_refused(read("a.pk3", "not a zip"), &["a.pk3", "unzipped"]);
    assert_refused(read("a.pk3", zipped(&[("a.txt", b"a")])), &["no maps"]);
    let source_map = zipped(&[("maps/yard.bsp", b"VBSP\x14\0\0\0")]);
    assert_refused(read("a.pk3", source_map), &["\"yard\"", "not a Quake III map"]);
}
