//! Where the target is believed to be, and to be going.
//!
//! The bot works from how the target moved one reaction time ago, carried forward. So it tracks a
//! steady runner exactly, and follows a change of direction only once it has had time to notice.

use std::collections::VecDeque;

use glam::Vec3;
use hindbrain_model::{Answers, Capsule, EntityId, Flat, Handle, Questions, Time, Trace};
use serde::{Deserialize, Serialize};

use crate::{memory::Track, situation::Situation};

/// Samples are kept no closer together than this.
const SAMPLE_GAP_S: Time = 0.02;
/// The time over which a target's average velocity is taken.
const DRIFT_S: f32 = 0.8;
/// How long an acceleration is expected to last, and the time over which it is measured.
const CHANGING_S: f32 = 0.08;
const SMOOTHING_S: f32 = 0.02;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Prediction {
    subject: Option<(EntityId, Time)>,
    started: Time,
    #[serde(skip)]
    pub samples: VecDeque<Sample>,
    /// Where a wall will stop the target, and the heading on which it does.
    wall: Option<(Vec3, Vec3)>,
    /// The trace that looks for that wall in this tick, and its ends.
    question: Option<(Handle<Trace>, Vec3, Vec3)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Sample {
    time: Time,
    feet: Vec3,
    height: f32,
    velocity: Vec3,
    drift: Vec3,
    /// Along the ground.
    #[serde(default)]
    acceleration: Vec3,
    /// Which way it has been going, and for how long since it last doubled back.
    heading: Vec3,
    held_s: f32,
    is_weaving: bool,
    /// The height that it last stood at, if it is falling now.
    falling_from: Option<f32>,
}

/// The target as it will be when this tick's intent takes effect.
pub(crate) struct Belief {
    sample: Sample,
    age: f32,
    gravity: f32,
    run_speed: f32,
    /// How long a weaving target is expected to keep a heading.
    held_s: f32,
    size: Capsule,
    wall: Option<(Vec3, Vec3)>,
    /// It will have moved for the game's fire delay before an instant shot meets it.
    pub moves_first: bool,
    pub velocity: Vec3,
}

impl Sample {
    fn steady(time: Time, Capsule { feet, height, .. }: Capsule, velocity: Vec3) -> Self {
        let (drift, heading) = (velocity.flat(), velocity.flat().normalize_or_zero());
        Self {
            time,
            feet,
            height,
            velocity,
            drift,
            acceleration: Vec3::ZERO,
            heading,
            held_s: f32::MAX,
            is_weaving: false,
            falling_from: None,
        }
    }
}

impl Prediction {
    pub fn forget(&mut self) {
        self.samples.clear();
        (self.subject, self.wall, self.question) = (None, None, None);
    }

    pub fn started(&self) -> Time {
        self.started
    }

    /// True if this is a new target, or one that has been lost in between.
    pub fn observe(&mut self, situation: &Situation, target: &Track) -> bool {
        let subject = Some((target.id, target.noticed_at));
        let is_new = std::mem::replace(&mut self.subject, subject) != subject;
        if is_new {
            self.samples.clear();
            (self.started, self.wall) = (situation.now, None);
        }
        let (time, velocity) = (target.perceived_at, target.velocity);
        let first = Sample::steady(time, target.shape, velocity);
        match self.samples.back() {
            None => self.samples.push_back(first),
            Some(last) if time > last.time => {
                let dt = (time - last.time) as f32;
                let course = if velocity.flat().length() > 1.0 {
                    velocity.flat().normalize()
                } else {
                    last.heading
                };
                let doubled_back = course.dot(last.heading) < -0.2;
                let pulled = (last.velocity.y - velocity.y) / (situation.walker.gravity * dt);
                let has_leapt = velocity.y - last.velocity.y
                    > 0.6 * situation.walker.jump_speed().max(4.0)
                    && velocity.y > 2.0;
                let is_falling = (0.7..1.3).contains(&pulled) || has_leapt;
                let kept = libm::expf(-dt / DRIFT_S);
                let sample = Sample {
                    acceleration: ((velocity - last.velocity).flat() / dt)
                        .lerp(last.acceleration, libm::expf(-dt / SMOOTHING_S)),
                    drift: velocity.flat().lerp(last.drift, kept),
                    heading: if doubled_back {
                        course
                    } else {
                        course.lerp(last.heading, kept).normalize_or_zero()
                    },
                    held_s: if doubled_back { 0.0 } else { last.held_s + dt },
                    is_weaving: (doubled_back || last.is_weaving)
                        && last.held_s < situation.tuning.aim_weaving_s,
                    falling_from: is_falling.then(|| last.falling_from.unwrap_or(last.feet.y)),
                    ..first
                };
                if self
                    .samples
                    .iter()
                    .nth_back(1)
                    .is_some_and(|before| last.time - before.time < SAMPLE_GAP_S)
                {
                    self.samples.pop_back();
                }
                self.samples.push_back(sample);
            }
            Some(_) => {}
        }
        while self
            .samples
            .get(1)
            .is_some_and(|next| situation.since(next.time) >= situation.profile.reaction_s)
        {
            self.samples.pop_front();
        }
        is_new
    }

    /// Looks along the target's way for `seconds`, so as not to lead it through a wall.
    pub fn ask(&mut self, belief: &Belief, seconds: f32, questions: &mut Questions) {
        let travel = belief.velocity.flat() * (belief.age + seconds);
        if travel.length() > belief.size.radius {
            let from = belief.sample.feet + Vec3::Y * (0.8 * belief.size.height);
            let to = from + travel + travel.normalize() * (2.0 * belief.size.radius);
            self.question = Some((questions.ask(Trace { from, to, radius: 0.0 }), from, to));
        }
    }

    pub fn accept(&mut self, answers: &Answers, radius: f32) {
        self.wall = self.question.take().and_then(|(trace, from, to)| {
            let (reach, heading) =
                (answers.get(trace).filter(|&&reach| reach < 1.0)?, (to - from).normalize());
            Some((from.lerp(to, *reach) - heading * radius, heading))
        });
    }

    pub fn belief(&self, situation: &Situation, target: &Track) -> Belief {
        let noticed = situation.now - Time::from(situation.profile.reaction_s);
        let sample = match (self.samples.front(), self.samples.get(1)) {
            (Some(before), Some(after)) if noticed > before.time => {
                let share = ((noticed - before.time) / (after.time - before.time)) as f32;
                let (feet, velocity) = (
                    before.feet.lerp(after.feet, share),
                    before.velocity.lerp(after.velocity, share),
                );
                Sample { time: noticed, feet, velocity, ..*before }
            }
            (Some(&oldest), _) => oldest,
            (None, _) => Sample::steady(situation.now, target.shape, Vec3::ZERO),
        };
        let age = (situation.now - sample.time) as f32 + situation.moment.delay;
        // One that is peeking again will come no further out than it did before.
        let turning_point =
            target.expected_at.map(|middle| (middle, sample.velocity.flat().normalize_or_zero()));
        let turning_point =
            turning_point.filter(|(middle, heading)| (*middle - sample.feet).dot(*heading) > -0.2);
        Belief {
            sample,
            age,
            gravity: situation.walker.gravity,
            run_speed: situation.walker.run_speed,
            held_s: situation.tuning.aim_heading_held_s,
            size: Capsule { height: sample.height, ..target.shape },
            wall: turning_point
                .or(self.wall)
                .filter(|(_, heading)| heading.dot(sample.velocity.normalize_or_zero()) > 0.7),
            moves_first: (situation.percept.traits_of(target.id))
                .is_none_or(|traits| traits.move_order <= situation.me.move_order),
            velocity: sample.velocity,
        }
    }
}

impl Belief {
    pub fn is_airborne(&self) -> bool {
        self.sample.falling_from.is_some()
    }

    /// Its body after a further `seconds`.
    pub fn after(&self, seconds: f32) -> Capsule {
        let (Sample { feet, velocity, drift, is_weaving, falling_from, .. }, time) =
            (self.sample, self.age + seconds);
        let mut travel = match falling_from {
            Some(floor) => {
                let rise = velocity.y * time - self.gravity * time * time / 2.0;
                // It will land where it left from, unless it is already lower than that.
                (velocity * time).with_y(if feet.y >= floor {
                    rise.max(floor - feet.y)
                } else {
                    rise.max(-2.0)
                })
            }
            None if is_weaving => {
                drift * time
                    + (velocity - drift) * (self.held_s * (1.0 - libm::expf(-time / self.held_s)))
            }
            None => velocity * time,
        };
        // A turn or a change of pace that it has begun goes on for a moment.
        let (changing_s, pace) = (time.min(CHANGING_S), velocity.flat());
        let changed = pace + self.sample.acceleration * changing_s;
        let change = changed.clamp_length_max(pace.length().max(self.run_speed)) - pace;
        travel += change * (time - changing_s / 2.0);
        if let Some((wall, heading)) = self.wall {
            travel -=
                heading * (travel.dot(heading) - (wall - feet).dot(heading).max(0.0)).max(0.0);
        }
        Capsule { feet: feet + travel, ..self.size }
    }
}
