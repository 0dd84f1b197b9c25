//! One bot's actor. It runs the mind, and keeps a panic in there from going any further.

use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
};

use actix::{Actor, Context, Handler, Message, MessageResult, StreamHandler};
use hindbrain_mind::{Briefing, Mind};
use hindbrain_model::{
    BotSpec, Decision, Inquiry, Intent, Notice, NoticeKind, Percept, Reason, Snapshot, State,
    TickBatch, Time, limits,
};
use hindbrain_ops::{
    metrics::{METRICS, reason_name, state_name},
    trace::{TARGET, number},
};
use tracing::{Span, field::Empty};

use crate::{
    Minds,
    table::{Cue, Start, Table},
};

/// A mind that fails this often, with less than this much game time between, is not run again.
const MAX_PANICS: u32 = 3;
const PANIC_MEMORY_S: f64 = 60.0;

pub(crate) struct BotActor {
    bot: BotSpec,
    minds: Minds,
    table: Rc<RefCell<Table>>,
    /// From when it perceives until it has acted, if the tick is sampled.
    span: Option<Span>,
    /// Made when first needed, and again after a panic.
    mind: Option<Box<dyn Mind>>,
    panics: u32,
    last_panic: f64,
}

/// The game has changed the bot's name, profile, mind or order.
pub(crate) struct Rebrief(pub BotSpec);

/// Make a copy of the mind.
pub(crate) struct Save;

/// Carry on from a copy, as of this time.
pub(crate) struct Restore(pub Snapshot, pub Time);

impl Message for Save {
    type Result = Snapshot;
}

impl Message for Restore {
    type Result = ();
}

impl Message for Rebrief {
    type Result = ();
}

impl Actor for BotActor {
    type Context = Context<Self>;
}

impl StreamHandler<Cue> for BotActor {
    fn handle(&mut self, cue: Cue, _: &mut Context<Self>) {
        match cue {
            Cue::Perceive(index, start) => self.perceive(index, start),
            Cue::Act(slot) => self.act(slot),
        }
    }
}

impl BotActor {
    fn perceive(&mut self, index: usize, start: Start) {
        let table = Rc::clone(&self.table);
        let table = &mut *table.borrow_mut();
        let is_wanted =
            || table.batch.traced_bot.as_ref().is_none_or(|name| *name == self.bot.name);
        self.span = table.span.as_ref().filter(|_| is_wanted()).map(|parent| {
            let (bot, tick) = (self.bot.name.as_str(), number(table.batch.moment.number));
            tracing::info_span!(target: TARGET, parent: parent, "bot.decide", bot, tick, state = Empty, reason = Empty, withheld = Empty, target = Empty)
        });
        if start == Start::NewRound {
            self.discard_mind();
        }
        let slot = table.asking.len();
        if table.inquiries.len() == slot {
            table.inquiries.push(Inquiry::default());
        }
        let Inquiry { questions, answers } = &mut table.inquiries[slot];
        questions.clear();
        answers.clear();
        questions.body = table.batch.percepts[index].me.kind;
        table.batch.decisions[index].clear();
        self.run(table, index, slot, |mind, briefing, inquiry, decision| {
            if start == Start::NewLife {
                mind.respawn();
            }
            mind.perceive(briefing, &mut inquiry.questions);
            if inquiry.questions.is_empty() {
                mind.act(briefing, &inquiry.answers, decision);
            }
        });
        if table.inquiries[slot].questions.is_empty() {
            self.span = None;
        } else {
            table.asking.push(index);
        }
    }

    fn act(&mut self, slot: usize) {
        let table = Rc::clone(&self.table);
        let table = &mut *table.borrow_mut();
        self.run(table, table.asking[slot], slot, |mind, briefing, inquiry, decision| {
            mind.act(briefing, &inquiry.answers, decision)
        });
        self.span = None;
    }
}

impl Handler<Rebrief> for BotActor {
    type Result = ();

    fn handle(&mut self, Rebrief(bot): Rebrief, _: &mut Context<Self>) {
        if bot.mind != self.bot.mind {
            self.discard_mind();
            self.set_panics(0);
        }
        self.bot = bot;
    }
}

