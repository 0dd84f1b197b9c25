//! Noticing that a level was read in the wrong axes or units.

use glam::Vec3;

use crate::error::{Fault, fault};
use crate::limits::{MAX_ACROSS_M, check_extent};
use crate::{Axes, Bounds, Level, ReadOptions};

/// A level with no side this long, in metres, has no room for a 1.8 m body to move.
const TINY_M: f32 = 2.0;
/// A building both wider and taller than these, in metres, is suspect if it has no small parts.
const GIANT_ACROSS_M: f32 = 250.0;
const GIANT_HEIGHT_M: f32 = 100.0;
/// A triangle with an edge shorter than this, in metres, is of a size with a body.
const SMALL_EDGE_M: f32 = 6.0;
/// A surface faces along an axis if the cosine between them is above this.
const FACING: f32 = 0.9;
/// The tallest that a single room is likely to be, in metres.
const ONE_STOREY_M: f32 = 8.0;
/// What being the thinnest axis is worth, and the lead that Z needs, as shares of the whole area.
const THINNESS_WEIGHT: f32 = 0.15;
const CLEAR_LEAD: f32 = 0.05;

/// Which `--axes` or `--scale` to try, if the level looks wrong as it was read.
pub(crate) fn for_level(level: &Level, options: &ReadOptions) -> Option<String> {
    // A format that implies its physics fixes its axes and units too.
    if level.physics.is_some() {
        return None;
    }
    let bounds = level.bounds()?;
    let shape = Shape::of(level, bounds);
    let advice: Vec<_> = [
        shape.lies_on_its_side().then(|| axes_advice(options.axes)),
        scale_advice(bounds, shape.is_giant(), options.scale),
    ]
    .into_iter()
    .flatten()
    .collect();
    (!advice.is_empty()).then(|| sentence(bounds, &advice.join("; ")))
}

/// The hint for a level of which only the size is known.
pub(crate) fn from_size(bounds: Bounds, options: &ReadOptions) -> Option<String> {
    scale_advice(bounds, false, options.scale).map(|advice| sentence(bounds, &advice))
}

pub(crate) fn added_to(fault: Fault, hint: Option<String>) -> Fault {
    match hint {
        Some(hint) => fault!("{}. {hint}", fault.0),
        None => fault,
    }
}

fn sentence(bounds: Bounds, advice: &str) -> String {
    let [wide, tall, deep] = bounds.extent().to_array().map(|metres| match metres {
        ..10.0 => (metres * 100.0).round() / 100.0,
        _ => metres.round(),
    });
    format!("It is {wide} m wide, {deep} m deep and {tall} m tall; {advice}")
}

fn axes_advice(read_as: Axes) -> String {
    match read_as {
        Axes::Godot | Axes::Unity => "if Z is up, pass --axes quake",
        Axes::Quake | Axes::Unreal => "if Y is up, pass --axes godot or --axes unity",
    }
    .to_owned()
}

fn scale_advice(bounds: Bounds, is_giant: bool, scale: f32) -> Option<String> {
    let extent = bounds.extent();
    let longest = extent.max_element();
    let is_oversized = check_extent(Bounds { min: Vec3::ZERO, max: extent }).is_err();
    let advice = if longest < TINY_M {
        let better = if scale < 1.0 { 1.0 } else { scale * 100.0 };
        format!("that is too small for a 1.8 m body, so try --scale {better}")
    } else if !is_giant && !is_oversized {
        return None;
    } else if scale > 1.0 {
        "if it is in metres, pass --scale 1".to_owned()
    } else if scale < 1.0 || longest > MAX_ACROSS_M * 100.0 {
        "if it is in millimetres, pass --scale 0.001".to_owned()
    } else {
        "if it is in centimetres, pass --scale 0.01, or in Quake units, --scale 0.03125".to_owned()
    };
    Some(advice)
}

/// Measures of a level's surfaces. Areas are in square metres.
#[derive(Debug, Default)]
struct Shape {
    extent: Vec3,
    area: f32,
    /// The area that faces along each axis, either way.
    facing: Vec3,
    /// The area that would be wall if each axis were up.
    upright: Vec3,
    /// The part of that which lines up with neither of the other axes.
    turned: Vec3,
    /// The flat area at the very bottom and the very top.
    base: f32,
    lid: f32,
    /// The area that faces along Z at either end of that axis.
    front: f32,
    back: f32,
    triangles: usize,
    small_triangles: usize,
}

impl Shape {
    fn of(level: &Level, bounds: Bounds) -> Self {
        let mut shape = Self { extent: bounds.extent(), ..Self::default() };
        for mesh in &level.meshes {
            for corners in &mesh.triangles {
                if let [Some(a), Some(b), Some(c)] =
                    corners.map(|at| mesh.vertices.get(at as usize))
                {
                    shape.add([*a, *b, *c].map(|corner| corner - bounds.min));
                }
            }
        }
        shape
    }

    fn add(&mut self, [a, b, c]: [Vec3; 3]) {
        let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
        let (normal, area) = (normal.abs(), twice_area / 2.0);
        let area_where = |mask| Vec3::select(mask, Vec3::splat(area), Vec3::ZERO);
        self.area += area;
        let faces = normal.cmpgt(Vec3::splat(FACING));
        self.facing += area_where(faces);
        let upright = area_where(normal.cmplt(Vec3::splat(0.02)));
        self.upright += upright;
        if normal.max_element() < 0.99 {
            self.turned += upright;
        }
        let low = area_where(faces & a.cmple(0.05 * self.extent));
        let high = area_where(faces & a.cmpgt(0.95 * self.extent));
        self.base += low.y;
        self.lid += high.y;
        self.front += low.z;
        self.back += high.z;
        let shortest_edge = a.distance(b).min(b.distance(c)).min(c.distance(a));
        self.triangles += 1;
        self.small_triangles += usize::from(shortest_edge < SMALL_EDGE_M);
    }

    /// Mistaking Y for Z, in either direction, leaves the floors facing along Z.
    fn lies_on_its_side(&self) -> bool {
        // An alley's or a corridor's walls outweigh its floor, but it has ground throughout.
        let has_ground = self.base > 0.8 * self.extent.x * self.extent.z;
        let is_alley = self.lid < 0.25 * self.base && self.front.min(self.back) > 0.25 * self.base;
        if has_ground && (is_alley || self.extent.y < ONE_STOREY_M) {
            return false;
        }
        // Up is the way that most area faces, that walls are turned about, and that is thinnest.
        let extent = self.extent.max(Vec3::splat(0.01));
        let thinness = extent.min_element() / extent;
        let evidence = (self.facing + self.turned) / self.area + THINNESS_WEIGHT * thinness;
        evidence.z > evidence.x.max(evidence.y) + CLEAR_LEAD
    }

    /// Huge, with walls, and mostly of parts far larger than a body. Terrain has no walls.
    fn is_giant(&self) -> bool {
        self.extent.max_element() > GIANT_ACROSS_M
            && self.extent.min_element() > GIANT_HEIGHT_M
            && self.upright.min_element() > 0.05 * self.area
            && self.small_triangles * 2 < self.triangles
    }
}
