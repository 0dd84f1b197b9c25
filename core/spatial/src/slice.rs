//! The walls round a body, seen from above.

use std::ops::Range;

use glam::Vec3;
use hindbrain_model::{Aabb, Flat, nearest_on_segment};

use crate::{nav::Outline, walls::Walls};

/// An overlap this small is only touching.
const CONTACT_M: f32 = 0.002;
const MAX_PUSHES: usize = 5;

/// The edges of all that lies between two heights, at a height of zero.
pub(crate) struct Slice(Vec<(Vec3, Vec3)>);

impl Walls<'_> {
    /// `heights` are above `feet`.
    pub fn slice(&self, feet: Vec3, reach: f32, heights: Range<f32>) -> Slice {
        let bounds = Aabb {
            min: feet + Vec3::new(-reach, heights.start, -reach),
            max: feet + Vec3::new(reach, heights.end, reach),
        };
        let mut edges = Vec::with_capacity(64);
        for tree in self.trees() {
            tree.for_triangles_in(bounds, |triangle| {
                if !Aabb::of(triangle).overlaps(bounds) {
                    return;
                }
                let (_, above) = Outline::of_any(triangle).split(1, bounds.min.y);
                let (between, _) = above.split(1, bounds.max.y);
                edges.extend(between.sides().map(|(from, to)| (from.flat(), to.flat())));
            });
        }
        Slice(edges)
    }
}

impl Slice {
    /// From the nearest wall to a point.
    fn offset(&self, point: Vec3) -> Option<Vec3> {
        let point = point.flat();
        let offsets = self.0.iter().map(|&(from, to)| point - nearest_on_segment(point, from, to));
        offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        self.offset(point).map_or(f32::MAX, Vec3::length)
    }

    /// A place within `radius` of `feet` that is clear of the walls by as much. It may be made to
    /// look only `along` one line.
    pub fn make_room(&self, feet: Vec3, radius: f32, along: Option<Vec3>) -> Option<Vec3> {
        let mut at = feet;
        for _ in 0..MAX_PUSHES {
            let Some(offset) = self.offset(at).filter(|it| it.length() < radius - CONTACT_M) else {
                return (at.distance(feet) <= radius).then_some(at);
            };
            let away = offset.try_normalize()?;
            let line = along.unwrap_or(away);
            let gain = Some(away.dot(line)).filter(|gain| gain.abs() > 0.5)?;
            at += line * ((radius - offset.length()) / gain);
        }
        None
    }
}
