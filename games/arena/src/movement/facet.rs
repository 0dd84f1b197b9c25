//! One triangle, as a walking body meets it. Both sides count.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::STEEPEST_RISE;

pub(super) struct Facet {
    corners: [Vec3; 3],
    min: Vec3,
    max: Vec3,
    /// Its rise for each metre along X and Z, if it is gentle enough to stand on.
    pub slope: Option<Vec2>,
    hurts: bool,
    /// The platform that it is part of.
    pub platform: Option<usize>,
}

/// Somewhere to stand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ground {
    pub height: f32,
    pub slope: Vec2,
    /// How far it is from being under the middle of the body.
    pub aside: f32,
    pub hurts: bool,
    pub platform: Option<usize>,
}

impl Facet {
    pub fn new(corners @ [a, b, c]: [Vec3; 3], hurts: bool) -> Self {
        let normal = (b - a).cross(c - a);
        let slope = Some(-normal.xz() / normal.y).filter(|slope| slope.length() <= STEEPEST_RISE);
        Self { corners, min: a.min(b).min(c), max: a.max(b).max(c), slope, hurts, platform: None }
    }

    /// A cheap, conservative test: it gives false positives, but no false negatives.
    pub fn may_be_near(&self, centre: Vec2, radius: f32, heights: &Range<f32>) -> bool {
        self.max.y >= heights.start
            && self.min.y <= heights.end
            && self.max.x >= centre.x - radius
            && self.min.x <= centre.x + radius
            && self.max.z >= centre.y - radius
            && self.min.z <= centre.y + radius
    }

    /// The footing that it gives a body whose soles reach `radius` from `centre`.
    pub fn ground(&self, centre: Vec2, radius: f32) -> Option<Ground> {
        let slope = self.slope?;
        let offset = nearest_to_origin(&self.corners.map(|corner| corner.xz() - centre));
        let under_centre = self.corners[0].y + slope.dot(centre - self.corners[0].xz());
        // Taking the lower keeps the feet on a slope that is made of many triangles.
        let height = under_centre + slope.dot(offset).min(0.0);
        let aside = offset.length();
        (aside <= radius).then_some(Ground {
            height,
            slope,
            aside,
            hurts: self.hurts,
            platform: self.platform,
        })
    }

    /// From `centre` to the nearest part of it that lies between two heights, seen from above.
    pub fn offset_between(&self, centre: Vec2, heights: &Range<f32>) -> Option<Vec2> {
        // Each edge, cut to the heights, gives two corners of the part's outline.
        let mut outline = [Vec2::ZERO; 6];
        let mut count = 0;
        let [a, b, c] = self.corners;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            if from.y.max(to.y) < heights.start || from.y.min(to.y) > heights.end {
                continue;
            }
            for end in [from, to] {
                let height = end.y.max(heights.start).min(heights.end);
                let cut = if height == end.y {
                    end
                } else {
                    from + (to - from) * ((height - from.y) / (to.y - from.y))
                };
                outline[count] = cut.xz() - centre;
                count += 1;
            }
        }
        (count > 0).then(|| nearest_to_origin(&outline[..count]))
    }
}

/// Zero if the origin is inside. Counting crossings stays right for a wall, which has no area.
fn nearest_to_origin(outline: &[Vec2]) -> Vec2 {
    let (mut nearest, mut inside) = (Vec2::INFINITY, false);
    let mut from = outline.last().copied().unwrap_or(Vec2::INFINITY);
    for &to in outline {
        let edge = to - from;
        let along = -from.dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
        let point = from + edge * along.clamp(0.0, 1.0);
        if point.length_squared() < nearest.length_squared() {
            nearest = point;
        }
        inside ^= (from.y > 0.0) != (to.y > 0.0) && from.x - from.y * edge.x / edge.y > 0.0;
        from = to;
    }
    if inside { Vec2::ZERO } else { nearest }
}
