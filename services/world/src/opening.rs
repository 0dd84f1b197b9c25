//! The start of one game's stream: admission, the level, and the first declarations.

use std::time::Duration;

use hindbrain_brain::Brain;
use hindbrain_geometry::Geometry;
use hindbrain_ops::{Admission, Arrival, Booking, CallerId};
use hindbrain_proto::v1::play_response::Message as Reply;
use hindbrain_recorder::Recordings;
use hindbrain_wire::{Letter, LevelName, LevelSource, Translator, Upload};
use tonic::Status;
use tracing::Instrument;

use crate::{
    World,
    chunks::{ChunkStore, LEVELS},
    game::Game,
    stream::Stream,
    wire::Wire,
};

/// How long a game may take over each message of the opening.
const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) async fn play(
    world: World<impl Geometry, impl Brain>,
    admission: Admission,
    caller: CallerId,
    mut wire: Wire,
) -> Result<(), Status> {
    let Letter::Open(bytes) = next(&mut wire).await? else {
        return Err(Status::invalid_argument("the first message must be `open`"));
    };
    let mut open = Letter::read_open(bytes)?;
    let (settings, first) =
        (open.settings.clone().unwrap_or_default(), open.declarations.clone().unwrap_or_default());
    let translator = Translator::new(&settings, !world.recorders.is_empty())?;
    let span = tracing::info_span!("match", "match" = settings.name);
    let run = async {
        let arrival = if open.reopening { Arrival::Returning } else { Arrival::New };
        let booking = Booking::new(arrival, translator.declared().rules(), first.bots.len());
        let ticket = admission.admit(booking)?;
        let name = LevelName::new(&open.level, translator.declared().space())?;
        let level = receive_level(&mut wire, name, &world.chunks, caller).await?;
        let geometry = world.geometry.open(&level, booking).await?;
        let brain = world.brain.open(&settings.name, &level.name, booking).await?;
        let (mut game, flaws) = Game::open(geometry, brain, translator, &first).await?;
        // A recording holds the state without its seal, and only if it was taken up.
        open.handover = world.key.unseal(&open.handover).unwrap_or_default();
        let resumed = game.resume(&open.handover).await;
        let mut opened =
            game.translator.opened(&settings, game.minds(), &flaws, admission.capacity().idle);
        opened.resumed = resumed;
        let opened = Reply::Opened(opened);
        if open.rehearsal {
            drop((game, ticket));
            return wire.reply(opened).await;
        }
        let client: String = open.client.chars().take(100).collect();
        tracing::info!(client, lockstep = settings.lockstep, resumed, "opened");

        let recordings = Recordings::open(&world.recorders, open, level.chunks).await;
        wire.reply(opened).await?;
        Stream::new(wire, game, settings.name.clone(), recordings, ticket)
            .run(&admission, &world.key)
            .await
    };
    let outcome = run.instrument(span.clone()).await;
    span.in_scope(|| tracing::info!(cause = outcome.as_ref().err().map(Status::message), "closed"));
    outcome
}

async fn next(wire: &mut Wire) -> Result<Letter, Status> {
    let letter = tokio::time::timeout(TIMEOUT, wire.next()).await;
    let letter = letter.map_err(|_| {
        Status::deadline_exceeded("the game went silent before the match was open")
    })??;
    letter
        .flatten()
        .ok_or_else(|| Status::invalid_argument("the stream ended before the match was open"))
}

async fn receive_level(
    wire: &mut Wire,
    name: LevelName,
    known: &ChunkStore,
    caller: CallerId,
) -> Result<LevelSource, Status> {
    let (mut upload, mut shares) = (Upload::new(name, |hash| known.get(caller, hash)), Vec::new());
    if let Some(wanted) = upload.wanted() {
        wire.reply(Reply::ChunksWanted(wanted)).await?;
    }
    while !upload.is_complete() {
        let Letter::Chunk(chunk) = next(wire).await? else {
            return Err(Status::invalid_argument(
                "send the level chunks that were asked for, and wait for `opened`",
            ));
        };
        shares.push(LEVELS.take(chunk.len())?);
        upload.add(&chunk)?;
    }
    drop(shares);
    known.keep(caller, upload.finish())
}
