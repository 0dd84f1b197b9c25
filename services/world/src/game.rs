//! The path of one tick through the three services.

use std::{
    cell::Cell,
    mem,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use hindbrain_brain::BrainSession;
use hindbrain_geometry::GeometrySession;
use hindbrain_model::{Flaw, Overlay};
use hindbrain_ops::{interleave, metrics::METRICS};
use hindbrain_proto::v1 as pb;
use hindbrain_sim::{TickContext, WorldState};
use hindbrain_wire::{Invalid, Resumed, Translator, checkpoint::Counters, notice};
use tonic::Status;

use crate::HandoverKey;

const QUERIES_SHARE: f32 = 0.25;
/// Packing more than this would keep the thread's other matches waiting.
const LARGE_CHECKPOINT_BYTES: usize = 512 << 10;

pub(crate) struct Game<G, B> {
    pub translator: Translator,
    world: WorldState,
    geometry: G,
    has_geometry: bool,
    brain: B,
}

impl<G: GeometrySession, B: BrainSession> Game<G, B> {
    /// Returns once every body's navmesh is baked, with what baking found wrong.
    pub async fn open(
        mut geometry: G,
        mut brain: B,
        translator: Translator,
        Resumed { world, everything, snapshots }: Resumed,
        baked: &Cell<f32>,
    ) -> Result<(Self, Vec<Flaw>), Status> {
        let flaws = geometry.prepare(&translator.declared().rules().walkers(), true, baked).await?;
        brain.change(everything).await?;
        brain.restore(snapshots).await;
        Ok((Self { translator, world, geometry, has_geometry: true, brain }, flaws))
    }

    pub fn is_settled(&self) -> bool {
        self.world.is_settled()
    }

    /// The match as it is between two ticks.
    pub async fn checkpoint(
        &mut self,
        key: &HandoverKey,
        counters: Counters,
    ) -> Result<Bytes, Status> {
        let draft = self.translator.draft(&self.world, self.brain.save().await?, counters);
        if draft.bytes() < LARGE_CHECKPOINT_BYTES {
            return Ok(key.seal(draft.pack()));
        }
        let key = key.clone();
        let packed = tokio::task::spawn_blocking(move || key.seal(draft.pack())).await;
        packed.map_err(|_| Status::internal("packing a checkpoint failed"))
    }

    pub fn minds(&self) -> &[String] {
        self.brain.minds()
    }

    /// The inner error is the game's fault, and changes nothing.
    pub async fn declare(
        &mut self,
        declarations: &pb::Declarations,
    ) -> Result<Result<(), Invalid>, Status> {
        let before = Arc::clone(self.translator.declared().rules());
        let changes = match self.translator.declare(declarations, self.brain.minds()) {
            Ok(changes) => changes,
            Err(invalid) => return Ok(Err(invalid)),
        };
        if let Some(rules) = changes.rules.as_ref().filter(|it| it.walkers() != before.walkers()) {
            // For the game's own queries. A failure shows in the next tick.
            let _ = self.geometry.prepare(&rules.walkers(), rules.lockstep, &Cell::default()).await;
        }
        self.world.change(&changes);
        if changes.concerns_minds() {
            self.brain.change(changes).await?;
        }
        Ok(Ok(()))
    }

    /// Works on the game's own queries, as far as the last tick's budget goes. In real time it also
    /// stops after a share of the tick, so that the next is not late.
    pub async fn answer_queries(&mut self, overlay: &Arc<Overlay>) {
        let (rules, started) = (self.translator.declared().rules(), Instant::now());
        while let mut batch = self.world.queries().next_batch()
            && !batch.is_empty()
        {
            // The intents go out first, and the thread's other matches have their turns.
            tokio::task::yield_now().await;
            let _ = self.geometry.answer(overlay, &mut batch).await;
            self.world.queries().accept(&batch);
            if !rules.lockstep && started.elapsed().as_secs_f32() * rules.tick_hz > QUERIES_SHARE {
                break;
            }
        }
    }

    /// Answers the tick that was accepted into `context`. Also gives the time spent in the senses,
    /// in geometry's sight lines, and in brain.
    pub async fn answer(
        &mut self,
        context: &mut TickContext,
    ) -> Result<(pb::Intents, [Duration; 3]), Status> {
        let Self { translator, world, geometry, has_geometry, brain } = self;
        let rules = translator.declared().rules();
        let started = Instant::now();
        world.begin(rules, context);
        interleave(context.bots(), |slice| world.plan_sight(rules, context, slice)).await;

        let planned = Instant::now();
        let looked =
            geometry.look(&context.tick.overlay, &context.plan.batch, &mut context.sight).await;
        context.is_blind = looked.is_err();

        let seen = Instant::now();
        interleave(context.bots(), |slice| world.perceive(rules, context, slice)).await;

        let perceived = Instant::now();
        brain.think(&mut context.batch).await?;
        let stages =
            [(planned - started) + (perceived - seen), seen - planned, perceived.elapsed()];

        world.finish(rules, context);
        let TickContext { tick, check_inquiries: inquiries, .. } = context;
        if !inquiries.is_empty() && geometry.answer(&tick.overlay, inquiries).await.is_err() {
            inquiries.clear();
        }
        world.check(rules, context);

        let mut intents = translator.answer(context);
        let had_geometry = mem::replace(has_geometry, looked.is_ok());
        if let Err(status) = looked {
            METRICS.blind_ticks.inc();
            if had_geometry {
                tracing::warn!(
                    cause = status.message(),
                    "geometry is not answering; bots cannot see"
                );
                let text = "geometry is not answering, so bots cannot see or fire until it is back";
                intents.notices.push(notice(pb::NoticeKind::GeometryLost, text));
            }
        }
        if context.batch.was_rewound {
            let text = "a brain was lost, so the bots have forgotten about the last second";
            intents.notices.push(notice(pb::NoticeKind::BrainLost, text));
        }
        Ok((intents, stages))
    }
}
