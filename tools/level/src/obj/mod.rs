//! Wavefront OBJ files.

mod statements;
mod survey;

use std::iter;

use glam::Vec3;

use crate::builder::Builder;
use crate::error::{Fault, fault};
use crate::polygon::Triangulator;
use crate::tags::Tags;
use crate::{Level, ReadOptions, Surface, text};
use statements::statements;

/// `tobj` holds about 100 bytes a face until its object ends, so long objects are split.
const FACES_PER_OBJECT: usize = 250_000;

pub(crate) fn read(bytes: &[u8], options: &ReadOptions) -> Result<Level, Fault> {
    let text = text::decode(bytes);
    survey::check(&text, options)?;
    let mut builder = Builder::default();
    let shapes = Shapes::of(&text, &mut builder);
    let no_materials = |_: &_| Err(tobj::LoadError::OpenFileFailed);
    let (objects, _) =
        tobj::load_obj_buf(&mut shapes.text.as_bytes(), &Default::default(), no_materials)
            .map_err(|error| {
                survey::bad_corner(&text).unwrap_or_else(|| fault!("{error}; export it again"))
            })?;
    for (object, surface) in objects.into_iter().zip(shapes.surfaces) {
        let (positions, _) = object.mesh.positions.as_chunks();
        let vertices: Vec<_> =
            positions.iter().map(|&point| options.to_metres(Vec3::from(point))).collect();
        let triangles = triangles(&object.mesh, &vertices);
        builder.add(surface, vertices, &triangles)?;
    }
    Ok(builder.level)
}

/// The file cut down to positions and faces, with an object for each run of one surface.
///
/// Given the whole file, `tobj` would forget an object's name at its first group, forget a
/// material's name if its file is missing, and refuse colours and comments that do not matter.
struct Shapes {
    text: String,
    /// One for each object in `text`.
    surfaces: Vec<Surface>,
}

impl Shapes {
    fn of(text: &str, builder: &mut Builder) -> Self {
        let mut shapes = Self { text: String::new(), surfaces: Vec::new() };
        let [mut object, mut group, mut material] = [Tags::default(); 3];
        let mut faces = 0;
        for statement in statements(text) {
            match statement.keyword() {
                "o" => {
                    object = Tags::in_name(statement.name(), builder);
                    group = Tags::default();
                }
                "g" => group = Tags::in_name(statement.name(), builder),
                "usemtl" => material = Tags::in_name(statement.name(), builder),
                "v" => shapes.write("v", statement.arguments().take(3)),
                "f" => {
                    let surface = object.and(group).and(material).surface();
                    if shapes.surfaces.last() != Some(&surface) || faces % FACES_PER_OBJECT == 0 {
                        shapes.surfaces.push(surface);
                        shapes.write("o", iter::empty());
                    }
                    shapes.write("f", statement.corners());
                    faces += 1;
                }
                "surf" => builder.warn(
                    "free-form surfaces are left out; convert them to polygons on export".into(),
                ),
                _ => {}
            }
        }
        shapes
    }

    fn write<'a>(&mut self, keyword: &str, words: impl Iterator<Item = &'a str>) {
        self.text.push_str(keyword);
        for word in words {
            self.text.push(' ');
            // Without a placeholder, a corner like "/1/1" would be dropped and not refused.
            self.text.push_str(if word.is_empty() { "?" } else { word });
        }
        self.text.push('\n');
    }
}

fn triangles(mesh: &tobj::Mesh, vertices: &[Vec3]) -> Vec<[u32; 3]> {
    if mesh.face_arities.is_empty() {
        return mesh.indices.as_chunks().0.to_vec();
    }
    let mut triangulator = Triangulator::default();
    let mut triangles = Vec::new();
    let mut rest = mesh.indices.as_slice();
    for &arity in &mesh.face_arities {
        let Some(corners) = rest.split_off(..arity as usize) else { break };
        triangulator.cut(vertices, corners, &mut triangles);
    }
    triangles
}
