//! One bot's actor. It owns the bot's mind, and shares nothing that can change.

use std::sync::Arc;

use actix::{Actor, Context, Handler, Message, MessageResult};
use hindbrain_model::{BotSpec, Decision, Footprint, Inquiry, NoticeKind, Percept, Snapshot};
use hindbrain_ops::{
    metrics::METRICS,
    trace::{TARGET, number},
};
use hindbrain_sim::{Bot, TickInfo, Timeline};
use tracing::{Span, field::Empty};

pub(crate) struct BotActor {
    bot: Bot,
    /// From when it decides until it has acted, if the tick is sampled.
    span: Option<Span>,
    /// Whether the gauge of parked bots counts it.
    is_parked: bool,
}

/// One bot's part of a tick. It travels to the actor and back, so that its memory is used again.
#[derive(Default)]
pub(crate) struct Work {
    pub percept: Percept,
    pub inquiry: Inquiry,
    pub decision: Decision,
    /// Of the mind, once it has acted.
    pub footprint: Footprint,
}

/// Take in this percept, and act at once if it raises no questions.
pub(crate) struct Decide {
    pub info: Arc<TickInfo>,
    pub work: Box<Work>,
    pub trace: Option<Arc<Trace>>,
}

/// A span does not cross a mailbox by itself.
pub(crate) struct Trace {
    pub parent: Span,
    /// Only the bot with this name gets a span.
    pub only: Option<String>,
}

/// Act on the answers.
pub(crate) struct Act {
    pub info: Arc<TickInfo>,
    pub work: Box<Work>,
}

/// The game has changed the bot's name, profile, mind or order.
pub(crate) struct Redeclare(pub BotSpec);

/// Make a copy of the mind.
pub(crate) struct Save(pub Timeline);

/// Carry on from a copy.
pub(crate) struct Restore(pub Snapshot, pub Timeline);

impl Message for Decide {
    type Result = Box<Work>;
}

impl Message for Act {
    type Result = Box<Work>;
}

impl Message for Redeclare {
    type Result = ();
}

impl Message for Save {
    type Result = Option<Snapshot>;
}

impl Message for Restore {
    type Result = ();
}

impl Actor for BotActor {
    type Context = Context<Self>;
}

impl Handler<Decide> for BotActor {
    type Result = MessageResult<Decide>;

    fn handle(
        &mut self,
        Decide { info, mut work, trace }: Decide,
        _: &mut Context<Self>,
    ) -> Self::Result {
        let bot = self.bot.spec().name.as_str();
        let trace = trace.filter(|trace| trace.only.as_ref().is_none_or(|name| name == bot));
        self.span = trace.map(|trace| {
            let tick = number(info.timeline.last.unwrap_or_default().number);
            tracing::info_span!(target: TARGET, parent: &trace.parent, "bot.decide", bot, tick, state = Empty, reason = Empty, withheld = Empty, target = Empty)
        });
        let _within = self.span.clone().map(Span::entered);
        let Work { percept, inquiry, decision, footprint } = &mut *work;
        self.bot.decide(&info, percept, inquiry, decision);
        if inquiry.questions.is_empty() {
            self.report(&info, decision);
            *footprint = self.bot.footprint();
        }
        MessageResult(work)
    }
}

impl Handler<Act> for BotActor {
    type Result = MessageResult<Act>;

    fn handle(&mut self, Act { info, mut work }: Act, _: &mut Context<Self>) -> Self::Result {
        let _within = self.span.clone().map(Span::entered);
        let Work { percept, inquiry, decision, footprint } = &mut *work;
        self.bot.act(&info, percept, inquiry, decision);
        self.report(&info, decision);
        *footprint = self.bot.footprint();
        MessageResult(work)
    }
}

impl Handler<Redeclare> for BotActor {
    type Result = ();

    fn handle(&mut self, Redeclare(spec): Redeclare, _: &mut Context<Self>) {
        self.bot.redeclare(spec);
        self.count_as_parked(self.bot.is_parked());
    }
}

impl Handler<Save> for BotActor {
    type Result = Option<Snapshot>;

    fn handle(&mut self, Save(timeline): Save, _: &mut Context<Self>) -> Self::Result {
        self.bot.save(&timeline)
    }
}

impl Handler<Restore> for BotActor {
    type Result = ();

    fn handle(&mut self, Restore(snapshot, timeline): Restore, _: &mut Context<Self>) {
        self.bot.restore(&snapshot, &timeline);
        self.count_as_parked(self.bot.is_parked());
    }
}

impl Drop for BotActor {
    fn drop(&mut self) {
        self.count_as_parked(false);
    }
}

impl BotActor {
    pub fn new(bot: Bot) -> Self {
        Self { bot, span: None, is_parked: false }
    }

    fn count_as_parked(&mut self, is_parked: bool) {
        METRICS.parked_bots.inc_by(i64::from(is_parked) - i64::from(self.is_parked));
        self.is_parked = is_parked;
    }

    /// Tells the trace, the log and the metrics of a finished decision.
    fn report(&mut self, info: &TickInfo, Decision { intent, notices, .. }: &Decision) {
        if let Some(span) = self.span.take() {
            let named =
                |stock: String, own: &str| if own.is_empty() { stock } else { own.to_owned() };
            span.record("state", named(intent.state.name(), &intent.state_name))
                .record("reason", intent.reason.map(|code| named(code.name(), &intent.reason_name)))
                .record(
                    "withheld",
                    intent.withheld_shot.map(|code| named(code.name(), &intent.withheld_shot_name)),
                )
                .record("target", intent.target.map(number));
        }
        if let Some(failure) = notices.iter().find(|notice| notice.kind == NoticeKind::MindReset) {
            METRICS.panics.inc();
            self.count_as_parked(self.bot.is_parked());
            let tick = info.timeline.last.unwrap_or_default().number;
            tracing::error!(bot = self.bot.spec().name, tick, "a bot {}", failure.text);
        }
    }
}
