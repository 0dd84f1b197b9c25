//! A level's chunks, put together.

use std::collections::BTreeSet;

use glam::Vec3;
use hindbrain_model::{
    Aabb, Area, Door, FIRST_FOUND_LINK, Flat, Level, Link, LinkKind, Mesh, limits,
};
use hindbrain_proto::v1 as pb;
use prost::Message;

use crate::{
    LevelSource, Space,
    invalid::{Checked, Within, at_most, in_range, invalid},
};

const MAX_NAVMESH_POLYGONS: usize = 500_000;

pub fn read_level(source: &LevelSource) -> Checked<Level> {
    let mut level = Level::default();
    let mut triangles = 0;
    for (number, bytes) in (1..).zip(&source.chunks) {
        let chunk = pb::LevelChunk::decode(bytes.clone())
            .map_err(|error| invalid!("level chunk {number} is corrupt: {error}"))?;
        triangles += chunk.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum::<usize>();
        at_most("triangles in the level", triangles, limits::TRIANGLES)?;
        let space = chunk.space.map_or(Ok(source.name.space), |space| Space::read(Some(space)));
        space
            .and_then(|space| add_chunk(&chunk, space, &mut level))
            .within(|| format!("level chunk {number}"))?;
    }
    if triangles == 0 && level.navmesh.is_empty() {
        return Err(invalid!("the level is empty: it has no triangles"));
    }

    let corners = level
        .meshes
        .iter()
        .flat_map(|mesh| mesh.triangles.iter().flatten())
        .chain(level.navmesh.iter().flatten());
    let size = Aabb::of(corners.copied()).size();
    if size.x.max(size.z) > limits::LEVEL_WIDTH_M || size.y > limits::LEVEL_HEIGHT_M {
        return Err(invalid!(
            "the level is {:.0} m by {:.0} m and {:.0} m tall, and the limit is {} m across and {} m tall; check its metres_per_unit",
            size.x,
            size.z,
            size.y,
            limits::LEVEL_WIDTH_M,
            limits::LEVEL_HEIGHT_M
        ));
    }
    unique("link", level.links.iter().map(|link| link.id))?;
    unique("door", level.doors.iter().map(|door| door.id))?;
    Ok(level)
}

fn unique(thing: &str, mut ids: impl Iterator<Item = u32>) -> Checked<()> {
    let mut seen = BTreeSet::new();
    ids.find(|&id| !seen.insert(id))
        .map_or(Ok(()), |id| Err(invalid!("the level has {thing} {id} twice")))
}

fn add_chunk(chunk: &pb::LevelChunk, space: Space, level: &mut Level) -> Checked<()> {
    at_most("areas", level.areas.len() + chunk.areas.len(), limits::LEVEL_MARKERS)?;
    at_most("links", level.links.len() + chunk.links.len(), limits::LEVEL_MARKERS)?;
    at_most("doors", level.doors.len() + chunk.doors.len(), limits::LEVEL_MARKERS)?;
    at_most("spawn points", level.spawns.len() + chunk.spawns.len(), limits::LEVEL_MARKERS)?;
    for (number, mesh) in (1..).zip(&chunk.meshes).filter(|(_, mesh)| !mesh.indices.is_empty()) {
        level.meshes.push(read_mesh(mesh, space).within(|| format!("mesh {number}"))?);
    }
    for area in &chunk.areas {
        level.areas.push(Area {
            bounds: space.bounds("an area", area.bounds)?,
            cost: cost(area.cost)?,
            hazard: area.hazard,
        });
    }
    for link in &chunk.links {
        level.links.push(read_link(link, space).within(|| format!("link {}", link.id))?);
    }
    for door in &chunk.doors {
        let bounds = space.bounds("bounds", door.bounds).within(|| format!("door {}", door.id))?;
        level.doors.push(Door { id: door.id, bounds, automatic: door.automatic });
    }
    for &spawn in &chunk.spawns {
        level.spawns.push(space.vector("a spawn point", spawn)?);
    }
    if let Some(navmesh) = &chunk.navmesh {
        level.navmesh.extend(read_navmesh(navmesh, space).within(|| "the navmesh")?);
    }
    at_most("navmesh polygons", level.navmesh.len(), MAX_NAVMESH_POLYGONS)
}

