//! Keeping a route to the destination: when to ask for one, and taking its links.

use glam::Vec3;
use hindbrain_model::{
    Answers, Feature, Flat, Footprint, Goal, Handle, Lane, LinkKind, LinkTaken, Notice, NoticeKind,
    Passage, Questions, Relation, RouteOutcome, RouteQuery, Threat, Time, View, Way,
};
use hindbrain_steering::{Crossing, Steer};
use serde::{Deserialize, Serialize};

use super::{
    Destination, LinkRecord, Progress,
    ride::Rider,
    route::{Followed, Heading},
    stretches::{Conduct, Stretches},
    watch::Watch,
};
use crate::situation::Situation;

/// The least time between routes to a goal that keeps moving.
const REPLAN_GAP_S: f32 = 0.4;
/// How often a goal that cannot be reached is tried again.
const RETRY_S: f32 = 3.0;
/// A body this far from the line needs a new route.
const STRAY_M: f32 = 2.0;
const ARRIVED_M: f32 = 0.15;
/// A body that has arrived stays so until it is pushed this far. So too, a new route that ends
/// short is not worth walking unless it is this long: that would be pacing.
const SETTLED_M: f32 = 1.0;
/// A bot waits this far from a link that is busy.
const QUEUE_M: f32 = 2.5;
/// A bot claims a single-file place when it is about this long from it.
const CLAIM_S: f32 = 0.7;
/// A threat this far from any that the route allows for is a new one.
const NEW_THREAT_M: f32 = 6.0;
/// A route that allows for some threat is kept this long, however a gun roves.
const NEW_GUN_GAP_S: f32 = 2.0;
const AVOID_PLACE_S: f32 = 20.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Navigator {
    pub route: Option<Followed>,
    pub links: LinkRecord,
    /// What the route, or the lack of one, is the answer to.
    destination: Option<Destination>,
    planned_at: Option<Time>,
    is_answered: bool,
    wants_route: bool,
    has_arrived: bool,
    question: Option<Handle<RouteQuery>>,
    crossing: Option<(Passage, Crossing)>,
    /// Steers in place of the crossing, on a ride.
    rider: Rider,
    stretches: Stretches,
    /// A failed crossing is not the link's fault if the bot was hit on the way.
    was_knocked: bool,
    has_turned_back: bool,
    has_left_ladder: bool,
    /// The route is marked with the places where it is single file.
    has_lanes: bool,
    airborne_s: f32,
    watch: Watch,
    stuck_places: Vec<(Vec3, Time)>,
    reported_bounds: Option<u32>,
    /// What its next route should keep out of sight of, and what its present one does.
    threats: Vec<Threat>,
    heeded: Vec<Threat>,
}

impl Navigator {
    pub fn new(links: LinkRecord) -> Self {
        Self { links, ..Self::default() }
    }

    pub fn add_to(&self, footprint: &mut Footprint) {
        footprint.add(self.threats.as_slice());
        footprint.add(self.heeded.as_slice());
        if let Some(route) = &self.route {
            footprint.add(route.corners_near());
            footprint.add(route.stretches.as_slice());
        }
    }

    /// Notices whatever has made the route useless.
    pub fn take_stock(&mut self, situation: &Situation) {
        if self.is_answered && self.watch.is_outdated(situation, self.route.as_ref()) {
            self.replan(None);
            // A ride or a dive lasts long enough for its far end to go.
            let can_break_off =
                |(passage, _): &mut (Passage, Crossing)| match passage.way.as_deref() {
                    Some(Way::Ride(_)) => !self.rider.is_between(),
                    way => matches!(way, Some(Way::Dive(_))),
                };
            if self.crossing.take_if(can_break_off).is_some() {
                self.forget_route();
            }
        }
        self.wants_route |= !self.has_lanes && self.route.is_some() && has_company(situation);
        self.was_knocked |= !situation.percept.hurts.is_empty();
        if self.crossing.is_some() {
            return;
        }
        let has_fallen = !situation.me.airborne && self.airborne_s > 0.4;
        self.airborne_s =
            if situation.me.airborne { self.airborne_s + situation.elapsed } else { 0.0 };
        self.wants_route |= has_fallen;
        self.has_left_ladder &= situation.me.airborne;
        if situation.ahead.teleported {
            self.forget_route();
        }
    }

