//! The levels that this process holds, each read once and baked once for each body.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use futures::FutureExt;
use hindbrain_metrics::METRICS;
use hindbrain_model::{Level, Walker, limits};
use hindbrain_spatial::{Baked, Scene};
use hindbrain_wire::{ChunkHash, LevelName, LevelSource, read_level};
use parking_lot::Mutex;
use tokio::sync::watch;
use tonic::{Code, Status};

use crate::{
    Bakes, Budget, Cache, Share,
    bakers::{Bakers, Job, Threads},
    progress::{Claim, Progress},
};

/// How many levels are kept when no match is using them, and how many spare navmeshes for each.
const IDLE_LEVELS: usize = 8;
const IDLE_MESHES: usize = 16;
static TRIANGLES: Budget = Budget::new("triangles", limits::ALL_TRIANGLES);

/// A level, and when it was last known to be in use.
type Held = (Job<Loaded>, Instant);
type Bake = (Walker, Job<Baked>, watch::Sender<f32>);

/// Clones share the same levels.
#[derive(Clone, Default)]
pub struct Library {
    cache: Cache,
    levels: Arc<Mutex<BTreeMap<ChunkHash, Held>>>,
    threads: Arc<Threads>,
}

pub(crate) struct Loaded {
    name: LevelName,
    pub level: Arc<Level>,
    pub scene: Arc<Scene>,
    cache: Cache,
    meshes: Mutex<Vec<Bake>>,
    pub bakers: Bakers,
    _share: Share,
}

impl Library {
    pub fn new(cache: Cache) -> Self {
        Self { cache, ..Self::default() }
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
        let bakers = self.threads.bakers();
        let job = self.threads.bakers().run(move || {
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
                bakers,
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
        Ok(Bakes::new(loaded?, Arc::clone(&self.threads)))
    }
}

impl Loaded {
    /// A bake stops once every claim on it has been dropped.
    pub fn mesh(self: &Arc<Self>, walker: Walker) -> (Job<Baked>, Claim) {
        let mut meshes = self.meshes.lock();
        if let Some(index) = meshes.iter().position(|(known, ..)| *known == walker) {
            let (_, job, done) = &meshes[index];
            // Claimed first, since one that is ever without a claim may have stopped.
            let claim = done.subscribe();
            if done.receiver_count() > 1 || has_succeeded(job) {
                return (job.clone(), claim);
            }
            drop(meshes.swap_remove(index));
        }
        meshes.retain(|(_, job, done)| !done.is_closed() || has_succeeded(job));
        if meshes.iter().filter(|(_, job, _)| is_idle(job)).count() > IDLE_MESHES {
            meshes.retain(|(_, job, _)| !is_idle(job));
        }
        let (loaded, (done, claim)) = (Arc::clone(self), watch::channel(0.0));
        let progress = Progress::new(done.clone());
        let job = self.bakers.run(move || {
            let baked = progress.follow(|report| loaded.bake(walker, report));
            baked.unwrap_or_else(|| Err(Status::cancelled("nobody wants it")))
        });
        meshes.push((walker, job.clone(), done));
        (job, claim)
    }

    fn bake(&self, walker: Walker, progress: &(dyn Fn(f32) + Sync)) -> Result<Baked, Status> {
        let started = Instant::now();
        let result = self.cache.bake(&self.name, &self.level, &self.scene, walker, progress);
        let (baked, cached) =
            result.map_err(|error| Status::invalid_argument(format!("the level has {error}")))?;
        tracing::info!(polygons = baked.mesh.polygon_count(), links = baked.mesh.links().count(), cached, took = ?started.elapsed(), "navmesh ready");
        Ok(baked)
    }
}

fn has_succeeded<T>(job: &Job<T>) -> bool {
    job.clone().now_or_never().is_some_and(|result| result.is_ok())
}

/// Whether a job has finished, and nothing but the library holds its result.
fn is_idle<T>(job: &Job<T>) -> bool {
    // The copy that is taken to look at it is the second.
    job.clone()
        .now_or_never()
        .is_some_and(|result| !result.is_ok_and(|value| Arc::strong_count(&value) > 2))
}
