//! What limits a modern gun's fire: its magazine, kick, sights and heat. In seconds and radians.

use hindbrain_sdk::pb;

#[derive(Clone, Copy)]
pub(crate) struct Magazine {
    pub shots: u32,
    pub reload_s: f32,
}

/// Bloom and recoil grow together, shot by shot.
#[derive(Clone, Copy)]
pub(crate) struct Kick {
    pub spread_per_shot: f32,
    pub recoil_per_shot: f32,
    /// After this many shots they grow no more.
    pub most_shots: f32,
    /// The time that full bloom and recoil take to wear off.
    pub recovery_s: f32,
}

/// What the spread and the body's speed are multiplied by.
#[derive(Clone, Copy)]
pub(crate) struct Sights {
    pub spread: f32,
    pub speed: f32,
}

/// At a heat of 1 the weapon locks until it is cold.
#[derive(Clone, Copy)]
pub(crate) struct Heat {
    pub per_shot: f32,
    pub cooling: f32,
}

impl From<Magazine> for pb::Magazine {
    fn from(Magazine { shots, reload_s }: Magazine) -> Self {
        Self { shots, reload_s: Some(reload_s) }
    }
}

impl From<Kick> for pb::Kick {
    fn from(kick: Kick) -> Self {
        Self {
            spread_per_shot: kick.spread_per_shot,
            max_spread: Some(kick.spread_per_shot * kick.most_shots),
            recoil_per_shot: kick.recoil_per_shot,
            max_recoil: Some(kick.recoil_per_shot * kick.most_shots),
            recovery_s: Some(kick.recovery_s),
        }
    }
}

impl From<Sights> for pb::Sights {
    fn from(Sights { spread, speed }: Sights) -> Self {
        Self { spread: Some(spread), speed: Some(speed) }
    }
}

impl From<Heat> for pb::Heat {
    fn from(Heat { per_shot, cooling }: Heat) -> Self {
        Self { per_shot, cooling }
    }
}
