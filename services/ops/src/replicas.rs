//! Finding another service's replicas, watching them, and choosing one for a match.

use std::{
    io,
    net::{SocketAddr, ToSocketAddrs},
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use hindbrain_proto::cluster::v1::{
    WatchRequest, WatchResponse, replica_service_client::ReplicaServiceClient,
};
use tokio::{runtime, time::timeout};
use tonic::{Code, Status};

use crate::{
    Arrival, Booking, Credentials, Peer, call::cause_of, lock, metrics::PeerMetrics,
    report::HEARTBEAT,
};

const LOOK_UP_EVERY: Duration = Duration::from_secs(2);
/// A replica that misses this many heartbeats gets no new matches.
const MISSED_HEARTBEATS: u32 = 6;

/// Every replica of one service. Clones share them, and the watching ends with the last.
#[derive(Clone)]
pub struct Replicas(Arc<Pool>);

struct Pool {
    service: &'static str,
    credentials: Credentials,
    metrics: &'static PeerMetrics,
    /// Each `host:port`, and what it last resolved to.
    found: Mutex<Vec<(String, Vec<Arc<Replica>>)>>,
    /// Apart from the threads that run ticks. It is only absent while being dropped.
    watchers: Option<runtime::Runtime>,
}

pub struct Replica {
    pub peer: Peer,
    /// Its last report, and what has been placed on it since.
    report: Mutex<WatchResponse>,
    is_usable: AtomicBool,
}

impl Replicas {
    /// Each name is `host:port`, and stands for every address that it resolves to.
    pub fn find(
        service: &'static str,
        names: &[String],
        credentials: Credentials,
        metrics: &'static PeerMetrics,
    ) -> io::Result<Self> {
        Self::find_with(service, names, credentials, metrics, |name| {
            Ok(name.to_socket_addrs()?.collect())
        })
    }

    /// The same, with another way of resolving names.
    pub fn find_with(
        service: &'static str,
        names: &[String],
        credentials: Credentials,
        metrics: &'static PeerMetrics,
        resolve: impl Fn(&str) -> io::Result<Vec<SocketAddr>> + Send + 'static,
    ) -> io::Result<Self> {
        let watchers = runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("hindbrain-watch")
            .enable_all()
            .build()?;
        let found = Mutex::new(names.iter().map(|name| (name.clone(), Vec::new())).collect());
        let pool =
            Arc::new(Pool { service, credentials, metrics, found, watchers: Some(watchers) });
        pool.look_up(&resolve);
        let kept = Arc::downgrade(&pool);
        thread::Builder::new().name("hindbrain-dns".to_owned()).spawn(move || {
            thread::sleep(LOOK_UP_EVERY);
            while kept.upgrade().map(|pool| pool.look_up(&resolve)).is_some() {
                thread::sleep(LOOK_UP_EVERY);
            }
        })?;
        Ok(Self(pool))
    }

    pub fn metrics(&self) -> &'static PeerMetrics {
        self.0.metrics
    }

    /// Whether there is a replica besides this one that would take a match.
    pub fn has_other_than(&self, replica: &Replica) -> bool {
        self.0
            .all()
            .iter()
            .any(|other| other.is_usable() && other.peer.address != replica.peer.address)
    }

    /// Tries the replicas, emptiest first, until one takes the match.
    ///
    /// A match that is `leaving` a replica that still serves it tries only others that look well.
    /// Any other tries them all, since what is known of them may be out of date.
    pub async fn place<T>(
        &self,
        booking: Booking,
        leaving: Option<&Replica>,
        mut open: impl AsyncFnMut(&Peer) -> Result<T, Status>,
    ) -> Result<(T, Arc<Replica>), Status> {
        let mut left = self.0.all();
        left.retain(|replica| {
            leaving
                .is_none_or(|old| replica.is_usable() && old.peer.address != replica.peer.address)
        });
        let mut first_refusal = None;
        while let Some(best) = (0..left.len()).min_by_key(|&index| left[index].rank()) {
            let replica = left.swap_remove(best);
            replica.book(booking);
            match open(&replica.peer).await {
                Ok(opened) => return Ok((opened, replica)),
                // Every replica would say the same.
                Err(status) if status.code() == Code::InvalidArgument => return Err(status),
                Err(status) if status.code() == Code::ResourceExhausted => {
                    let cause = format!(
                        "{} at {}: {}",
                        self.0.service,
                        replica.peer.address,
                        status.message()
                    );
                    first_refusal.get_or_insert(Status::resource_exhausted(cause));
                }
                Err(status) => {
                    first_refusal = first_refusal.or(Some(Status::unavailable(status.message())))
                }
            }
        }
        Err(first_refusal.unwrap_or_else(|| {
            let names: Vec<_> = lock(&self.0.found).iter().map(|(name, _)| name.clone()).collect();
            Status::unavailable(format!("cannot find {} at {}", self.0.service, names.join(" or ")))
        }))
    }
}

