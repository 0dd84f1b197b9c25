//! `hindbrain level`.

mod census;
mod chosen;
mod ground;
mod inspect;
mod picture;
mod sizes;
mod subject;
mod survey;
mod trial;

use anyhow::Result;
use clap::Subcommand;

pub use chosen::{ChosenGround, WithGround};
pub use subject::Subject;
pub use survey::Survey;

#[derive(Subcommand)]
pub enum Command {
    /// Bake one level and report its ground, islands, links and flaws
    Inspect(inspect::Options),
    /// Bake many levels, count the spawn points that are connected, and have bots try the links
    Census(census::Options),
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Inspect(options) => inspect::run(options),
        Command::Census(options) => census::run(options),
    }
}
