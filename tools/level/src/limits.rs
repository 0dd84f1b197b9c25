//! How large a level may be.

use glam::Vec3;

use crate::Bounds;
use crate::error::{Fault, fault};

/// The largest file, in bytes. Also the most that a pk3's map may unpack to, and that a glTF's
/// external buffers may add up to.
pub const MAX_FILE_BYTES: u64 = 512 << 20;
/// The most triangles, with every instance counted.
pub const MAX_TRIANGLES: usize = 4_000_000;
/// The longest horizontal side of a level, in metres.
pub const MAX_ACROSS_M: f32 = 4096.0;
/// The greatest height of a level, in metres.
pub const MAX_HEIGHT_M: f32 = 2000.0;
/// The furthest from the origin along any axis, in metres. There, an `f32` has steps of 8 mm.
pub const MAX_DISTANCE_M: f32 = 100_000.0;
/// The most corners on one OBJ face. Triangulating takes time by the square of this, or worse.
pub const MAX_FACE_CORNERS: usize = 4096;
/// The most JSON objects in a glTF file: nodes, primitives, accessors and the rest together.
pub const MAX_GLTF_OBJECTS: usize = 2_000_000;
/// The most sides on one brush of a Quake III map.
pub const MAX_BRUSH_SIDES: usize = 1024;
/// The most entity text in a Quake III map, in bytes.
pub const MAX_ENTITY_BYTES: usize = 4 << 20;

pub(crate) fn check_bytes(bytes: u64) -> Result<(), Fault> {
    if bytes <= MAX_FILE_BYTES {
        return Ok(());
    }
    Err(fault!(
        "{} MiB is over the limit of {} MiB; export only the collision geometry, without textures",
        bytes.div_ceil(1 << 20),
        MAX_FILE_BYTES >> 20
    ))
}

pub(crate) fn check_triangles(count: usize) -> Result<(), Fault> {
    if count <= MAX_TRIANGLES {
        return Ok(());
    }
    Err(fault!(
        "it has more than the limit of {MAX_TRIANGLES} triangles; export the collision geometry \
         rather than the art"
    ))
}

pub(crate) fn check_extent(bounds: Bounds) -> Result<(), Fault> {
    let extent = bounds.extent();
    let across = extent.x.max(extent.z);
    if across > MAX_ACROSS_M || extent.y > MAX_HEIGHT_M {
        return Err(fault!(
            "it is larger than the limit of {MAX_ACROSS_M} m across and {MAX_HEIGHT_M} m tall; \
             leave out the sky and distant scenery"
        ));
    }
    check_point(bounds.min)?;
    check_point(bounds.max)
}

pub(crate) fn check_point(point: Vec3) -> Result<(), Fault> {
    if point.abs().cmple(Vec3::splat(MAX_DISTANCE_M)).all() {
        return Ok(());
    }
    Err(fault!(
        "the point {point} is beyond the limit of {} km from the origin; check --scale, or move \
         the level nearer",
        MAX_DISTANCE_M / 1000.0
    ))
}
