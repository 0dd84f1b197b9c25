//! Firing, hitting and hurting.

use super::*;

const TARGET_HEALTH: f32 = 10_000.0;
const HOLD: Command = Command {
    velocity: None,
    weapon: None,
    trigger: true,
    press: false,
    shoot: false,
    jump: false,
    quiet: false,
    stance: Stance::Stand,
    sights: false,
    reload: false,
    use_press: false,
    using: false,
    action: None,
    action_place: None,
};
const SHOOT: Command = Command { trigger: false, shoot: true, ..HOLD };

/// Actor 1 aims at the middle of actor 2, which floats at `target`.
fn range(level: &Level, hz: f32, weapon: Weapon, target: Vec3) -> Arena {
    let shooter = bot(ActorSpec { weapons: vec![weapon.into()], ..at(1, Vec3::ZERO) });
    let target = ActorSpec { health: TARGET_HEALTH, floating: true, ..at(2, target) };
    let mut arena = start(level, at_rate(hz), &[shooter, target]);
    let middle = arena.actors()[1].middle();
    aim(&mut arena, middle);
    arena
}

fn aim(arena: &mut Arena, point: Vec3) {
    arena.turn(1, arena.actors()[0].aim_at(point));
}

fn dealt(arena: &Arena) -> f32 {
    TARGET_HEALTH - health(arena, 2)
}

fn own(arena: &Arena) -> pb::OwnState {
    arena.tick().entities.remove(0).own.unwrap()
}

#[test]
fn every_weapon_hits_what_it_is_aimed_at_for_its_damage_at_any_tick_rate() {
    for (weapon, damage) in Weapon::ALL.into_iter().zip([8.0, 10.0, 60.0, 100.0, 20.0, 70.0]) {
        let distance = match weapon {
            Weapon::MiningRam => 2.8,
            Weapon::ShardRifle => 8.0,
            _ => 35.0,
        };
        for hz in RATES {
            let mut arena = range(&yard(&[]), hz, weapon, vec3(distance, 0.0, 0.0));
            play(&mut arena, SHOOT, 0.0);
            wait(&mut arena, 3.0);
            assert_eq!(dealt(&arena), damage, "{weapon:?} at {hz} Hz");
        }
    }
}

#[test]
fn a_held_trigger_keeps_its_true_rate_at_any_tick_rate() {
    for hz in [10.0, 15.0, 20.0, 64.0, 128.0] {
        let mut arena = range(&yard(&[]), hz, Weapon::LaserRifle, vec3(9.0, 9.0, 9.0));
        play(&mut arena, HOLD, 10.0);
        assert_eq!(dealt(&arena), 800.0, "at {hz} Hz");
    }
}

#[test]
fn a_pistol_fires_once_for_each_press_and_not_for_a_held_trigger() {
    let mut arena = range(&yard(&[]), 20.0, Weapon::Pistol, vec3(9.0, 0.0, 0.0));
    play(&mut arena, Command { press: true, ..HOLD }, 0.0);
    assert!((own(&arena).ready_in_s - 0.25).abs() < 1e-5);
    play(&mut arena, HOLD, 2.0);
    assert_eq!(dealt(&arena), 20.0);
}

#[test]
fn a_released_charge_hurts_in_proportion_and_one_held_too_long_hurts_its_holder() {
    let mut arena = range(&yard(&[]), 20.0, Weapon::MiningRam, vec3(2.0, 0.0, 0.0));
    play(&mut arena, HOLD, 0.75);
    assert!((own(&arena).charged_s.unwrap() - 0.75).abs() < 1e-4);
    wait(&mut arena, 1.0);
    assert!((dealt(&arena) - 50.0).abs() < 0.01);

    play(&mut arena, HOLD, 2.95);
    assert_eq!(health(&arena, 1), 100.0);
    play(&mut arena, HOLD, 0.05);
    assert_eq!((health(&arena, 1), own(&arena).charged_s), (75.0, Some(0.0)));
}

