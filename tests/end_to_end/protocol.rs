//! What the protocol promises a game.

use futures::StreamExt;
use hindbrain_proto::v1::{
    play_request::Message as Request, play_response::Message as Reply,
    world_service_client::WorldServiceClient,
};
use hindbrain_sdk::{Error, LevelData, Match, pb};
use tonic::transport::Channel;

use crate::support::{bot, entity, face_off, floor, service, smallest_game, status};

#[test]
fn ids_positions_and_teams_are_enough_for_a_bot_to_fight() {
    let mut game = Match::open_blocking(&service(), smallest_game()).unwrap();
    let intents = game.step_blocking(face_off(1)).unwrap();
    let fire = intents.intents[0].fire.unwrap();
    assert_eq!((intents.tick, fire.target, fire.trigger), (1, Some(2), true));
    assert_eq!(
        (status(&intents).state(), status(&intents).reason()),
        (pb::State::Engage, pb::Reason::SawEnemy)
    );
    assert!((0.1..1.0).contains(&intents.expires_s));
}

#[test]
fn bots_come_and_go_mid_match() {
    let mut game = Match::open_blocking(&service(), smallest_game()).unwrap();
    let mut bots_after = |number, declarations| {
        game.declare(declarations);
        game.step_blocking(face_off(number))
            .unwrap()
            .intents
            .iter()
            .map(|intent| intent.bot)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        bots_after(1, pb::Declarations { bots: vec![bot(2), bot(3)], ..Default::default() }),
        [1, 2]
    );
    assert_eq!(
        bots_after(2, pb::Declarations { removed_bots: vec![1], ..Default::default() }),
        [2]
    );
}

#[test]
fn a_level_that_is_already_there_is_named_by_its_hash() {
    let level = LevelData::new(floor(17.25));
    let open = |level| {
        let mut setup = smallest_game();
        setup.level = level;
        Match::open_blocking(&service(), setup).map(drop)
    };
    let named = LevelData::named(level.hashes().to_vec());
    assert!(
        matches!(open(named.clone()), Err(Error::NotOpened(cause)) if cause.contains("no level chunk"))
    );
    assert_eq!((open(level), open(named)), (Ok(()), Ok(())));
}

#[test]
fn an_order_reports_its_revision_and_its_route() {
    let mut setup = smallest_game();
    setup.settings.route_corners = 4;
    let go_to = pb::order::Task::GoTo(pb::GoTo { point: Some([8.0, 0.0, 6.0].into()) });
    setup.declarations.orders.push(pb::Order {
        bot: 1,
        revision: 7,
        task: Some(go_to),
        ..Default::default()
    });
    let mut game = Match::open_blocking(&service(), setup).unwrap();
    let mut at = |number, position| {
        game.step_blocking(pb::Tick { entities: vec![entity(1, position)], ..face_off(number) })
            .unwrap()
    };

    let setting_out = at(1, [0.0; 3]);
    let movement = setting_out.intents[0].r#move.clone().unwrap();
    assert!(
        (movement.direction.unwrap().x - 0.8).abs() < 0.02 && (movement.speed - 6.0).abs() < 1e-3,
        "{movement:?}"
    );
    assert_eq!(movement.corners.last().map(|end| (end.x, end.z)), Some((8.0, 6.0)));
    assert_eq!(
        (status(&setting_out).order_revision, status(&setting_out).order_status()),
        (7, pb::OrderStatus::Active)
    );
    assert_eq!(status(&at(2, [8.0, 0.0, 6.0])).order_status(), pb::OrderStatus::Arrived);
}

#[test]
fn a_new_round_or_a_clock_that_goes_back_clears_memory_and_a_pause_does_not() {
    let target_after = |next: pb::Tick| {
        let mut game = Match::open_blocking(&service(), smallest_game()).unwrap();
        game.step_blocking(face_off(100)).unwrap();
        let entities = vec![entity(1, [0.0; 3]), entity(2, [0.0, 0.0, 10.0])];
        game.step_blocking(pb::Tick { number: 101, entities, ..next }).unwrap().intents[0]
            .fire
            .unwrap()
            .target
    };
    assert_eq!(target_after(face_off(100)), Some(2));
    assert_eq!(target_after(face_off(0)), None);
    assert_eq!(target_after(pb::Tick { round: 1, ..face_off(101) }), None);
}

async fn channel() -> Channel {
    Channel::from_shared(format!("http://{}", service())).unwrap().connect().await.unwrap()
}

/// Sends everything at once, with no SDK, and returns the intents.
async fn burst(lockstep: bool, ticks: Vec<pb::Tick>) -> Vec<pb::Intents> {
    let setup = smallest_game();
    drop(Match::open(&service(), setup.clone()).await.unwrap());
    let settings = Some(pb::MatchSettings { lockstep, ..Default::default() });
    let open = pb::Open {
        settings,
        level: setup.level.hashes().to_vec(),
        declarations: Some(setup.declarations),
        ..Default::default()
    };
    let requests = [Request::Open(open)].into_iter().chain(ticks.into_iter().map(Request::Tick));
    let requests =
        futures::stream::iter(requests.map(|message| pb::PlayRequest { message: Some(message) }));
    let replies: Vec<_> = WorldServiceClient::new(channel().await)
        .play(requests)
        .await
        .unwrap()
        .into_inner()
        .collect()
        .await;
    replies
        .into_iter()
        .filter_map(|reply| {
            if let Some(Reply::Intents(intents)) = reply.unwrap().message {
                Some(intents)
            } else {
                None
            }
        })
        .collect()
}

#[tokio::test]
async fn in_real_time_the_newest_tick_wins_and_takes_over_the_skipped_ticks_sounds() {
    let behind = vec![entity(1, [0.0; 3]), entity(2, [0.0, 0.0, 5.0])];
    let mut ticks: Vec<_> =
        (1..=5).map(|number| pb::Tick { entities: behind.clone(), ..face_off(number) }).collect();
    ticks[1].sounds.push(pb::Sound {
        position: Some([0.0, 1.5, 5.0].into()),
        cause: Some(2),
        ..Default::default()
    });
    let answers = burst(false, ticks).await;
    assert_eq!(
        answers.iter().map(|intents| (intents.tick, status(intents).reason())).collect::<Vec<_>>(),
        [(5, pb::Reason::HeardShot)]
    );
}

#[tokio::test]
async fn in_lockstep_every_tick_is_answered_but_an_older_or_repeated_one_is_dropped() {
    let answers = burst(true, [1, 2, 2, 5, 3, 6].map(face_off).into()).await;
    assert_eq!(answers.iter().map(|intents| intents.tick).collect::<Vec<_>>(), [1, 2, 5, 6]);
}

#[tokio::test]
async fn health_and_reflection_name_the_service() {
    use tonic_health::pb::{
        HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
    };
    use tonic_reflection::pb::v1::{
        ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
        server_reflection_request::MessageRequest,
    };

    let check = HealthCheckRequest { service: "hindbrain.v1.WorldService".into() };
    assert_eq!(
        HealthClient::new(channel().await).check(check).await.unwrap().into_inner().status(),
        ServingStatus::Serving
    );
    let list = ServerReflectionRequest {
        message_request: Some(MessageRequest::ListServices(String::new())),
        ..Default::default()
    };
    let mut listing = ServerReflectionClient::new(channel().await)
        .server_reflection_info(futures::stream::iter([list]))
        .await
        .unwrap()
        .into_inner();
    assert!(
        format!("{:?}", listing.message().await.unwrap()).contains("hindbrain.v1.WorldService")
    );
}
