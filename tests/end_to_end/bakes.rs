//! Bakes share the machine, stop when nobody waits, and outlast a replica.

use hindbrain_host::Host;
use hindbrain_ops::metrics::METRICS;
use hindbrain_sdk::{Embedding, LevelData, Match, Setup, pb};

use crate::support::{Fleet, GEOMETRY, LOCAL, WORLD, eventually, face_off, floor, smallest_game};

fn wide_game(half_width: f32, bodies: u32) -> Setup {
    let mut setup = smallest_game();
    setup.level = LevelData::new(floor(half_width));
    let kind = |id: u32| {
        let body = pb::Body { radius: Some(0.3 + 0.01 * id as f32), ..Default::default() };
        pb::EntityKind {
            id,
            nature: Some(pb::entity_kind::Nature::Body(body)),
            ..Default::default()
        }
    };
    setup.declarations.kinds = (0..bodies).map(kind).collect();
    setup
}

#[test]
fn a_small_level_opens_while_a_huge_one_bakes_and_that_stops_when_its_game_leaves() {
    let (server, embedding) = (Host::default().serve(LOCAL).unwrap(), Embedding::default());
    let address = server.address().to_string();
    let on_service = |setup| Match::open_in_background(&address, setup).unwrap();
    let embedded = |setup| Match::open_embedded_in_background(&embedding, setup).unwrap();
    for open in [&on_service as &dyn Fn(Setup) -> Match, &embedded] {
        let cancelled = METRICS.cancelled_bakes.get();
        let huge = open(wide_game(2000.0, 16));
        eventually("the bake began", || METRICS.bakes.get() >= 16);
        open(smallest_game()).step_blocking(face_off(1)).unwrap();
        assert!(huge.service().is_none() && huge.baked() < 0.5);
        drop(huge);
        eventually("the bakes stopped", || METRICS.cancelled_bakes.get() >= cancelled + 15);
    }
}

#[test]
fn a_game_sees_its_bake_progress_and_losing_geometry_does_not_fail_it() {
    let mut fleet = Fleet::new(Host::default());
    let mut setup = wide_game(250.0, 2);
    setup.give_up_after = Some(std::time::Duration::ZERO);
    let mut game = Match::open_in_background(&fleet.addresses(WORLD), setup).unwrap();
    eventually("there was progress", || game.baked() > 0.0);
    assert!(game.baked() < 1.0);
    fleet.kill(GEOMETRY);
    assert!(!game.step_blocking(face_off(1)).unwrap().degraded);
}

#[test]
fn a_huge_piece_holds_up_no_other_match_and_stops_with_its_own() {
    let embedding = Embedding::default();
    let with_piece = |half_width, lockstep| {
        let mut setup = smallest_game();
        setup.settings.lockstep = lockstep;
        let piece = pb::Piece { id: 1, level: Some(floor(half_width)), ..Default::default() };
        setup.declarations.pieces.push(piece);
        setup.declarations.orders.push(pb::Order {
            bot: 1,
            task: Some(pb::order::Task::Roam(pb::Roam {})),
            ..Default::default()
        });
        let mut game = Match::open_embedded(&embedding, setup).unwrap();
        (1..5).for_each(|number| drop(game.step_blocking(face_off(number)).unwrap()));
        game
    };
    let (huge, cancelled) = (with_piece(480.0, false), METRICS.cancelled_bakes.get());
    let _small = with_piece(25.0, true);
    drop(huge);
    eventually("the bake stopped", || METRICS.cancelled_bakes.get() > cancelled);
}
