//! `bench --faults`: real-time matches against a fleet that keeps losing processes.

use std::{thread, time::Duration};

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use futures::future::{join_all, try_join_all};
use hindbrain_arena::Deathmatch;
use hindbrain_library::Cache;
use hindbrain_sdk::{Error, Event, Match};
use serde::Serialize;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::fleet::{Fleet, Harm};
use crate::{
    level::{ChosenGround, WithGround},
    output::{print_json, say},
    serve::Service,
};

/// Before each fault: long enough for standbys to be found again.
const CALM: Duration = Duration::from_secs(3);
/// After each: a match with no answer by then is lost.
const AFTERMATH: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub(super) enum Fault {
    KillBrain,
    FreezeBrain,
    DrainBrain,
    KillGeometry,
    FreezeGeometry,
    DrainGeometry,
    KillWorld,
    FreezeWorld,
    DrainWorld,
}

impl Fault {
    pub const USUAL: [Self; 5] =
        [Self::KillBrain, Self::FreezeBrain, Self::DrainBrain, Self::KillGeometry, Self::KillWorld];

    fn parts(self) -> (Harm, Service) {
        let (harms, services) = (
            [Harm::Kill, Harm::Freeze, Harm::Drain],
            [Service::Brain, Service::Geometry, Service::World],
        );
        (harms[self as usize % 3], services[self as usize / 3])
    }
}

#[derive(Serialize)]
struct Report {
    matches: usize,
    faults: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    name: Fault,
    /// On the replica that was harmed. Geometry has up to two for each match.
    streams_hit: u32,
    matches_lost: usize,
    /// How often a game had to open its match again, which costs the bots their memory.
    reopenings: usize,
    /// In any match, between one intent with geometry's answers and the next. Undisturbed, that is
    /// one tick. After the fault, only the intents of ticks that were sent after it count.
    longest_gap_ms: f64,
    /// Not answered before the next was due, or answered without geometry.
    missed_ticks: usize,
    /// By the end of the aftermath, without being killed. Only for a drain.
    #[serde(skip_serializing_if = "Option::is_none")]
    exited: Option<bool>,
}

struct Injection {
    fault: Fault,
    at: Instant,
    streams_hit: u32,
    exited: Option<bool>,
}

/// When a tick was due, and when it had an answer that geometry had a part in.
type Timing = (Instant, Option<Instant>);

#[derive(Default)]
struct Played {
    timings: Vec<Timing>,
    /// When the game was told that the service was lost.
    losses: Vec<Instant>,
}

pub(super) fn run(
    mut games: Vec<Deathmatch>,
    hz: f32,
    faults: &[Fault],
    cache: &Cache,
    ground: Option<ChosenGround>,
    json: bool,
) -> Result<()> {
    let (mut fleet, period) = (Fleet::start(cache)?, Duration::from_secs_f32(hz.recip()));
    let address = fleet.addresses(Service::World);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let services = runtime.block_on(try_join_all(
        games.iter_mut().map(|game| Match::open(&address, game.setup(false))),
    ))?;
    let (timings, injections) = thread::scope(|scope| {
        let saboteur = scope.spawn(|| inject(&mut fleet, faults));
        let (start, count) = (Instant::now(), games.len() as u32);
        let is_over = || saboteur.is_finished();
        let players = (0..).zip(games.iter_mut().zip(services));
        let playing = players.map(|(index, (game, service))| {
            play(game, service, start + period * index / count, period, &is_over)
        });
        (runtime.block_on(join_all(playing)), saboteur.join())
    });
    let injections = injections.map_err(|_| anyhow!("injecting the faults failed"))??;
    let report = Report {
        matches: games.len(),
        faults: injections.iter().map(|injection| judge(injection, &timings, period)).collect(),
    };
    if json {
        return Ok(print_json(&WithGround { report, ground })?);
    }
    say!(
        "{:<16} {:>11} {:>12} {:>11} {:>12}",
        "fault",
        "streams hit",
        "matches lost",
        "longest gap",
        "missed ticks"
    );
    for Outcome { name, streams_hit, matches_lost, longest_gap_ms, missed_ticks, .. } in
        report.faults
    {
        say!(
            "{:<16} {streams_hit:>11} {matches_lost:>12} {longest_gap_ms:>8.0} ms {missed_ticks:>12}",
            name_of(name)
        );
    }
    Ok(())
}

