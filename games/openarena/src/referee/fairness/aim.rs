//! How fast a bot turns, and how soon it fires.

use glam::Vec3;

use super::{
    Case, FASTEST_TURN_DEG_S, Frame, Frames, REACTION_MS, Record, Rule, Sightlines,
    optics::{Shape, degrees_between},
    record::raise,
    sightlines::{BLINK_MS, Showing},
};
use crate::{
    engine::records::Player,
    game::{
        catalogue::{sounds::Noise, weapons},
        world::Event,
    },
    referee::report::rounded,
};

/// A shot that passes this near to an enemy is aimed at it.
const AIMED_DEG: f32 = 2.0;
/// A shot this near to an enemy that has long been in view is put down to that one.
const MEANT_FOR_DEG: f32 = 10.0;

#[derive(Default)]
pub struct Monitor {
    errors: u32,
    error_squares: f64,
}

impl Monitor {
    /// `sightlines` are as of the frame before, which is all that this one's input could answer.
    pub fn check(
        &mut self,
        case: Case,
        frames: &Frames,
        sightlines: &Sightlines,
        record: &mut Record,
    ) {
        let Case { frame, slot, me, .. } = case;
        let Some(before) = frames.at(frame.now_ms - 1) else { return };
        let seconds = (frame.now_ms - before.now_ms) as f32 / 1000.0;
        let rate = degrees_between(before.players[slot].facing(), me.facing()) / seconds;
        raise(&mut record.limits.fastest_turn_deg_s, rate);
        if rate > FASTEST_TURN_DEG_S {
            record.charge(case, Rule::TurnRate, slot, &format!("turned at {rate:.0}° a second"));
        }
        if frame.events.contains(&Event::Noise { slot, noise: Noise::Shot }) {
            self.check_shot(case, before.now_ms, frames, sightlines, record);
        }
    }

    pub fn error_rms_deg(&self) -> Option<f64> {
        (self.errors > 0).then(|| rounded((self.error_squares / f64::from(self.errors)).sqrt()))
    }

    fn check_shot(
        &mut self,
        case: Case,
        pulled_ms: i32,
        frames: &Frames,
        sightlines: &Sightlines,
        record: &mut Record,
    ) {
        let Case { frame, me, .. } = case;
        let enemies = || (0..frame.players.len()).filter(|&slot| case.is_enemy(slot));
        let showing = |slot| {
            sightlines.line(case, slot).showing.filter(|it| pulled_ms - it.last_ms <= BLINK_MS)
        };
        let miss_of = |slot: usize, showing: &Showing| {
            miss(me, me.weapon, &showing.last).min(miss(me, me.weapon, &frame.players[slot]))
        };
        let age_ms = |showing: &Showing| pulled_ms - showing.since_ms;
        let shown = || enemies().filter_map(|slot| Some((slot, showing(slot)?)));
        // A fair shot goes where the enemy would be if it had run on as it did a moment ago.
        let miss_of_guess = |slot: usize| {
            let guess = |then: &Frame| {
                let mut enemy = then.players[slot];
                enemy.origin += enemy.velocity * (frame.now_ms - then.now_ms) as f32 / 1000.0;
                miss(me, me.weapon, &enemy)
            };
            frames.since(pulled_ms - BLINK_MS).map(guess).fold(180.0, f32::min)
        };
        let meant = shown()
            .filter(|(slot, it)| {
                age_ms(it) >= REACTION_MS
                    && (miss_of(*slot, it) <= MEANT_FOR_DEG
                        || miss_of_guess(*slot) <= MEANT_FOR_DEG)
            })
            .min_by(|a, b| miss_of(a.0, &a.1).total_cmp(&miss_of(b.0, &b.1)));
        if let Some((slot, showing)) = meant {
            lower(&mut record.limits.shortest_reaction_ms, age_ms(&showing));
            return self.measure_error(case, slot, &showing);
        }
        for (slot, showing) in shown().filter(|(slot, it)| miss_of(*slot, it) <= AIMED_DEG) {
            let [then, enemy_then] = &showing.first;
            let was_there = [enemy_then, &frame.players[slot]]
                .into_iter()
                .any(|enemy| miss(then, me.weapon, enemy) <= AIMED_DEG);
            if !was_there {
                lower(&mut record.limits.shortest_reaction_ms, age_ms(&showing));
                let what = format!("fired at {} ms after it showed", age_ms(&showing));
                record.charge(case, Rule::Reaction, slot, &what);
            }
        }
        for (slot, enemy) in case.enemies().filter(|&(slot, _)| showing(slot).is_none()) {
            let is_granted = sightlines.line(case, slot).granted_ms >= Some(pulled_ms);
            if is_granted && miss(me, me.weapon, enemy) <= AIMED_DEG {
                record.charge(case, Rule::ShotBeforeView, slot, "fired at before it was in view");
            }
        }
    }

    fn measure_error(&mut self, case: Case, slot: usize, showing: &Showing) {
        let me = case.me;
        if weapons::shot_speed(me.weapon) == 0.0 && me.weapon != weapons::GAUNTLET {
            // A higher slot had not yet moved when the shot was traced.
            let enemy = if slot < case.slot { &case.frame.players[slot] } else { &showing.last };
            let error = f64::from(degrees_between(me.facing(), enemy.middle() - me.eye()));
            self.errors += 1;
            self.error_squares += error * error;
        }
    }
}

/// By how many degrees a view misses an enemy, with any lead that the weapon could call for.
fn miss(me: &Player, weapon: u32, enemy: &Player) -> f32 {
    let (eye, body, speed) = (me.eye(), Shape::of(enemy), weapons::shot_speed(weapon));
    let flight_s = if speed > 0.0 { eye.distance(body.middle) / speed } else { 0.0 };
    let miss_with = |share: f32| {
        let body = body.moved(enemy.velocity * flight_s * share);
        let to_body = body.middle - eye;
        // How high to throw is not judged.
        let facing = match weapons::is_thrown(weapon) {
            true => {
                me.facing().with_z(0.0).normalize_or_zero() * to_body.with_z(0.0).length()
                    + Vec3::Z * to_body.z
            }
            false => me.facing(),
        };
        body.degrees_from(eye, facing.normalize_or(Vec3::X))
    };
    [0.0, 0.25, 0.5, 0.75, 1.0].map(miss_with).into_iter().fold(180.0, f32::min)
}

fn lower(record: &mut Option<i32>, value: i32) {
    *record = Some(record.map_or(value, |least| least.min(value)));
}
