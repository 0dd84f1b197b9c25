//! The parts of a level that change during a match: doors, barricades, smoke and links.

use std::ops::Range;

use glam::Vec3;
use hindbrain_level::Bounds;
use hindbrain_sdk::pb;
use parry3d::{
    bounding_volume::Aabb,
    query::{Ray, RayCast},
};

use crate::{Stage, hull::Hull};

/// How near a body comes before an automatic door opens.
const DOOR_SENSOR_M: f32 = 2.5;

/// What happens to the level, and when, in seconds of game time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schedule {
    /// A door's id and a time during which it is open.
    pub open_doors: Vec<(u32, Range<f64>)>,
    pub blocked: Vec<Blocked>,
    pub smoke: Vec<Smoke>,
    /// A link's id and a time during which it does nothing, and the game says so.
    pub disabled_links: Vec<(u32, Range<f64>)>,
    /// The ids of links that never do anything, though the game does not say so.
    pub failing_links: Vec<u32>,
}

/// A box that bots are told to keep out of.
#[derive(Clone, Debug, PartialEq)]
pub struct Blocked {
    pub bounds: Bounds,
    /// It stops bodies and shots too.
    pub solid: bool,
    pub during: Range<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Smoke {
    pub centre: Vec3,
    pub radius: f32,
    pub during: Range<f64>,
}

/// How the schedule stands at one moment.
#[derive(Default)]
pub(crate) struct Fixtures {
    schedule: Schedule,
    overlay: pb::Overlay,
    /// Closed doors and solid blocked areas.
    pub barriers: Vec<Bounds>,
    /// Rises whenever `barriers` changes.
    pub revision: u64,
}

impl Fixtures {
    pub fn new(schedule: Schedule) -> Self {
        Self { schedule, ..Default::default() }
    }

    pub fn update(&mut self, stage: &Stage, now: f64, bodies: impl Iterator<Item = Hull> + Clone) {
        let (schedule, convention) = (&self.schedule, stage.convention);
        let current = |spans: &[(u32, Range<f64>)]| -> Vec<u32> {
            spans.iter().filter(|(_, during)| during.contains(&now)).map(|(id, _)| *id).collect()
        };
        let scheduled = current(&schedule.open_doors);
        let mut overlay =
            pb::Overlay { disabled_links: current(&schedule.disabled_links), ..Default::default() };
        let mut barriers = Vec::new();
        for door in &stage.doors {
            let sensed = |body: Hull| {
                let middle = body.middle();
                middle.max(door.bounds.min).min(door.bounds.max).distance(middle) <= DOOR_SENSOR_M
            };
            if scheduled.contains(&door.id) || door.automatic && bodies.clone().any(sensed) {
                overlay.open_doors.push(door.id);
            } else {
                barriers.push(door.bounds);
            }
        }
        for area in schedule.blocked.iter().filter(|area| area.during.contains(&now)) {
            let bounds = Some(convention.bounds(area.bounds));
            overlay.blocked.push(pb::BlockedArea { bounds, solid: area.solid });
            barriers.extend(area.solid.then_some(area.bounds));
        }
        for smoke in schedule.smoke.iter().filter(|smoke| smoke.during.contains(&now)) {
            overlay.smoke.push(pb::Smoke {
                centre: Some(convention.vector(smoke.centre)),
                radius: convention.length(smoke.radius),
            });
        }
        self.revision += u64::from(barriers != self.barriers);
        self.overlay = overlay;
        self.barriers = barriers;
    }

    /// `None` while the level is as it was uploaded.
    pub fn overlay(&self) -> Option<pb::Overlay> {
        (self.overlay != pb::Overlay::default()).then(|| self.overlay.clone())
    }

    pub fn link_works(&self, id: u32) -> bool {
        !self.overlay.disabled_links.contains(&id) && !self.schedule.failing_links.contains(&id)
    }

    /// The share of `travel` after which a shot of this radius meets a barrier.
    pub fn first_cover(&self, from: Vec3, travel: Vec3, radius: f32) -> Option<f32> {
        let ray = Ray::new(from, travel);
        let meets = |bounds: &Bounds| {
            Aabb::new(bounds.min - radius, bounds.max + radius).cast_local_ray(&ray, 1.0, true)
        };
        self.barriers.iter().filter_map(meets).reduce(f32::min)
    }
}
