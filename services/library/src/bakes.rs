//! One match's navmeshes, while they are being baked.

use std::{pin::pin, sync::Arc};

use futures::{
    FutureExt,
    future::{self, Either},
};
use hindbrain_metrics::METRICS;
use hindbrain_model::{Flaw, KindId, Walker};
use hindbrain_sim::Geometry;
use hindbrain_spatial::Baked;
use tonic::Status;

use crate::{
    bakers::{Bakers, Job, Threads},
    levels::Loaded,
    progress::Claim,
};

/// The most that a match is told of for each body.
const MAX_FLAWS: usize = 32;

/// Keeps a level in its library, and fetches the navmeshes that one match needs.
pub struct Bakes {
    level: Arc<Loaded>,
    pending: Vec<(KindId, Job<Baked>, Claim)>,
    /// The match's own, so that its pieces never hold up another's.
    rebakers: Bakers,
    /// Last, so that the claims have been dropped before this waits.
    _threads: Arc<Threads>,
}

impl Bakes {
    pub(crate) fn new(level: Arc<Loaded>, threads: Arc<Threads>) -> Self {
        Self { level, pending: Vec::new(), rebakers: threads.bakers(), _threads: threads }
    }

    /// The level, with no navmesh yet.
    pub fn geometry(&self, lockstep: bool) -> Geometry {
        Geometry::new(Arc::clone(&self.level.level), Arc::clone(&self.level.scene), lockstep)
    }

    /// Starts baking for these bodies, unless that has been done.
    pub fn start(&mut self, walkers: &[(KindId, Walker)], geometry: &mut Geometry) {
        let start = |&(kind, walker): &(KindId, Walker)| {
            let (job, claim) = self.level.mesh(walker);
            (kind, job, claim)
        };
        self.pending = walkers.iter().map(start).collect();
        geometry.expect(walkers.iter().map(|&(kind, _)| kind));
    }

    /// Waits for those bakes, and says what they found wrong. `progress` is told the share done.
    pub async fn wait(&self, progress: impl Fn(f32)) -> Result<Vec<Flaw>, Status> {
        match future::select(pin!(self.flaws()), pin!(self.report(progress))).await {
            Either::Left((flaws, _)) => flaws,
            Either::Right(((), flaws)) => flaws.await,
        }
    }

    async fn report(&self, progress: impl Fn(f32)) {
        let mut claims: Vec<_> = self.pending.iter().map(|(.., claim)| claim.clone()).collect();
        loop {
            let left: f32 = claims.iter_mut().map(|claim| 1.0 - *claim.borrow_and_update()).sum();
            progress(1.0 - left / self.pending.len().max(1) as f32);
            claims.retain(|claim| *claim.borrow() < 1.0);
            if claims.is_empty() {
                return;
            }
            let _ =
                future::select_all(claims.iter_mut().map(|claim| claim.changed().boxed())).await;
        }
    }

    async fn flaws(&self) -> Result<Vec<Flaw>, Status> {
        let (mut flaws, mut faults) = (Vec::new(), Vec::new());
        for (kind, job, _) in &self.pending {
            let found = match job.clone().await {
                Ok(baked) => baked.flaws.iter().take(MAX_FLAWS).cloned().collect(),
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
        let none_fits = faults.len() == self.pending.len();
        faults.into_iter().next().filter(|_| none_fits).map_or(Ok(flaws), Err)
    }

    /// Begins to bake the ground under any pieces that have come or gone.
    pub fn start_rebakes(&self, geometry: &mut Geometry) {
        for rebake in geometry.take_rebakes() {
            drop(self.rebakers.run(move || {
                METRICS.bakes.inc();
                rebake.run();
                METRICS.bakes.dec();
                METRICS.cancelled_bakes.inc_by(rebake.was_stopped().into());
                Ok(())
            }));
        }
    }

    /// Hands over whichever have finished, without waiting.
    pub fn deliver(&mut self, geometry: &mut Geometry) {
        self.pending.retain(|(kind, job, _)| {
            let Some(result) = job.clone().now_or_never() else { return true };
            let baked = result.inspect_err(|fault| tracing::warn!(kind, "{}", fault.message()));
            geometry.supply(*kind, baked.ok());
            false
        });
    }
}
