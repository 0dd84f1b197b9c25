//! Links, doors, hazards and items.

use hindbrain_level::{Area, Door, Link, Passage};

use super::*;

/// A block 4 m high east of x = 2, and one link.
fn cliff(passage: Passage) -> Level {
    let level = yard(&[bounds([2.0, 0.0, -9.0], [40.0, 4.0, 9.0])]);
    Level { links: vec![Link { id: 7, passage }], ..level }
}

fn teleporter() -> Level {
    let trigger = bounds([1.0, 0.0, -1.0], [1.1, 2.0, 1.0]);
    cliff(Passage::Teleporter { trigger, to: vec3(9.0, 4.0, 0.0), velocity: Vec3::ZERO })
}

fn scheduled(level: &Level, schedule: Schedule) -> Arena {
    start(level, Settings { schedule, ..Default::default() }, &[at(1, Vec3::ZERO)])
}

fn doorway(automatic: bool) -> Level {
    let door = Door::new(3, bounds([5.0, 0.0, -9.0], [5.2, 3.0, 9.0]), automatic);
    Level { doors: vec![door], ..yard(&[]) }
}

#[test]
fn the_built_in_pad_throws_a_body_onto_the_balcony_at_any_tick_rate() {
    for hz in RATES {
        let mut arena = start(&built_in_level(), at_rate(hz), &[at(1, vec3(0.0, 0.0, -9.5))]);
        assert_eq!(wait(&mut arena, 2.0), [EventKind::Link { by: 1, link: 1 }]);
        assert_near(feet(&arena), vec3(0.0, 7.0, -16.4), 0.2);
    }
}

#[test]
fn a_teleporter_moves_a_body_and_the_tick_says_so() {
    let mut arena = alone(&teleporter(), 10.0);
    play(&mut arena, east(), 0.5);
    assert!(feet(&arena).x >= 9.0 && arena.actors()[0].walked_m() < 3.0);
    assert_eq!(arena.tick().entities[0].teleports, 1);
}

#[test]
fn a_disabled_link_is_reported_and_a_failing_one_is_not() {
    let disabled = Schedule { disabled_links: vec![(7, 0.0..9.0)], ..Default::default() };
    let failing = Schedule { failing_links: vec![7], ..Default::default() };
    for (schedule, reported) in [(disabled, vec![7]), (failing, vec![])] {
        let mut arena = scheduled(&teleporter(), schedule);
        play(&mut arena, east(), 1.0);
        assert_near(feet(&arena), vec3(1.6, 0.0, 0.0), 0.01);
        assert_eq!(arena.tick().overlay.unwrap_or_default().disabled_links, reported);
    }
}

#[test]
fn a_lift_carries_a_standing_body_up_and_lets_it_walk_off() {
    for hz in RATES {
        let mut arena =
            alone(&cliff(Passage::Lift { from: Vec3::ZERO, to: vec3(3.0, 4.0, 0.0) }), hz);
        wait(&mut arena, 0.5);
        assert_near(feet(&arena), vec3(0.0, 2.0, 0.0), 0.01);
        wait(&mut arena, 1.0);
        play(&mut arena, east(), 1.0);
        assert_near(feet(&arena), vec3(5.55, 4.0, 0.0), 0.01);
    }
}

#[test]
fn a_ladder_is_climbed_and_holds_a_body_while_it_steps_off() {
    for hz in RATES {
        let ladder = Passage::Ladder { from: vec3(0.5, 0.0, 0.0), to: vec3(3.0, 4.0, 0.0) };
        let mut arena = alone(&cliff(ladder), hz);
        play(&mut arena, going(vec3(0.0, 3.0, 0.0)), 2.0);
        play(&mut arena, east(), 1.0);
        assert_near(feet(&arena), vec3(5.55, 4.0, 0.0), 0.05);
    }
}

#[test]
fn a_door_stops_bodies_and_shots_until_it_opens() {
    let schedule = Schedule { open_doors: vec![(3, 2.0..9.0)], ..Default::default() };
    let mut arena = scheduled(&doorway(false), schedule);
    arena.turn(1, View::along(Vec3::X));
    let shot = play(&mut arena, Command { shoot: true, ..Default::default() }, 0.0);
    assert!(
        matches!(shot[0], EventKind::Shot { impact: Some(at), .. } if (at.x - 5.0).abs() < 0.01)
    );
    play(&mut arena, east(), 1.9);
    assert_near(feet(&arena), vec3(4.6, 0.0, 0.0), 0.01);
    assert_eq!(arena.tick().overlay, None);
    play(&mut arena, east(), 1.0);
    assert!(feet(&arena).x > 9.0);
    assert_eq!(arena.tick().overlay.unwrap().open_doors, [3]);
}

#[test]
fn an_automatic_door_opens_in_time_for_a_runner_and_closes_behind_it() {
    let mut arena = alone(&doorway(true), 10.0);
    play(&mut arena, east(), 2.0);
    assert_near(feet(&arena), vec3(11.55, 0.0, 0.0), 0.01);
    assert_eq!(arena.tick().overlay, None);
}

#[test]
fn a_hazardous_area_or_surface_soon_kills_and_nobody_is_blamed() {
    let lava =
        Area { bounds: bounds([-1.0, -1.0, -1.0], [1.0, 0.0, 1.0]), cost: 1.0, hazard: true };
    let mut hot_floor = yard(&[]);
    hot_floor.meshes[0].surface.hazard = true;
    for level in [Level { areas: vec![lava], ..yard(&[]) }, hot_floor] {
        let events = wait(&mut alone(&level, 20.0), 1.1);
        assert_eq!(events.last(), Some(&EventKind::Death { by: None, on: 1, weapon: None }));
    }
}

#[test]
fn an_item_is_taken_only_when_useful_and_comes_back() {
    let item = Item { position: vec3(0.9, 0.5, 0.0), gift: Gift::Health(25.0), respawn_s: 2.0 };
    let settings = Settings { items: vec![item], ..Default::default() };
    let mut arena = start(&yard(&[]), settings, &[at(1, Vec3::ZERO)]);
    assert_eq!(wait(&mut arena, 1.0), []);
    arena.set_health(1, 60.0);
    wait(&mut arena, 1.0);
    assert_eq!((health(&arena, 1), arena.tick().empty_item_spots), (85.0, vec![0]));
    wait(&mut arena, 1.5);
    assert_eq!(health(&arena, 1), 100.0);
}

#[test]
fn running_is_heard_about_three_times_a_second_unless_it_is_quiet() {
    for hz in RATES {
        for (quiet, expected) in [(false, 20..=21), (true, 0..=0)] {
            let mut arena = alone(&yard(&[]), hz);
            let mut footsteps = 0;
            while arena.time_s() < 7.0 {
                play(&mut arena, Command { quiet, ..east() }, 0.0);
                footsteps += arena.tick().sounds.len();
            }
            assert!(expected.contains(&footsteps), "{footsteps} at {hz} Hz");
        }
    }
}
