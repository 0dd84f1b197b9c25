//! Playing one match with a candidate: in the arena, or by the user's own command.

use std::{
    fs,
    process::{Command, Stdio},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use hindbrain_arena::{Deathmatch, Rules, Settings, Stage};
use hindbrain_sdk::{Embedding, Match, pb};
use serde_json::{Value, json};

use crate::{
    arguments::{LevelFlags, between},
    demo::{read_profiles, step},
};

const CANDIDATE: &str = "candidate of the fitting";

#[derive(Args)]
pub struct ScoringFlags {
    /// Where the score is, if the command prints JSON: such as overall.kill_ratio
    #[arg(long, value_name = "KEYS", requires = "command")]
    score_key: Option<String>,
    /// In the arena, the other team's profile [default: the one to start from]
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "command")]
    against: Option<String>,
    /// In the arena, the bots in both teams together
    #[arg(long, value_name = "N", default_value_t = 8, conflicts_with = "command", value_parser = clap::value_parser!(u16).range(2..=1024))]
    bots: u16,
    /// In the arena, the game time for a match
    #[arg(long, value_name = "S", default_value_t = 300.0, conflicts_with = "command", value_parser = between(1.0..=86_400.0))]
    seconds: f32,
    #[command(flatten)]
    level: LevelFlags,
    /// Your game, in place of the arena. {profile} becomes a profile's file and {seed} a number. The
    /// last line that it prints is the score, and higher is better
    #[arg(last = true, conflicts_with_all = ["level", "map", "spawns", "axes", "scale"])]
    command: Vec<String>,
}

pub enum Scorer {
    Arena {
        stage: Arc<Stage>,
        rules: Box<Rules>,
        seconds: f32,
        embedding: Embedding,
        level: String,
    },
    Command {
        words: Vec<String>,
        key: Option<String>,
    },
}

impl ScoringFlags {
    pub fn scorer(&self, profile: &str) -> Result<Scorer> {
        if !self.command.is_empty() {
            ensure!(
                self.command.iter().any(|word| word.contains("{profile}")),
                "the command has no {{profile}}, so every candidate would score alike"
            );
            return Ok(Scorer::Command {
                words: self.command.clone(),
                key: self.score_key.clone(),
            });
        }
        ensure!(self.bots.is_multiple_of(2), "--bots must be even, for the teams to be");
        let rival = self.against.as_deref().unwrap_or(profile).to_owned();
        let (profiles, custom_profiles) = read_profiles(&[rival])?;
        let (level, spawns, _) = self.level.read()?;
        let identity = format!("{} triangles in {:?}", level.triangle_count(), level.bounds());
        let rules =
            Rules { bots: self.bots.into(), profiles, custom_profiles, spawns, ..Rules::default() };
        Ok(Scorer::Arena {
            stage: Stage::new(&level)?,
            rules: Box::new(rules),
            seconds: self.seconds,
            embedding: self.level.cache.embedding(),
            level: identity,
        })
    }
}

impl Scorer {
    /// What tells one game from another.
    pub fn identity(&self) -> Value {
        match self {
            Self::Command { words, key } => json!([words, key]),
            Self::Arena { rules, seconds, level, .. } => {
                json!([level, rules.bots, seconds, rules.profiles, rules.custom_profiles])
            }
        }
    }

    pub fn play(&self, candidate: pb::Profile, seed: u64) -> Result<f64> {
        match self {
            Self::Command { words, key } => {
                read_score(&run(words, &candidate, seed)?, key.as_deref())
            }
            Self::Arena { stage, rules, seconds, embedding, .. } => {
                let mut rules = Rules::clone(rules);
                // One end of a level may be the better, so it changes ends.
                rules.profiles.insert(seed as usize % 2, CANDIDATE.to_owned());
                rules.custom_profiles.push(pb::Profile { name: CANDIDATE.to_owned(), ..candidate });
                let settings = Settings { seed, ..Settings::default() };
                let ticks = (seconds * settings.tick_hz).round() as u64;
                let mut game = Deathmatch::new(Arc::clone(stage), settings, rules)?;
                let mut service = Match::open_embedded(embedding, game.setup(true))?;
                (0..ticks).try_for_each(|_| step(&mut game, &mut service).map(drop))?;
                let scores = game.report().scores;
                // The teams take turns to fill the list.
                let ours = || scores.iter().skip(seed as usize % 2).step_by(2);
                let kills: f64 = ours().map(|score| score.kills as f64).sum();
                let deaths: f64 = ours().map(|score| score.deaths as f64).sum();
                Ok((kills - deaths) / (kills + deaths).max(1.0))
            }
        }
    }
}

/// Gives what it printed.
fn run(words: &[String], candidate: &pb::Profile, seed: u64) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("candidate.toml");
    fs::write(&path, toml::to_string(candidate)?)?;
    let mut words = words.iter().map(|word| {
        word.replace("{seed}", &seed.to_string()).replace("{profile}", &path.to_string_lossy())
    });
    let program = words.next().unwrap_or_default();
    let output = (Command::new(&program).args(words).stdin(Stdio::null()).output())
        .with_context(|| format!("cannot run {program:?}"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{program:?} failed ({}): {:?}",
        output.status,
        last_line(&said)
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn read_score(printed: &str, key: Option<&str>) -> Result<f64> {
    let Some(key) = key else {
        let line = last_line(printed);
        let score = line.parse().ok().filter(|score: &f64| score.is_finite());
        return score.with_context(|| {
            format!("its last line, {line:?}, is not a number; for JSON give --score-key")
        });
    };
    let json: Value = serde_json::from_str(printed)
        .context("what it printed is not one JSON value; send its log to standard error")?;
    let score = json.pointer(&format!("/{}", key.replace('.', "/"))).and_then(Value::as_f64);
    score.with_context(|| format!("its JSON has no number at {key:?}"))
}

fn last_line(text: &str) -> &str {
    let line = text.trim().lines().next_back().unwrap_or_default().trim();
    &line[..line.floor_char_boundary(300)]
}
