//! Damage and death.

use glam::Vec3;
use hindbrain_sdk::pb;

use super::Arena;
use crate::{ActorId, EventKind, Weapon};

/// One cause of damage. The default is the level itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Hit {
    pub by: Option<ActorId>,
    pub weapon: Option<Weapon>,
    pub shot: Option<u64>,
    pub damage: f32,
    /// From the victim towards where it came from.
    pub came_from: Option<Vec3>,
}

impl Arena {
    /// A shield is lost first, and then armour, point for point.
    pub(super) fn hurt(&mut self, victim: usize, hit: &Hit) {
        let now = self.time_s();
        let actor = &mut self.actors[victim];
        let is_shielded = actor.spec.presence.untargetable && hit.weapon.is_some();
        if !actor.is_alive() || is_shielded || hit.damage <= 0.0 {
            return;
        }
        let (shield, until_s) = &mut actor.shield;
        let warded = if now < *until_s { hit.damage.min(*shield) } else { 0.0 };
        *shield -= warded;
        let absorbed = (hit.damage - warded).min(actor.armour);
        actor.armour -= absorbed;
        actor.set_health(actor.health - (hit.damage - warded - absorbed));
        let (on, fatal) = (actor.id(), actor.health <= 0.0);
        let Hit { by, weapon, shot, damage, came_from } = *hit;
        self.record(EventKind::Hit { by, on, damage, weapon, shot });
        self.damage.push(pb::Damage {
            victim: on,
            amount: damage,
            attacker: by,
            weapon: weapon.map(Weapon::id),
            direction: came_from.map(|way| self.stage.convention.direction(way)),
            ..Default::default()
        });
        if fatal {
            self.kill(victim, hit);
        }
    }

    pub(super) fn kill(&mut self, victim: usize, hit: &Hit) {
        let now = self.time_s();
        let actor = &mut self.actors[victim];
        actor.health = 0.0;
        actor.died_at_s = Some(now);
        let on = actor.id();
        self.record(EventKind::Death { by: hit.by, on, weapon: hit.weapon });
    }
}
