//! Treating the points in one small cube as the same.

use glam::{Vec3, Vec3A};

/// Never 0. Cubes that are 1,024 apart have the same one.
#[inline]
pub(crate) fn cell_key(point: Vec3, size: f32) -> u32 {
    let cell = (Vec3A::from(point) / size).floor().as_ivec3().as_uvec3() & 1023;
    1 << 30 | cell.x << 20 | cell.y << 10 | cell.z
}

/// The place for a key in a table whose length is a power of two, up to 65,536.
#[inline]
pub(crate) fn slot_of(key: u32, slots: usize) -> usize {
    (key.wrapping_mul(0x9e37_79b9) >> 16) as usize & (slots - 1)
}

/// The cubes that one query has met. It forgets a few, and then takes them for new.
pub(crate) struct Met([u32; 1024]);

impl Met {
    pub fn none() -> Self {
        Self([0; _])
    }

    #[inline]
    pub fn is_new(&mut self, key: u32) -> bool {
        std::mem::replace(&mut self.0[slot_of(key, self.0.len())], key) != key
    }
}
