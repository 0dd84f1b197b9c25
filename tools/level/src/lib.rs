//! Level files in, triangles and markers out.
//!
//! [`read`] takes OBJ, glTF, GLB, Quake III BSP and pk3 files, and gives a [`Level`] in metres,
//! right-handed, with Y up.
//!
//! # Name tags
//!
//! In OBJ and glTF, words in the name of an object, group, node, mesh or material say what a
//! surface is. Case does not matter, tags add up, and a node's tags pass to its children.
//!
//! | Tag | Meaning |
//! |---|---|
//! | `hb_nosight` | Does not block sight, like glass |
//! | `hb_noshots` | Does not stop shots |
//! | `hb_nomove` | Does not block movement, like foliage |
//! | `hb_clip` | Blocks only movement |
//! | `hb_hazard` | Hurts to stand on |
//! | `hb_cost5` | A metre of it is worth avoiding by 5 m; any whole number from 1 to 1000 |
//!
//! In glTF, an empty, childless node whose name starts with `spawn` or holds `hb_spawn` is a spawn
//! point.

mod bounds;
mod bsp;
mod builder;
mod chunk;
mod error;
mod file;
mod gltf;
mod hint;
mod level;
mod limits;
mod obj;
mod options;
mod pk3;
mod polygon;
mod read;
mod spawns;
mod tags;
mod text;

pub use error::Error;
pub use level::*;
pub use limits::*;
pub use options::{Axes, QUAKE_METRES_PER_UNIT, ReadOptions, UnknownAxes};
pub use pk3::maps_in;
pub use read::{read, read_bsp, read_bytes, side_files};
pub use spawns::read_spawns;
