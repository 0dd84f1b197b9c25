//! Hearing. With a clear line a sound carries its source; without one, only a blurred position.

use std::{cmp::Reverse, f32::consts::TAU};

use glam::Vec3;
use hindbrain_model::{
    Heard, KeyedRandom, Line, Percept, Relation, Sense, SightAnswers, SightBatch, Sort, Sound,
    SoundClass, Tick, View, squared,
};
use smallvec::SmallVec;

use crate::{Vantage, contact, events::Cause};

/// The most sounds that one bot takes in each tick.
const MAX_SOUNDS: usize = 3;
/// A sound further than this from whoever caused it does not give them away.
const AT_SOURCE_M: f32 = 2.0;
/// A sound is blurred the same way for this long, so that a burst does not average out.
const BLUR_HOLD_S: f64 = 2.0;
/// A blurred position stops this short of a wall.
const WALL_MARGIN_M: f32 = 0.5;
/// Lines start this far above a sound, clear of the floor that it may be on.
const LIFT: Vec3 = Vec3::new(0.0, 0.3, 0.0);

/// A sound that a bot has heard, awaiting geometry's word on the line to it.
pub(crate) struct Noise {
    pub bot: u16,
    class: SoundClass,
    position: Vec3,
    towards_me: bool,
    path: Path,
    /// How far it is misplaced if the line is not clear, and the line that checks that for walls.
    blur: (Vec3, usize),
}

enum Path {
    ToSource { entity: usize, look: usize },
    ToPoint { line: usize },
}

