//! Answering one match's questions in this process.

use std::{cell::RefCell, sync::Arc};

use futures::FutureExt;
use hindbrain_model::{
    Flaw, Inquiry, KindId, Overlay, Questions, Route, SightAnswers, SightBatch, Walker,
};
use hindbrain_ops::{metrics::METRICS, stage, trace};
use hindbrain_spatial::{Baked, Closures, NavMesh, Obstacles, Planner, Search, SightMemory};
use tonic::Status;

use crate::{
    GeometrySession,
    library::{Claim, Job, Loaded},
};

/// The most that a match is told of for each body.
const MAX_FLAWS: usize = 32;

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

#[derive(Default)]
struct BodyMesh {
    kind: KindId,
    /// Until it is done, the body goes by the mesh that its kind had before, if any.
    baking: Option<(Job<Baked>, Claim)>,
    shared: Option<Arc<Baked>>,
    /// The shared mesh less this match's closures, if there are any and it has been worked out.
    carved: Option<NavMesh>,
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
            self.bodies.iter_mut().for_each(|body| body.carved = None);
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
        if let Some(result) = self.baking.as_ref().and_then(|(job, _)| job.clone().now_or_never()) {
            let baked =
                result.inspect_err(|fault| tracing::warn!(kind = self.kind, "{}", fault.message()));
            (self.baking, self.shared, self.carved) = (None, baked.ok(), None);
        }
        if let Some(shared) =
            self.shared.as_ref().filter(|_| self.carved.is_none() && !closures.is_empty())
        {
            // On a large level this takes long enough to delay other matches.
            let (shared, closures) = (Arc::clone(shared), closures.clone());
            let carved = tokio::task::spawn_blocking(move || shared.mesh.without(&closures)).await;
            self.carved =
                Some(carved.map_err(|_| Status::internal("closing off part of the level failed"))?);
        }
        Ok(())
    }

    fn mesh(&self) -> Option<&NavMesh> {
        self.carved.as_ref().or(self.shared.as_ref().map(|baked| &baked.mesh))
    }
}

impl GeometrySession for Session {
    async fn prepare(
        &mut self,
        walkers: &[(KindId, Walker)],
        wait: bool,
    ) -> Result<Vec<Flaw>, Status> {
        let mut before = std::mem::take(&mut self.bodies);
        for &(kind, walker) in walkers {
            let old = before.extract_if(.., |body| body.kind == kind).next().unwrap_or_default();
            self.bodies.push(BodyMesh { kind, baking: Some(self.level.mesh(walker)), ..old });
        }
        let (mut flaws, mut faults) = (Vec::new(), Vec::new());
        for (kind, (job, _)) in self
            .bodies
            .iter()
            .filter(|_| wait)
            .filter_map(|body| Some((body.kind, body.baking.as_ref()?)))
        {
            let found: Vec<_> = match job.clone().await {
                Ok(baked) => {
                    let adrift = self
                        .level
                        .level
                        .spawns
                        .iter()
                        .zip(&baked.spawns)
                        .filter(|(_, stands)| stands.is_none());
                    let adrift = adrift.map(|(&place, _)| Flaw {
                        text: "a spawn point is not on or over walkable ground".to_owned(),
                        place: Some(place),
                    });
                    baked.flaws.iter().cloned().chain(adrift).take(MAX_FLAWS).collect()
                }
                Err(fault) => {
                    vec![Flaw { text: faults.push_mut(fault).message().to_owned(), place: None }]
                }
            };
            flaws.extend(found.into_iter().map(|flaw| Flaw {
                text: format!("for bodies of kind {kind}, {}", flaw.text),
                ..flaw
            }));
        }
        // A kind that fits nowhere may never be a bot's. If none fits, the level is wrong.
        let none_fits = faults.len() == walkers.len();
        faults.into_iter().next().filter(|_| none_fits).map_or(Ok(flaws), Err)
    }

    async fn look(
        &mut self,
        overlay: &Arc<Overlay>,
        batch: &SightBatch,
        answers: &mut SightAnswers,
    ) -> Result<(), Status> {
        self.apply(overlay);
        let _span = stage!(
            "geometry.look",
            looks = trace::number(batch.looks.len()),
            lines = trace::number(batch.lines.len())
        )
        .entered();
        count(0, [batch.looks.len(), batch.lines.len()]);
        self.level.scene.look(&self.obstacles, &mut self.sight, batch, answers);
        Ok(())
    }

    async fn answer(
        &mut self,
        overlay: &Arc<Overlay>,
        inquiries: &mut [Inquiry],
    ) -> Result<(), Status> {
        let _span = stage!("geometry.answer", bots = trace::number(inquiries.len()));
        let total = |each: fn(&Questions) -> usize| {
            inquiries.iter().map(|inquiry| each(&inquiry.questions)).sum()
        };
        count(
            2,
            [
                total(|asked| asked.traces.len()),
                total(|asked| asked.surface_moves.len()),
                total(|asked| asked.routes.len()),
                total(|asked| asked.surveys.len()),
            ],
        );
        self.apply(overlay);
        for body in self
            .bodies
            .iter_mut()
            .filter(|body| inquiries.iter().any(|inquiry| inquiry.questions.body == body.kind))
        {
            body.update(&self.closures).await?;
        }
        let (scene, obstacles) = (&self.level.scene, &self.obstacles);
        inquiries.iter_mut().for_each(|inquiry| inquiry.answers.clear());
        scene.trace_all(obstacles, inquiries);
        SEARCH.with_borrow_mut(|search| {
            for Inquiry { questions, answers } in inquiries {
                let body = self.bodies.iter().find(|body| body.kind == questions.body);
                let Some(mesh) = body.and_then(BodyMesh::mesh) else {
                    // With no mesh coming, "no route" is the answer.
                    let is_final = body.is_none_or(|body| body.baking.is_none());
                    answers.routes.resize(
                        if is_final { questions.routes.len() } else { 0 },
                        Route::default(),
                    );
                    continue;
                };
                let mut planner = Planner { scene, obstacles, mesh, search };
                answers.surface_moves.extend(
                    questions
                        .surface_moves
                        .iter()
                        .map(|surface_move| planner.move_along_surface(surface_move)),
                );
                answers.routes.extend(questions.routes.iter().map(|query| planner.route(query)));
                answers
                    .surveys
                    .extend(questions.surveys.iter().map(|survey| planner.survey(survey)));
            }
        });
        Ok(())
    }
}
