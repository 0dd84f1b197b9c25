//! Where each kind of task takes the bot, and where it looks.

use glam::Vec3;
use hindbrain_model::{Flat, Goal, OrderStatus, Relation, Task, View};

use super::OrderExecutor;
use crate::{
    locomotion::{Destination, Locomotion, Progress},
    memory::Memory,
    situation::Situation,
};

/// A bot that may only fire on the move follows its quarry to within this.
const QUARRY_M: f32 = 1.5;

impl OrderExecutor {
    /// Does the task for one tick, and says where to look if it is not along the route.
    pub fn carry_on(
        &mut self,
        situation: &Situation,
        locomotion: &mut Locomotion,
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
        match if self.is_done { &Task::Idle } else { &situation.order.task } {
            Task::Defend(ground) => {
                let look;
                (self.status, look) = self.defend.step(situation, *ground, locomotion, memory);
                look
            }
            Task::Interact(job) => {
                heading_for(self.work.place(job));
                self.status = self.work.go(situation, job, locomotion);
                // A place on the floor is not worth staring at.
                let to_job = self.work.place(job) - situation.eye();
                let is_underfoot = to_job.flat().length() < situation.me.shape.radius;
                self.work.is_in_reach.then(|| {
                    if is_underfoot {
                        View::level(situation.me.view.yaw)
                    } else {
                        View::towards(to_job)
                    }
                })
            }
            Task::Attack { entity, last_known } => {
                self.hunt(situation, locomotion, memory, *entity, *last_known)
            }
            Task::Hold => {
                self.status = OrderStatus::Arrived;
                self.stand(situation)
            }
            Task::Idle => {
                // Spawned in the air, or moved or carried by the game: its post is where it comes to stand.
                if situation.ahead.teleported
                    || !self.is_returning && situation.me.riding.is_some()
                    || situation.momentum != Vec3::ZERO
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
                let look = self.go_and_stand(situation, locomotion, self.post);
                self.is_returning = look.is_none() || self.status == OrderStatus::Unreachable;
                look
            }
            Task::GoTo(point) => {
                heading_for(*point);
                self.go_and_stand(situation, locomotion, *point)
            }
            Task::Patrol(points) => {
                heading_for(*points.get(self.waypoint)?);
                self.patrol(situation, locomotion, points)
            }
            Task::Roam => {
                (self.anchor, self.status) = (feet, OrderStatus::Active);
                self.roam.step(situation, locomotion, memory)
            }
            Task::Follow(leader) => self.follow(situation, locomotion, *leader),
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
        locomotion: &mut Locomotion,
        point: Vec3,
    ) -> Option<View> {
        let stop_short = (situation.order.arrival_radius - 0.5).max(0.0);
        let progress = locomotion.go(
            situation,
            Destination { stop_short, is_ordered: true, ..Destination::new(Goal::Point(point)) },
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

    fn patrol(
        &mut self,
        situation: &Situation,
        locomotion: &mut Locomotion,
        points: &[Vec3],
    ) -> Option<View> {
        if let [only] = points {
            return self.go_and_stand(situation, locomotion, *only);
        }
        let to = |waypoint: usize| Destination {
            is_ordered: true,
            ..Destination::new(Goal::Point(points[waypoint]))
        };
        let progress = locomotion.go(situation, to(self.waypoint));
        let is_near = matches!(progress, Progress::Walking { .. })
            && locomotion.remaining(situation) <= situation.order.arrival_radius;
        if progress.is_over() || is_near {
            let was_reached =
                matches!(progress, Progress::Arrived | Progress::Walking { complete: true });
            self.waypoints_missed = if was_reached { 0 } else { self.waypoints_missed + 1 };
            // With every point out of reach it waits at one, and does not pace between them.
            if self.waypoints_missed < points.len() {
                self.waypoint = (self.waypoint + 1) % points.len();
                locomotion.go(situation, to(self.waypoint));
            }
        }
        self.status =
            if self.waypoints_missed > 0 { OrderStatus::Unreachable } else { OrderStatus::Active };
        None
    }

    fn hunt(
        &mut self,
        situation: &Situation,
        locomotion: &mut Locomotion,
        memory: &mut Memory,
        quarry: u64,
        last_known: Option<Vec3>,
    ) -> Option<View> {
        let is_ally = situation
            .percept
            .contact(quarry)
            .is_some_and(|contact| contact.relation == Relation::Ally);
        (self.anchor, self.status) = (
            situation.feet(),
            if is_ally { OrderStatus::Unreachable } else { OrderStatus::Active },
        );
        if is_ally {
            return self.stand(situation);
        }
        let seen_at =
            memory.target().filter(|target| target.id == quarry).map(|target| target.shape.feet);
        let Some(place) = seen_at.or(last_known.filter(|_| !self.has_looked_where_told)) else {
            return self.roam.step(situation, locomotion, memory);
        };
        let progress = locomotion.go(
            situation,
            Destination {
                stop_short: QUARRY_M,
                is_ordered: true,
                ..Destination::new(Goal::Point(place))
            },
        );
        self.has_looked_where_told |= progress.is_over();
        None
    }

    fn follow(
        &mut self,
        situation: &Situation,
        locomotion: &mut Locomotion,
        leader: u64,
    ) -> Option<View> {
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
        let stop_short = situation.profile.follow_distance_m
            * situation.random.named("follow").between(0.75, 1.0);
        let goal = Goal::Point(leader.shape.feet);
        let progress = locomotion
            .go(situation, Destination { stop_short, is_ordered: true, ..Destination::new(goal) });
        self.status = match progress {
            Progress::Planning => self.status,
            Progress::Walking { complete: false } | Progress::Short | Progress::Impossible => {
                OrderStatus::Unreachable
            }
            _ if locomotion.remaining(situation) <= 2.0 * situation.profile.follow_distance_m => {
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
