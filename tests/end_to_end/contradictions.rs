//! Over whole matches, no two statements about a bot contradict each other or the recorded intent.

use std::collections::BTreeMap;

use glam::Vec3;
use hindbrain_proto::recording::v1::{Answered, Mind, record::Event};
use hindbrain_recording::{Playback, Reader, ReplayOptions, frame::Frame};
use hindbrain_sdk::pb::{self, Reason};
use tempfile::TempDir;

use crate::support::{hindbrain, json};

/// Each of these claims one thing of the trigger.
const TRIGGER_CLAIMS: [&str; 6] =
    ["Firing ", "Between shots ", "Charging ", "Keeping ", "Holding fire ", "Not firing"];

/// What is said of one bot at one tick, and what the file has of it.
struct Case<'a> {
    frame: &'a Frame,
    sentences: Vec<String>,
    intent: &'a pb::Intent,
    mind: &'a Mind,
    tick: &'a pb::Tick,
    /// Its feet in the last tick, its target then, and when that was.
    before: Option<(Vec3, Option<u64>, f64)>,
}

fn vector(point: Option<pb::Vec3>) -> Vec3 {
    <[f32; 3]>::from(point.unwrap_or_default()).into()
}

/// The number that follows these words.
fn number_after(sentence: &str, words: &str) -> Option<f64> {
    sentence.split_once(words)?.1.split(' ').next()?.parse().ok()
}

