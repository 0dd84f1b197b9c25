//! A user's own mind, served beside the stock one.

use hindbrain_host::{Controls, CustomMind, Host, Noise, Senses};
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

/// Fires straight ahead, and never says at whom.
struct Sprayer;

impl CustomMind for Sprayer {
    fn think(&mut self, _: &Senses, controls: &mut Controls) {
        controls.fire();
    }
}

#[test]
fn a_custom_mind_waits_for_an_attack_token_even_if_it_names_no_target() {
    let server = Host::default().with_mind("sprayer", || Sprayer).serve(LOCAL).unwrap();
    let mut setup = smallest_game();
    setup.declarations.bots =
        (1..=4).map(|id| pb::Bot { mind: "sprayer".into(), ..bot(id) }).collect();
    let mut game = Match::open_blocking(&server.address().to_string(), setup).unwrap();
    let mut have_fired = [false; 3];
    for number in 1..300 {
        // Three in line with the player, and one far to the side.
        let places = [[0.0, 0.0, 0.0], [0.5, 0.0, 2.0], [-0.5, 0.0, 4.0], [15.0, 0.0, 0.0]];
        let bots = (1..).zip(places).map(|(id, place)| pb::Entity { team: 1, ..entity(id, place) });
        let player = pb::Entity { max_attackers: Some(1), ..entity(9, [0.0, 0.0, -10.0]) };
        let tick = pb::Tick { entities: bots.chain([player]).collect(), ..face_off(number) };
        let intents = game.step_blocking(tick).unwrap().intents;
        let firing: Vec<_> = intents.iter().map(|intent| intent.fire.unwrap().trigger).collect();
        assert!(firing[..3].iter().filter(|&&fires| fires).count() <= 1 && firing[3], "{firing:?}");
        have_fired.iter_mut().zip(firing).for_each(|(has, fires)| *has |= fires);
    }
    assert_eq!(have_fired, [true; 3]);
}

/// Says all that it hears, feels and sees of items.
struct Reporter(std::sync::mpsc::Sender<String>);

impl CustomMind for Reporter {
    fn think(&mut self, senses: &Senses, _: &mut Controls) {
        let whole = |point: [f32; 3]| point.map(|part| part.round() as i32);
        let shots = senses.sounds().filter(|sound| sound.noise == Noise::Shot);
        let words = (shots.map(|sound| format!("shot by {:?}", sound.source.map(|it| it.id))))
            .chain(
                senses
                    .hits_taken()
                    .map(|hit| format!("took {} {:?}", hit.amount, hit.direction.map(whole))),
            )
            .chain(senses.hits_dealt().map(|hit| format!("dealt {} to {}", hit.amount, hit.victim)))
            .chain(senses.item_spots().filter_map(|spot| {
                Some(format!("{} {:?} {}", spot.kind, whole(spot.position), spot.present?))
            }));
        words.for_each(|line| self.0.send(line).unwrap());
    }
}

#[test]
fn a_custom_mind_hears_feels_hits_and_sees_items() {
    let (sender, reports) = std::sync::mpsc::channel();
    let server = Host::default()
        .with_mind("reporter", move || Reporter(sender.clone()))
        .serve(LOCAL)
        .unwrap();
    let mut setup = smallest_game();
    setup.declarations.bots = vec![pb::Bot { mind: "reporter".into(), ..bot(1) }];
    let item = pb::entity_kind::Nature::Item(pb::Item { health: 25.0, ..Default::default() });
    setup.declarations.kinds.push(pb::EntityKind {
        id: 1,
        name: "medkit".into(),
        nature: Some(item),
    });
    setup.declarations.item_spots.push(pb::ItemSpot {
        id: 5,
        kind: 1,
        position: Some([2.0, 0.0, -6.0].into()),
    });
    let mut game = Match::open_blocking(&server.address().to_string(), setup).unwrap();
    game.step_blocking(face_off(1)).unwrap();
    let hit = |victim, attacker, amount| pb::Damage {
        victim,
        attacker: Some(attacker),
        amount,
        ..Default::default()
    };
    let shot = pb::Sound {
        position: Some([0.0, 1.5, -10.0].into()),
        cause: Some(2),
        ..Default::default()
    };
    game.step_blocking(pb::Tick {
        sounds: vec![shot],
        damage: vec![hit(1, 2, 7.0), hit(2, 1, 9.0)],
        ..face_off(2)
    })
    .unwrap();

    let reports: Vec<_> = reports.try_iter().collect();
    for report in
        ["medkit [2, 0, 6] true", "shot by Some(2)", "took 7 Some([0, 0, 1])", "dealt 9 to 2"]
    {
        assert!(reports.iter().any(|line| line == report), "{report:?} in {reports:?}");
    }
}
