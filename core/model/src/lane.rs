//! Right of way, where only one body fits.

use std::{
    ops::{Deref, Range},
    sync::Arc,
};

use glam::Vec3;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Capsule, Flat, Time, nearest_on_segment};

/// A line through some points. Copies share them, since a lane is passed round on every tick.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<Vec3>")]
pub struct Polyline {
    all: Arc<[Vec3]>,
    first: usize,
}

impl Deref for Polyline {
    type Target = [Vec3];

    fn deref(&self) -> &[Vec3] {
        &self.all[self.first..]
    }
}

impl PartialEq for Polyline {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Serialize for Polyline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl From<Vec<Vec3>> for Polyline {
    fn from(points: Vec<Vec3>) -> Self {
        Self { all: points.into(), first: 0 }
    }
}

impl FromIterator<Vec3> for Polyline {
    fn from_iter<I: IntoIterator<Item = Vec3>>(points: I) -> Self {
        Self { all: points.into_iter().collect(), first: 0 }
    }
}

/// A way through a single-file place, from a little before it to a little after.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    /// Close together.
    pub points: Polyline,
    /// Those at which two cannot pass.
    pub narrow: Range<usize>,
}

impl Lane {
    pub fn nearest(&self, feet: Vec3) -> usize {
        let distance = |&index: &usize| self.points[index].distance_squared(feet);
        (0..self.points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    /// What is left of it from one of its points on.
    #[must_use]
    pub fn from(&self, first: usize) -> Self {
        let [start, end] = [self.narrow.start, self.narrow.end].map(|it| it.saturating_sub(first));
        let first = self.points.first + first.min(self.points.len());
        Self { points: Polyline { first, ..self.points.clone() }, narrow: start..end }
    }

    pub fn heading_at(&self, index: usize) -> Vec3 {
        let [from, to] = [index.saturating_sub(1), (index + 1).min(self.points.len() - 1)];
        (self.points[to] - self.points[from]).normalize_or_zero()
    }
}

/// What a bot tells its allies of its use of the ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passing {
    pub claim: Option<LaneClaim>,
    /// The way that it is backing out by.
    pub retreat: Vec<Vec3>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LaneClaim {
    pub lane: Lane,
    pub since: Time,
    /// It has found nowhere to give way.
    pub is_cornered: bool,
}

/// What a bot is told of others' right of way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GiveWay {
    /// The lane that it has claimed is someone else's for now.
    pub must_wait: bool,
    /// Those near it, which it should keep off.
    pub trails: Vec<Trail>,
}

/// Where a body that has right of way is about to go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    pub body: Capsule,
    pub points: Polyline,
}

impl Trail {
    /// Whether a body here would be within `margin` of being run into.
    pub fn passes(&self, other: &Capsule, margin: f32) -> bool {
        self.points.windows(2).any(|leg| {
            let nearest = nearest_on_segment(other.feet, leg[0], leg[1]);
            nearest.flat_distance(other.feet) < self.body.radius + other.radius + margin
                && (-other.height..self.body.height).contains(&(other.feet.y - nearest.y))
        })
    }

    /// How far along it a place is.
    pub fn progress(&self, place: Vec3) -> f32 {
        let (mut before, mut best) = (0.0, (f32::MAX, 0.0));
        for leg in self.points.windows(2) {
            let nearest = nearest_on_segment(place, leg[0], leg[1]);
            if nearest.distance(place) < best.0 {
                best = (nearest.distance(place), before + nearest.distance(leg[0]));
            }
            before += leg[0].distance(leg[1]);
        }
        best.1
    }
}
