//! Scenario files: reading, running and checking them.
//!
//! A scenario is a small match in the arena, written as TOML. This crate's `README.md` is the
//! reference for the format.
//!
//! ```no_run
//! use hindbrain_scenario::{Overrides, Scenario};
//!
//! let scenario = Scenario::read("ambush.toml".as_ref())?;
//! let outcome = scenario.run("127.0.0.1:7420", &Overrides::default())?;
//! for failure in &outcome.failures {
//!     eprintln!("{failure}");
//! }
//! # Ok::<(), hindbrain_scenario::Error>(())
//! ```

mod cast;
mod direction;
mod error;
mod expect;
mod file;
mod named;
mod profile;
mod references;
mod run;
mod scenario;
mod script;
mod source;
#[cfg(test)]
mod tests;
mod trace;
mod values;

pub use error::Error;
pub use expect::Failure;
pub use named::{Named, Open};
pub use profile::{is_profile_file, read_profile};
pub use references::files_named_by;
pub use run::{Outcome, Overrides};
pub use scenario::Scenario;
pub use trace::{ActorLine, BotLine, Contact, Event, EventLine, Line};