impl Case<'_> {
    /// What is said to be so now. A reason is given with the time at which it was so.
    fn present(&self) -> impl Iterator<Item = &str> {
        self.sentences.iter().map(String::as_str).filter(|it| !it.starts_with("Why, at "))
    }

    fn starting(&self, words: &str) -> Option<&str> {
        self.present().find(|sentence| sentence.starts_with(words))
    }

    fn says(&self, words: &str) -> bool {
        self.present().any(|sentence| sentence.contains(words))
    }

    fn name(&self, id: u64) -> Option<&str> {
        let listed = self.frame.entities.iter().map(|it| (&it.id, &it.name));
        let mut all = listed.chain(self.frame.absent.iter().map(|it| (&it.id, &it.name)));
        all.find(|(known, _)| **known == id.to_string()).map(|(_, name)| name.as_str())
    }

    /// Each rule whose subject comes up here, and whether it holds.
    fn rules(&self) -> Vec<(&'static str, bool)> {
        let rules = [self.of_weapon(), self.of_choice(), self.of_motion()].concat();
        rules.into_iter().filter_map(|(rule, holds)| Some((rule, holds?))).collect()
    }

    fn of_weapon(&self) -> Vec<(&'static str, Option<bool>)> {
        let (fire, withheld) =
            (self.intent.fire.unwrap(), self.intent.status.unwrap().withheld_shot());
        let target = fire.target.and_then(|id| self.name(id));
        let claims: Vec<_> = TRIGGER_CLAIMS.iter().filter_map(|it| self.starting(it)).collect();
        let seen = target.and_then(|name| self.starting(&format!("It perceives {name} (")));
        let is_in_view =
            seen.is_some_and(|it| it.ends_with("full view.") || it.ends_with("hidden."));
        let when = |words: &str, holds: bool| self.says(words).then_some(holds);
        let is_at_target = claims.iter().all(|it| !it.contains("a place"));
        vec![
            ("one claim of the trigger", Some(claims.len() == 1)),
            ("firing", when("Firing ", fire.trigger && withheld == Reason::Unspecified)),
            (
                "a pulled trigger",
                fire.trigger.then(|| !self.says("Holding") && !self.says("Not firing")),
            ),
            ("between shots", when("etween shots", withheld == Reason::WeaponNotReady)),
            (
                "holding fire",
                when("Holding fire", withheld != Reason::Unspecified && !self.says("etween shots")),
            ),
            ("no target", when("no target", fire.target.is_none() && !self.says("he target"))),
            ("the target", when("he target", fire.target.is_some())),
            (
                "whom it fires at",
                target
                    .filter(|_| is_at_target)
                    .map(|name| claims.iter().all(|it| it.contains(name))),
            ),
            ("out of sight", when("The target is out of sight", !is_in_view)),
            ("firing at what it sees", when("Firing ", !is_at_target || is_in_view)),
            (
                "a blocked line",
                when(
                    "The level is between",
                    self.says("would be stopped") && !(is_at_target && is_in_view),
                ),
            ),
            ("an obstruction", when("would be stopped", withheld == Reason::LineBlocked)),
            ("no enemy", when("No enemy.", !self.says("It perceives"))),
            ("a lost target", when("It last perceived", seen.is_none())),
            (
                "hidden bodies",
                self.starting("Unknown to it").map(|hidden| {
                    self.mind
                        .contacts
                        .iter()
                        .filter_map(|&id| self.name(id))
                        .all(|name| !hidden.contains(&format!(" {name} (")))
                }),
            ),
        ]
    }

    fn of_choice(&self) -> Vec<(&'static str, Option<bool>)> {
        let (target, now) = (self.intent.fire.unwrap().target, self.frame.t);
        let state =
            self.intent.status.unwrap().state().as_str_name()["STATE_".len()..].to_lowercase();
        let doing = self.starting("Since ").unwrap();
        let since = number_after(doing, "Since ").unwrap();
        let why = self.sentences.iter().find_map(|it| number_after(it, "Why, at "));
        let named = doing.split_once(" (").and_then(|(_, rest)| rest.split(')').next());
        let has_switched = self.before.is_some_and(|(_, old, _)| old != target);
        let reason = self.sentences.iter().find(|it| it.starts_with("Why, at ")).unwrap();
        let is_hit = self.tick.damage.iter().any(|hit| hit.victim == self.intent.bot);
        let running = self.mind.plan.as_ref().and_then(|plan| plan.actions.last());
        vec![
            ("the state", Some(doing.contains(&format!(" s: {state}")))),
            ("times", why.map(|why| why <= since && since <= now + 0.005)),
            (
                "the named target",
                named.map(|name| target.and_then(|id| self.name(id)) == Some(name)),
            ),
            ("a new target", named.filter(|_| has_switched).map(|_| (since - now).abs() < 0.006)),
            (
                "a reason about a target",
                reason.contains("target").then(|| !self.says("it has no target")),
            ),
            ("an item", (state == "collect").then(|| self.says("It is fetching"))),
            (
                "a hit",
                is_hit.then(|| self.says("Beyond what it knew: hit") && !self.says("by something")),
            ),
            ("the action", running.map(|name| self.says(&format!("running the action {name}")))),
            (
                "busy hands",
                self.says("(working)").then(|| self.says("order's work") == self.intent.using),
            ),
            ("alive", Some(!self.says("dead"))),
        ]
    }

    fn of_motion(&self) -> Vec<(&'static str, Option<bool>)> {
        let sentence = self.starting("It wants to ").unwrap();
        let wanted = number_after(sentence, "go at ").unwrap_or(0.0);
        let moving = number_after(sentence, "is moving at ").unwrap_or(0.0);
        let body = self.tick.entities.iter().find(|it| it.id == self.intent.bot).unwrap();
        let speed = self.before.map(|(feet, _, then)| {
            f64::from(feet.distance(vector(body.position))) / (self.frame.t - then)
        });
        let asked = f64::from(self.intent.r#move.as_ref().unwrap().speed);
        vec![
            ("what it wants", Some((wanted - asked).abs() < 0.051)),
            ("what it does", speed.map(|speed| (moving - speed).abs() < 0.051)),
            (
                "what stops it",
                self.says("It is stopped by").then_some(moving < 0.3 * wanted + 0.05),
            ),
        ]
    }
}

