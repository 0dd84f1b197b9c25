//! The service that games talk to.
//!
//! It holds each match's state, works out what every bot perceives, and returns the intents. It
//! knows nothing of how a bot decides.

mod census;
mod checkpoints;
mod chunks;
mod game;
mod opening;
mod pace;
mod seal;
mod stream;
mod wire;

use std::sync::Arc;

use axum::{Extension, Router, extract, routing::post};
use hindbrain_brain::Brain;
use hindbrain_geometry::Geometry;
use hindbrain_model::limits;
use hindbrain_ops::{Caller, CallerId, Standing, Workers};
use hindbrain_proto::v1::{PlayResponse, world_service_server};
use hindbrain_recorder::Recorder;
use hindbrain_wire::Envelope;
use tonic::{Request, Status, Streaming, server::Grpc, service::Routes};
use tonic_prost::ProstCodec;

use chunks::ChunkStore;
pub use seal::HandoverKey;

pub const SERVICE_NAME: &str = world_service_server::SERVICE_NAME;

/// What all of a process's matches share.
#[derive(Clone)]
pub struct World<G, B> {
    geometry: G,
    brain: B,
    chunks: ChunkStore,
    key: HandoverKey,
    recorders: Arc<[Arc<dyn Recorder>]>,
}

impl<G: Geometry, B: Brain> World<G, B> {
    pub fn new(geometry: G, brain: B) -> Self {
        Self {
            geometry,
            brain,
            chunks: ChunkStore::default(),
            key: HandoverKey::default(),
            recorders: Arc::default(),
        }
    }

    #[must_use]
    pub fn with_recorders(self, recorders: &[Arc<dyn Recorder>]) -> Self {
        Self { recorders: recorders.into(), ..self }
    }

    #[must_use]
    pub fn with_key(self, key: HandoverKey) -> Self {
        Self { key, ..self }
    }

    /// Not the generated server, because requests are checked before they are decoded.
    pub fn routes(&self, workers: Workers) -> Routes {
        let (chunks, idle) = (self.chunks.clone(), workers.admission().capacity().idle);
        workers.every(idle / 10, move || chunks.evict(idle));
        let world = self.clone();
        let play = async move |Extension(caller): Extension<Caller>, request: extract::Request| {
            let caller =
                if let Standing::Known(id) = caller.standing { id } else { CallerId::default() };
            let start = tower::service_fn(move |request: Request<Streaming<Envelope>>| {
                let (world, admission, requests) =
                    (world.clone(), workers.admission().clone(), request.into_inner());
                let stream = workers.stream(move |replies| {
                    opening::play(world, admission, caller, wire::Wire { requests, replies })
                });
                std::future::ready(Ok::<_, Status>(stream))
            });
            let mut grpc = Grpc::new(ProstCodec::<PlayResponse, Envelope>::default())
                .max_decoding_message_size(limits::MESSAGE_BYTES);
            grpc.streaming(start, request).await
        };
        let unknown = async || {
            Status::unimplemented("world has no such method").into_http::<axum::body::Body>()
        };
        Router::new().route(&format!("/{SERVICE_NAME}/Play"), post(play)).fallback(unknown).into()
    }
}
