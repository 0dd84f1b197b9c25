//! The parts of a level that change during a match: doors, barricades, smoke, links, movers and
//! pieces.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use glam::Vec3;
use hindbrain_level::{Bounds, Level, Mesh};
use hindbrain_sdk::pb;
use parry3d::{
    bounding_volume::Aabb,
    math::Pose,
    query::{Ray, RayCast},
    shape::TriMesh,
};

use crate::{
    Stage,
    hull::Hull,
    platform::Platform,
    stage::{cast_shot, merge},
};

/// How near a body comes before an automatic door opens.
const DOOR_SENSOR_M: f32 = 2.5;
/// How long a door stays open once it is used.
const DOOR_OPEN_S: f64 = 5.0;
/// How far from a body, and how far off its view, a door or a switch can be used.
const USE_REACH_M: f32 = 1.5;
const USE_COSINE: f32 = 0.7;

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
    /// The ids of doors that open only on schedule, though the level says otherwise.
    pub jammed_doors: Vec<u32>,
    pub pieces: Vec<Piece>,
}

/// Geometry that exists only for a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub mesh: Mesh,
    pub during: Range<f64>,
    /// How long before it goes the bots are told that it will.
    pub warning_s: f64,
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

/// A body that presses the use key.
pub(crate) struct User {
    pub body: Hull,
    pub eye: Vec3,
    pub facing: Vec3,
    pub team: u32,
    pub riding: Option<usize>,
}

/// How the schedule stands at one moment.
#[derive(Default)]
pub(crate) struct Fixtures {
    schedule: Schedule,
    overlay: pb::Overlay,
    /// Closed doors and solid blocked areas.
    pub barriers: Vec<Bounds>,
    pub platforms: Vec<Platform>,
    /// Those that are there, by their place in the schedule, and whether each is leaving.
    pieces: BTreeMap<usize, (Arc<TriMesh>, bool)>,
    /// When each door that has been used shuts again.
    used_doors: BTreeMap<u32, f64>,
    /// Rises whenever anything solid changes.
    pub revision: u64,
}

impl Fixtures {
    pub fn new(stage: &Stage, schedule: Schedule) -> Self {
        Self { schedule, platforms: stage.platforms.clone(), ..Default::default() }
    }

    pub fn add_smoke(&mut self, smoke: Smoke) {
        self.schedule.smoke.retain(|old| old.during.end > smoke.during.start);
        self.schedule.smoke.push(smoke);
    }

    /// A lift that has neither a key nor a switch starts when it is `ridden`.
    pub fn move_platforms(&mut self, dt: f64, ridden: impl Iterator<Item = usize>) {
        for index in ridden {
            let platform = &mut self.platforms[index];
            if !platform.is_used && platform.stops.iter().all(|stop| stop.switch.is_none()) {
                platform.set_off();
            }
        }
        self.platforms.iter_mut().for_each(|platform| platform.advance(dt));
        self.revision += u64::from(self.platforms.iter().any(Platform::has_moved));
    }

    /// Brings in and takes out the pieces that are due, and declares that.
    pub fn change_pieces(&mut self, stage: &Stage, now: f64, declarations: &mut pb::Declarations) {
        for (index, piece) in self.schedule.pieces.iter().enumerate() {
            let (id, leaving) = (index as u32, now >= piece.during.end - piece.warning_s);
            let wanted = piece.during.contains(&now).then_some(leaving);
            if wanted == self.pieces.get(&index).map(|&(_, leaving)| leaving) {
                continue;
            }
            self.revision += 1;
            declarations.pieces.retain(|waiting| waiting.id != id);
            if let Some(shape) = wanted.and_then(|_| merge([&piece.mesh].into_iter())) {
                let level = Level { meshes: vec![piece.mesh.clone()], ..Level::default() };
                declarations.pieces.push(pb::Piece {
                    id,
                    level: Some(stage.convention.chunk(&level)),
                    leaving,
                });
                self.pieces.insert(index, (shape, leaving));
            } else if self.pieces.remove(&index).is_some() {
                declarations.removed_pieces.push(id);
            }
        }
    }

    /// Every mesh that comes, goes or moves, with where it is and which platform it is, if any.
    pub fn meshes(&self) -> impl Iterator<Item = (&TriMesh, Pose, Option<usize>)> {
        let moving =
            self.platforms.iter().enumerate().map(|(index, it)| (&*it.shape, it.pose, Some(index)));
        moving.chain(self.pieces.values().map(|(shape, _)| (&**shape, Pose::IDENTITY, None)))
    }

    /// Sets off whatever a body that presses the use key is facing or riding.
    pub fn operate(&mut self, stage: &Stage, now: f64, user: &User) {
        let can_use = |point: Vec3| {
            user.body.nearest(point).distance(point) <= USE_REACH_M
                && (point - user.eye).normalize_or_zero().dot(user.facing) >= USE_COSINE
        };
        for door in stage.doors.iter().filter(|door| door.team.is_none_or(|team| team == user.team))
        {
            let handle = door.is_used.then(|| user.eye.clamp(door.bounds.min, door.bounds.max));
            if handle.into_iter().chain(door.switch).any(can_use) {
                self.used_doors.insert(door.id, now + DOOR_OPEN_S);
            }
        }
        for (index, platform) in self.platforms.iter_mut().enumerate() {
            let is_called = platform.stops.iter().filter_map(|stop| stop.switch).any(can_use);
            if is_called || platform.is_used && user.riding == Some(index) {
                platform.set_off();
            }
        }
    }

    /// `bodies` each have their team.
    pub fn update(
        &mut self,
        stage: &Stage,
        now: f64,
        bodies: impl Iterator<Item = (Hull, u32)> + Clone,
    ) {
        self.used_doors.retain(|_, until| now < *until);
        let (schedule, convention) = (&self.schedule, stage.convention);
        let current = |spans: &[(u32, Range<f64>)]| -> Vec<u32> {
            spans.iter().filter(|(_, during)| during.contains(&now)).map(|(id, _)| *id).collect()
        };
        let scheduled = current(&schedule.open_doors);
        let mut overlay =
            pb::Overlay { disabled_links: current(&schedule.disabled_links), ..Default::default() };
        let mut barriers = Vec::new();
        for door in &stage.doors {
            let sensed = |(body, team): (Hull, u32)| {
                let middle = body.middle();
                door.team.is_none_or(|owner| owner == team)
                    && middle.max(door.bounds.min).min(door.bounds.max).distance(middle)
                        <= DOOR_SENSOR_M
            };
            let is_worked = self.used_doors.contains_key(&door.id)
                || door.automatic && bodies.clone().any(sensed);
            if scheduled.contains(&door.id)
                || is_worked && !schedule.jammed_doors.contains(&door.id)
            {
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
        let leaves = stage.leaves.iter().map(|leaf| {
            let end = leaf.ends[usize::from(overlay.open_doors.contains(&leaf.door))];
            (leaf.id, end.position, end.rotation)
        });
        let platforms =
            self.platforms.iter().map(|it| (it.id, it.pose.translation, it.pose.rotation));
        let poses = platforms.chain(leaves).map(|(id, position, rotation)| pb::MoverPose {
            id,
            position: Some(convention.vector(position)),
            rotation: Some(convention.rotation(rotation)),
        });
        overlay.movers = poses.collect();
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
        let meshes = self.meshes().filter_map(|(mesh, pose, _)| {
            cast_shot(
                mesh,
                pose.inverse_transform_point(from),
                pose.rotation.inverse() * travel,
                radius,
            )
        });
        self.barriers.iter().filter_map(meets).chain(meshes).reduce(f32::min)
    }
}
