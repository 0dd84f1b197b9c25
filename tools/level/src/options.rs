//! The axes and units that a file is written in.

use std::fmt;
use std::str::FromStr;

use glam::Vec3;

use crate::error::{Fault, fault};

/// The length of a Quake unit, at which its player is 1.75 m tall.
pub const QUAKE_METRES_PER_UNIT: f32 = 1.0 / 32.0;

/// Which way is up, and which hand the axes follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Axes {
    /// Right-handed, Y up. Also glTF's and Bevy's.
    #[default]
    Godot,
    /// Left-handed, Y up.
    Unity,
    /// Left-handed, Z up.
    Unreal,
    /// Right-handed, Z up. Also Source's and Blender's.
    Quake,
}

/// A name that is not one of the [`Axes`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown axes {0:?}; use godot, unity, unreal or quake")]
pub struct UnknownAxes(String);

impl Axes {
    /// The same vector, right-handed with Y up.
    pub fn to_y_up(self, vector: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = vector;
        // Subtracting, unlike negating, never makes -0.0, which would change a level's hash.
        match self {
            Self::Godot => vector,
            Self::Unity => Vec3::new(x, y, 0.0 - z),
            Self::Unreal => Vec3::new(x, z, y),
            Self::Quake => Vec3::new(x, z, 0.0 - y),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Godot => "godot",
            Self::Unity => "unity",
            Self::Unreal => "unreal",
            Self::Quake => "quake",
        }
    }
}

impl FromStr for Axes {
    type Err = UnknownAxes;

    fn from_str(name: &str) -> Result<Self, UnknownAxes> {
        [Self::Godot, Self::Unity, Self::Unreal, Self::Quake]
            .into_iter()
            .find(|axes| axes.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownAxes(name.to_owned()))
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// How to read a file. A Quake III map has its own axes and scale, and ignores these.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadOptions {
    pub axes: Axes,
    /// Metres per unit, from 0.0001 to 1000. The default is 1, whatever the axes.
    pub scale: f32,
    /// Which map of a pk3 to read. Not needed if it holds only one.
    pub map: Option<String>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { axes: Axes::default(), scale: 1.0, map: None }
    }
}

impl ReadOptions {
    pub(crate) fn check(&self) -> Result<(), Fault> {
        if (0.0001..=1000.0).contains(&self.scale) {
            return Ok(());
        }
        Err(fault!(
            "the scale is {}; pass --scale with the metres in one unit, from 0.0001 to 1000",
            self.scale
        ))
    }

    pub(crate) fn to_metres(&self, point: Vec3) -> Vec3 {
        self.axes.to_y_up(point) * self.scale
    }
}
