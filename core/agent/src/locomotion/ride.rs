//! Riding a mover: queuing at a dock, boarding, making room aboard, and getting off.
//!
//! Each step across is first run through against the mover's timetable, and is begun only if there
//! is something underfoot all the way.

use glam::Vec3;
use hindbrain_model::{Aabb, Contact, Dock, Flat, Lane, Passage, Pose, Ride, Time, Way};
use hindbrain_steering::Steer;
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

/// A step across is begun only if it would also work this much later.
const SPARE_S: f32 = 0.2;
const STEP_S: f32 = 0.04;
const MAX_STEPS: u8 = 60;
/// How far past an edge the soles still hold, as a share of the radius.
const FOOTHOLD: f32 = 0.55;
const ELBOW_ROOM_M: f32 = 0.1;
const DOOR_REACH_M: f32 = 1.2;
/// Shares of top speed to run up at. The slower is for a landing that the faster would overshoot.
const PACES: [f32; 2] = [1.0, 0.55];
/// How often a mover that has to be set off is tried.
const PRESS_EVERY_S: f32 = 1.5;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Rider {
    stage: Stage,
    elapsed: f32,
    /// It has begun to step across.
    is_stepping: bool,
    /// Where it has jumped for, on the far platform.
    jumped_for: Option<(Vec3, Time)>,
    pressed_at: Option<Time>,
    pub presses: bool,
    /// The door that it is trying to open.
    pub door: Option<Vec3>,
    /// The ride is over through no fault of its own, because the mover has to be called.
    pub needs_calling: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Boarding,
    Aboard,
}

/// A level rectangle, and where it will be some seconds after this tick's intent takes effect.
#[derive(Clone, Copy)]
struct Platform<'a> {
    area: Aabb,
    pose: &'a dyn Fn(f32) -> Pose,
}

impl Platform<'_> {
    fn shrunk(&self, margin: f32) -> Aabb {
        self.area.grown(-(self.area.size() / 2.0).min(Vec3::splat(margin)).flat())
    }

    /// How far feet are above it, if they are over it by `margin`.
    fn height(&self, feet: Vec3, after_s: f32, margin: f32) -> Option<f32> {
        let local = (self.pose)(after_s).to_local(feet);
        let area = self.shrunk(margin).grown(Vec3::splat(0.02));
        area.contains(local.with_y(area.max.y)).then_some(local.y - self.area.max.y)
    }

    fn holds(&self, situation: &Situation, feet: Vec3, after_s: f32, margin: f32) -> bool {
        let step = situation.walker.step_height;
        self.height(feet, after_s, margin).is_some_and(|height| height.abs() <= step + 0.01)
    }

    /// About its own origin, the point nearest to the feet that is `margin` inside it.
    fn nearest(&self, feet: Vec3, after_s: f32, margin: f32) -> Vec3 {
        self.shrunk(margin).nearest((self.pose)(after_s).to_local(feet))
    }
}

#[derive(Clone, Copy)]
enum Plan {
    Walk,
    /// Seconds until the takeoff, and where to land, about the far platform's origin.
    Jump {
        in_s: f32,
        aim: Vec3,
        speed: f32,
    },
}

impl Rider {
    pub fn is_committed(&self) -> bool {
        self.is_stepping || self.stage == Stage::Aboard
    }

    /// Whether it is on its way from the ground to the deck, or back.
    pub fn is_between(&self) -> bool {
        self.is_stepping
    }

    /// The ground that it needs clear, once it is about to get off.
    pub fn way_off(&self, situation: &Situation, passage: &Passage) -> Option<Lane> {
        let Way::Ride(ride) = passage.way.as_deref()? else { return None };
        let deck = ride.timetable.stops[ride.off.stop].pose.to_world(ride.deck.centre());
        let onward = (passage.to - deck).flat().normalize_or_zero();
        let points = [-0.5, 0.0, 1.5].into_iter().map(|it| passage.to + onward * it).collect();
        let is_near = situation.feet().distance(passage.to) < deck.distance(passage.to) + 3.0;
        (self.stage == Stage::Aboard && is_near).then_some(Lane { points, narrow: 0..0 })
    }

