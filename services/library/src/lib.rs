//! The levels that a process holds, and their bakes.
//!
//! The geometry service and embedded matches both draw on a [`Library`]. Its futures need no
//! runtime: the work is done on threads of its own.

mod bakers;
mod bakes;
mod budget;
mod cache;
mod levels;
mod progress;

pub use bakes::Bakes;
pub use budget::{Budget, Share};
pub use cache::Cache;
pub use levels::Library;
