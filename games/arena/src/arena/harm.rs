//! Damage and death.

use glam::Vec3;
use hindbrain_sdk::pb;

use super::Arena;
use crate::{ActorId, EventKind, Weapon};

/// One cause of damage. The default is the level itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Blow {
    pub by: Option<ActorId>,
    pub weapon: Option<Weapon>,
    pub shot: Option<u64>,
    pub damage: f32,
    /// From the victim towards where it came from.
    pub came_from: Option<Vec3>,
}

impl Arena {
    /// Armour is lost first, point for point.
    pub(super) fn hurt(&mut self, victim: usize, blow: &Blow) {
        let actor = &mut self.actors[victim];
        let is_shielded = actor.spec.presence.untargetable && blow.weapon.is_some();
        if !actor.is_alive() || is_shielded || blow.damage <= 0.0 {
            return;
        }
        let absorbed = blow.damage.min(actor.armour);
        actor.armour -= absorbed;
        actor.health -= blow.damage - absorbed;
        let (on, fatal) = (actor.id(), actor.health <= 0.0);
        let Blow { by, weapon, shot, damage, came_from } = *blow;
        self.record(EventKind::Hit { by, on, damage, weapon, shot });
        self.damage.push(pb::Damage {
            victim: on,
            amount: damage,
            attacker: by,
            direction: came_from.map(|way| self.stage.convention.direction(way)),
            ..Default::default()
        });
        if fatal {
            self.kill(victim, blow);
        }
    }

    pub(super) fn kill(&mut self, victim: usize, blow: &Blow) {
        let now = self.time_s();
        let actor = &mut self.actors[victim];
        actor.health = 0.0;
        actor.died_at_s = Some(now);
        let on = actor.id();
        self.record(EventKind::Death { by: blow.by, on, weapon: blow.weapon });
    }
}
