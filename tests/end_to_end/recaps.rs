//! What happens between a checkpoint and a crash comes out as it would have with no crash.

use hindbrain_host::Host;
use hindbrain_sdk::{Match, pb};

use crate::support::{LOCAL, bot, entity, face_off, planting, smallest_game};

const CRASH: u64 = 40;

/// Plays a real-time match twice, once with the service lost before tick `CRASH`. `script` fills
/// in each tick and its declarations. Gives what both runs were told.
fn told(
    first: pb::Declarations,
    script: impl Fn(&mut pb::Tick, &mut pb::Declarations),
) -> Vec<String> {
    let play = |crashes: bool| {
        let mut server = Host::default().serve(LOCAL).unwrap();
        let (mut setup, mut told) = (smallest_game(), Vec::new());
        setup.settings.lockstep = false;
        let mut game = Match::open_blocking(&server.address().to_string(), setup).unwrap();
        game.declare(first.clone());
        for number in 1..100 {
            if crashes && number == CRASH {
                let address = server.address();
                drop(server);
                server = Host::default().serve(address).unwrap();
            }
            let mut tick = pb::Tick { entities: vec![entity(1, [0.0; 3])], ..face_off(number) };
            let mut declarations = pb::Declarations::default();
            script(&mut tick, &mut declarations);
            game.declare(declarations);
            let intents = game.step_blocking(tick).unwrap();
            told.extend(
                intents
                    .events
                    .iter()
                    .map(|it| format!("{} {:?} {:?}", it.number, it.kind(), it.result())),
            );
            told.extend(intents.answers.iter().map(|it| format!("x = {:.0}", it.point.unwrap().x)));
        }
        told
    };
    let calm = play(false);
    assert_eq!(play(true), calm);
    calm
}

fn count(told: &[String], word: &str) -> usize {
    told.iter().filter(|line| line.contains(word)).count()
}

fn pace(id: u64, seconds: f32) -> pb::Command {
    let deed = Some(pb::command::Deed::KeepPace(pb::Pace::default()));
    pb::Command { id, bot: 1, seconds: Some(seconds), deed, ..Default::default() }
}

#[test]
fn an_id_that_is_used_again_stands_for_the_new_command() {
    let told = told(Default::default(), |tick, declared| match tick.number {
        2 => declared.commands.push(pace(7, 1.7)),
        // The next cancels it, unless the old one has run in its place.
        38 => declared.commands.push(pace(7, 60.0)),
        60 => declared.commands.push(pace(8, 0.1)),
        _ => {}
    });
    assert_eq!((count(&told, "Succeeded"), count(&told, "Cancelled")), (2, 1), "{told:?}");
}

#[test]
fn a_command_that_is_cancelled_and_given_again_goes_on() {
    let told = told(Default::default(), |tick, declared| match tick.number {
        2 => declared.commands.push(pace(7, 60.0)),
        4 => (declared.cancelled_commands, declared.commands) = (vec![7], vec![pace(7, 3.0)]),
        _ => {}
    });
    assert_eq!((count(&told, "Cancelled"), count(&told, "Succeeded")), (1, 1));
}

#[test]
fn an_id_that_is_used_again_stands_for_the_new_query() {
    let told = told(Default::default(), |tick, declared| {
        let point = Some([tick.number as f32 / 3.0 - 15.0, 0.0, 0.0].into());
        let asked = pb::NearestPoint { point, ..Default::default() };
        let question = Some(pb::query::Question::NearestPoint(asked));
        if tick.number % 3 == 0 && tick.number < 60 {
            declared.queries.push(pb::Query { id: 1, question, ..Default::default() });
        }
    });
    assert_eq!(told.len(), 19);
}

#[test]
fn events_are_numbered_on_through_a_new_round() {
    let told = told(Default::default(), |tick, declared| {
        tick.round = u32::from(tick.number >= CRASH - 1);
        declared
            .commands
            .extend([32, 35, 50].contains(&tick.number).then(|| pace(tick.number, 0.05)));
    });
    assert!(told[2].starts_with("3 "), "{told:?}");
}

#[test]
fn a_bot_that_is_removed_and_added_again_does_its_job_again() {
    let job = || vec![planting(1, 0.0, 0.3)];
    let told =
        told(pb::Declarations { orders: job(), ..Default::default() }, |tick, declared| match tick
            .number
        {
            37 => declared.removed_bots.push(1),
            38 => (declared.bots, declared.orders) = (vec![bot(1)], job()),
            _ => {}
        });
    assert_eq!(count(&told, "OrderDone"), 2);
}

/// One heal for each life. `own` says how the bot is at each tick.
fn heals(own: impl Fn(u64, &mut pb::Entity)) -> Vec<String> {
    let when = Some(pb::AbilityConditions { health_below: Some(0.5), ..Default::default() });
    let abilities = vec![pb::Ability { id: 3, charges: Some(1), when, ..Default::default() }];
    let bots = vec![pb::Bot { abilities: vec![3], ..bot(1) }];
    told(pb::Declarations { abilities, bots, ..Default::default() }, |tick, _| {
        own(tick.number, &mut tick.entities[0])
    })
}

fn health(is_low: bool) -> pb::OwnState {
    pb::OwnState { health: Some(if is_low { 10.0 } else { 100.0 }), ..Default::default() }
}

#[test]
fn a_use_counts_against_the_life_that_made_it() {
    let respawned = heals(|number, me| {
        me.life = u32::from(number >= 39);
        me.own = Some(health((31..39).contains(&number) || number > 50));
    });
    assert_eq!(count(&respawned, "AbilityUsed"), 2);
    let piloted = heals(|number, me| {
        me.life = u32::from(number >= 31);
        me.own = Some(pb::OwnState { piloted: (39..43).contains(&number), ..health(number >= 31) });
    });
    assert_eq!(count(&piloted, "AbilityUsed"), 1);
}

#[test]
fn a_refusal_that_comes_after_the_crash_gives_the_charge_back() {
    let told = heals(|number, me| {
        let deed = Some(pb::outcome::Action::GameAction(3));
        let refusal =
            (number >= CRASH).then_some(pb::Outcome { action: deed, attempt: 1, refused: true });
        me.own = Some(pb::OwnState { outcomes: Vec::from_iter(refusal), ..health(number >= 31) });
    });
    assert_eq!((count(&told, "AbilityRefused"), count(&told, "AbilityUsed")), (1, 2));
}
