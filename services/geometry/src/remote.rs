//! Geometry in another process.

use std::sync::Arc;

use hindbrain_model::{Inquiry, KindId, Overlay, SightAnswers, SightBatch, Walker, limits};
use hindbrain_ops::{Call, connect};
use hindbrain_proto::cluster::v1::{
    ConsultRequest, ConsultResponse, Prepare, consult_request::Message as Request,
    consult_response::Message as Reply, geometry_service_client::GeometryServiceClient,
};
use hindbrain_wire::{LevelSource, cluster};
use tonic::Status;

use crate::{Geometry, GeometrySession};

#[derive(Clone)]
pub struct Remote {
    /// `host:port`.
    pub address: String,
}

pub struct RemoteSession(Call<ConsultRequest, ConsultResponse>);

impl Geometry for Remote {
    type Session = RemoteSession;

    async fn open(&self, level: &LevelSource) -> Result<RemoteSession, Status> {
        let mut client = GeometryServiceClient::new(connect("geometry", &self.address).await?)
            .max_decoding_message_size(limits::HOP_BYTES);
        let mut session = RemoteSession(
            Call::start("geometry", async |requests| client.consult(requests).await).await?,
        );
        let mut reply = session.exchange(Request::Open(level.name.to_proto())).await?;
        if let Reply::ChunksWanted(wanted) = reply {
            for hash in wanted.hashes {
                let chunk = level
                    .chunk(&hash)
                    .ok_or_else(|| Status::not_found("geometry does not have the level"))?;
                session
                    .0
                    .send(ConsultRequest { message: Some(Request::Chunk(chunk.clone())) })
                    .await?;
            }
            reply = session.0.receive().await?.message.ok_or_else(|| session.0.confused())?;
        }
        if matches!(reply, Reply::Ready(_)) { Ok(session) } else { Err(session.0.confused()) }
    }
}

impl RemoteSession {
    async fn exchange(&mut self, request: Request) -> Result<Reply, Status> {
        self.0
            .exchange(ConsultRequest { message: Some(request) })
            .await?
            .message
            .ok_or_else(|| self.0.confused())
    }
}

impl GeometrySession for RemoteSession {
    async fn prepare(&mut self, walkers: &[(KindId, Walker)], wait: bool) -> Result<(), Status> {
        self.exchange(Request::Prepare(Prepare { walkers: cluster::write_named(&walkers), wait }))
            .await
            .map(drop)
    }

    async fn look(
        &mut self,
        overlay: &Arc<Overlay>,
        batch: &SightBatch,
        answers: &mut SightAnswers,
    ) -> Result<(), Status> {
        let Reply::Seen(seen) =
            self.exchange(Request::Look(cluster::write_sight(overlay, batch))).await?
        else {
            return Err(self.0.confused());
        };
        *answers = cluster::read_sight_answers(&seen)?;
        Ok(())
    }

    async fn answer(
        &mut self,
        overlay: &Arc<Overlay>,
        inquiries: &mut [Inquiry],
    ) -> Result<(), Status> {
        let Reply::Answered(answers) =
            self.exchange(Request::Ask(cluster::write_questions(overlay, inquiries))).await?
        else {
            return Err(self.0.confused());
        };
        Ok(cluster::read_answers(&answers, inquiries)?)
    }
}
