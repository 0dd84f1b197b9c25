//! Playing many matches in real time, and timing each answer.

use std::{collections::VecDeque, ops::Range, time::Duration};

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, future::try_join_all, stream};
use hindbrain_sdk::{Embedding, Event, Match, Security, Setup, pb};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::fight::{Fight, Moment};
use crate::processes::{Deployment, Usage};

/// Long enough for the bots to meet.
pub(super) const WARM_UP_S: f32 = 3.0;

/// How long the last ticks are waited for.
const LAST_CALL: Duration = Duration::from_secs(2);

pub(super) struct Load {
    pub matches: u16,
    pub hz: f32,
    pub seconds: f32,
    pub security: Security,
}

#[derive(Default)]
pub(super) struct Measurement {
    /// One for each tick, until it or a later one was answered.
    latencies: Vec<Duration>,
    /// Late, skipped, or answered without geometry.
    missed: usize,
    answered_ticks: usize,
    bot_ticks: usize,
    triggers_down: usize,
    bytes: usize,
    intent_bytes: usize,
    checkpoint_bytes: u64,
    pub reopenings: usize,
    cpu_us: u64,
    pub rss_bytes: u64,
    /// With only the first match open.
    pub first_rss_bytes: u64,
}

impl Load {
    pub fn run_on(&self, fights: &[Fight], mut deployment: Deployment) -> Result<Measurement> {
        let address = deployment.address().to_owned();
        self.run(fights, &address, || deployment.usage())
    }

    /// Each match has a thread in this process. This one is the game's, and is not counted.
    pub fn run_embedded(&self, fights: &[Fight], embedding: Embedding) -> Result<Measurement> {
        let embedding = embedding.on_worker();
        let usage = || {
            let (all, game) = (Usage::of_this_process()?, cpu_time::ThreadTime::try_now()?);
            Ok(Usage {
                cpu_us: all.cpu_us.saturating_sub(game.as_duration().as_micros() as u64),
                ..all
            })
        };
        self.measure(fights, async |setup| Match::open_embedded(&embedding, setup), usage)
    }

    pub fn run(
        &self,
        fights: &[Fight],
        address: &str,
        usage: impl FnMut() -> Result<Usage>,
    ) -> Result<Measurement> {
        self.measure(fights, async |setup| Match::open(address, setup).await, usage)
    }

    /// The matches take the fights in turn.
    fn measure(
        &self,
        fights: &[Fight],
        open: impl AsyncFn(Setup) -> Result<Match, hindbrain_sdk::Error>,
        mut usage: impl FnMut() -> Result<Usage>,
    ) -> Result<Measurement> {
        let fights = || (0..u32::from(self.matches)).zip(fights.iter().cycle());
        let mut opening = fights().map(|(index, fight)| {
            let mut setup = fight.setup.clone();
            (setup.settings.name, setup.security) =
                (format!("bench-{}", index + 1), self.security.clone());
            open(setup)
        });
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let mut services = try_join_all(opening.next()).await?;
            let first_rss_bytes = usage()?.rss_bytes;
            services.extend(stream::iter(opening).buffered(16).try_collect::<Vec<_>>().await?);

            let (period, start) = (Duration::from_secs_f32(self.hz.recip()), Instant::now());
            let from = start + Duration::from_secs_f32(WARM_UP_S);
            let until = from + Duration::from_secs_f32(self.seconds);
            // Real matches do not tick in step.
            let playing = fights().zip(&mut services).map(|((index, fight), service)| {
                play(
                    fight,
                    service,
                    start + period * index / u32::from(self.matches),
                    period,
                    from..until,
                )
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
                checkpoint_bytes: after.checkpoint_bytes - before.checkpoint_bytes,
                rss_bytes: after.rss_bytes,
                first_rss_bytes,
                ..Measurement::default()
            };
            played.into_iter().for_each(|part| total.add(part));
            total.latencies.sort_unstable();
            Ok(total)
        })
    }
}

