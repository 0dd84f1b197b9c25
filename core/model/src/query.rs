//! The spatial questions that a mind asks of geometry, and their answers.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    Aabb, KindId, LinkId, Route, TacticalAnswers, TacticalQuestions, Threat, Trail,
    tactical::is_place,
};

/// One bot's questions in one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Questions {
    /// Whose navmesh to use.
    pub body: KindId,
    /// Whose doors open.
    pub team: u32,
    pub traces: Vec<Trace>,
    pub surface_moves: Vec<SurfaceMove>,
    pub routes: Vec<RouteQuery>,
    pub surveys: Vec<Survey>,
    pub tactical: TacticalQuestions,
}

impl Questions {
    pub fn is_empty(&self) -> bool {
        self.traces.is_empty()
            && self.surface_moves.is_empty()
            && self.routes.is_empty()
            && self.surveys.is_empty()
            && self.tactical.is_empty()
    }

    /// Whether every number is one that geometry can work with. A user's mind may ask anything.
    pub fn is_sound(&self) -> bool {
        let is_goal = |goal: &Goal| match *goal {
            Goal::Anywhere(_) | Goal::Refuge | Goal::Aside => true,
            Goal::Point(point) | Goal::CoverFrom(point) => is_place(&point),
            Goal::Vantage { target: point, range: a, height: b }
            | Goal::LowCover { threat: point, low: a, high: b } => {
                is_place(&point) && !(a + b).is_nan()
            }
        };
        let is_trail =
            |Trail { body, points }: &Trail| body.is_sound() && points.iter().all(is_place);
        self.traces.iter().all(|it| [it.from, it.to, Vec3::splat(it.radius)].iter().all(is_place))
            && self.surface_moves.iter().all(|it| is_place(&it.from) && is_place(&it.to))
            && self.surveys.iter().all(|it| is_place(&it.from) && it.points.iter().all(is_place))
            && self.tactical.is_sound()
            && self.routes.iter().all(|it| {
                is_place(&it.from)
                    && is_goal(&it.goal)
                    && it.avoid_places.iter().all(is_place)
                    && it.trails.iter().all(is_trail)
                    && it.threats.iter().all(Threat::is_sound)
                    && it.bounds.is_none_or(|bounds| is_place(&bounds.min) && is_place(&bounds.max))
                    && it.max_length.is_none_or(f32::is_finite)
            })
    }

    pub fn clear(&mut self) {
        self.traces.clear();
        self.surface_moves.clear();
        self.routes.clear();
        self.surveys.clear();
        self.tactical.clear();
    }
}

/// Each list matches the questions', or is empty if geometry could not answer those.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answers {
    /// How much of each trace is clear, from 0 to 1.
    pub traces: Vec<f32>,
    /// Where each surface move ends.
    pub surface_moves: Vec<Vec3>,
    pub routes: Vec<Route>,
    pub surveys: Vec<Distances>,
    pub tactical: TacticalAnswers,
}

impl Answers {
    pub fn clear(&mut self) {
        self.traces.clear();
        self.surface_moves.clear();
        self.routes.clear();
        self.surveys.clear();
        self.tactical.clear();
    }
}

/// One bot's questions, and room for their answers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inquiry {
    pub questions: Questions,
    pub answers: Answers,
}

/// How far does a shot get? Bodies are ignored, so that nothing unperceived is given away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
}

/// Where does a walk towards `to` end, if it slides along walls and never leaves safe ground?
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SurfaceMove {
    pub from: Vec3,
    pub to: Vec3,
}

/// About how long is the way to each of these points?
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub from: Vec3,
    pub points: Vec<Vec3>,
    pub avoid_links: Vec<LinkId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Distances {
    /// [`Self::UNREACHABLE`] where there is no way, or no way back.
    pub metres: Vec<f32>,
}

impl Distances {
    pub const UNREACHABLE: f32 = 1e9;
}

/// Where a route should end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    /// On the ground at or under this point.
    Point(Vec3),
    /// Somewhere chosen by this random number.
    Anywhere(u64),
    /// Somewhere near that cannot be shot at from this point.
    CoverFrom(Vec3),
    /// Somewhere near from which a muzzle at `height` has a clear line of at most `range` to `target`.
    Vantage { target: Vec3, range: f32, height: f32 },
    /// Somewhere near, behind something that hides a body `low` tall from `threat`, and that a
    /// muzzle at `high` clears.
    LowCover { threat: Vec3, low: f32, high: f32 },
    /// The nearest place where a body may stay: with air, harmless, not closed, and out of any
    /// mover's way. There is no route if it is in one.
    Refuge,
    /// The nearest place off the query's `trails`, and if possible off its `avoid_places`.
    Aside,
}

impl Default for Goal {
    fn default() -> Self {
        Self::Anywhere(0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RouteQuery {
    pub from: Vec3,
    pub goal: Goal,
    /// The route ends inside this box.
    pub bounds: Option<Aabb>,
    /// Give up on anything longer, and on anything partial.
    pub max_length: Option<f32>,
    /// The goal is worth reaching even if there is no way back from it.
    pub may_strand: bool,
    pub avoid_links: Vec<LinkId>,
    /// Places where the bot has been stuck.
    pub avoid_places: Vec<Vec3>,
    /// Doors that have not opened for it.
    pub avoid_doors: Vec<u32>,
    /// Mark where it is single file.
    pub finds_lanes: bool,
    pub trails: Vec<Trail>,
    /// The route keeps out of their sight, as far as that is worth their cost.
    pub threats: Vec<Threat>,
}
