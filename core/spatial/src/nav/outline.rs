//! A convex polygon, seen from above.

use glam::Vec3;
use hindbrain_model::{Aabb, Flat, KeyedRandom, nearest_on_segment};
use smallvec::SmallVec;

/// Corners in clockwise order.
#[derive(Clone, Default)]
pub(crate) struct Outline(SmallVec<[Vec3; 10]>);

impl Outline {
    /// Takes corners in either order.
    pub fn new(corners: impl IntoIterator<Item = Vec3>) -> Self {
        let mut outline = Self(corners.into_iter().collect());
        outline.0.dedup_by(|a, b| a.flat_distance(*b) < 1e-4);
        if outline.area() < 0.0 {
            outline.0.reverse();
        }
        outline
    }

    /// It need not be level, and can then only be split.
    pub fn of_any(triangle: [Vec3; 3]) -> Self {
        Self(SmallVec::from_slice(&triangle))
    }

    pub fn corners(&self) -> &[Vec3] {
        &self.0
    }

    pub fn sides(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    pub fn fan(&self) -> impl Iterator<Item = [Vec3; 3]> {
        (2..self.0.len()).map(|index| [self.0[0], self.0[index - 1], self.0[index]])
    }

    pub fn area(&self) -> f32 {
        self.fan().map(triangle_area).sum()
    }

    /// The parts below and above `at` on an axis.
    pub fn split(&self, axis: usize, at: f32) -> (Self, Self) {
        let (mut below, mut above) = (Self::default(), Self::default());
        for (from, to) in self.sides() {
            let (start, end) = (from[axis] - at, to[axis] - at);
            if start <= 0.0 {
                below.0.push(from);
            }
            if start >= 0.0 {
                above.0.push(from);
            }
            if start * end < 0.0 {
                let mut crossing = from.lerp(to, start / (start - end));
                crossing[axis] = at;
                below.0.push(crossing);
                above.0.push(crossing);
            }
        }
        (below, above)
    }

    /// The part inside a box seen from above, and the four around it. Any may be empty.
    pub fn cut(&self, bounds: Aabb) -> (Self, [Self; 4]) {
        let (west, rest) = self.split(0, bounds.min.x);
        let (rest, east) = rest.split(0, bounds.max.x);
        let (north, rest) = rest.split(2, bounds.min.z);
        let (inside, south) = rest.split(2, bounds.max.z);
        (inside, [west, east, north, south])
    }

    /// Any point of it, each as likely as another.
    pub fn random_point(&self, mut random: KeyedRandom) -> Option<Vec3> {
        let mut left = random.roll().unit() * self.area();
        let [a, b, c] = self.fan().find(|&triangle| {
            left -= triangle_area(triangle);
            left <= 1e-6
        })?;
        Some(a.lerp(b.lerp(c, random.roll().unit()), random.roll().unit().sqrt()))
    }
}

fn triangle_area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).flat_cross(c - a) / 2.0
}

/// The point of a clockwise convex polygon nearest to `point`, at the same height as `point`.
#[inline]
pub(super) fn nearest_within(sides: impl Iterator<Item = (Vec3, Vec3)>, point: Vec3) -> Vec3 {
    let mut nearest = (f32::MAX, point);
    for (from, to) in sides.filter(|&(from, to)| (to - from).flat_cross(point - from) < 0.0) {
        let on_side = nearest_on_segment(point, from.with_y(point.y), to.with_y(point.y));
        let distance = on_side.distance_squared(point);
        if distance < nearest.0 {
            nearest = (distance, on_side);
        }
    }
    nearest.1
}
