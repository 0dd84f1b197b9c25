//! What is in a mind, for whoever asks. Nothing in play depends on it.

use std::borrow::Cow;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Candidate, EntityId, Sense, Time};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Insight {
    /// In order of id.
    pub enemies: Vec<KnownEnemy>,
    /// Where its lost target may be, with the weight of each place.
    pub belief: Vec<(Vec3, f32)>,
    /// The names of its actions, from the bottom up.
    pub stack: Vec<Cow<'static, str>>,
    /// The places that it weighed in this tick, the best first.
    pub candidates: Vec<Candidate>,
    /// The member of its squad that it takes to lead them, which may be itself.
    pub point_man: Option<EntityId>,
    /// The place that it tells its squad that it is making for.
    pub claim: Option<Vec3>,
    /// A centre and a radius.
    pub leash: Option<(Vec3, f32)>,
    /// Where its shot would be stopped, if that is why it holds fire.
    pub obstruction: Option<Vec3>,
    /// Its weapon is for a place, and not for its target.
    pub aims_at_place: bool,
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
