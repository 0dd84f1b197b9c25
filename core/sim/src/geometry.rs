//! The stages that answer spatial questions.

use std::sync::Arc;

use hindbrain_model::{Inquiry, KindId, Level, Overlay, Route, SightAnswers, SightBatch, Slice};
use hindbrain_spatial::{Baked, Obstacles, Planner, Scene, Search, SightMemory};

use crate::ground::{Ground, Rebake};

/// A level as one match has it: the shared triangles and navmeshes, under its own overlay.
pub struct Geometry {
    level: Arc<Level>,
    scene: Arc<Scene>,
    /// Questions wait for the ground that is due, so that no answer depends on the time that it takes.
    lockstep: bool,
    bodies: Vec<BodyMesh>,
    obstacles: Obstacles,
    sight: SightMemory,
    unclaimed: Vec<Arc<Rebake>>,
}

#[derive(Default)]
struct BodyMesh {
    kind: KindId,
    /// Until it comes, the body goes by the mesh that its kind had before, if any.
    is_awaited: bool,
    ground: Option<Ground>,
}

impl Geometry {
    pub fn new(level: Arc<Level>, scene: Arc<Scene>, lockstep: bool) -> Self {
        Self {
            obstacles: Obstacles::new(&scene, &Arc::default()),
            level,
            scene,
            lockstep,
            bodies: Vec::new(),
            sight: SightMemory::default(),
            unclaimed: Vec::new(),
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
        if let Some(body) = self.bodies.iter_mut().find(|body| body.kind == kind) {
            let ground =
                |baked| Ground::new(Arc::clone(&self.level), Arc::clone(&self.scene), baked);
            *body = BodyMesh { kind, is_awaited: false, ground: baked.map(ground) };
        }
    }

    /// Call it before each tick's questions.
    pub fn set_overlay(&mut self, overlay: &Arc<Overlay>) {
        if !Arc::ptr_eq(self.obstacles.overlay(), overlay) {
            self.obstacles.update(&self.scene, overlay);
            let grounds = self.bodies.iter_mut().filter_map(|body| body.ground.as_mut());
            grounds.for_each(|ground| ground.is_stale = true);
        }
    }

    /// Answers sight lines.
    pub fn look(&mut self, batch: &SightBatch, answers: &mut SightAnswers, slice: Slice) {
        self.scene.look(&self.obstacles, &mut self.sight, batch, answers, slice);
    }

    /// Brings the ground of the bodies that are asking up to date, as far as it has been baked. In
    /// lockstep, gives a rebake that [`answer`](Self::answer) would have to run first.
    pub fn advance(&mut self, inquiries: &[Inquiry]) -> Option<Arc<Rebake>> {
        let (pieces, mut awaited) = (&self.obstacles.overlay().pieces, None);
        for BodyMesh { kind, ground, .. } in &mut self.bodies {
            let asks = |it: &Inquiry| it.questions.body == *kind && !it.questions.is_empty();
            if let Some(ground) = ground.as_mut().filter(|_| inquiries.iter().any(asks)) {
                self.unclaimed.extend(ground.advance(pieces, self.lockstep));
                awaited = awaited.or(ground.awaited(pieces).filter(|_| self.lockstep).cloned());
            }
        }
        awaited
    }

    /// The rebakes that have yet to be begun, for the caller to run on other threads.
    pub fn take_rebakes(&mut self) -> impl Iterator<Item = Arc<Rebake>> {
        self.unclaimed.drain(..).filter(|rebake| !rebake.is_done())
    }

    /// Answers queries. `search` is only working memory.
    pub fn answer(&mut self, search: &mut Search, inquiries: &mut [Inquiry], slice: Slice) {
        let asking = slice.of(inquiries.len());
        let inquiries = &mut inquiries[asking];
        while let Some(rebake) = self.advance(inquiries) {
            rebake.run();
        }
        let (scene, obstacles) = (&*self.scene, &self.obstacles);
        inquiries.iter_mut().for_each(|inquiry| inquiry.answers.clear());
        scene.trace_all(obstacles, inquiries);
        for Inquiry { questions, answers } in inquiries {
            let (asked, found) = (&questions.tactical, &mut answers.tactical);
            found
                .sightlines
                .extend(asked.sightlines.iter().map(|it| scene.sightlines(obstacles, it)));
            found.throws.extend(asked.throws.iter().map(|it| scene.throw(obstacles, it)));
            let body = self.bodies.iter_mut().find(|body| body.kind == questions.body);
            let is_awaited = body.as_ref().is_some_and(|body| body.is_awaited);
            let Some(ground) = body.and_then(|body| body.ground.as_mut()) else {
                // With no mesh coming, "no route" is the answer.
                if !is_awaited {
                    answers.routes.resize(questions.routes.len(), Route::default());
                    found.ground.resize(asked.ground.len(), Route::default());
                }
                continue;
            };
            let is_provisional = questions.routes.len() + asked.ground.len() > 0
                && ground.is_behind(&obstacles.overlay().pieces);
            let Some(mesh) = ground.mesh(obstacles) else { continue };
            let mut planner = Planner { scene, obstacles, mesh, search, team: questions.team };
            answers.surface_moves.extend(
                questions.surface_moves.iter().map(|query| planner.move_along_surface(query)),
            );
            answers.routes.extend(
                questions
                    .routes
                    .iter()
                    .map(|query| Route { is_provisional, ..planner.route(query) }),
            );
            answers.surveys.extend(questions.surveys.iter().map(|query| planner.survey(query)));
            found.positions.extend(asked.positions.iter().map(|it| planner.position(it)));
            if asked.wants_candidates
                && let Some((query, best)) = asked.positions.last().zip(found.positions.last())
            {
                found.candidates = planner.candidates(query, best.map(|it| it.at));
            }
            found.spreads.extend(asked.spreads.iter().map(|it| planner.hideouts(it)));
            found.ways_in.extend(asked.ways_in.iter().map(|it| planner.ways_in(it)));
            found.ground.extend(
                asked.ground.iter().map(|it| Route { is_provisional, ..planner.ground(it) }),
            );
        }
    }
}
