//! What files are accepted, and what is said of those that are not.

use std::fs;

use super::*;

const ACTOR: &str = "[[actor]]; name = 'a'; team = 'red'; at = [0, 0, 0]";

/// Lines after the floor, where `@` is an actor of four lines; the faulty one of them; the cause.
const REFUSED: &str = r#"
rampz = [] => 1 => unknown field `rampz`
glass = [; { min = [0, 0, 0], max = [1, 1, 1] },; { min = [0, 2, 0], max = [1, 1, 1] },; ] => 3 => inverted: along y
ramps = [{ from = [0, 0, 0], to = [0, 3, 0], width = 1 }] => 1 => no length
file = 'absent.obj' => 1 => absent.obj
[[door]]; min = [1, 0, 0]; max = [0, 1, 1] => 1 => inverted: along x
[[smoke]]; at = [0, 0, 0]; radius = 1; during = [4, 2] => 4 => ends before it starts
[[link]]; kind = 'pad'; to = [0, 0, 0] => 1 => a pad takes
[[item]]; at = [0, 0, 0] => 1 => an item gives one of
[[profile]]; name = 'x'; reaction_s = nan => 3 => nan is not finite
[[profile]]; name = 'x'; reacton_s = 1 => 3 => unknown field `reacton_s`
[[profile]]; base = 'expert' => 1 => needs a name
@; look_at = [0, 0, 0, 0] => 5 => has 4 numbers
@; look_at = [0, -inf, 0] => 5 => not finite
@; radius = -1 => 5 => radius must be from 0.05 to 10, not -1
@; weapons = ['bazooka'] => 5 => `bazooka`, expected one of `laser_rifle`
@; ammo = { pistol = 3 } => 5 => pistol has ammo but is not in `weapons`
@; @ => 6 => two actors named "a"
@; order = 'roam' => 2 => `order`, which is for bots
@; profile = 'regular'; order = { follow = 'b' } => 6 => no actor is named "b"
@; profile = 'regular'; order = 'dance' => 6 => `dance`
@; profile = 'regular'; engagement = 'polite' => 6 => use hold_fire, return_fire
@; profile = 'absent.toml' => 5 => absent.toml: cannot read it
@; profile = 'regular'; script = [{ t = 1, walk_to = [1, 0, 0] }] => 6 => without a profile
@; script = [; { t = 1, die = true },; { t = 0, shoot_at = 'b' },; ] => 7 => no actor is named "b"
@; script = [{ t = 1, walk_to = [1, 0, 0], speed = 9 }] => 5 => above the actor's `run_speed`
@; [[relation]]; teams = ['red', 'green']; relation = 'ally' => 6 => team "green"
@; [[expect]]; actor = 'a' => 5 => expects nothing
@; [[expect]]; actor = 'b'; always = { alive = true } => 6 => no actor is named "b"
@; [[expect]]; always = { alive = true } => 6 => which `actor`
@; [[expect]]; actor = 'a'; never = { state = 'idle' } => 7 => has no profile
@; [[expect]]; actor = 'a'; never = { state = 'idel' } => 7 => unknown state "idel"
@; [[expect]]; actor = 'a'; never = {} => 7 => no condition
@; [[expect]]; actor = 'a'; travelled = { at_least = 2, at_most = 1 } => 7 => is above
@; [[expect]]; count = { event = 'shot', on = 'a', at_most = 0 } => 6 => has no `on`
@; [[expect]]; during = [6, 7]; count = { event = 'shot' } => 6 => after the scenario ends
"#;

fn readme_example() -> &'static str {
    let after_fence = include_str!("../../README.md").split("```toml\n").nth(1).unwrap();
    after_fence.split("```").next().unwrap()
}

#[test]
fn an_invalid_file_is_refused_with_its_name_line_and_cause() {
    for case in REFUSED.trim().lines() {
        let [text, line, cause] = case.split(" => ").collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let text = format!("{FLOOR}{}", text.replace('@', ACTOR).replace("; ", "\n"));
        let message = parse(&text).expect_err(case).to_string();
        let place = format!("test.toml, line {}: ", line.parse::<usize>().unwrap() + 3);
        assert!(message.starts_with(&place) && message.contains(cause), "{case}\n{message}");
    }
}

#[test]
fn a_file_saved_on_windows_or_with_tabs_plays_like_a_clean_one() {
    let clean = readme_example();
    let untidy = format!("\u{feff}{}", clean.replace('\n', "\r\n").replace(" = ", "\t=\t"));
    let trace = |text: &str| play(&parse(text).unwrap(), Overrides::default()).0.trace;
    assert_eq!(trace(&untidy), trace(clean));
    assert_eq!(trace(&clean.replace("seconds = 20", "seconds = 20.0")), trace(clean));
}

#[test]
fn no_cut_or_changed_file_causes_a_panic_or_an_error_without_a_line() {
    let example = readme_example();
    for at in 0..example.len() {
        let (before, after) = example.split_at(at);
        for text in [before.to_owned(), format!("{before}-{after}"), format!("{before}9e9{after}")]
        {
            if let Err(error) = parse(&text) {
                assert!(matches!(error, Error::Invalid { line: Some(_), .. }), "{error}");
            }
        }
    }
}

#[test]
fn level_and_profile_files_are_found_beside_the_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write(
        "floor.obj",
        "v -900 -900 200\nv 900 -900 200\nv 900 900 200\nv -900 900 200\nf 1 2 3 4\n",
    );
    write("Sniper.TOML", "\u{feff}base = 'expert'\r\nsight_range_m = 200\r\n");
    let text = "seconds = 0.9; [level]; file = 'floor.obj'; axes = 'unreal'; scale = 0.01; \
        [[actor]]; name = 'a'; team = 'red'; at = [0, 3, 0]; profile = 'Sniper.TOML'; \
        reaction_s = 1; tuning = { strafe = 0 }; \
        [[expect]]; actor = 'a'; at_end.distance = { to = [0, 2, 0], at_most = 0.01 }";
    write("duel.toml", &text.replace("; ", "\n"));

    let scenario = Scenario::read(&folder.path().join("duel.toml")).unwrap();
    let (outcome, declared) = play(&scenario, Overrides::default());
    assert_passes(&outcome);
    let pb::Declarations { profiles, bots, .. } = &declared[0].1;
    let [file, tuned] = &profiles[..] else { panic!("{profiles:?}") };
    assert_eq!((&*file.name, &*file.base, file.sight_range_m), ("Sniper", "expert", Some(200.0)));
    assert_eq!((&*tuned.base, tuned.reaction_s, tuned.strafe), ("Sniper", Some(1.0), Some(0.0)));
    assert_eq!(bots[0].profile, tuned.name);
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 30).unwrap();
    assert!(Scenario::read(file.path()).unwrap_err().to_string().contains("limit of 4 MiB"));
}