    fn forget_route(&mut self) {
        (self.route, self.is_answered, self.has_arrived, self.planned_at) =
            (None, false, false, None);
        self.wants_route = true;
    }

    /// True if this is a new journey, and not the same goal a little moved.
    pub fn aim_for(&mut self, situation: &Situation, wanted: Destination) -> bool {
        let moved = match (self.destination.map(|old| old.goal), wanted.goal) {
            (Some(Goal::Point(old)), Goal::Point(new)) => old.distance(new),
            (Some(old), new) if old == new => 0.0,
            _ => f32::MAX,
        };
        let left = self.route.as_ref().map_or(0.0, |route| route.remaining(situation.feet()));
        let is_new = moved > 4.0 + 0.3 * left || moved > 0.05 && self.has_arrived;
        if is_new && self.crossing.is_none() {
            // Keep walking a route that is nearly right until the new one comes.
            let old = self.route.take().filter(|_| moved < 4.0);
            self.forget_route();
            self.route = old;
        }
        match &mut self.destination {
            Some(kept) if !is_new && moved < 0.4 + 0.15 * left => {
                *kept = Destination { goal: kept.goal, ..wanted }
            }
            destination => (*destination, self.wants_route) = (Some(wanted), true),
        }
        is_new && moved > 4.0
    }

    pub fn progress(&mut self, situation: &Situation) -> Progress {
        let Some(route) = self.route.as_ref().filter(|_| self.is_answered) else {
            return if self.is_answered { Progress::Impossible } else { Progress::Planning };
        };
        let (feet, end) = (situation.feet(), route.end());
        let left = route.remaining(feet) - self.stop_short(route);
        let is_taken = || {
            let room =
                |other: &hindbrain_model::Contact| other.shape.radius + situation.me.shape.radius;
            situation.bodies().any(|other| {
                other.velocity.length() < 0.5
                    && other.shape.feet.distance(end) < room(other)
                    && left < 2.0 * room(other) + 0.4
                    && other.shape.feet.distance(feet) < room(other) + 0.4
            })
        };
        let is_near = left < if self.has_arrived { SETTLED_M } else { ARRIVED_M }
            || left < 3.0 && !self.is_fleeing() && is_taken();
        // A dive may lead straight down, and a switch may be on the way to where the bot stands.
        let has_work_left = route.next_passage().is_some_and(|it| it.way.is_some())
            || self.stretches.now.halt_m.is_some();
        let leeway = match situation.me.airborne || situation.me.swimming {
            true => situation.me.shape.height,
            false => situation.walker.step_height + 0.45,
        };
        self.has_arrived = is_near
            && !has_work_left
            && self.crossing.is_none()
            && !route.is_on_wrong_storey(feet, leeway);
        match (self.has_arrived, route.complete) {
            (true, true) => Progress::Arrived,
            (true, false) => Progress::Short,
            (false, complete) => Progress::Walking { complete },
        }
    }

    /// A threat that has gone is no reason to change course, or the bot would dither.
    pub fn heed(
        &mut self,
        situation: &Situation,
        fixed: impl Iterator<Item = Threat>,
        roving: Option<Threat>,
    ) {
        self.threats.clear();
        self.threats.extend(fixed);
        let waits = !self.heeded.is_empty() && situation.is_within(NEW_GUN_GAP_S, self.planned_at);
        let due = if waits { self.threats.len() } else { usize::MAX };
        self.threats.extend(roving.filter(|it| !self.threats.contains(it)));
        let is_new = |threat: &Threat| {
            let is_like = |old: &Threat| {
                old.range == threat.range && old.eye.distance(threat.eye) < NEW_THREAT_M
            };
            !self.heeded.iter().any(is_like)
        };
        self.wants_route |= !self.has_arrived && self.threats.iter().take(due).any(is_new);
    }

    fn is_fleeing(&self) -> bool {
        self.destination.is_some_and(|destination| destination.goal == Goal::Refuge)
    }

    pub fn replan(&mut self, avoid: Option<(Vec3, Time)>) {
        (self.wants_route, self.planned_at) = (true, None);
        if avoid.is_some() && self.stuck_places.len() == 4 {
            self.stuck_places.remove(0);
        }
        self.stuck_places.extend(avoid);
    }

