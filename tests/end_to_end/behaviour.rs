//! The scenario files under every condition, and the rules that take many runs to show.

use std::{fs, path::PathBuf};

use hindbrain_level::Axes;
use hindbrain_scenario::{Event, Overrides, Scenario};
use hindbrain_sdk::{Match, pb};

use crate::support::{events, face_off, json, lines_of, play, service, smallest_game, status};

fn check_every_scenario(overrides: Overrides) {
    let folders =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scenarios")).unwrap().flatten();
    let files: Vec<PathBuf> = folders
        .flat_map(|folder| fs::read_dir(folder.path()).into_iter().flatten().flatten())
        .map(|file| file.path())
        .collect();
    assert!(files.len() > 50);
    let mut failures = Vec::new();
    for file in files {
        let outcome = Scenario::read(&file).unwrap().run(&service(), &overrides).unwrap();
        assert!(outcome.checks > 0, "{} expects nothing", file.display());
        let false_alarms = events(&outcome).filter_map(|(_, event)| match event {
            Event::Notice { on: None, text, .. } => Some(format!("{}\n{text}", file.display())),
            _ => None,
        });
        failures.extend(false_alarms);
        failures.extend(
            outcome.failures.iter().map(|failure| format!("{}\n{failure}", file.display())),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

macro_rules! every_scenario_passes {
    ($($name:ident: $($key:ident = $value:expr),*;)*) => {$(
        #[test]
        fn $name() {
            check_every_scenario(Overrides { $($key: Some($value),)* ..Overrides::default() });
        }
    )*};
}

every_scenario_passes! {
    every_scenario_passes_as_written: ;
    every_scenario_passes_at_10_hz: tick_hz = 10.0;
    every_scenario_passes_at_60_hz: tick_hz = 60.0;
    every_scenario_passes_at_128_hz: tick_hz = 128.0;
    every_scenario_passes_with_100_ms_of_delay: delay_ms = 100.0;
    every_scenario_passes_in_unitys_axes: axes = Axes::Unity;
    every_scenario_passes_in_unreals_axes: axes = Axes::Unreal;
    every_scenario_passes_in_quakes_axes: axes = Axes::Quake;
}

const FLOOR: &str = "level.boxes = [{ min = [-30, -1, -30], max = [30, 0, 30] }]";

#[test]
fn every_perfect_shot_hits_a_still_target_at_any_angle_range_and_size() {
    for (tick_hz, delay_ms) in [(10.0, 0.0), (20.0, 100.0), (128.0, 0.0)] {
        for degrees in [-70.0_f32, -35.0, 0.0, 35.0, 70.0] {
            for (metres, height) in [3.0, 12.0, 45.0]
                .into_iter()
                .flat_map(|metres| [0.5_f32, 1.8, 3.0].map(|height| (metres, height)))
            {
                let (rise, run) = degrees.to_radians().sin_cos();
                let (y, z) = (1.62 + metres * rise, metres * run);
                let scenario = format!(
                    r#"seconds = 0.8
                    level.boxes = [{{ min = [-2, -1, -2], max = [2, 0, 0.2] }}, {{ min = [9, -60, 9], max = [12, -59, 12] }}]
                    actor = [
                      {{ name = "bot", team = "a", profile = "perfect", order = "hold", at = [0, 0, 0], look_at = [{aside}, {y}, {z}] }},
                      {{ name = "mark", team = "b", at = [0, {feet}, {z}], height = {height}, radius = {radius}, floating = true, health = 999 }},
                    ]
                    expect = [{{ actor = "bot", hit_rate = {{ at_least = 1 }} }}]"#,
                    aside = 0.3 * z,
                    feet = y - height / 2.0,
                    radius = (height / 4.0).min(0.4),
                );
                let outcome = play(
                    &scenario,
                    &Overrides {
                        tick_hz: Some(tick_hz),
                        delay_ms: Some(delay_ms),
                        ..Overrides::default()
                    },
                );
                assert!(
                    outcome.passed(),
                    "{degrees}°, {metres} m, {height} m tall, {tick_hz} Hz: {}",
                    outcome.failures[0]
                );
            }
        }
    }
}

#[test]
fn a_zigzag_is_run_at_8_metres_a_second_without_turning_back_at_any_rate_and_delay() {
    let scenario = r#"seconds = 9
        level.boxes = [
          { min = [-5, -1, -2], max = [5, 0, 24] },
          { min = [-5, 0, 4], max = [2, 3, 4.5] },
          { min = [-2, 0, 8], max = [5, 3, 8.5] },
          { min = [-5, 0, 12], max = [2, 3, 12.5] },
          { min = [-2, 0, 16], max = [5, 3, 16.5] },
        ]
        actor = [{ name = "bot", team = "a", profile = "regular", run_speed = 8, at = [0, 0, 0], order = { go_to = [0, 0, 21] } }]
        [[expect]]
        actor = "bot"
        route = { through = [[2.5, 0, 4.25], [-2.5, 0, 8.25], [2.5, 0, 12.25], [-2.5, 0, 16.25], [0, 0, 21]] }
        travelled = { at_most = 36 }
        [[expect]]
        actor = "bot"
        during = [5.5, 9]
        always = { order_status = "arrived", distance = { to = [0, 0, 21], at_most = 0.5 } }"#;
    for tick_hz in [10.0, 20.0, 30.0, 60.0, 128.0] {
        for delay_ms in [0.0, 50.0, 100.0, 150.0] {
            let outcome = play(
                scenario,
                &Overrides {
                    tick_hz: Some(tick_hz),
                    delay_ms: Some(delay_ms),
                    ..Overrides::default()
                },
            );
            assert!(outcome.passed(), "{tick_hz} Hz, {delay_ms} ms: {}", outcome.failures[0]);
        }
    }
}

#[test]
fn bots_with_one_profile_neither_move_nor_fire_in_step() {
    // Two like fights, one the other moved sideways.
    let fight = |name: &str, x: i32| {
        format!(
            r#"{{ name = "{name}", team = "a", profile = "regular", weapons = ["pistol"], health = 9999, at = [{x}, 0, 0] }},
               {{ name = "{name}s foe", team = "b", at = [{x}, 0, 12], health = 9999, script = [{{ t = 0, shoot_at = "{name}", fire_for = 6 }}] }},"#
        )
    };
    let outcome = play(
        &format!("seconds = 6\n{FLOOR}\nactor = [{}{}]", fight("left", -20), fight("right", 20)),
        &Overrides { tick_hz: Some(60.0), ..Overrides::default() },
    );

    let moves = |name| lines_of(&outcome, name).map(|line| line.bot.as_ref().unwrap().r#move);
    assert!(
        moves("left")
            .zip(moves("right"))
            .filter(|(left, right)| left.distance(*right) > 1.0)
            .count()
            > 120
    );
    let shots = |name: &str| -> Vec<f64> {
        events(&outcome)
            .filter(|(_, event)| matches!(event, Event::Shot { by, .. } if **by == *name))
            .map(|(time, _)| time)
            .collect()
    };
    let (left, right) = (shots("left"), shots("right"));
    assert!(
        left.len() > 8 && left.iter().filter(|time| right.contains(time)).count() < left.len() / 2,
        "{left:?} {right:?}"
    );
}

#[test]
fn an_experts_aim_at_a_still_target_wanders_by_at_least_half_a_degree() {
    let wander = |profile: &str| {
        let scenario = format!(
            r#"seconds = 240
            {FLOOR}
            actor = [
              {{ name = "bot", team = "a", profile = "{profile}", order = "hold", weapons = [], at = [0, 0, 0] }},
              {{ name = "mark", team = "b", at = [0, 0, 25] }},
            ]"#
        );
        let outcome = play(&scenario, &Overrides::default());
        let aims: Vec<_> =
            lines_of(&outcome, "bot").skip(60).map(|line| line.aim.as_dvec3()).collect();
        let mean = aims.iter().sum::<glam::DVec3>().normalize();
        (aims.iter().map(|aim| aim.distance_squared(mean)).sum::<f64>() / aims.len() as f64)
            .sqrt()
            .to_degrees()
    };
    assert!(
        (0.5..0.6).contains(&wander("expert")) && wander("perfect") < 0.01,
        "{}",
        wander("expert")
    );
}

#[test]
fn each_convention_of_axes_gives_the_same_first_intents() {
    let scenario = r#"seconds = 0.5
        level.boxes = [{ min = [-14, -1, -9], max = [20, 0, 30] }, { min = [-3, 0, 6], max = [2, 3, 6.5] }]
        actor = [
          { name = "walker", team = "a", profile = "regular", at = [0, 0, 0], order = { go_to = [-1, 0, 12] } },
          { name = "gunner", team = "a", profile = "veteran", at = [10, 0, -3] },
          { name = "foe", team = "b", at = [15, 0, 25] },
        ]"#;
    let intents = |axes| {
        let outcome = play(scenario, &Overrides { axes: Some(axes), ..Overrides::default() });
        let lines = lines_of(&outcome, "walker").chain(lines_of(&outcome, "gunner"));
        lines.flat_map(|line| [line.aim, line.bot.as_ref().unwrap().r#move]).collect::<Vec<_>>()
    };
    let usual = intents(Axes::Godot);
    assert!(usual[1].length() > 5.0);
    for axes in [Axes::Unity, Axes::Unreal, Axes::Quake] {
        assert!(
            usual.iter().zip(intents(axes)).all(|(usual, other)| usual.abs_diff_eq(other, 1e-3)),
            "{axes}"
        );
    }
}

#[test]
fn a_bot_reacts_as_soon_at_20_hz_as_at_128_and_never_sooner_than_its_profile() {
    let reaction_s = |hz: f32, seed| {
        let mut setup = smallest_game();
        (setup.settings.seed, setup.settings.tick_hz) = (seed, Some(hz));
        setup.declarations.bots[0].profile = "regular".into();
        let mut game = Match::open_blocking(&service(), setup).unwrap();
        let mut ticks = (1..200).map(|number| pb::Tick {
            time_s: (number - 1) as f64 / f64::from(hz),
            ..face_off(number)
        });
        let mut has_reacted = |tick: &pb::Tick| {
            let intents = game.step_blocking(tick.clone()).unwrap();
            status(&intents).withheld_shot() != pb::Reason::Reacting
        };
        let seconds = ticks.find(&mut has_reacted).unwrap().time_s;
        assert!(seconds > 0.399, "{seconds} at {hz}");
        seconds
    };
    let [slow, fast] =
        [20.0, 128.0].map(|hz| (0..40).map(|seed| reaction_s(hz, seed)).sum::<f64>() / 40.0);
    assert!((slow - fast).abs() < 0.012, "{slow} against {fast}");
}

#[test]
fn each_skill_level_beats_the_one_below_and_shoots_alike_at_20_and_128_hz() {
    let [slow, fast] = ["20", "128"].map(|hz| {
        json(&["skill", "--trials", "40", "--hz", hz])["profiles"].as_array().unwrap().clone()
    });
    assert_eq!(slow.len(), 5);
    let hit_rate = |marks: &serde_json::Value| {
        marks["ranges"]
            .as_array()
            .unwrap()
            .iter()
            .map(|range| range["hit_rate"].as_f64().unwrap())
            .sum::<f64>()
            / 3.0
    };
    for (slow, fast) in slow.iter().zip(&fast) {
        assert!((hit_rate(slow) - hit_rate(fast)).abs() <= 0.05, "{slow} against {fast}");
    }
    for marks in &slow[1..] {
        assert!(marks["duels_won"].as_f64().unwrap() >= 0.6, "{marks}");
    }
}
