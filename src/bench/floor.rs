//! The services with empty handlers.
//!
//! Each decodes what it receives and sends what a real match sent at that point. Each bot's actor
//! gets one message a tick and does nothing with it. Threads and settings are the real ones.

use std::{net::SocketAddr, path::PathBuf, sync::Arc, thread};

use actix::{Actor, Addr, Context, Handler};
use anyhow::Result;
use clap::Args;
use hindbrain_model::limits::HOP_BYTES;
use hindbrain_ops::{Call, Credentials, Listener, Peer, ReplyStream, Server, Workers};
use hindbrain_proto::{
    cluster::v1::{
        ConsultRequest, ConsultResponse, Percepts, ThinkRequest, ThinkResponse,
        brain_service_client::BrainServiceClient,
        brain_service_server::{BrainService, BrainServiceServer},
        consult_request, consult_response,
        geometry_service_client::GeometryServiceClient,
        geometry_service_server::{GeometryService, GeometryServiceServer},
        think_request, think_response,
    },
    v1::{
        self as pb, PlayRequest, PlayResponse, play_request, play_response,
        world_service_server::{WorldService, WorldServiceServer},
    },
};
use prost::Message;
use tonic::{Request, Response, Status, Streaming, service::Routes};

use super::tape::Tape;
use crate::{processes, serve::Service};

#[derive(Args)]
pub struct Options {
    service: Option<Service>,
    #[arg(long)]
    tape: PathBuf,
    #[arg(long)]
    listen: SocketAddr,
    #[arg(long)]
    brain: Option<SocketAddr>,
    #[arg(long)]
    geometry: Option<SocketAddr>,
}

pub fn run(options: &Options) -> Result<()> {
    let tape = Tape::decode(std::fs::read(&options.tape)?.as_slice())?;
    let shared = Arc::new(Shared { tape, brain: options.brain, geometry: options.geometry });
    let service = options.service;
    let server = Server::start(
        Listener::new(options.listen, thread::available_parallelism()?),
        hindbrain_world::SERVICE_NAME,
        move |workers| {
            let floor = Floor { shared: Arc::clone(&shared), workers };
            match service {
                None | Some(Service::World) => Routes::new(WorldServiceServer::new(floor)),
                Some(Service::Brain) => {
                    Routes::new(BrainServiceServer::new(floor).max_decoding_message_size(HOP_BYTES))
                }
                Some(Service::Geometry) => Routes::new(
                    GeometryServiceServer::new(floor).max_decoding_message_size(HOP_BYTES),
                ),
            }
        },
    )?;
    let server = Arc::new(server);
    processes::serve_parent(&Arc::downgrade(&server))
}

struct Shared {
    tape: Tape,
    brain: Option<SocketAddr>,
    geometry: Option<SocketAddr>,
}

impl Shared {
    async fn call_geometry(&self) -> Result<Option<Call<ConsultRequest, ConsultResponse>>, Status> {
        let Some(address) = &self.geometry else { return Ok(None) };
        Call::start(&peer("geometry", *address), async |channel, requests| {
            GeometryServiceClient::new(channel)
                .max_decoding_message_size(HOP_BYTES)
                .consult(requests)
                .await
        })
        .await
        .map(Some)
    }

    async fn call_brain(&self) -> Result<Option<Call<ThinkRequest, ThinkResponse>>, Status> {
        let Some(address) = &self.brain else { return Ok(None) };
        Call::start(&peer("brain", *address), async |channel, requests| {
            BrainServiceClient::new(channel)
                .max_decoding_message_size(HOP_BYTES)
                .think(requests)
                .await
        })
        .await
        .map(Some)
    }
}

fn peer(service: &'static str, address: SocketAddr) -> Peer {
    Peer { service, address, host: String::new(), credentials: Credentials::default() }
}

struct Floor {
    shared: Arc<Shared>,
    workers: Workers,
}

#[tonic::async_trait]
impl WorldService for Floor {
    type PlayStream = ReplyStream<PlayResponse>;

