//! Scenarios played against a stand-in for the service.

mod expectations;
mod reading;
mod running;

use std::path::Path;

use hindbrain_sdk::pb;

use crate::{run::Service, *};

/// Three lines, so a test's own text starts on line 4.
const FLOOR: &str = "seconds = 5\n[level]\nboxes = [{ min = [-50, -1, -50], max = [50, 0, 50] }]\n";

/// Answers for every bot with `decide`, and keeps what is declared mid-match.
struct StandIn<'a> {
    decide: fn(f64) -> pb::Intent,
    declared: &'a mut Vec<(f64, pb::Declarations)>,
}

impl Service for StandIn<'_> {
    fn answer(
        &mut self,
        declarations: Option<pb::Declarations>,
        tick: pb::Tick,
    ) -> Result<pb::Intents, hindbrain_sdk::Error> {
        self.declared.extend(declarations.map(|declared| (tick.time_s, declared)));
        let bots = tick.entities.iter().filter(|entity| entity.own.is_some());
        let decide = |bot: &pb::Entity| pb::Intent {
            bot: bot.id,
            life: bot.life,
            ..(self.decide)(tick.time_s)
        };
        let notice = pb::Notice {
            kind: pb::NoticeKind::LinkFailed.into(),
            bot: Some(1),
            text: "the pad is dead".to_owned(),
            ..Default::default()
        };
        Ok(pb::Intents {
            tick: tick.number,
            expires_s: tick.time_s + 1.0,
            intents: bots.map(decide).collect(),
            notices: (tick.time_s == 4.0).then_some(notice).into_iter().collect(),
            ..Default::default()
        })
    }
}

/// Idle for a second, then east after actor 2 for a second, back west for one, and still.
fn errand(t: f64) -> pb::Intent {
    let (state, reason, speed, target) = match t as u32 {
        0 => (pb::State::Idle, pb::Reason::Spawned, 0.0, None),
        1 => (pb::State::Pursue, pb::Reason::SawEnemy, 6.0, Some(2)),
        2 => (pb::State::Search, pb::Reason::LostSight, -3.0, Some(3)),
        _ => (pb::State::Idle, pb::Reason::SearchTimedOut, 0.0, None),
    };
    let direction = Some([1.0, 0.0, 0.0].into());
    pb::Intent {
        r#move: Some(pb::Move { direction, speed, ..Default::default() }),
        fire: Some(pb::Fire { target, ..Default::default() }),
        status: Some(pb::Status {
            state: state.into(),
            reason: reason.into(),
            ..Default::default()
        }),
        ..Default::default()
    }
}

fn parse(text: &str) -> Result<Scenario, Error> {
    Scenario::parse(text, Path::new("test.toml"))
}

/// The outcome, and everything that was declared, with the time of each.
fn play(scenario: &Scenario, overrides: Overrides) -> (Outcome, Vec<(f64, pb::Declarations)>) {
    let mut declared = Vec::new();
    let kept = &mut declared;
    let outcome = scenario.play(&overrides, move |setup| {
        kept.push((0.0, setup.declarations));
        Ok(StandIn { decide: errand, declared: kept })
    });
    (outcome.unwrap(), declared)
}

fn outcome(text: &str) -> Outcome {
    play(&parse(&format!("{FLOOR}{text}")).unwrap(), Overrides::default()).0
}

#[track_caller]
fn assert_passes(outcome: &Outcome) {
    let messages: Vec<_> = outcome.failures.iter().map(Failure::to_string).collect();
    assert!(outcome.checks > 0 && outcome.passed(), "{}", messages.join("\n"));
}
