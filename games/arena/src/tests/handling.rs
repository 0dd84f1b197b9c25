//! Magazines, kick, heat, stances and one-shot actions.

use super::*;

fn armed(weapon: Carried, hz: f32) -> Arena {
    let spec = ActorSpec { weapons: vec![weapon], stances: true, ..at(1, Vec3::ZERO) };
    start(&yard(&[]), at_rate(hz), &[bot(spec), at(2, Vec3::X * 3.0)])
}

fn firing() -> Command {
    Command { trigger: true, ..Default::default() }
}

fn shots(events: &[EventKind]) -> usize {
    events.iter().filter(|event| matches!(event, EventKind::Shot { .. })).count()
}

fn own(arena: &Arena) -> pb::OwnState {
    arena.tick().entities.remove(0).own.unwrap()
}

#[test]
fn a_magazine_runs_out_and_a_reload_fills_it_from_the_reserve() {
    for hz in RATES {
        let mut arena = armed(Carried::with_ammo(Weapon::MagazineRifle, 12), hz);
        let reload = Command { reload: true, ..firing() };
        assert_eq!(shots(&play(&mut arena, firing(), 4.0)), 30);
        play(&mut arena, reload, 0.0);
        assert!(own(&arena).reloading && !own(&arena).outcomes[0].refused);
        assert_eq!(shots(&play(&mut arena, firing(), 1.85)), 0);
        assert_eq!(shots(&play(&mut arena, firing(), 3.0)), 12);
        play(&mut arena, reload, 0.0);
        assert!(own(&arena).outcomes[0].refused, "there is nothing left to load");
    }
}

#[test]
fn kick_builds_under_a_held_trigger_and_fades_at_rest_at_any_tick_rate() {
    for hz in RATES {
        let mut arena = armed(Weapon::MagazineRifle.into(), hz);
        let fired = shots(&play(&mut arena, firing(), 0.5)) as f32;
        assert!((own(&arena).recoil_elevation.to_degrees() - 0.4 * fired).abs() < 1e-3);
        assert_eq!(arena.actors()[0].view(), View::default());
        wait(&mut arena, 0.5);
        assert_eq!((own(&arena).recoil_elevation, own(&arena).spread), (0.0, None));
    }
}

#[test]
fn an_overheated_weapon_is_locked_until_it_is_cold() {
    let mut arena = armed(Weapon::Repeater.into(), 20.0);
    assert!(play(&mut arena, firing(), 2.2).contains(&EventKind::Overheat { by: 1 }));
    assert_eq!(shots(&play(&mut arena, firing(), 2.5)), 0);
    assert!(shots(&play(&mut arena, firing(), 1.0)) > 0);
}

#[test]
fn a_crouch_is_low_and_slow_and_a_sprint_is_fast_and_fires_nothing() {
    let mut arena = armed(Weapon::LaserRifle.into(), 20.0);
    let dash = |stance| Command { stance, velocity: Some(Vec3::Z * 20.0), ..firing() };
    assert_eq!(shots(&play(&mut arena, dash(Stance::Sprint), 1.0)), 0);
    assert_near(arena.actors()[0].velocity(), Vec3::Z * 9.0, 1e-4);
    assert!(shots(&play(&mut arena, dash(Stance::Crouch), 1.0)) > 0);
    assert_near(arena.actors()[0].velocity(), Vec3::Z * 3.0, 1e-4);
    assert_eq!(arena.tick().entities[0].height, Some(0.9));

    let mut stiff = alone(&yard(&[]), 20.0);
    play(&mut stiff, dash(Stance::Sprint), 1.0);
    assert_near(stiff.actors()[0].velocity(), Vec3::Z * 6.0, 1e-4);
}

#[test]
fn an_action_is_refused_out_of_range_too_soon_or_undeclared() {
    let mut arena = armed(Weapon::LaserRifle.into(), 20.0);
    let [short, long] = [1.0, 3.0].map(|range| {
        arena.add_action(GameAction {
            name: "revive".into(),
            range,
            cooldown_s: 1.0,
            ability: None,
        })
    });
    let mut is_refused = |id| {
        let events =
            play(&mut arena, Command { action: Some((id, Some(2))), ..going(Vec3::ZERO) }, 0.0);
        wait(&mut arena, 0.6);
        events.contains(&EventKind::Attempt { by: 1, attempt: Attempt::Action(id), refused: true })
    };
    assert_eq!([short, long, long, long, 9].map(&mut is_refused), [true, false, true, false, true]);
}
