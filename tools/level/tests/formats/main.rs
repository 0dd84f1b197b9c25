//! The crate through its public API, on files that the tests build.

mod bsp_entities;
mod bsp_geometry;
mod bsp_movers;
mod fixtures;
mod gltf;
mod gltf_colliders;
mod gltf_meshopt;
mod hints;
mod limits;
mod mutations;
mod obj;
mod pk3;
mod spawns;
