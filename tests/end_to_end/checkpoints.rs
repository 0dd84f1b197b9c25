//! The checkpoints that a game holds: through crashes, in saved games, and when they are forged.

use hindbrain_embedded::Resources;
use hindbrain_host::{Host, Security, Server};
use hindbrain_model::KeyedRandom;
use hindbrain_sdk::{Embedding, Error, Event, Match, Setup, pb};
use hindbrain_wire::checkpoint::{Counters, SEAL};
use prost::Message;

use crate::support::{
    BRAIN, Fleet, LOCAL, WORLD, arena, bare_match, bot, deathmatch, eventually, face_off, floor,
    planting, service, smallest_game, status,
};

fn restart(server: &mut Option<Server>, host: &Host) {
    let address = server.take().unwrap().address();
    eventually("the port was free", || {
        *server = host.clone().serve(address).ok();
        server.is_some()
    });
}

#[test]
fn a_lockstep_match_resumes_exactly_whatever_is_lost() {
    let calm = deathmatch(&service(), |_| {}).digest;
    let mut lone = Some(Host::default().serve(LOCAL).unwrap());
    let address = lone.as_ref().unwrap().address().to_string();
    let restarted = deathmatch(&address, |tick| {
        if [3, 41, 42, 207].contains(&tick) {
            restart(&mut lone, &Host::default());
        }
    });
    assert_eq!(restarted.digest, calm);
    let mut fleet = Fleet::new(Host::default());
    let harmed = deathmatch(&fleet.addresses(WORLD), |tick| {
        if tick % 67 == 9 {
            let victim = [BRAIN, WORLD][tick as usize % 2];
            fleet.kill(victim);
            fleet.revive(victim);
        }
    });
    assert_eq!(harmed.digest, calm);
}

#[test]
fn ground_that_was_changing_resumes_exactly_too() {
    let play = |crash_at: u64| {
        let mut lone = Some(Host::default().serve(LOCAL).unwrap());
        let mut setup = smallest_game();
        let task = Some(pb::order::Task::GoTo(pb::GoTo { point: Some([28.0, 0.0, 0.0].into()) }));
        setup.declarations.orders.push(pb::Order { bot: 1, task, ..Default::default() });
        let mut game =
            Match::open_blocking(&lone.as_ref().unwrap().address().to_string(), setup).unwrap();
        let step = |number: u64| {
            if let Some(id) = [4, 18, 24].iter().position(|&it| it == number) {
                let piece = pb::Piece {
                    id: id as u32,
                    level: Some(floor(22.0 + 4.0 * id as f32)),
                    ..Default::default()
                };
                game.declare(pb::Declarations { pieces: vec![piece], ..Default::default() });
            }
            if number == crash_at {
                restart(&mut lone, &Host::default());
            }
            let mut tick = face_off(number);
            tick.entities.pop();
            game.step_blocking(tick).unwrap()
        };
        (0..50).map(step).collect::<Vec<_>>()
    };
    let calm = play(u64::MAX);
    assert!([20, 27, 36].into_iter().all(|crash_at| play(crash_at) == calm));
}

#[test]
fn in_real_time_a_restart_repeats_no_deed_and_a_new_token_is_shown() {
    let tokens = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&tokens, "first").unwrap();
    let mut security = Security::default();
    security.token_file = Some(tokens.path().to_owned());
    let host = Host::default().with_security(security);
    let mut lone = Some(host.clone().serve(LOCAL).unwrap());
    let mut setup = smallest_game();
    setup.settings.lockstep = false;
    setup.security.token = Some("first".to_owned());
    setup.declarations.orders.push(planting(1, 0.0, 1.4));
    let mut game =
        Match::open_blocking(&lone.as_ref().unwrap().address().to_string(), setup).unwrap();
    let mut done = 0;
    for number in 0..60 {
        if number == 37 {
            std::fs::write(&tokens, "second").unwrap();
            game.set_token(Some("second".to_owned()));
            assert_eq!(done, 1);
            restart(&mut lone, &host);
        }
        let intents = game.step_blocking(face_off(number)).unwrap();
        done += intents.events.iter().filter(|it| it.kind() == pb::BotEventKind::OrderDone).count();
        assert!(number < 5 || intents.intents[0].actions.unwrap().uses == 1);
        assert!(done == 0 || status(&intents).order_status() == pb::OrderStatus::Done);
    }
    assert_eq!(done, 1);
    assert!(matches!(
        [game.take_event(), game.take_event()],
        [Some(Event::Lost { .. }), Some(Event::Back)]
    ));
}

