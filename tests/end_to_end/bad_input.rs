//! Bad input gets an error that names the cause, and disturbs nothing else.

use hindbrain_model::KeyedRandom;
use hindbrain_sdk::{Error, LevelData, Match, Setup, pb};
use prost::Message;

use crate::support::{bot, deathmatch, entity, face_off, floor, service, smallest_game};

fn assert_names(error: Option<Error>, cause: &str) {
    let said = error.map_or_else(|| "nothing".to_owned(), |error| error.to_string());
    assert!(said.contains(cause), "expected {cause:?}, and the service said: {said}");
}

fn with_mesh(change: impl FnOnce(&mut pb::Mesh)) -> LevelData {
    let mut chunk = floor(20.0);
    change(&mut chunk.meshes[0]);
    LevelData::new(chunk)
}

type Spoil<T> = (fn(&mut T), &'static str);

const BAD_OPENINGS: [Spoil<Setup>; 11] = [
    (|setup| setup.level = LevelData::named([]), "the level is missing"),
    (|setup| setup.level = LevelData::new(pb::LevelChunk::default()), "the level is empty"),
    (|setup| setup.level = with_mesh(|mesh| mesh.indices[2] = 99), "names vertex 99"),
    (|setup| setup.level = with_mesh(|mesh| mesh.vertices[4] = f32::NAN), "not finite"),
    (|setup| setup.level = LevelData::new(floor(0.1)), "no walkable ground"),
    (|setup| setup.level = LevelData::new(floor(9000.0)), "the limit is 4096 m across"),
    (|setup| setup.settings.gravity = Some(f32::INFINITY), "gravity is inf"),
    (|setup| setup.settings.tick_hz = Some(0.0), "tick_hz is 0"),
    (|setup| setup.declarations.bots[0].profile = "ace".into(), "unknown profile \"ace\""),
    (|setup| setup.declarations.bots[0].mind = "oracle".into(), "unknown mind \"oracle\""),
    (
        |setup| setup.declarations.orders.push(pb::Order { bot: 9, ..Default::default() }),
        "bot 9, which has not been declared",
    ),
];

const BAD_TICKS: [Spoil<pb::Tick>; 7] = [
    (
        |tick| tick.entities[1].position = Some([0.0, f32::NAN, 0.0].into()),
        "entity 2: position is [0.0, NaN, 0.0]",
    ),
    (|tick| tick.entities[0].yaw = f32::INFINITY, "yaw is inf"),
    (|tick| tick.time_s = f64::NAN, "time_s is NaN"),
    (|tick| tick.entities[1].id = 1, "entity 1 is listed twice"),
    (|tick| tick.entities[1].kind = 4, "unknown kind 4"),
    (
        |tick| {
            tick.entities[0].own = Some(pb::OwnState { in_hand: Some(12), ..Default::default() })
        },
        "unknown weapon 12",
    ),
    (
        |tick| tick.entities = (0..5000).map(|id| entity(id, [0.0; 3])).collect(),
        "5000 entities, and the limit is 4096",
    ),
];

fn try_bad_opening(&(spoil, cause): &Spoil<Setup>) {
    let mut setup = smallest_game();
    spoil(&mut setup);
    assert_names(Match::open_blocking(&service(), setup).err(), cause);
}

fn try_bad_tick(&(spoil, cause): &Spoil<pb::Tick>) {
    let (mut game, mut tick) =
        (Match::open_blocking(&service(), smallest_game()).unwrap(), face_off(1));
    spoil(&mut tick);
    assert_names(game.step_blocking(tick).err(), cause);
    assert!(
        game.step_blocking(face_off(2)).unwrap().intents[0].fire.unwrap().trigger,
        "the match should go on"
    );
}

#[test]
fn each_fault_is_named_and_a_neighbouring_match_is_not_disturbed() {
    let disturbed = deathmatch(&service(), |tick| {
        BAD_OPENINGS.get(tick as usize).map(try_bad_opening);
        BAD_TICKS.get(tick as usize).map(try_bad_tick);
    });
    assert_eq!(disturbed.digest, deathmatch(&service(), |_| {}).digest);
}

#[test]
fn a_corrupt_chunk_is_named() {
    use sha2::Digest;
    let garbage = b"\xff\xff\xff not a level".as_slice();
    let name = hindbrain_wire::LevelName::new(
        &[sha2::Sha256::digest(garbage).to_vec().into()],
        Default::default(),
    )
    .unwrap();
    let mut upload = hindbrain_wire::Upload::new(name, |_| None);
    assert!(upload.add(&garbage[1..]).unwrap_err().0.contains("corrupt or was not asked for"));
    upload.add(garbage).unwrap();
    assert!(
        hindbrain_wire::read_level(&upload.finish())
            .unwrap_err()
            .0
            .contains("level chunk 1 is corrupt")
    );
}

#[test]
fn declarations_with_one_bad_entry_change_nothing() {
    let mut game = Match::open_blocking(&service(), smallest_game()).unwrap();
    let slow = pb::Profile { name: "slow".into(), reaction_s: Some(-1.0), ..Default::default() };
    game.declare(pb::Declarations {
        bots: vec![bot(2)],
        removed_bots: vec![1],
        profiles: vec![slow],
        ..Default::default()
    });
    assert_names(
        game.step_blocking(face_off(1)).err(),
        "profile \"slow\": reaction_s is -1, and must be from 0 to 5",
    );
    assert_eq!(
        game.step_blocking(face_off(2))
            .unwrap()
            .intents
            .iter()
            .map(|intent| intent.bot)
            .collect::<Vec<_>>(),
        [1]
    );
}

#[test]
fn no_mutation_of_a_real_tick_makes_a_mind_fail_or_ends_the_match() {
    use hindbrain_arena::{Deathmatch, Rules, Settings, Stage, built_in_level};
    let level = built_in_level();
    let rules = Rules { bots: 8, spawns: level.spawns.clone(), ..Rules::default() };
    let mut arena =
        Deathmatch::new(Stage::new(&level).unwrap(), Settings::default(), rules).unwrap();
    let mut game = Match::open_blocking(&service(), arena.setup(true)).unwrap();
    let (mut random, mut answered) = (KeyedRandom::new(5), 0);
    for number in 1..6000 {
        let mut bytes = arena.tick().encode_to_vec();
        for _ in 0..random.roll().below(4) {
            let index = random.roll().below(bytes.len());
            bytes[index] = random.roll().bits() as u8;
        }
        let Ok(tick) = pb::Tick::decode(bytes.as_slice()) else { continue };
        match game.step_blocking(pb::Tick { number, ..tick }) {
            Err(Error::Refused(_)) => continue,
            Err(error) => panic!("tick {number}: {error}"),
            Ok(intents) => {
                assert!(
                    intents.notices.iter().all(|notice| notice.kind() != pb::NoticeKind::MindReset),
                    "tick {number}: {:?}",
                    intents.notices
                );
                arena.accept(pb::Intents { tick: arena.tick().number, ..intents });
            }
        }
        arena.advance();
        answered += 1;
    }
    assert!(answered > 2000);
}
