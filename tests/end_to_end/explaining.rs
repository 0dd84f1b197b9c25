//! `explain` tells what really happened, and recordings keep the bots' plans without changing them.

use std::{fs, path::Path, sync::Arc};

use hindbrain_embedded::{EmbeddedMatch, Resources};
use hindbrain_proto::recording::v1::{Mind, record::Event};
use hindbrain_recorder::{Record, Recorder};
use hindbrain_recording::Reader;
use hindbrain_sdk::pb;
use tempfile::TempDir;
use tokio::sync::mpsc::Receiver;

use crate::support::{bare_match, face_off, hindbrain, json, smallest_game};

const FLOOR: &str = "level.boxes = [{ min = [-20, -1, -20], max = [20, 0, 20] }]";

/// A scenario's recording.
struct Played(TempDir);

impl Played {
    fn new(scenario: &str, flags: &[&str]) -> Self {
        let played = Self(TempDir::new().unwrap());
        let (file, recording) = (played.path("test.toml"), played.path("test.hbrec"));
        fs::write(&file, scenario).unwrap();
        let output = hindbrain(&[&["scenario", &file, "--record", &recording], flags].concat());
        assert!(output.status.success(), "{output:?}");
        played
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn explain(&self, bot: &str, flags: &[&str]) -> String {
        let output =
            hindbrain(&[&["explain", &self.path("test.hbrec"), "--bot", bot], flags].concat());
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

#[track_caller]
fn assert_says(said: &str, phrases: &[&str]) {
    phrases.iter().for_each(|words| assert!(said.contains(words), "{words:?} is not in:\n{said}"));
}

fn shooting(guard: &str, shot_at_s: f32) -> String {
    format!(
        r#"seconds = 3
        {FLOOR}
        actor = [
          {{ name = "guard", team = "red", profile = "regular", order = "hold", engagement = "hold_fire", at = [2, 0, 0], {guard} }},
          {{ name = "sniper", team = "blue", at = [2, 0, -12], weapons = ["pistol"], script = [{{ t = {shot_at_s}, shoot_at = "guard" }}] }},
        ]"#
    )
}

#[test]
fn a_death_names_the_killer_its_weapon_its_place_and_whether_it_was_perceived() {
    for (guard, knew) in [
        ("health = 10", "It had not perceived sniper."),
        ("health = 10, look_at = [2, 1.6, -12]", "It was perceiving sniper."),
    ] {
        let played = Played::new(&shooting(guard, 1.0), &[]);
        for flags in [&[][..], &["--at", "2"]] {
            let said = played.explain("guard", flags);
            let line = said.lines().find(|line| line.starts_with("Killed by")).unwrap_or(&said);
            assert_eq!(
                line,
                format!(
                    "Killed by sniper with pistol at 1.05 s, at (2.0, 0.0, 0.0), hit from (2.0, 0.0, -12.0), 12 m away. {knew} This account goes beyond what the bot knew."
                )
            );
        }
    }
}

#[test]
fn a_hit_names_its_attacker_and_a_death_with_no_hit_blames_nobody() {
    let played = Played::new(&shooting("script = [{ t = 2, die = true }]", 1.0), &[]);
    let hit = "Beyond what it knew: hit for 20 by sniper with pistol";
    assert_says(&played.explain("guard", &["--at", "1.05"]), &[hit, "It had not perceived sniper"]);
    let said = played.explain("guard", &["--at", "2.5"]);
    assert!(said.contains("The game reported no hit") && !said.contains("Killed by"), "{said}");
}

#[test]
fn places_are_on_the_games_axes_and_in_its_units() {
    let played = Played::new(&shooting("health = 10", 1.0), &["--wire-axes", "unreal"]);
    let mut records = Reader::open(played.path("test.hbrec").as_ref()).unwrap();
    let tick = records.find_map(|record| match record.unwrap().event {
        Some(Event::Answered(answered)) => answered.ticks.into_iter().next(),
        _ => None,
    });
    let pb::Vec3 { x, y, z } = tick.unwrap().entities[1].position.unwrap();
    assert!(y.abs() > 1000.0, "Unreal has Z up, and centimetres");
    let place = format!("hit from ({x:.0}, {y:.0}, {:.0}), 12 m away", z.abs());
    assert_says(&played.explain("guard", &[]), &[&place]);
}

#[test]
fn a_bot_against_a_door_is_told_as_what_it_wants_what_it_does_and_what_stops_it() {
    let scenario = r#"seconds = 4
        level.boxes = [{ min = [-1, -1, -4], max = [1, 0, 12] }]
        door = [{ min = [-1, 0, 4], max = [1, 3, 4.3], automatic = true, jammed = true }]
        actor = [{ name = "walker", team = "red", profile = "perfect", at = [0, 0, 0], order = { go_to = [0, 0, 10] } }]"#;
    let played = Played::new(scenario, &[]);
    let said = played.explain("walker", &["--at", "2"]);
    let door = "It is stopped by door 1, which is shut";
    assert_says(
        &said,
        &["It wants to go at 6.0 m/s", "and is not moving.", door, "go_to at (0.0, 0.0, 10.0)"],
    );
    let said = played.explain("walker", &["--at", "0.4"]);
    assert!(said.contains("is moving at 6.0 m/s") && !said.contains("stopped by"), "{said}");
}

#[test]
fn the_item_that_is_being_fetched_is_named() {
    let scenario = format!(
        r#"seconds = 2
        {FLOOR}
        item = [{{ at = [0, 0.5, 15], health = 50 }}]
        actor = [{{ name = "hurt", team = "red", profile = "regular", order = "roam", at = [0, 0, 0], health = 20 }}]"#
    );
    let played = Played::new(&scenario, &[]);
    for flags in [&[][..], &["--at", "1.5"]] {
        assert_says(
            &played.explain("hurt", flags),
            &["fetching health", "(50 health)", "(0.0, 0.5, 15.0)"],
        );
    }
}

fn minds_in(path: &Path) -> Vec<Mind> {
    let minds = |record: Record| match record.event {
        Some(Event::Answered(answered)) => answered.minds,
        _ => Vec::new(),
    };
    Reader::open(path).unwrap().map(Result::unwrap).flat_map(minds).collect()
}

#[test]
fn recording_changes_no_intent_and_keeps_the_same_plans_however_the_services_run() {
    let folder = TempDir::new().unwrap();
    let demo = ["demo", "--bots", "12", "--seconds", "30", "--profile", "veteran"];
    let unrecorded = json(&demo)["digest"].clone();
    let [together, split] = ["--embedded", "--split"].map(|how| {
        let path = folder.path().join(&how[2..]);
        let report = json(&[&demo[..], &[how, "--record", path.to_str().unwrap()]].concat());
        assert_eq!(report["digest"], unrecorded);
        minds_in(&path)
    });
    assert!(together == split);
    let plans = || together.iter().filter_map(|mind| mind.plan.as_ref());
    assert!(plans().all(|plan| plan.actions[0] == "order"));
    assert!(plans().any(|plan| plan.actions.len() > 2) && plans().any(|it| it.point_man.is_some()));

    let weighings = together.iter().map(|mind| &mind.candidates).filter(|it| it.len() > 2);
    assert!(weighings.clone().count() > 10);
    for candidates in weighings {
        let allowed = candidates.iter().filter(|it| !it.ruled_out);
        let scores: Vec<i32> = allowed.map(|it| it.parts.iter().sum()).collect();
        // The first is the one that the bot was given, and each part is rounded.
        assert!(scores.iter().all(|score| *score <= scores[0] + 8), "{candidates:?}");
    }
}

#[test]
fn a_belief_is_recorded_as_its_places_are_struck_off() {
    let played = Played::new(include_str!("../../tools/inspector/tests/hider.toml"), &[]);
    let beliefs = minds_in(played.path("test.hbrec").as_ref()).into_iter().flat_map(|it| it.belief);
    let beliefs: Vec<_> = beliefs.filter(|belief| !belief.weights.is_empty()).collect();
    let (first, last) = (&beliefs[0], &beliefs[beliefs.len() - 1]);
    assert!(first.weights.len() > last.weights.len() + 10, "{first:?} and then {last:?}");
    let is_by_the_hider =
        |place: &[i32]| (place[0] - 150).abs() < 30 && (place[2] - 110).abs() < 30;
    assert!(first.places.chunks(3).any(is_by_the_hider), "{first:?}");
    assert_says(
        &played.explain("seeker", &["--at", "7"]),
        &["It believes that its enemy is in one of"],
    );
}

/// Takes a match's records, until it is told to stop.
#[derive(Default)]
struct Listener(std::sync::Mutex<Option<Receiver<Arc<Record>>>>);

impl Recorder for Listener {
    fn record(&self, records: Receiver<Arc<Record>>) {
        *self.0.lock().unwrap() = Some(records);
    }
}

#[test]
fn a_mind_gives_its_insight_only_while_somebody_is_listening() {
    let open = |recorders| {
        let setup = smallest_game();
        let (level, declarations) =
            (setup.level.hashes().to_vec(), Some(setup.declarations.clone()));
        let open = pb::Open { level, declarations, ..Default::default() };
        bare_match(&setup, open, &Resources { recorders, ..Default::default() }).unwrap().0
    };
    let has_insight = |game: &mut EmbeddedMatch, number| {
        game.accept(face_off(number)).unwrap();
        game.answer().unwrap();
        game.context().batch.decisions[0].report.insight.is_some()
    };
    assert!(!has_insight(&mut open(Vec::new()), 1));

    let listener = Arc::new(Listener::default());
    let mut game = open(vec![listener.clone() as Arc<dyn Recorder>]);
    assert!(has_insight(&mut game, 1) && has_insight(&mut game, 2));
    *listener.0.lock().unwrap() = None;
    // It takes a write to find that nobody is there.
    let later = [3, 4, 5].map(|number| has_insight(&mut game, number));
    assert!(!later[2]);
}
