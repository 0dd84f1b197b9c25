//! The levels that this process holds, each read once and baked once for each body.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, LazyLock, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use hindbrain_metrics::METRICS;
use hindbrain_model::{Level, Walker, limits};
use hindbrain_spatial::{Baked, Scene};
use hindbrain_wire::{ChunkHash, LevelName, LevelSource, read_level};
use parking_lot::Mutex;
use thread_priority::{ThreadPriority, set_current_thread_priority};
use tonic::{Code, Status};

use crate::{Bakes, Budget, Cache, Share};

/// How many levels are kept when no match is using them, and how many spare navmeshes for each.
const IDLE_LEVELS: usize = 8;
const IDLE_MESHES: usize = 16;
static TRIANGLES: Budget = Budget::new("triangles", limits::ALL_TRIANGLES);
const PROGRESS_EVERY: Duration = Duration::from_secs(2);

/// Work that has been started, and whose result any number of matches can wait for.
pub(crate) type Job<T> = Shared<BoxFuture<'static, Result<Arc<T>, Status>>>;

pub(crate) type Claim = Arc<()>;
/// A level, and when it was last known to be in use.
type Held = (Job<Loaded>, Instant);
type Bake = (Walker, Job<Baked>, Weak<()>);

/// Clones share the same levels.
#[derive(Clone, Default)]
pub struct Library {
    cache: Cache,
    levels: Arc<Mutex<BTreeMap<ChunkHash, Held>>>,
}

pub(crate) struct Loaded {
    name: LevelName,
    pub level: Arc<Level>,
    pub scene: Arc<Scene>,
    cache: Cache,
    meshes: Mutex<Vec<Bake>>,
    _share: Share,
}

impl Library {
    pub fn new(cache: Cache) -> Self {
        Self { cache, levels: Arc::default() }
    }

    pub fn holds(&self, name: &LevelName) -> bool {
        self.levels.lock().contains_key(&name.digest())
    }

    /// Drops the levels that no match has used for this long.
    pub fn evict(&self, unused_for: Duration) {
        let mut levels = self.levels.lock();
        for (_, used) in levels.values_mut().filter(|(job, _)| !is_idle(job)) {
            *used = Instant::now();
        }
        levels.retain(|_, (job, used)| !is_idle(job) || used.elapsed() < unused_for);
        METRICS.levels.set(levels.len() as i64);
    }

    fn load(&self, source: &LevelSource) -> Result<Job<Loaded>, Status> {
        let (key, mut levels) = (source.name.digest(), self.levels.lock());
        if let Some((job, opened)) = levels.get_mut(&key) {
            *opened = Instant::now();
            return Ok(job.clone());
        }
        if source.chunks.is_empty() {
            return Err(Status::not_found("geometry does not have the level"));
        }
        let mut idle: Vec<_> = levels
            .iter()
            .filter(|(_, (job, _))| is_idle(job))
            .map(|(&key, &(_, opened))| (opened, key))
            .collect();
        idle.sort_unstable();
        for (_, key) in idle.into_iter().rev().skip(IDLE_LEVELS) {
            levels.remove(&key);
        }

        let (source, cache) = (source.clone(), self.cache.clone());
        let job = in_background(move || {
            let level = read_level(&source)?;
            Ok(Loaded {
                _share: TRIANGLES.take(
                    level.meshes.iter().map(|mesh| mesh.triangles.len()).sum::<usize>()
                        + level.navmesh.len(),
                )?,
                name: source.name,
                scene: Arc::new(Scene::new(&level)),
                level: Arc::new(level),
                cache,
                meshes: Mutex::default(),
            })
        });
        levels.insert(key, (job.clone(), Instant::now()));
        METRICS.levels.set(levels.len() as i64);
        Ok(job)
    }

