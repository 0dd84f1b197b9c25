//! Resting a weapon that kicks or heats, and pulling it down while it fires.

use glam::Vec2;
use hindbrain_model::{Kick, Time, Weapon, squared};
use serde::{Deserialize, Serialize};

use super::Objection;
use crate::situation::Situation;

const LONGEST_BURST: u32 = 16;
/// A hot weapon is rested until it is down to this.
const COOLED: f32 = 0.55;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Discipline {
    /// When the present burst began, and when the trigger was last down in it.
    burst: Option<(Time, Time)>,
    is_firing: bool,
    rests_until: Option<Time>,
    is_cooling: bool,
}

impl Discipline {
    /// Why the weapon should rest now, if it should. `gap` and `radius` are the target's.
    pub fn objection(
        &mut self,
        situation: &Situation,
        weapon: &Weapon,
        (gap, radius): (f32, f32),
        uses_sights: bool,
    ) -> Result<(), Objection> {
        self.watch_heat(situation, weapon);
        if self.is_cooling {
            return Err(Objection::Cooling);
        }
        if let Some((kick, (began, last))) =
            weapon.kick.filter(|_| situation.profile.fires_in_bursts).zip(self.burst)
        {
            let interval = weapon.interval_s.max(0.01);
            let fired = ((last - began) as f32 / interval + 0.01).floor() + 1.0;
            let settled_at = began + Time::from(fired * interval + time_to_settle(&kick, fired));
            let would_overrun =
                |shots: u32| situation.since(began) > (shots as f32 - 0.5) * interval;
            if situation.now >= settled_at {
                self.burst = None;
            } else if best_burst(situation, weapon, &kick, gap, radius, uses_sights)
                .is_some_and(would_overrun)
            {
                (self.burst, self.rests_until) = (None, Some(settled_at - 1e-4));
            }
        }
        if self.rests_until.is_some_and(|until| situation.now < until) {
            Err(Objection::BetweenBursts)
        } else {
            Ok(())
        }
    }

    fn watch_heat(&mut self, situation: &Situation, weapon: &Weapon) {
        let Some(heat) = weapon.heat else { return self.is_cooling = false };
        // The shots that are on their way have yet to show.
        let coming = heat.per_shot
            * ((situation.moment.delay + situation.tick) / weapon.interval_s.max(0.01)).ceil();
        let limit = if self.is_cooling { COOLED.min(0.98 - 2.0 * coming) } else { 0.98 - coming };
        self.is_cooling = situation.me.heat > limit.max(0.01);
    }

    pub fn is_cooling(&self) -> bool {
        self.is_cooling
    }

    pub fn note_trigger(&mut self, situation: &Situation, is_down: bool) {
        self.is_firing = is_down;
        if is_down {
            self.burst =
                Some((self.burst.map_or(situation.now, |(began, _)| began), situation.now));
        }
    }

    /// How far to turn the view against the recoil that there will be when the intent lands.
    pub fn pull(&self, situation: &Situation) -> Vec2 {
        let recoil = situation.me.recoil.unwrap_or_default();
        let kick = situation
            .weapon_in_hand()
            .and_then(|(_, weapon)| Some((weapon.kick?, weapon.interval_s)));
        let elevation = kick.map_or(recoil.elevation, |(kick, interval)| {
            let rate = if self.is_firing {
                kick.recoil_per_shot / interval.max(0.01)
            } else {
                -kick.max_recoil / kick.recovery_s.max(0.01)
            };
            (recoil.elevation + rate * situation.moment.delay)
                .clamp(recoil.elevation.min(0.0), kick.max_recoil.max(recoil.elevation))
        });
        -Vec2::new(recoil.yaw, elevation) * situation.profile.recoil_control
    }
}

fn time_to_settle(kick: &Kick, shots: f32) -> f32 {
    let share = |per_shot: f32, most: f32| {
        if most > 0.0 { (shots * per_shot / most).min(1.0) } else { 0.0 }
    };
    kick.recovery_s
        * share(kick.spread_per_shot, kick.max_spread)
            .max(share(kick.recoil_per_shot, kick.max_recoil))
}

/// The length of burst that lands most hits a second. `None` if never letting go lands more.
fn best_burst(
    situation: &Situation,
    weapon: &Weapon,
    kick: &Kick,
    gap: f32,
    radius: f32,
    uses_sights: bool,
) -> Option<u32> {
    let profile = situation.profile;
    let narrowing = weapon.sights.filter(|_| uses_sights).map_or(1.0, |sights| sights.spread);
    let chance = |earlier: f32| {
        let spread =
            narrowing * (weapon.spread + (earlier * kick.spread_per_shot).min(kick.max_spread));
        let climb =
            (earlier * kick.recoil_per_shot).min(kick.max_recoil) * (1.0 - profile.recoil_control);
        let scatter = 0.5 * spread * spread
            + 0.5 * climb * climb
            + squared(profile.aim_noise_deg.to_radians());
        // A body is about twice as tall as it is wide.
        1.0 - libm::expf(-2.0 * radius * radius / (gap * gap * scatter).max(1e-9))
    };
    // Each shot also brings the next reload nearer.
    let shot_s = weapon.interval_s.max(0.01)
        + weapon.magazine.map_or(0.0, |magazine| magazine.reload_s / magazine.shots as f32);
    let (mut hits, mut best) = (0.0, (None, chance(f32::from(u16::MAX)) / shot_s));
    for shots in 1..=LONGEST_BURST {
        hits += chance((shots - 1) as f32);
        // A finger takes a moment, too.
        let rate = hits / (shots as f32 * shot_s + time_to_settle(kick, shots as f32) + 0.05);
        if rate > best.1 {
            best = (Some(shots), rate);
        }
    }
    best.0
}
