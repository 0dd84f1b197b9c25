//! One game's stream: the opening, then ticks and declarations.

use std::time::Duration;

use futures::FutureExt;
use hindbrain_brain::{Brain, BrainSession};
use hindbrain_geometry::{Geometry, GeometrySession};
use hindbrain_ops::Replies;
use hindbrain_proto::v1::{
    self as pb, play_request::Message as Request, play_response::Message as Reply,
};
use hindbrain_wire::{Declared, Invalid, LevelName, LevelSource, Upload};
use tonic::{Status, Streaming};
use tracing::Instrument;

use crate::{World, chunks::ChunkStore, game::Game};

/// How long a game may take over each message of the opening.
const OPENING_PATIENCE: Duration = Duration::from_secs(60);
/// A game that floods ticks still gets an answer after this many.
const MAX_SKIPPED: usize = 64;

pub(crate) async fn play(
    world: World<impl Geometry, impl Brain>,
    requests: Streaming<pb::PlayRequest>,
    replies: Replies<pb::PlayResponse>,
) -> Result<(), Status> {
    let mut stream = Stream { requests, replies, declarations: 0 };
    let Request::Open(open) = stream.next_of_opening().await? else {
        return Err(Status::invalid_argument("the first message must be `open`"));
    };
    let settings = open.settings.clone().unwrap_or_default();
    let declared = Declared::new(&settings)
        .map_err(|invalid| Invalid(format!("the match's settings: {invalid}")))?;
    let span = tracing::info_span!("match", name = ?settings.name);
    let run = async {
        let level = stream
            .receive_level(LevelName::new(&open.level, declared.space())?, &world.chunks)
            .await?;
        let geometry = world.geometry.open(&level).await?;
        world.chunks.keep(&level);
        let brain = world.brain.open(&settings.name, &level.name).await?;
        let game =
            Game::open(geometry, brain, declared, &open.declarations.unwrap_or_default()).await?;
        tracing::info!(client = ?open.client.chars().take(100).collect::<String>(), lockstep = settings.lockstep, "opened");
        let opened = pb::Opened {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            minds: game.minds().to_vec(),
            profiles: hindbrain_wire::built_in_profiles(),
            limits: Some(hindbrain_wire::limits()),
        };
        stream.reply(Reply::Opened(opened)).await?;
        stream.run(game).await
    };
    let outcome = run.instrument(span.clone()).await;
    tracing::info!(parent: &span, cause = outcome.as_ref().err().map(Status::message), "closed");
    outcome
}

struct Stream {
    requests: Streaming<pb::PlayRequest>,
    replies: Replies<pb::PlayResponse>,
    /// How many `declare` messages have come.
    declarations: u64,
}

impl Stream {
    async fn reply(&self, message: Reply) -> Result<(), Status> {
        self.replies.send(pb::PlayResponse { message: Some(message) }).await
    }

    async fn next_of_opening(&mut self) -> Result<Request, Status> {
        let request = tokio::time::timeout(OPENING_PATIENCE, self.requests.message()).await;
        let request = request.map_err(|_| {
            Status::deadline_exceeded("the game went silent before the match was open")
        })??;
        request
            .and_then(|request| request.message)
            .ok_or_else(|| Status::invalid_argument("the stream ended before the match was open"))
    }

    async fn receive_level(
        &mut self,
        name: LevelName,
        known: &ChunkStore,
    ) -> Result<LevelSource, Status> {
        let mut upload = Upload::new(name, |hash| known.get(hash));
        if let Some(wanted) = upload.wanted() {
            self.reply(Reply::ChunksWanted(wanted)).await?;
        }
        while !upload.is_complete() {
            let Request::Chunk(chunk) = self.next_of_opening().await? else {
                return Err(Status::invalid_argument(
                    "send the level chunks that were asked for, and wait for `opened`",
                ));
            };
            upload.add(&chunk)?;
        }
        Ok(upload.finish())
    }

    async fn run(
        &mut self,
        mut game: Game<impl GeometrySession, impl BrainSession>,
    ) -> Result<(), Status> {
        while let Some(request) = self.requests.message().await? {
            self.handle(&mut game, request).await?;
            // In real time the newest tick wins, so take in whatever else has already come.
            for _ in 0..if game.is_lockstep() { 0 } else { MAX_SKIPPED } {
                let Some(request) = self.requests.message().now_or_never().transpose()?.flatten()
                else {
                    break;
                };
                self.handle(&mut game, request).await?;
            }
            self.answer_if_due(&mut game).await?;
        }
        Ok(())
    }

    async fn handle(
        &mut self,
        game: &mut Game<impl GeometrySession, impl BrainSession>,
        request: pb::PlayRequest,
    ) -> Result<(), Status> {
        let refusal = |invalid: Invalid| pb::Refused { cause: invalid.0, ..pb::Refused::default() };
        let refused = match request.message {
            Some(Request::Tick(tick)) => game
                .accept(&tick)
                .err()
                .map(|invalid| pb::Refused { tick: Some(tick.number), ..refusal(invalid) }),
            Some(Request::Declare(declarations)) => {
                // The tick that came first was read against the declarations as they were.
                self.answer_if_due(game).await?;
                self.declarations += 1;
                let outcome = game.declare(&declarations).await?;
                outcome.err().map(|invalid| pb::Refused {
                    declarations: Some(self.declarations),
                    ..refusal(invalid)
                })
            }
            _ => Some(refusal(Invalid(
                "the match is open, and takes only `tick` and `declare`".to_owned(),
            ))),
        };
        let Some(refused) = refused else { return Ok(()) };
        tracing::debug!(cause = refused.cause, "refused a message");
        self.reply(Reply::Refused(refused)).await
    }

    async fn answer_if_due(
        &mut self,
        game: &mut Game<impl GeometrySession, impl BrainSession>,
    ) -> Result<(), Status> {
        if !game.is_due() {
            return Ok(());
        }
        let intents = game.answer().instrument(tracing::debug_span!("tick")).await?;
        intents.notices.iter().for_each(|notice| tracing::info!("{}", notice.text));
        self.reply(Reply::Intents(intents)).await
    }
}
