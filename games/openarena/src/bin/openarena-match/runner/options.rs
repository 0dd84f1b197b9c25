//! The options that `match` and `league` share.

use clap::{Args, ValueEnum, value_parser};
use hindbrain_openarena::report::Cheat;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Team deathmatch
    Tdm,
    /// Capture the flag
    Ctf,
}

#[derive(Args)]
pub struct Options {
    /// The game to play
    #[arg(long, value_enum, default_value_t = Mode::Tdm)]
    pub mode: Mode,
    /// Game time for a match
    #[arg(long, value_name = "M", default_value_t = 10.0, value_parser = minutes)]
    pub minutes: f64,
    /// A built-in profile, or a TOML file that holds one
    #[arg(long, value_name = "P", default_value = "expert")]
    pub profile: String,
    /// The skill of the game's bots
    #[arg(long, value_name = "1..5", default_value_t = 5, value_parser = value_parser!(u8).range(1..=5))]
    pub their_skill: u8,
    /// Players in each team
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=16))]
    pub per_side: u8,
    /// Play at the pace of a live server, never waiting for Hindbrain
    #[arg(long)]
    pub realtime: bool,
    /// Run the bots inside the server, on a thread of their own, with no service
    #[arg(long)]
    pub embedded: bool,
    /// Give our bots one unfair advantage, for the referee to catch
    #[arg(long, value_enum)]
    pub cheat: Option<Cheat>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    let minutes = text.parse().ok().filter(|&minutes| minutes > 0.0 && minutes <= 1440.0);
    minutes.ok_or("give a number above 0 and at most 1440")
}
