//! Do shots leave from the declared muzzle, along the view, at the declared speed?

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use hindbrain_model::{
    Decision, Entity, EntityId, Nature, Notice, NoticeKind, OwnBody, Rules, Sort, SoundClass, Tick,
    Time, Weapon, WeaponId,
};
use serde::{Deserialize, Serialize};

use crate::evidence::{median, notice, share};

const SPEED_SAMPLES: usize = 5;
const SPEED_TOLERANCE: f32 = 0.2;
const AT_REST_M_S: f32 = 0.1;
const SHOT_SAMPLES: usize = 12;
/// Sampling stops after this many shot sounds, since more would be no more conclusive.
const MOST_HEARD: u32 = 200;
const MUZZLE_TOLERANCE_M: f32 = 0.2;
const ANGLE_TOLERANCE: f32 = 0.35;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Shots {
    last: Time,
    heard: u32,
    /// Last tick's projectiles, with the place of each that was new then.
    flying: Vec<((EntityId, u32), Option<Vec3>)>,
    speeds: BTreeMap<WeaponId, Vec<f32>>,
    /// How far right of and above the declared muzzle each shot started.
    offsets: Vec<Vec2>,
    /// How far from the view each went.
    angles: Vec<f32>,
}

impl Shots {
    pub fn examine(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        decisions: &[Decision],
        found: &mut Vec<Notice>,
    ) {
        let elapsed =
            (tick.moment.time - std::mem::replace(&mut self.last, tick.moment.time)) as f32;
        let shooters = || {
            tick.bots
                .iter()
                .zip(decisions)
                .filter(|(_, decision)| decision.intent.target.is_some())
                .map(|(me, _)| me)
        };
        for sound in tick.sounds.iter().filter(|sound| sound.kind.class == SoundClass::Shot) {
            if self.heard < MOST_HEARD
                && let Some(me) = shooters().find(|me| sound.cause == Some(me.id))
            {
                self.heard += 1;
                if let Some(direction) =
                    sound.direction.filter(|_| self.angles.len() < SHOT_SAMPLES)
                {
                    found.extend(self.note_direction(rules, me, direction));
                }
                // Many games play a shot's sound from the body, which says nothing of the muzzle.
                let from_spine = sound.position.distance(me.shape.spine_near(sound.position));
                if from_spine > me.shape.cap() + 0.05 {
                    found.extend(self.note_origin(me, sound.position, elapsed));
                }
            }
        }
        if self.flying.is_empty()
            && tick.entities.iter().all(|entity| entity.sort != Sort::Projectile)
        {
            return;
        }
        let before = self.flying.len();
        for shot in tick.entities.iter().filter(|entity| entity.sort == Sort::Projectile) {
            let Some((id, weapon)) = launcher(rules, shot) else { continue };
            if self.speeds.get(&id).is_some_and(|speeds| speeds.len() >= SPEED_SAMPLES)
                && self.offsets.len() >= SHOT_SAMPLES
            {
                continue;
            }
            let (who, at) = ((shot.id, shot.life), shot.shape.centre());
            let known = self.flying[..before]
                .binary_search_by_key(&who, |&(who, _)| who)
                .ok()
                .map(|index| self.flying[index].1);
            self.flying.push((who, known.is_none().then_some(at)));
            let Some(first) = known.flatten().filter(|_| (1e-3..0.25).contains(&elapsed)) else {
                continue;
            };
            // One that has come to rest, or that nobody near has fired, has lost its speed.
            let reach = 3.0 + 3.0 * first.distance(at).max(weapon.projectile_speed * elapsed);
            let is_near =
                |body: &Entity| body.sort == Sort::Body && body.shape.distance_to(first) < reach;
            if first.distance(at) > AT_REST_M_S * elapsed && tick.entities.iter().any(is_near) {
                found.extend(self.note_speed(id, weapon, first.distance(at) / elapsed));
            }
            let heading = (at - first).normalize_or_zero();
            let fired_it = |me: &&OwnBody| {
                (me.team, me.in_hand) == (shot.team, Some(id))
                    && me.view.direction().dot(heading) > 0.995
                    && me.eye.distance(first) < 3.0 + 2.0 * first.distance(at)
            };
            if let Some(me) = shooters().find(fired_it).filter(|_| weapon.projectile_gravity == 0.0)
            {
                let abreast = first - heading * ((first - me.eye).dot(heading) - me.muzzle.z);
                found.extend(self.note_origin(me, abreast, 2.0 * elapsed));
            }
        }
        self.flying.drain(..before);
    }

