//! A level's chunks, put together.

use std::{collections::BTreeSet, sync::Arc};

use glam::Vec3;
use hindbrain_model::{
    Aabb, Area, Door, FIRST_FOUND_LINK, Flat, Level, Link, LinkKind, Mesh, Mover, Stop, Timetable,
    limits,
};
use hindbrain_proto::v1 as pb;
use prost::Message;

use crate::{
    LevelSource, Space,
    invalid::{Checked, Within, at_most, in_range, invalid},
};

const MAX_NAVMESH_POLYGONS: usize = 500_000;
/// In metres a second, of a mover whose stops give no times.
const MOVER_SPEED: f32 = 2.0;

pub fn read_level(source: &LevelSource) -> Checked<Level> {
    let mut level = Level::default();
    let mut triangles = 0;
    for (number, bytes) in (1..).zip(&source.chunks) {
        let chunk = pb::LevelChunk::decode(bytes.clone())
            .map_err(|error| invalid!("level chunk {number} is corrupt: {error}"))?;
        let meshes = chunk.meshes.iter().chain(chunk.movers.iter().flat_map(|it| &it.meshes));
        triangles += meshes.map(|mesh| mesh.indices.len() / 3).sum::<usize>();
        at_most("triangles in the level", triangles, limits::TRIANGLES)?;
        add_chunk(&chunk, source.name.space, &mut level)
            .within(|| format!("level chunk {number}"))?;
    }
    if triangles == 0 && level.navmesh.is_empty() && !level.streamed {
        return Err(invalid!("the level is empty: it has no triangles"));
    }

    let corners = level
        .meshes
        .iter()
        .flat_map(|mesh| mesh.triangles.iter().flatten())
        .chain(level.navmesh.iter().flatten())
        .chain(level.water.iter().flat_map(|water| [&water.min, &water.max]));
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
    check_ids(&level).map(|()| level)
}

pub(crate) fn check_ids(level: &Level) -> Checked<()> {
    unique("link", level.links.iter().map(|link| link.id))?;
    unique("door", level.doors.iter().map(|door| door.id))?;
    unique("mover", level.movers.iter().map(|mover| mover.timetable.mover))
}

fn unique(thing: &str, mut ids: impl Iterator<Item = u32>) -> Checked<()> {
    let mut seen = BTreeSet::new();
    ids.find(|&id| !seen.insert(id))
        .map_or(Ok(()), |id| Err(invalid!("the level has {thing} {id} twice")))
}

/// `space` is the match's, for a chunk that has none of its own.
pub(crate) fn add_chunk(chunk: &pb::LevelChunk, space: Space, level: &mut Level) -> Checked<()> {
    let space = chunk.space.map_or(Ok(space), |own| Space::read(Some(own)))?;
    at_most("boxes of water", level.water.len() + chunk.water.len(), limits::LEVEL_MARKERS)?;
    at_most("movers", level.movers.len() + chunk.movers.len(), limits::MOVERS)?;
    at_most("areas", level.areas.len() + chunk.areas.len(), limits::LEVEL_MARKERS)?;
    at_most("links", level.links.len() + chunk.links.len(), limits::LEVEL_MARKERS)?;
    at_most("doors", level.doors.len() + chunk.doors.len(), limits::LEVEL_MARKERS)?;
    at_most("spawn points", level.spawns.len() + chunk.spawns.len(), limits::LEVEL_MARKERS)?;
    level.streamed |= chunk.streamed;
    level.meshes.extend(read_meshes(&chunk.meshes, space)?);
    for mover in &chunk.movers {
        level.movers.push(read_mover(mover, space).within(|| format!("mover {}", mover.id))?);
    }
    for &water in &chunk.water {
        level.water.push(space.bounds("a box of water", Some(water))?);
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
        level.doors.push(read_door(door, space).within(|| format!("door {}", door.id))?);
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

fn read_door(door: &pb::Door, space: Space) -> Checked<Door> {
    at_most("leaves", door.leaves.len(), limits::STOPS)?;
    Ok(Door {
        id: door.id,
        bounds: space.bounds("bounds", door.bounds)?,
        automatic: door.automatic,
        is_used: door.r#use,
        switch: space.optional("switch_at", door.switch_at)?,
        team: door.team,
        leaves: door.leaves.clone(),
    })
}

fn read_mover(mover: &pb::Mover, space: Space) -> Checked<Mover> {
    at_most("stops", mover.stops.len(), limits::STOPS)?;
    let meshes = read_meshes(&mover.meshes, space)?;
    let bounds = Aabb::of(meshes.iter().flat_map(|mesh| mesh.triangles.as_flattened()).copied());
    if meshes.is_empty() {
        return Err(invalid!("it has no triangles"));
    }
    let seconds =
        |name, given: Option<f32>| given.map(|it| in_range(name, it, 0.0..=1e6)).transpose();
    let read_stop = |stop: &pb::Stop, next: &pb::Stop| {
        let pose = space.pose(stop.position, stop.rotation)?;
        // A fault in the next is reported as its own.
        let onward = space.pose(next.position, next.rotation).unwrap_or(pose);
        let ways = pose.corners(bounds).into_iter().zip(onward.corners(bounds));
        let way = ways.map(|(from, to)| from.distance(to)).fold(0.0, f32::max);
        Ok(Stop {
            pose,
            wait_s: seconds("wait_s", stop.wait_s)?,
            travel_s: seconds("travel_s", stop.travel_s)?.unwrap_or(way / MOVER_SPEED),
            switch: space.optional("switch_at", stop.switch_at)?,
        })
    };
    let stops = (1..).zip(mover.stops.iter().zip(mover.stops.iter().cycle().skip(1)));
    let stops = stops
        .map(|(number, (stop, next))| read_stop(stop, next).within(|| format!("stop {number}")))
        .collect::<Checked<_>>()?;
    let timetable = Timetable { mover: mover.id, bounds, stops, is_used: mover.r#use };
    Ok(Mover { meshes, timetable: Arc::new(timetable) })
}

fn read_meshes(meshes: &[pb::Mesh], space: Space) -> Checked<Vec<Mesh>> {
    let filled = (1..).zip(meshes).filter(|(_, mesh)| !mesh.indices.is_empty());
    filled
        .map(|(number, mesh)| read_mesh(mesh, space).within(|| format!("mesh {number}")))
        .collect()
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
        LinkKind::Ride | LinkKind::Swim => {
            return Err(invalid!("rides and swims are found from the level's movers and water"));
        }
        _ => Link {
            switch: space.optional("switch_at", link.switch_at)?,
            is_used: link.r#use,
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
