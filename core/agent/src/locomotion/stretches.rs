//! What a bot does along its route besides walking: working doors and switches, crouching, and
//! waiting for a mover to pass.

use glam::Vec3;
use hindbrain_model::{
    Closure, Door, Feature, Notice, NoticeKind, Opener, Stretch, Time, Timetable, View,
};
use serde::{Deserialize, Serialize};

use super::route::Followed;
use crate::situation::Situation;

/// How long a door has to open, and how often it is tried, before it is avoided for a while.
const OPENING_S: f32 = 2.0;
const MAX_TRIES: u32 = 3;
const AVOID_S: f32 = 30.0;
const MAX_DOORS: usize = 8;
/// A bot stops this far short of a door or a mover's path, and is at a place within this far.
const SHORT_M: f32 = 0.3;
const AT_M: f32 = 0.5;
/// The cosine of how far off a switch the view may be when it is used.
const FACING: f32 = 0.98;
/// How far a mover's timing may be out, and how long a bot waits for a gap before it looks for
/// another way.
const LEEWAY_S: f32 = 0.25;
const LONGEST_WAIT_S: f32 = 10.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Stretches {
    pub now: Conduct,
    doors: Vec<Tried>,
    pressed_at: Option<Time>,
    /// Where a low ceiling last made it crouch. It stays down if it stops there, to keep its view.
    crouched_at: Option<Vec3>,
    waiting_since: Option<Time>,
    unreported: Option<(u32, Vec3)>,
}

/// What this tick calls for.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Conduct {
    /// How much further the bot may walk.
    pub halt_m: Option<f32>,
    /// It is standing on purpose, and is not stuck.
    pub waits: bool,
    /// A side-step could be fatal, or spoil the work.
    pub is_careful: bool,
    pub crouches: bool,
    pub switch: Option<Vec3>,
    pub presses: bool,
    pub replans: bool,
    /// A place for the new route to keep away from.
    pub avoid: Option<Vec3>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Tried {
    door: u32,
    tries: u32,
    last: Time,
}

impl Stretches {
    pub fn avoided(&self, situation: &Situation) -> Vec<u32> {
        let is_avoided = |it: &&Tried| it.tries > MAX_TRIES && situation.since(it.last) < AVOID_S;
        self.doors.iter().filter(is_avoided).map(|it| it.door).collect()
    }

    pub fn take_notice(&mut self) -> Option<Notice> {
        let (door, place) = self.unreported.take()?;
        let text =
            format!("could not get through door {door}, which stays shut, and will go another way");
        Some(Notice { kind: NoticeKind::DoorStuck, text, place: Some(place) })
    }

    /// Works out [`Self::now`].
    pub fn update(&mut self, situation: &Situation, view: View, route: Option<&mut Followed>) {
        self.crouched_at.take_if(|place| route.is_some() || place.distance(situation.feet()) > 1.5);
        self.now = Conduct { crouches: self.crouched_at.is_some(), ..Conduct::default() };
        // It is not the door's fault if the bot turns to something else while it is open.
        if route.is_none() {
            self.doors.retain(|tried| !situation.overlay.is_open(tried.door));
        }
        let has_failed = |it: &&Tried| {
            it.tries == MAX_TRIES
                && !situation.overlay.is_open(it.door)
                && situation.since(it.last) > OPENING_S + situation.moment.delay
        };
        if let Some(door) = self.doors.iter().find(has_failed).map(|tried| tried.door) {
            self.try_door(situation, door, 1);
        }
        let Some(route) = route.filter(|route| !route.stretches.is_empty()) else {
            self.waiting_since = None;
            return;
        };
        let (travelled, speed) = (route.travelled(situation.feet()), situation.me.top_speed);
        let foresight =
            1.0 + speed * (2.0 * situation.tick + speed / situation.walker.acceleration);
        let mut stretches = std::mem::take(&mut route.stretches);
        stretches.retain(|stretch| {
            let to_go = stretch.start_m - travelled;
            if to_go > foresight || self.now.halt_m.is_some() {
                return true;
            }
            // The real body is behind the one that the bot plans for.
            let is_past = travelled > stretch.end_m + 0.2 + speed * situation.moment.delay;
            match &stretch.feature {
                &Feature::Switch { at, opens } => {
                    return !self.at_switch(situation, view, at, opens, to_go);
                }
                Feature::Door(door) if is_past => {
                    self.doors.retain(|tried| tried.door != door.id);
                    self.now.replans |= door.switch.is_some();
                }
                Feature::Door(door) => self.at_door(situation, view, door, to_go),
                Feature::Tight | Feature::Ledge | Feature::SingleFile(_) => {}
                Feature::Low => self.now.crouches |= to_go < 0.3 + speed * situation.tick,
                Feature::Sweep(timetable) => {
                    self.at_sweep(situation, route, timetable, stretch, travelled)
                }
            }
            !is_past
        });
        route.stretches = stretches;
        self.crouched_at = self.now.crouches.then(|| situation.feet());
        self.waiting_since = self.now.waits.then(|| self.waiting_since.unwrap_or(situation.now));
    }

    /// True once the bot is there.
    fn halt(&mut self, to_go: f32) -> bool {
        self.now.halt_m = Some(to_go);
        self.now.waits = to_go < AT_M;
        self.now.is_careful = true;
        self.now.waits
    }

