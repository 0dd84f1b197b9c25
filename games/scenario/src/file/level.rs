//! The `[level]` table, and the pieces that come and go.

use glam::Vec3Swizzles;
use hindbrain_arena::{
    Piece,
    shapes::{add_box, add_ramp},
};
use hindbrain_level::{Area, Axes, Level, Mesh, ReadOptions, Surface};
use serde::Deserialize;
use toml::Spanned;

use crate::{
    Error,
    source::Source,
    values::{Block, Cost, Length, Period, Point, Scale, Time, between},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LevelEntry {
    file: Option<Spanned<String>>,
    map: Option<String>,
    axes: Option<Axes>,
    scale: Option<Scale>,
    boxes: Vec<Block>,
    ramps: Vec<Spanned<RampEntry>>,
    glass: Vec<Block>,
    meshes: Vec<MeshEntry>,
    hazards: Vec<Block>,
    water: Vec<Block>,
    costly: Vec<Spanned<CostlyEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RampEntry {
    from: Point,
    to: Point,
    width: Length,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MeshEntry {
    triangles: Vec<[Point; 3]>,
    blocks_sight: Option<bool>,
    blocks_shots: Option<bool>,
    blocks_movement: Option<bool>,
    cost: Option<Cost>,
    #[serde(default)]
    hazard: bool,
}

impl MeshEntry {
    fn build(&self) -> Mesh {
        let corners = self.triangles.as_flattened();
        Mesh {
            vertices: corners.iter().map(|corner| corner.0).collect(),
            triangles: (0..corners.len() as u32)
                .step_by(3)
                .map(|at| [at, at + 1, at + 2])
                .collect(),
            surface: Surface {
                blocks_sight: self.blocks_sight.unwrap_or(true),
                blocks_shots: self.blocks_shots.unwrap_or(true),
                blocks_movement: self.blocks_movement.unwrap_or(true),
                cost: self.cost.map_or(1.0, |cost| cost.0),
                hazard: self.hazard,
            },
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CostlyEntry {
    min: Point,
    max: Point,
    cost: Cost,
}

pub(crate) fn build(entry: &Spanned<LevelEntry>, source: &Source) -> Result<Level, Error> {
    let (span, entry) = (entry.span(), entry.get_ref());
    let mut level = match &entry.file {
        Some(file) => entry.read(file, source)?,
        None if entry.map.is_some() || entry.axes.is_some() || entry.scale.is_some() => {
            return Err(source.fault(span, "`map`, `axes` and `scale` are only for a `file`"));
        }
        None => Level::default(),
    };

    let solid = solid(&entry.boxes, &entry.ramps, source)?;
    let surface = Surface { blocks_sight: false, ..Default::default() };
    let mut glass = Mesh { surface, ..Default::default() };
    entry.glass.iter().for_each(|block| add_box(&mut glass, block.0));
    let meshes = [solid, glass].into_iter().chain(entry.meshes.iter().map(MeshEntry::build));
    level.meshes.extend(meshes.filter(|mesh| !mesh.triangles.is_empty()));
    if level.triangle_count() == 0 {
        return Err(source.fault(span, "the level is empty; give it a `file`, `boxes` or `ramps`"));
    }

    let hazard = |block: &Block| Area { bounds: block.0, cost: 1.0, hazard: true };
    level.areas.extend(entry.hazards.iter().map(hazard));
    level.water.extend(entry.water.iter().map(|block| block.0));
    for costly in &entry.costly {
        let CostlyEntry { min, max, cost } = *costly.get_ref();
        let bounds = between(min, max).map_err(|cause| source.fault(costly.span(), cause))?;
        level.areas.push(Area { bounds, cost: cost.0, hazard: false });
    }
    Ok(level)
}

fn solid(boxes: &[Block], ramps: &[Spanned<RampEntry>], source: &Source) -> Result<Mesh, Error> {
    let mut solid = Mesh::default();
    boxes.iter().for_each(|block| add_box(&mut solid, block.0));
    for ramp in ramps {
        let RampEntry { from: Point(from), to: Point(to), width: Length(width) } = *ramp.get_ref();
        if from.xz() == to.xz() || width == 0.0 {
            return Err(source.fault(ramp.span(), "this ramp has no length or no width"));
        }
        add_ramp(&mut solid, from, to, width);
    }
    Ok(solid)
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PieceEntry {
    boxes: Vec<Block>,
    ramps: Vec<Spanned<RampEntry>>,
    during: Option<Period>,
    warning_s: Option<Time>,
}

pub(crate) fn piece(entry: Spanned<PieceEntry>, source: &Source) -> Result<Piece, Error> {
    let (span, PieceEntry { boxes, ramps, during, warning_s }) = (entry.span(), entry.into_inner());
    let mesh = solid(&boxes, &ramps, source)?;
    if mesh.triangles.is_empty() {
        return Err(source.fault(span, "this piece is empty; give it `boxes` or `ramps`"));
    }
    Ok(Piece {
        mesh,
        during: Period::or_always(during),
        warning_s: warning_s.map_or(0.0, |it| it.0),
    })
}

impl LevelEntry {
    fn read(&self, file: &Spanned<String>, source: &Source) -> Result<Level, Error> {
        let options = ReadOptions {
            axes: self.axes.unwrap_or_default(),
            scale: self.scale.map_or(1.0, |scale| scale.0),
            map: self.map.clone(),
        };
        let level = hindbrain_level::read(&source.beside(file.get_ref()), &options)
            .map_err(|cause| source.fault(file.span(), cause))?;
        // Hindbrain drops ground that no spawn point reaches, but actors may be put anywhere.
        Ok(Level { spawns: Vec::new(), ..level })
    }
}
