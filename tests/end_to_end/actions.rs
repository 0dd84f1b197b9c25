//! A user's own actions, in the stock mind.

use std::path::Path;

use hindbrain_host::{
    Host,
    actions::{
        Action, ActionTable, Agent, Effect, Goal, Interrupt, Note, Outcome, Pending, Start, Trace,
        Vec3, stock,
    },
};
use hindbrain_scenario::{Overrides, Scenario};
use hindbrain_sdk::{Embedding, Match, pb};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::support::{
    BRAIN, Fleet, LOCAL, bot, entity, face_off, hindbrain, lines_of, smallest_game,
};

#[allow(dead_code, reason = "its `main` is for running it by itself")]
#[path = "../../examples/ambush.rs"]
mod ambush;

fn ambushers() -> Host {
    Host::default().with_actions("ambusher", ambush::actions().unwrap())
}

#[test]
fn the_example_action_passes_its_scenario_and_explain_names_it() {
    assert!(include_str!("../../examples/ambush.rs").lines().count() < 80);
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("match.hbrec");
    let server = ambushers().with_recording(path.clone()).serve(LOCAL).unwrap();
    let scenario =
        Scenario::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/ambush.toml").as_ref())
            .unwrap();
    let outcome = scenario.run(&server.address().to_string(), &Overrides::default()).unwrap();
    assert!(outcome.checks > 0 && outcome.passed(), "{}", outcome.failures[0]);

    drop(server);
    let story = hindbrain(&["explain", path.to_str().unwrap(), "--bot", "guard"]).stdout;
    let story = String::from_utf8(story).unwrap();
    for words in [
        "ambush. It heard someone coming.",
        "Holding fire on player. It is letting the enemy come closer.",
    ] {
        assert!(story.contains(words), "{words:?} in {story}");
    }
}

/// Bot 1 alone, with a footstep behind it in the first tick.
fn quiet_tick(number: u64) -> pb::Tick {
    let step = pb::Sound { position: Some([0.0, 1.0, 15.0].into()), ..Default::default() };
    pb::Tick {
        entities: vec![entity(1, [0.0; 3])],
        sounds: if number == 1 { vec![step] } else { Vec::new() },
        ..face_off(number)
    }
}

#[test]
fn the_example_action_carries_on_where_it_was_when_its_brain_is_killed() {
    let mut fleet = Fleet::new(ambushers());
    let mut setup = smallest_game();
    setup.declarations.bots = vec![pb::Bot { mind: "ambusher".into(), ..bot(1) }];
    let mut game = Match::open_blocking(&fleet.addresses(crate::support::WORLD), setup).unwrap();
    let (mut states, mut notices) = (Vec::new(), Vec::new());
    for number in 1..=320 {
        if number == 150 {
            fleet.kill(BRAIN);
        }
        let mut intents = game.step_blocking(quiet_tick(number)).unwrap();
        notices.extend(intents.notices.iter().map(pb::Notice::kind));
        let intent = intents.intents.remove(0);
        states.push((number, intent.state_name, intent.reason_name));
    }
    assert!(!notices.contains(&pb::NoticeKind::BrainLost), "lockstep loses nothing");
    assert_eq!(fleet.matches(BRAIN).iter().sum::<u32>(), 1);
    // It ends 15 s after it first began, and not 15 s after the failover.
    states.dedup_by(|later, earlier| (&later.1, &later.2) == (&earlier.1, &earlier.2));
    let told: Vec<_> =
        states.iter().map(|(tick, state, why)| (*tick, state.as_str(), why.as_str())).collect();
    assert_eq!(
        told,
        [(1, "", ""), (2, "ambush", "It heard someone coming."), (302, "", "Nobody came.")]
    );
}

/// Each tick's intent for a lone bot with these actions, and the notices' text.
fn lone_bot(table: ActionTable, ticks: u64) -> (Vec<pb::Intent>, Vec<String>) {
    let mut game =
        Match::open_embedded(&Embedding::default().with_actions("", table), smallest_game())
            .unwrap();
    let (mut intents, mut notices) = (Vec::new(), Vec::new());
    for number in 2..2 + ticks {
        let answer = game.step_blocking(quiet_tick(number)).unwrap();
        intents.extend(answer.intents);
        notices.extend(answer.notices.into_iter().map(|notice| notice.text));
    }
    (intents, notices)
}

/// Starts `A` once in a life.
fn starting<A: Action>(make: fn() -> A) -> Interrupt {
    #[derive(Default, Serialize, Deserialize)]
    struct HasStarted(bool);

    impl Note for HasStarted {
        const NAME: &str = "has_started";
    }

    let trigger = move |bot: &mut Agent| {
        let is_first = !std::mem::replace(&mut bot.note::<HasStarted>().0, true);
        is_first.then(|| Start::new(make(), "go"))
    };
    Interrupt::new("once", trigger, Effect::Suspend, &["order"])
}

/// Counts its own ticks, and suspends itself for a [`Probe`] on the second.
#[derive(Serialize, Deserialize)]
struct Count(u32);

impl Action for Count {
    const NAME: &str = "count";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        self.0 += 1;
        match self.0 {
            2 => Outcome::suspend(Probe(None), "a look first"),
            4 => Outcome::done("counted"),
            count => {
                bot.explain(format!("at {count}"));
                Outcome::Continue
            }
        }
    }
}

