//! `bench --faults`: real-time matches against a fleet that keeps losing processes.

use std::{sync::Mutex, thread, time::Duration};

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use futures::future::{join, join_all, try_join_all};
use hindbrain_arena::Deathmatch;
use hindbrain_library::Cache;
use hindbrain_ops::lock;
use hindbrain_sdk::{Error, Event, Match};
use serde::Serialize;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::{
    fleet::{Fleet, Harm},
    witness::{self, Phase, Testimony},
};
use crate::{
    level::{ChosenGround, WithGround},
    output::{print_json, say},
    serve::Service,
};

/// Before each fault: long enough for standbys to be found again.
const CALM: Duration = Duration::from_secs(3);
/// After each: a match with no answer by then is lost.
const AFTERMATH: Duration = Duration::from_secs(3);
/// For a process that has no stand-in: how long a frozen one stays so, and how long all brains are gone.
const OUTAGE: Duration = Duration::from_secs(3);
/// Enough that the replica that is harmed has some.
const WITNESSES: u32 = 12;

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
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
    /// All three services in one process, which is started again at once
    KillLone,
    /// The same, stopped for 3 s
    FreezeLone,
    DrainLone,
    /// Both, for 3 s
    KillAllBrains,
}

impl Fault {
    pub const USUAL: [Self; 6] = [
        Self::KillBrain,
        Self::FreezeBrain,
        Self::DrainBrain,
        Self::KillGeometry,
        Self::KillWorld,
        Self::KillLone,
    ];

