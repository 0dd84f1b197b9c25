//! Playing many matches and adding them up.

use std::{
    collections::BTreeSet,
    fmt::Write,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use anyhow::{Result, anyhow, bail, ensure};
use hindbrain_openarena::report::rounded;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    install::Install,
    options::{Mode, Options},
    play,
};

/// The keys that say which match a report is of, and so cannot be added up.
#[rustfmt::skip]
const LABELS: [&str; 11] = [
    "map", "mode", "seed", "minutes", "profile", "their_skill", "per_side", "realtime", "our_team",
    "our_slots_first", "cheat",
];
const INCIDENTS: [&str; 4] = ["stuck_places", "accident_places", "notices", "violation_places"];

pub struct League {
    mode: Mode,
    maps: Vec<String>,
    reports: Vec<Value>,
    pub failures: Vec<Failure>,
}

/// A match that could not be played to its end.
#[derive(Serialize)]
pub struct Failure {
    pub map: String,
    pub seed: u32,
    pub cause: String,
}

pub fn play(
    install: &Install,
    maps: &[String],
    seeds: &[u32],
    jobs: u8,
    options: &Options,
) -> Result<League> {
    ensure!(maps != ["all"] || options.mode != Mode::Ctf, "not every map has flags; name the maps");
    let maps = install.find_maps(maps)?;
    let fixtures: Vec<_> =
        maps.iter().flat_map(|map| seeds.iter().map(move |&seed| (map, seed))).collect();
    let next = AtomicUsize::new(0);
    let play_one = |map: &str, seed| -> Result<Value> {
        Ok(serde_json::to_value(play::play(install, map, seed, options, None)?)?)
    };
    let work = || {
        let mut played = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(&(map, seed)) = fixtures.get(index) else { return played };
            let outcome = play_one(map, seed);
            match &outcome {
                Ok(report) => {
                    let [ours, theirs] = score_keys(options.mode).map(|key| &report[key]);
                    eprintln!("{map}, seed {seed}: {ours} to {theirs}");
                }
                Err(fault) => eprintln!("{map}, seed {seed} failed: {fault:#}"),
            }
            played.push((index, outcome));
        }
    };
    let mut played = Vec::new();
    let outcomes: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join()).collect()
    });
    for outcome in outcomes {
        played.extend(outcome.map_err(|_| anyhow!("a match panicked"))?);
    }
    played.sort_by_key(|&(index, _)| index);
    let (mut reports, mut failures) = (Vec::new(), Vec::new());
    for (&(map, seed), (_, outcome)) in fixtures.iter().zip(played) {
        match outcome {
            Ok(report) => reports.push(report),
            Err(fault) => {
                failures.push(Failure { map: map.clone(), seed, cause: format!("{fault:#}") })
            }
        }
    }
    if let Some(Failure { map, seed, cause }) = failures.first().filter(|_| reports.is_empty()) {
        bail!("{map}, seed {seed}: {cause}");
    }
    let was_played = |map: &&String| reports.iter().any(|report| report["map"] == **map);
    let maps = maps.iter().filter(was_played).cloned().collect();
    Ok(League { mode: options.mode, maps, reports, failures })
}

/// What decides a match: our score, then theirs.
fn score_keys(mode: Mode) -> [&'static str; 2] {
    match mode {
        Mode::Tdm => ["our_kills", "their_kills"],
        Mode::Ctf => ["our_captures", "their_captures"],
    }
}

impl League {
    pub fn to_json(&self) -> Value {
        let maps: Map<_, _> =
            self.maps.iter().map(|map| (map.clone(), self.total(Some(map)))).collect();
        let overall = self.total(None);
        json!({
            "violations": overall["violations"],
            "overall": overall,
            "maps": maps,
            "matches": self.reports,
            "failures": self.failures,
        })
    }

