//! Each kind of check passes when it should, and fails when it should.

use super::*;

/// The guard runs its errand. The player hits the dummy once, misses once, and dies.
const CAST: &str = r#"
[[actor]]
name = "guard"
team = "red"
profile = "regular"
at = [0, 0, 0]

[[actor]]
name = "player"
team = "blue"
at = [0, 0, -10]
script = [{ t = 1, shoot_at = "dummy" }, { t = 2, shoot_at = [0, 9, -30] }, { t = 3, die = true }]

[[actor]]
name = "dummy"
team = "blue"
at = [9, 0, -10]
"#;

const MET: &str = r#"
guard: sometime = { state = "pursue", reason = "saw_enemy", target = "player", moving = true }
guard: always = { state = ["idle", "pursue", "search"], withheld = false, trigger = false }
guard: never = { state = "idle", target = true }
guard: never = { not = { inside = { min = [-1, 0, -1], max = [7, 1, 1] } } }
guard: at_end = { distance = { to = [3, 0, 0], at_most = 0.5 }, moving = false, airborne = false }
guard: always = { distance = { to = "dummy", at_least = 10 }, weapon = "laser_rifle" }
guard: sometime = { speed = { at_least = 6 } }
guard: during = [0.5, 0.9]; always = { facing = { to = "player" }, state = "idle" }
guard: during = [1.01, 1.02]; always = { state = "pursue" }
guard: sequence = ["idle", "search", { state = "idle", reason = "search_timed_out" }]
guard: travelled = { at_least = 8, at_most = 9 }
guard: during = [3.5, 5]; travelled = { at_most = 0 }
guard: target_switches = { at_least = 1, at_most = 1 }
guard: route = { through = [[2, 0, 0], [6, 0, 0]] }
player: hit_rate = { at_least = 0.5, at_most = 0.5 }
player: sequence = [{ alive = true }, { alive = false }]
player: always = { health = { at_least = 100 } }
dummy: at_end = { health = { at_most = 92 } }
: count = { event = "shot", by = "player", weapon = "laser_rifle", at_least = 2, at_most = 2 }
: count = { event = "hit", on = "dummy", damage = { at_least = 8 } }
: count = { event = "death", by = false, on = "player" }
: count = { event = "notice", kind = "link_failed", on = "guard" }
: during = [2.05, 5]; count = { event = "shot", at_most = 0 }
"#;

/// Each with a part of what its failure must say.
const UNMET: &str = r#"
guard: sometime = { state = "pursue", target = "dummy" } => never so
guard: always = { state = "idle" } => at 1.00 s guard was at [0.00, 0.00, 0.00]
guard: never = { target = true } => pursue (saw_enemy), target player
guard: during = [0, 2.5]; at_end = { state = "idle" } => at 2.50 s
guard: sometime = { facing = { to = [0, 0, 9] }, moving = true } => never so
guard: sometime = { distance = { to = "dummy", at_most = 10 } } => never so
guard: sometime = { ignored_sound = true } => never so
guard: sequence = ["search", "pursue"] => part 2 never came after part 1 at 2.00 s
guard: travelled = { at_most = 1 } => it travelled 8.
guard: target_switches = { at_most = 0 } => was 1
guard: route = { through = [[20, 0, 0]] } => turned back
guard: during = [0, 2]; route = { through = [[20, 0, 0]] } => no nearer
guard: hit_rate = { at_most = 1 } => fired no shot
player: hit_rate = { at_least = 1 } => 1 of its 2 shots hit
player: always = { alive = true } => at 3.00 s player was not alive
player: during = [4, 5]; never = { moving = true } => not alive in that time
player: at_end = { moving = false } => not alive
: count = { event = "shot", by = "guard" } => there were none
: count = { event = "shot", at_most = 1 } => there were 2, from 1.00 s to 2.00 s
: count = { event = "shot", charge = { at_least = 0.9 } } => there were none
: count = { event = "death", by = true } => there were none
"#;

/// Judges `actor: key = value; key = value`.
fn judge(entry: &str) -> Outcome {
    let (actor, keys) = entry.split_once(": ").unwrap();
    let actor = if actor.is_empty() { String::new() } else { format!("actor = {actor:?}") };
    outcome(&format!("{CAST}[[expect]]\n{actor}\n{}", keys.replace("; ", "\n")))
}

#[test]
fn an_expectation_that_is_met_passes() {
    MET.trim().lines().for_each(|entry| assert_passes(&judge(entry)));
}

#[test]
fn an_expectation_that_is_not_met_says_what_was_found() {
    for (entry, said) in UNMET.trim().lines().map(|line| line.split_once(" => ").unwrap()) {
        let failures = judge(entry).failures;
        assert!(failures.len() == 1 && failures[0].found.contains(said), "{entry}: {failures:#?}");
    }
}

#[test]
fn a_failure_shows_the_transitions_and_reasons() {
    let entry =
        r#"guard: sometime = { state = "engage" }; during = [1, 4]; because = "it is armed""#;
    let expected = r#"test.toml, line 23: expected of guard sometime = { state = "engage" } from 1 s to 4 s
  because it is armed
  but that was never so
      0.00 s  guard at [0.00, 0.00, 0.00]: idle (spawned)
      1.00 s  guard at [0.00, 0.00, 0.00]: pursue (saw_enemy), target player
      2.00 s  guard at [5.55, 0.00, 0.00]: search (lost_sight), target dummy
      3.00 s  guard at [3.56, 0.00, 0.00]: idle (search_timed_out)
      3.00 s  player died
      4.00 s  notice: the pad is dead"#;
    assert_eq!(judge(entry).failures[0].to_string(), expected);
}