    /// Whether it is time to try setting off again, and if so notes that it has.
    pub fn may_press(&mut self, situation: &Situation) -> bool {
        let is_due = !situation.is_within(PRESS_EVERY_S, self.pressed_at);
        self.pressed_at = if is_due { Some(situation.now) } else { self.pressed_at };
        is_due
    }

    pub fn steer(&mut self, situation: &Situation, passage: &Passage, ride: &Ride) -> Steer {
        self.elapsed += situation.elapsed;
        (self.presses, self.door) = (false, None);
        let timetable = &ride.timetable;
        let Some(state) = timetable.state(situation.overlay) else {
            return Steer::Over { arrived: false };
        };
        let phase = timetable.phase_for_rider(&state);
        let forecast = |after_s: f32| timetable.forecast(phase, situation.moment.delay + after_s);
        let deck = Platform { area: ride.deck, pose: &forecast };
        let (feet, radius) = (situation.feet(), situation.walker.radius);
        let is_grounded = !situation.me.airborne && self.jumped_for.is_none();
        let is_on_deck = |margin| is_grounded && deck.holds(situation, feet, 0.0, margin);
        let is_level = ride
            .on
            .is_some_and(|on| (on.pose.position.y - feet.y).abs() < situation.walker.height / 2.0);
        let has_left = !is_level && is_on_deck(-FOOTHOLD * radius);
        if self.stage == Stage::Boarding && (ride.on.is_none() || is_on_deck(radius) || has_left) {
            self.stage = Stage::Aboard;
            self.is_stepping = false;
        }
        let is_late = self.elapsed > 2.0 * passage.seconds + 5.0;
        let dock = if self.stage == Stage::Aboard { ride.off } else { ride.on.unwrap_or(ride.off) };
        let fixed = |_| dock.pose;
        let ground = Platform { area: dock.ground, pose: &fixed };

        let is_shut = |&(id, _): &(u32, Aabb)| !situation.overlay.is_open(id) && !self.is_stepping;
        let door = dock.door.filter(is_shut).map(|(_, bounds)| bounds.nearest(situation.eye()));
        self.door = door.filter(|door| door.distance(situation.eye()) < radius + DOOR_REACH_M);
        if let Some(door) = self.door {
            let is_facing =
                situation.me.view.direction().dot((door - situation.eye()).normalize_or_zero())
                    > 0.9;
            self.presses = is_facing && self.may_press(situation);
        }

        if self.stage == Stage::Boarding {
            let has_fallen = is_grounded
                && !is_on_deck(-radius)
                && (feet.y - passage.from.y).abs() > situation.walker.height;
            self.needs_calling = !self.is_stepping
                && self.elapsed > 1.0
                && ride.switch_needed(situation.overlay).is_some();
            if has_fallen || self.needs_calling || is_late && !self.is_stepping {
                return Steer::Over { arrived: false };
            }
            let has_room = has_room(situation, &deck);
            // A long queue is not the mover's fault.
            self.elapsed = if has_room { self.elapsed } else { self.elapsed.min(1.0) };
            let may_go = self.is_stepping || door.is_none() && has_room;
            let across =
                may_go.then(|| self.step_across(situation, &dock, &ground, &deck)).flatten();
            return across.unwrap_or_else(|| match is_on_deck(0.0) {
                true => go_to(situation, forecast(0.0).to_world(ride.deck.centre())),
                false => queue_at(situation, passage.from),
            });
        }

        let is_ashore =
            |margin| is_grounded && ground.holds(situation, feet, 0.0, margin) && !is_on_deck(0.0);
        if is_ashore(radius + 0.1) || is_grounded && feet.distance(passage.to) < 0.3 {
            return Steer::Over { arrived: true };
        }
        if is_ashore(0.0) {
            return go_to(situation, passage.to);
        }
        if is_grounded && !self.is_stepping && (is_late || !is_on_deck(-radius)) {
            return Steer::Over { arrived: false };
        }
        if let Some(door) = door {
            let beside = deck
                .shrunk(radius + ELBOW_ROOM_M)
                .nearest(timetable.stops[dock.stop].pose.to_local(door));
            self.presses |= timetable.is_used && state.is_still() && self.may_press(situation);
            return go_to(situation, forecast(0.0).to_world(beside));
        }
        if let Some(across) = self.step_across(situation, &dock, &deck, &ground) {
            return across;
        }
        self.presses = timetable.is_used && state.is_still() && self.may_press(situation);
        let door = ride.on.map(|on| timetable.stops[on.stop].pose.to_local(on.pose.position));
        go_to(situation, forecast(0.0).to_world(berth(situation, &deck, door)))
    }

