//! Carrying out the order's task. Its progress is kept while other behaviours come and go.

use glam::Vec3;
use hindbrain_model::{Flat, Goal, Order, OrderStatus, Relation, Task, View};
use serde::{Deserialize, Serialize};

use super::{Collect, Faculties, Transition, roam::Roam};
use crate::{
    legs::{Destination, Leash, Legs, Progress},
    memory::Memory,
    situation::Situation,
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Errand {
    order: Option<Order>,
    /// Where the bot stood, and which way it faced, when it was given the task.
    post: Vec3,
    facing: Option<f32>,
    /// Where it left off the task, which the leash is measured from.
    anchor: Vec3,
    is_returning: bool,
    waypoint: usize,
    /// Patrol points in a row that could not be reached.
    waypoints_missed: usize,
    roam: Roam,
    status: OrderStatus,
}

/// The behaviour that does nothing but the task.
pub(super) fn step(situation: &Situation, bot: &mut Faculties) -> Transition {
    let distraction = bot
        .on_contact(situation, None)
        .or_else(|| Collect::if_worthwhile(situation, bot))
        .or_else(|| bot.on_lead(situation));
    if let Some(transition) = distraction {
        return transition;
    }
    if bot.memory.target().is_some_and(|target| target.is_lost(situation)) {
        bot.memory.give_up_target();
    }
    bot.look = bot.errand.carry_on(situation, bot.legs, bot.memory);
    Transition::Stay
}

impl Errand {
    pub fn status(&self) -> OrderStatus {
        self.status
    }

    /// Takes up the order. True if it replaces a different one.
    pub fn take_order(&mut self, situation: &Situation) -> bool {
        let order = situation.order;
        if self.order.as_ref() == Some(order) {
            return false;
        }
        let old = self.order.replace(order.clone());
        if old.as_ref().is_none_or(|old| old.task != order.task) {
            let (feet, stands) =
                (situation.me.shape.feet, matches!(order.task, Task::Idle | Task::Hold));
            let facing = stands.then_some(situation.me.view.yaw);
            *self = Self {
                order: self.order.take(),
                post: feet,
                anchor: feet,
                facing,
                ..Self::default()
            };
        }
        old.is_some_and(|old| Order { revision: order.revision, ..old } != *order)
    }

    pub fn leash(&self, situation: &Situation) -> Option<Leash> {
        let leader = situation.order.leader().and_then(|leader| situation.percept.contact(leader));
        Some(Leash {
            anchor: leader.map_or(self.anchor, |leader| leader.shape.feet),
            length: situation.order.leash?,
        })
    }

    /// Does the task for one tick, and says where to look if it is not along the route.
    pub fn carry_on(
        &mut self,
        situation: &Situation,
        legs: &mut Legs,
        memory: &mut Memory,
    ) -> Option<View> {
        let feet = situation.feet();
        // A bot that was drawn off must come back before it can be drawn further.
        let mut heading_for = |goal: Vec3| {
            if feet.distance(self.anchor) < 2.0 || feet.distance(goal) < self.anchor.distance(goal)
            {
                self.anchor = feet;
            }
        };
        match &situation.order.task {
            Task::Hold => {
                self.status = OrderStatus::Arrived;
                self.stand(situation)
            }
            Task::Idle => {
                // Spawned in the air, or moved by the game: its post is where it comes to stand.
                if situation.ahead.teleported
                    || self.status == OrderStatus::Arrived && situation.me.airborne
                {
                    (self.post, self.anchor) = (situation.me.shape.feet, situation.me.shape.feet);
                }
                let is_outside = situation
                    .order
                    .bounds
                    .is_some_and(|bounds| !bounds.grown(Vec3::Y).contains(self.post));
                self.is_returning |= is_outside
                    || feet.flat_distance(self.post) > situation.order.arrival_radius + 0.5
                    || feet.y < self.post.y - 2.0;
                if !self.is_returning {
                    self.status = OrderStatus::Arrived;
                    return self.stand(situation);
                }
                let look = self.go_and_stand(situation, legs, self.post);
                self.is_returning = look.is_none() || self.status == OrderStatus::Unreachable;
                look
            }
            Task::GoTo(point) => {
                heading_for(*point);
                self.go_and_stand(situation, legs, *point)
            }
            Task::Patrol(points) => {
                heading_for(*points.get(self.waypoint)?);
                self.patrol(situation, legs, points)
            }
            Task::Roam => {
                (self.anchor, self.status) = (feet, OrderStatus::Active);
                self.roam.step(situation, legs, memory)
            }
            Task::Follow(leader) => self.follow(situation, legs, *leader),
        }
    }

    fn stand(&mut self, situation: &Situation) -> Option<View> {
        Some(View::level(
            situation.order.facing.unwrap_or(*self.facing.get_or_insert(situation.me.view.yaw)),
        ))
    }

    fn go_and_stand(
        &mut self,
        situation: &Situation,
        legs: &mut Legs,
        point: Vec3,
    ) -> Option<View> {
        let stop_short = (situation.order.arrival_radius - 0.5).max(0.0);
        let progress = legs.go(
            situation,
            Destination { stop_short, may_strand: true, ..Destination::new(Goal::Point(point)) },
        );
        self.status = match progress {
            Progress::Planning => self.status.min(OrderStatus::Active),
            Progress::Walking { complete: true } => OrderStatus::Active,
            Progress::Arrived => OrderStatus::Arrived,
            Progress::Walking { complete: false } | Progress::Short | Progress::Impossible => {
                OrderStatus::Unreachable
            }
        };
        if progress.is_over() { self.stand(situation) } else { None }
    }

    fn patrol(&mut self, situation: &Situation, legs: &mut Legs, points: &[Vec3]) -> Option<View> {
        if let [only] = points {
            return self.go_and_stand(situation, legs, *only);
        }
        let to = |waypoint: usize| Destination {
            may_strand: true,
            ..Destination::new(Goal::Point(points[waypoint]))
        };
        let progress = legs.go(situation, to(self.waypoint));
        let is_near = matches!(progress, Progress::Walking { .. })
            && legs.remaining(situation) <= situation.order.arrival_radius;
        if progress.is_over() || is_near {
            let was_reached =
                matches!(progress, Progress::Arrived | Progress::Walking { complete: true });
            self.waypoints_missed = if was_reached { 0 } else { self.waypoints_missed + 1 };
            // With every point out of reach it waits at one, and does not pace between them.
            if self.waypoints_missed < points.len() {
                self.waypoint = (self.waypoint + 1) % points.len();
                legs.go(situation, to(self.waypoint));
            }
        }
        self.status =
            if self.waypoints_missed > 0 { OrderStatus::Unreachable } else { OrderStatus::Active };
        None
    }

    fn follow(&mut self, situation: &Situation, legs: &mut Legs, leader: u64) -> Option<View> {
        let Some(leader) =
            situation.percept.contact(leader).filter(|leader| leader.relation == Relation::Ally)
        else {
            self.status = OrderStatus::Unreachable;
            if self.anchor.distance(situation.feet()) > situation.profile.follow_distance_m {
                self.anchor = situation.feet();
            }
            return self.stand(situation);
        };
        self.anchor = leader.shape.feet;
        // Several followers keep different distances, so that they do not all want one spot.
        let stop_short =
            situation.profile.follow_distance_m * situation.dice.named("follow").between(0.75, 1.0);
        let goal = Goal::Point(leader.shape.feet);
        let progress = legs
            .go(situation, Destination { stop_short, may_strand: true, ..Destination::new(goal) });
        self.status = match progress {
            Progress::Planning => self.status,
            Progress::Walking { complete: false } | Progress::Short | Progress::Impossible => {
                OrderStatus::Unreachable
            }
            _ if legs.remaining(situation) <= 2.0 * situation.profile.follow_distance_m => {
                OrderStatus::Arrived
            }
            _ => OrderStatus::Active,
        };
        if situation.ahead.velocity.length() > 1.0 {
            self.facing = None;
            return None;
        }
        self.stand(situation)
    }
}
