//! The threads that read and bake levels.
//!
//! Each level has a pool of its own while there is work for it. So the system shares the cores
//! between levels, a small one never queues behind a large one, and no thread is left idle.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Weak},
    thread::{self, JoinHandle},
};

use futures::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};
use thread_priority::{ThreadPriority, set_current_thread_priority};
use tonic::Status;

/// Work that has been started, and whose result any number of matches can wait for.
pub(crate) type Job<T> = Shared<BoxFuture<'static, Result<Arc<T>, Status>>>;

type Handles = Arc<Mutex<Vec<JoinHandle<()>>>>;

/// All of a library's threads. Dropping it waits for them, so that the code can be unloaded.
#[derive(Default)]
pub(crate) struct Threads(Handles);

/// One level's.
pub(crate) struct Bakers {
    pool: Mutex<Weak<ThreadPool>>,
    threads: Handles,
}

impl Threads {
    pub fn bakers(&self) -> Bakers {
        Bakers { pool: Mutex::default(), threads: Arc::clone(&self.0) }
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        for thread in std::mem::take(&mut *self.0.lock()) {
            let _ = thread.join();
        }
    }
}

impl Bakers {
    /// Runs on threads that give way to the ones running ticks.
    pub fn run<T: Send + Sync + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Job<T> {
        let (done, result) = futures::channel::oneshot::channel();
        if let Some(pool) = self.pool() {
            let kept = Arc::clone(&pool);
            pool.spawn_fifo(move || {
                if let Ok(result) = catch_unwind(AssertUnwindSafe(work)) {
                    let _ = done.send(result.map(Arc::new));
                }
                drop(kept);
            });
        }
        let failed =
            |_| Err(Status::internal("baking the level failed; the service's log says why"));
        result.map(move |result| result.unwrap_or_else(failed)).boxed().shared()
    }

    fn pool(&self) -> Option<Arc<ThreadPool>> {
        let mut known = self.pool.lock();
        if let Some(pool) = known.upgrade() {
            return Some(pool);
        }
        let mut threads = self.threads.lock();
        threads.extract_if(.., |it| it.is_finished()).for_each(|it| drop(it.join()));
        let pool = ThreadPoolBuilder::new().spawn_handler(|worker| {
            threads.push(thread::Builder::new().name("hindbrain-bake".to_owned()).spawn(|| {
                let _ = set_current_thread_priority(ThreadPriority::Min);
                worker.run();
            })?);
            Ok(())
        });
        let pool =
            pool.build().inspect_err(|error| tracing::error!(%error, "cannot start to bake"));
        pool.ok().map(Arc::new).inspect(|pool| *known = Arc::downgrade(pool))
    }
}
