//! Choosing a reader by a file's extension, and the checks that every level must pass.

use std::path::{Path, PathBuf};

use glam::Vec3;

use crate::error::{Fault, fault};
use crate::{Error, Level, Passage, ReadOptions, bsp, file, gltf, hint, limits, obj, pk3};

/// Reads an `.obj`, `.gltf`, `.glb`, `.bsp` or `.pk3` file.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Level, Error> {
    by_extension(path, options)
        .and_then(|level| checked(level, options))
        .map_err(|fault| fault.in_level(path.display()))
}

/// A file's bytes, within the limit on a level's.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    file::bytes(path).map_err(|fault| fault.in_level(path.display()))
}

/// Reads a Quake III map that is already in memory. `name` is only for errors.
pub fn read_bsp(bytes: &[u8], name: &str) -> Result<Level, Error> {
    limits::check_bytes(bytes.len() as u64)
        .and_then(|()| bsp::read(bytes))
        .and_then(|level| checked(level, &ReadOptions::default()))
        .map_err(|fault| fault.in_level(name))
}

/// The files that belong with a level file: a glTF's buffers and images. None if it is unreadable.
pub fn side_files(path: &Path) -> Vec<PathBuf> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if !matches!(extension.to_str(), Some("gltf" | "glb")) {
        return Vec::new();
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    file::bytes(path).and_then(|bytes| gltf::side_files(&bytes, folder)).unwrap_or_default()
}

fn by_extension(path: &Path, options: &ReadOptions) -> Result<Level, Fault> {
    options.check()?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("obj") => obj::read(&file::bytes(path)?, options),
        Some("gltf" | "glb") => {
            gltf::read(&file::bytes(path)?, path.parent().unwrap_or(Path::new("")), options)
        }
        Some("bsp") => bsp::read(&file::bytes(path)?),
        Some("pk3") => pk3::read(path, options.map.as_deref()),
        _ => Err(fault!("unknown format; give an .obj, .gltf, .glb, .bsp or .pk3 file")),
    }
}

fn checked(mut level: Level, options: &ReadOptions) -> Result<Level, Fault> {
    let bounds = level
        .bounds()
        .ok_or_else(|| fault!("it has no triangles; export it with its solid geometry"))?;
    let hint = hint::for_level(&level, options);
    if let Err(fault) = limits::check_extent(bounds) {
        return Err(hint::added_to(fault, hint));
    }
    markers(&level).try_for_each(limits::check_point)?;
    level.warnings.extend(hint);
    Ok(level)
}

/// Every point of a level that is not a vertex.
fn markers(level: &Level) -> impl Iterator<Item = Vec3> {
    let link_points = level.links.iter().flat_map(|link| match link.passage {
        Passage::JumpPad { trigger, .. } => [trigger.min, trigger.max, trigger.max],
        Passage::Teleporter { trigger, to, .. } => [trigger.min, trigger.max, to],
        Passage::Lift { from, to } | Passage::Ladder { from, to } => [from, to, to],
    });
    (level.areas.iter().map(|area| area.bounds))
        .chain(level.doors.iter().map(|door| door.bounds))
        .flat_map(|bounds| [bounds.min, bounds.max])
        .chain(link_points)
        .chain(level.movers.iter().flat_map(|mover| &mover.stops).map(|stop| stop.position))
        .chain(level.spawns.iter().copied())
        .chain(level.items.iter().map(|item| item.position))
}
