//! Do bots move the way, and at the speed, that they ask to?

use glam::Vec3;
use hindbrain_model::{Decision, EntityId, Flat, Notice, NoticeKind, Tick, Time};
use serde::{Deserialize, Serialize};

use crate::evidence::{median, notice, share};

const LEG_S: Time = 0.25;
const SAMPLES: usize = 24;
/// Enough if all show the same axis error, since such a bot may soon have run off the level.
const UNANIMOUS_SAMPLES: usize = 10;
/// One bad moment, such as a frozen start with many bots, is not evidence enough.
const SAMPLES_A_LEG: usize = 2;
/// The cosine within which two directions agree.
const ALIKE: f32 = 0.85;

type AxisError = (fn(Vec3) -> Vec3, &'static str);

const AXIS_ERRORS: [AxisError; 7] = [
    (|way| Vec3::new(-way.x, 0.0, way.z), "mirrored"),
    (|way| Vec3::new(way.x, 0.0, -way.z), "mirrored"),
    (|way| Vec3::new(way.z, 0.0, way.x), "with the two level axes swapped"),
    (|way| Vec3::new(-way.z, 0.0, -way.x), "with the two level axes swapped"),
    (|way| -way, "backwards"),
    (|way| way.rightward(), "a quarter turn off"),
    (|way| -way.rightward(), "a quarter turn off"),
];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Motion {
    began: Time,
    last: Time,
    legs: Vec<Leg>,
    /// What was asked for, and what happened.
    samples: Vec<(Vec3, Vec3)>,
    /// Some body has moved, if only between samples.
    has_moved: bool,
    is_settled: bool,
}

/// One bot's movement over the last `LEG_S`.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Leg {
    /// Its id, life and teleports.
    who: (EntityId, u32, u32),
    from: Vec3,
    wanted: Vec3,
    asked: Vec3,
    /// The way that it asked to go in the leg before, and for how long it has kept to that.
    heading: Vec3,
    steady_s: f32,
}

impl Motion {
    pub fn examine(&mut self, tick: &Tick, decisions: &[Decision]) -> Option<Notice> {
        if self.is_settled {
            return None;
        }
        let now = tick.moment.time;
        let (elapsed, span) = (now - std::mem::replace(&mut self.last, now), now - self.began);
        if !(0.0..=1.0).contains(&elapsed) {
            self.legs = Vec::new();
            self.began = now;
        }
        let (is_over, most) = (now - self.began >= LEG_S, self.samples.len() + SAMPLES_A_LEG);
        let before = self.legs.len();
        for (me, Decision { intent, .. }) in tick
            .bots
            .iter()
            .zip(decisions)
            .filter(|(me, decision)| me.top_speed > 0.0 && decision.intent.link.is_none())
            .filter(|(me, _)| !me.swimming && me.riding.is_none())
            .filter(|(me, _)| !me.airborne || me.velocity.y > -0.5 * me.top_speed)
        {
            let (who, feet) = ((me.id, me.life, me.teleports), me.shape.feet);
            let fresh = Leg {
                who,
                from: feet,
                wanted: intent.velocity,
                asked: Vec3::ZERO,
                heading: Vec3::ZERO,
                steady_s: 0.0,
            };
            let Ok(index) = self.legs[..before].binary_search_by_key(&who, |leg| leg.who) else {
                self.legs.extend(is_over.then_some(fresh));
                continue;
            };
            let leg = Leg {
                asked: self.legs[index].asked + self.legs[index].wanted * elapsed as f32,
                wanted: intent.velocity,
                ..self.legs[index]
            };
            if !is_over {
                self.legs.push(leg);
                continue;
            }
            self.has_moved |= feet.flat_distance(leg.from) > 0.1 * leg.asked.length() + 0.01;
            let (heading, length) = leg.asked.normalize_and_length();
            let is_steady =
                length > 0.6 * me.top_speed * span as f32 && heading.dot(leg.heading) > ALIKE;
            let steady_s = if is_steady { leg.steady_s + span as f32 } else { 0.0 };
            // By then the body is up to speed, however late the game is.
            if steady_s > tick.moment.delay && self.samples.len() < most {
                self.samples.push((leg.asked, feet - leg.from));
            }
            self.legs.push(Leg { heading, steady_s, ..fresh });
        }
        self.legs.drain(..before);
        if is_over {
            self.began = now;
        }
        let explains_all = |(axis_error, _): &AxisError| {
            self.samples.iter().all(|&sample| fits(*axis_error, sample) && !fits(|way| way, sample))
        };
        self.is_settled = self.samples.len() >= SAMPLES
            || self.samples.len() >= UNANIMOUS_SAMPLES && AXIS_ERRORS.iter().any(explains_all);
        self.is_settled.then(|| judge(&std::mem::take(&mut self.samples), self.has_moved))?
    }
}

