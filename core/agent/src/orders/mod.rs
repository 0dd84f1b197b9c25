//! Carrying out the order's task. Its progress is kept while other actions come and go.

mod defend;
mod roam;
mod tasks;
mod work;

use glam::Vec3;
use hindbrain_model::{Answers, Intent, Order, OrderStatus, Questions, State, Task};
use serde::{Deserialize, Serialize};

use self::{defend::Defend, roam::Roam, work::Work};
use crate::{locomotion::Leash, situation::Situation, squad::Squad};

const LEASH_MARGIN_M: f32 = 0.8;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct OrderExecutor {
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
    /// It knows all that the bot has done, which one that is new or restored may not.
    #[serde(skip)]
    is_up_to_date: bool,
}

impl OrderExecutor {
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
            is_up_to_date: self.is_up_to_date,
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
        self.is_done = true;
        self.post = situation.feet();
        self.anchor = self.post;
        self.facing = None;
    }

    /// Notices what has become of the task, whatever the bot is doing.
    pub fn take_stock(&mut self, situation: &Situation, squad: &Squad) {
        if !std::mem::replace(&mut self.is_up_to_date, true) {
            let deeds = &situation.percept.brief.deeds;
            match &situation.order.task {
                _ if deeds.is_order_done && !self.is_done => self.finish(situation),
                Task::Interact(job) if !self.is_done => self.work.catch_up(situation, job, deeds),
                _ => {}
            }
        }
        if matches!(situation.order.task, Task::Roam | Task::Attack { .. }) {
            self.roam.keep_company(situation, squad);
        }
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
            Some(ground) if self.defend.is_inside(situation, ground) => OrderStatus::Arrived,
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
}
