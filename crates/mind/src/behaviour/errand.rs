//! Carrying out the order's task. Its progress is kept while other behaviours come and go.

use glam::Vec3;
use hindbrain_model::{
    Answers, Flat, Goal, Intent, Order, OrderStatus, Questions, Relation, State, Task, View,
};
use serde::{Deserialize, Serialize};

use super::{Collect, Faculties, Transition, defend::Defend, roam::Roam, work::Work};
use crate::{
    legs::{Destination, Leash, Legs, Progress},
    memory::Memory,
    situation::Situation,
};

const LEASH_MARGIN_M: f32 = 0.8;
/// A bot that may only fire on the move follows its quarry to within this.
const QUARRY_M: f32 = 1.5;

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
    defend: Defend,
    work: Work,
    has_looked_where_told: bool,
    is_done: bool,
    status: OrderStatus,
    /// The order was taken up in an earlier life.
    is_inherited: bool,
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
    bot.errand.work(situation);
    Transition::Stay
}

impl Errand {
    pub fn status(&self) -> OrderStatus {
        self.status
    }

    /// What is still so in the next life: the work that has been done.
    pub fn outliving(&self) -> Self {
        let work = match self.order.as_ref().map(|order| &order.task) {
            Some(Task::Interact(job)) => self.work.outliving(job),
            _ => Work::default(),
        };
        Self {
            order: self.order.clone(),
            work,
            is_done: self.is_done,
            is_inherited: true,
            ..Self::default()
        }
    }

    pub fn state(&self, situation: &Situation) -> State {
        if self.is_done { State::Idle } else { situation.order.task.state() }
    }

    /// Whether the bot has yet to take up its place in the area that it is to defend.
    pub fn is_reporting(&self, situation: &Situation) -> bool {
        situation.ground().is_some() && !self.defend.is_posted
    }

    pub fn is_working(&self) -> bool {
        self.work.is_working
    }

    /// Puts in this tick at the order's work, if there is any within reach.
    pub fn work(&mut self, situation: &Situation) {
        if let Task::Interact(job) = &situation.order.task
            && !self.is_done
            && self.work.work(situation, job)
        {
            self.finish(situation);
        }
    }

    fn finish(&mut self, situation: &Situation) {
        (self.is_done, self.post, self.anchor, self.facing) =
            (true, situation.feet(), situation.feet(), None);
    }

    /// Notices what has become of the task, whatever the bot is doing.
    pub fn take_stock(&mut self, situation: &Situation) {
        if situation.order.quarry().is_some_and(|quarry| situation.percept.gone.contains(&quarry)) {
            self.finish(situation);
        }
        if let Some(ground) = situation.ground() {
            let furthest = situation.order.leash.unwrap_or(0.0).max(ground.radius);
            self.defend.is_posted &=
                hindbrain_model::Ground { radius: furthest, ..ground }.contains(situation.feet());
        }
    }

    pub fn ask(&mut self, situation: &Situation, questions: &mut Questions) {
        match &situation.order.task {
            Task::Defend(ground) => self.defend.ask(situation, *ground, questions),
            Task::Interact(job) if !self.is_done => self.work.ask(situation, job, questions),
            _ => {}
        }
    }

    /// `is_on_task` is false while the bot has left off for something else.
    pub fn act(
        &mut self,
        situation: &Situation,
        answers: &Answers,
        is_on_task: bool,
        intent: &mut Intent,
    ) {
        match &situation.order.task {
            Task::Defend(ground) => self.defend.accept(situation, *ground, answers),
            Task::Interact(_) if self.is_done => intent.order_progress = 1.0,
            Task::Interact(job) => {
                self.work.accept(answers);
                self.work.act(job, intent);
            }
            _ => {}
        }
        let is_on_quarry = intent.target.is_some() && intent.target == situation.order.quarry();
        let is_called_away = self.work.is_in_reach && !intent.using && intent.target.is_some();
        intent.order_status = Some(match situation.ground() {
            _ if self.is_done => OrderStatus::Done,
            Some(ground) if ground.contains(situation.me.shape.feet) => OrderStatus::Arrived,
            _ if is_on_quarry => OrderStatus::Active,
            _ if is_on_task && !is_called_away => self.status,
            _ => OrderStatus::Interrupted,
        });
    }

    /// Takes up the order. True if it replaces a different one.
    pub fn take_order(&mut self, situation: &Situation) -> bool {
        let (order, is_inherited) = (situation.order, std::mem::take(&mut self.is_inherited));
        if self.order.as_ref() == Some(order) && !is_inherited {
            return false;
        }
        let old = self.order.replace(order.clone());
        // Giving a finished order again, under a new revision, has it done again.
        let is_new_task = old.as_ref().is_none_or(|old| {
            old.task != order.task || self.is_done && old.revision != order.revision
        });
        if is_new_task {
            *self = Self { order: self.order.take(), ..Self::default() };
        }
        if is_new_task || is_inherited {
            let stands = matches!(order.task, Task::Idle | Task::Hold);
            (self.post, self.anchor) = (situation.me.shape.feet, situation.me.shape.feet);
            self.facing = stands.then_some(situation.me.view.yaw);
        }
        !is_inherited && old.is_some_and(|old| Order { revision: order.revision, ..old } != *order)
    }

    pub fn leash(&self, situation: &Situation) -> Option<Leash> {
        if let Some(ground) = situation.ground() {
            // Stopping takes room.
            let length = situation.order.leash.unwrap_or(ground.radius);
            return Some(Leash {
                anchor: ground.centre,
                length: length - (0.25 * length).min(LEASH_MARGIN_M),
            });
        }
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
        match if self.is_done { &Task::Idle } else { &situation.order.task } {
            Task::Defend(ground) => {
                let look;
                (self.status, look) = self.defend.step(situation, *ground, legs, memory);
                look
            }
            Task::Interact(job) => {
                heading_for(self.work.place(job));
                self.status = self.work.go(situation, job, legs);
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
                self.hunt(situation, legs, memory, *entity, *last_known)
            }
            Task::Hold => {
                self.status = OrderStatus::Arrived;
                self.stand(situation)
            }
            Task::Idle => {
                // Spawned in the air, or moved by the game: its post is where it comes to stand.
                if situation.ahead.teleported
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

    fn hunt(
        &mut self,
        situation: &Situation,
        legs: &mut Legs,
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
            return self.roam.step(situation, legs, memory);
        };
        let progress = legs.go(
            situation,
            Destination {
                stop_short: QUARRY_M,
                may_strand: true,
                ..Destination::new(Goal::Point(place))
            },
        );
        self.has_looked_where_told |= progress.is_over();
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
