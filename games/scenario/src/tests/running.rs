//! Scripts, the trace, and what the service is told.

use hindbrain_level::Axes;
use serde_json::{Value, json};

use super::*;

const SCRIPTED: &str = r#"
[[item]]
at = [-8, 0.5, 0]
health = 25

[[door]]
min = [-3, 0, -5]
max = [-2.5, 3, 5]
open = [[1, 5]]

[[actor]]
name = "walker"
team = "blue"
at = [0, 0, 0]
health = 50
respawn = { after_s = 0.5, at = [20, 0, 20] }
script = [
  { t = 0, walk_to = [-8, 0, 0] },
  { t = 3.5, teleport_to = [9, 0, 9], look_at = "gunner" },
  { t = 4, die = true },
]

[[actor]]
name = "gunner"
team = "red"
at = [9, 0, -9]
weapons = ["pistol"]
joins_at = 2
script = [{ t = 3, shoot_at = "walker", fire_for = 0.7 }, { t = 4.5, leave = true }]

[[expect]]
actor = "walker"
during = [0.7, 1]
always = { distance = { to = [-2.1, 0, 0], at_most = 0.01 } }

[[expect]]
actor = "walker"
during = [0, 3.4]
at_end = { distance = { to = [-8, 0, 0], at_most = 0.02 }, moving = false }
travelled = { at_most = 8.02 }
count = { event = "pickup", by = "walker" }

[[expect]]
actor = "walker"
during = [3.5, 5]
sequence = [{ facing = { to = "gunner" }, health = { at_most = 35 } }, { alive = false }]
at_end = { distance = { to = [20, 0, 20], at_most = 0 }, health = { at_least = 50, at_most = 50 } }

[[expect]]
actor = "gunner"
sequence = [{ alive = false }, { alive = true }, { alive = false }]
hit_rate = { at_least = 1 }
count = { event = "shot", at_least = 3, at_most = 3 }
"#;

#[test]
fn scripts_play_the_same_at_any_tick_rate_and_in_any_convention() {
    let scenario = parse(&format!("{FLOOR}{SCRIPTED}")).unwrap();
    let runs =
        [(10.0, Axes::Godot), (20.0, Axes::Unity), (60.0, Axes::Unreal), (128.0, Axes::Quake)];
    for (hz, axes) in runs {
        let overrides = Overrides { tick_hz: Some(hz), axes: Some(axes), ..Default::default() };
        assert_passes(&play(&scenario, overrides).0);
    }
}

#[test]
fn the_trace_is_json_lines_from_time_zero() {
    let outcome = outcome(
        "[[actor]]\nname = 'guard'\nteam = 'red'\nat = [0, 0, 0]\nprofile = 'regular'\nhealth = 8\n\
         [[actor]]\nname = 'player'\nteam = 'blue'\nat = [0, 0, 9]\n\
         script = [{ t = 0.01, shoot_at = [0, 1.32, 0] }]",
    );
    let mut bytes = Vec::new();
    outcome.write_trace(&mut bytes).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();

    assert!(text.starts_with(
        r#"{"t":0.0,"actor":"guard","at":[0.0,0.0,0.0],"aim":[0.0,0.0,1.0],"health":8.0,"state":"idle","target":null,"reason":"spawned","move":[0.0,0.0,0.0],"trigger":false,"withheld":null,"#
    ));
    assert_eq!((&lines[1]["actor"], lines[1].get("state")), (&json!("player"), None));
    let [shot, hit, death] = &lines[4..7] else { panic!() };
    assert_eq!((&shot["t"], &shot["event"]), (&json!(0.05), &json!("shot")));
    assert!((shot["impact"][2].as_f64().unwrap() - 0.4).abs() < 0.001, "{shot}");
    assert_eq!((&hit["on"], &hit["damage"]), (&json!("guard"), &json!(8.0)));
    let expected = json!({"t": 0.05, "event": "death", "by": "player", "on": "guard", "weapon": "laser_rifle"});
    assert_eq!(*death, expected);
    assert_eq!(lines.iter().filter(|line| line["actor"] == "guard").count(), 2);
    assert_eq!(lines.iter().filter(|line| line["actor"] == "player").count(), 101);
    assert!(lines.iter().any(|line| line["event"] == "notice" && line["kind"] == "link_failed"));
}

#[test]
fn a_bot_that_joins_changes_and_leaves_is_declared_each_time() {
    let text = "[[actor]]\nname = 'late'\nteam = 'red'\nat = [0, 0, 0]\nprofile = 'novice'\n\
        joins_at = 1\nleash = 7\nscript = [{ t = 2, order = 'hold' }, \
        { t = 3, profile = 'expert' }, { t = 4, leave = true }]";
    let (_, declared) = play(&parse(&format!("{FLOOR}{text}")).unwrap(), Overrides::default());
    let [(_, opening), (1.0, joined), (2.0, ordered), (3.0, changed), (4.0, left)] = &declared[..]
    else {
        panic!("{declared:?}")
    };
    assert_eq!((opening.bots.len(), &*joined.bots[0].profile), (0, "novice"));
    let hold = Some(pb::order::Task::Hold(pb::Hold {}));
    assert_eq!((&ordered.orders[0].task, ordered.orders[0].leash), (&hold, Some(7.0)));
    assert_eq!((&*changed.bots[0].profile, &left.removed_bots[..]), ("expert", &[1][..]));
}

#[test]
fn a_refusal_blames_the_file_and_a_lost_connection_blames_the_service() {
    let scenario = parse(FLOOR).unwrap();
    let fail = |cause| scenario.play::<StandIn>(&Overrides::default(), |_| Err(cause)).unwrap_err();
    let refused = fail(hindbrain_sdk::Error::NotOpened("unknown profile".to_owned()));
    assert_eq!(refused, Error::invalid(Path::new("test.toml"), "unknown profile"));
    assert!(matches!(fail(hindbrain_sdk::Error::Closed(String::new())), Error::Service { .. }));
}
