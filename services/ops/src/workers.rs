//! The threads that matches run on: one actix arbiter for each core.
//!
//! A connection, its match and that match's actors share a thread, so a tick wakes no other.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed},
};

use std::time::Duration;

use actix::ArbiterHandle;
use futures::future::try_join_all;
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Response, Status};

use crate::{Admission, Replies, ReplyStream, meter::BUSY};

/// A stream leaves its connection's thread only if that is this much busier than the idlest, in
/// thousandths. Each stream counts for a little beyond what it is measured to take.
const IMBALANCE: usize = 200;
const EACH_STREAM: usize = 25;
/// Replies that may wait for a slow reader. Then its stream stalls, and no other does.
const UNREAD_REPLIES: usize = 2;

/// All the threads, as seen from one of them.
#[derive(Clone)]
pub struct Workers {
    all: Arc<[Worker]>,
    own: usize,
    admission: Admission,
}

struct Worker {
    arbiter: ArbiterHandle,
    streams: AtomicUsize,
    /// Thousandths of it that its matches take.
    busy: OnceLock<Arc<AtomicU32>>,
}

impl Workers {
    /// One view for each thread.
    pub(crate) fn views(
        arbiters: impl Iterator<Item = ArbiterHandle>,
        admission: Admission,
    ) -> impl Iterator<Item = Self> {
        let all: Arc<[_]> = arbiters
            .map(|arbiter| Worker { arbiter, streams: AtomicUsize::new(0), busy: OnceLock::new() })
            .collect();
        (0..all.len()).map(move |own| Self {
            all: Arc::clone(&all),
            own,
            admission: admission.clone(),
        })
    }

    pub fn admission(&self) -> &Admission {
        &self.admission
    }

    /// Runs a chore now and then, on one of the threads however many ask.
    pub fn every(&self, period: Duration, chore: impl Fn() + Send + 'static) {
        if self.own == 0 {
            self.arbiter().spawn(async move {
                loop {
                    tokio::time::sleep(period).await;
                    chore();
                }
            });
        }
    }

    pub(crate) fn arbiter(&self) -> &ArbiterHandle {
        &self.all[self.own].arbiter
    }

    /// Whether every thread gets round to a small job in time.
    pub(crate) async fn all_answer_within(&self, timeout: Duration) -> bool {
        let ask = |worker: &Worker| {
            let (answer, answered) = oneshot::channel();
            worker.arbiter.spawn_fn(move || answer.send(()).unwrap_or_default());
            answered
        };
        matches!(
            tokio::time::timeout(timeout, try_join_all(self.all.iter().map(ask))).await,
            Ok(Ok(_))
        )
    }

    /// Runs one stream's handler where it may start actors. An error ends the stream with that status.
    pub fn stream<T, F>(
        &self,
        handler: impl FnOnce(Replies<T>) -> F + Send + 'static,
    ) -> Response<ReplyStream<T>>
    where
        T: Send + 'static,
        F: Future<Output = Result<(), Status>> + 'static,
    {
        let load = |index: usize| {
            let Worker { streams, busy, .. } = &self.all[index];
            EACH_STREAM * streams.load(Relaxed)
                + busy.get().map_or(0, |busy| busy.load(Relaxed) as usize)
        };
        let idlest = (0..self.all.len()).min_by_key(|&index| load(index)).unwrap_or(self.own);
        let guard = LoadGuard::take(Self {
            own: if load(self.own) > load(idlest) + IMBALANCE { idlest } else { self.own },
            ..self.clone()
        });

        let (sender, receiver) = mpsc::channel(UNREAD_REPLIES);
        guard.0.arbiter().clone().spawn_fn(move || {
            guard.0.all[guard.0.own].busy.get_or_init(|| BUSY.with(Arc::clone));
            actix::spawn(async move {
                let timeout = guard.0.admission.capacity().idle;
                let outcome = handler(Replies { sender: sender.clone(), timeout }).await;
                drop(guard);
                if let Err(status) = outcome {
                    let _ = sender.send_timeout(Err(status), timeout).await;
                }
            });
        });
        Response::new(ReceiverStream::new(receiver))
    }
}

/// Counts one stream against a thread for as long as it lives.
struct LoadGuard(Workers);

impl LoadGuard {
    fn take(workers: Workers) -> Self {
        workers.all[workers.own].streams.fetch_add(1, Relaxed);
        Self(workers)
    }
}

impl Drop for LoadGuard {
    fn drop(&mut self) {
        self.0.all[self.0.own].streams.fetch_sub(1, Relaxed);
    }
}
