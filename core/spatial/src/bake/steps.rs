//! Telling a step from a slope.
//!
//! To voxels both are a rise from one cell to the next. Spans are first joined wherever either
//! could explain the rise, and those in doubt are then measured against the triangles.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    field::{Field, SIDES},
    flight::World,
};

/// So that a step of just the declared height is climbed.
const LEEWAY_M: f32 = 0.005;

/// The plane of a span's surface.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    through: Vec3,
    /// Its rise for each metre along X and Z.
    slope: Vec2,
}

impl Surface {
    pub fn of(field: &Field, world: &World, span: usize) -> Self {
        let (cell, voxel) = (field.voxels.cell_size, field.voxels.cell_height);
        let (middle, steepest) = (field.middle(span), world.walker.steepest_rise());
        // Any face that crosses the cell, and is no thinner, covers one of its corners.
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)]
            .map(|(x, z)| middle + Vec3::new(x, 0.0, z) * (cell / 2.0 + 0.001) + Vec3::Y * 0.01);
        let surface_under = |corner| {
            let (through, normal) =
                world.walls.plane_under(corner, voxel + 0.02 + steepest * cell)?;
            let slope = Some(-normal.xz() / normal.y).filter(|it| it.length() <= steepest);
            Some(Self { through, slope: slope.unwrap_or_default() })
        };
        let is_top = |it: &Self| it.through.y + it.slope.length() * cell > middle.y - voxel - 0.01;
        (corners.into_iter().filter_map(surface_under).filter(is_top))
            .max_by(|a, b| a.through.y.total_cmp(&b.through.y))
            .unwrap_or(Self { through: middle - Vec3::Y * (voxel / 2.0), slope: Vec2::ZERO })
    }

    pub fn height_at(&self, point: Vec3) -> f32 {
        self.through.y + self.slope.dot((point - self.through).xz())
    }
}

/// Parts the spans that have too high a step between them.
pub(super) fn part_at_high_steps(field: &mut Field, world: &World) {
    let (step, cell) = (world.walker.step_height + LEEWAY_M, field.voxels.cell_size);
    let surely_climbed = (step / field.voxels.cell_height) as u16;
    let mut surfaces = vec![None; field.cells.len()];
    for (span, side) in field.spans().flat_map(|span| [(span, 1), (span, 2)]) {
        let Some(next) = field.beside(span, side) else { continue };
        if field.level(span).abs_diff(field.level(next)) < surely_climbed {
            continue;
        }
        let [here, there] = [span, next]
            .map(|it| *surfaces[it].get_or_insert_with(|| Surface::of(field, world, it)));
        let seam = field.middle(span) + SIDES[side].as_vec2().extend(0.0).xzy() * (cell / 2.0);
        // Two planes that meet in a crease somewhere in these cells are this far apart at most.
        let crease = here.slope.distance(there.slope) * 1.2 * cell + LEEWAY_M;
        if (here.height_at(seam) - there.height_at(seam)).abs() > step.max(crease) {
            field.voxels.spans[span].set_con(side as u8, None);
            field.voxels.spans[next].set_con((side as u8 + 2) % 4, None);
        }
    }
}
