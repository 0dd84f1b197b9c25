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
        ensure!(
            path.exists() || !out.exists(),
            "{out:?} is there already, with no journal beside it; move it, or give another --out"
        );
        let cannot = || format!("cannot keep a journal in {path:?}");
        let mut file =
            File::options().append(true).create(true).open(&path).with_context(cannot)?;
        ensure!(file.try_lock().is_ok(), "another run is using {path:?}");
        let (text, job) = (fs::read_to_string(&path).with_context(cannot)?, job.to_string());
        match text.lines().next() {
            None => file.write_all(job.as_bytes()).with_context(cannot)?,
            Some(first) => ensure!(
                first == job,
                "{path:?} is of another profile, game or choice of settings; give another --out"
            ),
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
        let line = serde_json::to_string(&Entry { seed, score, values: values.to_vec() })?;
        (&self.file).write_all(format!("\n{line}").as_bytes()).context("cannot add to the journal")
    }
}

fn key(values: &[f32], seed: u64) -> (u64, Vec<u32>) {
    (seed, values.iter().map(|value| value.to_bits()).collect())
}
