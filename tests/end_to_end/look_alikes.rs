//! Characters that cannot be seen, or pass for others, in the text files that users write.

use std::fs;

use tempfile::TempDir;

use crate::support::{hindbrain, json};

const SCENARIO: &str = r#"seconds = 1
level.boxes = [{ min = [-5, -1, -5], max = [5, 0, 5] }]
actor = [{ name = "guard", team = "red", at = [0, 0, 0], weapons = ["pistol"] }]
"#;
const FLOOR: &str = "v 0 0 0\nv 20 0 0\nv 20 0 20\nv 0 0 20\nv 0 0 30\nf 1 2 3 4\n";

/// What a command objects to, when the file is its last argument.
fn fault(command: &[&str], name: &str, text: &str) -> Option<String> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    let output = hindbrain(&[command, &[path.to_str().unwrap()]].concat());
    (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
}

fn assert_named(command: &[&str], name: &str, text: &str, words: &[&str]) {
    let said = fault(command, name, text).unwrap_or_default();
    assert!(
        said.contains(name) && words.iter().all(|word| said.contains(word)),
        "{text:?}: {said}"
    );
}

#[test]
fn every_kind_of_toml_file_names_the_character_its_line_and_the_fix() {
    for command in [&["scenario"][..], &["demo", "--profile"], &["serve", "--check", "--config"]] {
        for (line, words) in [
            ("a\u{a0}= 1", ["column 2", "non-breaking space (U+00A0)", "ordinary space"]),
            ("\u{a0}\u{a0}", ["column 1", "non-breaking space", "ordinary space"]),
            ("a = 1\u{200b}", ["column 6", "zero-width space (U+200B)", "delete it"]),
            ("\u{feff}a = 1", ["column 1", "byte-order mark", "delete it"]),
            ("a = “b”", ["column 5", "smart quote (U+201C)", "plain \""]),
            ("a = \"b”", ["column 7", "smart quote (U+201D)", "plain \""]),
            ("a = ['b’, 'é']", ["column 8", "smart quote (U+2019)", "plain '"]),
            ("a = \u{2212}1", ["column 5", "minus sign", "plain -"]),
            ("a \u{ff1d} 1", ["column 3", "full-width", "plain ="]),
            ("s\u{435}ed = 1", ["column 2", "U+0435", "ASCII"]),
        ] {
            let text = format!("\u{feff}# “fine”\u{a0}here\r\n{line}\r\n");
            assert_named(command, "pasted.toml", &text, &[&words[..], &["line 2"]].concat());
        }
    }
}

#[test]
fn a_look_alike_within_a_value_is_named() {
    for (from, to, name) in [
        ("red", "red\u{a0}", "non-breaking space"),
        ("red", "r\u{200b}ed", "zero-width space"),
        ("pistol", "laser\u{2011}rifle", "dash (U+2011)"),
    ] {
        assert_named(&["scenario"], "a.toml", &SCENARIO.replace(from, to), &["line 3", name]);
    }
    let settings = "\nlisten = '127.0.0.1\u{ff1a}7420'";
    assert_named(&["serve", "--check", "--config"], "a.toml", settings, &["line 2", "plain :"]);
}

#[test]
fn prose_and_names_in_any_language_are_left_alone() {
    let prose = "description = \"“Quoted” – 5\u{a0}m\u{200b}\u{a0}\" # \u{200b}\n";
    for team in ["équipe\u{a0}rouge", "l’équipe", "قرمز\u{200c}ها"] {
        let text = format!("{prose}{}", SCENARIO.replace("red", team));
        assert_eq!(fault(&["scenario"], "a.toml", &text), None);
    }
    let said = fault(&["scenario"], "a.toml", "description = \"a “b” c\" d").unwrap();
    assert!(!said.contains("smart quote"), "{said}");
}

#[test]
fn a_team_spelt_two_ways_is_not_taken_for_two_teams() {
    let with = |team: &str| {
        let mate = format!("actor = [{{ name = 'mate', team = '{team}', at = [2, 0, 0] }}, ");
        SCENARIO.replace("actor = [", &mate)
    };
    for team in ["RED", "red.", "red ", "ｒｅｄ"] {
        assert_named(&["scenario"], "a.toml", &with(team), &["line 3", team, "spell them alike"]);
    }
    for team in ["red", "red2"] {
        assert_eq!(fault(&["scenario"], "a.toml", &with(team)), None);
    }
}

#[test]
fn an_empty_profile_file_leaves_every_setting_out() {
    assert_eq!(fault(&["demo", "--seconds", "0", "--profile"], "ace.toml", ""), None);
}

#[test]
fn an_obj_statement_is_never_skipped_for_how_it_was_typed() {
    for (to, cause) in [
        ("\u{feff}v 20 0 0", "byte-order mark"),
        ("v\u{200b} 20 0 0", "zero-width space"),
        ("V 20 0 0", "lower case"),
        ("v \u{2212}20 0 0", "minus sign"),
    ] {
        let text = FLOOR.replace("v 20 0 0", to);
        assert_named(&["level", "inspect"], "a.obj", &text, &["line 2", cause]);
    }
}

#[test]
fn a_non_breaking_space_parts_the_corners_of_a_face() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.obj");
    fs::write(&path, FLOOR.replace("1 2 3 4", "1/1 2/1 3/1\u{a0}4/1")).unwrap();
    assert_eq!(json(&["level", "inspect", path.to_str().unwrap()])["triangles"], 2);
}
