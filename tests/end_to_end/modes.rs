//! Beyond deathmatch: the rules that take several runs or a crowd to show, and the demo's modes.
//!
//! Each prints its figures: add `-- --nocapture`.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec3Swizzles};
use hindbrain_arena::{Deathmatch, Rules, Settings, Stage, built_in_level};
use hindbrain_host::{Controls, CustomMind, Host, Senses};
use hindbrain_scenario::{ActorLine, Event, Line, Outcome, Overrides, Scenario};
use hindbrain_sdk::Match;

use crate::support::{LOCAL, events, hindbrain, json, lines_of, play, service};

const FLOOR: &str = "level.boxes = [{ min = [-30, -1, -30], max = [30, 0, 30] }]";
/// Tick rates, each with a delay in milliseconds.
const TIMINGS: [(f32, f32); 3] = [(20.0, 0.0), (20.0, 100.0), (60.0, 0.0)];

fn timed((tick_hz, delay_ms): (f32, f32), seed: u64) -> Overrides {
    Overrides { tick_hz: Some(tick_hz), delay_ms: Some(delay_ms), seed: Some(seed), axes: None }
}

fn bodies(outcome: &Outcome) -> impl Iterator<Item = &ActorLine> {
    outcome.trace.iter().filter_map(|line| match line {
        Line::Actor(line) => Some(line),
        Line::Event(_) => None,
    })
}

/// A veteran with the magazine rifle, and a still target 40 m away.
fn rifle_range(seconds: u32, health: u32, bursts: bool) -> String {
    format!(
        r#"seconds = {seconds}
        {FLOOR}
        actor = [
          {{ name = "bot", team = "a", profile = "veteran", order = "hold", weapons = ["magazine_rifle"], at = [0, 0, -20], tuning = {{ fires_in_bursts = {bursts} }} }},
          {{ name = "mark", team = "b", at = [0, 0, 20], health = {health} }},
        ]"#
    )
}

#[test]
fn a_veteran_kills_sooner_at_40_metres_in_bursts() {
    const SEEDS: u64 = 20;
    const SECONDS: u32 = 20;
    for timing in TIMINGS {
        let [bursts, spray] = [true, false].map(|bursts| {
            let time_to_kill = |seed| {
                let outcome = play(&rifle_range(SECONDS, 100, bursts), &timed(timing, seed));
                let death = events(&outcome).find(|(_, it)| matches!(it, Event::Death { .. }));
                death.map_or(f64::from(SECONDS), |(time, _)| time)
            };
            (1..=SEEDS).map(time_to_kill).sum::<f64>() / SEEDS as f64
        });
        println!("{timing:?}: mean time to kill {bursts:.2} s in bursts, {spray:.2} s without");
        assert!(bursts < 0.8 * spray);
    }
}

#[test]
fn a_veteran_never_reloads_with_an_enemy_in_sight_and_a_third_of_its_magazine() {
    let mut shots_left = Vec::new();
    for (timing, seed) in TIMINGS.into_iter().zip(1..) {
        // One mark stays in sight. The other peeps out, so that the bot has shots left each time.
        let peeps = (1..40).map(|peep| {
            let (t, y) = (1.5 * f64::from(peep), if peep % 2 == 0 { 0 } else { -9 });
            format!("{{ t = {t}, teleport_to = [0, {y}, 20] }},")
        });
        let still = rifle_range(60, 1_000_000, true);
        let script = format!("floating = true, script = [{}], health", peeps.collect::<String>());
        for scenario in [still.replace("health", &script), still] {
            let outcome = play(&scenario, &timed(timing, seed));
            for (time, _) in events(&outcome).filter(|(_, it)| matches!(it, Event::Reload { .. })) {
                let decided = time - f64::from(timing.1) / 1000.0 - 1.5 / f64::from(timing.0);
                let at = |name| lines_of(&outcome, name).find(|line| line.t >= decided).unwrap();
                shots_left.extend(at("bot").magazine.filter(|_| at("mark").at.y > -1.0));
            }
        }
    }
    let most = *shots_left.iter().max().unwrap();
    println!("{} reloads in sight of an enemy, with at most {most} of 30 left", shots_left.len());
    assert!(shots_left.len() >= 9 && most < 10);
}

