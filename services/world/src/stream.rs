//! One game's stream: the opening, then ticks and declarations.

use std::time::{Duration, Instant, SystemTime};

use futures::FutureExt;
use hindbrain_brain::{Brain, BrainSession};
use hindbrain_geometry::{Geometry, GeometrySession};
use hindbrain_ops::{Replies, metrics::METRICS, trace};
use hindbrain_proto::{
    recording::v1::{Answered, Start, record::Event},
    v1::{self as pb, play_request::Message as Request, play_response::Message as Reply},
};
use hindbrain_wire::{Declared, Invalid, LevelName, LevelSource, Upload};
use tonic::{Status, Streaming};
use tracing::Instrument;

use crate::{Game, World, census::Census, chunks::ChunkStore, recorder::Tapes};

/// How long a game may take over each message of the opening.
const OPENING_PATIENCE: Duration = Duration::from_secs(60);
/// A game that floods ticks still gets an answer after this many.
const MAX_SKIPPED: usize = 64;
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) async fn play(
    world: World<impl Geometry, impl Brain>,
    requests: Streaming<pb::PlayRequest>,
    replies: Replies<pb::PlayResponse>,
) -> Result<(), Status> {
    let mut wire = Wire { requests, replies };
    let Request::Open(open) = wire.next_of_opening().await? else {
        return Err(Status::invalid_argument("the first message must be `open`"));
    };
    let settings = open.settings.clone().unwrap_or_default();
    let declared = Declared::new(&settings)
        .map_err(|invalid| Invalid(format!("the match's settings: {invalid}")))?;
    let span = tracing::info_span!("match", "match" = settings.name);
    let run = async {
        let level = wire
            .receive_level(LevelName::new(&open.level, declared.space())?, &world.chunks)
            .await?;
        let game = world
            .open(&level, &settings.name, declared, &open.declarations.clone().unwrap_or_default())
            .await?;
        world.chunks.keep(&level);
        tracing::info!(
            client = open.client.chars().take(100).collect::<String>(),
            lockstep = settings.lockstep,
            "opened"
        );

        let mut tapes = Tapes::new(&world.recorders, settings.lockstep);
        tapes.write(|| Event::Start(Start { version: VERSION.to_owned(), open: Some(open) })).await;
        for chunk in level.chunks {
            tapes.write(|| Event::Chunk(chunk)).await;
        }
        let opened = pb::Opened {
            version: VERSION.to_owned(),
            minds: game.minds().to_vec(),
            profiles: hindbrain_wire::built_in_profiles(),
            notices: game.flaws(),
            limits: Some(hindbrain_wire::limits()),
        };
        wire.reply(Reply::Opened(opened)).await?;
        Stream {
            wire,
            game,
            name: settings.name.clone(),
            tapes,
            census: Census::new(),
            declarations: 0,
            waiting: Vec::new(),
            since: Instant::now(),
        }
        .run()
        .await
    };
    let outcome = run.instrument(span.clone()).await;
    span.in_scope(|| tracing::info!(cause = outcome.as_ref().err().map(Status::message), "closed"));
    outcome
}

struct Wire {
    requests: Streaming<pb::PlayRequest>,
    replies: Replies<pb::PlayResponse>,
}

impl Wire {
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
}

struct Stream<G, B> {
    wire: Wire,
    game: Game<G, B>,
    name: String,
    tapes: Tapes,
    census: Census,
    /// How many `declare` messages have come.
    declarations: u64,
    /// The ticks accepted since the last answer, and when the first of them came.
    waiting: Vec<pb::Tick>,
    since: Instant,
}

impl<G: GeometrySession, B: BrainSession> Stream<G, B> {
    async fn run(mut self) -> Result<(), Status> {
        while let Some(request) = self.wire.requests.message().await? {
            self.since = Instant::now();
            self.handle(request).await?;
            // In real time the newest tick wins, so take in whatever else has already come.
            for _ in 0..if self.game.declared().rules().lockstep { 0 } else { MAX_SKIPPED } {
                let Some(request) =
                    self.wire.requests.message().now_or_never().transpose()?.flatten()
                else {
                    break;
                };
                self.handle(request).await?;
            }
            self.answer_if_due().await?;
        }
        Ok(())
    }

    async fn handle(&mut self, request: pb::PlayRequest) -> Result<(), Status> {
        let refusal = |invalid: Invalid| pb::Refused { cause: invalid.0, ..pb::Refused::default() };
        let refused = match request.message {
            Some(Request::Tick(tick)) => match self.game.accept(&tick) {
                Ok(is_new) => {
                    self.waiting.extend(is_new.then_some(tick));
                    return Ok(());
                }
                Err(invalid) => pb::Refused { tick: Some(tick.number), ..refusal(invalid) },
            },
            Some(Request::Declare(declarations)) => {
                // The tick that came first was read against the declarations as they were.
                self.answer_if_due().await?;
                self.declarations += 1;
                let Err(invalid) = self.game.declare(&declarations).await? else {
                    self.tapes.write(|| Event::Declared(declarations)).await;
                    return Ok(());
                };
                pb::Refused { declarations: Some(self.declarations), ..refusal(invalid) }
            }
            _ => refusal(Invalid(
                "the match is open, and takes only `tick` and `declare`".to_owned(),
            )),
        };
        METRICS.refused_messages.inc();
        tracing::debug!(cause = refused.cause, "refused a message");
        self.wire.reply(Reply::Refused(refused)).await
    }

    async fn answer_if_due(&mut self) -> Result<(), Status> {
        let Some(tick) = self.waiting.last() else { return Ok(()) };
        let watch = trace::watching(&self.name);
        let span = trace::start_tick(&tick.traceparent, &self.name, tick.number, watch.is_some());
        let (intents, stages) = self.game.answer(watch.flatten()).instrument(span.clone()).await?;
        span.in_scope(|| {
            intents.notices.iter().for_each(|notice| tracing::info!("{}", notice.text))
        });

        let (took, rules) = (self.since.elapsed(), self.game.declared().rules());
        let exemplar = trace::trace_id(&span).map(|id| [("trace_id", id)]);
        drop(span);
        for (latency, time) in METRICS.stages.iter().zip(stages.into_iter().chain([took])) {
            latency.observe(
                time.as_secs_f64(),
                exemplar.clone(),
                exemplar.as_ref().map(|_| SystemTime::now()),
            );
        }
        if !rules.lockstep && took.as_secs_f32() * rules.tick_hz > 1.0 {
            METRICS.late_ticks.inc();
        }
        if self.waiting.len() > 1 {
            METRICS.skipped_ticks.inc_by(self.waiting.len() as u64 - 1);
        }
        self.census.count(self.game.tick(), &self.game.thought().decisions);
        self.tapes
            .write(|| {
                Event::Answered(Answered {
                    ticks: std::mem::take(&mut self.waiting),
                    intents: Some(intents.clone()),
                })
            })
            .await;
        self.waiting.clear();
        self.wire.reply(Reply::Intents(intents)).await
    }
}
