//! Crashes that a seed chooses, many to a second: the match goes on from a checkpoint of any age,
//! as a real-time one does, and no deed is lost or done twice.
//!
//! `SIMULATION_SEEDS=0..100000` runs other seeds.

use std::collections::BTreeMap;

use hindbrain_embedded::Resources;
use hindbrain_model::KeyedRandom;
use hindbrain_sdk::{Controls, Setup, pb};
use hindbrain_wire::checkpoint::Counters;

use crate::support::{bare_match, bot, entity, planting, seeds, smallest_game};

const TICKS: u64 = 70;
/// With no faults, so that whatever a crash has only delayed is seen to come.
const CALM_TICKS: u64 = 15;
const PLANTER: u64 = 1;
const SLEEPER: u64 = 2;
const GUARD: u64 = 3;
const INTRUDER: u64 = 9;
const HIDDEN: u64 = 10;
/// Enough that bots must choose what to attend to.
const BYSTANDERS: u64 = 110;

struct Story {
    random: KeyedRandom,
    job_s: f32,
    job_at: u64,
    hit_at: u64,
    /// The intruder is in the guard's sight until then.
    hides_at: u64,
    command_at: u64,
    is_crowded: bool,
}

impl Story {
    fn new(seed: u64) -> Self {
        let random = KeyedRandom::new(seed);
        let tick = |name| 2 + random.named(name).below(25) as u64;
        Self {
            random,
            job_s: random.named("job_s").between(0.1, 1.5),
            job_at: tick("job"),
            hit_at: tick("hit"),
            hides_at: 30 + tick("hide"),
            command_at: tick("command"),
            is_crowded: random.named("crowd").unit() < 0.1,
        }
    }

    fn declarations(&self, number: u64) -> pb::Declarations {
        let mut declared = pb::Declarations::default();
        if number == 0 {
            declared.bots = [PLANTER, SLEEPER, GUARD].map(bot).into();
            let dormant = Some(pb::Dormancy { wake_radius: Some(0.1) });
            let task = Some(pb::order::Task::Roam(pb::Roam {}));
            declared.orders.push(pb::Order { bot: GUARD, task, ..Default::default() });
            declared.orders.push(pb::Order { bot: SLEEPER, dormant, ..Default::default() });
        }
        declared.orders.extend(
            (number == self.job_at)
                .then(|| pb::Order { revision: 1, ..planting(PLANTER, -15.0, self.job_s) }),
        );
        if number == self.command_at {
            let deed = Some(pb::command::Deed::KeepPace(pb::Pace::default()));
            declared.commands.push(pb::Command {
                id: 5,
                bot: GUARD,
                seconds: Some(0.5),
                deed,
                ..Default::default()
            });
            let question = Some(pb::query::Question::RandomPoint(pb::RandomPoint {
                start: Some([0.0; 3].into()),
                bounds: None,
            }));
            declared.queries.push(pb::Query { id: 6, question, ..Default::default() });
        }
        declared
    }

