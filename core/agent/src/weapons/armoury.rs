//! Choosing a weapon from its numbers alone.

use hindbrain_model::{Carried, Notice, NoticeKind, Time, TriggerKind, Weapon, WeaponId, squared};
use serde::{Deserialize, Serialize};

use crate::{memory::Track, situation::Situation};

const RECONSIDER_S: f32 = 0.25;
/// How long past its switching time the game has to hand a weapon over.
const TIMEOUT_S: f32 = 1.5;
const MELEE_M: f32 = 4.0;
const UNARMED_STAND_OFF_M: f32 = 8.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Armoury {
    wanted: Option<WeaponId>,
    asked_at: Option<Time>,
    considered_at: Option<Time>,
    /// Weapons that the game would not hand over in this life.
    refused: Vec<WeaponId>,
    unreported: Option<String>,
}

impl Armoury {
    pub fn wanted(&self) -> Option<WeaponId> {
        self.wanted
    }

    /// For this tick, whatever it would choose.
    pub fn insist(&mut self, situation: &Situation, weapon: WeaponId) {
        if situation.me.carried(weapon).is_some() && !self.refused.contains(&weapon) {
            (self.wanted, self.considered_at) = (Some(weapon), None);
        }
    }

    pub fn take_notice(&mut self) -> Option<Notice> {
        let text = format!(
            "asked for weapon {:?} and was not given it; it will not ask again in this life",
            self.unreported.take()?
        );
        Some(Notice { kind: NoticeKind::SelectionFailed, text, place: None })
    }

    pub fn choose(
        &mut self,
        situation: &Situation,
        target: Option<&Track>,
        is_charging: bool,
        cannot_reload: bool,
    ) {
        let (me, weapons) = (situation.me, &situation.rules.weapons);
        if self.wanted == me.in_hand || !me.can_fire {
            self.asked_at = None;
        } else if let Some((id, weapon)) = self.wanted.and_then(|id| Some((id, weapons.get(&id)?)))
        {
            // A game may finish the last shot before it changes weapons.
            let last_shot_s =
                me.in_hand.and_then(|id| weapons.get(&id)).map_or(0.0, |held| held.interval_s);
            let asked_at = *self.asked_at.get_or_insert(situation.now);
            if situation.since(asked_at)
                > weapon.switch_s + last_shot_s + situation.moment.delay + TIMEOUT_S
            {
                self.refused.push(id);
                (self.wanted, self.asked_at, self.unreported) =
                    (None, None, Some(weapon.name.clone()));
            }
        }

        let is_gun = |carried: &&Carried| weapons.get(&carried.weapon).is_some_and(Weapon::is_gun);
        let is_usable = self
            .wanted
            .and_then(|id| me.carried(id))
            .filter(is_gun)
            .is_some_and(Carried::is_loaded);
        if is_usable
            && (is_charging
                || self.asked_at.is_some()
                || situation.is_within(RECONSIDER_S, self.considered_at))
        {
            return;
        }
        self.considered_at = Some(situation.now);
        let gap = target
            .map_or(situation.tuning.weapon_usual_m, |target| situation.gap_to(&target.shape));
        let value = |carried: &Carried| {
            let Some(weapon) = weapons.get(&carried.weapon) else { return 0.0 };
            let is_in_hand = Some(carried.weapon) == me.in_hand;
            // Out of a fight there is time to change.
            let wait = match (target, is_in_hand) {
                (None, _) => 0.0,
                (Some(_), true) => me.ready_in,
                (Some(_), false) => me.ready_in + weapon.switch_s,
            };
            let is_empty = carried.magazine == Some(0);
            let reload_s = weapon
                .magazine
                .filter(|_| is_empty && target.is_some())
                .map_or(0.0, |magazine| magazine.reload_s);
            let ammo = if is_empty && cannot_reload { Some(0) } else { carried.ammo };
            let wait = if is_in_hand && me.reloading { wait } else { wait + reload_s };
            // A magazine that runs out in the exchange costs a reload there.
            let firing_s =
                carried.magazine.map_or(f32::MAX, |left| left as f32 * weapon.interval_s);
            let left_s = situation.tuning.weapon_exchange_s - wait - firing_s;
            let pause_s = weapon.magazine.filter(|_| !is_empty && target.is_some());
            let pause_s = pause_s.map_or(0.0, |magazine| magazine.reload_s.min(left_s).max(0.0));
            worth(situation, weapon, ammo, gap, wait + pause_s)
                * if is_in_hand {
                    if target.is_some() {
                        situation.tuning.weapon_loyalty_fighting
                    } else {
                        situation.tuning.weapon_loyalty
                    }
                } else {
                    1.0
                }
        };
        let options = me.weapons.iter().filter(is_gun).filter(|carried| {
            carried.is_loaded()
                && (Some(carried.weapon) == me.in_hand || !self.refused.contains(&carried.weapon))
        });
        let best = options
            .rev()
            .map(|carried| (value(carried), carried.weapon))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        self.wanted = best.map(|(_, id)| id).or(me.in_hand);
    }
}

