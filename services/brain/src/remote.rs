//! Brain in another process.

use hindbrain_model::{Changes, Thought, limits};
use hindbrain_ops::{Call, connect, trace};
use hindbrain_proto::cluster::v1::{
    OpenMatch, ThinkRequest, ThinkResponse, brain_service_client::BrainServiceClient,
    think_request::Message as Request, think_response::Message as Reply,
};
use hindbrain_wire::{LevelName, cluster};
use tonic::Status;

use crate::{Brain, BrainSession};

#[derive(Clone)]
pub struct Remote {
    /// `host:port`.
    pub address: String,
}

pub struct RemoteSession {
    call: Call<ThinkRequest, ThinkResponse>,
    minds: Vec<String>,
}

impl Brain for Remote {
    type Session = RemoteSession;

    async fn open(&self, match_name: &str, level: &LevelName) -> Result<RemoteSession, Status> {
        let mut client = BrainServiceClient::new(connect("brain", &self.address).await?)
            .max_decoding_message_size(limits::HOP_BYTES);
        let mut call = Call::start("brain", async |requests| client.think(requests).await).await?;
        let open =
            Request::Open(OpenMatch { name: match_name.to_owned(), level: Some(level.to_proto()) });
        match call.exchange(ThinkRequest { message: Some(open) }).await?.message {
            Some(Reply::Opened(opened)) => Ok(RemoteSession { call, minds: opened.minds }),
            _ => Err(call.confused()),
        }
    }
}

impl BrainSession for RemoteSession {
    fn minds(&self) -> &[String] {
        &self.minds
    }

    async fn change(&mut self, changes: Changes) -> Result<(), Status> {
        self.call
            .send(ThinkRequest { message: Some(Request::Changes(cluster::write_named(&changes))) })
            .await
    }

    async fn think(&mut self, thought: &mut Thought) -> Result<(), Status> {
        match self
            .call
            .exchange(ThinkRequest {
                message: Some(Request::Percepts(cluster::write_percepts(
                    thought,
                    trace::traceparent(),
                ))),
            })
            .await?
            .message
        {
            Some(Reply::Decisions(decisions)) => Ok(cluster::read_decisions(&decisions, thought)?),
            _ => Err(self.call.confused()),
        }
    }
}
