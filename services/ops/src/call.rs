//! The two ends of a long-lived gRPC stream.

use std::{error::Error, rc::Rc, time::Duration};

use tokio::sync::mpsc::{self, error::SendTimeoutError};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Response, Status, Streaming, transport::Channel};

use crate::{Peer, credentials::root_cause, trunk::Trunk};

/// A process that has frozen still accepts connections, and shows only here.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);

const PULSE: Duration = Duration::from_millis(80);

pub type ReplyStream<T> = ReceiverStream<Result<T, Status>>;

/// The server's end.
#[derive(Clone)]
pub struct Replies<T> {
    pub(crate) sender: mpsc::Sender<Result<T, Status>>,
    pub(crate) timeout: Duration,
}

impl<T> Replies<T> {
    /// Sends any pulse again and again, so that a client can tell slow work from a hang. It ends
    /// when the client has gone, and so nobody is waiting for that work.
    pub async fn pulse(&self, pulse: impl Fn() -> Option<T>) -> Status {
        while !self.sender.is_closed() {
            tokio::time::sleep(PULSE).await;
            if let Some(pulse) = pulse() {
                let _ = self.sender.try_send(Ok(pulse));
            }
        }
        Status::cancelled("the client has gone")
    }

    pub async fn send(&self, reply: T) -> Result<(), Status> {
        self.sender.send_timeout(Ok(reply), self.timeout).await.map_err(|error| match error {
            SendTimeoutError::Timeout(_) => {
                Status::aborted(format!("the client has read nothing for {:?}", self.timeout))
            }
            SendTimeoutError::Closed(_) => Status::cancelled("the client has gone"),
        })
    }
}

/// The client's end.
pub struct Call<Request, Reply> {
    service: &'static str,
    requests: mpsc::Sender<Request>,
    replies: Streaming<Reply>,
    trunk: Rc<Trunk>,
}

impl<Request, Reply> Call<Request, Reply> {
    pub async fn start(
        peer: &Peer,
        method: impl AsyncFnOnce(
            Channel,
            tonic::Request<ReceiverStream<Request>>,
        ) -> Result<Response<Streaming<Reply>>, Status>,
    ) -> Result<Self, Status> {
        let (requests, outgoing) = mpsc::channel(2);
        let trunk = Trunk::to(peer);
        let calling = async {
            let channel = trunk.channel(peer).await?;
            let answer = method(channel, peer.request(ReceiverStream::new(outgoing))).await;
            answer.map_err(|status| peer.unavailable(&cause_of(&status)))
        };
        let answer = tokio::time::timeout(ANSWER_TIMEOUT, calling).await;
        let answer = answer.unwrap_or_else(|_| Err(peer.unavailable("it does not answer")));
        let replies = answer.inspect_err(|_| trunk.retire())?.into_inner();
        Ok(Self { service: peer.service, requests, replies, trunk })
    }

    /// If the stream has ended, the next `receive` says why.
    pub async fn send(&mut self, request: Request) {
        let _ = self.requests.send(request).await;
    }

    pub async fn receive(&mut self) -> Result<Reply, Status> {
        match self.replies.message().await {
            Ok(Some(reply)) => Ok(reply),
            Ok(None) => Err(Status::unavailable(format!("{} hung up", self.service))),
            // The connection's fault, and not something that the service said.
            Err(status) if status.source().is_some() => {
                self.trunk.retire();
                Err(Status::unavailable(format!(
                    "{} was lost: {}",
                    self.service,
                    cause_of(&status)
                )))
            }
            Err(status) => Err(status),
        }
    }

    pub async fn exchange(&mut self, request: Request) -> Result<Reply, Status> {
        self.send(request).await;
        self.receive().await
    }

    /// The error for a reply of the wrong kind.
    pub fn confused(&self) -> Status {
        Status::internal(format!("{} answered out of turn", self.service))
    }
}

pub(crate) fn cause_of(status: &Status) -> String {
    status.source().map_or_else(|| status.message().to_owned(), root_cause)
}
