//! One bot's actor. It runs the mind, and keeps a panic in there from going any further.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use actix::{Actor, Context, Handler, Message, MessageResult};
use hindbrain_mind::{Briefing, Mind};
use hindbrain_model::{
    BotSpec, Decision, Inquiry, Intent, Keepsake, Moment, Notice, NoticeKind, Overlay, Percept,
    Reason, Rules, State, Time, limits,
};
use hindbrain_ops::{
    metrics::{METRICS, reason_name, state_name},
    trace::TARGET,
};
use tracing::{Span, field::Empty};

use crate::Minds;

/// A mind that fails this often, with less than this much game time between, is not run again.
const MAX_PANICS: u32 = 3;
const PANIC_MEMORY_S: f64 = 60.0;

pub(crate) struct BotActor {
    bot: BotSpec,
    minds: Minds,
    /// Made when first needed, and again after a panic.
    mind: Option<Box<dyn Mind>>,
    panics: u32,
    last_panic: f64,
}

/// One bot's tick. It goes to the actor and comes back, so that its memory is used again.
#[derive(Default)]
pub(crate) struct Turn {
    pub rules: Arc<Rules>,
    pub overlay: Arc<Overlay>,
    pub moment: Moment,
    pub start: Start,
    /// A span does not cross a mailbox by itself. If the tick is sampled, this is brain's span and
    /// the one bot that is wanted, if not all.
    pub trace: Option<(Span, Option<String>)>,
    /// The bot's own, from when it perceives until it has acted.
    pub span: Option<Span>,
    pub percept: Percept,
    pub inquiry: Inquiry,
    pub decision: Decision,
}

/// How this tick follows the bot's last.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Start {
    #[default]
    Continues,
    NewLife,
    NewRound,
}

/// Perceive, and act at once if that raises no questions.
pub(crate) struct Perceive(pub Box<Turn>);
/// Act on the answers.
pub(crate) struct Act(pub Box<Turn>);
/// The game has changed the bot's name, profile, mind or order.
pub(crate) struct Rebrief(pub BotSpec);

/// Make a copy of the mind.
pub(crate) struct Save;

/// Carry on from a copy, as of this time.
pub(crate) struct Restore(pub Keepsake, pub Time);

impl Message for Save {
    type Result = Keepsake;
}

impl Message for Restore {
    type Result = ();
}

impl Message for Perceive {
    type Result = Box<Turn>;
}

impl Message for Act {
    type Result = Box<Turn>;
}

impl Message for Rebrief {
    type Result = ();
}

impl Actor for BotActor {
    type Context = Context<Self>;
}

impl Handler<Perceive> for BotActor {
    type Result = MessageResult<Perceive>;

    fn handle(&mut self, Perceive(mut turn): Perceive, _: &mut Context<Self>) -> Self::Result {
        let start = turn.start;
        let trace = turn
            .trace
            .as_ref()
            .filter(|(_, wanted)| wanted.as_ref().is_none_or(|name| *name == self.bot.name));
        turn.span = trace.map(|(parent, _)| {
            let (bot, tick) = (self.bot.name.as_str(), turn.moment.number);
            tracing::info_span!(target: TARGET, parent: parent, "bot.decide", bot, tick, state = Empty, reason = Empty, withheld = Empty, target = Empty)
        });
        if start == Start::NewRound {
            self.mind = None;
        }
        turn.inquiry.questions.clear();
        turn.inquiry.answers.clear();
        turn.inquiry.questions.body = turn.percept.me.kind;
        turn.decision = Decision::default();
        self.run(&mut turn, |mind, briefing, inquiry, decision| {
            if start == Start::NewLife {
                mind.respawn();
            }
            mind.perceive(briefing, &mut inquiry.questions);
            if inquiry.questions.is_empty() {
                mind.act(briefing, &inquiry.answers, decision);
            }
        });
        MessageResult(turn)
    }
}

