//! Quake III maps: what players collide with, and the entities that change how they get about.

mod budget;
mod convex;
mod entities;
mod geometry;
mod lumps;
mod map;
mod markers;
mod movers;
mod openers;
mod patch;
mod paths;
mod triggers;
mod units;

use crate::Level;
use crate::builder::Builder;
use crate::error::Fault;
pub(crate) use lumps::{SIGNATURE_BYTES, check_signature};
use map::Map;

pub(crate) fn read(bytes: &[u8]) -> Result<Level, Fault> {
    let map = Map::parse(bytes)?;
    let mut builder = Builder::default();
    builder.level.physics = Some(units::physics(map.gravity));
    geometry::add(&map, &map.world()?, &mut builder)?;
    markers::add(&map, &mut builder)?;
    for entity in &map.entities {
        match map.body(entity)? {
            Some(body) if entity.class().starts_with("trigger_") => {
                triggers::add(&map, entity, &body, &mut builder)?;
            }
            Some(body) => movers::add(&map, entity, body, &mut builder)?,
            None => {}
        }
    }
    Ok(builder.level)
}
