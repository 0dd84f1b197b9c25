//! The stages that one bot runs, with its mind's panics contained.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use hindbrain_mind::{Briefing, Mind};
use hindbrain_model::{
    BotSpec, Decision, Footprint, Inquiry, Intent, Notice, NoticeKind, Overlay, Percept, Reason,
    Rules, Snapshot, Time, limits,
};

use crate::{Minds, Timeline};

/// A mind that fails this often, with less than this much game time between, is not run again.
const MAX_FAILURES: u32 = 3;
const FAILURE_MEMORY_S: Time = 60.0;

/// What is the same for every bot in a tick.
#[derive(Clone, Default)]
pub struct TickInfo {
    pub rules: Arc<Rules>,
    pub overlay: Arc<Overlay>,
    pub timeline: Timeline,
}

/// One bot: its mind, and what the game has declared of it.
pub struct Bot<M: Mind + ?Sized = dyn Mind> {
    spec: BotSpec,
    minds: Minds<M>,
    /// Made when first needed, and again after a failure.
    mind: Option<Box<M>>,
    /// The timeline's epoch when it last ran.
    epoch: Option<u64>,
    /// The tick in which it last ran and its life then, unless that life is known to be over.
    living: Option<(u64, u32)>,
    failures: u32,
    failed_at: Time,
}

impl<M: Mind + ?Sized> Bot<M> {
    pub fn new(spec: BotSpec, minds: Minds<M>) -> Self {
        Self { spec, minds, mind: None, epoch: None, living: None, failures: 0, failed_at: 0.0 }
    }

    pub fn spec(&self) -> &BotSpec {
        &self.spec
    }

    /// What its next tick will read.
    pub fn footprint(&self) -> Footprint {
        let mut footprint = Footprint::default();
        if let Some(mind) = &self.mind {
            footprint.add(&**mind);
            mind.add_to(&mut footprint);
        }
        footprint
    }

    /// Whether it stands still for good, because its mind keeps failing.
    pub fn is_parked(&self) -> bool {
        self.failures >= MAX_FAILURES
    }

    /// The game has changed the bot's name, profile, mind or order.
    pub fn redeclare(&mut self, spec: BotSpec) {
        if spec.mind != self.spec.mind {
            self.discard_mind();
            self.failures = 0;
        }
        self.spec = spec;
    }

    /// Updates the mind from its percept. If that leaves questions in `inquiry`, answer them and
    /// call [`act`](Self::act). Otherwise `decision` is already complete.
    pub fn decide(
        &mut self,
        info: &TickInfo,
        percept: &Percept,
        inquiry: &mut Inquiry,
        decision: &mut Decision,
    ) {
        let Timeline { last, previous, epoch } = info.timeline;
        let life = percept.me.life;
        let is_new_round = self.epoch.replace(epoch) != Some(epoch);
        let is_same_life =
            self.living.is_some() && self.living == previous.map(|tick| (tick, life));
        self.living = last.map(|now| (now.number, life));
        if is_new_round {
            self.discard_mind();
        }
        inquiry.questions.clear();
        inquiry.questions.body = percept.me.kind;
        inquiry.questions.team = percept.me.team;
        inquiry.answers.clear();
        decision.clear();
        self.run(info, percept, inquiry, decision, |mind, briefing, inquiry, decision| {
            if !is_new_round && !is_same_life {
                mind.respawn();
            }
            mind.decide(briefing, &mut inquiry.questions);
            if inquiry.questions.is_empty() {
                mind.act(briefing, &inquiry.answers, decision);
            }
        });
    }

    /// Completes `decision` from the answers, of which any list may be empty.
    pub fn act(
        &mut self,
        info: &TickInfo,
        percept: &Percept,
        inquiry: &mut Inquiry,
        decision: &mut Decision,
    ) {
        self.run(info, percept, inquiry, decision, |mind, briefing, inquiry, decision| {
            mind.act(briefing, &inquiry.answers, decision);
        });
    }

