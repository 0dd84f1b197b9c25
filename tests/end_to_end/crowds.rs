//! Matches that are large, or that grow.

use hindbrain_embedded::Resources;
use hindbrain_host::Host;
use hindbrain_sdk::{Error, Match, pb};

use crate::support::{LOCAL, bare_match, bot, entity, eventually, face_off, smallest_game};

/// Bot 1 is at the origin, facing -Z. Gives its intents, and the most sight lines in any tick.
fn among(others: &[pb::Entity], ticks: u64) -> (Vec<pb::Intent>, usize) {
    let setup = smallest_game();
    let open = pb::Open { declarations: Some(setup.declarations.clone()), ..Default::default() };
    let (mut game, mut looks) = (bare_match(&setup, open, &Resources::default()).unwrap().0, 0);
    let step = |number| {
        let entities = [&[entity(1, [0.0; 3])], others].concat();
        let events = || others.iter().skip(1).take(1024);
        let sound = |it: &pb::Entity| pb::Sound {
            cause: Some(it.id),
            position: it.position,
            ..Default::default()
        };
        game.accept(pb::Tick {
            entities,
            sounds: events().map(sound).collect(),
            ..face_off(number)
        })
        .unwrap();
        let intent = game.answer().unwrap().intents.remove(0);
        let batch = &game.context().plan.batch;
        looks = looks.max(batch.looks.len() + batch.lines.len());
        intent
    };
    ((0..ticks).map(step).collect(), looks)
}

fn throng(count: u64, team: u32, [x, y, z]: [f32; 3]) -> impl Iterator<Item = pb::Entity> {
    let place = move |id: u64| [x + (id % 64) as f32 * 0.1, y, z - (id / 64) as f32 * 0.1];
    (100..100 + count).map(move |id| pb::Entity { team, ..entity(id, place(id)) })
}

#[test]
fn a_bot_in_a_crowd_fights_the_most_pressing_and_looks_at_few() {
    let others: Vec<_> = [pb::Entity { threat: Some(20.0), ..entity(2, [0.0, 0.0, -4.0]) }]
        .into_iter()
        .chain(throng(4000, 2, [-3.0, 0.0, -9.0]))
        .collect();
    let (intents, looks) = among(&others, 20);
    assert_eq!(intents[19].fire.map(|fire| (fire.target, fire.trigger)), Some((Some(2), true)));
    assert!(looks < 50, "{looks}");
}

#[test]
fn neither_allies_nor_nearer_enemies_that_are_hidden_blind_it() {
    let enemy = entity(2, [0.0, 0.0, -18.0]);
    let allies: Vec<_> =
        [enemy.clone()].into_iter().chain(throng(4000, 1, [-3.0, 0.0, 9.0])).collect();
    assert_eq!(among(&allies, 1).0[0].fire.unwrap().target, Some(2));
    let under_the_floor: Vec<_> =
        [enemy].into_iter().chain(throng(300, 2, [-3.0, -3.0, -6.0])).collect();
    let (intents, _) = among(&under_the_floor, 60);
    assert_eq!(intents[59].fire.unwrap().target, Some(2));
    assert!(intents.iter().all(|it| it.fire.unwrap().target.is_none_or(|target| target == 2)));
}

#[test]
fn it_does_not_fire_through_an_ally_however_many_are_nearer() {
    let in_the_way = pb::Entity {
        team: 1,
        radius: Some(1.0),
        height: Some(3.0),
        ..entity(3, [0.0, 0.0, -12.0])
    };
    let others = [entity(2, [0.0, 0.0, -16.0]), in_the_way].into_iter().chain(throng(
        500,
        1,
        [-3.0, 0.0, 3.0],
    ));
    let (intents, _) = among(&others.collect::<Vec<_>>(), 20);
    assert!(intents.iter().all(|it| it.fire.is_some_and(|it| it.target == Some(2) && !it.trigger)));
}

#[test]
fn max_bots_binds_a_match_that_grows() {
    let server = Host::default().with_max_bots(10.try_into().unwrap()).serve(LOCAL).unwrap();
    let mut games = [(); 2]
        .map(|()| Match::open_blocking(&server.address().to_string(), smallest_game()).unwrap());
    let grow = |game: &mut Match, bots: u64, number| {
        game.declare(pb::Declarations {
            bots: (1..=bots).map(bot).collect(),
            ..Default::default()
        });
        game.step_blocking(face_off(number))
    };
    assert!(grow(&mut games[0], 9, 1).is_ok());
    assert!(
        matches!(grow(&mut games[1], 2, 1), Err(Error::Refused(cause)) if cause.contains("--max-bots is 10"))
    );
    assert_eq!(games[1].receive_blocking().unwrap().intents.len(), 1);
    games[0].declare(pb::Declarations { removed_bots: vec![9], ..Default::default() });
    games[0].step_blocking(face_off(2)).unwrap();
    assert!(grow(&mut games[1], 2, 2).is_ok());
}

#[test]
fn a_process_that_has_used_its_memory_takes_no_more_matches() {
    let server = Host::default().with_max_memory_mb(1.try_into().unwrap()).serve(LOCAL).unwrap();
    let open = || Match::open_blocking(&server.address().to_string(), smallest_game());
    let _first = open().unwrap();
    eventually(
        "one was refused",
        || matches!(open(), Err(Error::Busy(cause)) if cause.contains("--max-memory-mb is 1")),
    );
}

#[test]
fn however_many_are_hidden_it_finds_the_one_that_is_not() {
    for (count, id) in (120..=130).chain([158]).flat_map(|it| [(it, 2), (it, 9000)]) {
        let others =
            [entity(id, [0.0, 0.0, -18.0])].into_iter().chain(throng(count, 2, [-3.0, -3.0, -6.0]));
        let (intents, _) = among(&others.collect::<Vec<_>>(), 60);
        assert_eq!(intents[59].fire.unwrap().target, Some(id), "{count}");
    }
}

#[test]
fn bystanders_in_view_do_not_keep_it_from_seeing_an_enemy_come() {
    let mut setup = smallest_game();
    let relation = pb::Relation::Neutral.into();
    setup.declarations.relations.push(pb::TeamRelation { team: 1, other_team: 3, relation });
    let mut game = Match::open_embedded(&Default::default(), setup).unwrap();
    let mut target_with = |number, enemy: Option<pb::Entity>| {
        let crowd = throng(200, 3, [-3.0, 0.0, -4.0]);
        let entities = [entity(1, [0.0; 3])].into_iter().chain(enemy).chain(crowd).collect();
        let intents = game.step_blocking(pb::Tick { entities, ..face_off(number) }).unwrap();
        intents.intents[0].fire.unwrap().target
    };
    assert!((1..5).all(|number| target_with(number, None).is_none()));
    assert_eq!(target_with(5, Some(entity(2, [0.0, 0.0, -18.0]))), Some(2));
}
