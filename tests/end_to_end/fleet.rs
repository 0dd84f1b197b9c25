//! Losing and draining replicas, and placing matches on them.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
    time::Duration,
};

use hindbrain_host::Host;
use hindbrain_ops::{Credentials, Replicas, metrics::METRICS};
use hindbrain_sdk::{Controls, Error, Event, Match, pb};

use crate::support::{
    BRAIN, Fleet, GEOMETRY, LOCAL, WORLD, bot, deathmatch, entity, eventually, face_off, json,
    service, smallest_game, status,
};

const AMPLE: Duration = Duration::from_secs(60);

fn kinds(intents: &pb::Intents) -> Vec<pb::NoticeKind> {
    intents.notices.iter().map(pb::Notice::kind).collect()
}

/// The enemy of `face_off` has slipped behind the bot.
fn enemy_hidden(number: u64) -> pb::Tick {
    pb::Tick {
        entities: vec![entity(1, [0.0; 3]), entity(2, [0.0, 0.0, 15.0])],
        ..face_off(number)
    }
}

#[test]
fn draining_each_service_in_turn_changes_no_intent() {
    let (mut fleet, mut draining) = (Fleet::new(Host::default()), None);
    let mut services = [BRAIN, GEOMETRY, WORLD, BRAIN].into_iter();
    let drained = deathmatch(&fleet.addresses(WORLD), |tick| {
        if let Some((service, replica)) = draining
            .take_if(|(_, replica): &mut (_, std::thread::JoinHandle<_>)| replica.is_finished())
        {
            assert_eq!(replica.join().unwrap(), 0);
            fleet.revive(service);
        }
        if draining.is_some() {
            std::thread::sleep(Duration::from_millis(100));
        } else if tick % 20 == 19 {
            draining = services.next().map(|service| (service, fleet.drain(service, AMPLE)));
        }
    });
    assert!(draining.is_none() && services.next().is_none(), "a drain did not finish");
    assert_eq!(drained.digest, deathmatch(&service(), |_| {}).digest);
}

#[test]
fn a_match_that_is_paused_past_a_brains_deadline_loses_nothing() {
    let mut fleet = Fleet::new(Host::default());
    let paused = deathmatch(&fleet.addresses(WORLD), |tick| {
        if tick == 110 {
            assert_eq!(fleet.drain(BRAIN, Duration::from_secs(1)).join().unwrap(), 1);
        }
    });
    assert_eq!(paused.digest, deathmatch(&service(), |_| {}).digest);
}

#[test]
fn losing_geometry_changes_no_intent_while_there_is_another() {
    let mut fleet = Fleet::new(Host::default());
    let disturbed = deathmatch(&fleet.addresses(WORLD), |tick| {
        if tick == 100 {
            fleet.kill(GEOMETRY);
        }
    });
    assert_eq!(disturbed.digest, deathmatch(&service(), |_| {}).digest);
}

#[test]
fn a_bot_whose_brain_dies_keeps_its_order_its_profile_and_its_memory() {
    let mut fleet = Fleet::new(Host::default());
    let mut setup = smallest_game();
    setup.settings.lockstep = false;
    let mut game = Match::open_blocking(&fleet.addresses(WORLD), setup).unwrap();
    let hold = pb::Order {
        bot: 1,
        revision: 4,
        task: Some(pb::order::Task::Hold(pb::Hold {})),
        ..Default::default()
    };
    game.declare(pb::Declarations { orders: vec![hold], ..Default::default() });
    (1..30).for_each(|number| drop(game.step_blocking(face_off(number)).unwrap()));
    fleet.kill(BRAIN);
    let after = game.step_blocking(enemy_hidden(30)).unwrap();
    assert_eq!(kinds(&after), [pb::NoticeKind::BrainLost]);
    assert_eq!(
        (after.intents[0].fire.unwrap().target, status(&after).order_revision),
        (Some(2), 4)
    );
    // Only "perfect" fires at first sight.
    let newcomer = pb::Tick {
        entities: vec![entity(1, [0.0; 3]), entity(3, [0.0, 0.0, -10.0])],
        ..face_off(60)
    };
    assert!(game.step_blocking(newcomer).unwrap().intents[0].fire.unwrap().trigger);
    assert_eq!(game.take_event(), None);
}

