//! The design's promises, under lost, late and repeated ticks and restarts that a seed chooses.
//!
//! `SIMULATION_SEEDS=40..50` runs other seeds.

use std::collections::BTreeMap;

use hindbrain_host::Host;
use hindbrain_model::{KeyedRandom, wrap_angle};
use hindbrain_sdk::{Error, Match, pb};

use crate::support::{BRAIN, Fleet, WORLD, arena, entity, seeds};

const TICKS: u64 = 300;
const LURKER: u64 = 999;
/// The veteran profile's.
const TURN_RATE: f32 = 540.0 * std::f32::consts::PI / 180.0;

/// Plays one match, checks each answer, and returns them all. A hidden enemy is at `lurker`.
fn simulate(seed: u64, has_faults: bool, lurker: impl Fn(u64) -> [f32; 3]) -> Vec<pb::Intents> {
    let (mut fleet, mut game, mut random) =
        (Fleet::new(Host::default()), arena(), KeyedRandom::new(seed));
    let mut service = Match::open_blocking(&fleet.addresses(WORLD), game.setup(true)).unwrap();
    let (mut answers, mut past, mut restarts) = (Vec::new(), Vec::<pb::Tick>::new(), 0);
    let mut answered_s = 0.0;
    for step in 0..TICKS {
        let context = format!("seed {seed}, step {step}");
        game.take_declarations().into_iter().for_each(|declarations| service.declare(declarations));
        let mut tick = game.tick();
        tick.entities.push(entity(LURKER, lurker(step)));
        if random.roll().unit() < 0.02 || (step, restarts) == (TICKS / 2, 0) {
            // Only one can be gone: with no geometry at all, a match is not repeatable.
            let victim = [BRAIN, BRAIN, WORLD][random.roll().below(3)];
            if has_faults {
                fleet.kill(victim);
                fleet.revive(victim);
            }
            restarts += 1;
        }
        if random.roll().unit() > 0.1 {
            let intents = service
                .step_blocking(tick.clone())
                .unwrap_or_else(|error| panic!("{context}: {error}"));
            check(
                &tick,
                &intents,
                (tick.time_s - std::mem::replace(&mut answered_s, tick.time_s)) as f32,
                answers.last(),
                &context,
            );
            game.accept(answers.push_mut(intents).clone());
            if random.roll().unit() < 0.1 {
                // This tick again, or an earlier one late.
                let stale = past
                    .iter()
                    .rev()
                    .nth(random.roll().below(4))
                    .filter(|_| random.roll().unit() < 0.5)
                    .unwrap_or(&tick);
                service.send(stale.clone());
                assert!(
                    matches!(service.receive_blocking(), Err(Error::Refused(_))),
                    "{context}: an old tick was answered"
                );
            }
        }
        past.push(tick);
        game.advance();
    }
    assert!(game.report().hits > 0, "seed {seed}: play did not go on");
    answers
}

fn check(
    tick: &pb::Tick,
    intents: &pb::Intents,
    elapsed_s: f32,
    before: Option<&pb::Intents>,
    context: &str,
) {
    let bots: BTreeMap<_, _> = tick
        .entities
        .iter()
        .filter(|entity| entity.own.is_some())
        .map(|bot| (bot.id, bot))
        .collect();
    let answered = intents.intents.iter().map(|intent| (intent.bot, intent.life));
    assert!(
        answered.eq(bots.values().map(|bot| (bot.id, bot.life))),
        "{context}: not one intent for each bot"
    );
    assert!((tick.time_s..tick.time_s + 0.5).contains(&intents.expires_s), "{context}: expiry");
    assert!(
        !intents.degraded
            && intents.notices.iter().all(|notice| notice.kind() != pb::NoticeKind::MindReset),
        "{context}: {:?}",
        intents.notices
    );
    for intent in &intents.intents {
        let (fire, status, yaw) =
            (intent.fire.unwrap(), intent.status.unwrap(), intent.look.unwrap().yaw);
        assert_ne!(fire.target, Some(LURKER), "{context}: unfair");
        assert_ne!(status.reason(), pb::Reason::Unspecified, "{context}: unexplained state");
        let is_charge = status.withheld_shot() == pb::Reason::Unspecified
            && !fire.trigger
            && bots[&intent.bot].own.as_ref().unwrap().charged_s.is_some();
        assert!(
            fire.target.is_none()
                || fire.trigger
                || is_charge
                || status.withheld_shot() != pb::Reason::Unspecified,
            "{context}: unexplained {intent:?}"
        );
        // It turns from where the game has it, or from where it last asked to look.
        let asked = before
            .into_iter()
            .flat_map(|before| &before.intents)
            .find(|old| old.bot == intent.bot)
            .map(|old| old.look.unwrap().yaw);
        let turn = asked
            .into_iter()
            .chain([bots[&intent.bot].yaw])
            .map(|from| wrap_angle(yaw - from).abs())
            .fold(f32::MAX, f32::min);
        assert!(
            turn <= TURN_RATE * elapsed_s.max(0.05) * 1.01,
            "{context}: bot {} turned {turn} in {elapsed_s} s",
            intent.bot
        );
    }
}

#[test]
fn the_promises_hold_through_lost_late_and_repeated_ticks_and_restarts() {
    for seed in seeds(0..4) {
        // Shown only if the test fails.
        println!("SIMULATION_SEEDS={seed}..{}", seed + 1);
        let (still, moving) = (
            simulate(seed, false, |_| [0.0, -30.0, 0.0]),
            simulate(seed, true, |step| [step as f32 / 30.0, -25.0, 3.0]),
        );
        let first_difference = still.iter().zip(&moving).position(|(a, b)| a != b);
        assert_eq!(
            first_difference, None,
            "seed {seed}: not repeatable, or a restart or an unseen enemy mattered"
        );
    }
}
