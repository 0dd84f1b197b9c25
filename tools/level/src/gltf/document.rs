//! The parts of a glTF file that shape a level.
//!
//! Only the `gltf` crate's JSON types are used. Its validation and its readers panic on some bad
//! indices and counts, and refuse files over textures and extensions that do not matter here.

use std::borrow::Cow;

use gltf::json::{Accessor, Buffer, Index, Mesh, Node, buffer::View};
use serde::Deserialize;

use crate::error::{Fault, fault};
use crate::limits::MAX_GLTF_OBJECTS;
use crate::text;

const DRACO: &str = "KHR_draco_mesh_compression";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub accessors: Vec<Accessor>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<View>,
    pub extensions: gltf::json::Value,
    /// Untyped, so that a fault in one refuses no level.
    pub images: gltf::json::Value,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<Node>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Material {
    pub name: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<Index<Node>>,
}

type Chunk<'a> = Cow<'a, [u8]>;

/// The document, and the binary chunk if the file is a GLB that has one.
pub(super) fn parse(bytes: &[u8]) -> Result<(Document, Option<Chunk<'_>>), Fault> {
    let (json, binary) =
        if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
    // An object costs a hundred times more in memory than its two braces do in the file.
    if json.iter().filter(|&&byte| byte == b'{').count() > MAX_GLTF_OBJECTS {
        return Err(fault!(
            "it has more than the limit of {MAX_GLTF_OBJECTS} JSON objects; merge meshes on export"
        ));
    }
    let document: Document = gltf::json::deserialize::from_str(&text::decode(&json))
        .map_err(|error| fault!("not valid glTF 2.0: {error}; export it again"))?;
    if document.extensions_required.iter().any(|name| name == DRACO) {
        return Err(fault!(
            "its meshes are packed with {DRACO}; export it without Draco, or with meshopt"
        ));
    }
    Ok((document, binary))
}

fn split_glb(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>), Fault> {
    // The crate subtracts the header's size from the declared length without looking.
    if matches!(bytes.get(8..12), Some([0..12, 0, 0, 0])) {
        return Err(fault!(
            "not a valid GLB: its header gives too short a length; export it again"
        ));
    }
    let glb = gltf::Glb::from_slice(bytes)
        .map_err(|error| fault!("not a valid GLB: {error}; export or copy it again"))?;
    Ok((glb.json, glb.bin))
}

/// The item that an index in the file points at.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T, Fault> {
    items.get(index).ok_or_else(|| {
        fault!("it refers to {what} {index}, but has only {}; export it again", items.len())
    })
}
