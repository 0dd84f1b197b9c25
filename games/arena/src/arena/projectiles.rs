//! Shots in flight, and their splash.

use glam::Vec3;

use super::{Arena, declare::Noise, harm::Hit};
use crate::{Actor, ActorId, Weapon, hull::Hull};

/// An arc is followed in straight pieces this long, which stray from it by a few millimetres.
pub(super) const LONGEST_CHORD_S: f32 = 0.03;
/// How far short of a wall a shell bursts, so that the wall does not hide the near side from it.
const STAND_OFF_M: f32 = 0.03;

pub(super) struct Projectile {
    pub weapon: Weapon,
    pub by: ActorId,
    pub team: u32,
    pub shot: u64,
    pub position: Vec3,
    pub velocity: Vec3,
    pub flight_left_s: f32,
    /// It was fired from a muzzle pushed through a wall, and ends there.
    pub fouled: bool,
}

impl Arena {
    pub(super) fn move_projectiles(&mut self) {
        let mut projectiles = std::mem::take(&mut self.projectiles);
        projectiles.retain_mut(|projectile| self.fly(projectile));
        self.projectiles = projectiles;
    }

    /// Whether it is still in flight after this tick.
    fn fly(&mut self, projectile: &mut Projectile) -> bool {
        if let Some(fuse) = projectile.weapon.stats().fuse {
            return self.roll(projectile, fuse);
        }
        if projectile.fouled {
            self.land(projectile, None, 0.0);
            return false;
        }
        let (stats, dt) = (projectile.weapon.stats(), self.tick_s());
        let gravity = if stats.falls { Vec3::NEG_Y * self.physics.gravity } else { Vec3::ZERO };
        let chords = if stats.falls { (dt / LONGEST_CHORD_S).ceil() } else { 1.0 };
        for chord in 0..chords as u32 {
            let seconds = (dt / chords).min(projectile.flight_left_s);
            let travel = (projectile.velocity + gravity * (seconds / 2.0)) * seconds;
            let (start, span) = (chord as f32 / chords, seconds / dt);
            if let Some((share, victim)) = self.first_struck(projectile, travel, start, span) {
                projectile.position += travel * share - travel.normalize_or_zero() * STAND_OFF_M;
                self.land(projectile, victim, start + span * share);
                return false;
            }
            projectile.position += travel;
            projectile.velocity += gravity * seconds;
            projectile.flight_left_s -= seconds;
            if projectile.flight_left_s <= 0.0 {
                return false;
            }
        }
        projectile.position.y > self.stage.fatal_y
    }

    /// The share of `travel` after which it meets something, and who if that is a body. The travel
    /// begins at `start` and lasts for `span`, both as shares of the tick.
    fn first_struck(
        &self,
        projectile: &Projectile,
        travel: Vec3,
        start: f32,
        span: f32,
    ) -> Option<(f32, Option<usize>)> {
        let (from, radius) = (projectile.position, projectile.weapon.stats().radius);
        let mut first = self.first_cover(from, travel, radius).map(|share| (share, None));
        for (index, actor) in self.actors.iter().enumerate() {
            // Measuring against the moving body gives the same hits at any tick rate.
            let relative = travel - (actor.feet() - actor.moved_from) * span;
            if actor.is_alive()
                && actor.id() != projectile.by
                && let Some(share) = hull_during(actor, start).struck(from, relative, radius)
                && first.is_none_or(|(nearest, _)| share < nearest)
            {
                first = Some((share, Some(index)));
            }
        }
        first
    }

    /// Ends a flight at `moment`, a share of the tick. Whoever was struck takes the full damage.
    pub(super) fn land(&mut self, projectile: &Projectile, struck: Option<usize>, moment: f32) {
        let (stats, at) = (projectile.weapon.stats(), projectile.position);
        let direct = Hit {
            by: Some(projectile.by),
            weapon: Some(projectile.weapon),
            shot: Some(projectile.shot),
            damage: stats.damage,
            came_from: Some(-projectile.velocity.normalize_or(Vec3::NEG_Y)),
        };
        if let Some(victim) = struck {
            self.hurt(victim, &direct);
        }
        if stats.splash == 0.0 {
            return;
        }
        self.sound(Noise::Explosion, at, projectile.by, None);
        for index in (0..self.actors.len()).filter(|&index| Some(index) != struck) {
            let hull = hull_during(&self.actors[index], moment);
            let nearest = hull.nearest(at);
            let strength = 1.0 - nearest.distance(at) / stats.splash;
            let exposed = |point: Vec3| self.first_cover(at, point - at, 0.0).is_none();
            if strength > 0.0 && (exposed(nearest) || exposed(hull.middle())) {
                let came_from = Some((at - hull.middle()).normalize_or(Vec3::NEG_Y));
                self.hurt(index, &Hit { damage: stats.damage * strength, came_from, ..direct });
            }
        }
    }
}

fn hull_during(actor: &Actor, moment: f32) -> Hull {
    actor.hull().at(actor.moved_from.lerp(actor.feet(), moment))
}
