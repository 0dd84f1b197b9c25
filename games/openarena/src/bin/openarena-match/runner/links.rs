//! Trying a sample of the baked links in the real game.

use std::{collections::BTreeMap, fmt, process::Command};

use anyhow::{Context, Result, ensure};
use hindbrain_openarena::report::{Link, Plan, Trial};
use serde::{Deserialize, Serialize};

use super::{
    install::Install,
    options::Mode,
    server::{self, Setting},
};

#[derive(Default, Serialize)]
pub struct Report {
    tried: usize,
    completed: usize,
    /// Tried and completed.
    by_kind: BTreeMap<String, [usize; 2]>,
    failed: Vec<(String, Trial)>,
}

#[derive(Deserialize)]
struct Inspection {
    link_list: Vec<Link>,
}

/// `per_map` is for each kind. The seed says where in a map's list the even spacing starts.
pub fn try_links(
    install: &Install,
    maps: &[String],
    kinds: &[String],
    per_map: usize,
    seed: u32,
) -> Result<Report> {
    let mut report = Report::default();
    for map in maps {
        let all = list(install, map)?;
        let sample = |kind: &String| {
            let links: Vec<_> = all.iter().filter(|link| link.kind == *kind).cloned().collect();
            let stride = links.len().div_ceil(per_map).max(1);
            links.into_iter().skip(seed as usize % stride).step_by(stride)
        };
        let links: Vec<_> = kinds.iter().flat_map(sample).collect();
        if links.is_empty() {
            continue;
        }
        let home = server::prepare_home(install)?;
        let outcome = home.path.join("outcome.json");
        let profile = "expert".to_owned();
        let plan = Plan { seed, profile, per_side: 1, links, outcome, ..Plan::default() };
        let setting =
            Setting { map, mode: Mode::Tdm, realtime: false, embedded: false, profile_file: "" };
        let (measured, _) = server::play(install, &home, &plan, &setting).context(map.clone())?;
        let completed = measured.trials.iter().filter(|trial| trial.completed).count();
        eprintln!("{map}: {completed} of {}", measured.trials.len());
        report.tried += measured.trials.len();
        report.completed += completed;
        for trial in measured.trials {
            let counts = report.by_kind.entry(trial.link.kind.clone()).or_default();
            counts[0] += 1;
            counts[1] += usize::from(trial.completed);
            if !trial.completed {
                report.failed.push((map.clone(), trial));
            }
        }
    }
    Ok(report)
}

fn list(install: &Install, map: &str) -> Result<Vec<Link>> {
    let mut inspect = Command::new(&install.service);
    inspect.args(["level", "inspect", "--json", "--links", "--map", map]).arg(&install.maps[map]);
    let output = inspect.output().context("cannot run `hindbrain level inspect`")?;
    ensure!(output.status.success(), "{map}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice::<Inspection>(&output.stdout)?.link_list)
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (map, Trial { link: Link { kind, from, to, .. }, ended, .. }) in &self.failed {
            writeln!(out, "{map}: the {kind} from {from:.0?} to {to:.0?} ended at {ended:.0?}")?;
        }
        for (kind, [tried, completed]) in &self.by_kind {
            writeln!(out, "{kind:12}{completed:5} of {tried}")?;
        }
        let percent = 100.0 * self.completed as f32 / self.tried.max(1) as f32;
        write!(out, "{:12}{:5} of {}: {percent:.1}%", "all", self.completed, self.tried)
    }
}
