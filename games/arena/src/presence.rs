//! How an actor appears to its enemies.

use glam::Vec3;

use crate::{
    Error,
    error::{check, check_point},
};

/// The fields mean what they do in [`pb::Entity`](hindbrain_sdk::pb::Entity).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Presence {
    /// No weapon hurts it meanwhile.
    pub untargetable: bool,
    pub threat: Option<f32>,
    pub visibility: Option<f32>,
    pub max_attackers: Option<u32>,
    /// From its feet when it stands. An instant shot through it does double damage.
    pub aim_point: Option<Vec3>,
}

impl Presence {
    pub(crate) fn check(&self) -> Result<(), Error> {
        check("threat", self.threat.unwrap_or(1.0), 0.0..=1000.0)?;
        check("visibility", self.visibility.unwrap_or(1.0), 0.0..=10.0)?;
        check_point("an aim point", self.aim_point.unwrap_or_default())
    }
}
