//! One game's stream once its match is open: ticks, declarations, and leaving.

use std::{
    pin::pin,
    time::{Duration, Instant, SystemTime},
};

use futures::FutureExt;
use hindbrain_brain::BrainSession;
use hindbrain_geometry::GeometrySession;
use hindbrain_model::{Moment, limits};
use hindbrain_ops::{Admission, Pool, Ticket, metrics::METRICS, trace};
use hindbrain_proto::{
    recording::v1::{Answered, record::Event},
    v1::{self as pb, play_response::Message as Reply},
};
use hindbrain_recorder::Recordings;
use hindbrain_sim::TickContext;
use hindbrain_wire::{Invalid, Letter, checkpoint::Counters, notice};
use tonic::Status;
use tracing::Instrument;

use crate::{
    HandoverKey,
    census::Census,
    checkpoints::Checkpoints,
    game::Game,
    pace::Pace,
    wire::{self, Wire},
};

/// A game that floods ticks still gets an answer after this many.
const MAX_SKIPPED: usize = 64;
/// How long a game has to read its handover before the process may exit.
const PARTING: Duration = Duration::from_secs(2);

thread_local! {
    static TICKS: Pool<pb::Tick> = Pool::default();
    static CONTEXTS: Pool<Box<TickContext>> = Pool::default();
}

/// What was settled when the match opened.
pub(crate) struct Terms {
    pub name: String,
    pub key: HandoverKey,
    pub checkpoints: Option<Checkpoints>,
    pub wants_progress: bool,
}

pub(crate) struct Stream<G, B> {
    wire: Wire,
    game: Game<G, B>,
    terms: Terms,
    recordings: Recordings,
    ticket: Ticket,
    census: Census,
    pace: Pace,
    /// The game has been told that it sends too much, and if that has yet to go, the notice.
    was_paced: Option<Option<pb::Notice>>,
    is_leaving: bool,
    /// How many `declare` messages have come.
    declarations: u64,
    /// The ticks accepted since the last answer, and when the first of them came.
    waiting: Vec<pb::Tick>,
    since: Instant,
    /// Borrowed from the thread's pool from when a tick comes until it is answered.
    context: Option<Box<TickContext>>,
}

impl<G: GeometrySession, B: BrainSession> Stream<G, B> {
    pub fn new(
        wire: Wire,
        game: Game<G, B>,
        terms: Terms,
        recordings: Recordings,
        ticket: Ticket,
    ) -> Self {
        let (census, pace, since) = (Census::new(), Pace::new(), Instant::now());
        Self {
            wire,
            game,
            terms,
            recordings,
            ticket,
            census,
            pace,
            was_paced: None,
            is_leaving: false,
            declarations: 0,
            waiting: Vec::new(),
            context: None,
            since,
        }
    }

    pub async fn run(&mut self, admission: &Admission) -> Result<(), Status> {
        let idle = admission.capacity().idle;
        let (replies, wants_progress) = (self.wire.replies.clone(), self.terms.wants_progress);
        let pulse = || wants_progress.then(|| wire::progress(1.0));
        let (mut drain, mut alarm) =
            (pin!(admission.turn_to_leave().fuse()), pin!(tokio::time::sleep(idle)));
        while !self.is_leaving {
            tokio::select! {
                biased;
                left = &mut drain => self.wire.reply(Reply::Draining(pb::Draining { deadline_s: left.as_secs_f32() })).await?,
                letter = self.wire.next() => {
                    let Some(letter) = letter? else { return Ok(()) };
                    tokio::select! {
                        biased;
                        outcome = self.take_in(letter) => outcome?,
                        gone = replies.pulse(pulse) => return Err(gone),
                    }
                }
                () = &mut alarm => {
                    if self.since.elapsed() >= idle {
                        return Err(Status::aborted(format!("the match was freed after {idle:?} without a message")));
                    }
                    alarm.as_mut().reset((self.since + idle).into());
                }
            }
        }
        let state = self.game.checkpoint(&self.terms.key, Counters::Keep).await?;
        self.wire.reply(Reply::Handover(pb::Handover { state })).await?;
        METRICS.world_handovers.inc();
        let _ = tokio::time::timeout(PARTING, self.wire.next()).await;
        Ok(())
    }

    async fn take_in(&mut self, first: Option<Letter>) -> Result<(), Status> {
        self.since = Instant::now();
        self.handle(first).await?;
        if self.game.translator.declared().rules().lockstep {
            return self.answer_if_due().await;
        }
        // In real time the newest tick wins, so take in whatever else has already come.
        for _ in 0..MAX_SKIPPED {
            let Some(letter) = self.wire.next().now_or_never().transpose()?.flatten() else {
                break;
            };
            self.handle(letter).await?;
        }
        self.answer_if_due().await?;
        if let Some(excess) = self.pace.excess(self.since) {
            self.was_paced.get_or_insert_with(|| {
                let text = format!("ticks are coming faster than the limit of {} a second, and are being read late; to run faster than real time, use lockstep", limits::TICK_HZ);
                Some(notice(pb::NoticeKind::TooManyTicks, &text))
            });
            tokio::time::sleep(excess).await;
        }
        Ok(())
    }