    fn note_speed(&mut self, id: WeaponId, weapon: &Weapon, speed: f32) -> Option<Notice> {
        let speeds = Some(self.speeds.entry(id).or_default())
            .filter(|speeds| speeds.len() < SPEED_SAMPLES)?;
        speeds.push(speed);
        let (declared, usual) = (weapon.projectile_speed, median(speeds.iter().copied()));
        let is_off = |speed: &f32| {
            (speed - declared) * (usual - declared).signum() > SPEED_TOLERANCE * declared
        };
        let text = || {
            format!(
                "shots of weapon {:?} fly at {usual:.1} m/s and its projectile_speed is {declared:.1} m/s, so bots lead their targets wrongly",
                weapon.name
            )
        };
        (speeds.len() == SPEED_SAMPLES && share(speeds, is_off) >= 0.8)
            .then(|| notice(NoticeKind::WrongProjectileSpeed, text()))
    }

    fn note_direction(&mut self, rules: &Rules, me: &OwnBody, direction: Vec3) -> Option<Notice> {
        let weapon = rules.weapons.get(&me.in_hand?)?;
        let aim = me.view.plus(me.recoil.unwrap_or_default()).direction();
        self.angles.push(
            aim.angle_between(direction) - me.spread.unwrap_or(weapon.spread) - weapon.loft.abs(),
        );
        let text = || {
            let degrees = median(self.angles.iter().copied()).to_degrees();
            let meaning = if degrees > 150.0 { ", so their bodies face backwards" } else { "" };
            format!(
                "bots' shots go {degrees:.0} degrees from where they look{meaning}; check which way yaw 0 faces and turns in MatchSettings.space, and that elevation is positive upwards"
            )
        };
        (self.angles.len() == SHOT_SAMPLES
            && share(&self.angles, |&angle| angle > ANGLE_TOLERANCE) > 0.7)
            .then(|| notice(NoticeKind::WrongAxes, text()))
    }

    /// The shot left at most `age` ago.
    fn note_origin(&mut self, me: &OwnBody, origin: Vec3, age: f32) -> Option<Notice> {
        if self.offsets.len() >= SHOT_SAMPLES {
            return None;
        }
        // The body has moved on since, by an amount that is not known exactly.
        let (offset, travel) = (
            (me.view.to_local(origin - me.eye) - me.muzzle).truncate(),
            me.view.to_local(me.velocity * age).truncate(),
        );
        self.offsets.push(
            offset
                + travel
                    * (-offset.dot(travel) / travel.length_squared().max(1e-9)).clamp(0.0, 1.0),
        );
        let usual = Vec2::new(
            median(self.offsets.iter().map(|offset| offset.x)),
            median(self.offsets.iter().map(|offset| offset.y)),
        );
        let is_off = |offset: &Vec2| offset.dot(usual.normalize_or_zero()) > MUZZLE_TOLERANCE_M;
        let text = || {
            let real = usual + me.muzzle.truncate();
            format!(
                "shots start {:.2} m right of the eye and {:.2} m above it, and the muzzle is declared at {:.2} m and {:.2} m, so bots will hit cover that they think they clear; correct muzzle_right and muzzle_up, or report OwnState.muzzle",
                real.x, real.y, me.muzzle.x, me.muzzle.y
            )
        };
        (self.offsets.len() == SHOT_SAMPLES && share(&self.offsets, is_off) >= 0.75)
            .then(|| notice(NoticeKind::WrongMuzzle, text()))
    }
}

fn launcher<'a>(rules: &'a Rules, shot: &Entity) -> Option<(WeaponId, &'a Weapon)> {
    let Nature::Projectile(id) = rules.kinds.get(&shot.kind)?.nature else { return None };
    Some((id, rules.weapons.get(&id)?))
}
