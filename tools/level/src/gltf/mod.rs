//! glTF 2.0 files, as JSON or GLB.

mod accessor;
mod buffers;
mod document;
mod instances;
mod primitive;
mod scene;

use std::path::{Path, PathBuf};

use crate::builder::Builder;
use crate::error::Fault;
use crate::tags::Tags;
use crate::{Level, ReadOptions, limits};
use buffers::Buffers;
use document::Document;
use primitive::Part;
use scene::Placement;

/// `folder` is where external buffers are looked for.
pub(crate) fn read(bytes: &[u8], folder: &Path, options: &ReadOptions) -> Result<Level, Fault> {
    let (document, binary_chunk) = document::parse(bytes)?;
    let mut builder = Builder::default();
    let placements = scene::walk(&document, options, &mut builder)?;
    let meshes = placed_meshes(&document, placements, &mut builder)?;
    let material_tags: Vec<_> = (document.materials.iter())
        .map(|material| Tags::in_name(material.name.as_deref().unwrap_or_default(), &mut builder))
        .collect();
    let buffers = Buffers::new(&document, binary_chunk.as_deref(), folder);
    for mesh in &meshes {
        for part in &mesh.parts {
            let material = part.material.and_then(|at| material_tags.get(at).copied());
            let part_tags = mesh.tags.and(material.unwrap_or_default());
            let (vertices, triangles) = part.read(&document, &buffers)?;
            for Placement { transform, tags, instances } in &mesh.placements {
                let surface = tags.and(part_tags).surface();
                for copy in 0..instances.count(&document)? {
                    let transform = *transform * instances.transform(copy, &document, &buffers)?;
                    let placed = vertices.iter().map(|vertex| {
                        options.to_metres((transform * vertex.extend(1.0)).truncate().as_vec3())
                    });
                    builder.add(surface, placed, &triangles)?;
                }
            }
        }
    }
    Ok(builder.level)
}

pub(crate) fn side_files(bytes: &[u8], folder: &Path) -> Result<Vec<PathBuf>, Fault> {
    let (document, _) = document::parse(bytes)?;
    let buffers = document.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
    let images = document.images.as_array().into_iter().flatten();
    let uris = buffers.chain(images.filter_map(|image| image["uri"].as_str()));
    Ok(uris.filter_map(|uri| buffers::path_of(uri, folder)).collect())
}

struct PlacedMesh {
    tags: Tags,
    parts: Vec<Part>,
    placements: Vec<Placement>,
}

/// The meshes that appear in the scene, once all their copies are known to be within the limit.
fn placed_meshes(
    document: &Document,
    placements: Vec<Vec<Placement>>,
    builder: &mut Builder,
) -> Result<Vec<PlacedMesh>, Fault> {
    let mut meshes = Vec::new();
    let mut triangles = 0_usize;
    for (mesh, mut placements) in document.meshes.iter().zip(placements) {
        placements.retain(|placement| !matches!(placement.instances.count(document), Ok(0)));
        if placements.is_empty() {
            continue;
        }
        let mut copies = 0_usize;
        for placement in &placements {
            copies = copies.saturating_add(placement.instances.count(document)?);
        }
        let mut parts = Vec::new();
        for primitive in &mesh.primitives {
            let Some(part) = Part::of(primitive, document)? else { continue };
            triangles = triangles.saturating_add(part.triangle_count.saturating_mul(copies));
            limits::check_triangles(triangles)?;
            parts.push(part);
        }
        let tags = Tags::in_name(mesh.name.as_deref().unwrap_or_default(), builder);
        meshes.push(PlacedMesh { tags, parts, placements });
    }
    Ok(meshes)
}
