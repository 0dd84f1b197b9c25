//! Geometry in another process. If that is lost, a session keeps trying to get it back.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::FutureExt;
use hindbrain_model::{Flaw, Inquiry, KindId, Overlay, SightAnswers, SightBatch, Walker, limits};
use hindbrain_ops::{Call, connect, metrics::METRICS, trace};
use hindbrain_proto::cluster::v1::{
    ConsultRequest, ConsultResponse, Prepare, consult_request::Message as Request,
    consult_response::Message as Reply, geometry_service_client::GeometryServiceClient,
};
use hindbrain_wire::{LevelSource, cluster};
use tokio::task::JoinHandle;
use tonic::Status;

use crate::{Geometry, GeometrySession};

/// Geometry that takes longer than this over one batch is taken to have hung.
const PATIENCE: Duration = Duration::from_secs(10);
const RETRY_EVERY: Duration = Duration::from_millis(500);

type Consultation = Call<ConsultRequest, ConsultResponse>;

#[derive(Clone)]
pub struct Remote {
    /// `host:port`.
    pub address: String,
}

pub struct RemoteSession {
    address: String,
    level: LevelSource,
    walkers: Vec<(KindId, Walker)>,
    line: Line,
}

enum Line {
    Up(Box<Consultation>),
    /// Since when.
    Down(Instant),
    /// Ticks go on without geometry while it is called and bakes again.
    Redialling(JoinHandle<Result<Consultation, Status>>),
}

impl Geometry for Remote {
    type Session = RemoteSession;

    async fn open(&self, level: &LevelSource) -> Result<RemoteSession, Status> {
        let line = Line::Up(Box::new(dial(&self.address, level).await?));
        Ok(RemoteSession {
            address: self.address.clone(),
            level: level.clone(),
            walkers: Vec::new(),
            line,
        })
    }
}

fn request(message: Request) -> ConsultRequest {
    ConsultRequest { message: Some(message), traceparent: trace::traceparent() }
}

async fn dial(address: &str, level: &LevelSource) -> Result<Consultation, Status> {
    let mut client = GeometryServiceClient::new(connect("geometry", address).await?)
        .max_decoding_message_size(limits::HOP_BYTES);
    let mut call = Call::start("geometry", async |requests| client.consult(requests).await).await?;
    let mut reply = call.exchange(request(Request::Open(level.name.to_proto()))).await?.message;
    if let Some(Reply::ChunksWanted(wanted)) = reply {
        for hash in wanted.hashes {
            let chunk = level
                .chunk(&hash)
                .ok_or_else(|| Status::not_found("geometry does not have the level"))?;
            call.send(request(Request::Chunk(chunk.clone()))).await?;
        }
        reply = call.receive().await?.message;
    }
    if matches!(reply, Some(Reply::Ready(_))) { Ok(call) } else { Err(call.confused()) }
}

async fn prepare(
    call: &mut Consultation,
    walkers: &[(KindId, Walker)],
    wait: bool,
) -> Result<Vec<Flaw>, Status> {
    let prepare = Request::Prepare(Prepare { walkers: cluster::write_named(&walkers), wait });
    match call.exchange(request(prepare)).await?.message {
        Some(Reply::Ready(ready)) => Ok(cluster::read_named(&ready.flaws)?),
        _ => Err(call.confused()),
    }
}

impl RemoteSession {
    fn call(&mut self) -> Result<&mut Consultation, Status> {
        match &mut self.line {
            Line::Down(since) if since.elapsed() > RETRY_EVERY => {
                let (address, level, walkers) =
                    (self.address.clone(), self.level.clone(), self.walkers.clone());
                self.line = Line::Redialling(tokio::task::spawn_local(async move {
                    let mut call = dial(&address, &level).await?;
                    prepare(&mut call, &walkers, true).await.map(|_| call)
                }));
            }
            Line::Redialling(attempt) => match attempt.now_or_never() {
                Some(Ok(Ok(call))) => {
                    METRICS.failovers.inc();
                    tracing::info!("geometry is back");
                    self.line = Line::Up(Box::new(call));
                }
                Some(_) => self.line = Line::Down(Instant::now()),
                None => {}
            },
            Line::Up(_) | Line::Down(_) => {}
        }
        match &mut self.line {
            Line::Up(call) => Ok(call),
            _ => Err(Status::unavailable("geometry has been lost")),
        }
    }

    async fn exchange(&mut self, message: Request) -> Result<Option<Reply>, Status> {
        let reply = tokio::time::timeout(PATIENCE, self.call()?.exchange(request(message))).await;
        let reply = reply.unwrap_or_else(|_| Err(Status::deadline_exceeded("geometry has hung")));
        Ok(reply.inspect_err(|_| self.line = Line::Down(Instant::now()))?.message)
    }
}

impl GeometrySession for RemoteSession {
    async fn prepare(
        &mut self,
        walkers: &[(KindId, Walker)],
        wait: bool,
    ) -> Result<Vec<Flaw>, Status> {
        self.walkers = walkers.to_vec();
        // An attempt that is under way would prepare the old ones.
        if let Line::Redialling(attempt) = &self.line {
            attempt.abort();
            self.line = Line::Down(Instant::now());
        }
        prepare(self.call()?, walkers, wait).await
    }

    async fn look(
        &mut self,
        overlay: &Arc<Overlay>,
        batch: &SightBatch,
        answers: &mut SightAnswers,
    ) -> Result<(), Status> {
        let Some(Reply::Seen(seen)) =
            self.exchange(Request::Look(cluster::write_sight(overlay, batch))).await?
        else {
            return Err(self.call()?.confused());
        };
        *answers = cluster::read_sight_answers(&seen)?;
        Ok(())
    }

    async fn answer(
        &mut self,
        overlay: &Arc<Overlay>,
        inquiries: &mut [Inquiry],
    ) -> Result<(), Status> {
        let Some(Reply::Answered(answers)) =
            self.exchange(Request::Ask(cluster::write_questions(overlay, inquiries))).await?
        else {
            return Err(self.call()?.confused());
        };
        Ok(cluster::read_answers(&answers, inquiries)?)
    }
}
