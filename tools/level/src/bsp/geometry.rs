//! A body's brushes and patches as meshes, and its liquids as areas.

use std::collections::HashMap;

use glam::DVec3;

use super::budget::PER_RECORD;
use super::convex::Convex;
use super::lumps::contents::{BOT_CLIP, LAVA, PLAYER_CLIP, SLIME, SOLID, WATER};
use super::map::{Body, Map};
use super::patch::Curved;
use super::units::{metres, snapped};
use crate::builder::Builder;
use crate::error::Fault;
use crate::{Area, Surface, limits};

pub(super) fn add(map: &Map, body: &Body, builder: &mut Builder) -> Result<(), Fault> {
    let patches = solid_patches(map, body)?;
    for brush in map.brushes(body) {
        let (contents, convex) = brush?;
        if let Some(surface) = surface(contents) {
            add_brush(map, &convex, surface, builder)?;
        } else if contents & (LAVA | SLIME) != 0 {
            let opaque =
                Surface { blocks_shots: false, blocks_movement: false, ..Surface::default() };
            add_brush(map, &convex, opaque, builder)?;
            add_hazard(map, &convex, builder)?;
        } else if contents & WATER != 0 {
            let boxes = convex.covering_boxes(&map.budget)?;
            builder.level.water.extend(boxes.into_iter().map(|extent| extent.in_metres()));
        }
    }
    for (surface, patch) in patches {
        add_welded(surface, &patch.triangles(), builder)?;
    }
    Ok(())
}

fn add_brush(
    map: &Map,
    convex: &Convex,
    surface: Surface,
    builder: &mut Builder,
) -> Result<(), Fault> {
    let faces = convex.faces(&map.budget)?;
    let triangles: Vec<_> = faces.iter().flat_map(|face| face.fan()).collect();
    map.budget.spend(3 * PER_RECORD * triangles.len())?;
    add_welded(surface, &triangles, builder)
}

pub(super) fn add_hazard(map: &Map, convex: &Convex, builder: &mut Builder) -> Result<(), Fault> {
    for extent in convex.covering_boxes(&map.budget)? {
        builder.level.areas.push(Area { bounds: extent.in_metres(), cost: 1.0, hazard: true });
    }
    Ok(())
}

/// `None` for contents that a bot passes through.
pub(super) fn surface(contents: u32) -> Option<Surface> {
    let is_solid = contents & SOLID != 0;
    let surface = Surface { blocks_sight: is_solid, blocks_shots: is_solid, ..Surface::default() };
    (contents & (SOLID | PLAYER_CLIP | BOT_CLIP) != 0).then_some(surface)
}

/// Counts the triangles of all the patches before any are made.
fn solid_patches(map: &Map, body: &Body) -> Result<Vec<(Surface, Curved)>, Fault> {
    let mut patches = Vec::new();
    let mut triangles = 0;
    for index in body.model.surfaces.clone() {
        map.budget.spend(PER_RECORD)?;
        let Some(patch) = map.lumps.patch(index)? else { continue };
        let Some(surface) = surface(patch.contents) else { continue };
        map.budget.spend(patch.vertices.len().saturating_mul(PER_RECORD))?;
        let points = patch.vertices.map(|at| Ok(map.lumps.vertex(at)? + body.offset));
        let curved = Curved::new(points.collect::<Result<_, Fault>>()?, patch.width);
        let traced = (surface.blocks_sight.then(|| curved.as_traced()).flatten())
            .map(|traced| (Surface { blocks_movement: false, ..surface }, traced));
        for (surface, curved) in [(surface, curved)].into_iter().chain(traced) {
            triangles += curved.triangle_count();
            limits::check_triangles(triangles)?;
            patches.push((surface, curved));
        }
    }
    map.budget.spend(3 * PER_RECORD * triangles)?;
    Ok(patches)
}

/// Adds the triangles that have an area, with one vertex for each place where corners meet.
fn add_welded(
    surface: Surface,
    triangles: &[[DVec3; 3]],
    builder: &mut Builder,
) -> Result<(), Fault> {
    let mut vertices = Vec::new();
    let mut numbers = HashMap::new();
    let mut number = |corner: DVec3| {
        let vertex = metres(corner);
        *numbers.entry(vertex.to_array().map(f32::to_bits)).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let welded: Vec<_> = (triangles.iter().map(|triangle| triangle.map(snapped)))
        .filter(|&[a, b, c]| (b - a).cross(c - a) != DVec3::ZERO)
        .map(|triangle| triangle.map(&mut number))
        .collect();
    builder.add(surface, vertices, &welded)
}
