//! Where a moving part is, and where its timetable says that it will be.

use glam::{BVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::Aabb;

/// A mover this near to a stop is at it.
const AT_STOP_M: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }

    pub fn to_world(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    #[must_use]
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: self.rotation.lerp(other.rotation, share),
        }
    }

    /// Where a box's eight corners go.
    pub fn corners(&self, local: Aabb) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            let is_high = BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0);
            self.to_world(Vec3::select(is_high, local.max, local.min))
        })
    }

    pub fn bounds(&self, local: Aabb) -> Aabb {
        Aabb::of(self.corners(local))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MoverState {
    pub id: u32,
    pub pose: Pose,
    /// Of its origin, since the last tick.
    pub velocity: Vec3,
    /// Its axis, times its radians a second.
    pub spin: Vec3,
    /// How long it has not moved.
    pub still_s: f32,
}

impl MoverState {
    pub fn is_still(&self) -> bool {
        self.velocity == Vec3::ZERO && self.spin == Vec3::ZERO
    }

    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.pose.position)
    }
}

/// A mover's size and path. `level.proto` says what the fields mean.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timetable {
    pub mover: u32,
    /// About its own origin.
    pub bounds: Aabb,
    pub stops: Vec<Stop>,
    pub is_used: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub pose: Pose,
    pub wait_s: Option<f32>,
    pub travel_s: f32,
    pub switch: Option<Vec3>,
}

/// A moment of a timetable.
#[derive(Clone, Copy)]
pub struct Phase {
    /// The stop that it is at, or has last left.
    stop: usize,
    /// Since it left. Before that it is negative, and may be infinite.
    since_s: f32,
}

impl Phase {
    /// How long it will stay where it is.
    pub fn wait_s(self) -> f32 {
        (-self.since_s).max(0.0)
    }
}

impl Timetable {
    pub fn has_path(&self) -> bool {
        self.stops.len() > 1
    }

    /// What the overlay says of it, or else its first stop.
    pub fn state(&self, overlay: &crate::Overlay) -> Option<MoverState> {
        let parked =
            |stop: &Stop| MoverState { id: self.mover, pose: stop.pose, ..MoverState::default() };
        overlay.mover(self.mover).copied().or(self.stops.first().map(parked))
    }

    pub fn is_at(&self, stop: usize, pose: &Pose) -> bool {
        let [here, there] = [pose, &self.stops[stop].pose].map(|pose| self.ends(pose));
        (0..2).all(|end| here[end].distance(there[end]) < AT_STOP_M)
    }

    /// Two opposite corners, which between them show any move or turn that matters.
    fn ends(&self, pose: &Pose) -> [Vec3; 2] {
        [self.bounds.min, self.bounds.max].map(|corner| pose.to_world(corner))
    }

    fn after(&self, stop: usize) -> usize {
        (stop + 1) % self.stops.len()
    }

    /// Where in its timetable a mover is. It must [have a path](Self::has_path).
    pub fn phase(&self, state: &MoverState) -> Phase {
        let here = self.ends(&state.pose);
        let fit = |stop: usize| {
            let [from, to] = [stop, self.after(stop)].map(|it| self.ends(&self.stops[it].pose));
            let sum = |term: &dyn Fn(usize) -> f32| term(0) + term(1);
            let way = |end: usize| to[end] - from[end];
            let length_squared = sum(&|end| way(end).length_squared()).max(1e-9);
            let share = (sum(&|end| (here[end] - from[end]).dot(way(end))) / length_squared)
                .clamp(0.0, 1.0);
            let is_against = sum(&|end| state.velocity_at(here[end]).dot(way(end))) < 0.0;
            let miss = sum(&|end| here[end].distance(from[end] + way(end) * share));
            (
                miss + f32::from(is_against),
                Phase { stop, since_s: share * self.stops[stop].travel_s },
            )
        };
        let waiting = |stop: usize| {
            let left_s = self.stops[stop].wait_s.map_or(f32::INFINITY, |it| it - state.still_s);
            Phase { stop, since_s: -left_s.max(0.0) }
        };
        let stops = 0..self.stops.len();
        if state.is_still() {
            // It is safest to expect the shortest wait, and none at all between stops.
            let here = stops.clone().filter(|&stop| self.is_at(stop, &state.pose)).map(waiting);
            if let Some(phase) = here.max_by(|a, b| a.since_s.total_cmp(&b.since_s)) {
                return phase;
            }
        }
        stops.map(fit).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(waiting(0), |(_, phase)| phase)
    }

    /// The same for its rider. A lift may stay while it is stood on, so one that has overstayed is
    /// expected to stay as long again.
    pub fn phase_for_rider(&self, state: &MoverState) -> Phase {
        let phase = self.phase(state);
        let overstay_s = self.stops[phase.stop].wait_s.map_or(0.0, |it| state.still_s - it);
        match state.is_still() && overstay_s > 0.0 && self.is_at(phase.stop, &state.pose) {
            true => Phase { since_s: -overstay_s, ..phase },
            false => phase,
        }
    }

    /// Where it will be `ahead_s` after `phase`.
    pub fn forecast(&self, Phase { mut stop, since_s }: Phase, ahead_s: f32) -> Pose {
        let mut since_s = since_s + ahead_s;
        for _ in 0..4 * self.stops.len() {
            let (from, to) = (&self.stops[stop], &self.stops[self.after(stop)]);
            if since_s < from.travel_s {
                return from.pose.lerp(&to.pose, since_s.max(0.0) / from.travel_s.max(1e-6));
            }
            since_s -= from.travel_s + to.wait_s.unwrap_or(f32::INFINITY);
            stop = self.after(stop);
        }
        self.stops[stop].pose
    }

    /// The seconds from leaving one stop to reaching another. From one to itself is a whole round.
    pub fn seconds_between(&self, from: usize, to: usize) -> f32 {
        let (mut stop, mut seconds) = (from, 0.0);
        loop {
            seconds += self.stops[stop].travel_s;
            stop = self.after(stop);
            if stop == to {
                return seconds;
            }
            seconds += self.stops[stop].wait_s.unwrap_or(0.0);
        }
    }

    /// Boxes that hold all the space that it passes through.
    pub fn sweeps(&self) -> impl Iterator<Item = Aabb> {
        (0..self.stops.len()).flat_map(move |stop| {
            let (from, to) = (self.stops[stop].pose, self.stops[self.after(stop)].pose);
            // A move along one axis is one box. A slanting or turning one would fill it poorly.
            let way = (to.position - from.position).abs();
            let slant = way.element_sum() - way.max_element();
            let steps = if from.rotation == to.rotation { (slant / 2.0).ceil() } else { 4.0 };
            let steps = steps.clamp(1.0, 16.0);
            let at = move |step: u8| from.lerp(&to, f32::from(step) / steps).bounds(self.bounds);
            (0..steps as u8).map(move |step| at(step).union(at(step + 1)))
        })
    }
}
