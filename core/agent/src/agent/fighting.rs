//! The bot's weapon and footwork.

use glam::Vec3;
use hindbrain_model::{Carried, Reason, View, Weapon, WeaponId};

use crate::{
    Agent, Faculties, Named, Objection, Track,
    faculties::Hold,
    weapons::{self, Aim},
};

impl<'a> Agent<'a> {
    /// Whether its engagement rule lets it fire.
    pub fn may_fire(&self) -> bool {
        self.faculties.memory.may_fire(self.situation)
    }

    /// Whether it carries anything that is loaded.
    pub fn is_armed(&self) -> bool {
        self.me.weapons.iter().any(Carried::is_loaded)
    }

    /// The weapon that it means to fight with.
    pub fn weapon(&self) -> Option<&'a Weapon> {
        self.faculties.weapons.weapon(self.situation)
    }

    /// How far that can hit something level with it, in metres.
    pub fn reach(&self) -> Option<f32> {
        self.weapon().map(weapons::reach)
    }

    /// Whether it has to get to a target to hurt it.
    pub fn is_melee(&self) -> bool {
        self.weapon().is_some_and(weapons::is_melee)
    }

    /// How near it comes before it stops chasing, in metres.
    pub fn stand_off(&self) -> f32 {
        weapons::stand_off(self.situation, self.weapon())
    }

    /// Why it did not fire at its target in the last tick.
    pub fn objection(&self) -> Option<Objection> {
        self.faculties.weapons.withheld()
    }

    /// Whether every exposed part of the target has been blocked from the muzzle for a moment.
    pub fn has_no_line(&self) -> bool {
        self.faculties.weapons.has_no_line(self.situation)
    }

    /// Whether it is reloading or cooling, and might as well keep its head down.
    pub fn is_out_of_action(&self) -> bool {
        self.faculties.weapons.is_out_of_action(self.situation)
    }

    /// Aims as usual, and does not fire.
    pub fn hold_fire(&mut self, reason: impl Into<Named<Reason>>) {
        self.faculties.wishes.hold = Some(Hold::For(reason.into()));
    }

    /// Fires at a place, unless its target is in sight. It never fires through a friend.
    pub fn fire_at(&mut self, place: Vec3) {
        self.faculties.wishes.aim = Some(Aim::At(place));
    }

    /// Takes a grenade in hand and lines up a throw. If it `releases`, it throws once it is steady.
    pub fn throw(&mut self, weapon: WeaponId, view: View, releases: bool) {
        self.faculties.wishes.aim = Some(Aim::Throw { weapon, view, releases });
    }

    /// How far off its aim a throw of this weapon may go, in radians.
    pub fn throw_scatter(&self, weapon: &Weapon) -> f32 {
        weapon.spread + 0.01 + 1.5 * weapons::THROW_NOISE * self.profile.aim_noise_deg.to_radians()
    }

    /// Tells its allies where a grenade will burst, `in_s` before it is thrown, and keeps away itself.
    pub fn warn(&mut self, weapon: &Weapon, place: Vec3, in_s: f32) {
        self.faculties.wishes.warning = Some(place);
        self.faculties.blasts.note(self.situation, weapon, place, None, in_s.max(self.tick));
    }

    /// Crouches out of the fight, and takes the chance to reload.
    pub fn duck(&mut self) {
        self.crouch();
        self.faculties.wishes.hold = Some(Hold::Ducking);
    }

    /// Side-steps as suits a fight on the spot, at about `range` metres.
    pub fn duel(&mut self, target: &Track, range: f32) {
        let Faculties { footwork, memory, locomotion, weapons, .. } = &mut *self.faculties;
        footwork.duel(self.situation, memory, locomotion, weapons, target, range);
    }

    /// Zigzags along its route, while it is under fire and this enemy is in sight.
    pub fn weave(&mut self, enemy: &Track) {
        let Faculties { footwork, memory, locomotion, .. } = &mut *self.faculties;
        footwork.weave(self.situation, memory, locomotion, enemy);
    }

    /// Whether it has lately found no room to side-step.
    pub fn is_cramped(&self) -> bool {
        self.faculties.footwork.is_cramped(self.situation)
    }
}
