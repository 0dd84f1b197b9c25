//! What the `match` command asks of the module, and what it gets back.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};

/// The environment variable that names a JSON file with a [`Plan`].
pub const PLAN_VARIABLE: &str = "HINDBRAIN_OPENARENA_PLAN";
/// Printed on the console once the level is baked and the players are in.
pub const KICK_OFF: &str = "the match begins";

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    pub seed: u32,
    pub seconds: f64,
    pub profile: String,
    pub their_skill: u8,
    pub per_side: usize,
    pub cheat: Option<Cheat>,
    pub trace: Option<PathBuf>,
    /// Links for one bot to try, in place of a match.
    pub links: Vec<Link>,
    /// Where to write an [`Outcome`].
    pub outcome: PathBuf,
}

/// One unfair advantage for our bots, to show that the referee catches it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Cheat {
    /// They see through walls
    Wallhack,
    /// They see behind themselves
    AllRound,
    /// They have no reaction time
    Instant,
    /// They turn at any speed
    Snap,
}

impl Plan {
    pub fn has_our_slots_first(&self) -> bool {
        self.seed % 2 == 1
    }

    /// Lower slots move and fire first in each frame, which wins fights. So
    /// the teams take slots in the order ABBA, and the seed says which is A.
    pub fn is_ours(&self, slot: usize) -> bool {
        matches!(slot % 4, 0 | 3) == self.has_our_slots_first()
    }

    /// Our team, then theirs. Any four seeds in a row pair each colour with each slot order.
    pub fn teams(&self) -> [&'static str; 2] {
        if self.seed % 4 < 2 { ["red", "blue"] } else { ["blue", "red"] }
    }
}

/// As `hindbrain level inspect --links` lists it, in the game's units.
#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    pub id: u32,
    pub kind: String,
    pub from: [f32; 3],
    pub to: [f32; 3],
    pub seconds: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Trial {
    #[serde(flatten)]
    pub link: Link,
    pub ended: [f32; 3],
    pub completed: bool,
}

pub type Outcome = Result<Measured, String>;
pub type Counts = BTreeMap<String, u64>;
pub type Shares = BTreeMap<String, f64>;
/// In metres with Y up.
pub type Place = [f64; 3];

#[derive(Default, Serialize, Deserialize)]
pub struct Measured {
    pub frames: u64,
    /// The module's time on the game's thread.
    pub module_cpu_s: f64,
    pub other_threads_cpu_s: f64,
    pub stock_bots_cpu_s: f64,
    pub ours: Gunplay,
    pub theirs: Gunplay,
    pub conduct: Conduct,
    pub fairness: Fairness,
    pub trials: Vec<Trial>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Gunplay {
    pub shots: Counts,
    /// Shots that hurt an enemy.
    pub hits: Counts,
    pub damage_dealt: u64,
    pub damage_taken: u64,
    /// From the map and their own weapons.
    pub accidental_damage: u64,
}

/// How our bots spent their lives.
#[derive(Default, Serialize, Deserialize)]
pub struct Conduct {
    pub stuck_fraction: f64,
    pub state_share: Shares,
    pub weapon_share: Shares,
    /// Why shots were withheld, as shares of the time with a target.
    pub withheld_share: Shares,
    pub stuck_places: Vec<Incident>,
    pub accident_places: Vec<Incident>,
    pub notices: Vec<Incident>,
}

#[derive(Serialize, Deserialize)]
pub struct Incident {
    pub t: f64,
    pub name: String,
    pub what: String,
    pub place: Option<Place>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Fairness {
    pub human_limits: HumanLimits,
    pub violations: u64,
    pub violations_by_rule: Counts,
    pub violation_places: Vec<Violation>,
}

#[derive(Serialize, Deserialize)]
pub struct Violation {
    pub rule: String,
    #[serde(flatten)]
    pub incident: Incident,
}

/// Each that is optional is absent if the match gave no example.
#[derive(Default, Serialize, Deserialize)]
pub struct HumanLimits {
    pub fastest_turn_deg_s: Option<f64>,
    pub shortest_reaction_ms: Option<i32>,
    pub widest_sighting_deg: Option<f64>,
    pub percepts_checked: u64,
    /// How often a bot came to see an enemy, and how often of those with no line to it.
    pub targets: u64,
    pub targets_without_line: u64,
    pub without_line_places: Vec<Incident>,
    /// How often a shooter was still tracked by ear after it had respawned or teleported.
    pub targets_from_past_life: u64,
    pub aim_error_rms_deg: Option<f64>,
    /// Sudden turns by an enemy under aim, and those that the view went with too soon.
    pub swerves: u64,
    pub swerves_followed: u64,
    /// Moves by a hidden enemy that the view began on, and those that it went with.
    pub hidden_moves: u64,
    pub hidden_moves_followed: u64,
}

pub fn count(counts: &mut Counts, key: &str) {
    match counts.get_mut(key) {
        Some(count) => *count += 1,
        None => drop(counts.insert(key.to_owned(), 1)),
    }
}

/// To four decimal places.
pub fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_team_moves_first_in_half_of_the_duels() {
        for seed in [1, 2] {
            let plan = Plan { seed, per_side: 4, ..Plan::default() };
            let (ours, theirs): (Vec<_>, Vec<_>) = (0..8).partition(|&slot| plan.is_ours(slot));
            let led = ours.iter().flat_map(|our| theirs.iter().filter(move |&their| our < their));
            assert_eq!((ours.len(), led.count(), plan.is_ours(0)), (4, 8, seed == 1));
        }
    }
}