fn fits(axis_error: fn(Vec3) -> Vec3, (asked, went): (Vec3, Vec3)) -> bool {
    axis_error(asked).normalize().dot(went.flat().normalize_or_zero()) > ALIKE
}

/// A body at a shut door also goes slowly, sideways or nowhere, but not always and alike.
fn judge(samples: &[(Vec3, Vec3)], has_moved: bool) -> Option<Notice> {
    let moving: Vec<_> = samples
        .iter()
        .copied()
        .filter(|(asked, went)| went.length() > 1e-3 * asked.length())
        .collect();
    if moving.len() * 10 < samples.len() {
        let text = "bots ask to move and their bodies stay where they are; apply Move.direction times Move.speed, or report a speed_cap of 0 while they may not move";
        return (!has_moved).then(|| notice(NoticeKind::IntentsIgnored, text.to_owned()));
    }
    let fit = |axis_error: fn(Vec3) -> Vec3| share(&moving, |&sample| fits(axis_error, sample));
    let (plain, ratio) =
        (fit(|way| way), median(moving.iter().map(|(asked, went)| went.length() / asked.length())));
    let shares = AXIS_ERRORS.map(|(axis_error, words)| (fit(axis_error), words));
    let best_error_fit = shares.iter().map(|(fit, _)| *fit).fold(0.0, f32::max);
    let axes = |how: &str| {
        notice(
            NoticeKind::WrongAxes,
            format!(
                "bots move {how} from the way that they ask to; Move.direction is in world space, on the axes that MatchSettings.space declares"
            ),
        )
    };
    if share(&moving, |(_, went)| went.y.abs() > 2.0 * went.flat().length()) > 0.3 && plain < 0.6 {
        Some(axes("up and down, which is far"))
    } else if best_error_fit > 0.7 && best_error_fit > plain + 0.25 {
        // A bot with wrong axes soon runs along one line, on which several mistakes look the same.
        let mut likely: Vec<_> = shares
            .iter()
            .filter(|(fit, _)| *fit > best_error_fit - 0.2)
            .map(|(_, words)| *words)
            .collect();
        likely.dedup();
        Some(axes(&likely.join(" or ")))
    } else if plain < 0.25 && ratio > 0.4 {
        let text = "bots move, but not the way that they ask to; Move.direction is in world space, not relative to the view";
        Some(notice(NoticeKind::IntentsIgnored, text.to_owned()))
    } else {
        let text = format!(
            "bots move at {ratio:.2} times the speed that they ask for; Move.speed is in units a second, so check metres_per_unit and the body's run_speed"
        );
        let is_typical = |&(asked, went): &(Vec3, Vec3)| {
            fits(|way| way, (asked, went))
                && (0.7..1.4).contains(&(went.length() / asked.length() / ratio))
        };
        (ratio > 2.0 || ratio < 0.4 && share(samples, is_typical) > 0.5)
            .then(|| notice(NoticeKind::WrongScale, text))
    }
}
