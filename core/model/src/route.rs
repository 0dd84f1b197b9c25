//! A route, and what a body has to do along it.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Aabb, Door, Lane, LinkId, LinkKind, Overlay, Pose, Timetable};

coded_enum! {
    /// How a search for a route ended.
    RouteOutcome {
        /// The route ends at the goal.
        Complete = 1,
        /// The goal cannot be reached. The route ends at the best point that can.
        Partial = 2,
        /// There is no route: the start is off the mesh, or nothing suits the goal and the limit.
        #[default]
        NotFound = 3,
        /// There is no route, because the box holds no ground that can be reached.
        OutOfBounds = 4,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub outcome: RouteOutcome,
    /// From the start on the mesh to the end.
    pub corners: Vec<Corner>,
    pub length: f32,
    /// In order of their starts.
    pub stretches: Vec<Stretch>,
    /// What is shut, and might give a better route if it opened.
    pub awaited: Vec<Closure>,
    /// The ground that it was planned on is out of date, and is still being baked.
    pub is_provisional: bool,
}

impl Route {
    pub fn end(&self) -> Option<Vec3> {
        self.corners.last().map(|corner| corner.at)
    }

    /// Adds a route that starts where this one ends, and takes its outcome.
    pub fn append(&mut self, onward: Self) {
        let before_m = length_along(&self.corners);
        self.stretches.iter_mut().for_each(|it| it.end_m = it.end_m.min(before_m));
        self.stretches.extend(onward.stretches.into_iter().map(|stretch| Stretch {
            start_m: stretch.start_m + before_m,
            end_m: stretch.end_m + before_m,
            ..stretch
        }));
        self.corners.extend(onward.corners.into_iter().skip(1));
        self.awaited.extend(onward.awaited);
        self.length += onward.length;
        self.outcome = onward.outcome;
    }

    /// Whether it gets there where the other does not, or else is shorter.
    pub fn is_better_than(&self, other: &Self) -> bool {
        let rank = |route: &Self| (route.outcome as i32, route.length);
        rank(self) < rank(other)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Corner {
    pub at: Vec3,
    /// Running wide here could mean a fall.
    pub perilous: bool,
    /// The way to the next corner is this link, not a walk.
    pub passage: Option<Box<Passage>>,
}

impl Corner {
    pub fn starting(passage: Passage) -> Self {
        Self { at: passage.from, perilous: true, passage: Some(Box::new(passage)) }
    }
}

/// How to take one link.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub id: LinkId,
    pub kind: LinkKind,
    /// Where the run-up starts.
    pub from: Vec3,
    /// Where it ends: the ledge, the lift or the foot of the ladder.
    pub takeoff: Vec3,
    pub jump: bool,
    pub speed: f32,
    /// A pad or teleporter to touch on the way.
    pub spring: Option<Spring>,
    pub to: Vec3,
    /// How long it should take.
    pub seconds: f32,
    pub way: Option<Arc<Way>>,
}

impl Passage {
    pub fn second_jump_s(&self) -> Option<f32> {
        if let Way::DoubleJump(after_s) = **self.way.as_ref()? { Some(after_s) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spring {
    /// Where the feet should go to touch it.
    pub at: Vec3,
    /// The velocity that a pad gives. Zero for a teleporter.
    pub launch: Vec3,
    /// How long to fly before steering, so as to clear whatever is overhead.
    pub coast_s: f32,
}

/// What only some links need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "it is always behind an `Arc`")]
pub enum Way {
    /// A lift that has to be called or set off.
    Lift {
        switch: Option<Vec3>,
        is_used: bool,
    },
    Ride(Ride),
    /// The corners under water, between `from` and `to`.
    Dive(Vec<Vec3>),
    /// A second jump, this long after the first.
    DoubleJump(f32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ride {
    pub timetable: Arc<Timetable>,
    /// The level top that a body stands on, about the mover's origin.
    pub deck: Aabb,
    /// `None` for a body that is already aboard.
    pub on: Option<Dock>,
    pub off: Dock,
}

impl Ride {
    /// The switch that calls the mover, if that is standing somewhere else.
    pub fn switch_needed(&self, overlay: &Overlay) -> Option<Vec3> {
        let (stop, state) = (self.on?.stop, self.timetable.state(overlay)?);
        let is_away = state.is_still() && !self.timetable.is_at(stop, &state.pose);
        self.timetable.stops[stop].switch.filter(|_| is_away)
    }
}

/// Ground beside one of a mover's stops.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dock {
    pub stop: usize,
    /// Where `ground` is. It is turned to face the deck.
    pub pose: Pose,
    /// A level rectangle, which reaches to the very edge.
    pub ground: Aabb,
    /// The gap is too wide to step over, or the mover does not wait.
    pub jump: bool,
    /// A door between the deck and the ground that has to be used.
    pub door: Option<(u32, Aabb)>,
}

/// A part of a route that needs more than walking.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    pub feature: Feature,
    /// From the route's start, from corner to corner.
    pub start_m: f32,
    pub end_m: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Feature {
    Door(Door),
    /// A switch to use before going on.
    Switch {
        at: Vec3,
        opens: Closure,
    },
    /// Ground that a mover passes over or through.
    Sweep(Arc<Timetable>),
    /// A ceiling to crouch under.
    Low,
    /// Ground with little room to either side.
    Tight,
    /// A plank or a ledge.
    Ledge,
    /// Ground, a ladder or a lift where two cannot pass.
    SingleFile(Lane),
}

/// Something that can be shut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Closure {
    Door(u32),
    Link(LinkId),
}

/// The length from corner to corner.
pub fn length_along(corners: &[Corner]) -> f32 {
    corners.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum()
}