#[test]
fn of_30_rushers_with_a_cap_of_4_at_most_4_attack_at_once_and_from_several_sides() {
    let rusher = |number: u32| {
        let (x, z) = (1.5 * f64::from(number % 6) - 4.0, -14.0 - 1.5 * f64::from(number / 6));
        format!(
            r#"{{ name = "r{number}", team = "a", profile = "regular", weapons = ["claws"], at = [{x}, 0, {z}] }},"#
        )
    };
    let rushers: String = (0..30).map(rusher).collect();
    let walk =
        "{ t = 0, walk_to = [12, 0, 12], speed = 3 }, { t = 9, walk_to = [-15, 0, 9], speed = 2 }";
    for (timing, script) in TIMINGS.into_iter().flat_map(|timing| [(timing, ""), (timing, walk)]) {
        let scenario = format!(
            r#"seconds = 20
            {FLOOR}
            actor = [{rushers}{{ name = "player", team = "b", at = [0, 0, 0], health = 1e6, max_attackers = 4, script = [{script}] }}]"#
        );
        let outcome = play(&scenario, &timed(timing, 1));
        let at_once = most_attacking_at_once(&outcome);
        let place = |name, time| lines_of(&outcome, name).find(|it| it.t >= time).unwrap().at;
        let (mut attackers, mut by_side) = (BTreeSet::new(), [0; 4]);
        for (time, event) in events(&outcome) {
            if let Event::Hit { by: Some(by), on, .. } = event {
                assert_eq!(&**on, "player", "{by} clawed an ally at {time} s");
                attackers.insert(by);
                by_side[side_of(place(by, time) - place("player", time))] += 1;
            }
        }
        let hits: usize = by_side.iter().sum();
        println!(
            "{timing:?}, {}: at most {at_once} at once; {} took turns; hits by side {by_side:?}",
            if script.is_empty() { "still" } else { "walking" },
            attackers.len()
        );
        assert!(at_once == 4 && attackers.len() > 4 && hits >= 50);
        assert!(by_side.iter().filter(|&&count| 10 * count >= hits).count() >= 3);
    }
}

/// A bot is attacking from when its trigger goes down until its claws are ready again.
fn most_attacking_at_once(outcome: &Outcome) -> usize {
    const SWING_S: f64 = 0.5;
    let (mut pulled_at, mut most) = (BTreeMap::new(), 0);
    for line in bodies(outcome).filter(|line| line.bot.as_ref().is_some_and(|bot| bot.trigger)) {
        pulled_at.insert(&line.actor, line.t);
        most = most.max(pulled_at.values().filter(|&&time| line.t - time <= SWING_S).count());
    }
    most
}

/// Which quarter round the origin a place is in: -Z, +Z, -X or +X.
fn side_of(place: Vec3) -> usize {
    if place.z.abs() >= place.x.abs() {
        usize::from(place.z > 0.0)
    } else {
        2 + usize::from(place.x > 0.0)
    }
}

#[test]
fn a_takeover_turns_the_view_no_faster_than_the_profile_allows() {
    const LIMIT_DEG_S: f32 = 200.0;
    // The player is running and looking away when a shot comes from behind.
    let scenario = format!(
        r#"seconds = 4
        {FLOOR}
        [[actor]]
        name = "body"
        team = "a"
        profile = "expert"
        tuning = {{ turn_rate_deg_s = {LIMIT_DEG_S} }}
        piloted = true
        at = [0, 0, 0]
        script = [{{ t = 0, walk_to = [20, 0, 6], look_at = [20, 9, 6] }}, {{ t = 1, piloted = false }}]
        [[actor]]
        name = "foe"
        team = "b"
        at = [-3, 0, -3]
        health = 1e6
        script = [{{ t = 1, shoot_at = "body", fire_for = 0.3 }}]
        [[expect]]
        count = {{ event = "hit", by = "body" }}"#
    );
    for timing in TIMINGS {
        let outcome = play(&scenario, &timed(timing, 1));
        assert!(outcome.passed(), "{}", outcome.failures[0]);
        let aims: Vec<_> = lines_of(&outcome, "body").map(|line| line.aim.as_dvec3()).collect();
        let turns = aims.windows(2).map(|two| two[0].angle_between(two[1]).to_degrees() as f32);
        let fastest = turns.fold(0.0, f32::max) * timing.0;
        println!("{timing:?}: fastest turn {fastest:.1}°/s of {LIMIT_DEG_S} allowed");
        assert!((0.5 * LIMIT_DEG_S..=1.001 * LIMIT_DEG_S).contains(&fastest));
    }
}

#[test]
fn a_player_at_a_visibility_of_a_fifth_takes_three_times_as_long_to_be_noticed() {
    for profile in ["novice", "regular", "expert"] {
        for metres in [5, 15, 40] {
            let [plain, dim] = [1.0, 0.2].map(|visibility| {
                let scenario = format!(
                    r#"seconds = 30
                    {FLOOR}
                    actor = [
                      {{ name = "bot", team = "a", profile = "{profile}", order = "hold", at = [0, 0, -20] }},
                      {{ name = "player", team = "b", at = [0, 0, {z}], visibility = {visibility}, script = [{{ t = 0, walk_to = [2, 0, {z}], speed = 1, quiet = true }}] }},
                    ]"#,
                    z = metres - 20
                );
                let outcome = play(&scenario, &Overrides::default());
                // Timed to the first shot, so that the plain case is not zero.
                let shot = events(&outcome).find(|(_, it)| matches!(it, Event::Shot { .. }));
                let has_target = |line: &&ActorLine| line.bot.as_ref().unwrap().target.is_some();
                (shot.unwrap().0, lines_of(&outcome, "bot").find(has_target).unwrap().t)
            });
            println!(
                "{profile} at {metres} m: (fires, is sure) after {plain:.2?} s, or {dim:.2?} s at 0.2"
            );
            assert!(dim.0 >= 3.0 * plain.0 && dim.1 >= 3.0 * plain.0.max(plain.1));
        }
    }
}

