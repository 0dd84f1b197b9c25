//! The tables of a Quake III map, read in place with every index checked.

use std::ops::Range;

use glam::DVec3;

use super::convex::Plane;
use crate::error::{Fault, fault};
use crate::limits::MAX_BRUSH_SIDES;

/// The length of the magic and the version, with which the file starts.
pub(crate) const SIGNATURE_BYTES: u64 = 8;
const HEADER_BYTES: usize = 8 + 17 * 8;
const CURVED_PATCH: u32 = 2;

/// What fills a brush, as bits.
pub(super) mod contents {
    pub const SOLID: u32 = 1;
    pub const LAVA: u32 = 8;
    pub const SLIME: u32 = 16;
    pub const WATER: u32 = 32;
    pub const PLAYER_CLIP: u32 = 0x1_0000;
    pub const BOT_CLIP: u32 = 0x40_0000;
}

pub(super) struct Lumps<'a> {
    pub entity_text: &'a [u8],
    materials: Table<'a, 72>,
    planes: Table<'a, 16>,
    models: Table<'a, 40>,
    brushes: Table<'a, 12>,
    sides: Table<'a, 8>,
    vertices: Table<'a, 44>,
    surfaces: Table<'a, 104>,
}

/// The world, or the shape of one entity.
#[derive(Clone)]
pub(super) struct Model {
    pub min: DVec3,
    pub max: DVec3,
    pub surfaces: Range<usize>,
    pub brushes: Range<usize>,
}

pub(super) struct Brush {
    pub contents: u32,
    pub sides: Range<usize>,
}

/// A grid of control points, in rows. Its width and height are odd, and at least 3.
pub(super) struct Patch {
    pub contents: u32,
    pub width: usize,
    pub vertices: Range<usize>,
}

pub(crate) fn check_signature(bytes: &[u8]) -> Result<(), Fault> {
    // Quake Live's version 47 only adds a table at the end.
    match bytes {
        [b'I', b'B', b'S', b'P', 46 | 47, 0, 0, 0, ..] => Ok(()),
        _ => Err(fault!(
            "not a Quake III map (IBSP, version 46); export other games' maps as OBJ or glTF"
        )),
    }
}

pub(super) fn corrupt(what: impl std::fmt::Display) -> Fault {
    fault!("{what}; copy or compile the map again")
}

impl<'a> Lumps<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        check_signature(bytes)?;
        let header =
            Record(bytes.first_chunk::<HEADER_BYTES>().ok_or_else(|| corrupt("it is cut short"))?);
        let lump = |number: usize| {
            bytes
                .get(header.range(8 + 8 * number))
                .ok_or_else(|| corrupt(format!("it is cut short before the end of lump {number}")))
        };
        Ok(Self {
            entity_text: lump(0)?,
            materials: Table::new(lump(1)?, "material")?,
            planes: Table::new(lump(2)?, "plane")?,
            models: Table::new(lump(7)?, "model")?,
            brushes: Table::new(lump(8)?, "brush")?,
            sides: Table::new(lump(9)?, "brush side")?,
            vertices: Table::new(lump(10)?, "vertex")?,
            surfaces: Table::new(lump(13)?, "surface")?,
        })
    }

    pub fn model(&self, index: usize) -> Result<Model, Fault> {
        let model = self.models.get(index)?;
        let (min, max) = (model.vector(0)?, model.vector(12)?);
        Ok(Model { min, max, surfaces: model.range(24), brushes: model.range(32) })
    }

    pub fn brush(&self, index: usize) -> Result<Brush, Fault> {
        let brush = self.brushes.get(index)?;
        let sides = brush.range(0);
        if sides.len() > MAX_BRUSH_SIDES {
            return Err(fault!(
                "brush {index} has more than the limit of {MAX_BRUSH_SIDES} sides; split it up"
            ));
        }
        Ok(Brush { contents: self.contents(brush.word(8))?, sides })
    }

    pub fn side(&self, index: usize) -> Result<Plane, Fault> {
        let plane = self.planes.get(self.sides.get(index)?.word(0) as usize)?;
        let normal = plane.vector(0)?;
        if (normal.length() - 1.0).abs() > 0.01 {
            return Err(corrupt(format!("brush side {index} has no proper normal")));
        }
        Ok(Plane { normal, distance: plane.number(12)? })
    }

    /// `None` for the other kinds of surface, which are only drawn.
    pub fn patch(&self, index: usize) -> Result<Option<Patch>, Fault> {
        let surface = self.surfaces.get(index)?;
        if surface.word(8) != CURVED_PATCH {
            return Ok(None);
        }
        let vertices = surface.range(12);
        let [width, height] = [96, 100].map(|at| surface.word(at) as usize);
        let is_grid = [width, height].iter().all(|side| *side >= 3 && side % 2 == 1);
        if !is_grid || width.checked_mul(height) != Some(vertices.len()) {
            return Err(corrupt(format!("patch {index} is not a grid of control points")));
        }
        Ok(Some(Patch { contents: self.contents(surface.word(0))?, width, vertices }))
    }

    pub fn vertex(&self, index: usize) -> Result<DVec3, Fault> {
        self.vertices.get(index)?.vector(0)
    }

    fn contents(&self, material: u32) -> Result<u32, Fault> {
        Ok(self.materials.get(material as usize)?.word(68))
    }
}

struct Table<'a, const SIZE: usize> {
    records: &'a [[u8; SIZE]],
    name: &'static str,
}

impl<'a, const SIZE: usize> Table<'a, SIZE> {
    fn new(bytes: &'a [u8], name: &'static str) -> Result<Self, Fault> {
        match bytes.as_chunks() {
            (records, []) => Ok(Self { records, name }),
            _ => Err(corrupt(format!("its {name} table ends in the middle of a record"))),
        }
    }

    fn get(&self, index: usize) -> Result<Record<'a>, Fault> {
        let Self { records, name } = self;
        records.get(index).map(|record| Record(record)).ok_or_else(|| {
            corrupt(format!("it refers to {name} {index}, but has only {}", records.len()))
        })
    }
}

/// Little-endian fields, at offsets that the format fixes.
struct Record<'a>(&'a [u8]);

impl Record<'_> {
    fn word(&self, at: usize) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|byte| self.0[at + byte]))
    }

    /// A first index followed by a count.
    fn range(&self, at: usize) -> Range<usize> {
        let first = self.word(at) as usize;
        first..first.saturating_add(self.word(at + 4) as usize)
    }

    fn number(&self, at: usize) -> Result<f64, Fault> {
        let number = f64::from(f32::from_bits(self.word(at)));
        number.is_finite().then_some(number).ok_or_else(|| corrupt("a coordinate is not finite"))
    }

    fn vector(&self, at: usize) -> Result<DVec3, Fault> {
        Ok(DVec3::new(self.number(at)?, self.number(at + 4)?, self.number(at + 8)?))
    }
}