    /// No service is all three in one process.
    fn parts(self) -> (Harm, Option<Service>) {
        let harms = [Harm::Kill, Harm::Freeze, Harm::Drain];
        let services = [
            Some(Service::Brain),
            Some(Service::Geometry),
            Some(Service::World),
            None,
            Some(Service::Brain),
        ];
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
    /// How often a game had to open its match again.
    reopenings: usize,
    /// In any match, between one intent with geometry's answers and the next. Undisturbed, that is
    /// one tick. After the fault, only the intents of ticks that were sent after it count.
    longest_gap_ms: f64,
    /// Not answered before the next was due, or answered without geometry.
    missed_ticks: usize,
    /// The most that any witness forgot. Null if one never answered.
    memory_lost_ms: Option<f64>,
    /// The jobs that the witnesses finished from before the fault to the end of its aftermath, and
    /// those that they began or finished twice.
    deeds: usize,
    repeats: usize,
    /// By the end of the aftermath, without being killed. Only for a drain.
    #[serde(skip_serializing_if = "Option::is_none")]
    exited: Option<bool>,
}

struct Injection {
    fault: Fault,
    at: Instant,
    end: Instant,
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
    games: impl Fn() -> Result<Vec<Deathmatch>>,
    hz: f32,
    faults: &[Fault],
    cache: &Cache,
    ground: Option<ChosenGround>,
    json: bool,
) -> Result<()> {
    let is_lone = |fault: &Fault| fault.parts().1.is_none();
    let mut report = Report { matches: 0, faults: Vec::new() };
    for faults in faults.chunk_by(|a, b| is_lone(a) == is_lone(b)) {
        let fleet = if is_lone(&faults[0]) { Fleet::lone(cache) } else { Fleet::start(cache) }?;
        let games = games()?;
        report.matches = games.len();
        report.faults.extend(try_faults(fleet, games, hz, faults)?);
    }
    if json {
        return Ok(print_json(&WithGround { report, ground })?);
    }
    say!("fault            streams hit matches lost longest gap missed ticks memory lost repeats");
    for outcome in report.faults {
        let Outcome { streams_hit, matches_lost, longest_gap_ms, missed_ticks, repeats, .. } =
            outcome;
        let memory =
            outcome.memory_lost_ms.map_or("unknown".to_owned(), |it| format!("{it:.0} ms"));
        say!(
            "{:<16} {streams_hit:>11} {matches_lost:>12} {longest_gap_ms:>8.0} ms {missed_ticks:>12} {memory:>11} {repeats:>7}",
            name_of(outcome.name)
        );
    }
    Ok(())
}

fn try_faults(
    mut fleet: Fleet,
    mut games: Vec<Deathmatch>,
    hz: f32,
    faults: &[Fault],
) -> Result<Vec<Outcome>> {
    let (address, period) = (fleet.address(), Duration::from_secs_f32(hz.recip()));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let setups = games
        .iter_mut()
        .map(|game| game.setup(false))
        .chain((0..WITNESSES).map(|_| witness::setup(hz)));
    let mut services =
        runtime.block_on(try_join_all(setups.map(|setup| Match::open(&address, setup))))?;
    let (witnesses, phase) = (services.split_off(games.len()), Mutex::new(Phase::Before(0)));
    let ((played, testimonies), injections) = thread::scope(|scope| {
        let saboteur = scope.spawn(|| inject(&mut fleet, faults, &phase));
        let (start, count) = (Instant::now(), games.len() as u32);
        let is_over = || saboteur.is_finished();
        let phase = || if is_over() { Phase::Over } else { *lock(&phase) };
        let players = (0..).zip(games.iter_mut().zip(services));
        let playing = players.map(|(index, (game, service))| {
            play(game, service, start + period * index / count, period, &is_over)
        });
        // Spread over a second, so that the fault finds their checkpoints at every age.
        let testifying = (0..).zip(witnesses).map(|(index, service)| {
            witness::testify(
                service,
                start + Duration::from_secs(1) * index / WITNESSES,
                period,
                &phase,
            )
        });
        (runtime.block_on(join(join_all(playing), join_all(testifying))), saboteur.join())
    });
    let injections = injections.map_err(|_| anyhow!("injecting the faults failed"))??;
    let outcome = |(index, injection)| {
        let mut outcome = judge(injection, &played, period);
        hear(&testimonies, index, injection, &mut outcome);
        outcome
    };
    Ok(injections.iter().enumerate().map(outcome).collect())
}

fn hear(testimonies: &[Testimony], index: usize, injection: &Injection, outcome: &mut Outcome) {
    let during = |times: &[Instant]| {
        times.iter().filter(|it| (injection.at - CALM..injection.end).contains(it)).count()
    };
    outcome.deeds = testimonies.iter().map(|it| during(&it.deeds)).sum();
    outcome.repeats = testimonies.iter().map(|it| during(&it.repeats)).sum();
    let mut losses = testimonies.iter().map(|it| *it.memory_lost_s.get(index)?);
    outcome.memory_lost_ms =
        losses.try_fold(0.0, |most: f64, lost_s| Some(most.max((lost_s? * 1e3).round())));
}

fn name_of(fault: Fault) -> String {
    fault.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn inject(fleet: &mut Fleet, faults: &[Fault], phase: &Mutex<Phase>) -> Result<Vec<Injection>> {
    let each = |(index, &fault): (usize, &Fault)| {
        *lock(phase) = Phase::Before(index);
        thread::sleep(CALM);
        let (harm, service) = fault.parts();
        let (victim, streams_hit) = fleet.busiest(service)?;
        let victims = if fault == Fault::KillAllBrains { fleet.all(service) } else { vec![victim] };
        eprintln!("injecting {}", name_of(fault));
        *lock(phase) = Phase::Struck(index);
        victims.iter().try_for_each(|&victim| fleet.harm(victim, harm))?;
        let (at, mut exited) = (Instant::now(), None);
        let has_stand_in = service.is_some() && fault != Fault::KillAllBrains;
        match fault {
            Fault::FreezeLone => {
                thread::sleep(OUTAGE);
                fleet.harm(victim, Harm::Thaw)?;
            }
            _ if has_stand_in => {}
            _ => {
                // A lone process that drains has nowhere to send its matches, and waits to be killed.
                thread::sleep(if fault == Fault::KillLone { Duration::ZERO } else { OUTAGE });
                victims.iter().try_for_each(|&victim| fleet.replace(victim))?;
            }
        }
        let end = Instant::now() + AFTERMATH;
        thread::sleep(AFTERMATH * 2 / 3);
        *lock(phase) = Phase::Recovered(index);
        // The last ticks of the aftermath need time to be answered too.
        thread::sleep(AFTERMATH / 3 + AFTERMATH / 10);
        if has_stand_in {
            exited = (harm == Harm::Drain).then_some(fleet.has_exited(victim)?);
            fleet.replace(victim)?;
        }
        Ok(Injection { fault, at, end, streams_hit, exited })
    };
    faults.iter().enumerate().map(each).collect()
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
    let &Injection { fault, at, end, streams_hit, exited } = injection;
    let mut outcome = Outcome {
        name: fault,
        streams_hit,
        matches_lost: 0,
        reopenings: 0,
        longest_gap_ms: 0.0,
        missed_ticks: 0,
        memory_lost_ms: None,
        deeds: 0,
        repeats: 0,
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
            end: start + period * 21 / 2 + AFTERMATH,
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