    pub fn to_table(&self) -> Result<String> {
        let mut table =
            format!("{:16} kills deaths  ratio  accidents theirs   stuck  violations", "map");
        if self.mode == Mode::Ctf {
            table.push_str("  captures theirs");
        }
        let rows = self.maps.iter().map(|map| (map.as_str(), self.total(Some(map))));
        for (name, total) in rows.chain([("overall", self.total(None))]) {
            let number = |key: &str| total[key].as_f64().unwrap_or(f64::NAN);
            write!(
                table,
                "\n{name:16}{:6}{:7}{:7.2}{:11}{:7}{:8.4}{:12}",
                number("our_kills"),
                number("their_kills"),
                number("our_kills") / number("their_kills"),
                number("our_accidents"),
                number("their_accidents"),
                number("stuck_fraction"),
                number("violations"),
            )?;
            if self.mode == Mode::Ctf {
                write!(table, "{:10}{:7}", number("our_captures"), number("their_captures"))?;
            }
        }
        Ok(table)
    }

    /// The totals for one map, or for all.
    fn total(&self, map: Option<&str>) -> Value {
        let chosen =
            self.reports.iter().filter(|report| map.is_none_or(|map| report["map"] == map));
        let reports: Vec<Value> = chosen.map(with_labelled_incidents).collect();
        let mut total = merge("", &reports.iter().collect::<Vec<_>>());
        let kills = |key: &str| total[key].as_f64().unwrap_or(0.0);
        total["kill_ratio"] = json!(rounded(kills("our_kills") / kills("their_kills")));
        total
    }
}

fn with_labelled_incidents(report: &Value) -> Value {
    let mut labelled = report.clone();
    for key in INCIDENTS {
        for incident in labelled[key].as_array_mut().into_iter().flatten() {
            incident["map"] = report["map"].clone();
            incident["seed"] = report["seed"].clone();
        }
    }
    labelled
}

/// Joins lists, adds counts, averages shares and rates, and keeps the worst of each human limit.
fn merge(key: &str, values: &[&Value]) -> Value {
    let numbers = || values.iter().filter_map(|value| value.as_f64());
    match (key, values.iter().find(|value| !value.is_null())) {
        (_, None) => Value::Null,
        (_, Some(Value::Object(_))) => {
            let keys: BTreeSet<_> =
                values.iter().filter_map(|it| it.as_object()).flat_map(Map::keys).collect();
            let merged =
                keys.into_iter().filter(|key| !LABELS.contains(&key.as_str())).map(|key| {
                    (
                        key.clone(),
                        merge(key, &values.iter().map(|value| &value[key]).collect::<Vec<_>>()),
                    )
                });
            Value::Object(merged.collect())
        }
        (_, Some(Value::Array(_))) => {
            values.iter().filter_map(|it| it.as_array()).flatten().cloned().collect()
        }
        ("fastest_turn_deg_s" | "widest_sighting_deg", _) => json!(numbers().reduce(f64::max)),
        ("shortest_reaction_ms", _) => json!(values.iter().filter_map(|it| it.as_i64()).min()),
        ("aim_error_rms_deg", _) => {
            let squares: f64 = numbers().map(|error| error * error).sum();
            json!(rounded((squares / numbers().count() as f64).sqrt()))
        }
        (_, Some(count)) if count.is_u64() => {
            json!(values.iter().filter_map(|it| it.as_u64()).sum::<u64>())
        }
        _ => json!(rounded(numbers().sum::<f64>() / values.len() as f64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_add_up_shares_average_and_limits_keep_their_worst() {
        let one = json!({"seed": 1, "our_kills": 3, "state_share": {"roam": 1.0},
            "shortest_reaction_ms": 250, "widest_sighting_deg": null, "notices": [1]});
        let other = json!({"seed": 2, "our_kills": 4, "state_share": {"roam": 0.5, "engage": 0.5},
            "shortest_reaction_ms": 300, "widest_sighting_deg": 50.0, "notices": [2]});
        let total = json!({"our_kills": 7, "state_share": {"roam": 0.75, "engage": 0.25},
            "shortest_reaction_ms": 250, "widest_sighting_deg": 50.0, "notices": [1, 2]});
        assert_eq!(merge("", &[&one, &other]), total);
    }
}
