//! Finding a throw, by trying arcs and following each through its bounces.

use glam::Vec3;
use hindbrain_model::{Flat, Lob, ThrowQuery, View, squared};
use smallvec::SmallVec;

use crate::{
    Obstacles, Scene,
    scene::{SHOTS, ray},
};

/// An arc is followed in chords this long: roughly to find the likely ones, and then closely.
const ROUGH_S: f32 = 0.25;
const STEP_S: f32 = 0.1;
/// One that roughly misses by more than this many times what will do is not followed closely.
const HOPELESS: f32 = 3.0;
/// The floor may be this far under the place.
const DIP_M: f32 = 1.0;
/// A grenade that leaves a floor more slowly than this has come to rest.
const REST_M_S: f32 = 1.2;
/// Elevations are tried this far apart, in radians, from the first of these to the second.
const COARSE: f32 = 0.087;
const ELEVATIONS: (f32, f32) = (-0.8, 1.48);
/// Turns from straight at the place. The others get a grenade through a door, or off a wall.
const TURNS: [f32; 7] = [0.0, 0.15, -0.15, 0.3, -0.3, 0.5, -0.5];
/// How far apart the rays are that feel which way a surface faces.
const FEELER_M: f32 = 0.01;

struct Thrower<'a> {
    scene: &'a Scene,
    obstacles: &'a Obstacles,
    query: &'a ThrowQuery,
}

impl Scene {
    /// The throw whose bursts come nearest, low or high, even if it goes a little astray.
    pub fn throw(&self, obstacles: &Obstacles, query: &ThrowQuery) -> Option<Lob> {
        let thrower = Thrower { scene: self, obstacles, query };
        let straight = View::towards(query.to - query.eye).yaw;
        TURNS.into_iter().find_map(|turn| thrower.best_at(straight + turn))
    }
}