/// Every bot is in exactly one list, and is called dead only while the game leaves it out.
fn check_roster(frame: &Frame, answered: &Answered, bots: usize) {
    let (tick, intents) = (answered.ticks.last().unwrap(), answered.intents.as_ref().unwrap());
    assert_eq!(
        (frame.bots.len(), frame.bots.len() + frame.absent.len()),
        (intents.intents.len(), bots)
    );
    for absentee in &frame.absent {
        let id = absentee.id.parse().unwrap();
        let expected: &[_] = match tick.entities.iter().find(|it| it.id == id) {
            Some(_) if intents.dormant.contains(&id) => &["asleep"],
            Some(body) if body.down => &["down"],
            Some(_) => &[],
            None if absentee.team.is_none() => &["not_spawned"],
            None => &["dead", "gone"],
        };
        assert!(expected.contains(&absentee.status.name()), "{absentee:?} at {}", frame.t);
    }
}

/// Adds to how often each rule has come up, and gives the number of deaths.
fn check(path: &str, bots: usize, met: &mut BTreeMap<&'static str, usize>) -> u64 {
    let mut playback = Playback::new(ReplayOptions::default());
    let (mut last, mut deaths, mut faults) = (BTreeMap::new(), 0, BTreeMap::new());
    for record in Reader::open(path.as_ref()).unwrap().map(Result::unwrap) {
        let (Some(frame), Some(Event::Answered(answered))) =
            (playback.feed(&record).unwrap(), &record.event)
        else {
            continue;
        };
        check_roster(&frame, answered, bots);
        deaths += frame.deaths.len() as u64;
        let (tick, earlier) = (answered.ticks.last().unwrap(), std::mem::take(&mut last));
        let intents = &answered.intents.as_ref().unwrap().intents;
        for ((bot, intent), mind) in frame.bots.iter().zip(intents).zip(&answered.minds) {
            let sentences = frame.explain(bot).into_iter().flat_map(|(_, it)| it).collect();
            let before = earlier.get(&(intent.bot, intent.life)).copied();
            let case = Case { frame: &frame, sentences, intent, mind, tick, before };
            for (rule, holds) in case.rules() {
                *met.entry(rule).or_default() += 1;
                if !holds {
                    let example =
                        || format!("bot {} at {}: {:#?}", intent.bot, frame.t, case.sentences);
                    faults.entry(rule).or_insert_with(example);
                }
            }
            let feet = frame.entities[bot.entity].at;
            last.insert((intent.bot, intent.life), (feet, intent.fire.unwrap().target, frame.t));
        }
    }
    let faults: Vec<_> =
        faults.iter().map(|(rule, example)| format!("{rule}: {example}")).collect();
    assert!(faults.is_empty(), "in {path}:\n{}", faults.join("\n"));
    deaths
}

#[test]
fn no_statement_about_a_bot_contradicts_another_or_its_intent() {
    let (folder, mut met) = (TempDir::new().unwrap(), BTreeMap::new());
    let path_of = |name| folder.path().join(name).to_str().unwrap().to_owned();
    for mode in ["deathmatch", "capture", "horde"] {
        let path = path_of(mode);
        let report =
            json(&["demo", "--mode", mode, "--bots", "30", "--seconds", "45", "--record", &path]);
        let scores = report["scores"].as_array().unwrap().iter();
        let played: u64 = scores.map(|score| score["deaths"].as_u64().unwrap()).sum();
        let told = check(&path, 30, &mut met);
        // The last tick's deaths come after the last answer.
        assert!(told > 0 && (told..told + 3).contains(&played), "{told} of {played} in {mode}");
    }
    // Nothing holds a bot up in those.
    let yard = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/inspector/tests/yard.toml");
    assert!(hindbrain(&["scenario", yard, "--record", &path_of("yard")]).status.success());
    assert_eq!(check(&path_of("yard"), 3, &mut met), 1);
    println!("{met:#?}");
    assert_eq!(met.len(), 28, "some rule never came up: {met:?}");
}
