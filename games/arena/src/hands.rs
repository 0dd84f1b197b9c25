//! The weapons that one actor carries: switching, cooling, charging and ammunition.

use hindbrain_sdk::pb::TriggerKind;

use crate::{
    Carried, Command, Weapon,
    weapon::{FULL_CHARGE_S, OVERLOAD_S, SWITCH_S},
};

/// Absorbs the rounding in sums of tick lengths.
const INSTANT_S: f32 = 1e-4;
/// How long a press waits for the weapon to be ready.
const PRESS_KEPT_S: f32 = 0.25;

/// What a weapon did in one tick.
#[derive(Default)]
pub(crate) struct Discharge {
    pub shots: u32,
    /// From 0 to 1, for a weapon that charges.
    pub charge: Option<f32>,
    pub overloaded: bool,
}

#[derive(Default)]
pub(crate) struct Hands {
    pub carried: Vec<Carried>,
    slot: usize,
    /// Below zero on the tick after it became ready, so that steady fire keeps its true rate.
    cooldown_s: f32,
    pub charged_s: f32,
    press_kept_s: f32,
}

impl Hands {
    pub fn new(carried: Vec<Carried>) -> Self {
        Self { carried, ..Default::default() }
    }

    pub fn in_hand(&self) -> Option<Weapon> {
        self.carried.get(self.slot).map(|carried| carried.weapon)
    }

    pub fn ready_in_s(&self) -> f32 {
        if self.cooldown_s > INSTANT_S { self.cooldown_s } else { 0.0 }
    }

    pub fn select(&mut self, weapon: Weapon) {
        let slot = self.carried.iter().position(|carried| carried.weapon == weapon);
        if let Some(slot) = slot.filter(|&slot| slot != self.slot) {
            self.slot = slot;
            (self.cooldown_s, self.charged_s, self.press_kept_s) = (SWITCH_S, 0.0, 0.0);
        }
    }

    /// Works the trigger for one tick.
    pub fn work(&mut self, command: &Command, dt: f32) -> Discharge {
        let mut discharge = Discharge::default();
        let Some(traits) = self.in_hand().map(Weapon::traits) else { return discharge };
        if command.press {
            self.press_kept_s = PRESS_KEPT_S;
        }
        if command.shoot {
            (self.cooldown_s, self.charged_s) = (0.0, 0.0);
            discharge.charge = (traits.trigger == TriggerKind::Charge).then_some(1.0);
            self.fire(traits.interval_s, &mut discharge);
        }
        match traits.trigger {
            TriggerKind::Held | TriggerKind::Unspecified => {
                while command.trigger && self.fire(traits.interval_s, &mut discharge) {}
            }
            TriggerKind::Press => {
                if self.press_kept_s > 0.0 && self.fire(traits.interval_s, &mut discharge) {
                    self.press_kept_s = 0.0;
                }
            }
            TriggerKind::Charge if command.trigger && self.can_fire() => {
                self.charged_s += dt;
                if self.charged_s >= OVERLOAD_S - INSTANT_S {
                    (self.charged_s, discharge.overloaded) = (0.0, true);
                }
            }
            TriggerKind::Charge if self.charged_s > 0.0 => {
                let full = self.charged_s >= FULL_CHARGE_S - INSTANT_S;
                discharge.charge = Some(if full { 1.0 } else { self.charged_s / FULL_CHARGE_S });
                self.charged_s = 0.0;
                self.fire(traits.interval_s, &mut discharge);
            }
            TriggerKind::Charge => {}
        }
        self.cooldown_s = if self.cooldown_s > INSTANT_S { self.cooldown_s - dt } else { 0.0 };
        self.press_kept_s = (self.press_kept_s - dt).max(0.0);
        discharge
    }

    fn can_fire(&self) -> bool {
        self.cooldown_s <= INSTANT_S
            && self.carried.get(self.slot).is_some_and(|carried| carried.ammo != Some(0))
    }

    fn fire(&mut self, interval_s: f32, discharge: &mut Discharge) -> bool {
        if !self.can_fire() {
            return false;
        }
        if let Some(ammo) = &mut self.carried[self.slot].ammo {
            *ammo -= 1;
        }
        self.cooldown_s += interval_s;
        discharge.shots += 1;
        true
    }
}
