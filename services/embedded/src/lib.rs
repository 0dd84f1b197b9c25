//! A match that runs on the calling thread, with no socket and no service.
//!
//! It takes the protocol's messages and gives the answers that world would. The SDKs embed it in a
//! game, and replay runs recordings through it.

use std::{mem, sync::Arc, time::Duration};

use hindbrain_library::{Bakes, Library};
use hindbrain_model::{Changes, limits};
use hindbrain_proto::{
    recording::v1::{Answered, Mind, record::Event},
    v1 as pb,
};
use hindbrain_recorder::{Recorder, Recordings};
use hindbrain_sim::{Minds, SendMind, Sim, TickContext};
use hindbrain_wire::{
    Declared, Invalid, LevelSource, Resumed, Translator,
    checkpoint::{Checkpoint, Counters},
    notice,
};
use pollster::block_on;
use tonic::Status;

/// What a match is run with.
#[derive(Clone, Default)]
pub struct Resources {
    pub library: Library,
    pub minds: Minds<SendMind>,
    pub recorders: Vec<Arc<dyn Recorder>>,
}

pub struct EmbeddedMatch {
    sim: Sim,
    context: TickContext,
    translator: Translator,
    bakes: Bakes,
    minds: Vec<String>,
    /// The ticks accepted since the last answer.
    waiting: Vec<pb::Tick>,
    /// Whether the game last had reason to think that it was being recorded.
    is_recorded: bool,
    /// The last tick's budget for the game's queries has yet to be spent.
    owes_queries: bool,
    // Before the recorders, whose dropping waits for the recordings to end.
    recordings: Recordings,
    _recorders: Vec<Arc<dyn Recorder>>,
}

impl EmbeddedMatch {
    /// Waits until the level is baked.
    pub fn open(
        open: pb::Open,
        level: LevelSource,
        resources: Resources,
    ) -> Result<(Self, pb::Opened), Status> {
        block_on(Self::opening(open, level, resources, drop))
    }

    /// The same, telling `progress` the share done. Dropping it stops the bake. It needs no runtime.
    pub async fn opening(
        open: pb::Open,
        level: LevelSource,
        resources: Resources,
        progress: impl Fn(f32),
    ) -> Result<(Self, pb::Opened), Status> {
        let Resources { library, minds, recorders } = resources;
        let settings = open.settings.clone().unwrap_or_default();
        let names = minds.names();
        let mut translator = Translator::new(&settings, !recorders.is_empty())?;
        let bots = open.declarations.as_ref().map_or(0, |first| first.bots.len().min(limits::BOTS));
        let checkpoint = Checkpoint::read(&open.handover, bots).unwrap_or_default();
        let resumed = checkpoint.is_some();
        let Resumed { world, everything, snapshots } =
            translator.open(&open, checkpoint, &names)?;
        let mut bakes = library.open(&level).await?;
        let mut geometry = bakes.geometry(settings.lockstep);
        bakes.start(&translator.declared().rules().walkers(), &mut geometry);
        let flaws = bakes.wait(progress).await?;
        // Nothing frees an embedded match for being idle.
        let opened =
            pb::Opened { resumed, ..translator.opened(&settings, &names, &flaws, Duration::MAX) };
        let sim = Sim::new(geometry, minds, world, everything, &snapshots);
        let game = Self {
            sim,
            context: TickContext::default(),
            translator,
            bakes,
            minds: names,
            waiting: Vec::new(),
            is_recorded: !recorders.is_empty(),
            owes_queries: false,
            recordings: Recordings::open(&recorders, open, level.chunks).await,
            _recorders: recorders,
        };
        Ok((game, opened))
    }

    pub fn declared(&self) -> &Declared {
        self.translator.declared()
    }

    /// Everything about the tick last answered.
    pub fn context(&self) -> &TickContext {
        &self.context
    }

    /// What each bot perceived in that tick, as a recording keeps it.
    pub fn recorded_minds(&self) -> Vec<Mind> {
        self.translator.recorded_minds(&self.context)
    }

    /// Answer any tick that is waiting first. In lockstep a new body waits for its bake.
    pub fn declare(&mut self, declarations: pb::Declarations) -> Result<(), Invalid> {
        self.answer_queries();
        let before = Arc::clone(self.declared().rules());
        let changes = self.translator.declare(&declarations, &self.minds)?;
        if let Changes { rules: Some(rules), .. } = &changes
            && rules.walkers() != before.walkers()
        {
            self.bakes.start(&rules.walkers(), &mut self.sim.geometry);
            if rules.lockstep {
                // A body that fits nowhere gets no routes, as in a service.
                let _ = block_on(self.bakes.wait(drop));
            }
        }
        self.sim.change(changes);
        block_on(self.recordings.write(|| Event::Declared(declarations)));
        Ok(())
    }

    /// The match as it is now. Answer any tick that is waiting first.
    pub fn checkpoint(&mut self, counters: Counters) -> Vec<u8> {
        self.answer_queries();
        let (world, snapshots) = self.sim.save();
        self.translator.draft(world, snapshots, counters).pack()
    }

    /// Makes this the tick to answer. It takes over the events of one that was waiting.
    pub fn accept(&mut self, tick: pb::Tick) -> Result<(), Invalid> {
        if self.translator.accept(&tick, &mut self.context)? {
            self.waiting.push(tick);
        }
        Ok(())
    }

    /// Works on the game's own queries. If it is not called after an answer, the next message does.
    pub fn answer_queries(&mut self) {
        if mem::take(&mut self.owes_queries) {
            self.sim.answer_queries();
        }
    }

    /// `None` if no tick is waiting.
    pub fn answer(&mut self) -> Option<pb::Intents> {
        self.answer_with(Sim::step)
    }

    /// The same, with the caller's own way of stepping, such as [`Sim::step_in_slices`].
    pub fn answer_with(
        &mut self,
        step: impl FnOnce(&mut Sim, &mut TickContext),
    ) -> Option<pb::Intents> {
        if self.waiting.is_empty() {
            return None;
        }
        self.answer_queries();
        self.bakes.deliver(&mut self.sim.geometry);
        step(&mut self.sim, &mut self.context);
        self.owes_queries = true;
        self.bakes.start_rebakes(&mut self.sim.geometry);
        let mut intents = self.translator.answer(&self.context);
        let Self { recordings, waiting, translator, context, .. } = self;
        block_on(recordings.write(|| {
            let minds = translator.recorded_minds(context);
            Event::Answered(Answered {
                sightings: None,
                ticks: mem::take(waiting),
                intents: Some(intents.clone()),
                minds,
            })
        }));
        self.waiting.clear();
        if self.is_recorded && !self.recordings.is_running() {
            self.is_recorded = false;
            let text =
                "the recording has ended: its budget is spent, or the disk is full or too slow";
            intents.notices.push(notice(pb::NoticeKind::RecordingCut, text));
        }
        Some(intents)
    }
}
