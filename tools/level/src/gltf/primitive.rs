//! The triangles of one glTF primitive: a list, a strip or a fan.

use std::collections::HashMap;

use glam::DVec3;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::{Document, item};
use crate::error::{Fault, fault};

/// A primitive that has triangles, not yet read.
pub(super) struct Part {
    pub triangle_count: usize,
    pub material: Option<usize>,
    mode: Mode,
    positions: usize,
    indices: Option<usize>,
}

impl Part {
    /// `None` for points, lines and empty primitives.
    pub fn of(primitive: &Primitive, document: &Document) -> Result<Option<Self>, Fault> {
        let Checked::Valid(mode) = primitive.mode else {
            return Err(fault!("a primitive has an unknown mode; export it again"));
        };
        let Some(positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else {
            return Ok(None);
        };
        let (positions, indices) = (positions.value(), primitive.indices.map(|at| at.value()));
        let corners = item(&document.accessors, indices.unwrap_or(positions), "accessor")?.count.0;
        let triangle_count = match mode {
            Mode::Triangles => corners / 3,
            Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
        } as usize;
        let material = primitive.material.map(|at| at.value());
        Ok((triangle_count > 0).then_some(Self {
            triangle_count,
            material,
            mode,
            positions,
            indices,
        }))
    }

    /// The vertices that are used, and the triangles between them.
    pub fn read(
        &self,
        document: &Document,
        buffers: &Buffers,
    ) -> Result<(Vec<DVec3>, Vec<[u32; 3]>), Fault> {
        let positions = Elements::<3>::new(document, buffers, self.positions)?;
        let indices =
            self.indices.map(|at| Elements::<1>::new(document, buffers, at)).transpose()?;
        let mut vertices = Vec::new();
        let mut renumbered = HashMap::new();
        let mut vertex_at = |corner: usize| -> Result<u32, Fault> {
            let index = match &indices {
                Some(indices) => indices.get(corner)?[0] as usize,
                None => corner,
            };
            let next = vertices.len() as u32;
            let number = *renumbered.entry(index).or_insert(next);
            if number == next {
                vertices.push(DVec3::from(positions.get(index)?));
            }
            Ok(number)
        };
        let mut triangles = Vec::new();
        for at in 0..self.triangle_count {
            let [a, b, c] = match self.mode {
                Mode::TriangleStrip => [at, at + 1, at + 2],
                Mode::TriangleFan => [0, at + 1, at + 2],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            let [a, b, c] = [vertex_at(a)?, vertex_at(b)?, vertex_at(c)?];
            // Strips repeat a vertex to jump from one row to the next.
            if a != b && b != c && c != a {
                triangles.push([a, b, c]);
            }
        }
        Ok((vertices, triangles))
    }
}
