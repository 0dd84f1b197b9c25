//! Finding the nearest walkable point.

use glam::{Vec3, Vec3Swizzles};
use hindbrain_model::{Aabb, Flat};

use super::{NavMesh, Tile, id, index_of, outline::nearest_within, span};

/// A point on the mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub polygon: u32,
    pub at: Vec3,
}

/// How far the mesh may be above or below the real floor.
const HEIGHT_SLACK: f32 = 0.35;

impl Tile {
    /// The ground's height in a polygon, at or near a point.
    pub(super) fn height_at(&self, polygon: u32, point: Vec3) -> f32 {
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

    fn on_ground(&self, polygon: u32, point: Vec3) -> Vec3 {
        point.with_y(self.height_at(polygon, point))
    }

    #[inline]
    fn column(&self, point: Vec3) -> impl Iterator<Item = (u32, Vec3)> {
        (self.grid.at(point.xz()).iter().copied())
            .filter(move |&polygon| self.covers(polygon, point))
            .map(move |polygon| (polygon, self.on_ground(polygon, point)))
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

    pub(super) fn locate(&self, feet: Vec3, radius: f32) -> Option<u32> {
        let underfoot = self.column(feet).find(|&(_, at)| is_level(at, feet));
        let near = || self.nearest(feet, &mut (radius * radius), None, |_| true);
        underfoot.or_else(near).map(|(polygon, _)| polygon)
    }

    /// The zones of the polygons that come this near to a point.
    pub fn zones_near(&self, point: Vec3, aside: f32, above: f32) -> impl Iterator<Item = u32> {
        let near = Aabb::around(point, Vec3::new(aside, above, aside));
        let is_near = move |&polygon: &u32| {
            self.polygons[polygon as usize].bounds.overlaps(near)
                && self.nearest_on(polygon, point, None).is_some_and(|at| near.contains(at))
        };
        self.grid.near(near).filter(is_near).map(|polygon| self.polygons[polygon as usize].zone)
    }

    /// The nearest point whose [`separation`] is less than `least`, which it lowers to that.
    fn nearest(
        &self,
        point: Vec3,
        least: &mut f32,
        bounds: Option<Aabb>,
        allowed: impl Fn(u32) -> bool,
    ) -> Option<(u32, Vec3)> {
        let (area, mut best) = (Aabb::around(point, Vec3::splat(least.sqrt())), None);
        let consider = |polygon: u32| {
            if separation(self.polygons[polygon as usize].bounds.nearest(point), point) < *least
                && allowed(polygon)
                && let Some(at) = self.nearest_on(polygon, point, bounds)
                && separation(at, point) < *least
            {
                *least = separation(at, point);
                best = Some((polygon, at));
            }
        };
        // Over a wide area, the grid gives each polygon several times.
        if self.grid.count_near(area) > self.polygons.len() {
            (0..self.polygons.len() as u32).for_each(consider);
        } else {
            self.grid.near(area).for_each(consider);
        }
        best
    }

    fn nearest_on(&self, polygon: u32, point: Vec3, bounds: Option<Aabb>) -> Option<Vec3> {
        let Some(bounds) = bounds else {
            let sides = self.edges_of(polygon).iter().map(|edge| (edge.from, edge.to));
            return Some(self.on_ground(polygon, nearest_within(sides, point)));
        };
        let bounds = bounds.grown(Vec3::Y * HEIGHT_SLACK);
        if !bounds.overlaps(self.polygons[polygon as usize].bounds) {
            return None;
        }
        let (inside, _) = self.outline_of(polygon).cut(bounds);
        let at = self.on_ground(polygon, nearest_within(inside.sides(), point));
        (inside.area() > 0.0 && (bounds.min.y..=bounds.max.y).contains(&at.y)).then_some(at)
    }
}

fn is_level(ground: Vec3, feet: Vec3) -> bool {
    (ground.y - feet.y).abs() <= HEIGHT_SLACK
}

/// The square of the distance, less the slack in height.
fn separation(a: Vec3, b: Vec3) -> f32 {
    let rise = ((a.y - b.y).abs() - HEIGHT_SLACK).max(0.0);
    (a - b).flat().length_squared() + rise * rise
}

impl NavMesh {
    pub(crate) fn spot_on(&self, polygon: u32, point: Vec3) -> Spot {
        Spot { polygon, at: self.slot(polygon).tile.on_ground(index_of(polygon), point) }
    }

    /// The ground on every storey over or under a point.
    pub(crate) fn column(&self, point: Vec3) -> impl Iterator<Item = Spot> {
        self.slots_near(Aabb { min: point, max: point }).flat_map(move |(number, slot)| {
            slot.tile.column(point).map(move |(index, at)| Spot { polygon: id(number, index), at })
        })
    }

    /// The `allowed` ground that is level with a point, or no more than `depth` below it.
    pub(crate) fn under(
        &self,
        point: Vec3,
        depth: f32,
        allowed: impl Fn(u32) -> bool,
    ) -> Option<Spot> {
        let number = self.find_slot(self.tiling.key_of(point))?;
        let column = self.slots[number].tile.column(point);
        column.map(|(index, at)| Spot { polygon: id(number, index), at }).find(|it| {
            (-HEIGHT_SLACK..=depth).contains(&(point.y - it.at.y)) && allowed(it.polygon)
        })
    }

    /// Where feet at this point are standing, or else the nearest ground within `radius`.
    pub fn locate(&self, feet: Vec3, radius: f32) -> Option<Spot> {
        self.locate_where(feet, radius, |_| true)
    }

    /// The same, on an `allowed` polygon.
    pub(crate) fn locate_where(
        &self,
        feet: Vec3,
        radius: f32,
        allowed: impl Fn(u32) -> bool + Copy,
    ) -> Option<Spot> {
        let underfoot = self.under(feet, HEIGHT_SLACK, allowed);
        let near = |radius| self.nearest(feet, radius, None, allowed);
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
        let (mut least, mut best) = (radius * radius, None);
        for (number, slot) in self.slots_near(Aabb::around(point, Vec3::splat(radius))) {
            if separation(slot.tile.square.nearest(point), point) <= least + 1e-3 {
                let found =
                    slot.tile.nearest(point, &mut least, bounds, |it| allowed(id(number, it)));
                best = found.map(|(index, at)| Spot { polygon: id(number, index), at }).or(best);
            }
        }
        best
    }

    /// The point of one polygon that is nearest to `point` from above, if any is inside `bounds`.
    pub(crate) fn nearest_on(
        &self,
        polygon: u32,
        point: Vec3,
        bounds: Option<Aabb>,
    ) -> Option<Spot> {
        let at = self.slot(polygon).tile.nearest_on(index_of(polygon), point, bounds)?;
        Some(Spot { polygon, at })
    }
}