    /// `None` if the bot should stay where it is.
    fn step_across(
        &mut self,
        situation: &Situation,
        dock: &Dock,
        from: &Platform,
        to: &Platform,
    ) -> Option<Steer> {
        let (feet, walker) = (situation.feet(), situation.walker);
        // The body is not seen to leave the ground until the jump has reached the game.
        let lag_s = situation.moment.delay + 1.5 * situation.tick;
        self.jumped_for
            .take_if(|&mut (_, when)| !situation.me.airborne && situation.since(when) > lag_s);
        if let Some((aim, when)) = self.jumped_for {
            let rise = if situation.me.airborne {
                situation.ahead.velocity.y
            } else {
                walker.jump_speed() - walker.gravity * situation.since(when)
            };
            let left_s =
                walker.time_to_land(rise, (to.pose)(0.2).to_world(aim).y - feet.y).unwrap_or(0.1);
            return Some(Steer::Move(
                ((to.pose)(left_s).to_world(aim) - feet).flat() / left_s.max(0.1),
            ));
        }
        let onward = (to.pose)(0.0).to_world(to.nearest(feet, 0.0, 2.0 * walker.radius));
        let heading = (onward - feet).flat().normalize_or_zero();
        if situation.me.airborne {
            return self.is_stepping.then(|| Steer::Move(heading * situation.me.top_speed));
        }
        let may_begin = self.is_stepping
            || !(is_behind_someone(situation, heading, 1.0)
                || dock.jump && is_hemmed_in(situation, to));
        let chosen = PACES.into_iter().filter(|_| may_begin).find_map(|pace| {
            let run_speed = pace * situation.me.top_speed;
            let plan = |late_s| plan(situation, from, to, dock.jump, run_speed, late_s);
            let has_time_to_spare =
                || plan(SPARE_S).is_some() || dock.jump && plan(SPARE_S / 2.0).is_some();
            Some((plan(0.0).filter(|_| self.is_stepping || has_time_to_spare())?, run_speed))
        });
        // Past the point where it could stop, a jump that may fall short is better than a skid.
        let velocity = situation.ahead.velocity.flat();
        let skid = velocity * (velocity.length() / (2.0 * walker.acceleration) + situation.tick);
        let is_doomed = self.is_stepping
            && dock.jump
            && [from, to]
                .iter()
                .all(|it| !it.holds(situation, feet + skid, 0.0, -FOOTHOLD * walker.radius));
        let leap = Plan::Jump {
            in_s: 0.0,
            aim: to.nearest(feet, 0.5, 2.0 * walker.radius),
            speed: situation.me.top_speed,
        };
        let chosen = chosen.or(is_doomed.then_some((leap, situation.me.top_speed)));
        self.is_stepping = chosen.is_some();
        let (plan, run_speed) = chosen?;
        Some(match plan {
            Plan::Jump { in_s, aim, speed } if in_s <= 0.75 * situation.tick => {
                self.jumped_for = Some((aim, situation.now));
                Steer::Jump(heading * speed)
            }
            Plan::Walk => {
                // A small deck is easy to run right across.
                let (lag, left) =
                    (walker.acceleration * situation.tick, onward.flat_distance(feet));
                let can_stop = (lag * lag + 2.0 * walker.acceleration * left).sqrt() - lag;
                Steer::Move(heading * run_speed.min(can_stop.max(1.5)))
            }
            Plan::Jump { .. } => Steer::Move(heading * run_speed),
        })
    }
}