#[test]
fn when_world_dies_intents_expire_and_the_match_reopens_with_all_that_was_declared() {
    let mut fleet = Fleet::new(Host::default());
    let mut setup = smallest_game();
    setup.settings.lockstep = false;
    let (mut game, mut controls) =
        (Match::open_blocking(&fleet.addresses(WORLD), setup).unwrap(), Controls::default());
    game.declare(pb::Declarations {
        bots: vec![pb::Bot { profile: "ace".into(), ..bot(3) }],
        ..Default::default()
    });
    assert!(matches!(game.step_blocking(face_off(1)), Err(Error::Refused(_))));
    controls.accept(game.receive_blocking().unwrap());
    assert!(controls.take(1, 0, 0.1).unwrap().trigger);

    fleet.kill(WORLD);
    fleet.kill(WORLD);
    eventually("the game was told", || matches!(game.take_event(), Some(Event::Lost { .. })));
    game.declare(pb::Declarations { bots: vec![bot(2)], ..Default::default() });
    (2..40).for_each(|number| game.send(face_off(number)));
    assert_eq!(
        (game.poll(), game.is_connected(), controls.take(1, 0, 0.5)),
        (Ok(None), false, None)
    );

    fleet.revive(WORLD);
    let intents = game.receive_blocking().unwrap();
    assert_eq!(
        (intents.tick, intents.intents.len(), game.take_event()),
        (39, 2, Some(Event::Back))
    );
}

#[test]
fn a_game_may_start_before_its_service_and_a_lockstep_one_gives_up_in_the_end() {
    let mut fleet = Fleet::new(Host::default());
    (0..2).for_each(|_| fleet.kill(WORLD));
    let mut impatient = smallest_game();
    impatient.give_up_after = Some(Duration::from_millis(50));
    let gave_up = Match::open_in_background(&fleet.addresses(WORLD), impatient)
        .unwrap()
        .step_blocking(face_off(1));
    assert!(matches!(gave_up, Err(Error::Closed(cause)) if cause.contains("cannot reach")));

    let mut game = Match::open_in_background(&fleet.addresses(WORLD), smallest_game()).unwrap();
    eventually("the game was told", || matches!(game.take_event(), Some(Event::Lost { .. })));
    fleet.revive(WORLD);
    assert!(game.step_blocking(face_off(1)).unwrap().intents[0].fire.unwrap().trigger);
    assert_eq!(game.take_event(), Some(Event::Opened));
}

#[test]
fn matches_are_spread_by_load_and_a_full_fleet_refuses_the_next() {
    let fleet = Fleet::new(Host::default().with_max_matches(3.try_into().unwrap()));
    let open = || Match::open_blocking(&fleet.addresses(WORLD), smallest_game());
    let mut games: Vec<_> = (0..6).map(|_| open().unwrap()).collect();
    assert_eq!((fleet.matches(WORLD), fleet.matches(BRAIN)), (vec![3, 3], vec![3, 3]));
    assert!(matches!(open(), Err(Error::Busy(cause)) if cause.contains("--max-matches is 3")));
    assert!(games.iter_mut().all(|game| game.step_blocking(face_off(1)).is_ok()));
    games.pop();
    eventually("there was room again", || open().is_ok());
}

#[test]
fn a_match_can_leave_a_draining_world_although_brain_is_full() {
    let brain_for_one = Host::default().with_max_matches(1.try_into().unwrap());
    let geometry = Host::default().serve_geometry(LOCAL).unwrap();
    let geometry_at = geometry.address().to_string();
    let brain = brain_for_one.serve_brain(LOCAL, &geometry_at).unwrap();
    let worlds = [(); 2].map(|()| {
        Host::default().serve_world(LOCAL, &brain.address().to_string(), &geometry_at).unwrap()
    });
    let address = format!("{},{}", worlds[0].address(), worlds[1].address());
    let mut game = Match::open_blocking(&address, smallest_game()).unwrap();
    game.step_blocking(face_off(1)).unwrap();
    let leaving = worlds.iter().find(|world| world.matches() == 1).unwrap();
    leaving.drain(AMPLE);
    assert_eq!(leaving.matches(), 0);
    assert_eq!(
        game.step_blocking(enemy_hidden(2)).unwrap().intents[0].fire.unwrap().target,
        Some(2)
    );
}

#[test]
fn bots_count_against_capacity_by_their_tick_rate() {
    let server = Host::default().with_max_bots(4.try_into().unwrap()).serve(LOCAL).unwrap();
    let open = |tick_hz| {
        let mut setup = smallest_game();
        setup.settings.tick_hz = Some(tick_hz);
        Match::open_blocking(&server.address().to_string(), setup)
    };
    let _first = open(40.0).unwrap();
    assert!(
        matches!(open(60.0), Err(Error::Busy(cause)) if cause.contains("the match has 3, and --max-bots is 4"))
    );
    assert!(open(40.0).is_ok());
}

