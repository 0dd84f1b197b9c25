//! The two directions of one game's stream.

use hindbrain_ops::Replies;
use hindbrain_proto::v1::{self as pb, play_response::Message as Reply};
use hindbrain_wire::{Envelope, Letter};
use tonic::{Status, Streaming};

pub(crate) struct Wire {
    pub requests: Streaming<Envelope>,
    pub replies: Replies<pb::PlayResponse>,
}

pub(crate) fn progress(baked: f32) -> pb::PlayResponse {
    pb::PlayResponse { message: Some(Reply::Progress(pb::Progress { baked })), checkpoint: None }
}

impl Wire {
    pub async fn reply(&self, message: Reply) -> Result<(), Status> {
        self.replies.send(pb::PlayResponse { message: Some(message), checkpoint: None }).await
    }

    /// `None` at the end of the stream, and `Some(None)` for a kind that this version lacks.
    pub async fn next(&mut self) -> Result<Option<Option<Letter>>, Status> {
        Ok(self.requests.message().await?.map(|envelope| envelope.letter))
    }
}
