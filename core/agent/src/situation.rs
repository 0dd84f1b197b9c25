//! Everything that a mind is given in one tick.

use std::ops::Deref;

use glam::Vec3;
use hindbrain_model::{
    Body, BotSpec, Capsule, Carried, Contact, EntityId, Ground, KeyedRandom, Moment, Order,
    Overlay, OwnBody, Percept, Profile, Rules, Sort, Task, Time, Tuning, Walker, Weapon,
};
use hindbrain_steering::Motion;

/// What one bot is told.
#[derive(Clone, Copy)]
pub struct Briefing<'a> {
    pub rules: &'a Rules,
    pub bot: &'a BotSpec,
    pub body: &'a Body,
    pub moment: Moment,
    pub overlay: &'a Overlay,
    pub percept: &'a Percept,
}

/// The briefing, with the bot's own sense of time and motion.
#[non_exhaustive]
pub struct Situation<'a> {
    pub briefing: Briefing<'a>,
    pub me: &'a OwnBody,
    pub profile: &'a Profile,
    pub tuning: &'a Tuning,
    pub order: &'a Order,
    pub walker: &'a Walker,
    pub now: Time,
    /// Since the last tick. Zero in a pause.
    pub elapsed: f32,
    /// How long this tick's intent will probably be in force.
    pub tick: f32,
    /// The body as it will be when this tick's intent takes effect.
    pub ahead: Motion,
    /// The velocity of the mover that it stands on, which `ahead` leaves out of its own.
    pub carry: Vec3,
    /// How much longer it can hold its breath.
    pub air_s: f32,
    /// What is left of the velocity that the body had when the mind took it over.
    pub momentum: Vec3,
    /// Particular to this bot and this life.
    pub random: KeyedRandom,
}

impl<'a> Deref for Situation<'a> {
    type Target = Briefing<'a>;

    fn deref(&self) -> &Briefing<'a> {
        &self.briefing
    }
}

/// Sums of ticks are inexact, and a deadline that falls on a tick should not slip to the next.
const CLOCK_SLACK_S: f32 = 1e-4;

impl Situation<'_> {
    /// Seconds since `then`.
    pub fn since(&self, then: Time) -> f32 {
        (self.now - then) as f32 + CLOCK_SLACK_S
    }

    /// Whether `then` has happened, and no more than `seconds` ago.
    pub fn is_within(&self, seconds: f32, then: Option<Time>) -> bool {
        then.is_some_and(|then| self.since(then) < seconds)
    }

    pub fn after(&self, seconds: f32) -> Time {
        self.now + Time::from(seconds - CLOCK_SLACK_S)
    }

    /// A roll that belongs to this purpose and this moment.
    #[inline]
    pub fn roll(&self, purpose: &str) -> KeyedRandom {
        self.random.named(purpose).with(self.now.to_bits())
    }

    pub fn feet(&self) -> Vec3 {
        self.ahead.feet
    }

    pub fn eye(&self) -> Vec3 {
        self.me.eye + (self.ahead.feet - self.me.shape.feet)
    }

    /// Where the eye will be when this tick's shot leaves.
    pub fn firing_eye(&self) -> Vec3 {
        self.eye() + (self.ahead.velocity + self.carry) * self.rules.fire_delay
    }

    pub fn shape(&self) -> Capsule {
        Capsule { feet: self.ahead.feet, ..self.me.shape }
    }

    /// From the muzzle to a body's surface, once the bot faces it.
    pub fn gap_to(&self, shape: &Capsule) -> f32 {
        shape.distance_to(self.eye() + Vec3::Y * self.me.muzzle.y) - self.me.muzzle.z
    }

    pub fn weapon_in_hand(&self) -> Option<(&Carried, &Weapon)> {
        let id = self.me.in_hand?;
        self.me.carried(id).zip(self.rules.weapons.get(&id))
    }

    /// The area that the bot is to defend, if that is its order.
    pub fn ground(&self) -> Option<Ground> {
        if let Task::Defend(ground) = self.order.task { Some(ground) } else { None }
    }

    /// Whether it lacks an attack token that it needs: as many others are attacking this enemy as may.
    pub fn must_wait_for_token(&self, enemy: EntityId) -> bool {
        self.percept.attack_token != Some(enemy) && self.is_rationed(enemy)
    }

    pub fn is_rationed(&self, enemy: EntityId) -> bool {
        self.percept.traits_of(enemy).is_some_and(|traits| traits.max_attackers.is_some())
    }

    /// Health and armour, as a share of full health.
    pub fn vigour(&self) -> f32 {
        (self.me.health + self.me.armour) / self.body.full_health
    }

    /// Changes whenever the overlay changes where a body can go.
    pub fn closures(&self) -> u64 {
        self.overlay.closures
    }

    /// The other bodies that it perceives.
    pub fn bodies(&self) -> impl Iterator<Item = &Contact> {
        self.percept.contacts.iter().filter(|contact| contact.sort == Sort::Body)
    }
}
