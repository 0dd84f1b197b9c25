//! The weapons that one actor carries: switching, firing, reloading and settling.

use hindbrain_sdk::pb::TriggerKind;

use crate::{
    Carried, Command, Stance, Weapon,
    weapon::{FULL_CHARGE_S, OVERLOAD_S, SWITCH_S, WeaponStats},
};

/// Absorbs the rounding in sums of tick lengths.
const INSTANT_S: f32 = 1e-4;
/// How long a press waits for the weapon to be ready.
const PRESS_KEPT_S: f32 = 0.25;

/// How far a shot strays from the view, in radians.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inaccuracy {
    pub spread: f32,
    pub recoil: f32,
}

/// What a weapon did in one tick.
#[derive(Default)]
pub(crate) struct Discharge {
    pub shots: Vec<Inaccuracy>,
    /// From 0 to 1, for a weapon that charges.
    pub charge: Option<f32>,
    pub overloaded: bool,
    pub overheated: bool,
}

#[derive(Default)]
pub(crate) struct Inventory {
    pub carried: Vec<Carried>,
    slot: usize,
    /// Below zero on the tick after it became ready, so that steady fire keeps its true rate.
    cooldown_s: f32,
    pub charged_s: f32,
    press_kept_s: f32,
    /// How long until a shot that has been begun leaves.
    winding_s: Option<f32>,
    reload_left_s: f32,
    /// How many shots' worth of bloom and recoil it has yet to recover from.
    kicks: f32,
    heat: f32,
    is_overheated: bool,
    /// It is aiming down the sights.
    pub sighted: bool,
}

impl Inventory {
    pub fn new(carried: Vec<Carried>) -> Self {
        Self { carried, ..Default::default() }
    }

    pub fn in_hand(&self) -> Option<Weapon> {
        self.carried.get(self.slot).map(|carried| carried.weapon)
    }

    pub fn ready_in_s(&self) -> f32 {
        let lock = self.stats().and_then(|stats| stats.heat).filter(|_| self.is_overheated);
        let locked_s = lock.map_or(0.0, |heat| self.heat / heat.cooling);
        let wait_s = self.cooldown_s.max(self.reload_left_s).max(locked_s);
        if wait_s > INSTANT_S { wait_s } else { 0.0 }
    }

    pub fn magazine(&self) -> Option<u32> {
        self.carried.get(self.slot)?.magazine
    }

    pub fn is_reloading(&self) -> bool {
        self.reload_left_s > 0.0
    }

    /// The heat of the weapon in hand, if it heats.
    pub fn heat(&self) -> Option<f32> {
        self.stats()?.heat.map(|_| self.heat)
    }

    /// The spread and recoil of the next shot.
    pub fn inaccuracy(&self) -> Inaccuracy {
        let Some(stats) = self.stats() else { return Inaccuracy::default() };
        let per_shot = stats.kick.map(|kick| (kick.spread_per_shot, kick.recoil_per_shot));
        let (bloom, recoil) = per_shot.unwrap_or_default();
        let steadied = stats.sights.filter(|_| self.sighted).map_or(1.0, |sights| sights.spread);
        Inaccuracy {
            spread: (stats.spread + bloom * self.kicks) * steadied,
            recoil: recoil * self.kicks,
        }
    }

    /// The share of its speed that the body keeps while aiming down the sights.
    pub fn speed_share(&self) -> f32 {
        let sights = self.stats().and_then(|stats| stats.sights);
        sights.filter(|_| self.sighted).map_or(1.0, |sights| sights.speed)
    }

    /// Begins a reload, unless there is no use in one.
    pub fn reload(&mut self) -> bool {
        let Some(carried) = self.carried.get(self.slot) else { return false };
        let Some(magazine) = carried.weapon.stats().magazine else { return false };
        if self.is_reloading()
            || carried.magazine >= Some(magazine.shots)
            || carried.ammo == Some(0)
        {
            return false;
        }
        self.reload_left_s = magazine.reload_s;
        true
    }

    pub fn select(&mut self, weapon: Weapon) {
        let slot = self.carried.iter().position(|carried| carried.weapon == weapon);
        if let Some(slot) = slot.filter(|&slot| slot != self.slot) {
            self.slot = slot;
            self.cooldown_s = SWITCH_S;
            self.charged_s = 0.0;
            self.press_kept_s = 0.0;
            self.winding_s = None;
            self.reload_left_s = 0.0;
            self.kicks = 0.0;
        }
    }

