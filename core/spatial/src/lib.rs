//! Rays, navmeshes and paths.
//!
//! A [`Scene`] is a level's triangles, ready for rays. [`bake`] makes a [`NavMesh`] from it for
//! one body. [`Obstacles`] are what one match adds to it, and a [`Planner`] answers a mind's
//! questions from all three.

mod bake;
mod nav;
mod nearby;
mod planner;
mod rays;
mod scene;
mod sight;

pub use bake::{BAKE_VERSION, BakeError, Baked, bake};
pub use nav::{Closures, NavLink, NavMesh, Search, Spot};
pub use planner::Planner;
pub use rays::Bvh;
pub use scene::{Obstacles, Scene};
pub use sight::SightMemory;

#[cfg(test)]
#[allow(clippy::disallowed_methods, reason = "making test cases decides no intent")]
mod tests;
