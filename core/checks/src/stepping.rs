//! Do bodies climb the steps that they are declared to?

use glam::Vec3;
use hindbrain_model::{
    Decision, Entity, EntityId, Flat, Inquiry, Notice, NoticeKind, OwnBody, Questions, Rules,
    SurfaceMove, Tick, Time, Trace,
};
use serde::{Deserialize, Serialize};

use crate::evidence::notice;

/// A body that asks to run and gets nowhere for this long has been stopped. A bot tries something
/// else soon after.
const STALL_S: f32 = 0.25;
/// Stalls that were at no step, after which it looks no more.
const MOST_PROBES: u32 = 200;
const LEEWAY_M: f32 = 0.03;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stepping {
    /// Who is running, where it last made way and when, and whether that has been looked into.
    stalled: Vec<(EntityId, Vec3, Time, bool)>,
    /// Some body has made way, so intents are not simply ignored.
    has_moved: bool,
    /// How high each stood in the last tick, and the highest step that any has been seen to take.
    heights: Vec<(EntityId, f32)>,
    climbed_m: f32,
    stood_at: Time,
    probes: u32,
    is_settled: bool,
}

impl Stepping {
    pub fn question(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        decisions: &[Decision],
    ) -> Option<Inquiry> {
        if self.probes >= MOST_PROBES || self.is_settled {
            return None;
        }
        self.note_climbs(tick);
        let (before, now, mut asked) = (self.stalled.len(), tick.moment.time, None);
        for (me, Decision { intent, .. }) in tick.bots.iter().zip(decisions) {
            let (heading, speed) = intent.velocity.flat().normalize_and_length();
            let is_running = speed > 0.3 * me.top_speed && intent.link.is_none();
            // One that side-steps to and fro gets nowhere too.
            let is_stopped = me.velocity.flat().length() < 0.3 * speed;
            self.has_moved |= is_running && !is_stopped;
            if !is_running || !is_stopped || me.airborne || me.swimming {
                continue;
            }
            let feet = me.shape.feet;
            let same = self.stalled[..before]
                .binary_search_by_key(&me.id, |it| it.0)
                .ok()
                .map(|index| self.stalled[index]);
            let has_moved =
                same.is_some_and(|it| feet.distance(it.1) > 0.1 * speed * STALL_S + 0.1);
            let same = same.filter(|_| !has_moved);
            self.has_moved |= has_moved;
            let (_, place, since, was_probed) = same.unwrap_or((me.id, feet, now, false));
            let is_due = !was_probed
                && asked.is_none()
                && (now - since) as f32 > STALL_S + tick.moment.delay;
            asked = asked.or_else(|| is_due.then(|| probe(rules, tick, me, heading))?);
            self.stalled.push((me.id, place, since, was_probed || is_due));
        }
        self.stalled.drain(..before);
        asked.inspect(|_| self.probes += 1)
    }

    /// A step is a rise that a body's speed does not account for.
    fn note_climbs(&mut self, tick: &Tick) {
        let elapsed =
            (tick.moment.time - std::mem::replace(&mut self.stood_at, tick.moment.time)) as f32;
        let standing =
            || tick.bots.iter().filter(|me| !me.airborne && !me.swimming && me.riding.is_none());
        for me in standing() {
            let Ok(index) = self.heights.binary_search_by_key(&me.id, |it| it.0) else { continue };
            let rise = me.shape.feet.y - self.heights[index].1 - me.velocity.y.max(0.0) * elapsed;
            // Anything higher was a teleport.
            if rise < 0.5 * me.shape.height {
                self.climbed_m = self.climbed_m.max(rise);
            }
        }
        self.heights.clear();
        self.heights.extend(standing().map(|me| (me.id, me.shape.feet.y)));
    }

    pub fn is_probe(inquiry: &Inquiry) -> bool {
        inquiry.questions.surface_moves.len() == 1
    }

    pub fn examine(&mut self, answered: &Inquiry) -> Option<Notice> {
        let (&[down, low, high, head], &[probe, ..]) =
            (&answered.answers.traces[..], &answered.questions.traces[..])
        else {
            return None;
        };
        let declared = probe.from.y - probe.to.y;
        let height = declared * (1.0 - down);
        // Shots pass through clip that stops a body, so the navmesh must lead up the step too.
        let is_led_up = (answered.answers.surface_moves.first())
            .is_some_and(|end| end.flat_distance(probe.to) < LEEWAY_M);
        let is_step = low < 1.0
            && high >= 1.0
            && head >= 1.0
            && height > self.climbed_m + LEEWAY_M
            && is_led_up;
        self.is_settled = is_step && self.has_moved;
        let text = format!(
            "a body is stopped by a step of {height:.2} m, and its step_height says that it climbs {declared:.2} m; declare what it really climbs, and bots will jump or go round"
        );
        let place = Some(probe.to);
        self.is_settled.then(|| Notice { place, ..notice(NoticeKind::WrongStepHeight, text) })
    }
}

/// Down onto what is just ahead, and then at it from ankle, step and head height.
fn probe(rules: &Rules, tick: &Tick, me: &OwnBody, heading: Vec3) -> Option<Inquiry> {
    let (step, feet) = (rules.body(me.kind)?.walker.step_height, me.shape.feet);
    let reach = heading * (1.5 * me.shape.radius + 0.05);
    let is_in_way = |other: &Entity| {
        other.id != me.id && other.shape.distance_to(me.shape.centre()) < me.shape.radius + 0.3
    };
    let at = |height: f32| Trace {
        from: feet + Vec3::Y * height,
        to: feet + reach + Vec3::Y * height,
        radius: 0.0,
    };
    let down = Trace { from: feet + reach + Vec3::Y * step, to: feet + reach, radius: 0.0 };
    let traces = vec![down, at(LEEWAY_M), at(step + LEEWAY_M), at(me.shape.height - 0.1)];
    let surface_moves = vec![SurfaceMove { from: feet, to: feet + reach }];
    let questions = Questions { body: me.kind, traces, surface_moves, ..Questions::default() };
    (!tick.entities.iter().any(is_in_way)).then(|| Inquiry { questions, ..Inquiry::default() })
}
