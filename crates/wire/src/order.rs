//! Orders, with their defaults.

use hindbrain_model::{Engagement, Order, Task, limits};
use hindbrain_proto::v1::{self as pb, order};

use crate::{
    Space,
    invalid::{Checked, at_most, choice, invalid},
};

pub(crate) fn read_order(order: &pb::Order, space: Space) -> Checked<Order> {
    let task = match &order.task {
        None | Some(order::Task::Idle(_)) => Task::Idle,
        Some(order::Task::Hold(_)) => Task::Hold,
        Some(order::Task::Roam(_)) => Task::Roam,
        Some(order::Task::GoTo(go_to)) => Task::GoTo(space.required("go_to.point", go_to.point)?),
        Some(order::Task::Follow(follow)) if follow.leader == order.bot => {
            return Err(invalid!("a bot cannot follow itself"));
        }
        Some(order::Task::Follow(follow)) => Task::Follow(follow.leader),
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
    };
    let distances = 0.0..=limits::COORDINATE_M;
    Ok(Order {
        revision: order.revision,
        task,
        engagement: choice("engagement", order.engagement, Engagement::from_code)?,
        leash: order
            .leash
            .map(|units| space.length("leash", units, distances.clone()))
            .transpose()?,
        bounds: order.bounds.map(|bounds| space.bounds("bounds", Some(bounds))).transpose()?,
        facing: order.facing.map(|yaw| space.yaw("facing", yaw)).transpose()?,
        arrival_radius: space.length_or(
            "arrival_radius",
            order.arrival_radius,
            Order::default().arrival_radius,
            distances,
        )?,
    })
}