impl Handler<Act> for BotActor {
    type Result = MessageResult<Act>;

    fn handle(&mut self, Act(mut turn): Act, _: &mut Context<Self>) -> Self::Result {
        self.run(&mut turn, |mind, briefing, inquiry, decision| {
            mind.act(briefing, &inquiry.answers, decision)
        });
        MessageResult(turn)
    }
}

impl Handler<Rebrief> for BotActor {
    type Result = ();

    fn handle(&mut self, Rebrief(bot): Rebrief, _: &mut Context<Self>) {
        if bot.mind != self.bot.mind {
            self.mind = None;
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
        MessageResult(Keepsake {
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
        self.mind = restored.ok();
    }
}

impl Drop for BotActor {
    fn drop(&mut self) {
        self.set_panics(0);
        let _ = catch_unwind(AssertUnwindSafe(|| self.mind = None));
    }
}

impl BotActor {
    fn set_panics(&mut self, panics: u32) {
        METRICS
            .parked_bots
            .inc_by(i64::from(panics == MAX_PANICS) - i64::from(self.panics == MAX_PANICS));
        self.panics = panics;
    }

    pub fn new(bot: BotSpec, minds: Minds) -> Self {
        Self { bot, minds, mind: None, panics: 0, last_panic: 0.0 }
    }

    fn run(
        &mut self,
        turn: &mut Turn,
        step: impl FnOnce(&mut dyn Mind, &Briefing, &mut Inquiry, &mut Decision),
    ) {
        let Some(body) = turn.rules.body(turn.percept.me.kind).filter(|_| self.panics < MAX_PANICS)
        else {
            return self.stand_still(turn);
        };
        let briefing = Briefing {
            rules: &turn.rules,
            bot: &self.bot,
            body,
            moment: turn.moment,
            overlay: &turn.overlay,
            percept: &turn.percept,
        };
        let _within = turn.span.clone().map(Span::entered);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let mind = self.mind.get_or_insert_with(|| self.minds.make(&self.bot.mind));
            step(mind.as_mut(), &briefing, &mut turn.inquiry, &mut turn.decision);
        }));
        if outcome.is_ok() && turn.decision.intent.is_finite() {
            // Until it has acted, the intent is blank.
            let intent = &turn.decision.intent;
            if let Some(span) = turn
                .span
                .as_ref()
                .filter(|_| intent.reason.is_some() || intent.state == State::Custom)
            {
                span.record("state", state_name(intent.state))
                    .record("reason", intent.reason.map(reason_name));
                span.record("withheld", intent.withheld_shot.map(reason_name))
                    .record("target", intent.target);
            }
            return;
        }

        // Whatever made it panic may do so again as it is dropped.
        let _ = catch_unwind(AssertUnwindSafe(|| self.mind = None));
        let is_recent =
            (turn.moment.time - std::mem::replace(&mut self.last_panic, turn.moment.time)).abs()
                < PANIC_MEMORY_S;
        self.set_panics(if is_recent { self.panics + 1 } else { 1 });
        let text = match self.panics {
            MAX_PANICS => format!(
                "has had its mind fail {MAX_PANICS} times, and will stand still until it is removed and added again"
            ),
            _ => "had its mind fail, and has started afresh".to_owned(),
        };
        METRICS.panics.inc();
        tracing::error!(bot = self.bot.name, tick = turn.moment.number, "a bot {text}");
        self.stand_still(turn);
        turn.decision.notices.push(Notice { kind: NoticeKind::MindReset, text, place: None });
    }

    fn stand_still(&self, turn: &mut Turn) {
        let me = &turn.percept.me;
        let intent = Intent {
            view: me.view,
            weapon: me.in_hand,
            reason: Some(Reason::MindReset),
            ..Intent::default()
        };
        turn.inquiry.questions.clear();
        turn.decision = Decision { intent, ..Decision::default() };
    }
}
