//! Geometry over gRPC.

use std::{cell::Cell, pin::pin};

use hindbrain_library::Library;
use hindbrain_model::{Inquiry, SightAnswers, SightBatch, limits};
use hindbrain_ops::{
    Admission, Arrival, Booking, Meter, Pool, Replies, ReplyStream, Workers, trace,
};
use hindbrain_proto::cluster::v1::{
    ConsultRequest, ConsultResponse, Ready, consult_request,
    consult_response::Message,
    geometry_service_server::{self, GeometryService, GeometryServiceServer},
};
use hindbrain_wire::{LevelName, LevelSource, Upload, cluster};
use tonic::{Request, Response, Status, Streaming, service::Routes};
use tracing::Instrument;

use crate::{Geometry, GeometrySession};

pub const SERVICE_NAME: &str = geometry_service_server::SERVICE_NAME;

/// Working memory for one request.
#[derive(Default)]
struct Buffers {
    batch: SightBatch,
    seen: SightAnswers,
    inquiries: Vec<Inquiry>,
}

thread_local! {
    static BUFFERS: Pool<Buffers> = Pool::default();
}

/// Has a server's threads drop each level once it has been idle for as long as a match may be.
pub fn keep_tidy(library: &Library, workers: &Workers) {
    let (library, idle) = (library.clone(), workers.admission().capacity().idle);
    workers.every(idle / 10, move || library.evict(idle));
}

pub struct Service {
    library: Library,
    workers: Workers,
}

impl Service {
    pub fn routes(library: Library, workers: Workers) -> Routes {
        keep_tidy(&library, &workers);
        Routes::new(
            GeometryServiceServer::new(Self { library, workers })
                .max_decoding_message_size(limits::HOP_BYTES),
        )
    }
}

#[tonic::async_trait]
impl GeometryService for Service {
    type ConsultStream = ReplyStream<ConsultResponse>;

    async fn consult(
        &self,
        request: Request<Streaming<ConsultRequest>>,
    ) -> Result<Response<Self::ConsultStream>, Status> {
        let (library, admission) = (self.library.clone(), self.workers.admission().clone());
        Ok(self.workers.stream(|replies| {
            Consultation { requests: request.into_inner(), replies }.run(library, admission)
        }))
    }
}

struct Consultation {
    requests: Streaming<ConsultRequest>,
    replies: Replies<ConsultResponse>,
}

impl Consultation {
    async fn next(&mut self) -> Result<Option<consult_request::Message>, Status> {
        Ok(self.requests.message().await?.and_then(|request| request.message))
    }

    async fn reply(&self, message: Message) -> Result<(), Status> {
        self.replies.send(ConsultResponse { message: Some(message) }).await
    }

    async fn run(mut self, library: Library, admission: Admission) -> Result<(), Status> {
        let Some(ConsultRequest {
            message: Some(consult_request::Message::Open(name)),
            booking,
            ..
        }) = self.requests.message().await?
        else {
            return Err(Status::invalid_argument("the first message must be `open`"));
        };
        let booking = Booking::read(booking);
        let meter = Meter::new(&admission, booking);
        meter
            .measure(pin!(self.consult(LevelName::read(&name)?, booking, library, admission)))
            .await
    }

    async fn consult(
        &mut self,
        name: LevelName,
        booking: Booking,
        library: Library,
        admission: Admission,
    ) -> Result<(), Status> {
        // A standby takes no room, and delays no drain, until it is used.
        let mut ticket =
            (booking.arrival != Arrival::Standby).then(|| admission.admit(booking)).transpose()?;
        let level = self.receive_level(name, &library).await?;
        let mut session = Geometry::open(&library, &level, booking).await?;
        drop(level);
        self.reply(Message::Ready(Ready::default())).await?;

        let mut overlays = cluster::OverlayStream::default();
        while let Some(ConsultRequest { message: Some(request), traceparent, .. }) =
            self.requests.message().await?
        {
            let span = trace::resume(&traceparent, "geometry");
            if ticket.is_none() && !matches!(request, consult_request::Message::Prepare(_)) {
                ticket = Some(admission.admit(booking.arriving(Arrival::Moving))?);
            }
            let mut buffers = BUFFERS.with(Pool::take);
            let Buffers { batch, seen, inquiries } = &mut buffers;
            let reply = match request {
                consult_request::Message::Prepare(prepare) => {
                    let (walkers, baked) =
                        (cluster::read_walkers(&prepare.walkers)?, Cell::new(0.0));
                    let pulse =
                        || Some(ConsultResponse { message: Some(Message::Baking(baked.get())) });
                    let flaws = tokio::select! {
                        biased;
                        flaws = session.prepare(&walkers, prepare.wait, &baked) => flaws?,
                        gone = self.replies.pulse(pulse) => return Err(gone),
                    };
                    Message::Ready(Ready { flaws: cluster::write(&flaws) })
                }
                consult_request::Message::Look(look) => {
                    cluster::read_sight(&look, &mut overlays, batch)?;
                    ticket.iter_mut().for_each(|ticket| ticket.carry(batch.viewers.len()));
                    session.look(overlays.overlay(), batch, seen).instrument(span).await?;
                    Message::Seen(cluster::write_sight_answers(seen))
                }
                consult_request::Message::Ask(ask) => {
                    let inquiries = cluster::read_questions(&ask, &mut overlays, inquiries)?;
                    session.answer(overlays.overlay(), inquiries).instrument(span).await?;
                    Message::Answered(cluster::write_answers(inquiries))
                }
                _ => return Err(Status::invalid_argument("the level is already open")),
            };
            BUFFERS.with(|pool| pool.give_back(buffers));
            self.reply(reply).await?;
        }
        Ok(())
    }

    async fn receive_level(
        &mut self,
        name: LevelName,
        library: &Library,
    ) -> Result<LevelSource, Status> {
        if library.holds(&name) {
            return Ok(LevelSource { name, chunks: Vec::new() });
        }
        let mut upload = Upload::new(name, |_| None);
        self.reply(Message::ChunksWanted(upload.wanted().unwrap_or_default())).await?;
        while !upload.is_complete() {
            let Some(consult_request::Message::Chunk(chunk)) = self.next().await? else {
                return Err(Status::invalid_argument("the level's chunks did not all come"));
            };
            upload.add(&chunk)?;
        }
        Ok(upload.finish())
    }
}
