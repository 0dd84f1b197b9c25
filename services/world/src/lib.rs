//! The service that games talk to.
//!
//! It holds each match's state, works out what every bot perceives, and returns the intents. It
//! knows nothing of how a bot decides.

mod chunks;
mod game;
mod stream;

use hindbrain_brain::Brain;
use hindbrain_geometry::Geometry;
use hindbrain_model::limits;
use hindbrain_ops::{ReplyStream, Workers};
use hindbrain_proto::v1::{
    PlayRequest, PlayResponse,
    world_service_server::{self, WorldService, WorldServiceServer},
};
use tonic::{Request, Response, Status, Streaming, service::Routes};

use chunks::ChunkStore;

pub const SERVICE_NAME: &str = world_service_server::SERVICE_NAME;

/// What all of a process's matches share.
#[derive(Clone)]
pub struct World<G, B> {
    geometry: G,
    brain: B,
    chunks: ChunkStore,
}

impl<G: Geometry, B: Brain> World<G, B> {
    pub fn new(geometry: G, brain: B) -> Self {
        Self { geometry, brain, chunks: ChunkStore::default() }
    }

    pub fn routes(&self, workers: Workers) -> Routes {
        Routes::new(
            WorldServiceServer::new(Service { world: self.clone(), workers })
                .max_decoding_message_size(limits::MESSAGE_BYTES),
        )
    }
}

struct Service<G, B> {
    world: World<G, B>,
    workers: Workers,
}

#[tonic::async_trait]
impl<G: Geometry, B: Brain> WorldService for Service<G, B> {
    type PlayStream = ReplyStream<PlayResponse>;

    async fn play(
        &self,
        request: Request<Streaming<PlayRequest>>,
    ) -> Result<Response<Self::PlayStream>, Status> {
        let world = self.world.clone();
        Ok(self.workers.stream(|replies| stream::play(world, request.into_inner(), replies)))
    }
}
