//! Judging whether our bots know or do anything that a person in their place could not.
//!
//! It goes by the game's own state and traces. It knows nothing of the adapter, of how Hindbrain
//! looks at things, or of what a bot says of itself. `docs/fairness.md` gives the rules.

mod aim;
mod evidence;
mod following;
mod frames;
mod hearing;
mod optics;
mod record;
mod sight;
mod sightlines;
mod touch;

use hindbrain_sdk::pb;

use super::report::Fairness;
use crate::{
    engine::{Engine, records::Player},
    game::{catalogue::weapons, fog::Fog, world::World},
};
use frames::{Frame, Frames};
use optics::Optics;
use record::{Record, Rule};
use sightlines::Sightlines;

/// Half of a player's field of view.
const HALF_VIEW_DEG: f32 = 55.0;
const FASTEST_TURN_DEG_S: f32 = 720.0;
const REACTION_MS: i32 = 200;

pub struct Judge {
    /// By slot.
    is_ours: Vec<bool>,
    fog: Vec<Fog>,
    frames: Frames,
    /// The tick of the last percepts.
    examined: Option<u64>,
    sightlines: Sightlines,
    hearing: hearing::Monitor,
    aim: aim::Monitor,
    following: following::Monitor,
    record: Record,
}

/// One of our bots in one frame.
#[derive(Clone, Copy)]
struct Case<'a> {
    optics: Optics<'a>,
    is_ours: &'a [bool],
    frame: &'a Frame,
    slot: usize,
    me: &'a Player,
}

impl<'a> Case<'a> {
    fn is_enemy(&self, slot: usize) -> bool {
        self.is_ours.get(slot) == Some(&false)
    }

    /// Whether a teammate has a grenade launcher, or had one at its death.
    fn has_thrower(&self) -> bool {
        let teammates =
            self.frame.players.iter().zip(self.is_ours).filter(|&(_, &is_ours)| is_ours);
        teammates.flat_map(|(it, _)| it.weapons()).any(|(weapon, _)| weapons::is_thrown(weapon))
    }

    /// The living ones.
    fn enemies(self) -> impl Iterator<Item = (usize, &'a Player)> {
        let players = self.frame.players.iter().enumerate();
        players.filter(move |&(slot, player)| player.alive && self.is_enemy(slot))
    }
}

impl Judge {
    pub fn new(is_ours: Vec<bool>, names: &[String], fog: &[Fog]) -> Self {
        Self {
            fog: fog.to_vec(),
            frames: Frames::default(),
            examined: None,
            sightlines: Sightlines::new(is_ours.len()),
            hearing: hearing::Monitor::default(),
            aim: aim::Monitor::default(),
            following: following::Monitor::default(),
            record: Record::new(names),
            is_ours,
        }
    }

    /// Judges what the bots did in the frame that has just run, which was sent as `tick`.
    pub fn watch(&mut self, engine: Engine, world: &World, tick: u64) {
        let Self { is_ours, frames, sightlines, record, .. } = self;
        frames.push(world, is_ours.len(), tick);
        let Some(frame) = frames.latest() else { return };
        let optics = Optics { engine, fog: &self.fog, is_late: false };
        let bots = frame.players.iter().enumerate().filter(|&(slot, _)| is_ours[slot]);
        for (slot, me) in bots {
            let case = Case { optics, is_ours, frame, slot, me };
            if frame.is_continuous(slot) && me.alive {
                self.aim.check(case, frames, sightlines, record);
            }
            sightlines.update(case);
            if me.alive {
                self.following.check(case, frames, sightlines, record);
            }
        }
    }

    /// Judges what the bots were given for one tick.
    pub fn examine(&mut self, engine: Engine, tick: u64, percepts: &[pb::Percept]) {
        let Self { is_ours, frames, sightlines, record, .. } = self;
        // The events of ticks that got no answer are given with the next that does.
        let news = frames.between(self.examined.replace(tick), tick);
        let Some(&frame) = news.last().filter(|frame| frame.tick == tick) else { return };
        let is_late = frames.latest().is_some_and(|latest| latest.tick != tick);
        let optics = Optics { engine, fog: &self.fog, is_late };
        for percept in percepts {
            let slot = percept.bot as usize;
            let Some(me) = frame.players.get(slot) else { continue };
            let case = Case { optics, is_ours, frame, slot, me };
            record.limits.percepts_checked += 1;
            touch::check(case, percept, &news, sightlines, record);
            self.hearing.check(case, percept, &news, sightlines, record);
            sight::check(case, percept, sightlines, record);
        }
    }

    /// Times are counted from `began_ms`.
    pub fn finish(mut self, began_ms: i32) -> Fairness {
        self.record.limits.aim_error_rms_deg = self.aim.error_rms_deg();
        self.record.finish(began_ms)
    }
}

fn vector(given: Option<pb::Vec3>) -> glam::Vec3 {
    glam::Vec3::from_array(given.unwrap_or_default().into())
}
