//! A user's own mind, served beside the stock one.

use hindbrain_host::{Controls, CustomMind, Host, Senses};
use hindbrain_scenario::{Overrides, Scenario};
use hindbrain_sdk::{Match, pb};

use crate::support::{LOCAL, bot, entity, face_off, smallest_game};

#[allow(dead_code, reason = "its `main` is for running it by itself")]
#[path = "../../examples/sentry.rs"]
mod sentry;

#[test]
fn the_example_mind_passes_its_scenario() {
    let server = Host::default().with_mind("sentry", sentry::Sentry::default).serve(LOCAL).unwrap();
    let scenario =
        Scenario::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sentry.toml").as_ref())
            .unwrap();
    let outcome = scenario.run(&server.address().to_string(), &Overrides::default()).unwrap();
    assert!(outcome.checks > 0 && outcome.passed(), "{}", outcome.failures[0]);
}

/// Jumps if what it is told is right, and panics if not.
struct Witness;

impl CustomMind for Witness {
    fn think(&mut self, senses: &Senses, controls: &mut Controls) {
        let seen: Vec<_> = senses
            .entities()
            .map(|seen| (seen.id, seen.position.map(|part| (part * 10.0).round() / 10.0)))
            .collect();
        assert_eq!(seen, [(2, [3.0, 0.9, 10.0])]);
        assert_eq!(
            (senses.entities_of("rocket").count(), controls.select("rocket_launcher")),
            (0, false)
        );
        controls.jump();
    }
}

fn witness_game(server: &hindbrain_host::Server) -> Match {
    let mut setup = smallest_game();
    setup.declarations.bots = vec![pb::Bot { mind: "witness".into(), ..bot(1) }, bot(2)];
    Match::open_blocking(&server.address().to_string(), setup).unwrap()
}

#[test]
fn a_custom_mind_sees_only_what_is_in_view_and_sees_it_relative_to_itself() {
    let server = Host::default().with_mind("witness", || Witness).serve(LOCAL).unwrap();
    let facing_minus_x =
        pb::Entity { yaw: std::f32::consts::FRAC_PI_2, ..entity(1, [5.0, 0.0, 5.0]) };
    let entities = vec![facing_minus_x, entity(2, [-5.0, 0.0, 2.0]), entity(3, [12.0, 0.0, 5.0])];
    let intents =
        witness_game(&server).step_blocking(pb::Tick { entities, ..face_off(1) }).unwrap();
    assert_eq!(
        (intents.intents[0].actions.unwrap().jumps, intents.intents[0].status.unwrap().state()),
        (1, pb::State::Custom)
    );
}

#[test]
fn a_match_reopens_past_a_replica_that_lacks_its_mind() {
    let able = || Host::default().with_mind("busy", || Busy);
    let (first, other) = (able().serve(LOCAL).unwrap(), able().serve(LOCAL).unwrap());
    let (home, elsewhere) = (first.address(), other.address());
    drop(other);
    let mut game = busy_game(&format!("{home},{elsewhere}"));
    game.step_blocking(face_off(1)).unwrap();

    let _unable = Host::default().serve(elsewhere).unwrap();
    drop(first);
    let _restarted = able().serve(home).unwrap();
    assert!(game.step_blocking(face_off(2)).unwrap().intents[0].using);
}

/// Holds the use key and raises its sights.
struct Busy;

impl CustomMind for Busy {
    fn think(&mut self, _: &Senses, controls: &mut Controls) {
        controls.hold_use();
        controls.raise_sights();
    }
}

fn busy_game(address: &str) -> Match {
    let mut setup = smallest_game();
    setup.declarations.bots = vec![pb::Bot { mind: "busy".into(), ..bot(1) }];
    Match::open_blocking(address, setup).unwrap()
}

#[test]
fn a_held_use_key_is_pressed_once_and_a_weapon_without_sights_has_none_to_raise() {
    let server = Host::default().with_mind("busy", || Busy).serve(LOCAL).unwrap();
    let mut game = busy_game(&server.address().to_string());
    for number in 1..4 {
        let intent = game.step_blocking(face_off(number)).unwrap().intents.remove(0);
        let sights = intent.fire.unwrap().sights;
        assert_eq!((intent.using, intent.actions.unwrap().uses, sights), (true, 1, false));
    }
}

#[test]
fn a_panic_resets_one_bot_and_one_that_always_panics_is_parked() {
    let server = Host::default().with_mind("witness", || Witness).serve(LOCAL).unwrap();
    let mut game = witness_game(&server);
    let mut notices = Vec::new();
    for number in 1..10 {
        let intents = game
            .step_blocking(pb::Tick {
                entities: vec![entity(1, [0.0; 3]), entity(2, [0.0, 0.0, 10.0])],
                ..face_off(number)
            })
            .unwrap();
        assert_eq!(intents.intents[0].status.unwrap().reason(), pb::Reason::MindReset);
        assert_eq!(intents.intents[1].fire.unwrap().target, Some(1));
        notices.extend(intents.notices);
    }
    assert_eq!(
        notices.iter().map(|notice| (notice.bot, notice.kind())).collect::<Vec<_>>(),
        [(Some(1), pb::NoticeKind::MindReset); 3]
    );
    assert!(notices[2].text.contains("will stand still"));
}
