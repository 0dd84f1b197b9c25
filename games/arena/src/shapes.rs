//! Building levels out of boxes, ramps and stairs.

use glam::Vec3;
use hindbrain_level::{Bounds, Mesh};

const RAMP_THICKNESS_M: f32 = 0.3;

/// Each face of a solid whose corner `n` is at the far end of X, Y and Z as bits 0, 1 and 2 say.
const FACES: [[u32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

pub fn add_box(mesh: &mut Mesh, bounds: Bounds) {
    add_solid(mesh, |x, y, z| Vec3::select(glam::BVec3::new(x, y, z), bounds.max, bounds.min));
}

/// Adds a slab 0.3 m thick. `from` and `to` are the ends of the centre line of its top face.
pub fn add_ramp(mesh: &mut Mesh, from: Vec3, to: Vec3, width: f32) {
    let aside = half_width(from, to, width);
    add_solid(mesh, |far_side, top, far_end| {
        let end = if far_end { to } else { from };
        let edge = if far_side { end + aside } else { end - aside };
        if top { edge } else { edge - Vec3::Y * RAMP_THICKNESS_M }
    });
}

/// Adds a solid flight that climbs from `from` to `to`, the ends of its centre line.
pub fn add_stairs(mesh: &mut Mesh, from: Vec3, to: Vec3, width: f32, steps: u16) {
    let aside = half_width(from, to, width);
    let after = |step: u16| from.lerp(to, f32::from(step) / f32::from(steps));
    for step in 0..steps {
        let (front, back) = (after(step), after(step + 1));
        add_solid(mesh, |far_side, top, far_end| {
            let end = if far_end { back } else { front }.with_y(if top { back.y } else { from.y });
            if far_side { end + aside } else { end - aside }
        });
    }
}

fn half_width(from: Vec3, to: Vec3, width: f32) -> Vec3 {
    Vec3::Y.cross(to - from).normalize_or(Vec3::X) * (width / 2.0)
}

fn add_solid(mesh: &mut Mesh, corner: impl Fn(bool, bool, bool) -> Vec3) {
    let first = mesh.vertices.len() as u32;
    mesh.vertices.extend((0..8).map(|bits| corner(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0)));
    for [a, b, c, d] in FACES.map(|face| face.map(|index| first + index)) {
        mesh.triangles.extend([[a, b, c], [a, c, d]]);
    }
}