    async fn handle(&mut self, letter: Option<Letter>) -> Result<(), Status> {
        let refusal = |invalid: Invalid| pb::Refused { cause: invalid.0, ..pb::Refused::default() };
        let refused = match letter {
            Some(Letter::Tick(bytes)) => {
                self.pace.count(self.since);
                let context = self.context.get_or_insert_with(|| CONTEXTS.with(Pool::take));
                let accepted =
                    Letter::read_tick(bytes.clone(), TICKS.with(Pool::take)).and_then(|tick| {
                        Ok(self.game.translator.accept(&tick, context)?.then_some(tick))
                    });
                match accepted {
                    Ok(tick) => {
                        self.waiting.extend(tick);
                        return Ok(());
                    }
                    Err(invalid) => {
                        pb::Refused { tick: Some(Letter::tick_number(bytes)), ..refusal(invalid) }
                    }
                }
            }
            Some(Letter::Declare(bytes)) => {
                // The tick that came first was read against the declarations as they were.
                self.answer_if_due().await?;
                self.declarations += 1;
                let outcome =
                    match Letter::read_declarations(bytes).and_then(|it| self.make_room(it)) {
                        Ok(declarations) => {
                            self.game.declare(&declarations).await?.map(|()| declarations)
                        }
                        invalid => invalid,
                    };
                self.ticket.carry(self.game.translator.declared().bot_count());
                match outcome {
                    Ok(declarations) => {
                        self.recordings.write(|| Event::Declared(declarations)).await;
                        return Ok(());
                    }
                    Err(invalid) => {
                        pb::Refused { declarations: Some(self.declarations), ..refusal(invalid) }
                    }
                }
            }
            Some(Letter::Save(_)) => {
                self.answer_if_due().await?;
                let state = self.game.checkpoint(&self.terms.key, Counters::Drop).await?;
                return self.wire.reply(Reply::Saved(pb::Handover { state })).await;
            }
            Some(Letter::HandOver(_)) => {
                self.is_leaving = true;
                return Ok(());
            }
            _ => refusal(Invalid(
                "the match is open, and takes only `tick`, `declare`, `save` and `hand_over`"
                    .to_owned(),
            )),
        };
        METRICS.refused_messages.inc();
        tracing::debug!(cause = refused.cause, "refused a message");
        self.wire.reply(Reply::Refused(refused)).await
    }

    fn make_room(&mut self, declarations: pb::Declarations) -> Result<pb::Declarations, Invalid> {
        let bots = self.game.translator.declared().bot_count_after(&declarations);
        // Past the limit, reading them gives the better error.
        if bots <= limits::BOTS {
            self.ticket.grow(bots).map_err(Invalid)?;
        }
        Ok(declarations)
    }

    async fn checkpoint_if_due(&mut self, now: Moment) -> Result<(), Status> {
        let Self { game, terms: Terms { key, checkpoints, .. }, .. } = self;
        if let Some(checkpoints) = checkpoints
            && checkpoints.is_due(game.translator.declared().rules(), now, game.is_settled())
        {
            let checkpoint = game.checkpoint(key, Counters::Keep).await?;
            checkpoints.begin(game.translator.declared().rules(), now, checkpoint);
        }
        Ok(())
    }

    async fn answer_if_due(&mut self) -> Result<(), Status> {
        let Some((tick, mut context)) = self.waiting.last().zip(self.context.take()) else {
            return Ok(());
        };
        let watch = trace::watching(&self.terms.name);
        let span =
            trace::start_tick(&tick.traceparent, &self.terms.name, tick.number, watch.is_some());
        context.batch.traced_bot = watch.flatten();
        let (mut intents, stages) = self.game.answer(&mut context).instrument(span.clone()).await?;
        intents.notices.extend(self.was_paced.as_mut().and_then(Option::take));
        span.in_scope(|| {
            intents.notices.iter().for_each(|notice| tracing::info!("{}", notice.text))
        });

        let (took, rules) = (self.since.elapsed(), self.game.translator.declared().rules());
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
        self.census.count(&context.tick, &context.batch.decisions);
        let minds = if self.recordings.is_running() {
            self.game.translator.recorded_minds(&context)
        } else {
            Vec::new()
        };
        let (overlay, now) = (std::sync::Arc::clone(&context.tick.overlay), context.tick.moment);
        CONTEXTS.with(|pool| pool.give_back(context));
        self.recordings
            .write(|| {
                Event::Answered(Answered {
                    sightings: None,
                    ticks: std::mem::take(&mut self.waiting),
                    intents: Some(intents.clone()),
                    minds,
                })
            })
            .await;
        self.waiting.drain(..).for_each(|tick| TICKS.with(|pool| pool.give_back(tick)));
        let checkpoint = self.terms.checkpoints.as_mut().and_then(Checkpoints::next_part);
        let message = Some(Reply::Intents(intents));
        self.wire.replies.send(pb::PlayResponse { message, checkpoint }).await?;
        self.game.answer_queries(&overlay).await;
        self.checkpoint_if_due(now).await
    }
}
