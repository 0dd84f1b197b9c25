//! Playing many matches in real time, and timing each answer.

use std::time::Duration;

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, future::try_join_all, stream};
use hindbrain_arena::{Deathmatch, Report};
use hindbrain_sdk::{Match, Security, Setup, pb};
use prost::Message;
use tokio::time::{Instant, sleep_until, timeout_at};

use crate::processes::{Deployment, Usage};

/// Long enough for the bots to meet.
pub(super) const WARM_UP_S: f32 = 3.0;
/// How many of each match's ticks are kept for the floor.
const KEPT_TICKS: usize = 100;

pub(super) struct Load {
    pub hz: f32,
    pub seconds: f32,
}

/// One match's game: an arena at first, and after `rewind` a replay of that arena's ticks.
pub(super) struct Player {
    game: Deathmatch,
    setup: Setup,
    sent: Vec<pb::Tick>,
    is_replay: bool,
}

#[derive(Default)]
pub(super) struct Measurement {
    /// One for each tick. An unanswered one counts as a whole period.
    latencies: Vec<Duration>,
    missed: usize,
    bot_ticks: usize,
    bytes: usize,
    cpu_us: u64,
    pub rss_bytes: u64,
}

impl Load {
    pub fn run_on(
        &self,
        players: &mut [Player],
        mut deployment: Deployment,
    ) -> Result<Measurement> {
        let address = deployment.address().to_owned();
        self.run(players, &address, || deployment.usage())
    }

    pub fn run(
        &self,
        players: &mut [Player],
        address: &str,
        mut usage: impl FnMut() -> Result<Usage>,
    ) -> Result<Measurement> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let opening = stream::iter(players.iter())
                .map(|player| Match::open(address, player.setup.clone()));
            let services: Vec<_> = opening.buffered(16).try_collect().await?;

            let (period, start, count) =
                (Duration::from_secs_f32(self.hz.recip()), Instant::now(), players.len() as u32);
            let from = start + Duration::from_secs_f32(WARM_UP_S);
            let until = from + Duration::from_secs_f32(self.seconds);
            // Real matches do not tick in step.
            let playing =
                (0..).zip(players.iter_mut().zip(services)).map(|(index, (player, service))| {
                    player.play(service, start + period * index / count, period, from..until)
                });
            let watching = async {
                sleep_until(from).await;
                let before = usage()?;
                sleep_until(until).await;
                Ok((before, usage()?))
            };
            let (played, (before, after)) = tokio::try_join!(try_join_all(playing), watching)?;

            let mut total = Measurement {
                cpu_us: after.cpu_us - before.cpu_us,
                rss_bytes: after.rss_bytes,
                ..Measurement::default()
            };
            for (part, _still_open) in played {
                total.latencies.extend(part.latencies);
                (total.missed, total.bot_ticks, total.bytes) = (
                    total.missed + part.missed,
                    total.bot_ticks + part.bot_ticks,
                    total.bytes + part.bytes,
                );
            }
            total.latencies.sort_unstable();
            Ok(total)
        })
    }
}

impl Player {
    pub fn live(mut game: Deathmatch, security: Security) -> Self {
        let mut setup = game.setup(false);
        setup.security = security;
        Self { setup, game, sent: Vec::new(), is_replay: false }
    }

    pub fn rewind(&mut self) {
        self.is_replay = true;
    }

    pub fn report(&self) -> Report {
        self.game.report()
    }

    async fn play(
        &mut self,
        mut service: Match,
        mut due: Instant,
        period: Duration,
        measured: std::ops::Range<Instant>,
    ) -> Result<(Measurement, Match)> {
        let mut part = Measurement::default();
        for number in 1.. {
            if due >= measured.end {
                break;
            }
            let tick = self.next_tick(&mut service, number, measured.contains(&due));
            let (bytes, bots) = (
                tick.encoded_len(),
                tick.entities.iter().filter(|entity| entity.own.is_some()).count(),
            );
            sleep_until(due).await;
            service.send(tick);
            let latency = self
                .await_answer(&mut service, number, due + period)
                .await?
                .map(|answered| answered - due);
            if measured.contains(&due) {
                part.latencies.push(latency.unwrap_or(period));
                part.missed += usize::from(latency.is_none_or(|latency| latency > period));
                part.bot_ticks += latency.map_or(0, |_| bots);
                part.bytes += bytes;
            }
            due += period;
        }
        Ok((part, service))
    }

    fn next_tick(&mut self, service: &mut Match, number: u64, keep: bool) -> pb::Tick {
        if self.is_replay {
            return pb::Tick {
                number,
                ..self
                    .sent
                    .get(number as usize % self.sent.len().max(1))
                    .cloned()
                    .unwrap_or_default()
            };
        }
        if number > 1 {
            self.game.advance();
        }
        self.game
            .take_declarations()
            .into_iter()
            .for_each(|declarations| service.declare(declarations));
        let tick = self.game.tick();
        if keep && self.sent.len() < KEPT_TICKS {
            self.sent.push(tick.clone());
        }
        tick
    }

    /// When the tick was answered, if that was by the deadline.
    async fn await_answer(
        &mut self,
        service: &mut Match,
        number: u64,
        deadline: Instant,
    ) -> Result<Option<Instant>> {
        while let Ok(intents) = timeout_at(deadline, service.receive()).await {
            let (intents, now) = (intents?, Instant::now());
            let is_answer = intents.tick == number;
            if !self.is_replay {
                self.game.accept(intents);
            }
            if is_answer {
                return Ok(Some(now));
            }
        }
        Ok(None)
    }
}

impl Measurement {
    pub fn cpu_us_per_bot_tick(&self) -> f64 {
        self.cpu_us as f64 / self.bot_ticks.max(1) as f64
    }

    pub fn bytes_per_tick(&self) -> f64 {
        self.bytes as f64 / self.latencies.len().max(1) as f64
    }

    pub fn missed_fraction(&self) -> f64 {
        self.missed as f64 / self.latencies.len().max(1) as f64
    }

    pub fn latency_ms(&self, quantile: f64) -> f64 {
        self.latencies
            .get((self.latencies.len() as f64 * quantile) as usize)
            .map_or(0.0, |latency| latency.as_secs_f64() * 1e3)
    }
}
