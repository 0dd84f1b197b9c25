//! Cutting a face with any number of corners, convex or not, into triangles.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use glam::Vec3;

/// Keeps its buffers from one face to the next.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    points: Vec<[f64; 3]>,
    flattened: Vec<[f64; 2]>,
    cut: Vec<u32>,
}

impl Triangulator {
    /// Appends the face's triangles. `corners` index `vertices`. A face with no area gives none.
    pub fn cut(&mut self, vertices: &[Vec3], corners: &[u32], triangles: &mut Vec<[u32; 3]>) {
        if let [a, b, c] = *corners {
            triangles.push([a, b, c]);
            return;
        }
        self.points.clear();
        self.points.extend(corners.iter().map(|&at| vertices[at as usize].as_dvec3().to_array()));
        if !project3d_to_2d(&self.points, corners.len(), &mut self.flattened) {
            return;
        }
        self.earcut.earcut(self.flattened.iter().copied(), &[], &mut self.cut);
        let (cut, _) = self.cut.as_chunks::<3>();
        triangles.extend(cut.iter().map(|triangle| triangle.map(|at| corners[at as usize])));
    }
}
