//! Firing weapons.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{Arena, declare::Noise, harm::Hit, projectiles::Projectile};
use crate::{EventKind, View, Weapon, inventory::Inaccuracy, weapon::OVERLOAD_DAMAGE};

const WEAK_SPOT_RADIUS_M: f32 = 0.2;
const WEAK_SPOT_DAMAGE: f32 = 2.0;

impl Arena {
    pub(super) fn fire_weapons(&mut self) {
        // All actors fire before any shot lands, so that a low id is no advantage in a duel.
        let dt = self.tick_s();
        let mut discharges = Vec::new();
        for (index, actor) in self.actors.iter_mut().enumerate().filter(|(_, it)| it.is_alive()) {
            if let Some(weapon) = actor.command.weapon.filter(|_| !actor.spec.stuck_weapon) {
                actor.inventory.select(weapon);
            }
            let discharge = actor.inventory.work(&actor.command, dt);
            if !discharge.shots.is_empty() || discharge.overloaded {
                discharges.extend(actor.in_hand().map(|weapon| (index, weapon, discharge)));
            }
        }
        for (shooter, weapon, discharge) in discharges {
            for inaccuracy in discharge.shots {
                self.shoot(shooter, weapon, inaccuracy, discharge.charge);
            }
            if discharge.overheated {
                self.record(EventKind::Overheat { by: self.actors[shooter].id() });
            }
            if discharge.overloaded {
                let holder = &self.actors[shooter];
                let hit = Hit {
                    by: Some(holder.id()),
                    weapon: Some(weapon),
                    shot: None,
                    damage: OVERLOAD_DAMAGE,
                    came_from: Some(holder.view.direction()),
                };
                self.hurt(shooter, &hit);
            }
        }
    }

    fn shoot(
        &mut self,
        shooter: usize,
        weapon: Weapon,
        inaccuracy: Inaccuracy,
        charge: Option<f32>,
    ) {
        /// Keeps the sound or blast of a muzzle that is pushed into a wall on the shooter's side.
        const SHORT_OF_WALL: f32 = 0.9;
        let (actor, stats) = (&self.actors[shooter], weapon.stats());
        let (by, team, eye, view) = (actor.id(), actor.spec.team, actor.eye(), actor.view);
        let from = view.muzzle(eye);
        let kicked = View { elevation: view.elevation + inaccuracy.recoil, ..view };
        let direction = self.scatter(kicked.direction(), inaccuracy.spread);
        let wall = self.first_cover(eye, from - eye, 0.0);
        let clear_muzzle = wall.map_or(from, |share| eye.lerp(from, share * SHORT_OF_WALL));
        self.shots_fired += 1;
        let shot = self.shots_fired;
        let noise = if stats.suppressed { Noise::SuppressedShot } else { Noise::Shot };
        self.sound(noise, clear_muzzle, by, Some(direction));

        let (impact, victim) = match wall {
            _ if stats.speed > 0.0 => (None, None),
            Some(share) => (Some(eye.lerp(from, share)), None),
            None => {
                let (impact, victim) = self.trace(shooter, from, direction * stats.range);
                (Some(impact), victim)
            }
        };
        self.record(EventKind::Shot { by, weapon, shot, from, direction, impact, charge });
        if let Some(victim) = victim {
            let miss = self.actors[victim].aim_point().map(|spot| (spot - from).cross(direction));
            let is_on_weak_spot = miss.is_some_and(|miss| miss.length() <= WEAK_SPOT_RADIUS_M);
            let bonus = if is_on_weak_spot { WEAK_SPOT_DAMAGE } else { 1.0 };
            let hit = Hit {
                by: Some(by),
                weapon: Some(weapon),
                shot: Some(shot),
                damage: stats.damage * charge.unwrap_or(1.0) * bonus,
                came_from: Some(-direction),
            };
            self.hurt(victim, &hit);
        }
        if stats.speed > 0.0 {
            self.projectiles.push(Projectile {
                weapon,
                by,
                team,
                shot,
                position: clear_muzzle,
                velocity: direction * stats.speed,
                flight_left_s: stats.fuse.map_or(stats.range / stats.speed, |fuse| fuse.seconds),
                fouled: wall.is_some(),
            });
        }
    }

    /// Where an instant shot ends, and in whom.
    fn trace(&self, shooter: usize, from: Vec3, travel: Vec3) -> (Vec3, Option<usize>) {
        let (mut share, mut victim) = (self.first_cover(from, travel, 0.0).unwrap_or(1.0), None);
        for (index, actor) in self.actors.iter().enumerate() {
            if index != shooter
                && actor.is_alive()
                && let Some(struck) = actor.hull().struck(from, travel, 0.0)
                && struck < share
            {
                share = struck;
                victim = Some(index);
            }
        }
        (from + travel * share, victim)
    }

    /// A direction spread evenly over the cone within `spread` of `aim`.
    fn scatter(&mut self, aim: Vec3, spread: f32) -> Vec3 {
        if spread == 0.0 {
            return aim;
        }
        let (off_sin, off_cos) = libm::sincosf(spread * self.random.fraction().sqrt());
        let (round_sin, round_cos) = libm::sincosf(TAU * self.random.fraction());
        let (across, up) = aim.any_orthonormal_pair();
        aim * off_cos + (across * round_cos + up * round_sin) * off_sin
    }
}
