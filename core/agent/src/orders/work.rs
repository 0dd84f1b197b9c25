//! Working at a place for a time, in as many spells as it takes.

use glam::Vec3;
use hindbrain_model::{
    Answers, Attempt, Deed, Deeds, Goal, Handle, Intent, Job, OrderStatus, Questions, Time, Trace,
};
use serde::{Deserialize, Serialize};

use crate::{
    locomotion::{Destination, Locomotion, Progress},
    request::{Answer, Request},
    situation::Situation,
};

/// The wait after a refusal, where there is no action to give a cooldown.
const RETRY_S: f32 = 1.0;
const REACH_M: f32 = 1.5;
/// The point may lie this deep inside the thing to be worked on.
const EMBEDDED_M: f32 = 0.75;
/// Two surfaces nearer together than this are one.
const SKIN_M: f32 = 0.02;
const BEYOND_M: f32 = 0.01;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Work {
    /// In the spells that are over.
    banked_s: f32,
    spell: Option<Spell>,
    asked_at: Option<Time>,
    was_refused: bool,
    /// Where it last perceived the entity that the work is on.
    seen_at: Option<Vec3>,
    /// This tick's two traces, and their length.
    question: Option<(Handle<Trace>, f32)>,
    /// It is near, with no wall between.
    has_line: bool,
    pub is_in_reach: bool,
    /// This tick.
    pub is_working: bool,
    /// It was working when its mind was set back, and has no route yet.
    is_resuming: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Spell {
    request: Request,
    seconds: f32,
    is_announced: bool,
}

impl Work {
    /// What a new life starts from.
    pub fn outliving(&self, job: &Job) -> Self {
        Self { banked_s: if job.restarts { 0.0 } else { self.seconds() }, ..Self::default() }
    }

    /// Goes on from what the game has been told, if that is not what it remembers.
    pub fn catch_up(&mut self, situation: &Situation, job: &Job, deeds: &Deeds) {
        let seconds = deeds.order_progress * job.seconds;
        let is_same = (self.seconds().min(job.seconds) - seconds).abs() <= 1e-4 * job.seconds;
        if is_same && self.spell.is_some() == deeds.is_working {
            return;
        }
        let request = Request::new(situation, job.action.map_or(Deed::Use, Deed::Game));
        self.spell =
            deeds.is_working.then_some(Spell { request, seconds: 0.0, is_announced: true });
        self.banked_s = seconds;
        self.is_in_reach |= deeds.is_working;
        self.has_line |= deeds.is_working;
        self.is_resuming = deeds.is_working;
    }

    fn seconds(&self) -> f32 {
        self.banked_s + self.spell.map_or(0.0, |spell| spell.seconds)
    }

    pub fn place(&self, job: &Job) -> Vec3 {
        self.seen_at.unwrap_or(job.point)
    }

    /// Looks for a wall from both sides: one surface is the thing itself, and two are a wall.
    pub fn ask(&mut self, situation: &Situation, job: &Job, questions: &mut Questions) {
        let entity = job.entity.and_then(|id| situation.percept.contact(id));
        self.seen_at = entity.map(|entity| entity.shape.centre()).or(self.seen_at);
        let (eye, place) = (situation.eye(), self.place(job));
        let is_near = situation.shape().distance_to(place) <= reach(situation, job) + 1.0;
        self.has_line &= is_near;
        // A trace that starts on a surface misses it.
        let place = place + (place - eye).normalize_or_zero() * BEYOND_M;
        let traces = [(eye, place), (place, eye)].map(|(from, to)| Trace { from, to, radius: 0.0 });
        self.question = is_near.then(|| (questions.ask_all(traces), eye.distance(place)));
    }

    pub fn accept(&mut self, answers: &Answers) {
        if let Some((traces, length)) = self.question.take()
            && let Some(&[there, back]) = answers.get_all(traces)
        {
            let (depth, thickness) = ((1.0 - there) * length, (1.0 - there - back) * length);
            self.has_line = depth < 0.1 + BEYOND_M || depth < EMBEDDED_M && thickness < SKIN_M;
        }
    }

    pub fn go(
        &mut self,
        situation: &Situation,
        job: &Job,
        locomotion: &mut Locomotion,
    ) -> OrderStatus {
        let (reach, place) = (reach(situation, job), self.place(job));
        let distance = situation.shape().distance_to(place);
        let progress = locomotion.go(
            situation,
            Destination { is_ordered: true, ..Destination::new(Goal::Point(place)) },
        );
        self.is_resuming &= progress == Progress::Planning;
        let is_near = (progress != Progress::Planning || self.is_resuming)
            && distance <= reach * if self.is_in_reach { 1.0 } else { 0.7 };
        self.is_in_reach = self.has_line && (is_near || progress.is_over() && distance <= reach);
        match progress {
            _ if self.is_in_reach => {
                locomotion.pause();
                if self.was_refused { OrderStatus::Refused } else { OrderStatus::Arrived }
            }
            Progress::Planning | Progress::Walking { complete: true } => OrderStatus::Active,
            _ => OrderStatus::Unreachable,
        }
    }

    /// Works for this tick if it can. True once all is done.
    pub fn work(&mut self, situation: &Situation, job: &Job) -> bool {
        if !self.is_in_reach || self.spell.is_none() && situation.ahead.velocity.length() > 1.0 {
            return false;
        }
        let cooldown_s = job
            .action
            .and_then(|id| situation.rules.actions.get(&id))
            .map(|action| action.cooldown_s);
        let Some(spell) = &mut self.spell else {
            if !situation.is_within(
                cooldown_s.unwrap_or(if self.was_refused { RETRY_S } else { 0.0 }),
                self.asked_at,
            ) {
                let request = Request::new(situation, job.action.map_or(Deed::Use, Deed::Game));
                (self.spell, self.asked_at, self.is_working) = (
                    Some(Spell { request, seconds: 0.0, is_announced: false }),
                    Some(situation.now),
                    true,
                );
            }
            return false;
        };
        spell.seconds += situation.elapsed;
        let answer = spell.request.answer(situation);
        if answer == Answer::Refused {
            (self.spell, self.was_refused) = (None, true);
            return false;
        }
        self.was_refused &= answer == Answer::Awaited;
        let is_done = self.seconds() >= job.seconds && answer != Answer::Awaited;
        self.is_working = !is_done;
        is_done
    }

    /// Ends the tick, and with it any spell that was not kept up.
    pub fn act(&mut self, job: &Job, intent: &mut Intent) {
        intent.using = std::mem::take(&mut self.is_working);
        match &mut self.spell {
            Some(spell) if intent.using => {
                if !std::mem::replace(&mut spell.is_announced, true) {
                    (intent.use_press, intent.game_action) = (
                        job.action.is_none(),
                        job.action.map(|action| Attempt {
                            action,
                            target: job.entity,
                            place: None,
                        }),
                    );
                }
            }
            _ => (self.banked_s, self.spell) = (self.outliving(job).banked_s, None),
        }
        intent.order_progress = (self.seconds() / job.seconds.max(1e-6)).min(1.0);
    }
}

fn reach(situation: &Situation, job: &Job) -> f32 {
    let action = job.action.and_then(|id| situation.rules.actions.get(&id));
    job.reach.or(action.map(|action| action.range)).unwrap_or(REACH_M)
}
