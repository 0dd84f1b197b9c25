//! How a game went.

use serde::Serialize;
use sha2::Digest;

use super::{CaptureFigures, Game, HordeFigures, Mode, StuckPlace};
use crate::{Actor, Weapon};

/// One death, for a kill feed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Kill {
    pub time_s: f64,
    /// `None` for a fall or a hazard.
    pub by: Option<String>,
    pub on: String,
    pub weapon: Option<Weapon>,
    /// No enemy did it.
    pub accident: bool,
}

/// Something that the rules announce, for a feed.
#[derive(Clone, Debug, PartialEq)]
pub struct News {
    pub time_s: f64,
    pub text: String,
}

/// Which mode was played, and what only that mode counts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "mode", rename_all = "snake_case")]
pub enum Figures {
    Deathmatch,
    Capture(CaptureFigures),
    Horde(HordeFigures),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    pub name: String,
    pub team: &'static str,
    pub kills: u64,
    pub deaths: u64,
}

impl Score {
    pub(super) fn new(name: &str, team: &'static str) -> Self {
        Self { name: name.to_owned(), team, kills: 0, deaths: 0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub figures: Figures,
    pub ticks: u64,
    pub seconds: f64,
    pub bots: usize,
    pub shots: u64,
    /// Shots that hurt an enemy.
    pub hits: u64,
    /// Deaths at an enemy's hands.
    pub kills: u64,
    /// All other deaths.
    pub accidents: u64,
    /// Metres covered on the level, without teleports, for each minute that a bot was alive.
    pub metres_per_bot_minute: f64,
    /// The share of their lives in which bots had wanted to travel for 3 s and not gone 1 m.
    pub stuck_fraction: f64,
    /// Up to ten, the worst first.
    pub stuck_places: Vec<StuckPlace>,
    /// The SHA-256 of every intent's encoded bytes, in hexadecimal.
    pub digest: String,
    /// In order of id.
    pub scores: Vec<Score>,
}

impl<M: Mode> Game<M> {
    /// The match so far.
    pub fn report(&self) -> Report {
        let (arena, scores) = (self.arena(), &self.field.scores);
        let living_ticks = self.stuck.living_ticks.max(1) as f64;
        let living_minutes = living_ticks * f64::from(arena.tick_s()) / 60.0;
        let walked_m: f64 = arena.actors().iter().map(Actor::walked_m).sum();
        Report {
            figures: self.mode.figures(&self.field),
            ticks: arena.ticks(),
            seconds: arena.time_s(),
            bots: scores.len(),
            shots: self.shots,
            hits: self.hits,
            kills: scores.iter().map(|score| score.kills).sum(),
            accidents: self.accidents,
            metres_per_bot_minute: walked_m / living_minutes,
            stuck_fraction: self.stuck.stuck_ticks as f64 / living_ticks,
            stuck_places: self.stuck.worst_places(),
            digest: format!("{:x}", self.digest.clone().finalize()),
            scores: scores.clone(),
        }
    }
}
