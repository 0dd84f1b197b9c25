//! The weights that shape play, as a profile's data.

use std::fs;

use hindbrain_arena::{Deathmatch, Rules, Settings, Stage, built_in_level};
use hindbrain_model::{KeyedRandom, Tuning};
use hindbrain_scenario::Overrides;
use hindbrain_sdk::{Embedding, Match, pb};
use tempfile::TempDir;

use crate::support::{hindbrain, lines_of, play};

#[test]
fn the_protocol_gives_each_setting_its_range_and_built_in_value() {
    let text = include_str!("../../proto/hindbrain/v1/profile.proto").replace("\n  // ", " ");
    for (name, value, range) in Tuning::SETTINGS {
        let (low, high) = (range.start(), range.end());
        let ending = format!("From {low} to {high}; built in: {value}.\n  optional float {name} =");
        assert!(text.contains(&ending) && range.contains(value), "{ending}");
    }
}

#[test]
fn a_weight_in_a_profile_changes_the_choice_that_it_names() {
    let first_target = |tuning: &str| {
        let scenario = format!(
            r#"seconds = 0.2
            level.boxes = [{{ min = [-20, -1, -20], max = [20, 0, 30] }}]
            actor = [
              {{ name = "guard", team = "a", profile = "perfect", at = [0, 0, 0], tuning = {{ tuning = {{ {tuning} }} }} }},
              {{ name = "near", team = "b", at = [5, 0, 5] }},
              {{ name = "ahead", team = "b", at = [0, 0, 25] }},
            ]"#
        );
        let outcome = play(&scenario, &Overrides::default());
        let line = lines_of(&outcome, "guard").next().unwrap();
        line.bot.as_ref().unwrap().target.as_ref().unwrap().to_string()
    };
    assert_eq!([first_target(""), first_target("target_distance_m = 1000")], ["near", "ahead"]);
}

#[test]
fn a_weight_that_is_misspelt_out_of_range_or_inverted_is_named() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("keen.toml");
    for (line, cause) in [
        ("item_loyaly = 2", "item_loyaly"),
        ("item_unknown = 2", "tuning: item_unknown is 2, and must be from 0 to 1"),
        (
            "sights_raise_m = 5",
            "sights_lower_m is 7, and must not be over sights_raise_m, which is 5",
        ),
        ("step_min_s = 2", "step_min_s is 2, and must not be over step_max_s"),
        ("cover_duck_min_s = 2", "cover_duck_min_s is 2, and must not be over cover_duck_max_s"),
        (
            "cover_stand_max_s = 0",
            "cover_stand_min_s is 0.8, and must not be over cover_stand_max_s",
        ),
    ] {
        fs::write(&path, format!("[tuning]\n{line}\n")).unwrap();
        let said = hindbrain(&["demo", "--profile", path.to_str().unwrap()]).stderr;
        assert!(
            String::from_utf8_lossy(&said).contains(cause),
            "{}",
            String::from_utf8_lossy(&said)
        );
    }
}

#[test]
fn no_mind_fails_whichever_end_of_its_range_each_setting_is_at() {
    let (level, embedding) = (built_in_level(), Embedding::default());
    for seed in 0..12 {
        let rolls_low =
            |name: &str| seed == 0 || seed != 1 && KeyedRandom::new(seed).named(name).unit() < 0.5;
        let setting = |(name, _, range): &(&str, f32, std::ops::RangeInclusive<f32>)| {
            // An inverted pair is refused.
            let mut pairs = Tuning::default().pairs().into_iter();
            let is_low = rolls_low(name)
                && pairs.all(|[(lower, _), (upper, _)]| upper != *name || rolls_low(lower));
            format!("tuning.{name} = {:?}\n", if is_low { range.start() } else { range.end() })
        };
        let text: String = Tuning::SETTINGS.iter().map(setting).collect();
        let profile = pb::Profile { name: "odd".into(), ..toml::from_str(&text).unwrap() };
        let rules = Rules {
            bots: 8,
            profiles: vec![profile.name.clone()],
            custom_profiles: vec![profile],
            spawns: level.spawns.clone(),
            ..Rules::default()
        };
        let settings = Settings { seed, ..Settings::default() };
        let mut game = Deathmatch::new(Stage::new(&level).unwrap(), settings, rules).unwrap();
        let mut bots = Match::open_embedded(&embedding, game.setup(true)).unwrap();
        for _ in 0..300 {
            game.take_declarations().into_iter().for_each(|changes| bots.declare(changes));
            let intents = bots.step_blocking(game.tick()).unwrap();
            let failure = intents.notices.iter().find(|it| it.kind() == pb::NoticeKind::MindReset);
            assert_eq!(failure, None, "seed {seed}");
            game.accept(intents);
            game.advance();
        }
    }
}

#[cfg(unix)]
#[test]
fn tune_finds_the_best_of_a_commands_score_and_goes_on_from_where_it_stopped() {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("fitted.toml");
    let tune = |generations: &str| {
        let score = "/^rumour_s/ { print -($3 - 20) ^ 2 }";
        let output = hindbrain(&[
            "tune",
            "--json",
            "--out",
            out.to_str().unwrap(),
            "--settings",
            "rumour_s,wary_*",
            "--population",
            "8",
            "--held-out",
            "2",
            "--generations",
            generations,
            "--",
            "awk",
            score,
            "{profile}",
        ]);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()
    };
    tune("10");
    let report = tune("15");
    assert!(report["matches_played"].as_u64().unwrap() <= 5 * 8 + 2, "{report}");
    assert!(report["before"] == -144.0 && report["after"].as_f64().unwrap() > -1.0, "{report}");
    let fitted = hindbrain_scenario::read_profile(&out).unwrap().tuning.unwrap();
    assert!((fitted.rumour_s.unwrap() - 20.0).abs() < 1.0);
}

#[test]
fn tune_plays_the_arena_and_overwrites_no_profile_of_the_users() {
    let folder = TempDir::new().unwrap();
    let [mine, out] = ["mine.toml", "out.toml"].map(|name| folder.path().join(name));
    fs::write(&mine, "base = 'veteran'\nstrafe = 0.5").unwrap();
    let tune = |out: &std::path::Path, rest: &[&str]| {
        let usual = [
            "tune",
            "--generations",
            "1",
            "--population",
            "4",
            "--held-out",
            "2",
            "--seconds",
            "5",
        ];
        hindbrain(&[&usual[..], &["--out", out.to_str().unwrap()], rest].concat())
    };
    assert!(tune(&out, &["--profile", mine.to_str().unwrap()]).status.success());
    let fitted = hindbrain_scenario::read_profile(&out).unwrap();
    assert_eq!((&*fitted.name, &*fitted.base, fitted.strafe), ("out", "veteran", Some(0.5)));
    for (out, rest, cause) in [
        (&mine, &[][..], "is there already"),
        (&out, &[], "another profile"),
        (&out, &["--settings", "aim_noise_deg"], "no tuning setting"),
    ] {
        let said = String::from_utf8(tune(out, rest).stderr).unwrap();
        assert!(said.contains(cause), "{said}");
    }
}