/// Finds how far down the floor is.
#[derive(Serialize, Deserialize)]
struct Probe(Option<Pending<Trace>>);

impl Action for Probe {
    const NAME: &str = "probe";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        let Some(pending) = self.0 else {
            let pending = bot.ask(Trace { from: Vec3::Y, to: -3.0 * Vec3::Y, radius: 0.0 });
            assert_eq!(bot.answer(pending), None);
            self.0 = Some(pending);
            return Outcome::Continue;
        };
        assert!((bot.answer(pending).unwrap() - 0.25).abs() < 0.01);
        Outcome::done("found the floor")
    }
}

#[test]
fn a_suspended_action_resumes_where_it_was() {
    let table =
        ActionTable::stock().with_action::<Count>(&[]).unwrap().with_action::<Probe>(&[]).unwrap();
    let (intents, notices) = lone_bot(table.with_interrupt(starting(|| Count(0))).unwrap(), 4);
    let told: Vec<_> =
        intents.iter().map(|it| (it.state_name.as_str(), it.reason_name.as_str())).collect();
    assert_eq!(
        told,
        [("count", "at 1"), ("probe", "a look first"), ("count", "at 3"), ("", "counted")],
        "{notices:?}"
    );
    let codes = [&intents[0], &intents[3]].map(|intent| intent.status.unwrap().state());
    assert_eq!(codes, [pb::State::Custom, pb::State::Idle]);
}

/// Suspends itself for ever, or goes nowhere that is a number.
#[derive(Serialize, Deserialize)]
enum Faulty {
    Recurses,
    GoesToNan,
}

impl Action for Faulty {
    const NAME: &str = "faulty";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        match self {
            Self::Recurses => return Outcome::suspend(Self::Recurses, "é".repeat(999)),
            Self::GoesToNan => bot.move_to(Goal::Point(Vec3::NAN)),
        };
        Outcome::Continue
    }
}

#[test]
fn a_faulty_action_harms_only_its_bot_and_is_named() {
    let with = |make| {
        ActionTable::stock()
            .with_action::<Faulty>(&[])
            .unwrap()
            .with_interrupt(starting(make))
            .unwrap()
    };
    let (intents, notices) = lone_bot(with(|| Faulty::Recurses), 50);
    assert_eq!((intents[49].reason_name.len(), notices.len()), (256, 0));
    assert!(lone_bot(with(|| Faulty::GoesToNan), 1).1[0].contains("not finite"));

    let unlisted = ActionTable::stock().with_interrupt(starting(|| Count(0))).unwrap();
    assert!(lone_bot(unlisted, 1).1[0].contains("is not in the table"));
    let misspelt = ActionTable::stock().with_action::<Count>(&["contcat"]).err().unwrap();
    assert!(
        misspelt.to_string().contains("no interrupt \"contcat\"; it has grenade, told_to_throw")
    );
}

/// The stock search, on its knees.
#[derive(Serialize, Deserialize)]
struct Creep(stock::Search);

impl Action for Creep {
    const NAME: &str = "creep";

    fn update(&mut self, bot: &mut Agent) -> Outcome {
        bot.crouch();
        self.0.update(bot)
    }
}

#[test]
fn a_replacement_runs_wherever_the_stock_action_would_and_is_interrupted_alike() {
    let table = ActionTable::stock().with_replacement(|search, _| Creep(search)).unwrap();
    let server = Host::default().with_actions("creeper", table).serve(LOCAL).unwrap();
    let text = r#"seconds = 12
        level.boxes = [{ min = [-20, -1, -20], max = [20, 0, 30] }, { min = [2, 0, 10], max = [20, 4, 10.5] }]
        actor = [
          { name = "guard", team = "a", profile = "regular", mind = "creeper", at = [0, 0, 0], stances = true },
          { name = "player", team = "b", at = [0, 0, 12], health = 1e6, script = [{ t = 1, teleport_to = [8, 0, 12] }] },
        ]
        [[expect]]
        actor = "guard"
        sequence = ["engage", { state = "creep", reason = "lost_sight", stance = "crouch" }, { reason = "saw_again" }]
        never = { state = "search" }"#;
    let scenario = Scenario::parse(text, Path::new("creep.toml")).unwrap();
    let outcome = scenario.run(&server.address().to_string(), &Overrides::default()).unwrap();
    assert!(outcome.passed(), "{}", outcome.failures[0]);
    let mut trace = lines_of(&outcome, "guard").map(|line| serde_json::to_string(line).unwrap());
    assert!(trace.any(|line| line.contains(r#""state":"creep""#)));
}

#[test]
fn a_stock_row_can_be_taken_out_and_put_back() {
    let passes = |table| {
        let server = Host::default().with_actions("", table).serve(LOCAL).unwrap();
        let path = "tests/scenarios/gunplay/a_reload_under_fire_is_done_behind_the_wall.toml";
        let scenario = Scenario::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
        scenario.run(&server.address().to_string(), &Overrides::default()).unwrap().passed()
    };
    let without = ActionTable::stock().without_interrupt("reloading").unwrap();
    let row = Interrupt::new("hide", stock::Reload::if_exposed, Effect::Suspend, &["engage"]);
    assert_eq!([without.clone(), without.with_interrupt(row).unwrap()].map(passes), [false, true]);
}
