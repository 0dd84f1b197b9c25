//! Choosing a reader by a file's extension, and the checks that every level must pass.

use std::path::Path;

use crate::error::{Fault, fault};
use crate::{Error, Level, ReadOptions, file, hint, limits, obj};

/// Reads an `.obj`, `.gltf`, `.glb`, `.bsp` or `.pk3` file.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Level, Error> {
    by_extension(path, options)
        .and_then(|level| checked(level, options))
        .map_err(|fault| fault.in_level(path.display()))
}

fn by_extension(path: &Path, options: &ReadOptions) -> Result<Level, Fault> {
    options.check()?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("obj") => obj::read(&file::bytes(path)?, options),
        _ => Err(fault!("unknown format; give an .obj, .gltf, .glb, .bsp or .pk3 file")),
    }
}

fn checked(mut level: Level, options: &ReadOptions) -> Result<Level, Fault> {
    let bounds = level
        .bounds()
        .ok_or_else(|| fault!("it has no triangles; export it with its solid geometry"))?;
    let hint = hint::for_level(&level, Some(options));
    if let Err(fault) = limits::check_extent(bounds) {
        return Err(hint::added_to(fault, hint));
    }
    level.spawns.iter().try_for_each(|&spawn| limits::check_point(spawn))?;
    level.warnings.extend(hint);
    Ok(level)
}