    async fn play(
        &self,
        request: Request<Streaming<PlayRequest>>,
    ) -> Result<Response<Self::PlayStream>, Status> {
        let (shared, mut requests) = (Arc::clone(&self.shared), request.into_inner());
        Ok(self.workers.stream(async move |replies| {
            let mut hops = shared.call_geometry().await?.zip(shared.call_brain().await?);
            replies
                .send(PlayResponse {
                    checkpoint: None,
                    message: Some(play_response::Message::Opened(pb::Opened::default())),
                })
                .await?;
            let (mut actors, mut tape) = (Actors::default(), shared.tape.ticks.iter().cycle());
            while let Some(request) = requests.message().await? {
                let Some(play_request::Message::Tick(tick)) = request.message else { continue };
                let Some(traffic) = tape.next() else { break };
                if let Some((geometry, brain)) = &mut hops {
                    geometry
                        .exchange(ConsultRequest {
                            message: Some(consult_request::Message::Look(traffic.look.clone())),
                            ..Default::default()
                        })
                        .await?;
                    brain
                        .exchange(ThinkRequest {
                            message: Some(think_request::Message::Percepts(Percepts {
                                batch: traffic.percepts.clone(),
                                ..Percepts::default()
                            })),
                        })
                        .await?;
                } else {
                    actors.nudge(traffic.intents.intents.len()).await;
                }
                let intents = pb::Intents { tick: tick.number, ..traffic.intents.clone() };
                replies
                    .send(PlayResponse {
                        checkpoint: None,
                        message: Some(play_response::Message::Intents(intents)),
                    })
                    .await?;
            }
            Ok(())
        }))
    }
}

#[tonic::async_trait]
impl BrainService for Floor {
    type ThinkStream = ReplyStream<ThinkResponse>;

    async fn think(
        &self,
        request: Request<Streaming<ThinkRequest>>,
    ) -> Result<Response<Self::ThinkStream>, Status> {
        let (shared, mut requests) = (Arc::clone(&self.shared), request.into_inner());
        Ok(self.workers.stream(async move |replies| {
            let (mut geometry, mut actors) = (shared.call_geometry().await?, Actors::default());
            let mut tape = shared.tape.ticks.iter().cycle();
            while let Some((_, traffic)) = requests.message().await?.zip(tape.next()) {
                actors.nudge(traffic.intents.intents.len()).await;
                if let (Some(geometry), Some(ask)) = (&mut geometry, &traffic.ask) {
                    geometry
                        .exchange(ConsultRequest {
                            message: Some(consult_request::Message::Ask(ask.clone())),
                            ..Default::default()
                        })
                        .await?;
                }
                replies
                    .send(ThinkResponse {
                        message: Some(think_response::Message::Decisions(
                            traffic.decisions.clone(),
                        )),
                        ..Default::default()
                    })
                    .await?;
            }
            Ok(())
        }))
    }
}

#[tonic::async_trait]
impl GeometryService for Floor {
    type ConsultStream = ReplyStream<ConsultResponse>;

    async fn consult(
        &self,
        request: Request<Streaming<ConsultRequest>>,
    ) -> Result<Response<Self::ConsultStream>, Status> {
        let (shared, mut requests) = (Arc::clone(&self.shared), request.into_inner());
        Ok(self.workers.stream(async move |replies| {
            let mut seen = shared.tape.ticks.iter().map(|traffic| traffic.seen.clone()).cycle();
            let mut answered =
                shared.tape.ticks.iter().filter_map(|traffic| traffic.answered.clone()).cycle();
            while let Some(request) = requests.message().await? {
                let message = match request.message {
                    Some(consult_request::Message::Look(_)) => {
                        seen.next().map(consult_response::Message::Seen)
                    }
                    _ => answered.next().map(consult_response::Message::Answered),
                };
                replies.send(ConsultResponse { message }).await?;
            }
            Ok(())
        }))
    }
}

#[derive(Default)]
struct Actors(Vec<Addr<Idle>>);

impl Actors {
    async fn nudge(&mut self, count: usize) {
        self.0.resize_with(count.max(self.0.len()), || Idle.start());
        let requests: Vec<_> = self.0[..count].iter().map(|actor| actor.send(Nudge)).collect();
        for request in requests {
            let _ = request.await;
        }
    }
}

struct Idle;
struct Nudge;

impl Actor for Idle {
    type Context = Context<Self>;
}

impl actix::Message for Nudge {
    type Result = ();
}

impl Handler<Nudge> for Idle {
    type Result = ();

    fn handle(&mut self, _: Nudge, _: &mut Context<Self>) {}
}