async fn play(
    fight: &Fight,
    service: &mut Match,
    mut due: Instant,
    period: Duration,
    measured: Range<Instant>,
) -> Result<Measurement> {
    let (mut part, mut waiting) = (Measurement::default(), VecDeque::new());
    // When a fight starts over its clock goes back, which clears the bots' memories.
    for (number, moment) in (1..).zip(fight.moments.iter().cycle()) {
        if due >= measured.end {
            break;
        }
        sleep_until(due).await;
        moment.declarations.iter().for_each(|declarations| service.declare(declarations.clone()));
        service.send(pb::Tick { number, ..moment.tick.clone() });
        waiting.push_back(Sent { number, due, moment, is_measured: measured.contains(&due) });
        due += period;
        if let Some(Event::Lost { cause, .. }) = service.take_event() {
            tracing::warn!(cause, "a match was lost, and is being opened again");
            part.reopenings += 1;
        }
        let deadline = if due < measured.end { due } else { due + LAST_CALL };
        while !waiting.is_empty()
            && let Ok(intents) = timeout_at(deadline, service.receive()).await
        {
            let intents = intents?;
            while let Some(sent) = waiting.pop_front_if(|sent| sent.number <= intents.tick) {
                part.count(&sent, Some(&intents), period);
            }
        }
    }
    waiting.iter().for_each(|sent| part.count(sent, None, period));
    Ok(part)
}

struct Sent<'a> {
    number: u64,
    due: Instant,
    moment: &'a Moment,
    is_measured: bool,
}

impl Measurement {
    /// The intents have just come, and may be for a later tick.
    fn count(&mut self, sent: &Sent, intents: Option<&pb::Intents>, period: Duration) {
        if !sent.is_measured {
            return;
        }
        let latency = sent.due.elapsed();
        let answer = intents.filter(|intents| intents.tick == sent.number && !intents.degraded);
        self.latencies.push(latency);
        self.missed += usize::from(answer.is_none() || latency > period);
        self.bytes += sent.moment.bytes;
        if let Some(answer) = answer {
            let fires = answer.intents.iter().filter_map(|intent| intent.fire);
            self.answered_ticks += 1;
            self.intent_bytes += prost::Message::encoded_len(answer);
            self.bot_ticks += sent.moment.bots;
            self.triggers_down += fires.filter(|fire| fire.trigger).count();
        }
    }

    fn add(&mut self, part: Self) {
        self.latencies.extend(part.latencies);
        self.missed += part.missed;
        self.answered_ticks += part.answered_ticks;
        self.bot_ticks += part.bot_ticks;
        self.triggers_down += part.triggers_down;
        self.bytes += part.bytes;
        self.intent_bytes += part.intent_bytes;
        self.reopenings += part.reopenings;
    }

    pub fn cpu_us_per_bot_tick(&self) -> f64 {
        self.cpu_us as f64 / self.bot_ticks.max(1) as f64
    }

    pub fn cpu_us_per_tick(&self) -> f64 {
        self.cpu_us as f64 / self.answered_ticks.max(1) as f64
    }

    pub fn bytes_per_tick(&self) -> f64 {
        self.bytes as f64 / self.latencies.len().max(1) as f64
    }

    pub fn checkpoint_bytes_fraction(&self) -> f64 {
        self.checkpoint_bytes as f64 / (self.bytes + self.intent_bytes).max(1) as f64
    }

    pub fn missed_fraction(&self) -> f64 {
        self.missed as f64 / self.latencies.len().max(1) as f64
    }

    pub fn firing_fraction(&self) -> f64 {
        self.triggers_down as f64 / self.bot_ticks.max(1) as f64
    }

    pub fn latency_ms(&self, quantile: f64) -> f64 {
        self.latencies
            .get((self.latencies.len() as f64 * quantile) as usize)
            .map_or(0.0, |latency| latency.as_secs_f64() * 1e3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_that_is_late_skipped_or_blind_is_missed_and_keeps_its_whole_latency() {
        let (period, moment) = (Duration::from_secs(10), &Moment::default());
        let measure = |age, tick, degraded| {
            let mut measurement = Measurement::default();
            let sent = Sent { number: 5, due: Instant::now() - age, moment, is_measured: true };
            let intents = pb::Intents { tick, degraded, ..Default::default() };
            measurement.count(&sent, Some(&intents), period);
            measurement
        };
        assert_eq!(measure(Duration::ZERO, 5, false).missed, 0);
        assert_eq!(measure(Duration::ZERO, 6, false).missed, 1);
        assert_eq!(measure(Duration::ZERO, 5, true).missed, 1);
        let late = measure(period * 2, 5, false);
        assert!(late.missed == 1 && late.latency_ms(0.99) >= 20_000.0);
    }
}
