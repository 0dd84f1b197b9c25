//! Level files in, triangles and markers out.

mod level;

pub use level::*;
