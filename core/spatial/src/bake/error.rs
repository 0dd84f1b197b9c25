//! Why a level cannot be baked.

use glam::Vec3;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    #[error("no triangles that block movement")]
    Empty,
    #[error(
        "no walkable ground for a body {radius} m in radius and {height} m tall. The level is {:.1} m by {:.1} m \
         and {:.1} m tall; check its axes and scale",
        size.x, size.z, size.y
    )]
    NoGround { size: Vec3, radius: f32, height: f32 },
    #[error(
        "triangles that cover {area_km2:.1} km², and the limit is {limit_km2:.1} km²; check its scale"
    )]
    TooMuchSurface { area_km2: f32, limit_km2: f32 },
}
