//! A mover in one match: where it is on its path, and what sets it off.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_level::{Mover, Stop};
use parry3d::{math::Pose, shape::TriMesh};

#[derive(Clone)]
pub(crate) struct Platform {
    pub id: u32,
    /// About its own origin.
    pub shape: Arc<TriMesh>,
    pub pose: Pose,
    /// Where it was a tick ago.
    before: Pose,
    pub is_used: bool,
    pub stops: Vec<Stop>,
    /// The stop that it is at or has last left, and the time since it got there.
    stop: usize,
    since_s: f64,
    /// How long it stayed at that stop, if it has been set off.
    stayed_s: Option<f64>,
}

impl Platform {
    /// `None` for one that has no stop, and so is nowhere.
    pub fn new(mover: &Mover, shape: Arc<TriMesh>) -> Option<Self> {
        let first = mover.stops.first()?;
        let pose = Pose::from_parts(first.position, first.rotation);
        Some(Self {
            id: mover.id,
            shape,
            pose,
            before: pose,
            is_used: mover.is_used,
            stops: mover.stops.clone(),
            stop: 0,
            since_s: 0.0,
            stayed_s: None,
        })
    }

    /// It has no effect on one that is under way, or keeps its own time.
    pub fn set_off(&mut self) {
        self.stayed_s.get_or_insert(self.since_s);
    }

    pub fn advance(&mut self, dt: f64) {
        self.before = self.pose;
        self.since_s += dt;
        // A path may take no time at all.
        for _ in 0..=self.stops.len() {
            let next = (self.stop + 1) % self.stops.len();
            let (from, to) = (self.stops[self.stop], self.stops[next]);
            let wait_s = from.wait_s.map(f64::from).or(self.stayed_s).unwrap_or(f64::INFINITY);
            let travelled_s = self.since_s - wait_s;
            if travelled_s < f64::from(from.travel_s) {
                self.pose = match travelled_s as f32 / from.travel_s {
                    share if share > 0.0 => Pose::from_parts(
                        from.position.lerp(to.position, share),
                        from.rotation.lerp(to.rotation, share),
                    ),
                    _ => Pose::from_parts(from.position, from.rotation),
                };
                return;
            }
            self.since_s = travelled_s - f64::from(from.travel_s);
            self.stop = next;
            self.stayed_s = None;
        }
    }

    pub fn has_moved(&self) -> bool {
        self.pose != self.before
    }

    /// How far the last tick has moved whatever stood at this point. It leaves its riders behind
    /// when it jumps back to the start of its path.
    pub fn shift_at(&self, point: Vec3, dt: f32) -> Vec3 {
        const TOP_SPEED: f32 = 50.0;
        let shift = self.pose.transform_point(self.before.inverse_transform_point(point)) - point;
        if self.has_moved() && shift.length() < TOP_SPEED * dt { shift } else { Vec3::ZERO }
    }

    /// Whether it has closed on a point.
    pub fn crushes(&self, point: Vec3) -> bool {
        let local = self.pose.inverse_transform_point(point);
        self.has_moved() && self.shape.local_aabb().contains_local_point(local)
    }
}
