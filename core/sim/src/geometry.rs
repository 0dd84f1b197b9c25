//! The stages that answer spatial questions.

use std::sync::Arc;

use hindbrain_model::{Inquiry, KindId, Overlay, Route, SightAnswers, SightBatch, Slice};
use hindbrain_spatial::{Baked, Closures, NavMesh, Obstacles, Planner, Scene, Search, SightMemory};

/// A level as one match has it: the shared triangles and navmeshes, under its own overlay.
pub struct Geometry {
    scene: Arc<Scene>,
    bodies: Vec<BodyMesh>,
    overlay: Arc<Overlay>,
    obstacles: Obstacles,
    closures: Closures,
    sight: SightMemory,
}

#[derive(Default)]
struct BodyMesh {
    kind: KindId,
    /// Until it comes, the body goes by the mesh that its kind had before, if any.
    is_awaited: bool,
    shared: Option<Arc<Baked>>,
    /// The shared mesh less this match's closures, if there are any and it has been worked out.
    carved: Option<NavMesh>,
}

/// Cutting a match's closures out of a navmesh. On a large level that is slow enough for a service
/// to do it on another thread.
pub struct Carving {
    kind: KindId,
    shared: Arc<Baked>,
    closures: Closures,
}

impl Carving {
    pub fn run(self) -> (KindId, NavMesh) {
        (self.kind, self.shared.mesh.without(&self.closures))
    }
}

impl Geometry {
    pub fn new(scene: Arc<Scene>) -> Self {
        let overlay = Arc::<Overlay>::default();
        Self {
            obstacles: Obstacles::new(&scene, &overlay),
            closures: Closures::new(&scene, &overlay),
            scene,
            bodies: Vec::new(),
            overlay,
            sight: SightMemory::default(),
        }
    }

    /// Says which kinds of body there are. Questions that need a navmesh go unanswered until it is
    /// [supplied](Self::supply).
    pub fn expect(&mut self, kinds: impl Iterator<Item = KindId>) {
        let mut before = std::mem::take(&mut self.bodies);
        for kind in kinds {
            let old = before.extract_if(.., |body| body.kind == kind).next().unwrap_or_default();
            self.bodies.push(BodyMesh { kind, is_awaited: true, ..old });
        }
    }

    /// `None` for a body that fits nowhere.
    pub fn supply(&mut self, kind: KindId, baked: Option<Arc<Baked>>) {
        if let Some(body) = self.body_mut(kind) {
            *body = BodyMesh { kind, is_awaited: false, shared: baked, carved: None };
        }
    }

    fn body_mut(&mut self, kind: KindId) -> Option<&mut BodyMesh> {
        self.bodies.iter_mut().find(|body| body.kind == kind)
    }

    /// Call it before each tick's questions.
    pub fn set_overlay(&mut self, overlay: &Arc<Overlay>) {
        if Arc::ptr_eq(&self.overlay, overlay) {
            return;
        }
        self.overlay = Arc::clone(overlay);
        self.obstacles = Obstacles::new(&self.scene, overlay);
        let closures = Closures::new(&self.scene, overlay);
        if closures != self.closures {
            self.closures = closures;
            self.bodies.iter_mut().for_each(|body| body.carved = None);
        }
    }

    /// Answers sight lines.
    pub fn look(&mut self, batch: &SightBatch, answers: &mut SightAnswers, slice: Slice) {
        self.scene.look(&self.obstacles, &mut self.sight, batch, answers, slice);
    }

    /// Work that [`answer`](Self::answer) would otherwise have to do first.
    pub fn carving_due(&self, inquiries: &[Inquiry]) -> Option<Carving> {
        let is_asked =
            |kind| inquiries.iter().any(|it| it.questions.body == kind && !it.questions.is_empty());
        let stale =
            self.bodies.iter().filter(|body| body.carved.is_none() && !self.closures.is_empty());
        stale.filter(|body| is_asked(body.kind)).find_map(|body| {
            Some(Carving {
                kind: body.kind,
                shared: body.shared.clone()?,
                closures: self.closures.clone(),
            })
        })
    }

    pub fn install(&mut self, (kind, carved): (KindId, NavMesh)) {
        if let Some(body) = self.body_mut(kind) {
            body.carved = Some(carved);
        }
    }

    /// Answers queries. `search` is only working memory.
    pub fn answer(&mut self, search: &mut Search, inquiries: &mut [Inquiry], slice: Slice) {
        let asking = slice.of(inquiries.len());
        let inquiries = &mut inquiries[asking];
        while let Some(carving) = self.carving_due(inquiries) {
            self.install(carving.run());
        }
        let (scene, obstacles) = (&*self.scene, &self.obstacles);
        inquiries.iter_mut().for_each(|inquiry| inquiry.answers.clear());
        scene.trace_all(obstacles, inquiries);
        for Inquiry { questions, answers } in inquiries {
            let body = self.bodies.iter().find(|body| body.kind == questions.body);
            let mesh = body.and_then(|body| {
                body.carved.as_ref().or(body.shared.as_ref().map(|baked| &baked.mesh))
            });
            let Some(mesh) = mesh else {
                // With no mesh coming, "no route" is the answer.
                if body.is_none_or(|body| !body.is_awaited) {
                    answers.routes.resize(questions.routes.len(), Route::default());
                }
                continue;
            };
            let mut planner = Planner { scene, obstacles, mesh, search };
            answers.surface_moves.extend(
                questions.surface_moves.iter().map(|query| planner.move_along_surface(query)),
            );
            answers.routes.extend(questions.routes.iter().map(|query| planner.route(query)));
            answers.surveys.extend(questions.surveys.iter().map(|query| planner.survey(query)));
        }
    }
}