#[test]
fn a_saved_game_rewinds_and_loads_anywhere() {
    let mut setup = smallest_game();
    setup.declarations.orders.push(planting(1, 0.0, 1.0));
    let on_service = |setup| Match::open_blocking(&service(), setup);
    let embedded = |setup| Match::open_embedded(&Embedding::default(), setup);
    let places: [&dyn Fn(Setup) -> Result<Match, Error>; 2] = [&on_service, &embedded];
    let rest = |game: &mut Match| -> Vec<_> {
        let intents = (12..40).map(|number| game.step_blocking(face_off(number)).unwrap());
        intents.map(|it| (status(&it), it.events, it.intents.len())).collect()
    };
    for (first, second) in [(0, 1), (1, 0)] {
        let mut game = places[first](setup.clone()).unwrap();
        (0..12).for_each(|number| drop(game.step_blocking(face_off(number))));
        game.declare(pb::Declarations { bots: vec![bot(2)], ..Default::default() });
        let (mut loading, saved) = (smallest_game(), game.save_blocking().unwrap());
        loading.saved = Some(saved.clone());
        assert_eq!(rest(&mut places[second](loading.clone()).unwrap()), rest(&mut game));
        let again = places[second](loading.clone()).unwrap().step_blocking(face_off(12)).unwrap();
        assert_eq!(again.intents[0].actions.unwrap().uses, 0, "the game would press the key again");

        let flipped = [&saved[..saved.len() - 9], &[0; 9]].concat();
        for damaged in [flipped, saved[..20].to_vec(), Vec::new()] {
            loading.saved = Some(damaged);
            let outcome = places[second](loading.clone());
            assert!(matches!(outcome, Err(Error::NotOpened(cause)) if cause.contains("damaged")));
        }
    }
}

#[test]
fn no_forged_checkpoint_breaks_a_match() {
    let (mut arena, resources) = (arena(), Resources::default());
    let setup = arena.setup(true);
    let open = pb::Open { declarations: Some(setup.declarations.clone()), ..Default::default() };
    let mut game = bare_match(&setup, open.clone(), &resources).unwrap().0;
    let (mut ticks, mut honest) = (Vec::new(), Vec::new());
    for number in 0..70 {
        if number == 60 {
            honest = game.checkpoint(Counters::Keep);
        }
        game.accept(ticks.push_mut(arena.tick()).clone()).unwrap();
        arena.accept(game.answer().unwrap());
        arena.advance();
    }
    let (plain, mut resumed) = (zstd::decode_all(&honest[SEAL.end..]).unwrap(), 0);
    // Where a name ends, a value begins. A mind's own bytes are changed anywhere.
    let floats: Vec<_> =
        (0..plain.len() - 9).filter(|&at| matches!(plain[at], 0xca | 0xcb)).collect();
    for seed in crate::support::seeds(0..1500) {
        let (mut forged, mut random) = (plain.clone(), KeyedRandom::new(seed));
        for _ in 0..=random.roll().below(3) {
            let at = floats[random.roll().below(floats.len())];
            forged[at + 1] = [0x7e, 0xfe, 0x00, 0x4f][random.roll().below(4)];
            let at = random.roll().below(forged.len());
            forged[at] = [0x00, 0x01, 0x7f, forged[at] ^ 0x40][random.roll().below(4)];
        }
        let handover =
            [&honest[..SEAL.end], &zstd::encode_all(&forged[..], 1).unwrap()].concat().into();
        let (mut game, opened) =
            bare_match(&setup, pb::Open { handover, ..open.clone() }, &resources).unwrap();
        resumed += u32::from(opened.resumed);
        for tick in &ticks[60..] {
            game.accept(tick.clone()).unwrap();
            assert_eq!(game.answer().unwrap().tick, tick.number);
        }
    }
    assert!(resumed > 300, "{resumed}");

    let bomb = [&honest[..SEAL.end], &zstd::encode_all(&vec![0; 20 << 20][..], 1).unwrap()]
        .concat()
        .into();
    assert!(
        !bare_match(&setup, pb::Open { handover: bomb, ..open }, &resources).unwrap().1.resumed
    );
}

#[tokio::test]
async fn with_a_key_a_full_replica_makes_room_only_for_a_sealed_checkpoint() {
    let key = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&key, "a-secret-of-some-length").unwrap();
    let mut security = Security::default();
    security.handover_key_file = Some(key.path().to_owned());
    let server = Host::default()
        .with_security(security)
        .with_max_matches(1.try_into().unwrap())
        .serve(LOCAL)
        .unwrap();
    let mut game = Match::open(&server.address().to_string(), smallest_game()).await.unwrap();
    let sealed = pb::SavedMatch::decode(&game.save().await.unwrap()[..]).unwrap().state.to_vec();
    let mut forged = sealed.clone();
    forged[SEAL.start] ^= 1;
    for (handover, has_room) in [(Vec::new(), false), (forged, false), (sealed, true)] {
        let level = smallest_game().level.hashes().to_vec();
        let open =
            pb::Open { level, reopening: true, handover: handover.into(), ..Default::default() };
        let request = pb::PlayRequest { message: Some(pb::play_request::Message::Open(open)) };
        let address = format!("http://{}", server.address());
        let mut client =
            pb::world_service_client::WorldServiceClient::connect(address).await.unwrap();
        let mut replies = client.play(futures::stream::iter([request])).await.unwrap().into_inner();
        assert_eq!(replies.message().await.is_ok(), has_room);
    }
}

#[test]
fn a_saved_match_with_any_byte_changed_is_refused() {
    let open = |saved| {
        let mut setup = smallest_game();
        setup.saved = saved;
        Match::open_embedded(&Default::default(), setup)
    };
    let saved = open(None).unwrap().save_blocking().unwrap();
    assert!(open(Some(saved.clone())).is_ok());
    for at in 0..saved.len() {
        let mut damaged = saved.clone();
        damaged[at] ^= 4;
        assert!(open(Some(damaged)).is_err_and(|it| it.to_string().contains("damaged")), "{at}");
    }
}