#[tokio::test]
async fn a_name_stands_for_whatever_it_resolves_to_now_and_the_emptiest_is_chosen() {
    let servers = [(); 2].map(|()| Host::default().serve_geometry(LOCAL).unwrap());
    let [first, second] = [0, 1].map(|index| servers[index].address());
    let records = Arc::new(Mutex::new(vec![first]));
    let served = Arc::clone(&records);
    let resolve = move |_: &str| Ok(served.lock().unwrap().clone());
    let replicas = Replicas::find_with(
        "geometry",
        &["fleet:7422".into()],
        Credentials::default(),
        &METRICS.geometry,
        resolve,
    )
    .unwrap();
    let place = async || {
        replicas.place(Default::default(), None, async |peer| Ok(peer.address)).await.unwrap()
    };
    let (address, old) = place().await;
    assert_eq!(address, first);

    records.lock().unwrap().push(second);
    eventually("the new replica was found", || old.is_usable() && replicas.has_other_than(&old));
    let mut placed: Vec<SocketAddr> = Vec::new();
    for _ in 0..40 {
        placed.push(place().await.0);
    }
    assert!(
        (15..=25).contains(&placed.iter().filter(|&&address| address == second).count()),
        "{placed:?}"
    );
    *records.lock().unwrap() = vec![first];
    eventually("it was dropped again", || !replicas.has_other_than(&old));
}

#[test]
fn an_abandoned_match_and_its_level_are_freed_and_the_game_can_still_come_back() {
    let server = Host::default().with_idle(Duration::from_secs(1)).serve(LOCAL).unwrap();
    let (address, setup) = (server.address().to_string(), smallest_game());
    let mut game = Match::open_blocking(&address, setup.clone()).unwrap();
    eventually(
        "the match was freed",
        || matches!(game.take_event(), Some(Event::Lost { cause, .. }) if cause.contains("freed")),
    );
    let mut by_name = setup;
    by_name.level = hindbrain_sdk::LevelData::named(by_name.level.hashes().to_vec());
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(server.matches(), 0);
    eventually("the level was dropped", || {
        std::thread::sleep(Duration::from_millis(1300));
        Match::open_blocking(&address, by_name.clone()).is_err()
    });
    assert!(game.step_blocking(face_off(1)).unwrap().intents[0].fire.unwrap().trigger);
}

#[test]
fn after_a_long_pause_or_a_new_round_bots_act_from_the_first_tick() {
    let fleet = Fleet::new(Host::default());
    let mut game = Match::open_blocking(&fleet.addresses(WORLD), smallest_game()).unwrap();
    let mut fire = |number, tick: pb::Tick| {
        game.step_blocking(pb::Tick { number, ..tick }).unwrap().intents[0].fire.unwrap()
    };
    // A minute of ticks with the clock standing still, and then a minute with none.
    assert!((1..=1200).all(|number| fire(number, face_off(100)).trigger));
    assert!(fire(1201, face_off(101)).trigger && fire(1202, face_off(1301)).trigger);
    assert_eq!(fire(1203, pb::Tick { round: 1, ..enemy_hidden(0) }).target, None);
    assert!(fire(1204, pb::Tick { round: 2, ..face_off(0) }).trigger);
}

#[cfg(unix)]
#[test]
fn no_match_is_lost_when_real_processes_are_killed_frozen_and_drained() {
    let report = json(&[
        "bench",
        "--faults",
        "--matches",
        "4",
        "--bots",
        "4",
        "--fault",
        "freeze_brain,kill_geometry,drain_world,kill_lone",
    ]);
    let faults = report["faults"].as_array().unwrap();
    assert_eq!(faults.len(), 4);
    assert!(
        faults.iter().all(|fault| fault["matches_lost"] == 0
            && (fault["reopenings"] == 0) == (fault["name"] != "kill_lone")
            && fault["repeats"] == 0
            && fault["deeds"].as_u64() > Some(0)
            && fault["memory_lost_ms"].as_f64().unwrap() < 2000.0
            && fault["streams_hit"].as_u64() > Some(0)),
        "{report}"
    );
    assert_eq!(faults[2]["exited"], true);
}

#[test]
fn ten_thousand_matches_leave_memory_flat() {
    let report = json(&["bench", "--soak", "10000", "--bots", "4"]);
    assert_eq!(report["matches_left_open"], 0);
    // An open match takes over 50,000.
    assert!(report["growth_bytes_per_match"].as_f64().unwrap() < 1000.0, "{report}");
}
