//! Brain over gRPC.

use hindbrain_model::{Moment, TickBatch, Time, limits};
use hindbrain_ops::{Admission, Booking, Pool, Replies, ReplyStream, Ticket, Workers, trace};
use hindbrain_proto::cluster::v1::{
    MatchOpened, Save, ThinkRequest, ThinkResponse,
    brain_service_server::{self, BrainService, BrainServiceServer},
    think_request,
    think_response::Message,
};
use hindbrain_wire::{LevelName, cluster};
use tonic::{Request, Response, Status, Streaming, service::Routes};
use tracing::Instrument;

use crate::{Brain, BrainSession};

pub const SERVICE_NAME: &str = brain_service_server::SERVICE_NAME;

/// How often world is sent a copy of the minds, in game time.
const COPY_EVERY_S: Time = 1.0;

thread_local! {
    static BATCHES: Pool<TickBatch> = Pool::default();
}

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
        let (brain, admission) = (self.brain.clone(), self.workers.admission().clone());
        Ok(self.workers.stream(|replies| open(brain, admission, request.into_inner(), replies)))
    }
}

async fn open(
    brain: impl Brain,
    admission: Admission,
    mut requests: Streaming<ThinkRequest>,
    replies: Replies<ThinkResponse>,
) -> Result<(), Status> {
    let Some(think_request::Message::Open(open)) =
        requests.message().await?.and_then(|request| request.message)
    else {
        return Err(Status::invalid_argument("the first message must be `open`"));
    };
    let booking = Booking::read(open.booking);
    let ticket = admission.admit(booking)?;
    let session =
        brain.open(&open.name, &LevelName::read(&open.level.unwrap_or_default())?, booking).await?;
    let opened = Message::Opened(MatchOpened { minds: session.minds().to_vec() });
    replies.send(ThinkResponse { message: Some(opened), ..ThinkResponse::default() }).await?;
    let thinking =
        Thinking { session, replies, ticket, is_draining: false, copied: None, last_time: 0.0 };
    thinking
        .run(requests, &admission)
        .instrument(tracing::info_span!("match", "match" = open.name))
        .await
}

struct Thinking<S> {
    session: S,
    replies: Replies<ThinkResponse>,
    ticket: Ticket,
    is_draining: bool,
    /// The last tick after which world was sent a copy.
    copied: Option<Moment>,
    last_time: Time,
}

impl<S: BrainSession> Thinking<S> {
    async fn run(
        mut self,
        mut requests: Streaming<ThinkRequest>,
        admission: &Admission,
    ) -> Result<(), Status> {
        let mut overlays = cluster::OverlayStream::default();
        let mut drain = std::pin::pin!(admission.turn_to_leave());
        loop {
            let request = tokio::select! {
                biased;
                _ = &mut drain, if !self.is_draining => {
                    // A paused match may send nothing more before the deadline.
                    self.is_draining = true;
                    // Before the first tick, world's copy is the better one.
                    self.reply(None, self.copied.is_some()).await?;
                    continue;
                }
                request = requests.message() => request?,
            };
            match request.map(|request| request.message) {
                None => return Ok(()),
                Some(Some(think_request::Message::Changes(changes))) => {
                    self.session.change(cluster::read_named(&changes)?).await?
                }
                Some(Some(think_request::Message::Restore(snapshots))) => {
                    self.session.restore(cluster::read_snapshots(&snapshots)?).await
                }
                Some(Some(think_request::Message::Save(_))) => {
                    self.reply(Some(Message::Saved(Save {})), true).await?
                }
                Some(Some(think_request::Message::Percepts(percepts))) => {
                    let mut batch = BATCHES.with(Pool::take);
                    cluster::read_percepts(&percepts, &mut overlays, &mut batch)?;
                    self.ticket.carry(batch.percepts.len());
                    let span = trace::resume(&percepts.traceparent, "brain");
                    self.session.think(&mut batch).instrument(span).await?;
                    let with_copy = self.is_copy_due(batch.moment);
                    let decisions = Message::Decisions(cluster::write_decisions(&batch));
                    BATCHES.with(|pool| pool.give_back(batch));
                    self.reply(Some(decisions), with_copy).await?;
                }
                Some(_) => return Err(Status::invalid_argument("the match is already open")),
            }
        }
    }

    fn is_copy_due(&mut self, now: Moment) -> bool {
        let is_fresh =
            |copied: Moment| now.round == copied.round && now.time - copied.time < COPY_EVERY_S;
        let goes_back = now.time < std::mem::replace(&mut self.last_time, now.time);
        let is_due = self.is_draining || goes_back || !self.copied.is_some_and(is_fresh);
        if is_due {
            self.copied = Some(now);
        }
        is_due
    }

    async fn reply(&mut self, message: Option<Message>, with_copy: bool) -> Result<(), Status> {
        let snapshots = if with_copy {
            Some(cluster::write_snapshots(&self.session.save().await))
        } else {
            None
        };
        self.replies.send(ThinkResponse { message, snapshots, draining: self.is_draining }).await
    }
}
