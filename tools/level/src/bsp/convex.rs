//! A brush as a solid: from its planes to its faces, and to boxes that cover it.

use glam::DVec3;

use super::budget::{PER_RECORD, WorkBudget};
use super::units::Extent;
use crate::error::Fault;

/// Half the side of the square that each face is cut from, in units. Larger than any level.
const VAST: f64 = 1e7;
/// A point this near to a plane, in units, is on it.
const ON_PLANE: f64 = 1e-4;
/// A face smaller than this, in square units, is left by a plane that only grazes an edge.
const SLIVER_AREA: f64 = 0.25;
/// How far a covering box may stick out of its brush, in units.
const BOX_SLACK: f64 = 8.0;
/// How often a covering box may be halved, which allows 128 boxes a brush.
const MOST_HALVINGS: u32 = 7;

/// The solid lies behind it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plane {
    pub normal: DVec3,
    pub distance: f64,
}

/// Convex, and anticlockwise from outside.
pub(super) struct Face {
    pub corners: Vec<DVec3>,
}

/// The space behind all of its planes.
#[derive(Clone)]
pub(super) struct Convex {
    pub planes: Vec<Plane>,
}

impl Plane {
    pub fn height_of(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    fn vast_square(self) -> [DVec3; 4] {
        let centre = self.normal * (self.distance / self.normal.length_squared());
        let (u, v) = self.normal.normalize().any_orthonormal_pair();
        [u + v, v - u, -u - v, u - v].map(|corner| centre + corner * VAST)
    }

    /// Writes the part of `polygon` that is behind the plane to `kept`.
    fn clip(self, polygon: &[DVec3], kept: &mut Vec<DVec3>) {
        kept.clear();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (self.height_of(from), self.height_of(to));
            if start <= ON_PLANE {
                kept.push(from);
            }
            if start.min(end) < -ON_PLANE && start.max(end) > ON_PLANE {
                kept.push(from.lerp(to, start / (start - end)));
            }
        }
    }
}

impl Face {
    pub fn area(&self) -> f64 {
        self.fan().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    pub fn fan(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.corners.windows(2).skip(1).map(|edge| [self.corners[0], edge[0], edge[1]])
    }
}

impl Convex {
    pub fn faces(&self, budget: &WorkBudget) -> Result<Vec<Face>, Fault> {
        let mut faces = Vec::new();
        let mut spare = Vec::new();
        for (index, plane) in self.planes.iter().enumerate() {
            budget.spend(PER_RECORD + self.planes.len())?;
            if self.planes[..index].contains(plane) {
                continue;
            }
            let mut corners = plane.vast_square().to_vec();
            for other in self.planes.iter().filter(|other| *other != plane) {
                budget.spend(corners.len())?;
                if corners.iter().any(|&corner| other.height_of(corner) > ON_PLANE) {
                    budget.spend(3 * corners.len())?;
                    other.clip(&corners, &mut spare);
                    std::mem::swap(&mut corners, &mut spare);
                }
            }
            let face = Face { corners };
            if face.area() >= SLIVER_AREA {
                faces.push(face);
            }
        }
        Ok(faces)
    }

    /// `None` if the planes enclose nothing.
    pub fn extent(&self, budget: &WorkBudget) -> Result<Option<Extent>, Fault> {
        Ok(Extent::around(self.faces(budget)?.into_iter().flat_map(|face| face.corners)))
    }

    /// Boxes that together hold all of the solid and little else.
    pub fn covering_boxes(&self, budget: &WorkBudget) -> Result<Vec<Extent>, Fault> {
        let mut boxes = Vec::new();
        if let Some(extent) = self.extent(budget)? {
            self.cover(extent, MOST_HALVINGS, budget, &mut boxes)?;
        }
        Ok(boxes)
    }

    fn cover(
        &self,
        extent: Extent,
        halvings: u32,
        budget: &WorkBudget,
        boxes: &mut Vec<Extent>,
    ) -> Result<(), Fault> {
        let overhang = |plane: &Plane| {
            plane.height_of(extent.centre()) + plane.normal.abs().dot(extent.size() / 2.0)
        };
        // Only the planes that the box sticks out of have a say in which way it is halved.
        let lean = (self.planes.iter().filter(|plane| overhang(plane) > BOX_SLACK))
            .map(|plane| plane.normal.abs() * extent.size())
            .reduce(DVec3::max);
        let Some(lean) = lean.filter(|_| halvings > 0) else {
            boxes.push(extent);
            return budget.spend(50 * PER_RECORD);
        };
        let axis = if lean.x >= lean.y { DVec3::X } else { DVec3::Y };
        for normal in [axis, -axis] {
            let mut half = self.clone();
            half.planes.push(Plane { normal, distance: normal.dot(extent.centre()) });
            if let Some(extent) = half.extent(budget)? {
                half.cover(extent, halvings - 1, budget, boxes)?;
            }
        }
        Ok(())
    }
}
