//! Opening one stream to one replica.

use std::{
    error::Error as _,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use bytes::Bytes;
use futures::{StreamExt, channel::mpsc, stream};
use hindbrain_proto::v1::world_service_client::WorldServiceClient;
use tokio::time::timeout;
use tonic::{Code, Request, Status, Streaming, transport::Channel};

use crate::{
    Error, Setup,
    dial::{Replica, root_cause},
    mailbox::Mailbox,
    pb::{self, play_request, play_response::Message},
    proxy,
};

/// A process that has frozen still accepts connections, and shows only here.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);

/// An open match. Its stream takes from the mailbox once that has been given its number.
pub(crate) struct Connection {
    pub number: u64,
    pub replica: Replica,
    pub channel: Channel,
    pub replies: Streaming<pb::PlayResponse>,
    pub opened: pb::Opened,
    /// Until this is dropped, the stream waits for more of the opening.
    pub opening: Option<mpsc::UnboundedSender<play_request::Message>>,
}

/// What a stream is opened for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Play,
    /// Without the checkpoint, which may be what a service has been rejecting.
    PlayAfresh,
    /// Only to have the level baked, for a match that is about to move there.
    Rehearsal,
    /// The same, in case it ever has to.
    Standby,
}

impl Connection {
    /// Uploads what the replica lacks, and waits until the level is baked.
    pub async fn open(
        replica: Replica,
        channel: Channel,
        setup: &Setup,
        mailbox: &Arc<Mailbox>,
        purpose: Purpose,
    ) -> Result<Self, Error> {
        static STREAMS: AtomicU64 = AtomicU64::new(0);
        let (number, (opening, first)) = (STREAMS.fetch_add(1, Relaxed), mpsc::unbounded());
        let is_rehearsal = matches!(purpose, Purpose::Rehearsal | Purpose::Standby);
        let token = {
            let state = mailbox.lock();
            let resumption = &state.outbox.resumption;
            let mut declarations = resumption.declared.clone();
            if is_rehearsal {
                declarations.pieces.clear();
            }
            // A rehearsal shows it for its seal.
            let has_checkpoint = matches!(purpose, Purpose::Play | Purpose::Rehearsal);
            let _ = opening.unbounded_send(play_request::Message::Open(pb::Open {
                client: crate::CLIENT.to_owned(),
                settings: Some(setup.settings.clone()),
                level: setup.level.hashes().to_vec(),
                declarations: Some(declarations),
                handover: if has_checkpoint { resumption.checkpoint.clone() } else { Bytes::new() },
                last_intents: resumption.recap().filter(|_| !is_rehearsal),
                rehearsal: is_rehearsal,
                reopening: mailbox.service.get().is_some() && purpose != Purpose::Standby,
                wants_checkpoints: setup.wants_checkpoints,
                wants_progress: true,
            }));
            state.token.clone()
        };
        let source = Arc::clone(mailbox);
        let rest = stream::poll_fn(move |context| source.poll_outgoing(number, context));
        let mut request = Request::new(
            first.chain(rest).map(|message| pb::PlayRequest { message: Some(message) }),
        );
        if let Some(token) = token {
            let header = format!("Bearer {}", token.trim()).parse();
            let header = header
                .map_err(|_| Error::NotOpened("the token is not printable ASCII".to_owned()))?;
            request.metadata_mut().insert("authorization", header);
        }

        let failed = |status| explain(&replica, &status);
        let mut client = WorldServiceClient::new(channel.clone());
        let answer = timeout(ANSWER_TIMEOUT, client.play(request)).await;
        let mut replies = answer
            .map_err(|_| replica.unreachable("it does not answer".to_owned()))?
            .map_err(failed)?
            .into_inner();
        // An upload may take any time, but a bake is reported on all the while.
        let mut patience = Duration::MAX;
        let silent = |_| replica.unreachable("it went silent while baking".to_owned());
        while let Some(reply) =
            timeout(patience, replies.message()).await.map_err(silent)?.map_err(failed)?
        {
            match reply.message {
                Some(Message::Progress(pb::Progress { baked })) => {
                    patience = ANSWER_TIMEOUT;
                    if !is_rehearsal {
                        mailbox.lock().baked = baked;
                    }
                }
                Some(Message::Opened(opened)) => {
                    return Ok(Self {
                        number,
                        replica,
                        channel,
                        replies,
                        opened,
                        opening: Some(opening),
                    });
                }
                Some(Message::ChunksWanted(wanted)) => {
                    for hash in wanted.hashes {
                        let missing = || {
                            Error::NotOpened(format!(
                                "the service has no level chunk {hash:x}; upload the level"
                            ))
                        };
                        let chunk = setup.level.chunk(&hash).ok_or_else(missing)?;
                        let _ = opening.unbounded_send(play_request::Message::Chunk(chunk.clone()));
                    }
                }
                _ => {}
            }
        }
        Err(replica.unreachable("it hung up before the match opened".to_owned()))
    }
}

pub(crate) fn explain(replica: &Replica, status: &Status) -> Error {
    if let Some(cause) = proxy::likely_cause(status) {
        return replica.unreachable(cause);
    }
    let said = status.message().to_owned();
    match (status.source(), status.code()) {
        (Some(cause), _) => replica.unreachable(root_cause(cause)),
        (_, Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange) => {
            Error::NotOpened(said)
        }
        (_, Code::Unimplemented) => {
            Error::NotOpened(format!("{} is not Hindbrain's world service", replica.socket))
        }
        (_, Code::Unauthenticated | Code::PermissionDenied) => Error::Denied(said),
        _ => Error::Busy(said),
    }
}