impl Vantage<'_> {
    /// `causes` has an entry for each of the tick's sounds.
    pub fn plan_hearing(
        &self,
        chosen: &[u16],
        causes: &[Option<Cause>],
        batch: &mut SightBatch,
        noises: &mut Vec<Noise>,
        percept: &mut Percept,
    ) {
        let mut audible = SmallVec::<[(f32, bool, &Sound, Option<Cause>); 8]>::new();
        percept.leader_fired = self.observer.leader.is_some_and(|leader| {
            let mut sounds = self.tick.sounds.iter();
            sounds.any(|sound| (sound.cause, sound.kind.class) == (Some(leader), SoundClass::Shot))
        });
        for index in chosen.iter().map(|&index| usize::from(index)) {
            let (sound, cause) = (&self.tick.sounds[index], causes[index]);
            let distance_squared = self.distance_squared_to(sound);
            if distance_squared <= squared(sound.kind.range)
                && sound.is_for(self.me.id)
                && cause.is_none_or(|cause| self.is_hostile(&cause) || self.is_grenade(&cause))
            {
                audible.push((distance_squared, self.is_fired_towards_me(sound), sound, cause));
            }
        }
        // A shot that may give its shooter away comes before one that is merely nearer.
        audible.sort_by_key(|&(distance_squared, towards_me, sound, cause)| {
            let is_grenade = cause.is_some_and(|cause| self.is_grenade(&cause));
            (Reverse((is_grenade, sound.kind.class.rank(), towards_me)), distance_squared.to_bits())
        });

        let mut taken = SmallVec::<[_; MAX_SOUNDS]>::new();
        for (distance_squared, towards_me, sound, cause) in audible {
            let key = (sound.cause, sound.kind.class == SoundClass::Impact);
            if taken.len() < MAX_SOUNDS && (sound.cause.is_none() || !taken.contains(&key)) {
                taken.push(key);
                noises.push(self.plan_noise(
                    sound,
                    cause,
                    distance_squared.sqrt(),
                    towards_me,
                    batch,
                ));
            }
        }
    }

    pub fn distance_squared_to(&self, sound: &Sound) -> f32 {
        sound.position.distance_squared(self.me.shape.spine_near(sound.position))
    }

    fn plan_noise(
        &self,
        sound: &Sound,
        cause: Option<Cause>,
        distance: f32,
        towards_me: bool,
        batch: &mut SightBatch,
    ) -> Noise {
        let source = cause.and_then(|cause| cause.index).filter(|&index| {
            let entity = &self.tick.entities[index];
            sound.kind.class != SoundClass::Impact
                && entity.sort == Sort::Body
                && entity.shape.distance_to(sound.position) <= AT_SOURCE_M
        });
        // A muzzle may poke through a wall, and a body may not.
        let from =
            source.map_or(sound.position + LIFT, |index| self.tick.entities[index].shape.centre());
        let path = match source {
            Some(entity) => {
                // This bot's looks are the last in the batch, and it may be looking there already.
                let mut own = (batch.looks.iter().enumerate().rev())
                    .take_while(|(_, look)| look.viewer == self.index);
                let look = match own.find(|(_, look)| usize::from(look.body) == entity) {
                    Some((look, _)) => look,
                    None => self.look_at(&self.tick.entities[entity], entity as u16, batch),
                };
                Path::ToSource { entity, look }
            }
            None => {
                batch.lines.push(Line {
                    from: self.viewer.eye,
                    to: from.move_towards(self.viewer.eye, 0.3),
                    walls: false,
                });
                Path::ToPoint { line: batch.lines.len() - 1 }
            }
        };

        let period = (self.tick.moment.time / BLUR_HOLD_S) as u64;
        let mut random = KeyedRandom::new(self.rules.seed)
            .with(self.me.id)
            .named("hearing")
            .with(period)
            .with(sound.cause.unwrap_or(0));
        let length =
            distance * self.observer.profile.hearing_blur * random.roll().between(0.1, 1.0).sqrt();
        let heading = View::level(random.roll().unit() * TAU).direction();
        batch.lines.push(Line { from, to: from + heading * (length + WALL_MARGIN_M), walls: true });
        Noise {
            bot: self.index,
            class: match cause {
                Some(cause) if self.is_grenade(&cause) => SoundClass::Grenade,
                _ => sound.kind.class,
            },
            position: from,
            towards_me,
            path,
            blur: (heading * length, batch.lines.len() - 1),
        }
    }

    /// Whoever threw it.
    fn is_grenade(&self, cause: &Cause) -> bool {
        let launcher = cause.index.and_then(|at| self.rules.launcher(self.tick.entities[at].kind));
        launcher.is_some_and(|weapon| weapon.blast_fuse_s().is_some())
    }

    fn is_fired_towards_me(&self, sound: &Sound) -> bool {
        let to_me = self.me.shape.centre() - sound.position;
        let is_near_enough = |direction: Vec3| {
            direction.dot(to_me) >= to_me.length() * self.observer.shot_cone
                || self
                    .me
                    .shape
                    .missed_by(sound.position, sound.position + direction * to_me.length())
                    < 0.5
        };
        sound.kind.class == SoundClass::Shot && sound.direction.is_none_or(is_near_enough)
    }
}

impl Noise {
    pub fn resolve(&self, tick: &Tick, answers: &SightAnswers, percepts: &mut [Percept]) {
        let reach = |line: usize| answers.lines.get(line).copied().unwrap_or(0.0);
        let (clear_line, source) = match self.path {
            Path::ToPoint { line } => (reach(line) >= 1.0, None),
            Path::ToSource { entity, look } => {
                let exposed = answers.looks.get(look).copied().filter(|exposed| exposed.any());
                (
                    exposed.is_some(),
                    exposed.map(|exposed| {
                        contact(&tick.entities[entity], Relation::Enemy, Sense::Hearing, exposed)
                    }),
                )
            }
        };
        let (offset, line) = self.blur;
        let room = reach(line) * (offset.length() + WALL_MARGIN_M) - WALL_MARGIN_M;
        let position = if clear_line {
            self.position
        } else {
            self.position + offset.clamp_length_max(room.max(0.0))
        };
        let heard = Heard {
            class: self.class,
            position,
            clear_line,
            towards_me: clear_line && self.towards_me,
            source,
        };
        percepts[usize::from(self.bot)].sounds.push(heard);
    }
}
