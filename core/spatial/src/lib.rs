//! Rays, navmeshes and paths.
//!
//! A [`Scene`] is a level's triangles, ready for rays. [`bake`] makes a [`NavMesh`] from it for
//! one body, and [`rebake`] bakes again the tiles under a match's pieces. [`Obstacles`] are what one
//! match adds to the scene, [`Carved`] marks them on a mesh, and a [`Planner`] answers a mind's
//! questions from all of those.

mod bake;
mod boxes;
mod carved;
mod cells;
mod diving;
mod exposure;
mod memo;
mod nav;
mod obstacles;
mod planner;
mod rays;
mod scene;
mod sight;
mod slice;
mod throwing;
mod walls;

pub use bake::{BAKE_VERSION, BakeError, Baked, Fate, Rebaked, bake, ground_flaws, rebake};
pub use carved::Carved;
pub use nav::{NavLink, NavMesh, Search, Spot};
pub use obstacles::Obstacles;
pub use planner::Planner;
pub use rays::Bvh;
pub use scene::Scene;
pub use sight::SightMemory;

#[cfg(test)]
#[allow(clippy::disallowed_methods, reason = "making test cases decides no intent")]
mod tests;
