//! The batch of sight lines that world asks of geometry.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Capsule, Flat, tactical::is_place};

/// A point of a body's outline, as a viewer sees it. Each lies just inside the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Centre,
    Head,
    /// The point nearest the view axis. Without it, a large body at arm's length would have
    /// every point outside the cone.
    Nearest,
    LeftShoulder,
    RightShoulder,
    Crown,
    LeftFoot,
    RightFoot,
}

impl Part {
    /// From the best to aim at to the worst.
    pub const ALL: [Self; 8] = [
        Self::Centre,
        Self::Head,
        Self::Nearest,
        Self::LeftShoulder,
        Self::RightShoulder,
        Self::Crown,
        Self::LeftFoot,
        Self::RightFoot,
    ];
}

/// A set of parts, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parts(pub u8);

impl Parts {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u8::MAX);
    pub const CENTRE: Self = Self(1);

    pub fn any(self) -> bool {
        self.0 != 0
    }

    pub fn has(self, part: Part) -> bool {
        self.0 >> part as u8 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Part> {
        Part::ALL.into_iter().filter(move |&part| self.has(part))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Viewer {
    pub eye: Vec3,
    /// A unit vector.
    pub axis: Vec3,
}

/// From an eye to each part of a body: one array for each coordinate, ready for vector lanes.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    pub x: [f32; 8],
    pub y: [f32; 8],
    pub z: [f32; 8],
}

impl Outline {
    #[inline(always)]
    pub fn new(viewer: &Viewer, body: &Capsule) -> Self {
        const RADII_RIGHT: [f32; 8] = [0.0, 0.0, 0.0, -0.87, 0.87, 0.0, -0.87, 0.87];
        const HEIGHTS_UP: [f32; 8] = [0.5, 1.0, 0.5, 1.0, 1.0, 1.0, 0.0, 0.0];
        const CAPS_UP: [f32; 8] = [0.0, -0.5, 0.0, -0.7, -0.7, -0.12, 0.7, 0.7];

        let feet = body.feet - viewer.eye;
        let right = feet.rightward() * (body.radius / feet.flat().length().max(1e-6));
        let cap = body.cap();
        let mut outline = Self {
            x: std::array::from_fn(|lane| feet.x + right.x * RADII_RIGHT[lane]),
            y: std::array::from_fn(|lane| {
                feet.y + body.height * HEIGHTS_UP[lane] + cap * CAPS_UP[lane]
            }),
            z: std::array::from_fn(|lane| feet.z + right.z * RADII_RIGHT[lane]),
        };

        let local = Capsule { feet, ..*body };
        let on_axis = |near: Vec3| viewer.axis * near.dot(viewer.axis).max(0.0);
        let on_spine = local.spine_near(on_axis(local.centre()));
        let nearest = on_spine + (on_axis(on_spine) - on_spine).clamp_length_max(0.85 * cap);
        let lane = Part::Nearest as usize;
        [outline.x[lane], outline.y[lane], outline.z[lane]] = nearest.to_array();
        outline
    }

    #[inline]
    pub fn to(&self, part: Part) -> Vec3 {
        Vec3::new(self.x[part as usize], self.y[part as usize], self.z[part as usize])
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SightBatch {
    pub viewers: Vec<Viewer>,
    pub bodies: Vec<Capsule>,
    pub looks: Vec<Look>,
    pub lines: Vec<Line>,
}

impl SightBatch {
    /// Whether every number is one that geometry can work with.
    pub fn is_sound(&self) -> bool {
        self.viewers.iter().all(|it| is_place(&it.eye) && is_place(&it.axis))
            && self.bodies.iter().all(Capsule::is_sound)
            && self.lines.iter().all(|it| is_place(&it.from) && is_place(&it.to))
    }
}

/// Which of these parts of a body have a clear line from a viewer's eye?
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub viewer: u16,
    pub body: u16,
    pub parts: Parts,
    /// The same from tick to tick for the same pair, so that geometry can try whatever blocked
    /// the last look first. It never changes the answer.
    pub hint: u16,
}

/// How much of this segment is clear?
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub from: Vec3,
    pub to: Vec3,
    /// Test what stops a body. A line of sight is either wholly clear or not at all.
    pub walls: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SightAnswers {
    pub looks: Vec<Parts>,
    /// From 0 to 1.
    pub lines: Vec<f32>,
}
