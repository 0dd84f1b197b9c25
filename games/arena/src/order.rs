//! What a bot is asked to do, in the arena's own space.

use glam::Vec3;
use hindbrain_level::Bounds;
use hindbrain_sdk::pb::{self, order::Task as Wire};

use crate::{ActorId, convention::Convention};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Task {
    #[default]
    Idle,
    Hold,
    Roam,
    Patrol(Vec<Vec3>),
    GoTo(Vec3),
    Follow(ActorId),
    Defend {
        centre: Vec3,
        radius: f32,
        height: Option<f32>,
    },
    Interact {
        point: Vec3,
        seconds: f32,
        action: Option<u32>,
        restarts: bool,
        reach: Option<f32>,
        entity: Option<ActorId>,
    },
    Attack {
        entity: ActorId,
        last_known: Option<Vec3>,
    },
}

/// Sleeping until something wakes it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dormancy {
    pub wake_radius: Option<f32>,
}

/// The fields mean what they do in [`pb::Order`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Order {
    pub task: Task,
    pub engagement: pb::Engagement,
    pub leash: Option<f32>,
    pub bounds: Option<Bounds>,
    /// A yaw, as in [`View`](crate::View).
    pub facing: Option<f32>,
    pub arrival_radius: Option<f32>,
    pub dormant: Option<Dormancy>,
}

impl From<Task> for Order {
    fn from(task: Task) -> Self {
        Self { task, ..Default::default() }
    }
}

impl Order {
    pub(crate) fn declaration(
        &self,
        bot: ActorId,
        revision: u32,
        convention: Convention,
    ) -> pb::Order {
        let task = match &self.task {
            Task::Idle => Wire::Idle(pb::Idle {}),
            Task::Hold => Wire::Hold(pb::Hold {}),
            Task::Roam => Wire::Roam(pb::Roam {}),
            Task::Patrol(points) => Wire::Patrol(pb::Patrol {
                points: points.iter().map(|&point| convention.vector(point)).collect(),
            }),
            Task::GoTo(point) => Wire::GoTo(pb::GoTo { point: Some(convention.vector(*point)) }),
            Task::Follow(leader) => Wire::Follow(pb::Follow { leader: *leader }),
            &Task::Defend { centre, radius, height } => Wire::Defend(pb::Defend {
                centre: Some(convention.vector(centre)),
                radius: convention.length(radius),
                height: height.map(|height| convention.length(height)),
            }),
            &Task::Interact { point, seconds, action, restarts, reach, entity } => {
                Wire::Interact(pb::Interact {
                    point: Some(convention.vector(point)),
                    seconds,
                    action,
                    restarts,
                    reach: reach.map(|reach| convention.length(reach)),
                    entity,
                })
            }
            &Task::Attack { entity, last_known } => Wire::Attack(pb::Attack {
                entity,
                last_known: last_known.map(|point| convention.vector(point)),
            }),
        };
        pb::Order {
            bot,
            revision,
            task: Some(task),
            engagement: self.engagement.into(),
            leash: self.leash.map(|leash| convention.length(leash)),
            bounds: self.bounds.map(|bounds| convention.bounds(bounds)),
            facing: self.facing.map(|yaw| convention.yaw(yaw)),
            arrival_radius: self.arrival_radius.map(|radius| convention.length(radius)),
            dormant: self.dormant.map(|it| pb::Dormancy {
                wake_radius: it.wake_radius.map(|radius| convention.length(radius)),
            }),
        }
    }
}
