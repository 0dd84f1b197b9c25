//! Events, queries, ratings and the manual's recipes.

use std::path::Path;

use hindbrain_host::Host;
use hindbrain_scenario::{Overrides, Scenario};
use hindbrain_sdk::{Embedding, Match, pb};

use crate::support::{
    BRAIN, Fleet, WORLD, arena, entity, eventually, face_off, json, service, smallest_game,
};

#[test]
fn every_recipe_is_short_and_does_what_it_says() {
    let page = include_str!("../../docs/recipes.md");
    let recipes = page.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let recipes: Vec<_> = recipes.collect();
    assert_eq!(recipes.len(), 4);
    for recipe in recipes {
        assert!(recipe.lines().count() < 60, "{recipe}");
        let scenario = Scenario::parse(recipe, Path::new("recipe.toml")).unwrap();
        let outcome = scenario.run(&service(), &Overrides::default()).unwrap();
        assert!(outcome.checks > 0 && outcome.passed(), "{}", outcome.failures[0]);
    }
}

#[test]
fn with_a_brain_killed_mid_fight_and_intents_skipped_each_event_comes_once() {
    for lockstep in [true, false] {
        let (mut fleet, mut game) = (Fleet::new(Host::default()), arena());
        let mut service =
            Match::open_blocking(&fleet.addresses(WORLD), game.setup(lockstep)).unwrap();
        let mut events = Vec::new();
        for turn in 0..300 {
            game.take_declarations().into_iter().for_each(|it| service.declare(it));
            if turn % 3 == 0 {
                service.send(game.tick());
            } else {
                let mut intents = service.step_blocking(game.tick()).unwrap();
                events.append(&mut intents.events);
                game.accept(intents);
            }
            game.advance();
            if turn % 70 == 69 {
                fleet.kill(BRAIN);
                fleet.revive(BRAIN);
            }
        }
        assert!(events.len() > 20 && events.iter().map(|it| it.number).eq(1..=events.len() as u64));
        for (index, event) in events.iter().enumerate() {
            let is_echo = |later: &&pb::BotEvent| {
                (later.kind, later.bot, later.subject) == (event.kind, event.bot, event.subject)
                    && later.time_s - event.time_s < 0.9
            };
            let is_news = matches!(
                event.kind(),
                pb::BotEventKind::Spotted | pb::BotEventKind::Lost | pb::BotEventKind::EnemyDown
            );
            assert_eq!(events[index + 1..].iter().find(is_echo).filter(|_| is_news), None);
        }
    }
}

fn asking(ids: std::ops::Range<u64>, question: &pb::query::Question) -> pb::Declarations {
    let query = |id| pb::Query { id, question: Some(question.clone()), ..Default::default() };
    pb::Declarations { queries: ids.map(query).collect(), ..Default::default() }
}

fn across_the_floor() -> pb::query::Question {
    let [start, end] = [-15.0, 15.0].map(|x| Some([x, 0.0, 0.0].into()));
    pb::query::Question::Path(pb::Segment { start, end })
}

#[test]
fn a_flood_of_queries_is_answered_within_the_budget_on_the_same_ticks_wherever_the_match_runs() {
    let fleet = Fleet::new(Host::default());
    let games = [
        Match::open_blocking(&service(), smallest_game()),
        Match::open_blocking(&fleet.addresses(WORLD), smallest_game()),
        Match::open_embedded(&Embedding::default(), smallest_game()),
    ];
    let [lone, split, embedded] = games.map(|game| {
        let mut game = game.unwrap();
        game.declare(asking(0..4000, &across_the_floor()));
        game.declare(asking(4000..5000, &across_the_floor()));
        let answers = |number| game.step_blocking(face_off(number)).unwrap().answers;
        (1..=440).map(answers).collect::<Vec<_>>()
    });
    assert!(lone == split && lone == embedded);
    let found = |answers: &[pb::Answer]| {
        answers
            .iter()
            .filter(|it| it.status() == pb::AnswerStatus::Found && it.length == 30.0)
            .count()
    };
    assert!(lone.iter().all(|answers| found(answers) <= 20));
    let mut answers = lone.concat();
    answers.sort_by_key(|answer| answer.id);
    assert!(answers.iter().map(|answer| answer.id).eq(0..5000));
    assert_eq!(found(&answers), 4096);
}

#[test]
fn a_real_time_match_gets_its_answers_too() {
    let mut setup = smallest_game();
    setup.settings.lockstep = false;
    let (mut game, mut number) = (Match::open_blocking(&service(), setup).unwrap(), 0);
    game.declare(asking(7..8, &across_the_floor()));
    eventually("the path was found", || {
        number += 1;
        game.step_blocking(face_off(number)).unwrap().answers.iter().any(|it| it.length == 30.0)
    });
}

#[test]
fn a_bot_tells_what_it_knows_and_not_where_a_hidden_enemy_really_is() {
    let mut game = Match::open_blocking(&service(), smallest_game()).unwrap();
    (1..=10).for_each(|number| drop(game.step_blocking(face_off(number)).unwrap()));
    let hidden = |number| pb::Tick {
        entities: vec![entity(1, [0.0; 3]), entity(2, [0.0, 0.0, 15.0])],
        ..face_off(number)
    };
    (11..15).for_each(|number| drop(game.step_blocking(hidden(number)).unwrap()));
    game.declare(asking(0..1, &pb::query::Question::Knowledge(1)));
    let answers = game.step_blocking(hidden(15)).unwrap().answers;
    let [known] = answers[0].contacts[..] else { panic!("{answers:?}") };
    assert_eq!((known.entity, known.how(), known.visible), (2, pb::ContactKind::Sight, false));
    assert!(
        (known.perceived_s - 0.5).abs() < 0.06 && known.likeliest.unwrap().z < 0.0,
        "{known:?}"
    );
}

#[test]
fn the_manual_states_the_built_in_profiles_ratings() {
    for (rung, name) in ["novice", "casual", "regular", "veteran", "expert"].iter().enumerate() {
        let rating = (hindbrain_wire::rating_of(rung).unwrap() / 10.0).round() * 10.0;
        let row = format!("| `{name}` | {rating} |");
        assert!(include_str!("../../docs/skill.md").contains(&row), "{row}");
    }
}

#[test]
fn a_higher_rating_wins_about_as_often_as_elo_says() {
    let report = json(&["skill", "--profile", "1300", "--profile", "1500", "--trials", "150"]);
    let share = report["profiles"][1]["duels_won"].as_f64().unwrap();
    assert!((0.66..0.86).contains(&share), "{share}");
}

#[test]
fn the_director_finds_a_players_level() {
    let report = json(&["skill", "--profile", "1900", "--director", "0.5", "--trials", "200"]);
    let number = |key: &str| report["profiles"][0]["directed"][key].as_f64().unwrap();
    assert!((number("share_won") - 0.5).abs() <= 0.1, "{report}");
    assert!((number("mean_rating") - 1900.0).abs() < 150.0, "{report}");
}

#[test]
fn the_hordes_boss_and_medic_use_their_abilities() {
    let report = json(&["demo", "--mode", "horde", "--seconds", "180"]);
    for ability in ["slam", "charge", "heal", "revive"] {
        assert!(report["abilities_used"][ability].as_u64() > Some(0), "{report}");
    }
}
