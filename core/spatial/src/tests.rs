//! Seeded property tests on made-up levels.

mod batches;
mod paths;
mod rays;
mod tiles;

use glam::Vec3;
use hindbrain_model::{Aabb, KeyedRandom, Level, Mesh};

fn point_in(bounds: Aabb, random: &mut KeyedRandom) -> Vec3 {
    bounds.min + bounds.size() * Vec3::from_array(std::array::from_fn(|_| random.roll().unit()))
}

fn cuboid(min: impl Into<Vec3>, max: impl Into<Vec3>) -> impl Iterator<Item = [Vec3; 3]> {
    let (min, max) = (min.into(), max.into());
    let corner = move |bits: u8| {
        Vec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min)
    };
    let faces =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    faces.into_iter().flat_map(move |[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)])
}

fn level_of(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Level {
    let triangles = triangles.into_iter().collect();
    let mesh = Mesh {
        triangles,
        blocks_sight: true,
        blocks_shots: true,
        blocks_movement: true,
        cost: 1.0,
        hazard: false,
    };
    Level { meshes: vec![mesh], ..Level::default() }
}

/// A floor wide enough to span several tiles, with pillars, steps and slabs overhead.
fn cluttered(seed: u64) -> Level {
    let mut random = KeyedRandom::new(seed);
    let floor = Aabb { min: Vec3::new(-36.0, 0.0, -24.0), max: Vec3::new(36.0, 0.0, 24.0) };
    let mut triangles: Vec<_> = cuboid(floor.min - Vec3::Y, floor.max).collect();
    for _ in 0..90 {
        let (at, reach) = (
            point_in(floor, &mut random),
            Vec3::new(random.roll().between(0.1, 3.0), 0.0, random.roll().between(0.1, 3.0)),
        );
        let (bottom, top) =
            [(0.0, 4.0), (0.0, 0.4), (0.0, 1.0), (2.5, 2.8)][random.roll().below(4)];
        let turn = glam::Quat::from_rotation_y(random.roll().between(0.0, 3.0));
        triangles.extend(
            cuboid((-reach).with_y(bottom), reach.with_y(top))
                .map(|triangle| triangle.map(|corner| at + turn * corner)),
        );
    }
    level_of(triangles)
}
