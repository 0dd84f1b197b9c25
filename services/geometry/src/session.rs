//! Answering one match's questions in this process.

use std::{cell::RefCell, sync::Arc};

use futures::FutureExt;
use hindbrain_model::{Inquiry, KindId, Overlay, Questions, SightAnswers, SightBatch, Walker};
use hindbrain_ops::{metrics::METRICS, stage};
use hindbrain_spatial::{Closures, NavMesh, Obstacles, Planner, Search, SightMemory};
use tonic::Status;

use crate::{
    GeometrySession,
    library::{Job, Loaded},
};

thread_local! {
    static SEARCH: RefCell<Search> = RefCell::default();
}

pub struct Session {
    level: Arc<Loaded>,
    bodies: Vec<BodyMesh>,
    overlay: Arc<Overlay>,
    obstacles: Obstacles,
    closures: Closures,
    sight: SightMemory,
}

struct BodyMesh {
    kind: KindId,
    job: Job<NavMesh>,
    shared: Option<Arc<NavMesh>>,
    /// The shared mesh less this match's closures, once that has been worked out.
    current: Option<Arc<NavMesh>>,
}

impl Session {
    pub(crate) fn new(level: Arc<Loaded>) -> Self {
        let overlay = Arc::<Overlay>::default();
        let (obstacles, closures) =
            (Obstacles::new(&level.scene, &overlay), Closures::new(&level.scene, &overlay));
        Self {
            level,
            bodies: Vec::new(),
            overlay,
            obstacles,
            closures,
            sight: SightMemory::default(),
        }
    }

    fn apply(&mut self, overlay: &Arc<Overlay>) {
        if Arc::ptr_eq(&self.overlay, overlay) {
            return;
        }
        self.overlay = Arc::clone(overlay);
        self.obstacles = Obstacles::new(&self.level.scene, overlay);
        let closures = Closures::new(&self.level.scene, overlay);
        if closures != self.closures {
            self.closures = closures;
            self.bodies.iter_mut().for_each(|body| body.current = None);
        }
    }
}

/// Adds to the query counters, from this one on.
fn count<const KINDS: usize>(first: usize, queries: [usize; KINDS]) {
    for (counter, queries) in
        METRICS.queries[first..].iter().zip(queries).filter(|&(_, queries)| queries > 0)
    {
        counter.inc_by(queries as u64);
    }
}

impl BodyMesh {
    async fn update(&mut self, closures: &Closures) -> Result<(), Status> {
        if self.shared.is_none() {
            self.shared = self.job.clone().now_or_never().and_then(Result::ok);
        }
        self.current = match self.shared.clone() {
            Some(shared) if !closures.is_empty() => {
                // On a large level this takes long enough to delay other matches.
                let closures = closures.clone();
                let carved = tokio::task::spawn_blocking(move || shared.without(&closures)).await;
                Some(Arc::new(
                    carved.map_err(|_| Status::internal("closing off part of the level failed"))?,
                ))
            }
            shared => shared,
        };
        Ok(())
    }
}

impl GeometrySession for Session {
    async fn prepare(&mut self, walkers: &[(KindId, Walker)], wait: bool) -> Result<(), Status> {
        let start = |&(kind, walker): &_| BodyMesh {
            kind,
            job: self.level.mesh(walker),
            shared: None,
            current: None,
        };
        self.bodies = walkers.iter().map(start).collect();
        if !wait {
            return Ok(());
        }
        let mut first_fault = None;
        for body in &mut self.bodies {
            match body.job.clone().await {
                Ok(mesh) => body.shared = Some(mesh),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        // A kind that fits nowhere may never be a bot's. If none fits, the level is wrong.
        first_fault
            .filter(|_| self.bodies.iter().all(|body| body.shared.is_none()))
            .map_or(Ok(()), Err)
    }

    async fn look(
        &mut self,
        overlay: &Arc<Overlay>,
        batch: &SightBatch,
        answers: &mut SightAnswers,
    ) -> Result<(), Status> {
        self.apply(overlay);
        let _span =
            stage!("geometry.look", looks = batch.looks.len(), lines = batch.lines.len()).entered();
        count(0, [batch.looks.len(), batch.lines.len()]);
        self.level.scene.look(&self.obstacles, &mut self.sight, batch, answers);
        Ok(())
    }

    async fn answer(
        &mut self,
        overlay: &Arc<Overlay>,
        inquiries: &mut [Inquiry],
    ) -> Result<(), Status> {
        let _span = stage!("geometry.answer", bots = inquiries.len());
        let total = |each: fn(&Questions) -> usize| {
            inquiries.iter().map(|inquiry| each(&inquiry.questions)).sum()
        };
        count(
            2,
            [
                total(|asked| asked.traces.len()),
                total(|asked| asked.strides.len()),
                total(|asked| asked.routes.len()),
                total(|asked| asked.surveys.len()),
            ],
        );
        self.apply(overlay);
        for body in &mut self.bodies {
            if body.current.is_none()
                && inquiries.iter().any(|inquiry| inquiry.questions.body == body.kind)
            {
                body.update(&self.closures).await?;
            }
        }
        let (scene, obstacles) = (&self.level.scene, &self.obstacles);
        SEARCH.with_borrow_mut(|search| {
            for Inquiry { questions, answers } in inquiries {
                answers.clear();
                answers
                    .traces
                    .extend(questions.traces.iter().map(|trace| scene.trace(obstacles, trace)));
                let body = self.bodies.iter().find(|body| body.kind == questions.body);
                let Some(mesh) = body.and_then(|body| body.current.as_deref()) else { continue };
                let mut planner = Planner { scene, obstacles, mesh, search };
                answers
                    .strides
                    .extend(questions.strides.iter().map(|stride| planner.stride(stride)));
                answers.routes.extend(questions.routes.iter().map(|query| planner.route(query)));
                answers
                    .surveys
                    .extend(questions.surveys.iter().map(|survey| planner.survey(survey)));
            }
        });
        Ok(())
    }
}