/// How a run from one platform to the other would get across, if it began `late_s` from now.
fn plan(
    situation: &Situation,
    from: &Platform,
    to: &Platform,
    may_jump: bool,
    run_speed: f32,
    late_s: f32,
) -> Option<Plan> {
    let (walker, top_speed) = (situation.walker, situation.me.top_speed);
    let (hold, inside) = (-FOOTHOLD * walker.radius, 2.0 * walker.radius);
    let mut local = (from.pose)(0.0).to_local(situation.feet());
    let (mut velocity, mut last_footing) = (situation.ahead.velocity.flat(), None);
    // A queue may reach back past the ground that was measured.
    let mut has_been_on = from.holds(situation, situation.feet(), 0.0, hold);
    if !has_been_on
        && from.area.nearest(local).distance(local) > 1.0
        && !to.holds(situation, situation.feet(), 0.0, hold)
    {
        return None;
    }
    for step in 0..MAX_STEPS {
        let time = late_s + f32::from(step) * STEP_S;
        let feet = (from.pose)(time).to_world(local);
        // It must be able to stop on a deck that is coming at it.
        if to.holds(situation, feet, time, hold - 0.2) {
            let aboard = (to.pose)(time).to_local(feet);
            let drift = |when: f32| {
                ((to.pose)(when + STEP_S).to_world(aboard) - (to.pose)(when).to_world(aboard))
                    .flat()
                    / STEP_S
            };
            let [before, after] = [time - 2.0 * STEP_S, time].map(drift);
            let drift = if before.length() > after.length() { before } else { after };
            let (way, slip) = (velocity - drift).normalize_and_length();
            let skid = slip * (slip / (2.0 * walker.acceleration) + 1.5 * situation.tick);
            let landing = (to.pose)(time).to_world(to.area.nearest(aboard));
            if drift.length() > 1.0 && !to.holds(situation, landing + way * skid, time, 0.0) {
                return None;
            }
        }
        if to.holds(situation, feet, time, walker.radius) {
            return Some(Plan::Walk);
        }
        let is_on = from.holds(situation, feet, time, hold);
        if !is_on && !to.holds(situation, feet, time, hold) && (has_been_on || step > 8) {
            break;
        }
        has_been_on |= is_on;
        if from.holds(situation, feet, time, 0.0) {
            last_footing = Some((feet, time, velocity));
        }
        let heading = ((to.pose)(time).to_world(to.nearest(feet, time, inside)) - feet)
            .flat()
            .normalize_or_zero();
        velocity = velocity.move_towards(heading * run_speed, walker.acceleration * STEP_S);
        local = (from.pose)(time).to_local(feet + velocity * STEP_S);
    }

    let (takeoff, time, velocity) = last_footing.filter(|_| may_jump)?;
    let flight = |flight_s: f32| {
        let rise = (to.pose)(time + flight_s).to_world(to.area.centre()).y - takeoff.y;
        walker.time_to_land(walker.jump_speed(), rise + 0.1).filter(|_| rise > -walker.height)
    };
    let flight_s = flight(flight(0.5)?)?;
    // Whether a jump keeps the mover's speed differs from game to game, so it must land either way.
    let carried = ((from.pose)(time + STEP_S).to_world(local) - (from.pose)(time).to_world(local))
        .flat()
        / STEP_S;
    let steering_m = 0.35 * walker.air_acceleration * flight_s * flight_s;
    let aim = to.nearest(takeoff + velocity * (0.7 * flight_s), time + flight_s, inside + 0.2);
    let lands = |velocity: Vec3| {
        let end = takeoff + velocity * flight_s;
        let nearest =
            (to.pose)(time + flight_s).to_world(to.nearest(end, time + flight_s, walker.radius));
        nearest.flat_distance(end) <= steering_m
    };
    let speed =
        ((to.pose)(time + flight_s).to_world(aim).flat_distance(takeoff) / flight_s).min(top_speed);
    (lands(velocity) && lands(velocity + carried)).then_some(Plan::Jump { in_s: time, aim, speed })
}

fn go_to(situation: &Situation, place: Vec3) -> Steer {
    let (heading, distance) = (place - situation.feet()).flat().normalize_and_length();
    let speed = (distance * (0.4 / situation.tick).min(5.0)).min(situation.me.top_speed);
    Steer::Move(if distance > 0.05 { heading * speed } else { Vec3::ZERO })
}

fn queue_at(situation: &Situation, place: Vec3) -> Steer {
    let heading = (place - situation.feet()).flat().normalize_or_zero();
    let stopping_m = 0.15 * situation.ahead.velocity.length() + 0.15;
    if is_behind_someone(situation, heading, stopping_m) {
        Steer::Move(Vec3::ZERO)
    } else {
        go_to(situation, place)
    }
}

