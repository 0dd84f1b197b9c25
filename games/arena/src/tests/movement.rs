//! Walking, climbing, jumping and bumping.

use super::*;
use crate::shapes::{add_ramp, add_stairs};

/// Where one second of running east from rest ends: 0.45 m is lost to accelerating.
const AFTER_ONE_SECOND_M: f32 = 5.55;

fn slope(degrees: f32) -> Level {
    let mut level = yard(&[]);
    let top = vec3(22.0, 20.0 * libm::tanf(degrees.to_radians()), 0.0);
    add_ramp(&mut level.meshes[0], vec3(2.0, 0.0, 0.0), top, 6.0);
    level
}

#[test]
fn running_is_capped_and_covers_the_same_ground_at_any_tick_rate() {
    for hz in RATES {
        let mut arena = alone(&yard(&[]), hz);
        play(&mut arena, going(vec3(50.0, 0.0, 0.0)), 1.0);
        assert_near(feet(&arena), vec3(AFTER_ONE_SECOND_M, 0.0, 0.0), 0.005);
    }
}

#[test]
fn stairs_are_taken_both_ways_at_full_speed_without_leaving_the_ground() {
    let mut level = yard(&[bounds([4.0, 0.0, -2.0], [20.0, 3.0, 2.0])]);
    add_stairs(&mut level.meshes[0], vec3(1.0, 0.0, 0.0), vec3(4.0, 3.0, 0.0), 4.0, 12);
    for hz in RATES {
        let mut arena = alone(&level, hz);
        play(&mut arena, east(), 1.0);
        assert_near(feet(&arena), vec3(AFTER_ONE_SECOND_M, 3.0, 0.0), 0.01);
        while feet(&arena).x > 0.0 {
            play(&mut arena, going(vec3(-6.0, 0.0, 0.0)), 0.0);
            assert!(!arena.actors()[0].is_airborne() && arena.time_s() < 3.0);
        }
        assert_eq!(feet(&arena).y, 0.0);
    }
}

#[test]
fn a_step_is_climbed_up_to_the_step_height_and_is_a_wall_above_it() {
    for (height, end) in [(0.6, vec3(AFTER_ONE_SECOND_M, 0.6, 0.0)), (0.65, vec3(1.6, 0.0, 0.0))] {
        let mut arena = alone(&yard(&[bounds([2.0, 0.0, -5.0], [9.0, height, 5.0])]), 20.0);
        play(&mut arena, east(), 1.0);
        assert_near(feet(&arena), end, 0.01);
    }
}

#[test]
fn a_slope_of_45_degrees_is_walked_up_by_a_body_of_any_size() {
    for (radius, height) in [(0.4, 1.8), (1.0, 3.0), (0.2, 0.5)] {
        let spec = ActorSpec { radius: Some(radius), height: Some(height), ..at(1, Vec3::ZERO) };
        let mut arena = start(&slope(45.0), at_rate(20.0), &[spec]);
        play(&mut arena, east(), 1.0);
        assert_near(feet(&arena), vec3(AFTER_ONE_SECOND_M, AFTER_ONE_SECOND_M - 2.0, 0.0), 0.02);
    }
}

#[test]
fn a_slope_of_50_degrees_is_slid_off_and_cannot_be_climbed() {
    for hz in RATES {
        let mut arena = start(&slope(50.0), at_rate(hz), &[at(1, vec3(8.0, 8.0, 0.0))]);
        wait(&mut arena, 2.0);
        assert!(feet(&arena).y < 0.01, "still at {}", feet(&arena));
        play(&mut arena, east(), 2.0);
        assert!(feet(&arena).y < 0.01, "climbed to {}", feet(&arena));
    }
}

#[test]
fn a_jump_lifts_the_feet_by_the_jump_height_unless_a_ceiling_stops_it() {
    let roofed = yard(&[bounds([-2.0, 2.3, -2.0], [2.0, 2.4, 2.0])]);
    for (level, expected, within) in [(yard(&[]), 1.1, 0.03), (roofed, 0.4, 0.12)] {
        for hz in RATES {
            let mut arena = alone(&level, hz);
            play(&mut arena, Command { jump: true, ..Default::default() }, 0.0);
            let mut highest = feet(&arena).y;
            while arena.actors()[0].is_airborne() {
                wait(&mut arena, 0.0);
                highest = highest.max(feet(&arena).y);
            }
            assert!((highest - expected).abs() < within, "{highest} m at {hz} Hz");
        }
    }
}