    pub fn ask(&mut self, situation: &Situation, travels: bool, questions: &mut Questions) {
        self.question = None;
        if !travels && self.crossing.is_none() {
            (self.route, self.destination) = (None, None);
        }
        let Some(destination) = self.destination.filter(|_| travels && self.crossing.is_none())
        else {
            return;
        };
        let (feet, height) = (situation.feet(), situation.me.shape.height);
        let is_lost = |route: &Followed| {
            route.stray(feet) > STRAY_M || route.is_on_wrong_storey(feet, height)
        };
        let falls_short = self.route.as_ref().is_none_or(|route| !route.complete)
            && matches!(destination.goal, Goal::Point(_));
        let is_due = self.wants_route
            || self.route.as_ref().is_some_and(is_lost)
            || falls_short && !situation.is_within(RETRY_S, self.planned_at);
        let is_falling = self.airborne_s > 0.15 && self.route.is_some();
        if !is_due || is_falling || situation.is_within(REPLAN_GAP_S, self.planned_at) {
            return;
        }

        self.stuck_places.retain(|&(_, when)| situation.since(when) < AVOID_PLACE_S);
        self.has_lanes = has_company(situation);
        let goal = match (destination.goal, destination.leash) {
            (Goal::Point(point), Some(leash)) => Goal::Point(leash.clamp(point)),
            (goal, _) => goal,
        };
        let in_the_way = situation.bodies().filter(|_| self.is_fleeing()).map(|it| it.shape.feet);

        self.question = Some(questions.ask(RouteQuery {
            from: feet,
            goal,
            bounds: situation.order.bounds,
            max_length: None,
            may_strand: destination.is_ordered,
            avoid_links: self.links.avoided(situation),
            avoid_places:
                self.stuck_places.iter().map(|&(place, _)| place).chain(in_the_way).collect(),
            avoid_doors: self.stretches.avoided(situation),
            finds_lanes: self.has_lanes,
            trails: Vec::new(),
            threats: self.threats.clone(),
        }));
        self.heeded.clone_from(&self.threats);
    }

    /// Takes the answer to this tick's question. True if there is a new route.
    pub fn accept(
        &mut self,
        situation: &Situation,
        answers: &Answers,
        notices: &mut Vec<Notice>,
    ) -> bool {
        notices.extend(self.links.take_notice().into_iter().chain(self.stretches.take_notice()));
        let Some((answer, destination)) =
            self.question.and_then(|question| answers.get(question)).zip(self.destination)
        else {
            return false;
        };
        let revision = situation.order.revision;
        if answer.outcome == RouteOutcome::OutOfBounds
            && self.reported_bounds.replace(revision) != Some(revision)
        {
            let text = format!(
                "cannot reach any ground inside the box of order revision {revision}, so it is staying where it is"
            );
            notices.push(Notice { kind: NoticeKind::BoundsUnreachable, text, place: None });
        }
        let is_leashed = matches!((destination.goal, destination.leash), (Goal::Point(point), Some(leash)) if !leash.allows(point));
        // A route to a point ends on the ground under it, however far down that is.
        let is_out_of_reach = matches!((destination.goal, answer.end()), (Goal::Point(point), Some(end))
            if destination.is_ordered && point.y - end.y > situation.walker.height);
        let complete = answer.outcome == RouteOutcome::Complete && !is_leashed && !is_out_of_reach;
        self.route = Followed::new(
            answer.corners.clone(),
            answer.stretches.clone(),
            complete,
            destination.leash,
        );
        self.watch = Watch::new(situation, answer);
        self.has_arrived = self.has_arrived && answer.length < SETTLED_M
            || !complete && answer.length < SETTLED_M / 2.0;
        self.planned_at = Some(situation.now);
        self.is_answered = true;
        self.wants_route = answer.is_provisional;
        if let Some(route) = &mut self.route {
            route.advance(situation);
        }
        true
    }

    pub fn heading(&self, situation: &Situation) -> Option<Heading> {
        let route = self.route.as_ref().filter(|_| !self.has_arrived)?;
        let Conduct { halt_m, is_careful, .. } = self.stretches.now;
        let halt = halt_m.map_or(0.0, |halt_m| route.remaining(situation.feet()) - halt_m.max(0.0));
        let mut heading = route.heading(situation, self.stop_short(route).max(halt));
        heading.is_careful |= is_careful;
        if route.next_passage().is_some_and(|passage| self.must_wait(situation, passage)) {
            heading.velocity = Vec3::ZERO;
        }
        Some(heading)
    }

