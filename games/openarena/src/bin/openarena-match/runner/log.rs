//! Scoring a match from the server's own log.

use hindbrain_openarena::{
    cause_name,
    report::{Counts, count},
};
use serde::Serialize;

const WORLD: usize = 1022;
/// What a line that begins `CTF:` says was done to a flag.
const TAKEN: &str = "0:";
const CAPTURED: &str = "1:";
const RETURNED: &str = "2:";

#[derive(Default, Serialize)]
pub struct Score {
    pub kills_by_weapon: Counts,
    pub deaths_by_weapon: Counts,
    pub accidents_by_cause: Counts,
    /// Teammates killed, which with friendly fire off means by spawning or teleporting into them.
    pub team_kills: u64,
    pub pickups: Counts,
    pub flags_taken: u64,
    pub flags_returned: u64,
    #[serde(skip)]
    pub captures: u64,
}

/// Our score, then theirs.
pub fn score(log: &str, is_ours: impl Fn(usize) -> bool) -> [Score; 2] {
    let mut scores: [Score; 2] = Default::default();
    let side = |slot| usize::from(!is_ours(slot));
    for line in log.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            [_, "Kill:", killer, victim, cause, ..] => {
                let cause = cause.trim_end_matches(':').parse().map(cause_name);
                let (Ok(killer), Ok(victim), Ok(cause)) = (killer.parse(), victim.parse(), cause)
                else {
                    continue;
                };
                if killer == WORLD || killer == victim {
                    count(&mut scores[side(victim)].accidents_by_cause, cause);
                } else if side(killer) == side(victim) {
                    scores[side(killer)].team_kills += 1;
                } else {
                    count(&mut scores[side(killer)].kills_by_weapon, cause);
                    count(&mut scores[side(victim)].deaths_by_weapon, cause);
                }
            }
            [_, "Item:", slot, class] => {
                if let Ok(slot) = slot.parse() {
                    count(&mut scores[side(slot)].pickups, class);
                }
            }
            [_, "CTF:", slot, _, deed, ..] => {
                // A flag that goes home by itself has the slot -1.
                let Ok(slot) = slot.parse() else { continue };
                let score = &mut scores[side(slot)];
                score.flags_taken += u64::from(deed == TAKEN);
                score.captures += u64::from(deed == CAPTURED);
                score.flags_returned += u64::from(deed == RETURNED);
            }
            _ => {}
        }
    }
    scores
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_bringing_a_flag_home_is_a_capture() {
        let log = "  0:05 CTF: 0 2 0: A got the BLUE flag!
              0:06 CTF: 2 1 0: C got the RED flag!
              0:07 CTF: 1 1 3: B fragged RED's flag carrier!
              0:08 CTF: 1 1 2: B returned the RED flag!
              0:09 CTF: 0 2 1: A captured the BLUE flag!
              0:50 CTF: -1 1 2: The RED flag has returned!";
        let deeds = score(log, |slot| slot < 2)
            .map(|side| (side.flags_taken, side.flags_returned, side.captures));
        assert_eq!(deeds, [(1, 1, 1), (1, 0, 0)]);
    }

    #[test]
    fn only_killing_an_enemy_is_a_kill() {
        let log = "  0:05 Kill: 0 2 7: A killed C by MOD_ROCKET_SPLASH
              0:06 Kill: 0 1 18: A killed B by MOD_TELEFRAG
              0:07 Kill: 1022 3 16: <world> killed D by MOD_LAVA
              0:08 Kill: 0 0 7: A killed A by MOD_ROCKET_SPLASH
              0:09 say: C: Kill: 2 0 10: C killed A by MOD_RAILGUN
            100:10 Item: 3 weapon_railgun";
        let [ours, theirs] = score(log, |slot| slot < 2);
        let one = |key: &str| Counts::from([(key.to_owned(), 1)]);
        assert_eq!((ours.kills_by_weapon, ours.team_kills), (one("rocket"), 1));
        assert_eq!(
            (ours.accidents_by_cause, theirs.accidents_by_cause),
            (one("rocket"), one("lava"))
        );
        assert_eq!(
            (theirs.kills_by_weapon, theirs.pickups),
            (Counts::new(), one("weapon_railgun"))
        );
    }
}
