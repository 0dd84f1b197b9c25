//! Making a level larger without changing what it is like.

use glam::Vec3;
use hindbrain_level::{Area, Bounds, Item, Level, Mesh};
use hindbrain_model::Aabb;

const GAP_M: f32 = 2.0;

/// Copies of the level and its spawn points in a grid, without links and doors.
pub(super) fn side_by_side(level: &Level, spawns: &[Vec3], copies: u8) -> (Level, Vec<Vec3>) {
    let size =
        Aabb::of(level.meshes.iter().flat_map(|mesh| mesh.vertices.iter().copied())).size() + GAP_M;
    let across = f32::from(copies).sqrt().ceil() as u8;
    let (mut all, mut all_spawns) =
        (Level { physics: level.physics, ..Level::default() }, Vec::new());
    for copy in 0..copies {
        let by = size * Vec3::new((copy % across).into(), 0.0, (copy / across).into());
        let moved = |points: &[Vec3]| points.iter().map(|&point| point + by).collect::<Vec<_>>();
        all.meshes.extend(
            level
                .meshes
                .iter()
                .map(|mesh| Mesh { vertices: moved(&mesh.vertices), ..mesh.clone() }),
        );
        all.areas.extend(level.areas.iter().map(|&area| Area {
            bounds: Bounds { min: area.bounds.min + by, max: area.bounds.max + by },
            ..area
        }));
        all.items.extend(
            level.items.iter().map(|item| Item { position: item.position + by, ..item.clone() }),
        );
        all.spawns.extend(moved(&level.spawns));
        all_spawns.extend(moved(spawns));
    }
    (all, all_spawns)
}