    /// A route that ends before the goal has used up some of the distance to keep.
    fn stop_short(&self, route: &Followed) -> f32 {
        match self.destination {
            Some(Destination { goal: Goal::Point(goal), stop_short, .. }) if !route.complete => {
                (stop_short - goal.distance(route.end())).max(0.0)
            }
            destination => destination.map_or(0.0, |destination| destination.stop_short),
        }
    }

    fn must_wait(&self, situation: &Situation, passage: &Passage) -> bool {
        let is_winded = matches!(passage.way.as_deref(), Some(Way::Dive(_)))
            && !situation.me.submerged
            && situation.air_s < (1.2 * passage.seconds).min(0.95 * situation.walker.breath_s);
        // A climber leaves room for the one ahead.
        let is_taken = |other: &hindbrain_model::Contact| {
            let climbed =
                (other.shape.feet.y - passage.from.y) * (passage.to.y - passage.from.y).signum();
            let shaft = if passage.to.y > passage.from.y { passage.takeoff } else { passage.to };
            let (theirs, own) = (
                other.shape.feet.flat_distance(shaft),
                situation.me.shape.feet.flat_distance(shaft),
            );
            let is_first = climbed > 0.05 || (theirs, other.id) < (own, situation.me.id);
            (-0.3..situation.me.shape.height).contains(&climbed)
                && is_first
                && other.velocity.length() > 0.1
                && theirs < 1.0 + other.shape.radius
        };
        let is_crowded = passage.kind == LinkKind::Ladder && situation.bodies().any(is_taken);
        (situation.overlay.busy_links.contains(&passage.id) || is_winded || is_crowded)
            && situation.feet().flat_distance(passage.from) < QUEUE_M
    }

    /// Works out what the route calls for in this tick, besides walking.
    pub fn conduct_self(&mut self, situation: &Situation, view: View, travels: bool) {
        let route = self.route.as_mut().filter(|_| travels && self.crossing.is_none());
        self.stretches.update(situation, view, route);
        if self.stretches.now.replans {
            self.replan(self.stretches.now.avoid.map(|place| (place, situation.now)));
        }
    }

    pub fn conduct(&self) -> Conduct {
        self.stretches.now
    }

    pub fn is_under_way(&self) -> bool {
        self.crossing.is_some() || self.route.is_some() && !self.has_arrived
    }

    /// Whether it is under way, and not just queuing for a ride.
    pub fn is_making_way(&self) -> bool {
        let is_ride = self.crossing.as_ref().is_some_and(|(it, _)| it.kind == LinkKind::Ride);
        self.is_under_way() && (!is_ride || self.rider.is_committed())
    }

    /// Whether it is on a link that it cannot simply walk away from.
    pub fn is_committed(&self) -> bool {
        self.crossing.as_ref().is_some_and(|(_, it)| it.is_committed() || self.rider.is_committed())
    }

    /// What is left of the single-file place that it is in or near. One that `is_queuing` keeps its
    /// place however far back it has had to go.
    pub fn lane(&self, situation: &Situation, is_queuing: bool) -> Option<Lane> {
        if let Some((passage, _)) =
            self.crossing.as_ref().filter(|(it, _)| it.kind == LinkKind::Ride)
        {
            return self.rider.way_off(situation, passage);
        }
        let (route, feet) = (self.route.as_ref().filter(|_| !self.has_arrived)?, situation.feet());
        let claim_m = CLAIM_S * situation.me.top_speed * if is_queuing { 3.0 } else { 1.0 };
        route.stretches.iter().find_map(|stretch| match &stretch.feature {
            Feature::SingleFile(lane)
                if stretch.start_m - route.travelled(feet) < claim_m + 1.0 =>
            {
                let has_reached = stretch.start_m - route.travelled(feet) < 2.0;
                let nearest = lane.nearest(feet);
                let is_on_it = has_reached
                    && lane.points[nearest].distance(feet) < 2.0 * situation.walker.radius;
                Some(lane.from(if is_on_it || nearest >= lane.narrow.end && has_reached {
                    nearest
                } else {
                    0
                }))
            }
            _ => None,
        })
    }