fn name_of(fault: Fault) -> String {
    fault.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn inject(fleet: &mut Fleet, faults: &[Fault]) -> Result<Vec<Injection>> {
    let each = |&fault: &Fault| {
        thread::sleep(CALM);
        let (harm, service) = fault.parts();
        let (victim, streams_hit) = fleet.busiest(service)?;
        eprintln!("injecting {}", name_of(fault));
        fleet.harm(victim, harm)?;
        let at = Instant::now();
        // The last ticks of the aftermath need time to be answered too.
        thread::sleep(AFTERMATH + AFTERMATH / 10);
        let exited = (harm == Harm::Drain).then_some(fleet.has_exited(victim)?);
        fleet.replace(victim)?;
        Ok(Injection { fault, at, streams_hit, exited })
    };
    faults.iter().map(each).collect()
}

async fn play(
    game: &mut Deathmatch,
    mut service: Match,
    mut due: Instant,
    period: Duration,
    is_over: &impl Fn() -> bool,
) -> Played {
    let (mut timings, mut first_number) = (Vec::<Timing>::new(), None);
    let mut losses = Vec::new();
    sleep_until(due).await;
    while !is_over() {
        game.take_declarations().into_iter().for_each(|declarations| service.declare(declarations));
        let tick = game.tick();
        let first = *first_number.get_or_insert(tick.number);
        service.send(tick);
        timings.push((due, None));
        due += period;
        while let Ok(answer) = timeout_at(due, service.receive()).await {
            match answer {
                Ok(intents) => {
                    timings[(intents.tick - first) as usize].1 =
                        (!intents.degraded).then(Instant::now);
                    game.accept(intents);
                }
                Err(Error::Refused(cause)) => eprintln!("warning: {cause}"),
                Err(_) => sleep_until(due).await,
            }
            if Instant::now() >= due {
                break;
            }
        }
        while let Some(event) = service.take_event() {
            losses.extend(matches!(event, Event::Lost { .. }).then(Instant::now));
        }
        game.advance();
    }
    Played { timings, losses }
}

fn judge(injection: &Injection, matches: &[Played], period: Duration) -> Outcome {
    let &Injection { fault, at, streams_hit, exited } = injection;
    let end = at + AFTERMATH;
    let mut outcome = Outcome {
        name: fault,
        streams_hit,
        matches_lost: 0,
        reopenings: 0,
        longest_gap_ms: 0.0,
        missed_ticks: 0,
        exited,
    };
    for Played { timings, losses } in matches {
        outcome.reopenings +=
            losses.iter().filter(|lost| (at - period..end).contains(lost)).count();
        let before = timings
            .iter()
            .filter(|(due, _)| *due < at)
            .filter_map(|&(_, answered)| answered)
            .filter(|&answered| answered <= at)
            .max();
        let after = || timings.iter().filter(|(due, _)| (at..end).contains(due));
        let answers: Vec<_> = [before.unwrap_or(at)]
            .into_iter()
            .chain(after().filter_map(|&(_, answered)| answered))
            .collect();
        let last = answers[answers.len() - 1];
        let longest = answers
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .fold(end.saturating_duration_since(last), Duration::max);
        outcome.longest_gap_ms = outcome.longest_gap_ms.max(longest.as_secs_f64() * 1e3);
        outcome.matches_lost += usize::from(last + AFTERMATH / 6 + period < end);
        let in_flight = timings.iter().filter(|(due, _)| (at - period..at).contains(due));
        outcome.missed_ticks += in_flight
            .chain(after())
            .filter(|&&(due, answered)| answered.is_none_or(|answered| answered > due + period))
            .count();
    }
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_runs_to_the_first_good_answer_and_a_match_that_stays_silent_is_lost() {
        let (start, period) = (Instant::now(), Duration::from_millis(50));
        let timings = |silent: std::ops::Range<u32>| {
            let timing = |tick| {
                (start + period * tick, (!silent.contains(&tick)).then(|| start + period * tick))
            };
            (0..100).map(timing).collect::<Vec<_>>()
        };
        let injection = Injection {
            fault: Fault::KillBrain,
            at: start + period * 21 / 2,
            streams_hit: 1,
            exited: None,
        };
        let judged = |silent| {
            let outcome = judge(
                &injection,
                &[Played { timings: timings(silent), ..Played::default() }],
                period,
            );
            (outcome.matches_lost, outcome.longest_gap_ms.round(), outcome.missed_ticks)
        };
        assert_eq!(judged(0..0), (0, 50.0, 0));
        assert_eq!(judged(11..15), (0, 250.0, 4));
        assert_eq!(judged(11..100), (1, 3025.0, 60));
    }
}
