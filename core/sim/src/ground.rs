//! The navmesh that one kind of body has in one match, as pieces come and go.

use std::{
    ops::Deref,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use hindbrain_model::{Level, Piece, Pieces};
use hindbrain_spatial::{Baked, Carved, NavMesh, Obstacles, Rebaked, Scene, rebake};

/// Baking again the tiles under some pieces. Any thread may [run](Self::run) it.
pub struct Rebake {
    level: Arc<Level>,
    scene: Arc<Scene>,
    base: Arc<Baked>,
    pieces: Vec<Piece>,
    /// `None` if there was nothing to bake, or baking failed or was stopped.
    result: OnceLock<Option<Rebaked>>,
    is_abandoned: AtomicBool,
}

/// A match's hold on its rebake, which stops when this is dropped.
struct Wanted(Arc<Rebake>);

impl Deref for Wanted {
    type Target = Rebake;

    fn deref(&self) -> &Rebake {
        &self.0
    }
}

impl Drop for Wanted {
    fn drop(&mut self) {
        self.is_abandoned.store(true, Relaxed);
    }
}

impl Rebake {
    /// Waits, if another thread has begun it.
    pub fn run(&self) {
        self.result.get_or_init(|| {
            let check = || {
                if self.is_abandoned.load(Relaxed) {
                    resume_unwind(Box::new(()));
                }
            };
            let work = || rebake(&self.level, &self.scene, &self.base, &self.pieces, &check);
            (!self.pieces.is_empty()).then(|| catch_unwind(AssertUnwindSafe(work)).ok())?
        });
    }

    pub fn is_done(&self) -> bool {
        self.result.get().is_some()
    }

    pub fn was_stopped(&self) -> bool {
        self.is_abandoned.load(Relaxed) && matches!(self.result.get(), Some(None))
    }

    fn is_for(&self, pieces: &[Piece]) -> bool {
        let key = |piece: &Piece| (piece.id, piece.digest);
        self.pieces.iter().map(key).eq(pieces.iter().map(key))
    }

    fn mesh(&self) -> &NavMesh {
        self.result.get().and_then(Option::as_ref).map_or(&self.base.mesh, |it| &it.mesh)
    }
}

pub(crate) struct Ground {
    level: Arc<Level>,
    scene: Arc<Scene>,
    base: Arc<Baked>,
    /// It is done.
    in_use: Option<Wanted>,
    next: Option<Wanted>,
    carved: Option<Carved>,
    /// The overlay has changed since `carved` was brought up to date.
    pub is_stale: bool,
}

impl Ground {
    pub fn new(level: Arc<Level>, scene: Arc<Scene>, base: Arc<Baked>) -> Self {
        Self { level, scene, base, in_use: None, next: None, carved: None, is_stale: true }
    }

    /// Takes up a rebake whose time has come, and begins the next that is needed. Gives that one.
    /// In `lockstep` it never goes on with one that is out of date.
    pub fn advance(&mut self, pieces: &Pieces, lockstep: bool) -> Option<Arc<Rebake>> {
        let is_early = |next: &Rebake| next.is_for(&pieces.baking) && !next.is_for(&pieces.ground);
        if let Some(next) = self.next.take_if(|next| next.is_done() && !is_early(next)) {
            self.in_use = Some(next);
            self.carved = None;
            self.is_stale = true;
        }
        let is_first = self.in_use.is_none();
        let wanted = match self.is_behind(pieces) {
            true if lockstep || is_first => &pieces.ground,
            _ => &pieces.baking,
        };
        // In real time a rebake is seen through, or a stream of changes would let none finish.
        let is_busy = self.next.as_ref().is_some_and(|next| !lockstep || next.is_for(wanted));
        if is_busy || self.in_use.as_ref().is_some_and(|it| it.is_for(wanted)) {
            return None;
        }
        let next = self.next.insert(Wanted(Arc::new(Rebake {
            level: Arc::clone(&self.level),
            scene: Arc::clone(&self.scene),
            base: Arc::clone(&self.base),
            pieces: wanted.clone(),
            result: OnceLock::new(),
            is_abandoned: AtomicBool::new(false),
        })));
        if wanted.is_empty() {
            next.run();
            return self.advance(pieces, lockstep);
        }
        Some(Arc::clone(&next.0))
    }

    pub fn is_behind(&self, pieces: &Pieces) -> bool {
        self.in_use.as_ref().is_none_or(|it| !it.is_for(&pieces.ground))
    }

    /// The rebake that it is behind for want of.
    pub fn awaited(&self, pieces: &Pieces) -> Option<&Arc<Rebake>> {
        self.next.as_ref().filter(|_| self.is_behind(pieces)).map(|next| &next.0)
    }

    /// `None` until the first rebake is done.
    pub fn mesh(&mut self, obstacles: &Obstacles) -> Option<&NavMesh> {
        let rebake = self.in_use.as_ref()?;
        if std::mem::take(&mut self.is_stale) {
            Carved::update(&mut self.carved, rebake.mesh(), &rebake.pieces, &self.scene, obstacles);
        }
        Some(self.carved.as_ref().map_or(rebake.mesh(), Carved::mesh))
    }
}