    /// Applies one tick of trigger input.
    pub fn work(&mut self, command: &Command, dt: f32) -> Discharge {
        let mut discharge = Discharge::default();
        let Some(stats) = self.stats() else { return discharge };
        let is_free = command.stance != Stance::Sprint && !self.is_reloading();
        self.sighted = is_free && command.sights && stats.sights.is_some();
        if is_free {
            self.work_trigger(stats, command, dt, &mut discharge);
        } else {
            self.charged_s = 0.0;
        }
        self.settle(stats, dt);
        discharge
    }

    fn stats(&self) -> Option<&'static WeaponStats> {
        self.in_hand().map(Weapon::stats)
    }

    fn work_trigger(
        &mut self,
        stats: &WeaponStats,
        command: &Command,
        dt: f32,
        discharge: &mut Discharge,
    ) {
        if command.press {
            self.press_kept_s = PRESS_KEPT_S;
        }
        if command.shoot {
            self.cooldown_s = 0.0;
            self.charged_s = 0.0;
            discharge.charge = (stats.trigger == TriggerKind::Charge).then_some(1.0);
            self.fire(stats, discharge);
        }
        match stats.trigger {
            TriggerKind::Press => {
                if self.press_kept_s > 0.0 && self.winding_s.is_none() && self.can_fire() {
                    (self.press_kept_s, self.winding_s) = (0.0, Some(stats.wind_up_s));
                }
                if self.winding_s.take_if(|left_s| *left_s <= INSTANT_S).is_some() {
                    self.fire(stats, discharge);
                }
                self.winding_s = self.winding_s.map(|left_s| left_s - dt);
            }
            TriggerKind::Charge if command.trigger && self.can_fire() => {
                self.charged_s += dt;
                if self.charged_s >= OVERLOAD_S - INSTANT_S {
                    self.charged_s = 0.0;
                    discharge.overloaded = true;
                }
            }
            TriggerKind::Charge if self.charged_s > 0.0 => {
                let full = self.charged_s >= FULL_CHARGE_S - INSTANT_S;
                discharge.charge = Some(if full { 1.0 } else { self.charged_s / FULL_CHARGE_S });
                self.charged_s = 0.0;
                self.fire(stats, discharge);
            }
            TriggerKind::Charge => {}
            _ => while command.trigger && self.fire(stats, discharge) {},
        }
    }

    /// Advances the weapon's timers by one tick.
    fn settle(&mut self, stats: &WeaponStats, dt: f32) {
        // Only whole ticks of rest count, so that a held trigger gets none at any tick rate.
        if let Some(kick) = stats.kick.filter(|_| self.cooldown_s <= INSTANT_S) {
            self.kicks = (self.kicks - kick.most_shots * dt / kick.recovery_s).max(0.0);
        }
        if let Some(heat) = self.carried.iter().find_map(|it| it.weapon.stats().heat) {
            self.heat = (self.heat - heat.cooling * dt).max(0.0);
            self.is_overheated &= self.heat > 0.0;
        }
        if self.is_reloading() {
            self.reload_left_s -= dt;
            if self.reload_left_s <= INSTANT_S {
                self.finish_reload();
            }
        }
        self.cooldown_s = if self.cooldown_s > INSTANT_S { self.cooldown_s - dt } else { 0.0 };
        self.press_kept_s = (self.press_kept_s - dt).max(0.0);
    }

    fn finish_reload(&mut self) {
        self.reload_left_s = 0.0;
        let carried = &mut self.carried[self.slot];
        if let (Some(loaded), Some(size)) = (&mut carried.magazine, carried.weapon.magazine_size())
        {
            let moved = size.saturating_sub(*loaded).min(carried.ammo.unwrap_or(u32::MAX));
            *loaded += moved;
            carried.ammo = carried.ammo.map(|ammo| ammo - moved);
        }
    }

    fn can_fire(&self) -> bool {
        let is_loaded = |carried: &Carried| carried.magazine.or(carried.ammo) != Some(0);
        self.ready_in_s() == 0.0 && self.carried.get(self.slot).is_some_and(is_loaded)
    }

    fn fire(&mut self, stats: &WeaponStats, discharge: &mut Discharge) -> bool {
        if !self.can_fire() {
            return false;
        }
        let carried = &mut self.carried[self.slot];
        if let Some(shots) = carried.magazine.as_mut().or(carried.ammo.as_mut()) {
            *shots -= 1;
        }
        self.cooldown_s += stats.interval_s;
        discharge.shots.push(self.inaccuracy());
        if let Some(kick) = stats.kick {
            self.kicks = (self.kicks + 1.0).min(kick.most_shots);
        }
        if let Some(heat) = stats.heat {
            self.heat = (self.heat + heat.per_shot).min(1.0);
            self.is_overheated = self.heat >= 1.0;
            discharge.overheated = self.is_overheated;
        }
        true
    }
}
