//! Brain over gRPC.

use hindbrain_model::{Moment, TickBatch, Time, limits};
use hindbrain_ops::{
    Admission, Booking, Meter, Pool, Replies, ReplyStream, Ticket, Workers, trace,
};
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

/// How often world is sent a copy of the minds, in game time, unless it has asked for one sooner, as
/// it does for checkpoints. The clock may stand still, so ticks count too.
const COPY_EVERY_S: Time = 1.375;
const COPY_EVERY_TICKS: u32 = 600;
/// It goes in parts that fit the buffers that a stream starts with, unless they would be too many.
const PART_BYTES: usize = 7000;
const MOST_PARTS: usize = 16;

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
    let thinking = Thinking {
        session,
        replies,
        ticket,
        is_draining: false,
        copied: None,
        last: None,
        ticks: 0,
    };
    let span = tracing::info_span!("match", "match" = open.name);
    let run = std::pin::pin!(thinking.run(requests, &admission).instrument(span));
    Meter::new(&admission, booking).measure(run).await
}

struct Thinking<S> {
    session: S,
    replies: Replies<ThinkResponse>,
    ticket: Ticket,
    is_draining: bool,
    /// The last tick after which world was sent a copy.
    copied: Option<Moment>,
    last: Option<Moment>,
    /// Since that copy.
    ticks: u32,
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
                    self.reply(None, self.last.is_some()).await?;
                    continue;
                }
                request = requests.message() => request?,
            };
            match request.map(|request| request.message) {
                None => return Ok(()),
                Some(Some(think_request::Message::Changes(changes))) => {
                    self.session.change(cluster::read(&changes)?).await?
                }
                Some(Some(think_request::Message::Restore(snapshots))) => {
                    self.session.restore(cluster::read(&snapshots)?).await
                }
                Some(Some(think_request::Message::Save(_))) => {
                    self.reply(Some(Message::Saved(Save {})), true).await?
                }
                Some(Some(think_request::Message::Percepts(percepts))) => {
                    let mut batch = BATCHES.with(Pool::take);
                    cluster::read_percepts(&percepts.batch, &mut overlays, &mut batch)?;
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
        self.ticks += 1;
        let is_afresh = self.last.replace(now).is_some_and(|last| now.starts_afresh_after(&last));
        let is_old = self.copied.is_none_or(|copied| now.time - copied.time >= COPY_EVERY_S);
        self.is_draining || is_afresh || is_old || self.ticks >= COPY_EVERY_TICKS
    }

    async fn reply(&mut self, message: Option<Message>, with_copy: bool) -> Result<(), Status> {
        let mut snapshots = None;
        if with_copy {
            let rest = snapshots.insert(cluster::write(&self.session.save().await?));
            let part_bytes = PART_BYTES.max(rest.len() / MOST_PARTS);
            while rest.len() > part_bytes {
                let part = rest.split_to(part_bytes);
                self.replies.send(ThinkResponse { part, ..ThinkResponse::default() }).await?;
            }
            (self.copied, self.ticks) = (self.last, 0);
        }
        self.replies
            .send(ThinkResponse {
                message,
                snapshots,
                draining: self.is_draining,
                ..ThinkResponse::default()
            })
            .await
    }
}
