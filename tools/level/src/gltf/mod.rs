//! glTF 2.0 files, as JSON or GLB.

mod accessor;
mod buffers;
mod colliders;
mod document;
mod instances;
mod meshopt;
mod primitive;
mod scene;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::builder::Builder;
use crate::error::Fault;
use crate::tags::Tags;
use crate::{Geometry, Level, ReadOptions, limits};
use buffers::Buffers;
use colliders::{Collider, Triangles};
use document::{Document, item};
use primitive::Part;
use scene::{Contents, Placement};

/// Colliders that give less than this share of the ground are a few props, and not the level.
const LEAST_COLLIDER_SHARE: f32 = 0.25;

/// `folder` is where external buffers are looked for.
pub(crate) fn read(bytes: &[u8], folder: &Path, options: &ReadOptions) -> Result<Level, Fault> {
    let (document, binary_chunk) = document::parse(bytes)?;
    let mut builder = Builder::default();
    let Contents { mut drawn, colliders } = scene::walk(&document, options, &mut builder)?;
    let buffers = Buffers::new(&document, binary_chunk.as_deref(), folder);
    let reader = Reader { document: &document, buffers, options };
    if colliders.is_empty() {
        reader.add_meshes(drawn, &mut builder)?;
        return Ok(Level { geometry: Some(Geometry::Drawn), ..builder.level });
    }
    reader.add_colliders(colliders, &mut builder)?;

    // A tagged mesh, such as foliage, lava or a clip, is there for the bots, collider or not.
    let is_tagged = |placement: &mut Placement| placement.is_tagged;
    drawn.iter_mut().for_each(|placements| placements.retain(|it| !it.has_body));
    let tagged = drawn.iter_mut().map(|it| it.extract_if(.., is_tagged).collect()).collect();
    let (collider_floor, mut whole) = (floor_area(&builder.level), builder.clone());
    reader.add_meshes(drawn, &mut whole)?;
    let (mut builder, geometry) =
        match collider_floor < LEAST_COLLIDER_SHARE * floor_area(&whole.level) {
            true => (whole, Geometry::Both),
            false => (builder, Geometry::Colliders),
        };
    reader.add_meshes(tagged, &mut builder)?;
    Ok(Level { geometry: Some(geometry), ..builder.level })
}

/// Seen from above, counting each layer.
fn floor_area(level: &Level) -> f32 {
    let triangles = level.meshes.iter().flat_map(|mesh| {
        mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.vertices[corner as usize]))
    });
    triangles.map(|[a, b, c]| (b - a).cross(c - a).y.abs()).sum()
}

struct Reader<'a> {
    document: &'a Document,
    buffers: Buffers<'a>,
    options: &'a ReadOptions,
}

impl Reader<'_> {
    /// `placements` are for each of the document's meshes.
    fn add_meshes(
        &self,
        placements: Vec<Vec<Placement>>,
        builder: &mut Builder,
    ) -> Result<(), Fault> {
        let meshes = placed_meshes(self.document, placements, builder)?;
        let material_tags: Vec<_> = (self.document.materials.iter())
            .map(|material| Tags::in_name(material.name.as_deref().unwrap_or_default(), builder))
            .collect();
        for mesh in &meshes {
            for part in &mesh.parts {
                let material = part.material.and_then(|at| material_tags.get(at).copied());
                let tags = mesh.tags.and(material.unwrap_or_default());
                let triangles = part.read(self.document, &self.buffers)?;
                mesh.placements
                    .iter()
                    .try_for_each(|it| self.place(&triangles, tags, it, builder))?;
            }
        }
        Ok(())
    }

    fn add_colliders(
        &self,
        colliders: Vec<(Collider, Placement)>,
        builder: &mut Builder,
    ) -> Result<(), Fault> {
        let (meshes, mut hulls) = (&self.document.meshes, BTreeMap::new());
        let mut plain: Vec<_> = meshes.iter().map(|_| Vec::new()).collect();
        for (collider, placement) in colliders {
            let (index, is_convex) = match collider {
                Collider::Mesh { index, is_convex } => (index, is_convex),
                Collider::Shape(triangles) => {
                    self.place(&triangles, Tags::default(), &placement, builder)?;
                    continue;
                }
            };
            let mesh = item(meshes, index, "mesh")?;
            if is_convex && !hulls.contains_key(&index) {
                hulls.insert(index, self.hull_of(mesh)?);
            }
            match hulls.get(&index).and_then(Option::as_ref).filter(|_| is_convex) {
                Some(hull) => self.place(hull, Tags::default(), &placement, builder)?,
                None => plain[index].push(placement),
            }
        }
        self.add_meshes(plain, builder)
    }

    fn hull_of(&self, mesh: &gltf::json::Mesh) -> Result<Option<Triangles>, Fault> {
        let (mut points, mut triangles) = (Vec::new(), 0_usize);
        for primitive in &mesh.primitives {
            let Some(part) = Part::of(primitive, self.document)? else { continue };
            triangles = triangles.saturating_add(part.triangle_count);
            limits::check_triangles(triangles)?;
            points.extend(part.read(self.document, &self.buffers)?.0.iter().map(|it| it.as_vec3()));
        }
        Ok(colliders::hull(points))
    }

    fn place(
        &self,
        (vertices, triangles): &Triangles,
        own_tags: Tags,
        Placement { transform, tags, instances, .. }: &Placement,
        builder: &mut Builder,
    ) -> Result<(), Fault> {
        let copies = instances.count(self.document)?;
        limits::check_triangles(copies.saturating_mul(triangles.len().max(1)))?;
        for copy in 0..copies {
            let transform = *transform * instances.transform(copy, self.document, &self.buffers)?;
            let placed = vertices.iter().map(|vertex| {
                self.options.to_metres((transform * vertex.extend(1.0)).truncate().as_vec3())
            });
            builder.add(tags.and(own_tags).surface(), placed, triangles)?;
        }
        Ok(())
    }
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
