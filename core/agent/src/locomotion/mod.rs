//! Getting about. An action says where; locomotion finds the way, follows it, steps round
//! other bodies, and gets unstuck.

mod crowd;
mod giving_way;
mod link_record;
mod navigator;
mod refuge;
mod ride;
mod route;
mod stretches;
mod unstick;
mod watch;

use glam::Vec3;
use hindbrain_model::{
    Aabb, Answers, Decision, Flat, Footprint, Goal, Handle, Questions, Reason, SurfaceMove, Threat,
    View,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::situation::Situation;
use giving_way::GivingWay;
pub(crate) use link_record::LinkRecord;
use navigator::Navigator;
use refuge::Refuge;
use unstick::Unstick;

/// Where an action wants to go.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Destination {
    pub goal: Goal,
    /// Stop this far short of it, measured along the route.
    pub stop_short: f32,
    /// The game wants it there. That is worth a one-way trip, and the ground under it will not do.
    pub is_ordered: bool,
    pub leash: Option<Leash>,
}

impl Destination {
    pub fn new(goal: Goal) -> Self {
        Self { goal, stop_short: 0.0, is_ordered: false, leash: None }
    }
}

/// How far a bot may be drawn from its task.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Leash {
    pub anchor: Vec3,
    pub length: f32,
}

impl Leash {
    pub fn allows(&self, point: Vec3) -> bool {
        self.anchor.flat_distance(point) <= self.length
    }

    fn clamp(&self, point: Vec3) -> Vec3 {
        (self.anchor + (point - self.anchor).flat().clamp_length_max(self.length)).with_y(point.y)
    }
}

/// How the way to a destination stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Planning,
    /// `complete` is false if the route ends short of the goal.
    Walking {
        complete: bool,
    },
    Arrived,
    /// At the best point that can be reached, which is not the goal.
    Short,
    /// There is no route, or the body cannot follow it.
    Impossible,
}