    fn tick(&self, number: u64, hidden_x: f32) -> pb::Tick {
        let on_team = |id, place| pb::Entity { team: 0, ..entity(id, place) };
        let intruder = [0.0, if number < self.hides_at { 0.0 } else { -20.0 }, -8.0];
        let mut entities = vec![
            on_team(PLANTER, [-15.0, 0.0, 0.0]),
            on_team(SLEEPER, [15.0, 0.0, -15.0]),
            on_team(GUARD, [0.0; 3]),
            entity(INTRUDER, intruder),
            entity(HIDDEN, [hidden_x, -30.0, 0.0]),
        ];
        let bystander =
            |id| on_team(100 + id, [(id % 11) as f32 - 5.0, 0.0, 3.0 + (id / 11) as f32]);
        entities.extend((0..if self.is_crowded { BYSTANDERS } else { 0 }).map(bystander));
        let hit = pb::Damage { victim: SLEEPER, amount: 1.0, ..Default::default() };
        let damage = Vec::from_iter((number == self.hit_at).then_some(hit));
        pb::Tick { number, time_s: number as f64 * 0.05, entities, damage, ..Default::default() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Faults {
    None,
    /// From a checkpoint of that very tick.
    Moves,
    /// From one that is up to 1.25 s old, or from none.
    Crashes,
}

fn play(story: &Story, faults: Faults, setup: &Setup, resources: &Resources) -> Vec<pb::Intents> {
    let mut ledger = story.declarations(0);
    let first = pb::Open { declarations: Some(ledger.clone()), ..Default::default() };
    let mut game = bare_match(setup, first, resources).unwrap().0;
    let (mut answers, mut random) = (Vec::<pb::Intents>::new(), story.random.named("faults"));
    // Each with the number of the first tick that it lacks.
    let (mut held, mut arriving) = ((Vec::new(), 0), None);
    let phase = random.roll().below(20) as u64;
    for number in 0..TICKS + CALM_TICKS {
        // With no checkpoint at all, only deeds are kept, and the guard would rightly forget.
        let is_covered = faults == Faults::Moves || number < story.hides_at || !held.0.is_empty();
        if (1..TICKS).contains(&number)
            && is_covered
            && faults != Faults::None
            && random.roll().unit() < 0.04
        {
            let mut open = pb::Open { declarations: Some(ledger.clone()), ..Default::default() };
            if faults == Faults::Moves {
                open.handover = game.checkpoint(Counters::Keep).into();
            } else {
                let events = answers[held.1..].iter().flat_map(|it| it.events.clone()).collect();
                open.last_intents =
                    answers.last().map(|last| pb::Intents { events, ..last.clone() });
                open.handover = held.0.clone().into();
            }
            let (has_checkpoint, opened) =
                (!open.handover.is_empty(), bare_match(setup, open, resources).unwrap());
            assert_eq!(opened.1.resumed, has_checkpoint);
            (game, arriving) = (opened.0, None);
        }
        let declared = story.declarations(number);
        if number > 0 && declared != pb::Declarations::default() {
            game.declare(declared.clone()).unwrap();
            ledger.orders.extend(declared.orders);
            ledger.commands.extend(declared.commands);
            ledger.queries.extend(declared.queries);
        }
        let hidden_x = if faults == Faults::None { 0.0 } else { number as f32 / 10.0 };
        game.accept(story.tick(number, hidden_x)).unwrap();
        let intents = answers.push_mut(game.answer().unwrap());
        ledger
            .commands
            .retain(|it| intents.events.iter().all(|event| event.command != Some(it.id)));
        ledger.queries.retain(|it| intents.answers.iter().all(|answer| answer.id != it.id));
        match (number + phase) % 20 {
            0 if faults == Faults::Crashes => {
                arriving = Some((game.checkpoint(Counters::Keep), answers.len()))
            }
            4 => held = arriving.take().unwrap_or(held),
            _ => {}
        }
    }
    answers
}

fn judge(story: &Story, answers: &[pb::Intents]) {
    let (mut controls, mut presses, mut progress) = (Controls::default(), 0, 0.0);
    let mut events = BTreeMap::<_, u32>::new();
    for intents in answers {
        assert!(
            intents.notices.iter().all(|it| it.kind() != pb::NoticeKind::MindReset),
            "{:?}",
            intents.notices
        );
        assert_eq!(
            intents.dormant == [SLEEPER],
            intents.tick < story.hit_at,
            "tick {}",
            intents.tick
        );
        assert!(intents.intents.iter().all(|it| it.fire.unwrap().target != Some(HIDDEN)));
        let now = intents.intents[0].status.unwrap().order_progress;
        assert!(
            now >= std::mem::replace(&mut progress, now) - 1e-4,
            "tick {}: work was undone",
            intents.tick
        );
        intents
            .events
            .iter()
            .for_each(|it| *events.entry((it.kind, it.bot, it.subject)).or_default() += 1);
        controls.accept(intents.clone());
        presses += u32::from(controls.take(PLANTER, 0, intents.time_s).unwrap().use_press);
    }
    assert_eq!((presses, progress), (1, 1.0));
    for (kind, bot) in
        [(pb::BotEventKind::OrderDone, PLANTER), (pb::BotEventKind::CommandEnded, GUARD)]
    {
        assert_eq!(events.get(&(kind as i32, bot, None)), Some(&1), "{kind:?}");
    }
    assert!(events.values().all(|&count| count == 1), "{events:?}");
    let numbers = answers.iter().flat_map(|it| &it.events).map(|it| it.number);
    assert!(numbers.zip(1..).all(|(number, due)| number == due));
    assert_eq!(answers.iter().flat_map(|it| &it.answers).count(), 1);
    // It had been in sight for longer than any checkpoint is old.
    let guard = answers[story.hides_at as usize + 2].intents.iter().find(|it| it.bot == GUARD);
    assert_eq!(guard.unwrap().fire.unwrap().target, Some(INTRUDER), "{guard:?}");
}

#[test]
fn a_move_changes_no_intent_and_a_crash_loses_and_repeats_no_deed() {
    let (mut setup, resources) = (smallest_game(), Resources::default());
    for seed in seeds(0..300) {
        let story = Story::new(seed);
        setup.settings.seed = seed;
        let check = || {
            let calm = play(&story, Faults::None, &setup, &resources);
            judge(&story, &calm);
            let moved = play(&story, Faults::Moves, &setup, &resources);
            assert_eq!(calm.iter().zip(&moved).find(|(calm, moved)| calm != moved), None);
            judge(&story, &play(&story, Faults::Crashes, &setup, &resources));
        };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(check));
        assert!(outcome.is_ok(), "SIMULATION_SEEDS={seed}..{}", seed + 1);
    }
}
