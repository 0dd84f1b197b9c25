//! What is kept about one bot.

use glam::Vec3;
use hindbrain_model::{
    AbilityId, BotEventKind, BotSpec, Deeds, EntityId, Order, OwnBody, Task, Time,
};
use hindbrain_steering::StuckDetector;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::abilities::Uses;

/// A mind is reminded of a throw for longer than any copy of it can be old.
const THROW_RECALL_S: Time = 10.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub order: Order,
    #[serde(skip)]
    pub abilities: Vec<AbilityId>,
    #[serde(skip)]
    pub sight_range_m: f32,
    /// `None` while it has no intent.
    pub life: Option<u32>,
    pub deeds: Deeds,
    /// The game has had the event of this order's being done.
    pub has_told_of_order: bool,
    pub uses: Uses,
    /// The enemies that it has spotted and not yet lost.
    pub spotted: SmallVec<[Spotted; 2]>,
    /// What it has lately been doing or noticing, and when it last was.
    pub spells: SmallVec<[(BotEventKind, Time); 4]>,
    /// Its latest events.
    pub said: Vec<Said>,
    pub is_searching: bool,
    pub stuck: StuckDetector,
    /// The rest of its squad.
    pub mates: Vec<EntityId>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Spotted {
    pub id: EntityId,
    pub place: Vec3,
    pub seen_at: Time,
    /// It or a mate has told the game.
    pub is_told: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Said {
    pub kind: BotEventKind,
    pub subject: Option<EntityId>,
    pub at: Time,
    pub aloud: bool,
}

impl Record {
    pub fn declare(&mut self, bot: &BotSpec) {
        let is_given_again = self.order.revision != bot.order.revision;
        if self.order.task != bot.order.task || is_given_again && self.deeds.is_order_done {
            self.deeds = Deeds { threw_at: self.deeds.threw_at, ..Deeds::default() };
            self.has_told_of_order = false;
            self.is_searching = false;
        }
        self.has_told_of_order &= !is_given_again;
        self.order.clone_from(&bot.order);
        self.abilities.clone_from(&bot.abilities);
        self.sight_range_m = bot.profile.sight_range_m;
    }

    pub fn begin_round(&mut self) {
        self.end_life();
        self.deeds = Deeds::default();
        self.uses = Uses::default();
        self.has_told_of_order = false;
    }

    /// Call it on every tick that the bot has a percept.
    pub fn live(&mut self, me: &OwnBody, now: Time) {
        self.take_up_life(me.life);
        self.deeds.threw_at.take_if(|when| now - *when > THROW_RECALL_S);
    }

    pub fn take_up_life(&mut self, life: u32) {
        if self.life != Some(life) {
            self.end_life();
            self.life = Some(life);
            self.uses.take_up_life(life);
        }
    }

    pub fn end_life(&mut self) {
        if self.life.take().is_none() {
            return;
        }
        self.spotted.clear();
        self.spells.clear();
        self.is_searching = false;
        self.stuck = StuckDetector::default();
        self.deeds.is_working = false;
        self.deeds.threw_at = None;
        if matches!(self.order.task, Task::Interact(job) if job.restarts) {
            self.deeds.order_progress = 0.0;
        }
    }

    /// Notes that something is going on. True if it was not within the last `quiet_s`.
    pub fn keep_up(&mut self, kind: BotEventKind, clock: Time, quiet_s: Time) -> bool {
        match self.spells.iter_mut().find(|(known, _)| *known == kind) {
            Some((_, when)) => clock - std::mem::replace(when, clock) > quiet_s,
            None => {
                self.spells.push((kind, clock));
                true
            }
        }
    }

    pub fn has_said(&self, kind: BotEventKind, since: Time) -> bool {
        self.said.iter().any(|said| said.kind == kind && said.at > since)
    }
}
