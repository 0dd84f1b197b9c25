//! The service that games talk to.
//!
//! It holds each match's state, works out what every bot perceives, and returns the intents. It
//! knows nothing of how a bot decides.

mod census;
mod chunks;
mod game;
mod recorder;
mod stream;

use std::sync::Arc;

use hindbrain_brain::Brain;
use hindbrain_geometry::Geometry;
use hindbrain_model::limits;
use hindbrain_ops::{ReplyStream, Workers};
use hindbrain_proto::v1::{
    Declarations, PlayRequest, PlayResponse,
    world_service_server::{self, WorldService, WorldServiceServer},
};
use hindbrain_wire::{Declared, LevelSource};
use tonic::{Request, Response, Status, Streaming, service::Routes};

use chunks::ChunkStore;
pub use game::Game;
pub use recorder::Recorder;

pub const SERVICE_NAME: &str = world_service_server::SERVICE_NAME;

/// What all of a process's matches share.
#[derive(Clone)]
pub struct World<G, B> {
    geometry: G,
    brain: B,
    chunks: ChunkStore,
    recorders: Arc<[Arc<dyn Recorder>]>,
}

impl<G: Geometry, B: Brain> World<G, B> {
    pub fn new(geometry: G, brain: B) -> Self {
        Self { geometry, brain, chunks: ChunkStore::default(), recorders: Arc::default() }
    }

    #[must_use]
    pub fn with_recorders(self, recorders: &[Arc<dyn Recorder>]) -> Self {
        Self { recorders: recorders.into(), ..self }
    }

    /// Starts a match, once its level is baked. It must run within an actix system.
    pub async fn open(
        &self,
        level: &LevelSource,
        name: &str,
        declared: Declared,
        first: &Declarations,
    ) -> Result<Game<G::Session, B::Session>, Status> {
        let geometry = self.geometry.open(level).await?;
        Game::open(geometry, self.brain.open(name, &level.name).await?, declared, first).await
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
