//! `bench --crowd`: the heaviest matches that are allowed, and what they do to a neighbour.

use std::{
    f32::consts::TAU,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use hindbrain_library::Cache;
use hindbrain_model::{KeyedRandom, limits};
use hindbrain_sdk::{Controls, Match, Setup, pb};
use serde::Serialize;

use super::{fight::Fight, load::Load, yard};
use crate::{
    output::{print_json, say},
    processes::Deployment,
};

/// All are within sight of each other.
const HALF_WIDTH_M: f32 = 17.0;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Weight {
    /// 1,024 of them.
    Bots,
    /// And 3,072 other bodies.
    Entities,
    /// And 1,024 sounds, 1,024 reveals and 256 clouds of smoke.
    Everything,
}

#[derive(Serialize)]
struct Report {
    /// CPU for each bot in each tick, of 1,024 in mutual sight and of 16.
    crowd_us_per_bot_tick: f64,
    few_us_per_bot_tick: f64,
    cost_ratio: f64,
    neighbours: Vec<Neighbour>,
}

#[derive(Serialize)]
struct Neighbour {
    beside: Weight,
    /// Null for the default.
    threads: Option<u8>,
    missed_fraction: f64,
    p99_ms: f64,
    reopenings: usize,
    /// The share of the heavy match's own ticks that were answered.
    heavy_answered_fraction: f64,
}

/// Two teams on an open floor. Bodies do as their bots ask, and nobody dies.
struct Crowd {
    tick: pb::Tick,
    bots: usize,
    hz: f32,
    controls: Controls,
}

fn somewhere(key: u64, height: f32) -> [f32; 3] {
    let random = KeyedRandom::new(key);
    let [x, z] = ["x", "z"].map(|axis| random.named(axis).between(-HALF_WIDTH_M, HALF_WIDTH_M));
    [x, height, z]
}

impl Crowd {
    fn new(bots: usize, weight: Weight, hz: f32) -> Self {
        let bodies = if weight == Weight::Bots { bots } else { limits::ENTITIES } as u64;
        let body = |id: u64| pb::Entity {
            yaw: KeyedRandom::new(id).between(-TAU / 2.0, TAU / 2.0),
            ..yard::body(id, id as u32 % 2, somewhere(id, 0.0))
        };
        let mut tick = pb::Tick { entities: (0..bodies).map(body).collect(), ..Default::default() };
        if weight == Weight::Everything {
            let events = || (0..limits::EVENTS as u64).map(|index| index * 3 + 1);
            let shot = |id| pb::Sound {
                cause: Some(id),
                position: Some(somewhere(id, 1.0).into()),
                ..Default::default()
            };
            tick.sounds = events().map(shot).collect();
            tick.reveals =
                events().map(|entity| pb::Reveal { entity, ..Default::default() }).collect();
            let cloud =
                |key: u64| pb::Smoke { centre: Some(somewhere(!key, 1.0).into()), radius: 0.5 };
            tick.overlay.get_or_insert_default().smoke =
                (0..limits::OVERLAY_SHAPES as u64).map(cloud).collect();
        }
        Self { tick, bots, hz, controls: Controls::default() }
    }

    fn setup(&self, lockstep: bool) -> Setup {
        let mut setup = yard::setup(HALF_WIDTH_M + 2.0, self.hz);
        setup.settings.lockstep = lockstep;
        setup.declarations.bots =
            (0..self.bots as u64).map(|id| pb::Bot { id, ..Default::default() }).collect();
        setup
    }

    fn next_tick(&mut self) -> pb::Tick {
        self.tick.number += 1;
        self.tick.time_s += f64::from(self.hz.recip());
        for body in &mut self.tick.entities[..self.bots] {
            let Some(control) = self.controls.take(body.id, 0, self.tick.time_s) else { continue };
            let at = body.position.get_or_insert_default();
            at.x = (at.x + control.velocity[0] / self.hz).clamp(-HALF_WIDTH_M, HALF_WIDTH_M);
            at.z = (at.z + control.velocity[2] / self.hz).clamp(-HALF_WIDTH_M, HALF_WIDTH_M);
            (body.yaw, body.elevation) = (control.yaw, control.elevation);
        }
        self.tick.clone()
    }

    /// In real time, until told to stop. Gives the share of its ticks that were answered.
    fn play(mut self, mut service: Match, is_over: &AtomicBool) -> Result<f64> {
        let (started, mut answered) = (Instant::now(), 0);
        while !is_over.load(Relaxed) {
            service.send(self.next_tick());
            thread::sleep(
                Duration::from_secs_f64(self.tick.time_s).saturating_sub(started.elapsed()),
            );
            if let Some(intents) = service.poll()? {
                self.controls.accept(intents);
                answered += 1;
            }
        }
        Ok(f64::from(answered) / self.tick.number as f64)
    }
}

/// The same 10 s of fighting, for as many matches as make up 1,024 bots.
fn cost_us(bots: usize, hz: f32, cache: &Cache) -> Result<f64> {
    let mut deployment = Deployment::of_services(false, cache, &[])?;
    let open = |_| {
        let crowd = Crowd::new(bots, Weight::Bots, hz);
        anyhow::Ok((Match::open_blocking(deployment.address(), crowd.setup(true))?, crowd))
    };
    let mut matches = (0..limits::BOTS / bots).map(open).collect::<Result<Vec<_>>>()?;
    let (before, ticks) = (deployment.usage()?.cpu_us, (10.0 * hz) as usize);
    for _ in 0..ticks {
        for (service, crowd) in &mut matches {
            let intents = service.step_blocking(crowd.next_tick())?;
            crowd.controls.accept(intents);
        }
    }
    Ok((deployment.usage()?.cpu_us - before) as f64 / (ticks * limits::BOTS) as f64)
}

fn beside(
    weight: Weight,
    threads: Option<u8>,
    load: &Load,
    fights: &[Fight],
    cache: &Cache,
) -> Result<Neighbour> {
    let flags: Vec<_> = threads.iter().map(|it| format!("--threads={it}").into()).collect();
    let mut deployment = Deployment::of_services(false, cache, &flags)?;
    let (address, crowd) =
        (deployment.address().to_owned(), Crowd::new(limits::BOTS, weight, load.hz));
    let (heavy, is_over) =
        (Match::open_blocking(&address, crowd.setup(false))?, AtomicBool::new(false));
    let (measured, answered) = thread::scope(|scope| {
        let heavy = scope.spawn(|| crowd.play(heavy, &is_over));
        // By now its cost has been measured, and the neighbour must still be let in.
        thread::sleep(Duration::from_secs(1));
        let measured = load.run(fights, &address, || deployment.usage());
        is_over.store(true, Relaxed);
        (measured, heavy.join())
    });
    let measured = measured?;
    Ok(Neighbour {
        beside: weight,
        threads,
        missed_fraction: measured.missed_fraction(),
        p99_ms: measured.latency_ms(0.99),
        reopenings: measured.reopenings,
        heavy_answered_fraction: answered.map_err(|_| anyhow!("the heavy match failed"))??,
    })
}

pub(super) fn run(load: &Load, fights: &[Fight], cache: &Cache, json: bool) -> Result<()> {
    eprintln!("measuring 1,024 bots in one match, and in matches of 16");
    let (crowd, few) = (cost_us(limits::BOTS, load.hz, cache)?, cost_us(16, load.hz, cache)?);
    let mut neighbours = Vec::new();
    for weight in [Weight::Bots, Weight::Entities, Weight::Everything] {
        eprintln!("measuring a neighbour of a heavy match");
        for threads in [Some(1), None] {
            neighbours.push(beside(weight, threads, load, fights, cache)?);
        }
    }
    let report = Report {
        crowd_us_per_bot_tick: crowd,
        few_us_per_bot_tick: few,
        cost_ratio: crowd / few,
        neighbours,
    };
    if json {
        return Ok(print_json(&report)?);
    }
    say!("a bot among 1,024 costs {crowd:.1} µs, {:.2} times one among 16", report.cost_ratio);
    say!("beside      threads  missed      p99  reopened  heavy answered");
    for it in report.neighbours {
        say!(
            "{:<11} {:>7} {:>6.1}% {:>5.1} ms {:>9} {:>14.0}%",
            ["bots", "entities", "everything"][it.beside as usize],
            it.threads.map_or("default".to_owned(), |it| it.to_string()),
            100.0 * it.missed_fraction,
            it.p99_ms,
            it.reopenings,
            100.0 * it.heavy_answered_fraction
        );
    }
    Ok(())
}
