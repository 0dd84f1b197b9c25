//! One match: its declarations, and the path of one tick through the three services.

use std::{
    mem,
    sync::Arc,
    time::{Duration, Instant},
};

use hindbrain_brain::BrainSession;
use hindbrain_examiner::Examiner;
use hindbrain_geometry::GeometrySession;
use hindbrain_model::{
    Changes, Flaw, Look, Parts, SightAnswers, SightBatch, Thought, Tick, limits,
};
use hindbrain_ops::metrics::METRICS;
use hindbrain_proto::v1 as pb;
use hindbrain_senses::Senses;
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
    examiner: Examiner,
    writer: IntentWriter,
    last_number: Option<u64>,
    /// The tick to answer next, if `is_due`.
    tick: Tick,
    is_due: bool,
    // Only kept so that their memory is used again.
    incoming: Tick,
    batch: SightBatch,
    seen: SightAnswers,
    thought: Thought,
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
            examiner: Examiner::default(),
            writer: IntentWriter::default(),
            last_number: None,
            tick: Tick::default(),
            is_due: false,
            incoming: Tick::default(),
            batch: SightBatch::default(),
            seen: SightAnswers::default(),
            thought: Thought::default(),
        };
        game.flaws = game.geometry.prepare(&game.declared.rules().walkers(), true).await?;
        game.pass_on(game.declared.everything()).await?;
        Ok(game)
    }

    /// Carries on from another replica's state, without its seal. False if that cannot be read.
    pub async fn resume(&mut self, state: &[u8]) -> bool {
        let Ok(Handover { senses, examiner, writer, keepsakes }) = cluster::read_named(state)
        else {
            return false;
        };
        (self.senses, self.examiner, self.writer) = (senses, examiner, writer);
        self.declared.everything().bots.iter().for_each(|bot| self.senses.declare(bot));
        self.brain.restore(keepsakes).await;
        true
    }

    pub(crate) async fn hand_over(mut self) -> Handover {
        Handover {
            keepsakes: self.brain.save().await,
            senses: self.senses,
            examiner: self.examiner,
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

    /// The tick last accepted.
    pub fn tick(&self) -> &Tick {
        &self.tick
    }

    /// The percepts and decisions of the tick last answered.
    pub fn thought(&self) -> &Thought {
        &self.thought
    }

    /// That tick's looks, each with what it found exposed.
    pub fn looks(&self) -> impl Iterator<Item = (Look, Parts)> {
        self.batch.looks.iter().copied().zip(self.seen.looks.iter().copied())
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
        self.incoming.overlay = Arc::clone(&self.tick.overlay);
        TickReader(&self.declared).read(message, &mut self.incoming)?;
        self.last_number = Some(message.number);
        mem::swap(&mut self.tick, &mut self.incoming);
        let (tick, skipped) = (&mut self.tick, &self.incoming);
        if mem::replace(&mut self.is_due, true) && !tick.moment.starts_afresh_after(&skipped.moment)
        {
            tick.sounds.extend(skipped.sounds.iter().take(limits::EVENTS - tick.sounds.len()));
            tick.reveals.extend(skipped.reveals.iter().take(limits::EVENTS - tick.reveals.len()));
            tick.damage.extend(skipped.damage.iter().take(limits::EVENTS - tick.damage.len()));
        }
        Ok(true)
    }

    /// Also gives the time spent in the senses, in geometry's sight lines, and in brain.
    pub async fn answer(
        &mut self,
        traced_bot: Option<String>,
    ) -> Result<(pb::Intents, [Duration; 3]), Status> {
        let started = Instant::now();
        self.is_due = false;
        let (tick, thought) = (&mut self.tick, &mut self.thought);
        self.senses.plan(self.declared.rules(), tick, &mut self.batch, &mut thought.percepts);
        let planned = Instant::now();
        let looked = self.geometry.look(&tick.overlay, &self.batch, &mut self.seen).await;
        let (seen, mut lost) = (Instant::now(), None);
        if let (Err(status), true) = (&looked, mem::replace(&mut self.has_geometry, looked.is_ok()))
        {
            tracing::warn!(cause = status.message(), "geometry is not answering; bots cannot see");
            let text = "geometry is not answering, so bots cannot see or fire until it is back";
            lost = Some(notice(pb::NoticeKind::GeometryLost, text));
        }
        self.senses.perceive(tick, looked.is_ok().then_some(&self.seen), &mut thought.percepts);

        (thought.moment, thought.overlay) = (tick.moment, Arc::clone(&tick.overlay));
        thought.traced_bot = traced_bot;
        if looked.is_err() {
            METRICS.blind_ticks.inc();
        }
        let perceived = Instant::now();
        self.brain.think(thought).await?;
        let stages =
            [(planned - started) + (perceived - seen), seen - planned, perceived.elapsed()];
        for (me, decision) in tick.bots.iter().zip(&thought.decisions) {
            self.senses.attend(me, tick.moment.time, &decision.attention);
        }
        let mut intents = self.writer.write(&self.declared, tick, thought);
        intents.notices.extend(lost);
        intents.degraded = looked.is_err() || thought.lacked_geometry;
        if thought.was_rewound {
            let text = "a brain was lost, so the bots have forgotten up to the last second";
            intents.notices.push(notice(pb::NoticeKind::BrainLost, text));
        }
        self.examine(&mut intents.notices).await;
        Ok((intents, stages))
    }

    async fn examine(&mut self, notices: &mut Vec<pb::Notice>) {
        let mut inquiries = self.examiner.questions(&self.tick);
        if !inquiries.is_empty()
            && self.geometry.answer(&self.tick.overlay, &mut inquiries).await.is_err()
        {
            inquiries.clear();
        }
        let found = self.examiner.examine(
            self.declared.rules(),
            &self.tick,
            &self.thought.decisions,
            &inquiries,
        );
        notices.extend(
            found.iter().map(|notice| hindbrain_wire::write_notice(self.declared.space(), notice)),
        );
    }
}

pub(crate) fn notice(kind: pb::NoticeKind, text: &str) -> pb::Notice {
    pb::Notice { kind: kind.into(), text: text.to_owned(), ..pb::Notice::default() }
}
