//! Gathers what a reader finds into a level, with one mesh for each kind of surface.

use std::collections::HashMap;

use glam::Vec3;

use crate::error::{Fault, fault};
use crate::{Level, Link, Mesh, Mover, Passage, Surface, limits};

/// The most warnings that are kept. More would bury the first ones.
const MOST_WARNINGS: usize = 50;

#[derive(Clone, Default)]
pub(crate) struct Builder {
    pub level: Level,
    mesh_by_surface: HashMap<([bool; 4], u32), usize>,
    triangle_count: usize,
}

impl Builder {
    /// Adds triangles whose corners count from the first of `vertices`, which are in metres.
    pub fn add(
        &mut self,
        surface: Surface,
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: &[[u32; 3]],
    ) -> Result<(), Fault> {
        if triangles.is_empty() {
            return Ok(());
        }
        self.triangle_count += triangles.len();
        limits::check_triangles(self.triangle_count)?;
        let mesh = self.mesh(surface);
        let first = mesh.vertices.len();
        mesh.vertices.extend(vertices);
        if !mesh.vertices[first..].iter().all(|vertex| vertex.is_finite()) {
            return Err(fault!("a vertex is not a finite number; repair it and export again"));
        }
        let shifted = |corners: &[u32; 3]| corners.map(|corner| corner + first as u32);
        mesh.triangles.extend(triangles.iter().map(shifted));
        Ok(())
    }

    /// One with no triangles, or with the id of another, is left out.
    pub fn add_mover(&mut self, mover: Mover) -> Result<(), Fault> {
        if !mover.meshes.is_empty() && self.level.movers.iter().all(|other| other.id != mover.id) {
            self.triangle_count += mover.meshes.iter().map(|it| it.triangles.len()).sum::<usize>();
            limits::check_triangles(self.triangle_count)?;
            self.level.movers.push(mover);
        }
        Ok(())
    }

    pub fn link(&mut self, passage: Passage) {
        let id = self.level.links.len() as u32 + 1;
        self.level.links.push(Link { id, passage });
    }

    pub fn warn(&mut self, warning: String) {
        let warnings = &mut self.level.warnings;
        if warnings.len() > MOST_WARNINGS || warnings.contains(&warning) {
            return;
        }
        let is_full = warnings.len() == MOST_WARNINGS;
        warnings.push(if is_full { "further warnings are left out".to_owned() } else { warning });
    }

    fn mesh(&mut self, surface: Surface) -> &mut Mesh {
        let Surface { blocks_sight, blocks_shots, blocks_movement, cost, hazard } = surface;
        let key = ([blocks_sight, blocks_shots, blocks_movement, hazard], cost.to_bits());
        let meshes = &mut self.level.meshes;
        let index = *self.mesh_by_surface.entry(key).or_insert_with(|| {
            meshes.push(Mesh { surface, ..Mesh::default() });
            meshes.len() - 1
        });
        &mut meshes[index]
    }
}