impl Pool {
    fn all(&self) -> Vec<Arc<Replica>> {
        lock(&self.found).iter().flat_map(|(_, replicas)| replicas).cloned().collect()
    }

    /// A name that fails to resolve keeps the replicas that it had.
    fn look_up(&self, resolve: &impl Fn(&str) -> io::Result<Vec<SocketAddr>>) {
        let before = lock(&self.found).clone();
        for (index, (name, old)) in before.into_iter().enumerate() {
            let Ok(mut addresses) = resolve(&name) else { continue };
            addresses.sort_unstable();
            addresses.dedup();
            let replica = |address| {
                let known = old.iter().find(|replica| replica.peer.address == address);
                known.cloned().unwrap_or_else(|| self.start_watching(&name, address))
            };
            let replicas = addresses.into_iter().map(replica).collect();
            lock(&self.found)[index].1 = replicas;
        }
        self.metrics
            .replicas
            .set(self.all().iter().filter(|replica| replica.is_usable()).count() as i64);
    }

    fn start_watching(&self, name: &str, address: SocketAddr) -> Arc<Replica> {
        let host = name
            .rsplit_once(':')
            .map_or(name, |(host, _)| host)
            .trim_matches(['[', ']'])
            .to_owned();
        let peer =
            Peer { service: self.service, address, host, credentials: self.credentials.clone() };
        let replica = Arc::new(Replica {
            peer: peer.clone(),
            report: Mutex::default(),
            is_usable: AtomicBool::new(false),
        });
        if let Some(watchers) = &self.watchers {
            watchers.spawn(watch(peer, Arc::downgrade(&replica)));
        }
        replica
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if let Some(watchers) = self.watchers.take() {
            watchers.shutdown_background();
        }
    }
}

impl Replica {
    /// Whether it is answering, and not draining.
    pub fn is_usable(&self) -> bool {
        self.is_usable.load(Relaxed)
    }

    /// Puts it last until its next heartbeat.
    pub fn suspect(&self) {
        self.is_usable.store(false, Relaxed);
    }

    /// The lowest is the best.
    fn rank(&self) -> (bool, u64, u32) {
        let report = *lock(&self.report);
        let parts_per_million =
            |taken: u32, most: u32| u64::from(taken) * 1_000_000 / u64::from(most.max(1));
        let fullness = parts_per_million(report.matches, report.max_matches)
            .max(parts_per_million(report.bots, report.max_bots));
        // The measure lags, so matches that have only just been placed are added to it.
        let fullness = fullness + (report.measured * 1e6) as u64;
        (!self.is_usable(), fullness, report.matches)
    }

    /// So that matches that arrive between two reports do not all choose the same replica.
    fn book(&self, booking: Booking) {
        if booking.arrival != Arrival::Standby {
            let mut report = lock(&self.report);
            (report.matches, report.bots) =
                (report.matches.saturating_add(1), report.bots.saturating_add(booking.weight()));
        }
    }
}

/// Goes on for as long as the pool or any match holds the replica.
async fn watch(peer: Peer, replica: Weak<Replica>) {
    let mut reported = None;
    loop {
        let Err(status) = listen(&peer, &replica, &mut reported).await else { return };
        let Some(replica) = replica.upgrade() else { return };
        replica.suspect();
        let cause = cause_of(&status);
        if reported.replace(false) != Some(false) && !lock(&replica.report).draining {
            tracing::warn!(service = peer.service, address = %peer.address, cause, "a replica is not answering");
        }
        drop(replica);
        tokio::time::sleep(HEARTBEAT).await;
    }
}

/// `reported` is whether the log last said that the replica was up.
async fn listen(
    peer: &Peer,
    replica: &Weak<Replica>,
    reported: &mut Option<bool>,
) -> Result<(), Status> {
    let (limit, silent) =
        (HEARTBEAT * MISSED_HEARTBEATS, |_| Status::unavailable("it has gone silent"));
    let mut client = ReplicaServiceClient::new(peer.connect().await?);
    let mut reports = timeout(limit, client.watch(peer.request(WatchRequest {})))
        .await
        .map_err(silent)??
        .into_inner();
    while let Some(report) = timeout(limit, reports.message()).await.map_err(silent)?? {
        let Some(replica) = replica.upgrade() else { return Ok(()) };
        *lock(&replica.report) = report;
        replica.is_usable.store(!report.draining, Relaxed);
        if reported.replace(true) != Some(true) {
            tracing::info!(service = peer.service, address = %peer.address, "found a replica");
        }
    }
    Err(Status::unavailable("it hung up"))
}