#[test]
fn a_jump_mounts_a_low_ledge_but_not_a_high_one() {
    for (height, ends_at) in [(1.1, 1.1), (1.8, 0.0)] {
        for hz in RATES {
            let mut arena = alone(&yard(&[bounds([1.0, 0.0, -5.0], [30.0, height, 5.0])]), hz);
            play(&mut arena, east(), 0.5);
            play(&mut arena, Command { jump: true, ..east() }, 0.0);
            play(&mut arena, east(), 1.5);
            assert_eq!(feet(&arena).y, ends_at, "at {hz} Hz");
        }
    }
}

#[test]
fn a_wall_with_no_thickness_is_slid_along_across_its_seams_and_never_crossed() {
    let mut level = yard(&[]);
    let wall = &mut level.meshes[0];
    for piece in 0..100 {
        let (first, z) = (wall.vertices.len() as u32, piece as f32 * 0.7 - 5.0);
        wall.vertices.extend(
            [(0.0, z), (3.0, z), (3.0, z + 0.7), (0.0, z + 0.7)].map(|(y, z)| vec3(0.4, y, z)),
        );
        wall.triangles.extend([[first, first + 1, first + 2], [first, first + 3, first + 2]]);
    }
    for hz in RATES {
        let fast = ActorSpec { run_speed: Some(30.0), ..at(1, Vec3::ZERO) };
        let mut arena = start(&level, at_rate(hz), &[fast]);
        play(&mut arena, going(vec3(10.0, 0.0, 20.0)), 3.0);
        assert!(feet(&arena).x < 0.002, "{}", feet(&arena));
        assert_near(arena.actors()[0].velocity(), vec3(0.0, 0.0, 20.0), 0.05);
    }
}

#[test]
fn a_body_stands_on_an_edge_until_most_of_it_is_over_and_dies_far_below() {
    let actors = [at(1, vec3(100.25, 0.0, 0.0)), at(2, vec3(100.3, 0.0, 5.0))];
    let mut arena = start(&yard(&[]), at_rate(20.0), &actors);
    assert_eq!(wait(&mut arena, 3.0), [EventKind::Death { by: None, on: 2, weapon: None }]);
    assert_eq!(arena.tick().entities.len(), 1);
}

#[test]
fn bodies_block_each_other_and_part_when_placed_in_one_spot() {
    let level = yard(&[]);
    let mut arena = start(&level, at_rate(10.0), &[at(1, Vec3::ZERO), at(2, vec3(3.0, 0.0, 0.0))]);
    play(&mut arena, east(), 2.0);
    assert_near(feet(&arena), vec3(2.2, 0.0, 0.0), 0.01);

    arena.teleport(2, feet(&arena)).unwrap();
    wait(&mut arena, 1.0);
    assert!(feet(&arena).distance(arena.actors()[1].feet()) > 0.79);
}

#[test]
fn steering_in_the_air_does_not_pass_the_running_speed() {
    let mut arena = start(&yard(&[]), at_rate(20.0), &[at(1, vec3(0.0, 60.0, 0.0))]);
    play(&mut arena, going(vec3(20.0, 0.0, 0.0)), 0.5);
    assert_near(arena.actors()[0].velocity(), vec3(4.0, -10.0, 0.0), 0.01);
    play(&mut arena, going(vec3(20.0, 0.0, 0.0)), 1.0);
    assert_near(arena.actors()[0].velocity(), vec3(6.0, -30.0, 0.0), 0.01);
}

#[test]
fn a_floating_body_stays_up_and_one_placed_in_a_wall_walks_out() {
    let floating = ActorSpec { floating: true, ..at(2, vec3(9.0, 5.0, 9.0)) };
    let level = yard(&[bounds([-0.1, 0.0, -5.0], [0.1, 3.0, 5.0])]);
    let mut arena = start(&level, at_rate(20.0), &[at(1, Vec3::ZERO), floating]);
    play(&mut arena, east(), 1.0);
    assert!(feet(&arena).x > 5.0);
    assert_eq!(arena.actors()[1].feet(), vec3(9.0, 5.0, 9.0));
}

#[test]
fn a_body_that_has_fallen_into_a_crevice_walks_out_along_it() {
    let mut level = yard(&[bounds([-3.0, 0.0, -1.0], [3.0, 4.0, -0.3])]);
    add_ramp(&mut level.meshes[0], vec3(0.0, 0.0, 0.1), vec3(0.0, 4.0, 1.6), 6.0);
    for hz in RATES {
        let mut arena = start(&level, at_rate(hz), &[at(1, vec3(0.0, 2.0, 0.2))]);
        wait(&mut arena, 2.0);
        assert!(feet(&arena).y > 0.2 && !arena.actors()[0].is_airborne());
        play(&mut arena, east(), 1.5);
        assert!(feet(&arena).x > 5.0 && feet(&arena).y == 0.0, "{} at {hz} Hz", feet(&arena));
    }
}