/// Tries to revive whoever it sees, and jumps for joy when the game accepts.
struct Medic;

impl CustomMind for Medic {
    fn think(&mut self, senses: &Senses, controls: &mut Controls) {
        if let Some(patient) = senses.entities().next() {
            controls.perform("revive", Some(&patient));
        }
        if senses.was_accepted("revive") == Some(true) {
            controls.jump();
        }
    }
}

#[test]
fn a_custom_mind_uses_the_games_own_action_within_its_range_and_cooldown() {
    let scenario = format!(
        r#"seconds = 4.5
        {FLOOR}
        action = [{{ name = "revive", range = 2, cooldown_s = 2 }}]
        actor = [
          {{ name = "medic", team = "a", profile = "regular", mind = "medic", at = [0, 0, 0], refuse = {{ actions = 1 }} }},
          {{ name = "patient", team = "a", at = [0, 0, 6], script = [{{ t = 1, teleport_to = [0, 0, 2] }}] }},
        ]
        expect = [
          {{ during = [0, 0.9], count = {{ event = "action", at_most = 0 }} }},
          {{ during = [1, 2.9], count = {{ event = "action", refused = true, at_least = 1, at_most = 1 }} }},
          {{ during = [3, 4.5], count = {{ event = "action", refused = false, at_least = 1, at_most = 1 }} }},
          {{ during = [0, 3], count = {{ event = "jump", at_most = 0 }} }},
          {{ count = {{ event = "jump", at_least = 1, at_most = 1 }} }},
        ]"#
    );
    let scenario = Scenario::parse(&scenario, "medic.toml".as_ref()).unwrap();
    let server = Host::default().with_mind("medic", || Medic).serve(LOCAL).unwrap();
    for timing in TIMINGS {
        let outcome = scenario.run(&server.address().to_string(), &timed(timing, 1)).unwrap();
        assert!(outcome.passed(), "{timing:?}: {}", outcome.failures[0]);
    }
}

#[test]
fn a_deathmatchs_dormant_bots_sleep_through_it() {
    let level = built_in_level();
    let rules = Rules { bots: 8, dormant: 40, spawns: level.spawns.clone(), ..Rules::default() };
    let mut game =
        Deathmatch::new(Stage::new(&level).unwrap(), Settings::default(), rules).unwrap();
    let mut service = Match::open_blocking(&service(), game.setup(true)).unwrap();
    for _ in 0..1200 {
        game.take_declarations().into_iter().for_each(|declarations| service.declare(declarations));
        let intents = service.step_blocking(game.tick()).unwrap();
        assert_eq!((intents.dormant.len(), &intents.notices[..]), (40, &[][..]));
        game.accept(intents);
        game.advance();
    }
    assert!(game.report().kills > 0 && game.report().bots == 8);
}

#[test]
fn in_the_capture_demo_both_teams_take_points_that_lie_apart() {
    let report = json(&["demo", "--mode", "capture", "--seconds", "120"]);
    println!("{} {}", report["points"], report["teams"]);
    assert!(report["mode"] == "capture" && report["kills"].as_u64() > Some(10), "{report}");
    for team in report["teams"].as_array().unwrap() {
        assert!(team["captures"].as_u64() >= Some(2) && team["score"].as_u64() > Some(30));
    }
    let place = |index: usize| -> Vec3 {
        serde_json::from_value(report["points"][index]["at"].clone()).unwrap()
    };
    assert!((0..3).all(|index| place(index).xz().distance(place((index + 1) % 3).xz()) > 8.0));
    assert!(report["stuck_fraction"].as_f64().unwrap() < 0.01, "{report}");
}

#[test]
fn in_the_horde_demo_waves_are_cleared_and_sleepers_wake() {
    let report = json(&["demo", "--mode", "horde", "--seconds", "90"]);
    let number = |key: &str| report[key].as_f64().unwrap();
    assert!(report["mode"] == "horde" && number("waves_cleared") >= 2.0, "{report}");
    assert!(number("sleepers_woken") >= 3.0 && number("horde_deaths") >= 20.0, "{report}");
    assert!(number("stuck_fraction") < 0.01, "{report}");
}

#[test]
fn every_mode_repeats_exactly_and_plays_on_a_bare_floor() {
    let folder = tempfile::TempDir::new().unwrap();
    let level = folder.path().join("floor.obj");
    std::fs::write(&level, "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n").unwrap();
    for mode in ["capture", "horde"] {
        let demo = ["demo", "--mode", mode, "--seconds", "15", "--level", level.to_str().unwrap()];
        let report = json(&demo);
        assert!(report["kills"].as_u64() > Some(0), "{report}");
        assert_eq!(report, json(&[&demo[..], &["--split"]].concat()));
    }
    let refusal = hindbrain(&["demo", "--mode", "horde", "--bots", "1"]).stderr;
    assert!(String::from_utf8_lossy(&refusal).contains("it must be from 2"));
}
