//! The questions that tactics ask of geometry. None knows of any body but those that it names.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Aabb, GroundQuery, Route, View};

/// The most threats, allies or points that one query may name.
const MOST_NAMED: usize = 512;

/// Ground within `range` that has a line to `eye` is dearer by `cost`: for a route, in metres for
/// each metre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Threat {
    pub eye: Vec3,
    pub range: f32,
    pub cost: f32,
}

/// Which place near here scores best?
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PositionQuery {
    pub from: Vec3,
    /// The longest walk.
    pub within_m: f32,
    pub bounds: Option<Aabb>,
    /// A centre and a radius to stay inside.
    pub leash: Option<(Vec3, f32)>,
    pub muzzle_height: f32,
    /// Only places with a line of fire to this will do.
    pub mark: Option<Mark>,
    pub threats: Vec<Threat>,
    pub allies: Vec<Vec3>,
    pub weights: Weights,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub at: Vec3,
    /// The range to fight it at, and the longest that will do.
    pub best_m: f32,
    pub reach_m: f32,
}

/// What each is worth in a place's score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    /// Taken off for each metre of the walk.
    pub travel: f32,
    /// Taken off for being twice, or half, the best range.
    pub range: f32,
    pub partial_cover: f32,
    /// For each metre above the mark, up to three.
    pub height: f32,
    /// Taken off for standing on an ally.
    pub spacing: f32,
    /// For each metre nearer to the nearest ally.
    pub company: f32,
    /// For each metre further from the nearest threat.
    pub distance: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub at: Vec3,
    /// How much better it scores than staying.
    pub gain: f32,
    /// The first threat has no line to it.
    pub is_hidden: bool,
}

/// A place that a [`PositionQuery`] scores, for explaining its answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub at: Vec3,
    /// What each of [`Self::PARTS`] adds to its score.
    pub parts: [f32; 8],
    /// It has no line of fire to the mark.
    pub is_ruled_out: bool,
    /// It is where the query is from.
    pub is_here: bool,
}

impl Candidate {
    pub const PARTS: [&str; 8] =
        ["travel", "range", "height", "spacing", "company", "distance", "cover", "exposure"];
}

/// Where could a body that set out from here be, out of sight of a watcher?
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub from: Vec3,
    /// The ground that it sees is dearer to cross, and is no hiding place.
    pub watcher: Threat,
    pub within_m: f32,
}

/// One such place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hideout {
    pub at: Vec3,
    /// The length of the way there, with the watcher's cost.
    pub metres: f32,
    /// Where that way leaves the watcher's sight.
    pub way_in: Vec3,
}

/// Which of these points have a line of sight from an eye?
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sightlines {
    pub eye: Vec3,
    pub points: Vec<Vec3>,
}

/// By what different ways can a body get from here to a watcher?
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WaysIn {
    pub from: Vec3,
    /// Its cost says how hard each way keeps out of its sight.
    pub watcher: Threat,
    /// Up to 3.
    pub most: u8,
    /// The most that a further way may add to the first one's length.
    pub detour_m: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WayIn {
    /// Where it first comes into the watcher's sight.
    pub first_seen: Vec3,
    /// Hidden, just before the last stretch that is in sight; and well into that stretch.
    pub staging: Vec3,
    pub inside: Vec3,
    /// From the start to `staging`.
    pub metres: f32,
}

/// How should a grenade be thrown to burst at a place?
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ThrowQuery {
    pub eye: Vec3,
    /// Right, up and forward of the eye.
    pub muzzle: Vec3,
    pub to: Vec3,
    pub speed: f32,
    pub gravity: f32,
    pub loft: f32,
    pub radius: f32,
    pub bounce: f32,
    pub fuse_s: f32,
    /// How far off its aim the throw may go, in radians.
    pub scatter: f32,
    /// A burst must be this near to the place, with nothing between.
    pub within_m: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lob {
    pub view: View,
    /// Where it bursts if thrown true, and then if it goes astray in each way.
    pub bursts: Vec<Vec3>,
}

macro_rules! lists {
    ($($list:ident: $query:ty => $answer:ty,)*) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct TacticalQuestions {
            $(pub $list: Vec<$query>,)*
            /// The last of `positions` is to be explained.
            #[serde(default)]
            pub wants_candidates: bool,
        }

        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct TacticalAnswers {
            $(pub $list: Vec<$answer>,)*
            /// The best first. No decision reads them.
            #[serde(default)]
            pub candidates: Vec<Candidate>,
        }

        impl TacticalQuestions {
            pub fn is_empty(&self) -> bool {
                $(self.$list.is_empty())&&*
            }

            pub fn clear(&mut self) {
                $(self.$list.clear();)*
                self.wants_candidates = false;
            }
        }

        impl TacticalAnswers {
            pub fn clear(&mut self) {
                $(self.$list.clear();)*
                self.candidates.clear();
            }
        }
    };
}

lists! {
    positions: PositionQuery => Option<Position>,
    spreads: Spread => Vec<Hideout>,
    sightlines: Sightlines => Vec<bool>,
    ways_in: WaysIn => Vec<WayIn>,
    throws: ThrowQuery => Option<Lob>,
    ground: GroundQuery => Route,
}

pub(crate) fn is_place(point: &Vec3) -> bool {
    point.abs().cmplt(Vec3::splat(1e8)).all()
}

fn are_sizes(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| (0.0..1e8).contains(number))
}

impl Threat {
    pub(crate) fn is_sound(&self) -> bool {
        is_place(&self.eye) && are_sizes(&[self.range, self.cost])
    }
}

impl TacticalQuestions {
    /// See [`Questions::is_sound`](crate::Questions::is_sound).
    pub(crate) fn is_sound(&self) -> bool {
        let is_position = |it: &PositionQuery| {
            let Weights { travel, range, partial_cover, height, spacing, company, distance } =
                it.weights;
            it.threats.len().max(it.allies.len()) <= MOST_NAMED
                && it.threats.iter().all(Threat::is_sound)
                && it.allies.iter().chain([&it.from]).all(is_place)
                && it.mark.is_none_or(|it| is_place(&it.at) && are_sizes(&[it.best_m, it.reach_m]))
                && are_sizes(&[it.within_m, it.muzzle_height, travel, range, partial_cover])
                && are_sizes(&[height, spacing, company, distance])
        };
        let is_throw = |it: &ThrowQuery| {
            [it.eye, it.muzzle, it.to, Vec3::splat(it.loft)].iter().all(is_place)
                && are_sizes(&[it.speed, it.gravity, it.radius, it.scatter, it.within_m])
                && (0.0..=1.0).contains(&it.bounce)
                && (0.0..=10.0).contains(&it.fuse_s)
        };
        self.positions.iter().all(is_position)
            && self.ground.iter().all(GroundQuery::is_sound)
            && self.throws.iter().all(is_throw)
            && (self.spreads.iter().map(|it| (it.from, it.watcher, it.within_m)))
                .chain(self.ways_in.iter().map(|it| (it.from, it.watcher, it.detour_m)))
                .all(|(from, watcher, m)| is_place(&from) && watcher.is_sound() && are_sizes(&[m]))
            && self.sightlines.iter().all(|it| {
                it.points.len() <= MOST_NAMED && it.points.iter().chain([&it.eye]).all(is_place)
            })
    }
}
