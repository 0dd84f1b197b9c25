//! What is in a mind, for whoever asks. Nothing in play depends on it.

use std::borrow::Cow;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{EntityId, Sense, Time};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Insight {
    /// In order of id.
    pub enemies: Vec<KnownEnemy>,
    /// Where its lost target may be, with the weight of each place.
    pub belief: Vec<(Vec3, f32)>,
    /// The names of its actions, from the bottom up.
    pub stack: Vec<Cow<'static, str>>,
}

/// `query.proto` says what each field means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownEnemy {
    pub id: EntityId,
    /// `None` if its squad told it.
    pub how: Option<Sense>,
    pub perceived_at: Time,
    pub position: Vec3,
    pub likeliest: Vec3,
    pub is_visible: bool,
    pub is_target: bool,
}
