//! Orders, with their defaults.

use hindbrain_model::{Engagement, Ground, Job, Order, Rules, Task, limits};
use hindbrain_proto::v1::{self as pb, order};

use crate::{
    Space,
    invalid::{Checked, at_most, choice, in_range, invalid},
};

const WAKE_RADIUS_M: f32 = 8.0;

pub(crate) fn read_order(order: &pb::Order, space: Space, rules: &Rules) -> Checked<Order> {
    let length = |name, units: Option<f32>, range| {
        units.map(|units| space.length(name, units, range)).transpose()
    };
    let task = match &order.task {
        None | Some(order::Task::Idle(_)) => Task::Idle,
        Some(order::Task::Hold(_)) => Task::Hold,
        Some(order::Task::Roam(_)) => Task::Roam,
        Some(order::Task::GoTo(go_to)) => Task::GoTo(space.required("go_to.point", go_to.point)?),
        Some(order::Task::Follow(follow)) if follow.leader == order.bot => {
            return Err(invalid!("a bot cannot follow itself"));
        }
        Some(order::Task::Follow(follow)) => Task::Follow(follow.leader),
        Some(order::Task::Defend(area)) => Task::Defend(Ground {
            centre: space.required("defend.centre", area.centre)?,
            radius: space.length("defend.radius", area.radius, 0.5..=500.0)?,
            height: length("defend.height", area.height, 0.1..=500.0)?,
        }),
        Some(order::Task::Interact(pb::Interact { action: Some(action), .. }))
            if !rules.actions.contains_key(action) =>
        {
            return Err(invalid!("unknown action {action}; declare it first"));
        }
        Some(order::Task::Interact(job)) => Task::Interact(Job {
            point: space.required("interact.point", job.point)?,
            seconds: in_range("interact.seconds", job.seconds, 0.0..=3600.0)?,
            action: job.action,
            restarts: job.restarts,
            reach: length("interact.reach", job.reach, 0.1..=1000.0)?,
            entity: job.entity,
        }),
        Some(order::Task::Attack(attack)) if attack.entity == order.bot => {
            return Err(invalid!("a bot cannot attack itself"));
        }
        Some(order::Task::Attack(attack)) => Task::Attack {
            entity: attack.entity,
            last_known: space.optional("attack.last_known", attack.last_known)?,
        },
        Some(order::Task::Patrol(patrol)) if patrol.points.is_empty() => {
            return Err(invalid!("a patrol needs at least one point"));
        }
        Some(order::Task::Patrol(patrol)) => {
            at_most("patrol points", patrol.points.len(), limits::PATROL_POINTS)?;
            Task::Patrol(
                patrol
                    .points
                    .iter()
                    .map(|&point| space.vector("a patrol point", point))
                    .collect::<Checked<_>>()?,
            )
        }
        Some(_) => return Err(invalid!("its task is not one that this service knows")),
    };
    let distances = 0.0..=limits::COORDINATE_M;
    Ok(Order {
        revision: order.revision,
        task,
        engagement: choice("engagement", order.engagement, Engagement::from_code)?,
        leash: length("leash", order.leash, distances.clone())?,
        bounds: order.bounds.map(|bounds| space.bounds("bounds", Some(bounds))).transpose()?,
        facing: order.facing.map(|yaw| space.yaw("facing", yaw)).transpose()?,
        dormant: order
            .dormant
            .map(|dormancy| {
                space.length_or("wake_radius", dormancy.wake_radius, WAKE_RADIUS_M, 0.0..=1000.0)
            })
            .transpose()?,
        arrival_radius: space.length_or(
            "arrival_radius",
            order.arrival_radius,
            Order::default().arrival_radius,
            distances,
        )?,
    })
}