/// Whether a body that is not making off stands within `gap` in this direction.
fn is_behind_someone(situation: &Situation, heading: Vec3, gap: f32) -> bool {
    situation.bodies().any(|other| {
        let offset = other.shape.feet + other.velocity * situation.moment.delay - situation.feet();
        let room = other.shape.radius + situation.me.shape.radius;
        offset.y.abs() < situation.me.shape.height
            && (0.1..room + gap).contains(&offset.dot(heading))
            && heading.flat_cross(offset).abs() < 0.7 * room
            && (other.velocity - situation.carry).dot(heading) < 1.0
    })
}

/// Whether a body that is nearer to a platform could spoil a run-up to it.
fn is_hemmed_in(situation: &Situation, to: &Platform) -> bool {
    let (pose, feet) = ((to.pose)(0.5), situation.me.shape.feet);
    let middle = pose.to_world(to.area.centre());
    situation.bodies().any(|other| {
        let place = other.shape.feet;
        place.distance(feet) < 2.0 * (other.shape.radius + situation.me.shape.radius) + 0.5
            && (place.distance(middle), other.id) < (feet.distance(middle), situation.me.id)
            && !to.holds(situation, place, 0.0, 0.0)
    })
}

/// The places on a deck, about its origin, that are a body's width apart.
fn berths(situation: &Situation, deck: &Platform) -> impl Iterator<Item = Vec3> + use<> {
    let area = deck.shrunk(situation.walker.radius + ELBOW_ROOM_M);
    let gaps = (area.size() / (2.0 * situation.walker.radius + ELBOW_ROOM_M))
        .floor()
        .min(Vec3::splat(5.0));
    let share = |index: u8, gaps: f32| if gaps > 0.0 { f32::from(index) / gaps } else { 0.5 };
    let rows = (0..=gaps.x as u8).flat_map(move |x| (0..=gaps.z as u8).map(move |z| (x, z)));
    rows.map(move |(x, z)| {
        area.min + area.size() * Vec3::new(share(x, gaps.x), 0.0, share(z, gaps.z))
    })
}

/// Where the other bodies on or near a deck are, about its origin.
fn company<'a>(situation: &'a Situation, deck: &'a Platform) -> impl Iterator<Item = Vec3> + 'a {
    let pose = (deck.pose)(0.0);
    let places = situation.bodies().map(move |other| {
        pose.to_local(other.shape.feet + other.velocity * situation.moment.delay)
    });
    places.filter(|local| (local.y - deck.area.max.y).abs() < situation.me.shape.height)
}

/// Whether there is a berth for the bot, after those who are ahead of it.
fn has_room(situation: &Situation, deck: &Platform) -> bool {
    let (pose, me) = ((deck.pose)(0.0), situation.me);
    let gap =
        |feet: Vec3| deck.area.nearest(pose.to_local(feet)).flat_distance(pose.to_local(feet));
    let is_ahead = |other: &&Contact| {
        let feet = other.shape.feet;
        let is_aboard =
            deck.height(feet, 0.0, -other.shape.radius).is_some_and(|it| it.abs() < 1.0);
        is_aboard
            || (feet.y - me.shape.feet.y).abs() < me.shape.height
                && (gap(feet), other.id) < (gap(me.shape.feet), me.id)
    };
    situation.bodies().filter(is_ahead).count() < berths(situation, deck).count()
}

/// The free berth that leaves most room for those who follow through the `door`.
fn berth(situation: &Situation, deck: &Platform, door: Option<Vec3>) -> Vec3 {
    let here = (deck.pose)(0.0).to_local(situation.feet());
    let stay = deck.shrunk(situation.walker.radius + ELBOW_ROOM_M).nearest(here);
    let Some(door) = door else { return stay };
    let inward = (deck.area.centre() - door).flat().normalize_or_zero();
    let is_free = |&berth: &Vec3| {
        company(situation, deck).all(|other| {
            other.flat_distance(berth)
                > (2.0 * situation.walker.radius).min(here.flat_distance(berth))
        })
    };
    // Past a few metres there is room enough, and a berth in the middle is the safest.
    let worth =
        |berth: &Vec3| (*berth - door).dot(inward).min(4.5) - 0.4 * berth.flat_distance(here);
    berths(situation, deck)
        .filter(is_free)
        .max_by(|a, b| worth(a).total_cmp(&worth(b)))
        .unwrap_or(stay)
}
