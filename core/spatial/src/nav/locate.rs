//! Finding the nearest walkable point.

use glam::Vec3;
use hindbrain_model::{Aabb, Flat};

use super::{NavMesh, outline::nearest_within, span};

/// A point on the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub polygon: u32,
    pub at: Vec3,
}

/// How far the mesh may be above or below the real floor.
const HEIGHT_SLACK: f32 = 0.35;

impl NavMesh {
    /// The ground's height in a polygon, at or near a point.
    pub(crate) fn height_at(&self, polygon: u32, point: Vec3) -> f32 {
        let polygon = &self.polygons[polygon as usize];
        let mut best = (f32::MIN, polygon.bounds.max.y);
        for &[a, b, c] in &self.relief[span(&polygon.relief)] {
            let area = (b - a).flat_cross(c - a);
            let (v, w) =
                ((point - a).flat_cross(c - a) / area, (b - a).flat_cross(point - a) / area);
            let weights = Vec3::new(1.0 - v - w, v, w);
            if area.abs() > 1e-6 && weights.min_element() > best.0 {
                let inside = weights.max(Vec3::ZERO);
                best = (
                    weights.min_element(),
                    inside.dot(Vec3::new(a.y, b.y, c.y)) / inside.element_sum(),
                );
                if best.0 >= 0.0 {
                    break;
                }
            }
        }
        best.1
    }

    pub(crate) fn spot_on(&self, polygon: u32, point: Vec3) -> Spot {
        Spot { polygon, at: point.with_y(self.height_at(polygon, point)) }
    }

    /// The ground on every storey over or under a point.
    pub(crate) fn column(&self, point: Vec3) -> impl Iterator<Item = Spot> {
        self.grid
            .near(Aabb { min: point, max: point })
            .filter(move |&polygon| self.covers(polygon, point))
            .map(move |polygon| self.spot_on(polygon, point))
    }

    #[inline]
    fn covers(&self, polygon: u32, point: Vec3) -> bool {
        let bounds = self.polygons[polygon as usize].bounds;
        bounds.contains(point.with_y(bounds.min.y))
            && self
                .edges_of(polygon)
                .iter()
                .all(|edge| (edge.to - edge.from).flat_cross(point - edge.from) >= -1e-5)
    }

    /// Where feet at this point are standing, or else the nearest ground within `radius`.
    pub fn locate(&self, feet: Vec3, radius: f32) -> Option<Spot> {
        let underfoot = self.column(feet).find(|spot| (spot.at.y - feet.y).abs() <= HEIGHT_SLACK);
        let near = |radius| self.nearest(feet, radius, None, |_| true);
        let further = || if radius > 0.8 { near(radius) } else { None };
        underfoot.or_else(|| near(radius.min(0.8))).or_else(further)
    }

    /// The nearest point within `radius` that is inside `bounds` and on an `allowed` polygon.
    pub fn nearest(
        &self,
        point: Vec3,
        radius: f32,
        bounds: Option<Aabb>,
        allowed: impl Fn(u32) -> bool,
    ) -> Option<Spot> {
        let separation = |other: Vec3| {
            let rise = ((other.y - point.y).abs() - HEIGHT_SLACK).max(0.0);
            (other - point).flat().length_squared() + rise * rise
        };
        let mut best = (radius * radius, None);
        let consider = |polygon: u32| {
            let ground = &self.polygons[polygon as usize];
            if separation(ground.bounds.nearest(point)) < best.0
                && !ground.edges.is_empty()
                && allowed(polygon)
                && let Some(spot) = self.nearest_on(polygon, point, bounds)
                && separation(spot.at) < best.0
            {
                best = (separation(spot.at), Some(spot));
            }
        };
        // Over a wide area, the grid gives each polygon several times.
        let area = Aabb::around(point, Vec3::splat(radius));
        if self.grid.count_near(area) > self.polygons.len() {
            (0..self.polygons.len() as u32).for_each(consider);
        } else {
            self.grid.near(area).for_each(consider);
        }
        best.1
    }

    /// The point of one polygon that is nearest to `point` from above, if any is inside `bounds`.
    pub(crate) fn nearest_on(
        &self,
        polygon: u32,
        point: Vec3,
        bounds: Option<Aabb>,
    ) -> Option<Spot> {
        let Some(bounds) = bounds else {
            let sides = self.edges_of(polygon).iter().map(|edge| (edge.from, edge.to));
            return Some(self.spot_on(polygon, nearest_within(sides, point)));
        };
        let bounds = bounds.grown(Vec3::Y * HEIGHT_SLACK);
        if !bounds.overlaps(self.polygons[polygon as usize].bounds) {
            return None;
        }
        let (inside, _) = self.outline_of(polygon).cut(bounds);
        let spot = self.spot_on(polygon, nearest_within(inside.sides(), point));
        (inside.area() > 0.0 && (bounds.min.y..=bounds.max.y).contains(&spot.at.y)).then_some(spot)
    }
}