impl Thrower<'_> {
    fn best_at(&self, yaw: f32) -> Option<Lob> {
        let miss_at = |elevation: f32, step_s, enough_m| {
            self.burst(View { yaw, elevation }, step_s, enough_m)
                .map_or(f32::MAX, |it| self.miss(it))
        };
        let hopeless_m = HOPELESS * self.query.within_m;
        let count = ((ELEVATIONS.1 - ELEVATIONS.0) / COARSE) as u8;
        let elevations = (0..=count).map(|step| ELEVATIONS.0 + f32::from(step) * COARSE);
        let tried = elevations.map(|it| (miss_at(it, ROUGH_S, hopeless_m), it));
        let mut tried: SmallVec<[_; 32]> = tried.filter(|&(miss, _)| miss <= hopeless_m).collect();
        tried.sort_by(|a, b| a.0.total_cmp(&b.0));
        let refine = |&(_, elevation): &(f32, f32)| {
            let near = [-0.4, -0.2, 0.2, 0.4, 0.0].map(|share| elevation + share * COARSE);
            let all = near.into_iter().map(|it| (miss_at(it, STEP_S, self.query.within_m), it));
            let (miss, elevation) = all.min_by(|a, b| a.0.total_cmp(&b.0))?;
            (miss <= self.query.within_m).then(|| self.lob(View { yaw, elevation }))
        };
        let mean_miss = |lob: &Lob| {
            lob.bursts.iter().map(|&burst| self.miss(burst)).sum::<f32>() / lob.bursts.len() as f32
        };
        let lobs = tried.iter().take(3).filter_map(refine).map(|lob| (mean_miss(&lob), lob));
        lobs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, lob)| lob)
    }

    fn lob(&self, view: View) -> Lob {
        let off = self.query.scatter;
        let strays = [(0.0, 0.0), (off, 0.0), (-off, 0.0), (0.0, off), (0.0, -off)];
        let burst = |(yaw, elevation)| {
            self.burst(view.plus(View { yaw, elevation }), STEP_S, f32::INFINITY)
        };
        Lob { view, bursts: strays.into_iter().filter_map(burst).collect() }
    }

    /// A burst that is walled off from the place is as bad as a far one.
    fn miss(&self, burst: Vec3) -> f32 {
        let ThrowQuery { to, within_m, .. } = *self.query;
        let distance = burst.distance(to);
        let is_open = distance > 2.0 * within_m || self.reach(burst, to) >= 1.0;
        if is_open { distance } else { distance + within_m }
    }

    fn reach(&self, from: Vec3, to: Vec3) -> f32 {
        self.scene.trace(self.obstacles, &ray(from, to))
    }

    /// About the nearest to the place that a grenade could still get, seen from above. It counts on
    /// nothing turning it round, since a throw that comes back off a wall is not one to rely on.
    fn best_case(&self, at: Vec3, velocity: Vec3, left_s: f32) -> f32 {
        let ThrowQuery { to, gravity, bounce, .. } = *self.query;
        let (towards, distance) = (to - at).flat().normalize_and_length();
        let landing = (squared(velocity.y) + 2.0 * gravity * (at.y - to.y + DIP_M).max(0.0)).sqrt();
        // Each hop is lower and slower than the last.
        let hops = 2.0 * landing * squared(bounce) / (1.0 - squared(bounce)).max(1e-3);
        let run_s = ((velocity.y + landing + hops) / gravity.max(1e-3)).min(left_s);
        let closing = if velocity.dot(towards) > 0.0 { velocity.flat().length() } else { 0.0 };
        distance - closing * run_s
    }

    /// `None` as soon as it cannot come within `enough_m` of the place.
    fn burst(&self, view: View, step_s: f32, enough_m: f32) -> Option<Vec3> {
        let ThrowQuery { eye, muzzle, speed, gravity, loft, radius, bounce, fuse_s, .. } =
            *self.query;
        let (mut at, mut left_s) = (eye + view.to_world(muzzle), fuse_s);
        let mut velocity = View { elevation: view.elevation + loft, ..view }.direction() * speed;
        (self.best_case(at, velocity, left_s) <= enough_m).then_some(())?;
        if self.reach(eye, at) < 1.0 {
            return Some(eye);
        }
        // Every bounce takes a step of its own, and one that is wedged would take them for ever.
        for _ in 0..(2.0 * fuse_s / step_s) as u32 + 2 {
            let seconds = left_s.min(step_s);
            let travel = (velocity - Vec3::Y * (gravity * seconds / 2.0)) * seconds;
            let (reach, normal) = self.meet(at, travel);
            velocity.y -= gravity * seconds * reach;
            left_s -= seconds * reach;
            if let Some(normal) = normal {
                at += travel * reach + normal * radius.max(FEELER_M * 2.0);
                velocity = velocity.reflect(normal) * bounce;
                if normal.y > 0.2 && velocity.length() < REST_M_S {
                    break;
                }
                (self.best_case(at, velocity, left_s) <= enough_m).then_some(())?;
            } else {
                at += travel;
            }
            if left_s <= 1e-3 {
                break;
            }
        }
        Some(at)
    }

    /// How much of a chord is clear, and the normal of whatever it meets.
    fn meet(&self, from: Vec3, travel: Vec3) -> (f32, Option<Vec3>) {
        let other = self.obstacles.reach(SHOTS, &ray(from, from + travel));
        match self.scene.layers.shots.first_plane(from, travel) {
            Some((reach, normal)) if reach <= other => {
                (reach, Some(normal * -normal.dot(travel).signum()))
            }
            _ => (other, (other < 1.0).then(|| self.normal(from, travel, other))),
        }
    }

    /// Of the surface that a ray meets. Two more beside it give a plane, whatever kind of thing it is.
    fn normal(&self, from: Vec3, travel: Vec3, reach: f32) -> Vec3 {
        let back = -travel.normalize_or(Vec3::NEG_Y);
        let (hit, (one, other)) = (from + travel * reach, back.any_orthonormal_pair());
        let beside = |side: Vec3| {
            let (start, along) = (hit + back * 0.2 + side * FEELER_M, back * -0.6);
            let reach = self.reach(start, start + along);
            (reach < 1.0).then_some(start + along * reach - hit)
        };
        let normal = beside(one).zip(beside(other)).and_then(|(a, b)| a.cross(b).try_normalize());
        normal.map_or(back, |normal| normal * normal.dot(back).signum())
    }
}
