//! The start of one game's stream: admission, the level, and the first declarations.

use std::{cell::Cell, pin::pin, time::Duration};

use hindbrain_brain::{Brain, BrainSession};
use hindbrain_geometry::Geometry;
use hindbrain_ops::{Admission, Arrival, Booking, CallerId, Meter, metrics::METRICS};
use hindbrain_proto::v1::{self as pb, play_response::Message as Reply};
use hindbrain_recorder::Recordings;
use hindbrain_wire::{Letter, LevelName, LevelSource, Translator, Upload, checkpoint::Checkpoint};
use tonic::Status;
use tracing::Instrument;

use crate::{
    World,
    checkpoints::Checkpoints,
    chunks::{ChunkStore, LEVELS},
    game::Game,
    seal,
    stream::{Stream, Terms},
    wire::{self, Wire},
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
    let settings = open.settings.clone().unwrap_or_default();
    let mut translator = Translator::new(&settings, !world.recorders.is_empty())?;
    let span = tracing::info_span!("match", "match" = settings.name);
    let run = async {
        let is_returning = open.reopening && world.key.vouches_for(&open.handover);
        let arrival = if is_returning { Arrival::Returning } else { Arrival::New };
        let bots = open.declarations.as_ref().map_or(0, |first| first.bots.len());
        let booking = Booking::new(arrival, translator.declared().rules(), bots);
        let ticket = admission.admit(booking)?;
        let name = LevelName::new(&open.level, translator.declared().space())?;
        let level = receive_level(&mut wire, name, &world.chunks, caller).await?;
        let (baked, mut resumed) = (Cell::new(0.0), false);
        // Boxed, so that an open match does not keep the room that this takes.
        let opening = Box::pin(async {
            let checkpoint = read_checkpoint(&open, booking).await;
            resumed = checkpoint.is_some();
            let geometry = world.geometry.open(&level, booking).await?;
            let brain = world.brain.open(&settings.name, &level.name, booking).await?;
            let start = translator.open(&open, checkpoint, brain.minds())?;
            Game::open(geometry, brain, translator, start, &baked).await
        });
        let pulse = || open.wants_progress.then(|| wire::progress(baked.get()));
        let (game, flaws) = tokio::select! {
            biased;
            opened = opening => opened?,
            gone = wire.replies.pulse(pulse) => return Err(gone),
        };
        let opened =
            game.translator.opened(&settings, game.minds(), &flaws, admission.capacity().idle);
        let opened = Reply::Opened(pb::Opened { resumed, ..opened });
        if open.rehearsal {
            drop((game, ticket));
            return wire.reply(opened).await;
        }
        let client: String = open.client.chars().take(100).collect();
        tracing::info!(client, lockstep = settings.lockstep, resumed, "opened");
        METRICS.resumed_matches.inc_by(resumed.into());
        let terms = Terms {
            name: settings.name.clone(),
            key: world.key.clone(),
            checkpoints: open
                .wants_checkpoints
                .then(|| Checkpoints::new(open.reopening && !settings.lockstep)),
            wants_progress: open.wants_progress,
        };
        open.handover = if resumed { seal::unsealed(&open.handover) } else { Default::default() };
        let recordings = Recordings::open(&world.recorders, open, level.chunks).await;
        wire.reply(opened).await?;
        let mut stream = Stream::new(wire, game, terms, recordings, ticket);
        Meter::new(&admission, booking).measure(pin!(stream.run(&admission))).await
    };
    let outcome = run.instrument(span.clone()).await;
    span.in_scope(|| tracing::info!(cause = outcome.as_ref().err().map(Status::message), "closed"));
    outcome
}

/// One that cannot be read is no error: a match that starts afresh is better than none.
async fn read_checkpoint(open: &pb::Open, booking: Booking) -> Option<Checkpoint> {
    let packed = (!open.rehearsal && !open.handover.is_empty()).then(|| open.handover.clone())?;
    let read =
        tokio::task::spawn_blocking(move || Checkpoint::read(&packed, booking.bots as usize));
    read.await.ok()?.inspect_err(|invalid| tracing::warn!("{invalid}")).ok()?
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