    /// `None` for a bot that this round has not listed, which will start afresh anyway.
    pub fn save(&self, timeline: &Timeline) -> Option<Snapshot> {
        self.epoch.filter(|&epoch| epoch == timeline.epoch)?;
        let saved = catch_unwind(AssertUnwindSafe(|| self.mind.as_ref()?.save()));
        let mind = saved.ok().flatten().filter(|saved| saved.len() <= limits::SAVED_MIND_BYTES);
        let living =
            self.living.filter(|&(tick, _)| timeline.last.is_some_and(|last| last.number == tick));
        Some(Snapshot {
            bot: self.spec.id,
            life: living.map(|(_, life)| life),
            panics: self.failures,
            mind: mind.unwrap_or_default().into(),
        })
    }

    /// Carries on from a snapshot, as of the timeline's last tick.
    pub fn restore(&mut self, snapshot: &Snapshot, timeline: &Timeline) {
        let Some(last) = timeline.last else { return };
        self.epoch = Some(timeline.epoch);
        self.living = snapshot.life.map(|life| (last.number, life));
        self.failures = snapshot.panics.min(MAX_FAILURES);
        self.failed_at = last.time;
        let restored = catch_unwind(AssertUnwindSafe(|| {
            let mut mind = self.minds.make(&self.spec.mind);
            mind.restore(&snapshot.mind, last.time);
            mind
        }));
        self.discard_mind();
        self.mind = restored.ok();
    }

    /// Whatever made it panic may do so again as it is dropped.
    fn discard_mind(&mut self) {
        let mind = self.mind.take();
        let _ = catch_unwind(AssertUnwindSafe(|| drop(mind)));
    }

    fn run(
        &mut self,
        info: &TickInfo,
        percept: &Percept,
        inquiry: &mut Inquiry,
        decision: &mut Decision,
        step: impl FnOnce(&mut M, &Briefing, &mut Inquiry, &mut Decision),
    ) {
        let body = info.rules.body(percept.me.kind).filter(|_| !self.is_parked());
        let Some((body, moment)) = body.zip(info.timeline.last) else {
            return stand_still(percept, inquiry, decision);
        };
        let briefing = Briefing {
            rules: &info.rules,
            bot: &self.spec,
            body,
            moment,
            overlay: &info.overlay,
            percept,
        };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let mind = self.mind.get_or_insert_with(|| self.minds.make(&self.spec.mind));
            step(mind, &briefing, inquiry, decision);
        }));
        let cause = match &outcome {
            Ok(())
                if decision.intent.is_finite()
                    && decision.attention.is_sound()
                    && inquiry.questions.is_sound() =>
            {
                return;
            }
            Ok(()) => "it gave a number that is not finite, or is far outside any level",
            Err(panic) => message_of(&**panic),
        };
        stand_still(percept, inquiry, decision);
        decision.notices.push(self.fail(moment.time, cause));
    }

    fn fail(&mut self, now: Time, cause: &str) -> Notice {
        self.discard_mind();
        let is_recent = (now - self.failed_at).abs() < FAILURE_MEMORY_S;
        self.failed_at = now;
        self.failures = if is_recent { self.failures + 1 } else { 1 };
        let cause = &cause[..cause.floor_char_boundary(limits::NAME_BYTES)];
        let text = match self.failures {
            MAX_FAILURES => format!(
                "has had its mind fail {MAX_FAILURES} times, and will stand still until it is removed and added again: {cause:?}"
            ),
            _ => format!("had its mind fail, and has started afresh: {cause:?}"),
        };
        Notice { kind: NoticeKind::MindReset, text, place: None }
    }
}

impl<M: Mind + ?Sized> Drop for Bot<M> {
    fn drop(&mut self) {
        self.discard_mind();
    }
}

fn message_of(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked")
}

fn stand_still(Percept { me, .. }: &Percept, inquiry: &mut Inquiry, decision: &mut Decision) {
    let intent = Intent {
        view: me.view,
        weapon: me.in_hand,
        reason: Some(Reason::MindReset),
        ..Intent::default()
    };
    inquiry.questions.clear();
    *decision = Decision { intent, ..Decision::default() };
}
