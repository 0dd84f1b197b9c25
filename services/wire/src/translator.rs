//! One match's messages, to and from the core's terms. A service and an embedded match share it.

use std::{
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use hindbrain_model::{Changes, Flaw, Overlay, Snapshots, limits};
use hindbrain_proto::{recording::v1::Mind, v1 as pb};
use hindbrain_sim::{TickContext, WorldState};

use crate::{
    Declared, TickReader, built_in_profiles,
    checkpoint::{Checkpoint, Counters, Draft},
    events::write_event,
    intents::{IntentWriter, write_flaw, write_notice},
    invalid::{Checked, Within, invalid},
    queries::write_answer,
    recap::read_recap,
    recorded::write_minds,
    space::missing_unit,
};

/// What a match starts from.
pub struct Resumed {
    /// It has been told of `everything`.
    pub world: WorldState,
    pub everything: Changes,
    pub snapshots: Snapshots,
}

pub struct Translator {
    declared: Declared,
    writer: IntentWriter,
    last_number: Option<u64>,
    /// The same value for as long as it is unchanged, so that a change shows in its address.
    overlay: Arc<Overlay>,
    /// A tick has been accepted and has yet to be answered.
    is_due: bool,
    /// The last answer's minds were asked for. So a recording that ends stops costing the bots.
    is_recorded: AtomicBool,
}

impl Translator {
    /// A match that is `recorded` keeps its bots' routes.
    pub fn new(settings: &pb::MatchSettings, recorded: bool) -> Checked<Self> {
        let declared =
            Declared::new(settings).map_err(|fault| invalid!("the match's settings: {fault}"))?;
        Ok(Self {
            declared: if recorded { declared.with_routes() } else { declared },
            writer: IntentWriter::default(),
            last_number: None,
            overlay: Arc::default(),
            is_due: false,
            is_recorded: recorded.into(),
        })
    }

    pub fn declared(&self) -> &Declared {
        &self.declared
    }

    /// See [`Declared::apply`].
    pub fn declare(
        &mut self,
        declarations: &pb::Declarations,
        minds: &[String],
    ) -> Checked<Changes> {
        self.declared.apply(declarations, minds)
    }

    /// Takes in the first declarations, any checkpoint, and what the game has been told since that.
    pub fn open(
        &mut self,
        open: &pb::Open,
        checkpoint: Option<Checkpoint>,
        minds: &[String],
    ) -> Checked<Resumed> {
        let none = pb::Declarations::default();
        let requests = self.declare(open.declarations.as_ref().unwrap_or(&none), minds)?.requests;
        let everything = Changes { requests, ..self.declared.everything() };
        let recap = open.last_intents.as_ref().map(|last| read_recap(last, self.declared.space()));
        let recap = recap.transpose().within(|| "last_intents")?.unwrap_or_default();
        let Checkpoint { mut world, writer, mut snapshots } = checkpoint.unwrap_or_default();
        let afresh = world.resume(self.declared.rules(), &everything, &recap);
        snapshots.bots.retain(|kept| afresh.binary_search(&kept.bot).is_err());
        self.writer = open.last_intents.as_ref().map_or(writer, IntentWriter::after);
        if let Some(moment) = recap.moment {
            let index = |bot| recap.bots.binary_search_by_key(&bot, |it| it.bot).ok();
            snapshots.outlive(moment, |bot| Some(recap.bots[index(bot)?].life));
        }
        Ok(Resumed { world, everything, snapshots })
    }

    /// A checkpoint of the match as it is between two ticks.
    pub fn draft(&self, world: &WorldState, snapshots: Snapshots, counters: Counters) -> Draft {
        Draft::new(world, (counters == Counters::Keep).then_some(&self.writer), snapshots)
    }

    /// What the game is told when its match opens. `flaws` are what baking found wrong.
    pub fn opened(
        &self,
        settings: &pb::MatchSettings,
        minds: &[String],
        flaws: &[Flaw],
        idle: Duration,
    ) -> pb::Opened {
        let flaws = flaws.iter().map(|flaw| write_flaw(self.declared.space(), flaw));
        pb::Opened {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            minds: minds.to_vec(),
            profiles: built_in_profiles(),
            notices: missing_unit(settings.space).into_iter().chain(flaws).collect(),
            limits: Some(pb::Limits {
                message_bytes: limits::MESSAGE_BYTES as u32,
                entities: limits::ENTITIES as u32,
                bots: limits::BOTS as u32,
                events: limits::EVENTS as u32,
                triangles: limits::TRIANGLES as u32,
                tick_hz: limits::TICK_HZ,
                idle_s: idle.as_secs_f32(),
            }),
            resumed: false,
        }
    }

    /// Makes this the context's tick. It takes over the events of one that was waiting there.
    /// False if it is an old tick, which is dropped.
    pub fn accept(&mut self, message: &pb::Tick, context: &mut TickContext) -> Checked<bool> {
        if let Some(last) = self.last_number.filter(|&last| message.number <= last) {
            // In lockstep the game is waiting, and must be told.
            return match self.declared.rules().lockstep {
                true => {
                    Err(invalid!("tick {} follows tick {last}; numbers must rise", message.number))
                }
                false => Ok(false),
            };
        }
        let TickContext { tick, incoming, .. } = context;
        incoming.overlay = Arc::clone(&self.overlay);
        TickReader(&self.declared).read(message, incoming)?;
        incoming.is_recorded = *self.is_recorded.get_mut();
        self.last_number = Some(message.number);
        self.overlay = Arc::clone(&incoming.overlay);
        mem::swap(tick, incoming);
        if mem::replace(&mut self.is_due, true) {
            tick.absorb(incoming);
        }
        Ok(true)
    }

    /// The answer to that tick, once every stage has run.
    pub fn answer(&mut self, context: &TickContext) -> pb::Intents {
        self.is_due = false;
        *self.is_recorded.get_mut() = false;
        let mut intents = self.writer.write(&self.declared, &context.tick, &context.batch);
        intents.degraded = context.is_blind || context.batch.lacked_geometry;
        let space = self.declared.space();
        intents.notices.extend(context.findings.iter().map(|notice| write_notice(space, notice)));
        let now = context.tick.moment.time;
        intents.events.extend(context.events.iter().map(|event| write_event(space, now, event)));
        intents.answers.extend(context.answers.iter().map(|answer| write_answer(space, answer)));
        intents
    }

    /// What a recording keeps beside that answer. Asking has the minds give their insights in the
    /// next tick too.
    pub fn recorded_minds(&self, context: &TickContext) -> Vec<Mind> {
        self.is_recorded.store(true, Ordering::Relaxed);
        let looks =
            context.plan.batch.looks.iter().copied().zip(context.sight.looks.iter().copied());
        write_minds(&self.declared, &context.tick, &context.batch, looks)
    }
}

/// A notice about the whole match.
pub fn notice(kind: pb::NoticeKind, text: &str) -> pb::Notice {
    pb::Notice { kind: kind.into(), text: text.to_owned(), ..pb::Notice::default() }
}
