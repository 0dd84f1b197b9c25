//! One match: its declarations, and the path of one tick through the three services.

use std::{
    mem,
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use hindbrain_brain::BrainSession;
use hindbrain_checks::IntegrationChecks;
use hindbrain_geometry::GeometrySession;
use hindbrain_model::{Changes, Flaw, Overlay, SightAnswers, Tick, TickBatch};
use hindbrain_ops::{Pool, metrics::METRICS};
use hindbrain_proto::{recording::v1::Mind, v1 as pb};
use hindbrain_senses::{Plan, Senses};
use hindbrain_wire::{Declared, IntentWriter, Invalid, TickReader, cluster};
use tonic::Status;

use crate::handover::Handover;

pub struct Game<G, B> {
    geometry: G,
    has_geometry: bool,
    brain: B,
    declared: Declared,
    flaws: Vec<Flaw>,
    senses: Senses,
    checks: IntegrationChecks,
    writer: IntentWriter,
    last_number: Option<u64>,
    overlay: Arc<Overlay>,
    /// From when a tick is accepted until the game rests.
    desk: Option<Box<Desk>>,
    /// The tick on the desk has yet to be answered.
    is_due: bool,
}

/// All that one tick is worked out in.
#[derive(Default)]
struct Desk {
    tick: Tick,
    incoming: Tick,
    plan: Plan,
    seen: SightAnswers,
    batch: TickBatch,
}

thread_local! {
    static DESKS: Pool<Box<Desk>> = Pool::default();
}

impl<G: GeometrySession, B: BrainSession> Game<G, B> {
    /// Returns once every body's navmesh is baked.
    pub(crate) async fn open(
        geometry: G,
        brain: B,
        mut declared: Declared,
        first: &pb::Declarations,
    ) -> Result<Self, Status> {
        declared.apply(first, brain.minds())?;
        let mut game = Self {
            geometry,
            has_geometry: true,
            brain,
            declared,
            flaws: Vec::new(),
            senses: Senses::default(),
            checks: IntegrationChecks::default(),
            writer: IntentWriter::default(),
            last_number: None,
            overlay: Arc::default(),
            desk: None,
            is_due: false,
        };
        game.flaws = game.geometry.prepare(&game.declared.rules().walkers(), true).await?;
        game.pass_on(game.declared.everything()).await?;
        Ok(game)
    }

    /// Carries on from another replica's state, without its seal. False if that cannot be read.
    pub async fn resume(&mut self, state: &[u8]) -> bool {
        let Ok(Handover { senses, checks, writer, snapshots }) = cluster::read_named(state) else {
            return false;
        };
        (self.senses, self.checks, self.writer) = (senses, checks, writer);
        self.declared.everything().bots.iter().for_each(|bot| self.senses.declare(bot));
        self.brain.restore(snapshots).await;
        true
    }

    pub(crate) async fn hand_over(mut self) -> Handover {
        Handover {
            snapshots: self.brain.save().await,
            senses: self.senses,
            checks: self.checks,
            writer: self.writer,
        }
    }

    pub fn minds(&self) -> &[String] {
        self.brain.minds()
    }

    /// What baking found wrong with the level.
    pub(crate) fn flaws(&self) -> Vec<pb::Notice> {
        self.flaws
            .iter()
            .map(|flaw| hindbrain_wire::write_flaw(self.declared.space(), flaw))
            .collect()
    }

    pub fn declared(&self) -> &Declared {
        &self.declared
    }

    fn desk(&self) -> &Desk {
        static BARE: LazyLock<Desk> = LazyLock::new(Desk::default);
        self.desk.as_deref().unwrap_or(&BARE)
    }

    /// The tick last accepted.
    pub fn tick(&self) -> &Tick {
        &self.desk().tick
    }

    /// The percepts and decisions of the tick last answered.
    pub fn batch(&self) -> &TickBatch {
        &self.desk().batch
    }

    /// What a recording keeps of them.
    pub fn recorded_minds(&self) -> Vec<Mind> {
        let Desk { tick, plan, seen, batch, .. } = self.desk();
        let looks = plan.batch.looks.iter().copied().zip(seen.looks.iter().copied());
        hindbrain_wire::write_minds(&self.declared, tick, batch, looks)
    }

    /// Lets the thread's next match use the memory of the tick that has been answered, which is
    /// then gone.
    pub(crate) fn rest(&mut self) {
        if let Some(desk) = self.desk.take() {
            DESKS.with(|pool| pool.give_back(desk));
        }
    }

    /// The inner error is the game's fault, and changes nothing.
    pub async fn declare(
        &mut self,
        declarations: &pb::Declarations,
    ) -> Result<Result<(), Invalid>, Status> {
        match self.declared.apply(declarations, self.brain.minds()) {
            Ok(changes) => self.pass_on(changes).await.map(Ok),
            Err(invalid) => Ok(Err(invalid)),
        }
    }

    async fn pass_on(&mut self, changes: Changes) -> Result<(), Status> {
        changes.removed.iter().for_each(|&bot| self.senses.remove(bot));
        changes.bots.iter().for_each(|bot| self.senses.declare(bot));
        self.brain.change(changes).await
    }

    /// Makes this the tick to answer. It takes over the sounds and damage of one that was waiting.
    /// False if it is an old tick, which is dropped.
    pub fn accept(&mut self, message: &pb::Tick) -> Result<bool, Invalid> {
        if let Some(last) = self.last_number.filter(|&last| message.number <= last) {
            // In lockstep the game is waiting, and must be told.
            let refusal = || {
                Invalid(format!("tick {} follows tick {last}; numbers must rise", message.number))
            };
            return if self.declared.rules().lockstep { Err(refusal()) } else { Ok(false) };
        }
        let Desk { tick, incoming, .. } =
            &mut **self.desk.get_or_insert_with(|| DESKS.with(Pool::take));
        incoming.overlay = Arc::clone(&self.overlay);
        TickReader(&self.declared).read(message, incoming)?;
        (self.last_number, self.overlay) = (Some(message.number), Arc::clone(&incoming.overlay));
        mem::swap(tick, incoming);
        if mem::replace(&mut self.is_due, true) {
            tick.absorb(incoming);
        }
        Ok(true)
    }

    /// Also gives the time spent in the senses, in geometry's sight lines, and in brain.
    pub async fn answer(
        &mut self,
        traced_bot: Option<String>,
    ) -> Result<(pb::Intents, [Duration; 3]), Status> {
        let started = Instant::now();
        // Otherwise the desk may hold another match's tick.
        let is_due = mem::take(&mut self.is_due);
        let Desk { tick, plan, seen: answers, batch, .. } = self
            .desk
            .as_deref_mut()
            .filter(|_| is_due)
            .ok_or_else(|| Status::internal("there is no tick to answer"))?;
        self.senses.plan(self.declared.rules(), tick, plan, &mut batch.percepts);
        let planned = Instant::now();
        let looked = self.geometry.look(&tick.overlay, &plan.batch, answers).await;
        let (seen, mut lost) = (Instant::now(), None);
        if let (Err(status), true) = (&looked, mem::replace(&mut self.has_geometry, looked.is_ok()))
        {
            tracing::warn!(cause = status.message(), "geometry is not answering; bots cannot see");
            let text = "geometry is not answering, so bots cannot see or fire until it is back";
            lost = Some(notice(pb::NoticeKind::GeometryLost, text));
        }
        self.senses.perceive(tick, plan, looked.is_ok().then_some(answers), &mut batch.percepts);

        (batch.moment, batch.overlay) = (tick.moment, Arc::clone(&tick.overlay));
        (batch.traced_bot, batch.was_rewound) = (traced_bot, false);
        if looked.is_err() {
            METRICS.blind_ticks.inc();
        }
        let perceived = Instant::now();
        self.brain.think(batch).await?;
        let stages =
            [(planned - started) + (perceived - seen), seen - planned, perceived.elapsed()];
        for (me, decision) in tick.bots.iter().zip(&batch.decisions) {
            self.senses.attend(me, tick.moment.time, &decision.attention);
        }
        let mut intents = self.writer.write(&self.declared, tick, batch);
        intents.notices.extend(lost);
        intents.degraded = looked.is_err() || batch.lacked_geometry;
        if batch.was_rewound {
            let text = "a brain was lost, so the bots have forgotten up to the last second";
            intents.notices.push(notice(pb::NoticeKind::BrainLost, text));
        }

        let mut inquiries = self.checks.questions(tick);
        if !inquiries.is_empty()
            && self.geometry.answer(&tick.overlay, &mut inquiries).await.is_err()
        {
            inquiries.clear();
        }
        let (rules, space) = (self.declared.rules(), self.declared.space());
        let found = self.checks.examine(rules, tick, &batch.decisions, &inquiries);
        intents
            .notices
            .extend(found.iter().map(|notice| hindbrain_wire::write_notice(space, notice)));
        Ok((intents, stages))
    }
}

pub(crate) fn notice(kind: pb::NoticeKind, text: &str) -> pb::Notice {
    pb::Notice { kind: kind.into(), text: text.to_owned(), ..pb::Notice::default() }
}
