//! The box round a set of points.

use glam::Vec3;

use crate::{Bounds, Level};

impl Bounds {
    pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(Self::at).reduce(Self::union)
    }

    pub(crate) fn at(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn extent(self) -> Vec3 {
        self.max - self.min
    }
}

impl Level {
    /// The box round all the meshes, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.meshes.iter().flat_map(|mesh| mesh.vertices.iter().copied()))
    }
}
