//! A bare floor, for the benchmarks that make their own ticks.

use hindbrain_sdk::{LevelData, Setup, pb};

pub(super) fn setup(half_width: f32, hz: f32) -> Setup {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let vertices = corners.map(|[x, z]| [x * half_width, 0.0, z * half_width]).concat();
    let floor = pb::Mesh { vertices, indices: vec![0, 2, 1, 0, 3, 2], ..Default::default() };
    let mut setup =
        Setup::new(LevelData::new(pb::LevelChunk { meshes: vec![floor], ..Default::default() }));
    setup.settings.tick_hz = Some(hz);
    setup
}

pub(super) fn body(id: u64, team: u32, position: [f32; 3]) -> pb::Entity {
    pb::Entity { id, team, position: Some(position.into()), ..Default::default() }
}