impl Progress {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Arrived | Self::Short | Self::Impossible)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Locomotion {
    navigator: Navigator,
    unstick: Unstick,
    refuge: Refuge,
    giving_way: GivingWay,
    /// What was wished this tick.
    wish: Wish,
    /// The velocities to choose from once geometry has checked them.
    options: SmallVec<[Choice; 2]>,
    checks: Option<Handle<SurfaceMove>>,
    jump: bool,
    /// Where the bot is looking in this tick.
    view: View,
    /// Whether the last sideways step ran out of ground.
    was_hemmed_in: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Wish {
    travels: bool,
    keeps_route: bool,
    /// A velocity to add to the route's, or to take alone.
    step: Vec3,
    /// The step need not keep to known ground.
    gropes: bool,
    stays_put: bool,
    leash: Option<Leash>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Choice {
    velocity: Vec3,
    /// From 0 for ideal.
    penalty: f32,
}

impl Locomotion {
    pub fn new(links: LinkRecord) -> Self {
        Self { navigator: Navigator::new(links), ..Self::default() }
    }

    pub fn links(&self) -> &LinkRecord {
        &self.navigator.links
    }

    pub fn add_to(&self, footprint: &mut Footprint) {
        self.navigator.add_to(footprint);
    }

    pub fn take_stock(&mut self, situation: &Situation) {
        self.navigator.take_stock(situation);
    }

    /// Takes back every wish made so far this tick.
    pub fn stand(&mut self, situation: &Situation, leash: Option<Leash>) {
        self.wish = Wish {
            stays_put: situation.order.task == hindbrain_model::Task::Hold,
            leash,
            ..Wish::default()
        };
    }

    pub fn go(&mut self, situation: &Situation, destination: Destination) -> Progress {
        self.wish.travels = true;
        if self.refuge.is_fleeing || self.giving_way.is_leaving() {
            return Progress::Planning;
        }
        if self.navigator.aim_for(situation, destination) {
            self.unstick.start_journey();
        }
        if self.unstick.has_given_up(situation) {
            Progress::Impossible
        } else {
            self.navigator.progress(situation)
        }
    }

    /// Says what its routes should keep out of sight of: what stays put, and one gun that may not.
    pub fn heed(
        &mut self,
        situation: &Situation,
        fixed: impl Iterator<Item = Threat>,
        roving: Option<Threat>,
    ) {
        self.navigator.heed(situation, fixed, roving);
    }

    /// Takes back this tick's `go`.
    pub fn stop(&mut self) {
        self.wish.travels = false;
    }

    /// Takes back every wish, keeps the route, and makes way for nobody.
    pub fn root(&mut self) {
        self.wish = Wish { keeps_route: true, stays_put: true, ..Wish::default() };
    }

    pub fn is_on_link(&self) -> bool {
        self.navigator.link().is_some()
    }

    /// Stands where it is, but keeps the route.
    pub fn pause(&mut self) {
        (self.wish.travels, self.wish.keeps_route) = (false, true);
    }

    /// Moves at this velocity as well as following any route, as far as the ground allows.
    pub fn step(&mut self, velocity: Vec3) {
        self.wish.step = velocity;
    }

    /// Moves at this velocity whatever the mesh says, for a body that is lost off it.
    pub fn grope(&mut self, velocity: Vec3) {
        (self.wish.step, self.wish.gropes) = (velocity, true);
    }

    pub fn was_hemmed_in(&self) -> bool {
        self.was_hemmed_in
    }

    /// Carries on at this velocity, unless an action wants a step of its own.
    pub fn coast(&mut self, velocity: Vec3) {
        if self.wish.step == Vec3::ZERO {
            self.wish.step = velocity;
        }
    }

    /// Whether the bot is simply running along its route, with nothing to be careful of.
    pub fn is_cruising(&self, situation: &Situation) -> bool {
        self.wish.travels
            && self.wish.step == Vec3::ZERO
            && self.navigator.link().is_none()
            && self
                .navigator
                .heading(situation)
                .is_some_and(|heading| !heading.is_careful && !heading.is_astray)
    }

    /// Why it is not going where its action wants, if it is not.
    pub fn reason(&self) -> Option<Reason> {
        let giving_way = (self.giving_way.is_yielding || self.giving_way.is_leaving())
            .then_some(Reason::GivingWay);
        self.refuge.is_fleeing.then_some(Reason::UnsafeGround).or(giving_way)
    }

    pub fn crouches(&self) -> bool {
        self.navigator.conduct().crouches
    }

    /// The switch or the door that the bot has stopped to use.
    pub fn switch(&self) -> Option<Vec3> {
        self.navigator.conduct().switch
    }

    /// The way to face while it climbs.
    pub fn climb(&self) -> Option<Vec3> {
        self.navigator.climb()
    }

    /// Whether it presses the use key in this tick.
    pub fn presses(&self) -> bool {
        self.navigator.conduct().presses
    }

    /// The length of route left.
    pub fn remaining(&self, situation: &Situation) -> f32 {
        self.navigator.route.as_ref().map_or(0.0, |route| route.remaining(situation.feet()))
    }

    /// A point of the route some way ahead, to look at.
    pub fn outlook(&self, situation: &Situation) -> Option<Vec3> {
        let point = self
            .navigator
            .route
            .as_ref()
            .filter(|_| self.wish.travels)?
            .ahead(situation.feet(), 7.0);
        (point.flat_distance(situation.feet()) > 1.0).then_some(point)
    }

    /// Works out the velocity wanted, and asks geometry whatever must be checked.
    pub fn ask(&mut self, situation: &Situation, view: View, questions: &mut Questions) {
        self.options.clear();
        (self.checks, self.jump) = (None, false);
        if self.refuge.is_fleeing {
            self.wish = Wish { travels: true, ..Wish::default() };
            self.navigator.aim_for(situation, Destination::new(Goal::Refuge));
            self.refuge.is_fleeing = !self.navigator.progress(situation).is_over();
        } else if let Some(exit) = self.giving_way.way_out(situation) {
            self.wish = Wish { travels: true, ..Wish::default() };
            self.navigator.aim_for(situation, Destination::new(exit));
        }
        let wish = self.wish;
        self.navigator.conduct_self(situation, view, wish.travels);
        if wish.stays_put || self.refuge.is_fleeing {
            self.giving_way = GivingWay::default();
        } else {
            self.giving_way.update(situation, &mut self.navigator, wish.travels, questions);
        }
        let is_yielding = self.giving_way.is_yielding;
        if self.refuge.is_burning(situation) && self.navigator.is_under_way() {
            self.navigator.replan(None);
        }
        self.navigator.ask(situation, wish.travels || wish.keeps_route, questions);
        let is_under_way =
            self.navigator.link().is_some() || wish.travels && self.navigator.is_under_way();
        self.refuge.ask(situation, is_under_way, questions);
        self.view = view;
        let top_speed = situation.me.top_speed;
        if let Some((velocity, jump)) =
            self.navigator.cross(situation, wish.travels && !is_yielding).filter(|_| !is_yielding)
        {
            self.jump = jump;
            self.unstick.rest();
            return self.options.push(Choice { velocity, penalty: 0.0 });
        }

        if self.navigator.is_hanging(situation) {
            return self
                .options
                .push(Choice { velocity: Vec3::NEG_Y * (top_speed / 2.0), penalty: 0.0 });
        }
        if is_yielding {
            self.unstick.rest();
            let wanted = self.giving_way.velocity(situation);
            return self
                .options
                .push(Choice { velocity: crowd::keep_behind(situation, wanted), penalty: 0.0 });
        }

        let heading = self.navigator.heading(situation).filter(|_| wish.travels);
        let mut travel = heading.map_or(Vec3::ZERO, |heading| heading.velocity);
        if self.giving_way.is_in_lane() {
            travel = crowd::keep_behind(situation, travel);
        }
        // Side-steps wait until the careful part of a route is over.
        let step = if heading.is_some_and(|heading| heading.is_careful) || wish.stays_put {
            Vec3::ZERO
        } else {
            wish.step
        };
        let mut wanted = (travel + step).clamp_length_max(top_speed);
        let mut is_checked =
            step != Vec3::ZERO && !wish.gropes || heading.is_some_and(|heading| heading.is_astray);
        if let Some(recovery) = self.unstick.watch(
            situation,
            if step == Vec3::ZERO && !self.navigator.conduct().waits { travel } else { Vec3::ZERO },
        ) {
            (wanted, self.jump, is_checked) =
                (recovery.velocity, recovery.jump, recovery.keeps_to_mesh);
            if recovery.replan {
                self.navigator.replan(recovery.avoid);
            }
        }
        if wanted == Vec3::ZERO && !wish.stays_put {
            self.options = crowd::make_way(situation);
        } else if !situation.ahead.airborne && !heading.is_some_and(|it| it.is_on_ledge) {
            self.options = crowd::ways_round(situation, wanted);
        }
        is_checked |= !self.options.is_empty();
        if self.options.is_empty() {
            self.options.push(Choice { velocity: wanted, penalty: 0.0 });
        }
        if is_checked && top_speed > 0.0 {
            let (from, horizon) = (situation.feet(), stopping_time(situation));
            let fence = |point: Vec3| self.fence(situation, point);
            self.checks =
                Some(questions.ask_all(self.options.iter().map(|choice| SurfaceMove {
                    from,
                    to: fence(from + choice.velocity * horizon),
                })));
        }
    }

    /// Keeps a side-step inside the order's box and leash, if the bot is inside them now.
    fn fence(&self, situation: &Situation, point: Vec3) -> Vec3 {
        if self.wish.travels && self.wish.step == Vec3::ZERO {
            return point;
        }
        let feet = situation.feet();
        let point = self.wish.leash.map_or(point, |leash| {
            Leash { length: leash.length.max(leash.anchor.flat_distance(feet)), ..leash }
                .clamp(point)
        });
        let inside = |bounds: Aabb| {
            bounds.grown(-(bounds.size() / 4.0).min(Vec3::splat(0.2))).union(Aabb::of([feet]))
        };
        situation.order.bounds.map_or(point, |bounds| inside(bounds).nearest(point).with_y(point.y))
    }

    pub fn act(&mut self, situation: &Situation, answers: &Answers, decision: &mut Decision) {
        let mut velocity = self.options.first().map_or(Vec3::ZERO, |choice| choice.velocity);
        let by_route = |locomotion: &Self| {
            locomotion
                .navigator
                .heading(situation)
                .filter(|_| locomotion.wish.travels)
                .map_or(Vec3::ZERO, |heading| heading.velocity)
        };
        self.was_hemmed_in = false;
        if let Some(checks) = self.checks {
            let horizon = stopping_time(situation);
            let checked = self.options.iter().zip(answers.get_all(checks).unwrap_or_default()).map(
                |(choice, &end)| {
                    let safe = ((end - situation.feet()).flat() / horizon)
                        .clamp_length_max(situation.me.top_speed);
                    let lost = 1.0
                        - safe.dot(choice.velocity) / choice.velocity.length_squared().max(1e-6);
                    (choice.penalty + 2.0 * lost, safe, lost)
                },
            );
            // With no word from geometry, only the route is known to be safe.
            (velocity, self.was_hemmed_in) = match checked.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, safe, lost))
                    if safe.length() > 0.2 * situation.me.top_speed || !self.wish.travels =>
                {
                    (safe, lost > 0.6)
                }
                _ => (by_route(self), true),
            };
        }
        // A new route is followed from the tick in which it arrives.
        if self.navigator.accept(situation, answers, &mut decision.notices) {
            if !self.presses() {
                self.navigator.conduct_self(situation, self.view, self.wish.travels);
            }
            if self.checks.is_none()
                && !self.unstick.is_recovering(situation)
                && !self.giving_way.is_yielding
            {
                velocity = by_route(self);
            }
        }
        self.refuge.accept(situation, self.wish.travels, answers);
        self.giving_way.accept(situation, answers, &mut decision.attention.passing);
        // A swimmer keeps its head up, unless it has dived on purpose.
        let has_dived =
            self.navigator.link().is_some() || self.wish.travels && !self.navigator.is_under_way();
        if situation.me.submerged && !has_dived {
            velocity = (velocity + Vec3::Y * situation.me.top_speed)
                .clamp_length_max(situation.me.top_speed);
        }

        let intent = &mut decision.intent;
        intent.velocity = if velocity.length() > 0.05 { velocity } else { Vec3::ZERO };
        intent.jump = self.jump;
        intent.link = self.navigator.link();
        if let Some(route) = self.navigator.route.as_ref().filter(|_| self.wish.travels) {
            intent
                .corners
                .extend(route.corners_left().take(situation.rules.route_corners as usize));
        }
    }
}

/// A step is checked this far ahead, so that there is always room to stop.
fn stopping_time(situation: &Situation) -> f32 {
    1.5 * situation.tick + situation.me.top_speed / situation.walker.acceleration
}