    /// Returns once the level is ready for rays.
    pub async fn open(&self, level: &LevelSource) -> Result<Bakes, Status> {
        let mut loaded = self.load(level)?.await;
        for is_last_try in [false, true] {
            if loaded.as_ref().is_err_and(|status| status.code() == Code::ResourceExhausted) {
                // Levels that nobody is using make room, and the refusal is not remembered.
                self.evict(Duration::ZERO);
                if !is_last_try {
                    loaded = self.load(level)?.await;
                }
            }
        }
        Ok(Bakes::new(loaded?))
    }
}

impl Loaded {
    /// A bake that has not begun is abandoned once every claim on it has been dropped.
    pub fn mesh(self: &Arc<Self>, walker: Walker) -> (Job<Baked>, Claim) {
        let mut meshes = self.meshes.lock();
        meshes.retain(|(_, job, claim)| {
            claim.strong_count() > 0
                || job.clone().now_or_never().is_some_and(|result| result.is_ok())
        });
        if let Some((_, job, claim)) = meshes.iter().find(|(known, ..)| *known == walker) {
            return (job.clone(), claim.upgrade().unwrap_or_default());
        }
        if meshes.iter().filter(|(_, job, _)| is_idle(job)).count() > IDLE_MESHES {
            meshes.retain(|(_, job, _)| !is_idle(job));
        }
        let (loaded, claim) = (Arc::clone(self), Claim::default());
        let wanted = Arc::downgrade(&claim);
        let job = in_background(move || {
            if wanted.strong_count() > 0 {
                loaded.bake(walker)
            } else {
                Err(Status::cancelled("nobody wants it"))
            }
        });
        meshes.push((walker, job.clone(), Arc::downgrade(&claim)));
        (job, claim)
    }

    fn bake(&self, walker: Walker) -> Result<Baked, Status> {
        let (started, reports) = (Instant::now(), AtomicU64::new(0));
        let progress = |done: f32| {
            let due = started.elapsed().div_duration_f32(PROGRESS_EVERY) as u64;
            if reports.fetch_max(due, Relaxed) < due {
                tracing::info!(target: "hindbrain::progress", "baking: {:.0}%", 100.0 * done);
            }
        };
        let result = self.cache.bake(&self.name, &self.level, &self.scene, walker, &progress);
        let (baked, cached) =
            result.map_err(|error| Status::invalid_argument(format!("the level has {error}")))?;
        tracing::info!(polygons = baked.mesh.polygon_count(), links = baked.mesh.links().count(), cached, took = ?started.elapsed(), "navmesh ready");
        Ok(baked)
    }
}

/// Whether a job has finished, and nothing but the library holds its result.
fn is_idle<T>(job: &Job<T>) -> bool {
    // The copy that is taken to look at it is the second.
    job.clone()
        .now_or_never()
        .is_some_and(|result| !result.is_ok_and(|value| Arc::strong_count(&value) > 2))
}

/// Runs on threads that give way to the ones running ticks.
pub(crate) fn in_background<T: Send + Sync + 'static>(
    work: impl FnOnce() -> Result<T, Status> + Send + 'static,
) -> Job<T> {
    static BAKERS: LazyLock<Result<rayon::ThreadPool, rayon::ThreadPoolBuildError>> =
        LazyLock::new(|| {
            let pool = rayon::ThreadPoolBuilder::new()
                .thread_name(|index| format!("hindbrain-bake-{index}"));
            pool.start_handler(|_| drop(set_current_thread_priority(ThreadPriority::Min))).build()
        });
    let (done, result) = tokio::sync::oneshot::channel();
    if let Ok(bakers) = &*BAKERS {
        bakers.spawn_fifo(move || {
            if let Ok(result) = catch_unwind(AssertUnwindSafe(work)) {
                let _ = done.send(result.map(Arc::new));
            }
        });
    }
    result
        .map(|result| {
            result.unwrap_or_else(|_| {
                Err(Status::internal("baking the level failed; the service's log says why"))
            })
        })
        .boxed()
        .shared()
}