    /// Goes back along the ladder that it is on.
    pub fn turn_back(&mut self) {
        if let Some((passage, crossing)) = &mut self.crossing
            && passage.kind == LinkKind::Ladder
            && !std::mem::replace(&mut self.has_turned_back, true)
        {
            let Passage { from, takeoff, to, .. } = *passage;
            (passage.from, passage.takeoff) = (to, to);
            passage.to = if to.y > from.y { takeoff } else { from };
            crossing.restart();
        }
    }

    /// Whether it has been left hanging on a ladder that it has given up on.
    pub fn is_hanging(&self, situation: &Situation) -> bool {
        self.crossing.is_none() && self.has_left_ladder && situation.me.airborne
    }

    /// The velocity, and whether to jump, while the bot is taking a link.
    pub fn cross(&mut self, situation: &Situation, travels: bool) -> Option<(Vec3, bool)> {
        self.crossing.take_if(|(_, crossing)| {
            let is_committed = crossing.is_committed() || self.rider.is_committed();
            !travels && !is_committed && situation.ahead.velocity.length() < 2.0
        });
        if self.crossing.is_none() && travels && !self.has_arrived {
            let passage = self.route.as_mut()?.advance(situation).filter(|passage| {
                !self.must_wait(situation, passage) && self.stretches.now.halt_m.is_none()
            })?;
            self.crossing = Some((passage, Crossing::default()));
            self.rider = Rider::default();
            (self.was_knocked, self.has_turned_back) = (false, false);
        }
        let (passage, crossing) = self.crossing.as_mut()?;
        let steer = match passage.way.as_deref() {
            Some(Way::Ride(ride)) => {
                let steer = self.rider.steer(situation, passage, ride);
                self.stretches.now.presses = self.rider.presses;
                self.stretches.now.switch = self.rider.door;
                steer
            }
            way => {
                let is_aboard = situation.feet().flat_distance(passage.takeoff) < ARRIVED_M + 0.3;
                self.stretches.now.presses = matches!(way, Some(Way::Lift { is_used: true, .. }))
                    && is_aboard
                    && !crossing.is_committed()
                    && self.rider.may_press(situation);
                crossing.steer(passage, situation.walker, &situation.ahead, situation.elapsed)
            }
        };
        match steer {
            Steer::Move(velocity) => Some((capped(situation, velocity), false)),
            Steer::Jump(velocity) => Some((capped(situation, velocity), true)),
            Steer::Over { arrived } => {
                // A body that drops into water plunges far below where it will float.
                let is_plunge = situation.me.swimming
                    && passage.kind != LinkKind::Swim
                    && situation.feet().flat_distance(passage.to) < STRAY_M;
                let arrived = arrived || is_plunge;
                if arrived
                    || !self.was_knocked && !self.has_turned_back && !self.rider.needs_calling
                {
                    self.links.record(situation, passage, arrived);
                }
                self.has_left_ladder = !arrived && passage.kind == LinkKind::Ladder;
                self.crossing = None;
                match &mut self.route {
                    Some(route) if arrived && !self.has_turned_back => route.finish_link(),
                    _ => self.forget_route(),
                }
                None
            }
        }
    }

    /// The way to face while climbing a bank or a ladder, since many games let a body climb only
    /// what it faces.
    pub fn climb(&self) -> Option<Vec3> {
        let (passage, _) = self.crossing.as_ref()?;
        let is_climb = passage.kind == LinkKind::Ladder
            || passage.kind == LinkKind::Swim && passage.way.is_none();
        let inward = (passage.to - passage.from).flat() * (passage.to.y - passage.from.y).signum();
        inward.try_normalize().filter(|_| is_climb)
    }

    pub fn link(&self) -> Option<LinkTaken> {
        self.crossing.as_ref().map(|(passage, _)| LinkTaken {
            id: passage.id,
            kind: passage.kind,
            to: passage.to,
        })
    }
}

/// Whether there is anyone that it might have to give way to.
fn has_company(situation: &Situation) -> bool {
    !situation.rules.free_for_all
        && situation.bodies().any(|other| other.relation != Relation::Enemy)
}

fn capped(situation: &Situation, velocity: Vec3) -> Vec3 {
    let coasting = if situation.me.airborne { situation.me.velocity.flat().length() } else { 0.0 };
    velocity.clamp_length_max(situation.me.top_speed.max(coasting))
}
