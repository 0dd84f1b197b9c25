//! Matches that run in the game's own process.

use std::{
    sync::mpsc,
    thread::{self, ThreadId},
};

use hindbrain_embedded::{EmbeddedMatch, Resources};
use hindbrain_sdk::{
    Embedding, Error, Event, LevelData, Match, Setup,
    custom::{Controls, CustomMind, Senses},
    pb,
};
use hindbrain_wire::{LevelName, LevelSource, Space};
use tempfile::TempDir;

use crate::support::{
    arena, bot, deathmatch, deathmatch_on, eventually, face_off, floor, json, service,
    smallest_game,
};

fn both_ways() -> [Embedding; 2] {
    [Embedding::default(), Embedding::default().on_worker()]
}

#[test]
fn on_the_callers_thread_or_a_worker_it_plays_and_records_what_a_service_would() {
    let served = deathmatch(&service(), |_| {}).digest;
    for embedding in both_ways() {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("match.hbrec");
        let embedding = embedding.with_recording(path.clone());
        let open = |setup| Match::open_embedded(&embedding, setup).unwrap();
        assert_eq!(deathmatch_on(open, |_| {}).digest, served);
        let replayed = json(&["replay", path.to_str().unwrap()]);
        assert_eq!(
            (&replayed["ticks"], &replayed["same"], &replayed["cut_short"]),
            (&400.into(), &true.into(), &false.into())
        );
    }
}

/// Says which thread it thinks on.
struct Informer(mpsc::Sender<ThreadId>);

impl CustomMind for Informer {
    fn think(&mut self, _: &Senses, _: &mut Controls) {
        self.0.send(thread::current().id()).unwrap();
    }
}

#[test]
fn a_custom_mind_runs_on_the_thread_that_the_game_chose() {
    for (embedding, is_callers) in both_ways().into_iter().zip([true, false]) {
        let (sender, threads) = mpsc::channel();
        let embedding = embedding.with_mind("informer", move || Informer(sender.clone()));
        let mut setup = smallest_game();
        setup.settings.lockstep = false;
        setup.declarations.bots = vec![pb::Bot { mind: "informer".into(), ..bot(1) }];
        let mut game = Match::open_embedded(&embedding, setup).unwrap();
        assert_eq!(game.service().unwrap().minds, ["informer"]);
        game.send(face_off(1));
        let intents = if is_callers {
            game.poll().unwrap().unwrap()
        } else {
            game.receive_blocking().unwrap()
        };
        assert_eq!(intents.intents[0].status.unwrap().state(), pb::State::Custom);
        assert_eq!(threads.recv().unwrap() == thread::current().id(), is_callers);
    }
}

#[test]
fn bad_input_is_refused_in_a_services_words_and_the_match_goes_on() {
    let refusals = |mut game: Match| {
        let mut tick = face_off(1);
        tick.entities[1].id = 1;
        let first = game.step_blocking(tick).unwrap_err();
        let bots = vec![pb::Bot { profile: "ace".into(), ..bot(2) }];
        game.declare(pb::Declarations { bots, ..Default::default() });
        let second = game.step_blocking(face_off(2)).unwrap_err();
        assert!(game.receive_blocking().unwrap().intents[0].fire.unwrap().trigger);
        [first, second]
    };
    let served = refusals(Match::open_blocking(&service(), smallest_game()).unwrap());
    assert!(served.iter().all(|error| matches!(error, Error::Refused(_))));
    for embedding in both_ways() {
        assert_eq!(refusals(Match::open_embedded(&embedding, smallest_game()).unwrap()), served);
    }
}

#[test]
fn a_match_that_cannot_open_says_why() {
    let hashes = smallest_game().level.hashes().to_vec();
    for embedding in both_ways() {
        let cause = |embedding: &Embedding, setup| match Match::open_embedded(embedding, setup) {
            Err(Error::NotOpened(cause)) => cause,
            _ => panic!("it opened"),
        };
        assert!(cause(&embedding, Setup::new(LevelData::new(floor(0.1)))).contains("ground"));
        assert!(
            cause(&embedding, Setup::new(LevelData::named(hashes.clone())))
                .contains("level itself")
        );
        let nowhere = embedding.with_recording("no/such/folder/match.hbrec".into());
        assert!(cause(&nowhere, smallest_game()).contains("cannot record to"));
    }
}

#[test]
fn in_the_background_ticks_may_be_sent_at_once_and_a_spent_budget_is_told() {
    let folder = TempDir::new().unwrap();
    let embedding =
        Embedding::default().with_recording(folder.path().into()).with_recording_budget_mb(0);
    let mut game = Match::open_embedded_in_background(&embedding, smallest_game()).unwrap();
    let mut number = 0;
    eventually("the game was told", || {
        number += 1;
        let notices = game.step_blocking(face_off(number)).unwrap().notices;
        notices.iter().any(|notice| notice.kind() == pb::NoticeKind::RecordingCut)
    });
    assert_eq!(game.take_event(), Some(Event::Opened));
}

#[test]
fn a_tick_that_pauses_between_bots_gives_the_same_intents() {
    let play = |most: usize| {
        let mut game = arena();
        let Setup { level, settings, declarations, .. } = game.setup(true);
        let name = LevelName::new(level.hashes(), Space::read(settings.space).unwrap()).unwrap();
        let chunks = name.chunks.iter().map(|hash| level.chunk(hash).unwrap().clone()).collect();
        let open = pb::Open {
            settings: Some(settings),
            declarations: Some(declarations),
            ..Default::default()
        };
        let (mut bots, _) =
            EmbeddedMatch::open(open, LevelSource { name, chunks }, Resources::default()).unwrap();
        let mut pauses = 0;
        for _ in 0..300 {
            game.take_declarations().into_iter().for_each(|changes| bots.declare(changes).unwrap());
            bots.accept(game.tick()).unwrap();
            let intents =
                bots.answer_with(|sim, context| sim.step_in_slices(context, most, || pauses += 1));
            game.accept(intents.unwrap());
            game.advance();
        }
        (game.report().digest, pauses)
    };
    let [whole, threes, ones] = [usize::MAX, 3, 1].map(play);
    assert_eq!([&threes.0, &ones.0], [&whole.0; 2]);
    assert!(whole.1 == 6 * 300 && ones.1 > 6 * whole.1, "{whole:?} {ones:?}");
}
