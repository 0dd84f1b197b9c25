//! Seeded chance with no state to leak through.

use serde::{Deserialize, Serialize};

/// A random stream, keyed by everything that has been mixed into it. A roll depends only on the
/// key, so one purpose's rolls never shift another's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyedRandom(u64);

impl KeyedRandom {
    pub fn new(seed: u64) -> Self {
        Self(0).with(seed)
    }

    /// An independent stream for this key.
    #[must_use]
    pub fn with(self, key: u64) -> Self {
        // SplitMix64's finaliser.
        let mut bits = (self.0.rotate_left(23) ^ key).wrapping_add(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    /// An independent stream for a named purpose.
    #[must_use]
    #[inline]
    pub fn named(self, purpose: &str) -> Self {
        self.with(
            purpose.bytes().fold(0, |key, byte| key.wrapping_mul(131).wrapping_add(byte.into())),
        )
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    /// From 0 up to 1.
    pub fn unit(self) -> f32 {
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// From 0 up to `count`.
    pub fn below(self, count: usize) -> usize {
        (((self.0 >> 32) * count as u64) >> 32) as usize
    }

    /// The next stream in a sequence, for when the order of rolls is fixed.
    pub fn roll(&mut self) -> Self {
        *self = self.with(1);
        *self
    }

    /// Smooth noise with a mean of 0 and a root mean square of 1, which takes a new heading each
    /// time `phase` passes a whole number.
    pub fn wander(self, phase: f64) -> f32 {
        /// Uniform values blended by smoothstep have a mean square of 26/105.
        const TO_UNIT_RMS: f32 = 2.009_59;
        let (knot, part) = (phase.floor() as i64, (phase - phase.floor()) as f32);
        let at = |knot: i64| self.with(knot as u64).between(-1.0, 1.0);
        let blend = part * part * (3.0 - 2.0 * part);
        (at(knot) * (1.0 - blend) + at(knot.wrapping_add(1)) * blend) * TO_UNIT_RMS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wandering_has_a_root_mean_square_of_one() {
        let random = KeyedRandom::new(1);
        let squares: f32 =
            (0..50_000).map(|step| crate::squared(random.wander(f64::from(step) * 0.137))).sum();
        assert!(((squares / 50_000.0).sqrt() - 1.0).abs() < 0.02);
    }
}