/// The damage that a weapon should do in one exchange at this distance, after waiting `wait_s`.
pub(crate) fn worth(
    situation: &Situation,
    weapon: &Weapon,
    ammo: Option<u32>,
    gap: f32,
    wait_s: f32,
) -> f32 {
    if !weapon.is_gun() {
        return 0.0;
    }
    let (profile, walker) = (situation.profile, situation.walker);
    let wait_s = wait_s + weapon.wind_up_s;
    let charge_s = if weapon.trigger == TriggerKind::Charge { weapon.charge_s } else { 0.0 };
    let cycle_s = (weapon.interval_s + charge_s).max(0.01);
    // The first shot comes at once, but a fight seldom ends just as the next is due.
    let shots = ((situation.tuning.weapon_exchange_s - wait_s - charge_s).max(0.0) / cycle_s + 0.5)
        .min(ammo.map_or(f32::MAX, |ammo| ammo as f32));

    let flight_s =
        if weapon.projectile_speed > 0.0 { gap.max(0.0) / weapon.projectile_speed } else { 0.0 };
    // Splash does less than a direct hit, so only part of its radius counts.
    let size = 1.4 * walker.radius + situation.tuning.weapon_splash * weapon.splash_radius;
    let scatter = gap * libm::hypotf(profile.aim_noise_deg.to_radians(), weapon.spread * 0.6);
    let evasion =
        situation.tuning.weapon_evasion * walker.run_speed * (profile.reaction_s + flight_s);
    let chance = 1.0 / (1.0 + (scatter * scatter + evasion * evasion) / (size * size));

    let usable = if gap > reach(weapon) {
        // Of those that fall short, the longest has least ground to make up.
        0.02 * reach(weapon) / gap
    } else if weapon.splash_radius > 0.0 && gap < weapon.safe_distance() + 0.5 {
        0.03
    } else {
        // A target at the edge of its reach will soon be past it.
        ((reach(weapon) - gap) / (0.6 * walker.run_speed)).clamp(0.05, 1.0)
    };
    // A bouncing or looping shot is harder to place than these sums allow for.
    let arcing = if weapon.projectile_gravity > 0.0 { situation.tuning.weapon_arcing } else { 1.0 };
    weapon.damage * shots * chance * usable * arcing
}

/// How far a weapon can hit something level with it.
pub(crate) fn reach(weapon: &Weapon) -> f32 {
    match weapon.projectile_speed > 0.0 && weapon.projectile_gravity > 0.0 {
        true => weapon.range.min(squared(weapon.projectile_speed) / weapon.projectile_gravity),
        false => weapon.range,
    }
}

/// Whether its holder has to get to a target to hurt it.
pub(crate) fn is_melee(weapon: &Weapon) -> bool {
    weapon.range <= MELEE_M
}

/// How near a bot comes before it stops chasing.
pub(crate) fn stand_off(situation: &Situation, weapon: Option<&Weapon>) -> f32 {
    let Some(weapon) = weapon else { return UNARMED_STAND_OFF_M };
    weapon.stand_off.unwrap_or_else(|| {
        let within_spread = 0.6 / weapon.spread.max(1e-3);
        let hard_to_dodge =
            if weapon.projectile_speed > 0.0 { 0.45 * weapon.projectile_speed } else { f32::MAX };
        let near = (situation.tuning.stand_off * reach(weapon))
            .min(situation.tuning.stand_off_max_m)
            .min(within_spread)
            .min(hard_to_dodge);
        near.max(2.0 * weapon.splash_radius + 1.0).min(0.6 * reach(weapon))
    })
}
