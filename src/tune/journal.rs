//! The scores so far, one a line, so that a run can be stopped and taken up again.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Write,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub struct Journal {
    file: File,
    scores: HashMap<(u64, Vec<u32>), f64>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    seed: u64,
    score: f64,
    values: Vec<f32>,
}

impl Journal {
    /// The one beside `out`. `job` is all that a score depends on, but its seed and its values.
    pub fn open(out: &Path, job: &Value) -> Result<Self> {
        let path = out.with_extension("journal");
        let is_own = |profile: &String| {
            let line = Value::from(profile.as_str()).to_string();
            fs::read_to_string(&path).is_ok_and(|text| text.lines().any(|it| it == line))
        };
        ensure!(
            !out.exists() || fs::read_to_string(out).as_ref().is_ok_and(is_own),
            "{out:?} is there already, and is not as a run of this left it; move it, or give another --out"
        );
        let cannot = || format!("cannot keep a journal in {path:?}");
        let mut file =
            File::options().append(true).create(true).open(&path).with_context(cannot)?;
        ensure!(file.try_lock().is_ok(), "another run is using {path:?}");
        let (text, job) = (fs::read_to_string(&path).with_context(cannot)?, job.to_string());
        if text.lines().nth(1).is_none() {
            // A run that scored nothing has nothing to go on from.
            file.set_len(0).and_then(|()| file.write_all(job.as_bytes())).with_context(cannot)?;
        } else {
            ensure!(
                text.lines().next() == Some(&job),
                "{path:?} is of another profile, game or choice of settings; give another --out"
            );
        }
        // A line that was cut short is a match to play again.
        let entries =
            text.lines().skip(1).filter_map(|line| serde_json::from_str::<Entry>(line).ok());
        Ok(Self { file, scores: entries.map(|it| (key(&it.values, it.seed), it.score)).collect() })
    }

    pub fn score(&self, values: &[f32], seed: u64) -> Option<f64> {
        self.scores.get(&key(values, seed)).copied()
    }

    pub fn add(&self, values: &[f32], seed: u64, score: f64) -> Result<()> {
        self.append(&Entry { seed, score, values: values.to_vec() })
    }

    /// Notes a profile's text before it is written, so that a later run may replace it.
    pub fn own(&self, profile: &str) -> Result<()> {
        self.append(&profile)
    }

    fn append(&self, entry: &impl Serialize) -> Result<()> {
        let line = format!("\n{}", serde_json::to_string(entry)?);
        (&self.file).write_all(line.as_bytes()).context("cannot add to the journal")
    }
}

fn key(values: &[f32], seed: u64) -> (u64, Vec<u32>) {
    (seed, values.iter().map(|value| value.to_bits()).collect())
}