impl Handler<Save> for BotActor {
    type Result = MessageResult<Save>;

    fn handle(&mut self, _: Save, _: &mut Context<Self>) -> Self::Result {
        let saved = catch_unwind(AssertUnwindSafe(|| self.mind.as_ref()?.save()));
        let mind = saved.ok().flatten().filter(|saved| saved.len() <= limits::SAVED_MIND_BYTES);
        MessageResult(Snapshot {
            bot: self.bot.id,
            life: None,
            panics: self.panics,
            mind: mind.unwrap_or_default().into(),
        })
    }
}

impl Handler<Restore> for BotActor {
    type Result = ();

    fn handle(&mut self, Restore(kept, last): Restore, _: &mut Context<Self>) {
        self.set_panics(kept.panics.min(MAX_PANICS));
        self.last_panic = last;
        let restored = catch_unwind(AssertUnwindSafe(|| {
            let mut mind = self.minds.make(&self.bot.mind);
            mind.restore(&kept.mind, last);
            mind
        }));
        self.discard_mind();
        self.mind = restored.ok();
    }
}

impl Drop for BotActor {
    fn drop(&mut self) {
        self.set_panics(0);
        self.discard_mind();
    }
}

impl BotActor {
    fn set_panics(&mut self, panics: u32) {
        METRICS
            .parked_bots
            .inc_by(i64::from(panics == MAX_PANICS) - i64::from(self.panics == MAX_PANICS));
        self.panics = panics;
    }

    pub fn new(bot: BotSpec, minds: Minds, table: Rc<RefCell<Table>>) -> Self {
        Self { bot, minds, table, span: None, mind: None, panics: 0, last_panic: 0.0 }
    }

    /// Whatever made it panic may do so again as it is dropped.
    fn discard_mind(&mut self) {
        let mind = self.mind.take();
        let _ = catch_unwind(AssertUnwindSafe(|| drop(mind)));
    }

    fn run(
        &mut self,
        table: &mut Table,
        index: usize,
        slot: usize,
        step: impl FnOnce(&mut dyn Mind, &Briefing, &mut Inquiry, &mut Decision),
    ) {
        let TickBatch { moment, overlay, percepts, decisions, .. } = &mut table.batch;
        let (percept, inquiry, decision) =
            (&percepts[index], &mut table.inquiries[slot], &mut decisions[index]);
        let Some(body) = table.rules.body(percept.me.kind).filter(|_| self.panics < MAX_PANICS)
        else {
            return stand_still(percept, inquiry, decision);
        };
        let briefing = Briefing {
            rules: &table.rules,
            bot: &self.bot,
            body,
            moment: *moment,
            overlay,
            percept,
        };
        let _within = self.span.clone().map(Span::entered);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let mind = self.mind.get_or_insert_with(|| self.minds.make(&self.bot.mind));
            step(mind.as_mut(), &briefing, inquiry, decision);
        }));
        if outcome.is_ok() && decision.intent.is_finite() {
            // Until it has acted, the intent is blank.
            let intent = &decision.intent;
            if let Some(span) = self
                .span
                .as_ref()
                .filter(|_| intent.reason.is_some() || intent.state == State::Custom)
            {
                span.record("state", state_name(intent.state))
                    .record("reason", intent.reason.map(reason_name));
                span.record("withheld", intent.withheld_shot.map(reason_name))
                    .record("target", intent.target.map(number));
            }
            return;
        }

        self.discard_mind();
        let is_recent = (moment.time - std::mem::replace(&mut self.last_panic, moment.time)).abs()
            < PANIC_MEMORY_S;
        self.set_panics(if is_recent { self.panics + 1 } else { 1 });
        let text = match self.panics {
            MAX_PANICS => format!(
                "has had its mind fail {MAX_PANICS} times, and will stand still until it is removed and added again"
            ),
            _ => "had its mind fail, and has started afresh".to_owned(),
        };
        METRICS.panics.inc();
        tracing::error!(bot = self.bot.name, tick = moment.number, "a bot {text}");
        stand_still(percept, inquiry, decision);
        decision.notices.push(Notice { kind: NoticeKind::MindReset, text, place: None });
    }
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
