//! The gRPC stream of one match.

use std::{error::Error as _, sync::Arc, time::Duration};

use hindbrain_proto::v1::world_service_client::WorldServiceClient;
use tonic::{Streaming, transport::Endpoint};

use crate::{
    Error, Setup,
    mailbox::{Mailbox, Reply},
    pb::{self, play_request, play_response::Message},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct Connection {
    replies: Streaming<pb::PlayResponse>,
    mailbox: Arc<Mailbox>,
}

impl Connection {
    /// Connects, uploads what the service lacks, and waits until the level is baked.
    pub async fn open(
        address: &str,
        setup: Setup,
        mailbox: Arc<Mailbox>,
    ) -> Result<(Self, pb::Opened), Error> {
        let unreachable = |error: tonic::transport::Error| {
            let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
            let cause = root.map_or_else(|| error.to_string(), ToString::to_string);
            Error::Unreachable { address: address.to_owned(), cause }
        };
        let url =
            if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
        let endpoint = Endpoint::from_shared(url).map_err(unreachable)?;
        let channel =
            endpoint.connect_timeout(CONNECT_TIMEOUT).connect().await.map_err(unreachable)?;

        mailbox.post(play_request::Message::Open(pb::Open {
            client: concat!("hindbrain-sdk ", env!("CARGO_PKG_VERSION")).to_owned(),
            settings: Some(setup.settings),
            level: setup.level.hashes().to_vec(),
            declarations: Some(setup.declarations),
        }));
        let outgoing = Arc::clone(&mailbox);
        let requests = futures::stream::poll_fn(move |context| outgoing.poll_outgoing(context));
        let not_opened = |status: tonic::Status| Error::NotOpened(status.message().to_owned());
        let mut replies =
            WorldServiceClient::new(channel).play(requests).await.map_err(not_opened)?.into_inner();

        while let Some(reply) = replies.message().await.map_err(not_opened)? {
            match reply.message {
                Some(Message::Opened(opened)) => return Ok((Self { replies, mailbox }, opened)),
                Some(Message::ChunksWanted(wanted)) => {
                    for hash in wanted.hashes {
                        let chunk = setup.level.chunk(&hash).ok_or_else(|| {
                            Error::NotOpened(format!(
                                "the service has no level chunk {hash:x}; upload the level"
                            ))
                        })?;
                        mailbox.post(play_request::Message::Chunk(chunk.clone()));
                    }
                }
                _ => {}
            }
        }
        Err(Error::Closed("the service hung up before the match opened".to_owned()))
    }

    /// Passes replies to the mailbox until the stream ends.
    pub async fn run(mut self) {
        let cause = loop {
            match self.replies.message().await {
                Ok(Some(reply)) => match reply.message {
                    Some(Message::Intents(intents)) => {
                        self.mailbox.deliver(Reply::Intents(intents))
                    }
                    Some(Message::Refused(refused)) => {
                        self.mailbox.deliver(Reply::Refused(refused))
                    }
                    _ => {}
                },
                Ok(None) => break "the service closed the match".to_owned(),
                Err(status) => break status.message().to_owned(),
            }
        };
        self.mailbox.close(Error::Closed(cause));
    }
}

impl Drop for Connection {
    // So that a game waiting on another thread wakes if the runtime is shut down.
    fn drop(&mut self) {
        self.mailbox.close(Error::Closed("its runtime stopped".to_owned()));
    }
}
