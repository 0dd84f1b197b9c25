//! Cutting a tile's polygons along boxes, and giving a gate to the parts inside.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{Aabb, Flat, Pose, Walker, nearest_on_segment};

use super::{Gate, Outline, Tile, grid::Grid, join::TOLERANCE, span};
use crate::Bvh;

/// An upright box of places for the feet.
#[derive(Clone)]
pub(crate) struct Volume {
    pub bounds: Aabb,
    /// Where its own X axis points, and the box along its own axes.
    axis: Vec3,
    extent: Aabb,
    gate: Gate,
    /// Only ground that rests on this is affected.
    support: Option<Arc<Bvh>>,
}

impl PartialEq for Volume {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.axis, it.extent, it.support.as_ref().map(Arc::as_ptr));
        key(self) == key(other) && self.gate == other.gate
    }
}

impl Volume {
    fn new(bounds: Aabb, gate: Gate) -> Self {
        Self { bounds, axis: Vec3::X, extent: bounds, gate, support: None }
    }

    /// Where a body would touch a box.
    pub fn touching(bounds: Aabb, walker: &Walker, gate: Gate) -> Self {
        let min = bounds.min - Vec3::new(walker.radius, walker.height - 0.2, walker.radius);
        let max = bounds.max + Vec3::new(walker.radius, 0.2, walker.radius);
        Self::new(Aabb { min, max }, gate)
    }

    /// Where a box would come within `margin` of a body, above the height that it steps over.
    pub fn obstructing(bounds: Aabb, walker: &Walker, margin: f32, gate: Gate) -> Self {
        let aside = walker.radius + margin;
        let min = bounds.min - Vec3::new(aside, walker.height, aside);
        let max = bounds.max + Vec3::new(aside, -walker.step_height, aside);
        Self::new(Aabb { min, max }, gate)
    }

    /// Where a mover of this size is in a body's way.
    pub fn parked(pose: &Pose, size: Aabb, walker: &Walker) -> Self {
        let axis = (pose.rotation * Vec3::X).flat().normalize_or(Vec3::X);
        let extent = Aabb::of(pose.corners(size).map(|corner| turned_in(axis, corner)));
        let Self { extent, gate, .. } = Self::obstructing(extent, walker, 0.0, Gate::Solid);
        let corners = Pose::default().corners(extent).map(|corner| turned_out(axis, corner));
        Self { bounds: Aabb::of(corners), axis, extent, gate, support: None }
    }

    /// The ground that these triangles hold up.
    pub fn resting_on(support: Arc<Bvh>, bounds: Aabb, walker: &Walker) -> Self {
        let bounds = bounds.grown(Vec3::new(walker.radius, 0.4, walker.radius));
        Self { support: Some(support), ..Self::new(bounds, Gate::Closed) }
    }

    fn holds(&self, corners: &[Vec3]) -> bool {
        let heights = Aabb::of(corners.iter().copied());
        let centre = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let rests = |support: &Arc<Bvh>| {
            let has_floor = |at: Vec3| support.floor_under(at + Vec3::Y * 0.4, 0.8).is_some();
            has_floor(centre) || corners.iter().any(|at| has_floor(at.lerp(centre, 0.2)))
        };
        heights.min.y <= self.bounds.max.y
            && heights.max.y >= self.bounds.min.y
            && self.support.as_ref().is_none_or(rests)
    }
}

fn turned_in(axis: Vec3, point: Vec3) -> Vec3 {
    Vec3::new(point.x * axis.x + point.z * axis.z, point.y, point.z * axis.x - point.x * axis.z)
}

fn turned_out(axis: Vec3, point: Vec3) -> Vec3 {
    turned_in(axis.with_z(-axis.z), point)
}

impl Tile {
    /// A copy, which has yet to be installed. It has the same zones.
    #[must_use]
    pub fn cut(&self, volumes: &[Volume], walker: &Walker) -> Self {
        let (mut tile, mut changed) = (self.clone(), Vec::new());
        for volume in volumes {
            for index in 0..tile.polygons.len() as u32 {
                let bounds = tile.polygons[index as usize].bounds;
                if bounds.overlaps(volume.bounds) && tile.cut_polygon(index, volume) {
                    changed.push(bounds.grown(Vec3::new(TOLERANCE, walker.height, TOLERANCE)));
                }
            }
        }
        if !changed.is_empty() {
            tile.grid = Arc::new(Grid::new(&tile.polygons));
            tile.join(&[None; 4], walker, |bounds| changed.iter().any(|it| it.overlaps(bounds)));
            tile.weigh_zones();
        }
        tile
    }

    /// The part inside keeps the polygon's index. False if there is none.
    fn cut_polygon(&mut self, index: u32, volume: &Volume) -> bool {
        let turned = |outline: &Outline, turn: fn(Vec3, Vec3) -> Vec3| {
            Outline::new(outline.corners().iter().map(|&corner| turn(volume.axis, corner)))
        };
        let (inside, outside) = turned(&self.outline_of(index), turned_in).cut(volume.extent);
        let inside = turned(&inside, turned_out);
        let on_ground = |&corner: &Vec3| corner.with_y(self.height_at(index, corner));
        if inside.area() < 1e-3
            || !volume.holds(&Vec::from_iter(inside.corners().iter().map(on_ground)))
        {
            return false;
        }
        let mut whole = self.polygons[index as usize].clone();
        let ledges: Vec<_> = self.sides_of(index).filter(|side| side.ledge).collect();
        let is_ledge = |at: Vec3| {
            ledges.iter().any(|side| nearest_on_segment(at, side.from, side.to).distance(at) < 0.01)
        };
        for piece in outside.iter().filter(|piece| piece.area() > 1e-3) {
            let piece = self.shape(&turned(piece, turned_out), whole.clone(), is_ledge);
            self.polygons.push(piece);
        }
        if !self.gates_of(index).contains(&volume.gate) {
            let first = self.gates.len() as u32;
            self.gates.extend_from_within(span(&whole.gates));
            self.gates.push(volume.gate.clone());
            whole.gates = first..self.gates.len() as u32;
            whole.cost *= volume.gate.cost();
        }
        self.polygons[index as usize] = self.shape(&inside, whole, is_ledge);
        true
    }
}
