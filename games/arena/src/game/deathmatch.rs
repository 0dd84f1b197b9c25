//! Two teams of roaming bots that respawn.

use glam::Vec3;

use super::{Field, Figures, Mode, Rules};
use crate::{ActorId, ActorSpec, Carried, Error, Gift, Task, Weapon, random::Random};

const RESPAWN_S: f64 = 2.0;

pub struct Roaming {
    bots: Vec<ActorId>,
    spawns: Vec<Vec3>,
}

impl Mode for Roaming {
    fn allows(_: Gift) -> bool {
        true
    }

    fn open(field: &mut Field, rules: &Rules) -> Result<Self, Error> {
        let enlist = |index| {
            let weapons = draw_weapons(&mut field.random);
            field.enlist_in_turn(index, rules, ActorSpec { weapons, ..Default::default() })
        };
        Ok(Self { bots: (0..rules.bots).map(enlist).collect(), spawns: field.spawns.clone() })
    }

    fn referee(&mut self, field: &mut Field) {
        for &id in &self.bots {
            if !field.is_due(id, RESPAWN_S) {
                continue;
            }
            let is_new = field.arena.actor(id).is_none();
            if !field.spawn(id, &self.spawns) {
                return;
            }
            if is_new {
                field.arena.order(id, Task::Roam);
            }
        }
    }

    fn figures(&self, _: &Field) -> Figures {
        Figures::Deathmatch
    }
}

/// A gun that never runs out, a heavier one that does, and grenades.
fn draw_weapons(random: &mut Random) -> Vec<Carried> {
    let sidearm = random.pick([Weapon::LaserRifle, Weapon::LaserRifle, Weapon::Pistol]);
    let weapon = random.pick([Weapon::ShardRifle, Weapon::Cannon, Weapon::Mortar]);
    let grenades = Carried::with_ammo(Weapon::Grenade, Weapon::Grenade.pack());
    vec![sidearm.into(), Carried::with_ammo(weapon, weapon.pack()), grenades]
}
