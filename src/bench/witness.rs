//! A match of one bot that shows, through the protocol alone, what a fault has cost its mind.
//!
//! The game reveals an enemy on every tick until the fault, and afterwards asks when the bot last
//! knew of it. All the while the bot is given short jobs, each of which must be done once.

use std::time::Duration;

use hindbrain_sdk::{Controls, Match, Setup, pb};
use tokio::time::{Instant, sleep_until};

use super::yard;

const BOT: u64 = 1;
const JOB_S: f32 = 0.4;
const JOB_EVERY_S: f64 = 1.3;

#[derive(Default)]
pub(super) struct Testimony {
    /// For each fault: from what the bot last remembers to the last that it was told.
    pub memory_lost_s: Vec<Option<f64>>,
    /// When each job was done, and when any was begun or finished a second time.
    pub deeds: Vec<Instant>,
    pub repeats: Vec<Instant>,
}

/// How far the faults have got.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Before(usize),
    Struck(usize),
    Recovered(usize),
    Over,
}

pub(super) fn setup(hz: f32) -> Setup {
    let mut setup = yard::setup(5.0, hz);
    let name = "witness".to_owned();
    let profile = pb::Profile { name: name.clone(), memory_s: Some(60.0), ..Default::default() };
    setup.declarations.profiles.push(profile);
    setup.declarations.bots.push(pb::Bot { id: BOT, profile: name, ..Default::default() });
    setup
}

fn job(revision: u32) -> pb::Declarations {
    // It is another job each time, even if the last is unfinished.
    let point = Some([0.01 * (revision % 16) as f32, 1.0, -0.5].into());
    let task =
        pb::order::Task::Interact(pb::Interact { point, seconds: JOB_S, ..Default::default() });
    let engagement = pb::Engagement::HoldFire.into();
    let order =
        pb::Order { bot: BOT, revision, task: Some(task), engagement, ..Default::default() };
    pb::Declarations { orders: vec![order], ..Default::default() }
}

pub(super) async fn testify(
    mut service: Match,
    start: Instant,
    period: Duration,
    phase: &impl Fn() -> Phase,
) -> Testimony {
    let (mut testimony, mut controls) = (Testimony::default(), Controls::default());
    // For each job: the presses of the use key, and the events of its being done.
    let mut jobs: Vec<[u32; 2]> = Vec::new();
    // The jobs that were given and replaced between two polls, whose presses may still come.
    let (mut unseen, mut next_job) = (0..0, 0);
    let (mut revealed_s, mut told_s) = (0.0, 0.0);
    for number in 0.. {
        sleep_until(start + period * number).await;
        let (time_s, phase) = (period.as_secs_f64() * f64::from(number), phase());
        if let Ok(Some(intents)) = service.poll() {
            told_s = if intents.time_s <= revealed_s { intents.time_s } else { told_s };
            for answer in &intents.answers {
                let enemy = answer.contacts.iter().find(|it| it.entity == answer.id + 2);
                let lost_s = told_s - enemy.map_or(0.0, |it| it.perceived_s);
                testimony.memory_lost_s[answer.id as usize] = Some(lost_s.max(0.0));
            }
            let done = intents.events.iter().filter(|it| it.kind() == pb::BotEventKind::OrderDone);
            let mut counted: Vec<_> = done.map(|event| (event.order_revision, 1)).collect();
            let revision =
                intents.intents.first().and_then(|it| it.status).map(|it| it.order_revision);
            controls.accept(intents);
            let is_pressed = controls.take(BOT, 0, time_s).is_some_and(|control| control.use_press);
            if let Some(newest) = revision {
                if newest >= next_job {
                    (unseen, next_job) = (next_job..newest, newest + 1);
                }
                counted.extend(is_pressed.then(|| (unseen.next().unwrap_or(newest), 0)));
            }
            for (revision, which) in counted {
                let count = &mut jobs[revision as usize][which];
                *count += 1;
                match (*count, which) {
                    (2.., _) => testimony.repeats.push(Instant::now()),
                    (_, 1) => testimony.deeds.push(Instant::now()),
                    _ => {}
                }
            }
        }
        if time_s >= JOB_EVERY_S * jobs.len() as f64 {
            service.declare(job(jobs.len() as u32));
            jobs.push([0; 2]);
        }
        let mut tick = pb::Tick { number: number.into(), time_s, ..Default::default() };
        tick.entities.push(yard::body(BOT, 0, [0.0; 3]));
        match phase {
            Phase::Before(fault) => {
                // It will give up on the nearer, and go on remembering the other.
                for (entity, y) in [(1 << 32, -5.0), (fault as u64 + 2, -60.0)] {
                    tick.entities.push(yard::body(entity, 1, [0.0, y, 0.0]));
                    tick.reveals.push(pb::Reveal { entity, ..Default::default() });
                }
                revealed_s = time_s;
            }
            Phase::Recovered(fault) if testimony.memory_lost_s.len() <= fault => {
                testimony.memory_lost_s.resize(fault + 1, None);
                let question = Some(pb::query::Question::Knowledge(BOT));
                let queries = vec![pb::Query { id: fault as u64, question, ..Default::default() }];
                service.declare(pb::Declarations { queries, ..Default::default() });
            }
            Phase::Over => break,
            _ => {}
        }
        service.send(tick);
    }
    testimony
}
