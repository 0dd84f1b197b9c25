//! Shots that bounce until their fuse is out. They pass through bodies.

use glam::Vec3;

use super::{
    Arena, FIRST_PROJECTILE_ID,
    declare::Noise,
    projectiles::{LONGEST_CHORD_S, Projectile},
};
use crate::{Smoke, weapon::Fuse};

/// One that leaves a floor more slowly than this stops.
const REST_M_S: f32 = 1.2;
/// How far off a surface it is put after a bounce.
const SKIN_M: f32 = 0.02;

impl Arena {
    /// Whether it has yet to burst after this tick.
    pub(super) fn roll(&mut self, grenade: &mut Projectile, fuse: Fuse) -> bool {
        let mut left_s = self.tick_s().min(grenade.flight_left_s);
        grenade.flight_left_s -= left_s;
        while left_s > 1e-4 && grenade.velocity != Vec3::ZERO {
            let (seconds, gravity) = (left_s.min(LONGEST_CHORD_S), self.physics.gravity);
            let travel = (grenade.velocity - Vec3::Y * (gravity * seconds / 2.0)) * seconds;
            let share = self.first_cover(grenade.position, travel, 0.0);
            // A bounce takes a little time, so that one that is wedged cannot go on for ever.
            let spent_s = seconds * share.map_or(1.0, |share| share.max(0.05));
            grenade.position += travel * share.unwrap_or(1.0);
            grenade.velocity.y -= gravity * spent_s;
            left_s -= spent_s;
            if share.is_some() {
                self.bounce(grenade, travel, fuse);
            }
        }
        if grenade.flight_left_s > 1e-4 {
            return true;
        }
        if let Some((radius, seconds)) = fuse.smoke {
            let during = self.time_s()..self.time_s() + f64::from(seconds);
            self.fixtures.add_smoke(Smoke { centre: grenade.position, radius, during });
        }
        self.land(grenade, None, 1.0);
        false
    }

    fn bounce(&mut self, grenade: &mut Projectile, travel: Vec3, fuse: Fuse) {
        let (hit, ahead) = (grenade.position, travel.normalize_or(Vec3::NEG_Y));
        // Three points of the surface give its slant.
        let beside = |side: Vec3| {
            let start = hit - ahead * 0.1 + side * 0.005;
            self.first_cover(start, ahead * 0.4, 0.0).map(|share| start + ahead * 0.4 * share - hit)
        };
        let (one, other) = ahead.any_orthonormal_pair();
        let slant = beside(one).zip(beside(other)).and_then(|(a, b)| a.cross(b).try_normalize());
        let normal = slant.map_or(-ahead, |it| it * -it.dot(ahead).signum());
        grenade.position += normal * SKIN_M;
        grenade.velocity = grenade.velocity.reflect(normal) * fuse.bounce;
        if normal.y > 0.2 && grenade.velocity.length() < REST_M_S {
            grenade.velocity = Vec3::ZERO;
        }
        self.sound(Noise::Bounce, grenade.position, FIRST_PROJECTILE_ID + grenade.shot, None);
    }
}
