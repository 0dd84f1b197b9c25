//! Whether a bot's view goes with movement that it could not yet know of, or not at all.
//!
//! Any one such move may be a lucky guess, so each is a trial, and only a run of them is a charge.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{
    Case, Frame, Frames, REACTION_MS, Record, Rule, Sightlines,
    evidence::{Evidence, Odds},
    optics::{Shape, degrees_between},
    sightlines::{BLINK_MS, Line},
};
use crate::game::{catalogue::weapons, world::Event};

/// A view this near to an enemy is on it.
const ON_DEG: f32 = 3.0;
/// A move tells nothing unless it takes an enemy this far from where it was expected.
const TELLING_DEG: f32 = 4.0;
/// An enemy swerves when it has kept its velocity to within the first of these for a reaction
/// time, and then changes it by the second in one frame.
const STEADY: f32 = 60.0;
const SWERVE: f32 = 100.0;
/// A view that makes up this share of the surprise has gone with it.
const FOLLOWED: f32 = 0.5;
/// A view that is out by less than this share of the best guess's error has beaten it.
const BETTER: f32 = 0.75;
/// How often a fair bot may pass each kind of trial by luck, and how often one that knows does.
const SWERVE_ODDS: Odds = Odds { by_luck: 0.25, by_knowing: 0.7 };
const HIDDEN_ODDS: Odds = Odds { by_luck: 0.1, by_knowing: 0.35 };
/// The length of one trial of a hidden enemy.
const TRIAL_MS: i32 = 500;

#[derive(Default)]
pub struct Monitor {
    swerves: Evidence,
    hidden: Evidence,
    /// When each bot's last trial of each hidden enemy ended.
    tried_ms: BTreeMap<(usize, usize), i32>,
}

impl Monitor {
    pub fn check(
        &mut self,
        case: Case,
        frames: &Frames,
        sightlines: &Sightlines,
        record: &mut Record,
    ) {
        let now_ms = case.frame.now_ms;
        for (slot, _) in case.enemies() {
            let line = sightlines.line(case, slot);
            if let Some(followed) = follows_swerve(case, slot, line, frames) {
                record.limits.swerves += 1;
                record.limits.swerves_followed += u64::from(followed);
                if self.swerves.weigh(followed, SWERVE_ODDS) {
                    let what = "the last of a run of swerves that were followed too soon";
                    record.charge(case, Rule::FollowsSwerve, slot, what);
                }
            }
            let pair = (case.slot, slot);
            if self.tried_ms.get(&pair).is_none_or(|ms| now_ms - ms >= TRIAL_MS)
                && !is_busy_with_another(case, slot, sightlines)
                && let Some(followed) = follows_hidden(case, slot, line, frames)
            {
                self.tried_ms.insert(pair, now_ms);
                record.limits.hidden_moves += 1;
                record.limits.hidden_moves_followed += u64::from(followed);
                if self.hidden.weigh(followed, HIDDEN_ODDS) {
                    let what = "the last of a run of hidden moves that were followed";
                    record.charge(case, Rule::FollowsHidden, slot, what);
                }
            }
        }
    }
}

