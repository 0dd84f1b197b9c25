//! Telling the services that call this one how full it is.

use std::time::Duration;

use futures::{StreamExt, stream::BoxStream};
use hindbrain_proto::cluster::v1::{
    WatchRequest, WatchResponse, replica_service_server::ReplicaService,
};
use tonic::{Request, Response, Status};

use crate::Admission;

pub(crate) const HEARTBEAT: Duration = Duration::from_millis(250);

#[tonic::async_trait]
impl ReplicaService for Admission {
    type WatchStream = BoxStream<'static, Result<WatchResponse, Status>>;

    async fn watch(&self, _: Request<WatchRequest>) -> Result<Response<Self::WatchStream>, Status> {
        let reports =
            futures::stream::unfold((self.clone(), Duration::ZERO), async |(admission, wait)| {
                tokio::select! {
                    () = tokio::time::sleep(wait) => {}
                    () = admission.draining(), if !admission.is_draining() => {}
                }
                let (load, capacity) = (admission.load(), admission.capacity());
                let report = WatchResponse {
                    matches: load.matches,
                    bots: load.bots,
                    max_matches: capacity.matches,
                    max_bots: capacity.bots,
                    draining: admission.is_draining(),
                    measured: load.measured(&capacity),
                };
                Some((Ok(report), (admission, HEARTBEAT)))
            });
        Ok(Response::new(reports.boxed()))
    }
}
