//! Pieces, movers and doors through the services, the SDK and a recording. The scenario files show
//! what bots do with them.

use std::fs;

use hindbrain_host::Host;
use hindbrain_scenario::{Overrides, Scenario};
use hindbrain_sdk::{Error, LevelData, Match, Setup, pb};
use tempfile::TempDir;

use crate::support::{
    BRAIN, Fleet, GEOMETRY, WORLD, bot, entity, eventually, face_off, floor, hindbrain, json,
    service, smallest_game, status,
};

const SCENARIOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scenarios/moving_world");

/// An upright sheet across the Z axis, padded with `spare` vertices.
fn wall(id: u32, z: f32, spare: usize) -> pb::Piece {
    let mut vertices = vec![-9.0, -1.0, z, 9.0, -1.0, z, 9.0, 5.0, z, -9.0, 5.0, z];
    vertices.resize(vertices.len() + 3 * spare, 0.0);
    let mesh = pb::Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], ..Default::default() };
    pb::Piece {
        id,
        level: Some(pb::LevelChunk { meshes: vec![mesh], ..Default::default() }),
        leaving: false,
    }
}

fn adding(piece: pb::Piece) -> pb::Declarations {
    pb::Declarations { pieces: vec![piece], ..Default::default() }
}

fn removing(id: u32) -> pb::Declarations {
    pb::Declarations { removed_pieces: vec![id], ..Default::default() }
}

fn fires(game: &mut Match, number: u64) -> bool {
    game.step_blocking(face_off(number)).unwrap().intents[0].fire.unwrap().trigger
}

#[test]
fn every_scenario_plays_alike_in_one_process_and_in_three() {
    let fleet = Fleet::new(Host::default());
    for file in fs::read_dir(SCENARIOS).unwrap().flatten() {
        let scenario = Scenario::read(&file.path()).unwrap();
        let [alone, split] = [service(), fleet.addresses(WORLD)]
            .map(|address| scenario.run(&address, &Overrides::default()).unwrap().trace);
        assert!(alone == split, "{:?}", file.file_name());
    }
}

#[test]
fn a_recording_with_pieces_or_movers_replays_exactly() {
    for name in ["a_ramp_that_is_built_is_climbed", "four_bots_share_a_shuttle"] {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("match.hbrec");
        let (path, scenario) = (path.to_str().unwrap(), format!("{SCENARIOS}/{name}.toml"));
        assert!(hindbrain(&["scenario", &scenario, "--record", path]).status.success());
        assert_eq!(json(&["replay", path])["same"], true, "{name}");
    }
}

#[test]
fn pieces_outlast_the_loss_of_each_service_though_together_they_fill_more_than_a_message() {
    let mut fleet = Fleet::new(Host::default());
    let mut game = Match::open_blocking(&fleet.addresses(WORLD), smallest_game()).unwrap();
    for (id, z) in [(1, -5.0), (2, 5.0), (3, -6.0)] {
        game.declare(adding(wall(id, z, 200_000)));
    }
    game.declare(removing(3));
    let mut numbers = 1..;
    for service in [GEOMETRY, BRAIN, WORLD] {
        assert!(numbers.by_ref().take(10).all(|number| !fires(&mut game, number)));
        fleet.kill(service);
    }
    assert!(numbers.by_ref().take(10).all(|number| !fires(&mut game, number)));
    game.declare(removing(1));
    assert!(numbers.take(2).any(|number| fires(&mut game, number)));
}

#[test]
fn in_real_time_a_bot_sets_off_over_streamed_ground_once_it_is_baked() {
    let mut setup =
        Setup::new(LevelData::new(pb::LevelChunk { streamed: true, ..Default::default() }));
    let task = pb::order::Task::GoTo(pb::GoTo { point: Some([40.0, 0.0, 0.0].into()) });
    setup.declarations.bots.push(bot(1));
    setup.declarations.orders.push(pb::Order { bot: 1, task: Some(task), ..Default::default() });
    let (mut game, mut numbers) = (Match::open_blocking(&service(), setup).unwrap(), 1..);
    for (half_width, expected) in
        [(10.0, pb::OrderStatus::Unreachable), (50.0, pb::OrderStatus::Active)]
    {
        game.declare(adding(pb::Piece { id: 1, level: Some(floor(half_width)), leaving: false }));
        eventually("the ground was baked", || {
            let tick = pb::Tick {
                entities: vec![entity(1, [0.0; 3])],
                ..face_off(numbers.next().unwrap())
            };
            let tick = pb::Tick { time_s: tick.number as f64 / 1000.0, ..tick };
            let intents = game.step_blocking(tick).unwrap();
            let wanted = intents.intents[0].r#move.as_ref().unwrap();
            status(&intents).order_status() == expected
                && wanted.direction.is_some_and(|it| it.x > 0.9)
        });
    }
}

#[test]
fn a_bad_piece_or_pose_is_refused_with_its_cause_and_the_match_goes_on() {
    let mut game = Match::open_blocking(&service(), smallest_game()).unwrap();
    let holding = |level| pb::Piece { id: 7, level, leaving: false };
    let bare = pb::LevelChunk {
        movers: vec![pb::Mover { id: 3, ..Default::default() }],
        ..Default::default()
    };
    let pieces = [
        (holding(None), "piece 7: its level is missing"),
        (holding(Some(pb::LevelChunk::default())), "it is empty"),
        (holding(Some(bare)), "mover 3: it has no triangles"),
        (holding(Some(floor(600.0))), "1200 m across"),
        (wall(7, f32::NAN, 0), "not finite"),
    ];
    for (number, (piece, expected)) in (1..).zip(pieces) {
        game.declare(adding(piece));
        let refusal = game.step_blocking(face_off(number));
        assert!(
            matches!(&refusal, Err(Error::Refused(cause)) if cause.contains(expected)),
            "{refusal:?}"
        );
        game.receive_blocking().unwrap();
    }
    let pose = pb::MoverPose {
        id: 3,
        position: Some(pb::Vec3::default()),
        rotation: Some(pb::Rotation::default()),
    };
    let overlay = Some(pb::Overlay { movers: vec![pose], ..Default::default() });
    let refusal = game.step_blocking(pb::Tick { overlay, ..face_off(10) });
    assert!(
        matches!(&refusal, Err(Error::Refused(cause)) if cause.contains("not a quaternion")),
        "{refusal:?}"
    );
    assert!(fires(&mut game, 11));
}