#[test]
fn a_switch_takes_time_and_an_empty_weapon_is_silent() {
    let weapons = vec![Weapon::Pistol.into(), Carried::with_ammo(Weapon::Cannon, 1)];
    for (stuck_weapon, expected) in [(false, 1), (true, 0)] {
        let spec = ActorSpec { weapons: weapons.clone(), stuck_weapon, ..at(1, Vec3::ZERO) };
        let mut arena = start(&yard(&[]), at_rate(20.0), &[spec]);
        let command = Command { weapon: Some(Weapon::Cannon), ..HOLD };
        assert_eq!(play(&mut arena, command, 0.4), []);
        assert_eq!(play(&mut arena, command, 0.05).len(), expected);
        assert_eq!(play(&mut arena, command, 3.0), []);
    }
}

#[test]
fn a_muzzle_pushed_through_a_wall_hits_the_wall() {
    let level = yard(&[bounds([0.41, 0.0, -5.0], [0.43, 3.0, 5.0])]);
    for weapon in Weapon::ALL {
        let mut arena = range(&level, 20.0, weapon, vec3(1.5, 0.0, 0.0));
        play(&mut arena, SHOOT, 0.0);
        wait(&mut arena, 1.0);
        assert_eq!(dealt(&arena), 0.0, "{weapon:?}");
    }
}

#[test]
fn a_shot_that_starts_inside_a_body_hits_it_and_one_out_of_range_does_not() {
    for (distance, expected) in [(0.8, 8.0), (60.8, 8.0), (61.0, 0.0)] {
        let mut arena = range(&yard(&[]), 20.0, Weapon::LaserRifle, vec3(distance, 0.0, 0.0));
        play(&mut arena, SHOOT, 0.0);
        assert_eq!(dealt(&arena), expected, "from {distance} m");
    }
}

#[test]
fn splash_fades_with_distance_and_is_stopped_by_a_wall() {
    let backstop = bounds([10.0, 0.0, -9.0], [11.0, 3.0, 9.0]);
    let screen = bounds([8.0, 0.0, 1.0], [10.0, 3.0, 1.1]);
    for (boxes, expected) in [(vec![backstop], 30.0), (vec![backstop, screen], 0.0)] {
        let mut arena = range(&yard(&boxes), 20.0, Weapon::Cannon, vec3(9.6, 0.0, 1.9));
        aim(&mut arena, vec3(10.0, 1.0, 0.0));
        play(&mut arena, SHOOT, 0.0);
        assert_eq!(arena.tick().entities.len(), 3, "the shell is visible");
        wait(&mut arena, 1.0);
        assert!((dealt(&arena) - expected).abs() < 1.0, "{}", dealt(&arena));
    }
}

#[test]
fn two_who_kill_each_other_in_one_tick_both_die() {
    let frail = |id, x| ActorSpec { health: 5.0, ..at(id, vec3(x, 0.0, 0.0)) };
    let mut arena = start(&yard(&[]), at_rate(20.0), &[frail(1, 0.0), frail(2, 9.0)]);
    for (me, other) in [(0, 1), (1, 0)] {
        let view = arena.actors()[me].aim_at(arena.actors()[other].middle());
        arena.turn(me as ActorId + 1, view);
        arena.command(me as ActorId + 1, HOLD);
    }
    arena.advance();
    assert_eq!(arena.tick().entities, []);
}

#[test]
fn the_next_tick_tells_of_a_shot_and_of_where_the_hit_came_from() {
    let mut arena = range(&yard(&[]), 20.0, Weapon::LaserRifle, vec3(40.0, 0.0, 0.0));
    play(&mut arena, SHOOT, 0.0);
    let tick = arena.tick();
    let vector = |vector: Option<pb::Vec3>| Vec3::from_array(vector.unwrap().into());
    assert_near(vector(tick.sounds[0].position), vec3(0.5, 1.32, 0.2), 0.02);
    assert_near(vector(tick.damage[0].direction), Vec3::NEG_X, 0.02);
    assert_eq!((tick.sounds[0].cause, tick.damage[0].attacker), (Some(1), Some(1)));
    wait(&mut arena, 0.0);
    assert!(arena.tick().sounds.is_empty() && arena.tick().damage.is_empty());
}