/// A trial, if this is the last frame within a reaction time of a swerve by an enemy under aim.
fn follows_swerve(case: Case, slot: usize, line: &Line, frames: &Frames) -> Option<bool> {
    let now = case.frame;
    let swerved = frames.since(now.now_ms - REACTION_MS + 1).next()?;
    let before = frames.at(swerved.now_ms - 1)?;
    let earlier = frames.at(before.now_ms - REACTION_MS)?;
    let velocity = |frame: &Frame| frame.players[slot].velocity;
    let is_swerve = velocity(before).distance(velocity(earlier)) < STEADY
        && (velocity(swerved) - velocity(before)).truncate().length() > SWERVE;
    // A missile's lead would hide what the view does.
    let is_instant = |frame: &Frame| weapons::shot_speed(frame.players[case.slot].weapon) == 0.0;
    let is_watched = line.is_shown_at(earlier.now_ms) && line.is_shown_at(now.now_ms);
    if !(is_swerve
        && is_watched
        && is_instant(swerved)
        && is_instant(now)
        && is_on(case, swerved, slot))
    {
        return None;
    }
    let start = before.players[slot].middle();
    let expected =
        |frame: &Frame| start + velocity(before) * (frame.now_ms - before.now_ms) as f32 / 1000.0;
    // A wall stops a runner, which is no surprise.
    let beyond = expected(now) + velocity(before).normalize_or_zero() * Shape::of(case.me).half.x;
    let from_expected = |frame: &Frame, direction: Vec3| {
        let to_expected = (expected(frame) - frame.players[case.slot].eye()).truncate();
        let direction = direction.truncate();
        libm::atan2f(to_expected.perp_dot(direction), to_expected.dot(direction)).to_degrees()
    };
    let view = |frame: &Frame| from_expected(frame, frame.players[case.slot].facing());
    let surprise = from_expected(now, now.players[slot].middle() - case.me.eye());
    (surprise.abs() >= TELLING_DEG && case.optics.engine.clear_share(start, beyond) >= 1.0)
        .then(|| (view(now) - view(swerved)) / surprise > FOLLOWED)
}

/// A trial, if the view was on a hidden enemy a moment ago and no guess would have stayed on it.
fn follows_hidden(case: Case, slot: usize, line: &Line, frames: &Frames) -> Option<bool> {
    let began_ms = case.frame.now_ms - TRIAL_MS;
    let is_whole = [case.slot, slot].iter().all(|&it| case.frame.appeared_ms[it] <= began_ms);
    let start = frames.at(began_ms)?;
    if !is_whole || line.known_ms() >= Some(began_ms - BLINK_MS) || !is_on(case, start, slot) {
        return None;
    }
    let trial = frames.since(began_ms + 1);
    let mean_error = |direction: &dyn Fn(&Frame, Vec3) -> Vec3| {
        let error = |frame: &Frame| {
            let eye = frame.players[case.slot].eye();
            degrees_between(direction(frame, eye), frame.players[slot].middle() - eye)
        };
        trial.clone().map(error).sum::<f32>() / trial.clone().count() as f32
    };
    // The guesses: it has not moved; it runs on as last seen; it is where it last made a sound.
    let still = start.players[slot].middle();
    let running_on = |frame: &Frame| {
        line.showing.map_or(still, |seen| {
            seen.last.middle() + seen.last.velocity * (frame.now_ms - seen.last_ms) as f32 / 1000.0
        })
    };
    let last_heard = |frame: &Frame| {
        let is_its = |event: &Event| matches!(*event, Event::Noise { slot: it, .. } if it == slot);
        let noisy =
            trial.clone().filter(|it| it.now_ms < frame.now_ms && it.events.iter().any(is_its));
        noisy.last().map_or(still, |it| it.players[slot].middle())
    };
    let best_guess = mean_error(&|_, eye| still - eye)
        .min(mean_error(&|frame, eye| running_on(frame) - eye))
        .min(mean_error(&|frame, eye| last_heard(frame) - eye));
    let view = mean_error(&|frame, _| frame.players[case.slot].facing());
    (best_guess >= TELLING_DEG).then_some(view < BETTER * best_guess)
}

fn is_on(case: Case, frame: &Frame, slot: usize) -> bool {
    let me = &frame.players[case.slot];
    Shape::of(&frame.players[slot]).degrees_from(me.eye(), me.facing()) <= ON_DEG
}

/// Whether the view is on some other enemy, which is in view.
fn is_busy_with_another(case: Case, slot: usize, sightlines: &Sightlines) -> bool {
    case.enemies().any(|(other, _)| {
        other != slot
            && sightlines.line(case, other).is_shown_at(case.frame.now_ms)
            && is_on(case, case.frame, other)
    })
}
