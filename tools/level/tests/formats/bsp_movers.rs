//! Doors, lifts and the other moving parts of Quake III maps.

use glam::Vec3;
use hindbrain_level::{Door, Level, Stop};

use crate::bsp_entities::with_slab;
use crate::fixtures::bsp::Bsp;
use crate::fixtures::{assert_near, bounds};

fn with_door(map: Bsp, pairs: &str) -> Bsp {
    map.boxed("func_door", pairs, [0.0; 3], [64.0, 8.0, 96.0])
}

fn stops(level: &Level) -> &[Stop] {
    assert_eq!(level.movers.len(), 1);
    &level.movers[0].stops
}

fn timetable(level: &Level) -> Vec<(Vec3, Option<f32>, f32)> {
    stops(level).iter().map(|stop| (stop.position, stop.wait_s, stop.travel_s)).collect()
}

#[test]
fn a_door_is_automatic_if_walking_up_to_it_from_either_side_opens_it() {
    let automatic = |map: Bsp, pairs| with_door(map, pairs).level().doors[0].automatic;
    assert!(automatic(Bsp::floor(), ""));
    assert!(!automatic(Bsp::floor(), "health=1"));
    assert!(automatic(with_slab("trigger_multiple", "target=a"), "targetname=a"));
    assert!(!automatic(with_slab("trigger_multiple", "target=a;origin=900 0 0"), "targetname=a"));
    assert!(!automatic(with_slab("trigger_multiple", "target=a;origin=0 48 0"), "targetname=a"));
    assert!(!automatic(with_slab("func_button", "target=a"), "targetname=a"));
    assert!(!automatic(with_door(Bsp::floor(), "team=pair"), "team=pair;targetname=a"));
}

#[test]
fn what_is_touched_to_open_a_door_is_its_switch_if_there_is_time_to_get_through() {
    let switch =
        |class, pairs, door| with_door(with_slab(class, pairs), door).level().doors[0].switch;
    let one_sided = switch("trigger_multiple", "target=a;origin=0 64 0", "targetname=a");
    assert_eq!(one_sided, Some(Vec3::new(0.0, 0.5, -2.0)));
    let far = "target=a;origin=960 0 0";
    assert_eq!(switch("func_button", far, "targetname=a;wait=9"), Some(Vec3::new(30.0, 0.5, 0.0)));
    assert_eq!(switch("func_button", far, "targetname=a;wait=1"), None);
    assert_eq!(switch("func_button", "target=a;health=1", "targetname=a"), None);
    assert_eq!(switch("func_button", "target=a", "targetname=a;spawnflags=1"), None);
}

#[test]
fn a_door_is_shut_where_it_was_drawn_and_its_leaf_slides_from_there() {
    let level = with_door(Bsp::floor(), "spawnflags=1;angle=-1;lip=32;speed=128").level();
    let bounds = bounds([0.0, 0.0, -0.25], [2.0, 3.0, 0.0]);
    assert_eq!(level.doors, [Door { leaves: vec![1], ..Door::new(1, bounds, true) }]);
    assert_eq!(timetable(&level), [(Vec3::ZERO, None, 0.5), (Vec3::Y * 2.0, Some(2.0), 0.5)]);
    assert_eq!(level.triangle_count(), 12);
}

#[test]
fn a_flat_door_or_a_button_that_rises_is_a_lift() {
    for class in ["func_door", "func_button"] {
        let level = with_slab(class, "angle=-1;lip=-96;speed=64;wait=3").level();
        assert_eq!(timetable(&level), [(Vec3::ZERO, None, 2.0), (Vec3::Y * 4.0, Some(3.0), 2.0)]);
        assert_eq!((level.doors.len(), level.triangle_count()), (0, 12));
    }
}

#[test]
fn a_platform_rests_lowered_and_lifts_to_where_it_was_drawn() {
    let level = with_slab("func_plat", "origin=0 0 128;height=100").level();
    assert_eq!(timetable(&level), [(Vec3::Y * 0.875, None, 0.5), (Vec3::Y * 4.0, Some(1.0), 0.5)]);
    assert_eq!(stops(&with_slab("func_plat", "").level())[0].position, Vec3::Y * -0.75);
}

#[test]
fn what_waits_for_a_signal_or_hardly_moves_is_walked_on_at_rest_and_seen_where_it_is() {
    for (class, pairs, warnings) in
        [("func_plat", "targetname=a", 1), ("func_bobbing", "height=8", 0)]
    {
        let level = with_slab(class, pairs).level();
        assert_eq!((level.triangle_count(), level.warnings.len()), (24, warnings));
        let (walked, seen) = (level.meshes[1].surface, level.movers[0].meshes[0].surface);
        assert!(walked.blocks_movement && !walked.blocks_sight && !walked.blocks_shots);
        assert!(!seen.blocks_movement && seen.blocks_sight && seen.blocks_shots);
    }
}

#[test]
fn a_still_brush_is_geometry_in_the_modes_that_have_it() {
    assert_eq!(with_slab("func_static", "").level().triangle_count(), 24);
    assert_eq!(with_slab("func_static", "gametype=dom").level().triangle_count(), 12);
}

#[test]
fn a_bobbing_brush_swings_along_its_axis_once_in_its_period() {
    let level = with_slab("func_bobbing", "height=64;speed=6;spawnflags=2").level();
    assert_near(stops(&level)[3].position, Vec3::Z * -2.0);
    assert_near(stops(&level)[9].position, Vec3::Z * 2.0);
    assert_eq!(stops(&level).iter().map(|stop| stop.travel_s).sum::<f32>(), 6.0);
}

#[test]
fn a_rotating_brush_turns_the_way_that_its_speed_says() {
    let quarter_on = |pairs| stops(&with_slab("func_rotating", pairs).level())[3];
    assert_near(quarter_on("speed=30").rotation * Vec3::X, Vec3::NEG_Z);
    assert_near(quarter_on("speed=-30").rotation * Vec3::X, Vec3::Z);
    assert_near(quarter_on("spawnflags=8").rotation * Vec3::X, Vec3::NEG_Y);
    assert_eq!(quarter_on("speed=30").travel_s, 1.0);
}

#[test]
fn a_pendulum_swings_as_far_as_its_speed_says() {
    let level = with_slab("func_pendulum", "speed=90").level();
    assert_near(stops(&level)[3].rotation * Vec3::NEG_Y, Vec3::NEG_Z);
}

#[test]
fn a_train_goes_round_the_loop_of_its_corners_or_rests_at_the_last() {
    let train = |last| {
        with_slab("func_train", "target=a;speed=64")
            .entity("path_corner", "targetname=a;target=b;origin=0 0 640")
            .entity("path_corner", "targetname=b;target=c;wait=2")
            .entity("path_corner", &format!("targetname=c;origin=128 0 0;speed=32{last}"))
            .level()
    };
    let round = [(Vec3::ZERO, Some(2.0), 2.0), (Vec3::X * 4.0, Some(0.0), 4.0)];
    assert_eq!(timetable(&train(";target=b")), round);
    assert_eq!(timetable(&train("")), [(Vec3::X * 4.0, None, 0.0)]);
}
