//! What an action drives: a bot's memory, hearing, orders, locomotion, aim and weapon handling.
//!
//! [`Faculties`] holds all of that between ticks. In each tick it lends an [`Agent`] to whatever
//! chooses what to do, and then turns the wishes made of that into an intent.

mod abilities;
mod agent;
mod blasts;
mod faculties;
mod footwork;
mod gaze;
mod hearing;
mod insight;
mod locomotion;
mod memory;
mod named;
mod notes;
mod obedience;
mod odds;
mod orders;
mod pacing;
mod proprioception;
mod request;
mod saved;
mod situation;
mod squad;
mod stance;
mod supplies;
mod vigil;
mod weapons;

pub use agent::{Agent, Pending};
pub use blasts::Blast;
pub use faculties::Faculties;
pub use hearing::{Interest, Lead};
pub use locomotion::{Leash, Progress};
pub use memory::{Detection, Track};
pub use named::Named;
pub use notes::Note;
pub use situation::{Briefing, Situation};
pub use squad::Mate;
pub use supplies::Bargain;
pub use weapons::Objection;
