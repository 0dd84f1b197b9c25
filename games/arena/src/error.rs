//! What can be wrong with a match before it starts.

use std::ops::RangeInclusive;

use glam::Vec3;

use crate::ActorId;

/// How far from the origin anything may be, in metres. Further out, `f32` is too coarse to walk on.
const FURTHEST_M: f32 = 100_000.0;

/// Why the arena refused a level, a setting or an actor.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{what} is {value}; it must be from {least} to {most}")]
    OutOfRange { what: &'static str, value: f32, least: f32, most: f32 },
    #[error("the level has no triangles that a body can stand on")]
    NothingToStandOn,
    #[error("a triangle of the level names vertex {index}, but its mesh has only {vertices}")]
    MissingVertex { index: u32, vertices: usize },
    #[error("actor id {0} is taken or too large")]
    UnusableId(ActorId),
    #[error("no spawn point has a floor below it")]
    NoSpawnPoint,
}

pub(crate) fn check(
    what: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::OutOfRange { what, value, least: *range.start(), most: *range.end() })
}

pub(crate) fn check_point(what: &'static str, point: Vec3) -> Result<(), Error> {
    point.to_array().into_iter().try_for_each(|part| check(what, part, -FURTHEST_M..=FURTHEST_M))
}
