//! One match's stream to one replica of geometry.

use std::{cell::Cell, sync::Arc, time::Duration};

use hindbrain_model::{Flaw, KindId, Walker, limits};
use hindbrain_ops::{Booking, Call, Peer, Replica, Replicas, trace};
use hindbrain_proto::cluster::v1::{
    ConsultRequest, ConsultResponse, Prepare, consult_request::Message as Request,
    consult_response::Message as Reply, geometry_service_client::GeometryServiceClient,
};
use hindbrain_wire::{LevelSource, cluster};
use tonic::Status;

/// A replica that is baking says so many times in this long.
const SILENCE: Duration = Duration::from_secs(3);

type Consultation = Call<ConsultRequest, ConsultResponse>;

pub(crate) struct Line {
    call: Consultation,
    pub replica: Arc<Replica>,
    pub overlays: cluster::OverlayStream,
}

impl Line {
    /// Uploads the level if the replica lacks it. Without the chunks, finds one that has it.
    pub async fn dial(
        replicas: &Replicas,
        level: &LevelSource,
        booking: Booking,
        leaving: Option<&Replica>,
    ) -> Result<Self, Status> {
        // A match's bots count once, on the stream that brings the level and the sight lines.
        let booking =
            Booking { bots: if level.chunks.is_empty() { 0 } else { booking.bots }, ..booking };
        let (call, replica) =
            replicas.place(booking, leaving, async |peer| open(peer, level, booking).await).await?;
        Ok(Self { call, replica, overlays: cluster::OverlayStream::default() })
    }

    pub async fn prepare(
        &mut self,
        walkers: &[(KindId, Walker)],
        wait: bool,
        baked: &Cell<f32>,
    ) -> Result<Vec<Flaw>, Status> {
        let prepare = Prepare { walkers: cluster::write(&walkers), wait };
        self.call.send(request(Request::Prepare(prepare))).await;
        loop {
            let reply = tokio::time::timeout(SILENCE, self.call.receive()).await;
            match reply
                .map_err(|_| Status::unavailable("geometry went silent while baking"))??
                .message
            {
                Some(Reply::Baking(done)) => baked.set(done),
                Some(Reply::Ready(ready)) => return Ok(cluster::read(&ready.flaws)?),
                _ => return Err(self.call.confused()),
            }
        }
    }

    pub async fn exchange(&mut self, message: Request) -> Result<Reply, Status> {
        let reply = self.call.exchange(request(message)).await?;
        reply.message.ok_or_else(|| self.call.confused())
    }
}

fn request(message: Request) -> ConsultRequest {
    ConsultRequest { message: Some(message), traceparent: trace::traceparent(), booking: None }
}

async fn open(peer: &Peer, level: &LevelSource, booking: Booking) -> Result<Consultation, Status> {
    let mut call = Call::start(peer, async |channel, requests| {
        GeometryServiceClient::new(channel)
            .max_decoding_message_size(limits::HOP_BYTES)
            .consult(requests)
            .await
    })
    .await?;
    let open = ConsultRequest {
        booking: booking.write(),
        ..request(Request::Open(level.name.to_proto()))
    };
    let mut reply = call.exchange(open).await?.message;
    if let Some(Reply::ChunksWanted(wanted)) = reply {
        for hash in wanted.hashes {
            let chunk = level.chunk(&hash).ok_or_else(|| {
                Status::not_found(
                    "geometry does not have the level; give world and brain the same --geometry",
                )
            })?;
            call.send(request(Request::Chunk(chunk.clone()))).await;
        }
        reply = call.receive().await?.message;
    }
    if matches!(reply, Some(Reply::Ready(_))) { Ok(call) } else { Err(call.confused()) }
}
