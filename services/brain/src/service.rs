//! Brain over gRPC.

use hindbrain_model::{Thought, limits};
use hindbrain_ops::{Replies, ReplyStream, Workers, trace};
use hindbrain_proto::cluster::v1::{
    MatchOpened, ThinkRequest, ThinkResponse,
    brain_service_server::{self, BrainService, BrainServiceServer},
    think_request,
    think_response::Message,
};
use hindbrain_wire::{LevelName, cluster};
use tonic::{Request, Response, Status, Streaming, service::Routes};
use tracing::Instrument;

use crate::{Brain, BrainSession};

pub const SERVICE_NAME: &str = brain_service_server::SERVICE_NAME;

pub struct Service<B> {
    brain: B,
    workers: Workers,
}

impl<B: Brain> Service<B> {
    pub fn routes(brain: B, workers: Workers) -> Routes {
        Routes::new(
            BrainServiceServer::new(Self { brain, workers })
                .max_decoding_message_size(limits::HOP_BYTES),
        )
    }
}

#[tonic::async_trait]
impl<B: Brain> BrainService for Service<B> {
    type ThinkStream = ReplyStream<ThinkResponse>;

    async fn think(
        &self,
        request: Request<Streaming<ThinkRequest>>,
    ) -> Result<Response<Self::ThinkStream>, Status> {
        let brain = self.brain.clone();
        Ok(self.workers.stream(|replies| open(brain, request.into_inner(), replies)))
    }
}

async fn open(
    brain: impl Brain,
    mut requests: Streaming<ThinkRequest>,
    replies: Replies<ThinkResponse>,
) -> Result<(), Status> {
    let Some(think_request::Message::Open(open)) =
        requests.message().await?.and_then(|request| request.message)
    else {
        return Err(Status::invalid_argument("the first message must be `open`"));
    };
    let session =
        brain.open(&open.name, &LevelName::read(&open.level.unwrap_or_default())?).await?;
    replies
        .send(ThinkResponse {
            message: Some(Message::Opened(MatchOpened { minds: session.minds().to_vec() })),
        })
        .await?;
    run(session, requests, replies)
        .instrument(tracing::info_span!("match", "match" = open.name))
        .await
}

async fn run(
    mut session: impl BrainSession,
    mut requests: Streaming<ThinkRequest>,
    replies: Replies<ThinkResponse>,
) -> Result<(), Status> {
    let mut thought = Thought::default();
    while let Some(request) = requests.message().await? {
        match request.message {
            Some(think_request::Message::Changes(changes)) => {
                session.change(cluster::read_named(&changes)?).await?
            }
            Some(think_request::Message::Percepts(percepts)) => {
                cluster::read_percepts(&percepts, &mut thought)?;
                session
                    .think(&mut thought)
                    .instrument(trace::resume(&percepts.traceparent, "brain"))
                    .await?;
                replies
                    .send(ThinkResponse {
                        message: Some(Message::Decisions(cluster::write_decisions(&thought))),
                    })
                    .await?;
            }
            _ => return Err(Status::invalid_argument("the match is already open")),
        }
    }
    Ok(())
}