fn cost(cost: Option<f32>) -> Checked<f32> {
    in_range("cost", cost.unwrap_or(1.0), 1.0..=1000.0)
}

/// The vertex that each index names.
fn corners(vertices: &[f32], indices: &[u32], space: Space) -> Checked<Vec<Vec3>> {
    let (vertices, []) = vertices.as_chunks::<3>() else {
        return Err(invalid!(
            "its vertices hold {} numbers, which is not three for each",
            vertices.len()
        ));
    };
    let corner = |&index: &u32| {
        let vertex = vertices
            .get(index as usize)
            .ok_or_else(|| invalid!("it names vertex {index}, and has only {}", vertices.len()))?;
        space.vector("a vertex", *vertex)
    };
    indices.iter().map(corner).collect()
}

fn read_mesh(mesh: &pb::Mesh, space: Space) -> Checked<Mesh> {
    let corners = corners(&mesh.vertices, &mesh.indices, space)?;
    let (triangles, []) = corners.as_chunks::<3>() else {
        return Err(invalid!(
            "it has {} indices, which is not three for each triangle",
            corners.len()
        ));
    };
    Ok(Mesh {
        triangles: triangles.to_vec(),
        blocks_sight: mesh.blocks_sight.unwrap_or(true),
        blocks_shots: mesh.blocks_shots.unwrap_or(true),
        blocks_movement: mesh.blocks_movement.unwrap_or(true),
        cost: cost(mesh.cost)?,
        hazard: mesh.hazard,
    })
}

fn read_link(link: &pb::Link, space: Space) -> Checked<Link> {
    if !(1..FIRST_FOUND_LINK).contains(&link.id) {
        return Err(invalid!("its id must be from 1 to {}", FIRST_FOUND_LINK - 1));
    }
    let kind = LinkKind::from_code(link.kind).ok_or_else(|| invalid!("it has no known kind"))?;
    let (bare, trigger) = (Link { id: link.id, kind, ..Link::default() }, || {
        space.bounds("trigger", link.trigger).map(Some)
    });
    Ok(match kind {
        LinkKind::JumpPad => Link {
            trigger: trigger()?,
            velocity: space.required("velocity", link.velocity)?,
            ..bare
        },
        LinkKind::Teleporter => {
            let velocity = space.optional("velocity", link.velocity)?.unwrap_or_default();
            Link { trigger: trigger()?, to: space.required("to", link.to)?, velocity, ..bare }
        }
        _ => Link {
            from: space.required("from", link.from)?,
            to: space.required("to", link.to)?,
            ..bare
        },
    })
}

fn read_navmesh(navmesh: &pb::Navmesh, space: Space) -> Checked<Vec<Vec<Vec3>>> {
    let corners = corners(&navmesh.vertices, &navmesh.indices, space)?;
    let triangles = vec![3; if navmesh.sizes.is_empty() { corners.len() / 3 } else { 0 }];
    let mut left = corners.as_slice();
    let mut polygons = Vec::new();
    for (number, &size) in (1..).zip(navmesh.sizes.iter().chain(&triangles)) {
        let polygon = left.split_off(..size as usize).filter(|_| (3..=64).contains(&size));
        let polygon = polygon.ok_or_else(|| {
            invalid!(
                "polygon {number} has {size} vertices; it needs from 3 to 64, and that many indices"
            )
        })?;
        let turn = |index: usize| {
            let [a, b, c] = [0, 1, 2].map(|step| polygon[(index + step) % polygon.len()]);
            (b - a).flat().normalize_or_zero().flat_cross((c - b).flat().normalize_or_zero())
        };
        if (0..polygon.len()).any(|index| turn(index) > 0.02)
            && (0..polygon.len()).any(|index| turn(index) < -0.02)
        {
            return Err(invalid!("polygon {number} is not convex"));
        }
        polygons.push(polygon.to_vec());
    }
    if left.is_empty() {
        Ok(polygons)
    } else {
        Err(invalid!("{} indices belong to no polygon", left.len()))
    }
}
