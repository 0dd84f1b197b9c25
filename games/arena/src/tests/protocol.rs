//! What the arena says to Hindbrain, and how it takes the answers.

use std::f32::consts::{FRAC_PI_2, PI};

use prost::Message;

use super::*;

#[test]
fn an_intent_takes_effect_after_the_delay_that_the_tick_reports() {
    for (delay_s, whole_ticks) in [(0.0, 0), (0.1, 2), (0.11, 3), (0.15, 3)] {
        let settings = Settings { delay_s, ..Default::default() };
        let mut arena = start(&yard(&[]), settings, &[bot(at(1, Vec3::ZERO))]);
        let tick = arena.tick();
        assert_eq!(tick.delay_s, whole_ticks as f32 / 20.0);
        arena.accept(answer(&tick, vec![moving(1, 0, [1.0, 0.0, 0.0].into(), 6.0)]));
        while feet(&arena) == Vec3::ZERO && arena.ticks() < 9 {
            arena.advance();
        }
        assert_eq!(arena.ticks(), whole_ticks + 1);
    }
}

#[test]
fn each_convention_sees_the_same_match_on_its_own_axes() {
    // The point (1, 2, 3), the way to our -X and its yaw, and the yaw of our -Z.
    let conventions = [
        (pb::Axes::Godot, [1.0, 2.0, 3.0], FRAC_PI_2, 0.0),
        (pb::Axes::Unity, [1.0, 2.0, -3.0], -FRAC_PI_2, 0.0),
        (pb::Axes::Unreal, [1.0, 3.0, 2.0], PI, -FRAC_PI_2),
        (pb::Axes::Quake, [1.0, -3.0, 2.0], PI, FRAC_PI_2),
    ];
    for (axes, point, west, north) in conventions {
        let in_units = pb::Vec3::from(point.map(|part: f32| part * 4.0));
        let level = Level { spawns: vec![vec3(1.0, 2.0, 3.0)], ..yard(&[]) };
        let space = pb::Space { axes: axes.into(), metres_per_unit: Some(0.25) };
        let mut arena = Arena::new(Stage::in_space(&level, space).unwrap(), at_rate(20.0)).unwrap();
        arena.add(bot(ActorSpec { floating: true, ..at(1, level.spawns[0]) })).unwrap();
        arena.order(1, Task::GoTo(level.spawns[0]));

        let setup = arena.setup(true);
        let chunk = setup.level.chunk(&setup.level.hashes()[0]).unwrap();
        assert_eq!(pb::LevelChunk::decode(chunk.clone()).unwrap().spawns, [in_units]);
        let goal = pb::order::Task::GoTo(pb::GoTo { point: Some(in_units) });
        assert_eq!(setup.declarations.orders[0].task, Some(goal));
        assert_eq!(setup.settings.gravity, Some(80.0));
        assert_eq!(setup.declarations.weapons[0].range, Some(240.0));
        let tick = arena.tick();
        assert_eq!((tick.entities[0].position, tick.entities[0].yaw), (Some(in_units), north));

        let look = Some(pb::Look { yaw: west, ..Default::default() });
        arena.accept(answer(&tick, vec![pb::Intent { look, ..moving(1, 0, point.into(), 4.0) }]));
        (0..10).for_each(|_| drop(arena.advance()));
        assert_near(arena.actors()[0].velocity(), vec3(1.0, 2.0, 3.0), 1e-4);
        assert_near(arena.actors()[0].view().direction(), Vec3::NEG_X, 1e-5);
    }
}

#[test]
fn an_odd_bot_gets_a_kind_of_its_own_and_an_odd_script_only_a_size() {
    let mut arena = alone(&yard(&[]), 20.0);
    arena.setup(true);
    assert_eq!(arena.take_declarations(), None);
    let giant = |id| ActorSpec { height: Some(3.0), ..at(id, Vec3::X * 9.0 * id as f32) };
    for spec in [giant(2), bot(giant(3)), bot(giant(4))] {
        arena.add(spec).unwrap();
    }
    let declared = arena.take_declarations().unwrap();
    assert_eq!((declared.kinds.len(), declared.bots.len()), (1, 2));
    let kind = declared.kinds[0].id;
    let listed: Vec<_> = arena.tick().entities.iter().map(|it| (it.kind, it.height)).collect();
    assert_eq!(listed, [(0, None), (0, Some(3.0)), (kind, None), (kind, None)]);
}

#[test]
fn an_intent_that_is_not_made_of_numbers_moves_nothing() {
    let mut arena = start(&yard(&[]), at_rate(20.0), &[bot(at(1, Vec3::ZERO))]);
    let look = Some(pb::Look { yaw: f32::NAN, ..Default::default() });
    let intent = pb::Intent { look, ..moving(1, 0, [1.0, 0.0, 0.0].into(), f32::INFINITY) };
    arena.accept(answer(&arena.tick(), vec![intent]));
    arena.advance();
    assert_eq!((feet(&arena), arena.actors()[0].view()), (Vec3::ZERO, View::default()));
}

#[test]
fn a_bad_level_setting_or_actor_is_refused_with_its_cause() {
    assert_eq!(Stage::new(&Level::default()).err(), Some(Error::NothingToStandOn));
    let refusal = Arena::new(Stage::new(&yard(&[])).unwrap(), at_rate(0.0)).err().unwrap();
    assert_eq!(refusal.to_string(), "the tick rate is 0; it must be from 1 to 256");
    let mut arena = alone(&yard(&[]), 20.0);
    assert_eq!(arena.add(at(1, Vec3::ZERO)), Err(Error::UnusableId(1)));
    assert!(matches!(arena.add(at(2, Vec3::NAN)), Err(Error::OutOfRange { .. })));
}
