//! The two ends of a long-lived gRPC stream.

use std::{error::Error, time::Duration};

use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{
    Response, Status, Streaming,
    transport::{Channel, Endpoint},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);

pub type ReplyStream<T> = ReceiverStream<Result<T, Status>>;

/// The server's end.
pub struct Replies<T>(pub(crate) mpsc::Sender<Result<T, Status>>);

impl<T> Replies<T> {
    pub async fn send(&self, reply: T) -> Result<(), Status> {
        self.0.send(Ok(reply)).await.map_err(|_| Status::cancelled("the client has gone"))
    }
}

/// A connection of its own for each match, so that none can hold up another.
pub async fn connect(service: &str, address: &str) -> Result<Channel, Status> {
    let unreachable = |error: tonic::transport::Error| {
        let root =
            std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source()).last();
        Status::unavailable(format!(
            "cannot reach {service} at {address}: {}",
            root.unwrap_or(&error)
        ))
    };
    let endpoint = Endpoint::from_shared(format!("http://{address}")).map_err(unreachable)?;
    endpoint.connect_timeout(CONNECT_TIMEOUT).connect().await.map_err(unreachable)
}

/// The client's end.
pub struct Call<Request, Reply> {
    service: &'static str,
    requests: mpsc::Sender<Request>,
    replies: Streaming<Reply>,
}

impl<Request, Reply> Call<Request, Reply> {
    pub async fn start(
        service: &'static str,
        method: impl AsyncFnOnce(ReceiverStream<Request>) -> Result<Response<Streaming<Reply>>, Status>,
    ) -> Result<Self, Status> {
        let (requests, outgoing) = mpsc::channel(2);
        Ok(Self {
            service,
            requests,
            replies: method(ReceiverStream::new(outgoing)).await?.into_inner(),
        })
    }

    pub async fn send(&mut self, request: Request) -> Result<(), Status> {
        self.requests.send(request).await.map_err(|_| self.hung_up())
    }

    pub async fn receive(&mut self) -> Result<Reply, Status> {
        self.replies.message().await?.ok_or_else(|| self.hung_up())
    }

    pub async fn exchange(&mut self, request: Request) -> Result<Reply, Status> {
        self.send(request).await?;
        self.receive().await
    }

    /// The error for a reply of the wrong kind.
    pub fn confused(&self) -> Status {
        Status::internal(format!("{} answered out of turn", self.service))
    }

    fn hung_up(&self) -> Status {
        Status::unavailable(format!("{} hung up", self.service))
    }
}
