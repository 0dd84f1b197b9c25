//! What a game's own code asks. `query.proto` says what each field means.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Aabb, EntityId, KindId, KnownEnemy, tactical::is_place};

pub type QueryId = u64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameQuery {
    pub id: QueryId,
    pub body: KindId,
    pub team: u32,
    pub question: Question,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Ground(GroundQuery),
    Sight { from: Vec3, to: Vec3 },
    Knowledge(EntityId),
}

/// Its answer is a route, which for a point has only that corner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GroundQuery {
    Path { from: Vec3, to: Vec3 },
    Nearest { point: Vec3, from: Option<Vec3> },
    Random { from: Vec3, bounds: Option<Aabb>, roll: u64 },
    Cover { from: Vec3, threats: Vec<Vec3>, within_m: f32 },
    Spawn { eyes: Vec<Vec3>, candidates: Vec<Vec3>, nearest_m: f32, furthest_m: f32, roll: u64 },
}

impl GroundQuery {
    pub(crate) fn is_sound(&self) -> bool {
        match self {
            Self::Path { from, to } => is_place(from) && is_place(to),
            Self::Nearest { point, from } => is_place(point) && from.iter().all(is_place),
            Self::Random { from, bounds, .. } => {
                is_place(from) && bounds.is_none_or(|it| is_place(&it.min) && is_place(&it.max))
            }
            Self::Cover { from, threats, within_m } => {
                is_place(from) && threats.iter().all(is_place) && !within_m.is_nan()
            }
            Self::Spawn { eyes, candidates, nearest_m, furthest_m, .. } => {
                eyes.iter().chain(candidates).all(is_place) && !(nearest_m + furthest_m).is_nan()
            }
        }
    }
}

coded_enum! {
    /// How a query went.
    AnswerStatus {
        Found = 1,
        Partial = 2,
        #[default]
        None = 3,
        Busy = 4,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameAnswer {
    pub id: QueryId,
    pub status: AnswerStatus,
    pub point: Option<Vec3>,
    pub corners: Vec<Vec3>,
    pub length: f32,
    pub enemies: Vec<KnownEnemy>,
}
