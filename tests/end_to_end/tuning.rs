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
