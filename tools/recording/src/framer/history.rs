//! What a frame needs of one bot's earlier ticks in this life.

use glam::Vec3;
use hindbrain_model::{EntityId, OwnBody, Time};
use hindbrain_proto::{recording::v1::Mind, v1 as pb};
use hindbrain_steering::StuckDetector;

use super::{Scene, name, reason, thinking};
use crate::frame::{Event, Weighing};

/// These say what it is doing for now, on top of why it is in its state.
const PASSING_REASONS: [&str; 2] = ["giving_way", "unsafe_ground"];
/// These come once, and carry over from one state to the next.
const LASTING_REASONS: [&str; 4] = ["spawned", "new_order", "woken", "mind_reset"];
/// In these, what a bot does is about its target.
pub(crate) const FIGHTING_STATES: [&str; 6] =
    ["pursue", "engage", "search", "retreat", "cover", "surround"];
const WEIGHING_S: Time = 3.0;
const EVENTS_S: Time = 2.0;
/// A body is held up once it has made less than this share of the speed that it asks for, for
/// longer than it takes to turn round.
const HELD_UP_SHARE: f32 = 0.25;
const HELD_UP_S: Time = 0.3;

#[derive(Default)]
pub(super) struct History {
    pub state: String,
    pub reason: Option<String>,
    pub since: Time,
    pub reason_at: Time,
    /// The last reason that was not a passing one, and when that arose.
    cause: (Option<String>, Time),
    target: Option<EntityId>,
    pub former_target: Option<EntityId>,
    /// Where and when it last perceived its target.
    pub sighting: Option<(Vec3, Time)>,
    pub was_trigger_down: bool,
    is_trigger_down: bool,
    /// Its feet, its count of teleports, and the time.
    last_place: Option<(Vec3, u32, Time)>,
    pub actual_velocity: Vec3,
    slow_since: Option<Time>,
    pub is_held_up: bool,
    stuck: StuckDetector,
    pub is_stuck: bool,
    pub weighing: Option<Weighing>,
    pub events: Vec<Event>,
}

impl History {
    pub fn note_choice(&mut self, scene: Scene, intent: &pb::Intent, mind: &Mind) {
        let (tick, now) = (scene.tick, scene.tick.moment.time);
        let (status, fire) = (intent.status.unwrap_or_default(), intent.fire.unwrap_or_default());
        let state = name(status.state().as_str_name(), "STATE_", &intent.state_name);
        let reason = reason(status.reason(), &intent.reason_name);
        let is_among = |list: &[&str]| reason.as_deref().is_some_and(|it| list.contains(&it));
        if (&state, &reason) != (&self.state, &self.reason) {
            let is_passing = is_among(&PASSING_REASONS) || state == "ability";
            let is_fresh =
                state != self.state && self.state != "ability" && !is_among(&LASTING_REASONS);
            if !is_passing && (is_fresh || reason != self.cause.0) {
                self.cause = (reason.clone(), now);
            }
            self.reason_at = if is_passing { now } else { self.cause.1 };
            self.since = now;
            self.former_target = None;
        } else if fire.target != self.target && FIGHTING_STATES.contains(&state.as_str()) {
            self.since = now;
            self.former_target = self.target;
        }
        let sighting = fire.target.and_then(|id| {
            let is_perceived = mind.contacts.contains(&id)
                || mind.sounds.iter().any(|sound| sound.source == Some(id));
            let index = tick.index_of(id).filter(|_| is_perceived)?;
            Some((tick.entities[index].shape.feet, now))
        });
        self.sighting = sighting.or(self.sighting.filter(|_| fire.target == self.target));
        self.state = state;
        self.reason = reason;
        self.target = fire.target;
        self.was_trigger_down = std::mem::replace(&mut self.is_trigger_down, fire.trigger);
        let earlier = self.weighing.take().filter(|it| now - it.t < WEIGHING_S);
        self.weighing = thinking::weighing(mind, now).or(earlier);
    }

    /// A game may report the velocity that a body is trying for, so this goes by its places.
    pub fn note_motion(&mut self, scene: Scene, me: &OwnBody, wanted: Vec3) {
        let (feet, now) = (me.shape.feet, scene.tick.moment.time);
        self.actual_velocity = match self.last_place.replace((feet, me.teleports, now)) {
            Some((from, teleports, then)) if teleports == me.teleports && now - then > 1e-4 => {
                (feet - from) / (now - then) as f32
            }
            Some((_, teleports, _)) if teleports == me.teleports => self.actual_velocity,
            _ => me.velocity,
        };
        let is_slow = self.actual_velocity.length() < HELD_UP_SHARE * wanted.length();
        self.slow_since = is_slow.then(|| self.slow_since.unwrap_or(now));
        let patience_s = HELD_UP_S + Time::from(scene.tick.moment.delay);
        self.is_held_up = self.slow_since.is_some_and(|since| now - since >= patience_s);
        self.is_stuck = self.stuck.update(feet, wanted.length(), now);
    }

    pub fn note_events<'a>(&mut self, events: impl Iterator<Item = &'a Event>, now: Time) {
        self.events.retain(|event| now - event.t < EVENTS_S);
        self.events.extend(events.cloned());
    }
}