    fn has_waited(&self, situation: &Situation, seconds: f32) -> bool {
        self.waiting_since.is_some_and(|since| situation.since(since) > seconds)
    }

    /// Counts tries at a door. False once there have been too many.
    fn try_door(&mut self, situation: &Situation, door: u32, tries: u32) -> bool {
        let earlier = self.doors.extract_if(.., |tried| tried.door == door).next();
        let earlier =
            earlier.filter(|it| situation.since(it.last) < AVOID_S).map_or(0, |it| it.tries);
        if self.doors.len() == MAX_DOORS {
            self.doors.remove(0);
        }
        self.doors.push(Tried { door, tries: earlier + tries, last: situation.now });
        let gives_up = earlier + tries > MAX_TRIES;
        if gives_up {
            self.now.replans = true;
            if earlier <= MAX_TRIES {
                self.unreported = Some((door, situation.feet()));
            }
        }
        !gives_up
    }

    /// Faces a thing, and uses it if the last use has had its time.
    fn operate(&mut self, situation: &Situation, view: View, at: Vec3, opens: Closure) {
        self.now.switch = Some(at);
        let has_pressed = self.pressed_at >= self.waiting_since && self.waiting_since.is_some();
        let is_facing = view.direction().dot((at - situation.eye()).normalize_or_zero()) > FACING;
        if has_pressed && situation.is_within(OPENING_S + situation.moment.delay, self.pressed_at)
            || !is_facing && !self.has_waited(situation, OPENING_S)
        {
            return;
        }
        self.now.presses = match opens {
            Closure::Door(door) => self.try_door(situation, door, 1),
            Closure::Link(_) => true,
        };
        self.pressed_at = Some(situation.now);
    }

    /// True once the switch has done its work.
    fn at_switch(
        &mut self,
        situation: &Situation,
        view: View,
        at: Vec3,
        opens: Closure,
        to_go: f32,
    ) -> bool {
        if matches!(opens, Closure::Door(door) if situation.overlay.is_open(door)) {
            return true;
        }
        if self.halt(to_go) {
            self.operate(situation, view, at, opens);
        }
        self.now.presses && matches!(opens, Closure::Link(_))
    }

    fn at_door(&mut self, situation: &Situation, view: View, door: &Door, to_go: f32) {
        if situation.overlay.is_open(door.id) || to_go < -situation.walker.radius {
            return;
        }
        match door.opener(situation.me.team) {
            // It walks on, since a game need not say when such a door is open.
            Some(Opener::Approach) => {
                self.now.waits |= to_go < AT_M;
                if self.now.waits && self.has_waited(situation, 2.0 * OPENING_S) {
                    self.try_door(situation, door.id, MAX_TRIES + 1);
                }
            }
            Some(Opener::Use) => {
                if self.halt(to_go - SHORT_M) {
                    let core = door.bounds.grown(-(door.bounds.size() / 2.0).min(Vec3::splat(0.3)));
                    self.operate(
                        situation,
                        view,
                        core.nearest(situation.eye()),
                        Closure::Door(door.id),
                    );
                }
            }
            Some(Opener::Switch(_)) | None => self.now.replans |= self.halt(to_go - SHORT_M),
        }
    }

    fn at_sweep(
        &mut self,
        situation: &Situation,
        route: &Followed,
        timetable: &Timetable,
        stretch: &Stretch,
        travelled: f32,
    ) {
        self.now.is_careful = true;
        let (to_go, speed) = (stretch.start_m - travelled, situation.ahead.velocity.length());
        let stopping_m = speed * speed / (2.0 * situation.walker.acceleration);
        let is_committed = stretch.start_m <= 0.0 || to_go < stopping_m - 0.2;
        let to_end = (stretch.end_m - travelled).min(route.remaining(situation.feet()));
        if !is_committed
            && !is_safe(situation, route, timetable, to_end)
            && self.halt(to_go - SHORT_M)
        {
            self.now.replans = self.has_waited(situation, LONGEST_WAIT_S);
            self.now.avoid = self.now.replans.then(|| route.ahead(situation.feet(), to_go + 1.0));
            self.now.waits = !self.now.replans;
        }
    }
}

/// Whether a run along the next `length` of the route, starting now, keeps clear of a mover.
fn is_safe(situation: &Situation, route: &Followed, timetable: &Timetable, length: f32) -> bool {
    const STEP_M: f32 = 0.3;
    let Some(state) = timetable.state(situation.overlay) else { return true };
    let (phase, shape, top_speed) =
        (timetable.phase(&state), situation.me.shape, situation.me.top_speed);
    let lost_s =
        (top_speed - situation.ahead.velocity.length()).max(0.0) / situation.walker.acceleration;
    let reach = timetable.bounds.grown(Vec3::new(shape.radius, 0.0, shape.radius) + 0.1);
    (0..=(length / STEP_M) as u16).all(|step| {
        let distance = f32::from(step) * STEP_M;
        let feet = route.ahead(situation.feet(), distance);
        let when = situation.moment.delay + lost_s / 2.0 + distance / top_speed.max(0.1);
        [when - LEEWAY_S, when, when + LEEWAY_S, when + 2.0 * LEEWAY_S].into_iter().all(|when| {
            let pose = timetable.forecast(phase, when.max(0.0));
            let [knee, head] = [situation.walker.step_height, shape.height]
                .map(|it| pose.to_local(feet + Vec3::Y * it));
            reach.entry(knee, head).is_none()
        })
    })
}
