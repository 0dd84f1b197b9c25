//! Grenades that are about to burst, whoever threw them.

use glam::Vec3;
use hindbrain_model::{Contact, EntityId, Flat, Relation, Sort, SoundClass, Threat, Time, Weapon};
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

const MOST_BLASTS: usize = 8;
/// Two reports this near together are of one grenade.
const SAME_M: f32 = 2.0;
/// The room left for not knowing just where it will end up.
const MARGIN_M: f32 = 1.0;
/// A route would go this many metres round, rather than one through.
const DREAD: f32 = 30.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Blasts(Vec<Blast>);

/// Where a grenade is expected to burst.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blast {
    pub at: Vec3,
    /// How far to keep from it.
    pub radius: f32,
    pub until: Time,
    /// When the bot has had time to take it in.
    known_at: Time,
    grenade: Option<EntityId>,
}

impl Blast {
    pub fn threat(&self) -> Threat {
        Threat { eye: self.at + Vec3::Y * 0.3, range: self.radius + MARGIN_M, cost: DREAD }
    }
}

impl Blasts {
    pub fn known<'a>(&'a self, situation: &Situation) -> impl Iterator<Item = Blast> + use<'a> {
        let now = situation.now;
        self.0.iter().copied().filter(move |blast| blast.known_at <= now)
    }

    pub fn update(&mut self, situation: &Situation) {
        self.0.retain(|blast| situation.now < blast.until);
        let percept = situation.percept;
        for shot in percept.contacts.iter().filter(|contact| contact.sort == Sort::Projectile) {
            let can_hurt = shot.relation != Relation::Ally || situation.rules.friendly_fire;
            if let Some(weapon) = situation.rules.launcher(shot.kind).filter(|_| can_hurt) {
                let at = landing(situation, shot, weapon);
                self.note(situation, weapon, at, Some(shot.id), 0.0);
            }
        }
        for sound in percept.sounds.iter().filter(|sound| sound.class == SoundClass::Grenade) {
            // A sound does not say which kind it is, or whether it has yet been thrown.
            let grenades =
                situation.rules.weapons.values().filter(|it| it.blast_fuse_s().is_some());
            if let Some(worst) = grenades.max_by(|a, b| a.splash_radius.total_cmp(&b.splash_radius))
            {
                let throwing_s = if sound.clear_line { 0.0 } else { worst.wind_up_s + 0.5 };
                self.note(situation, worst, sound.position, None, throwing_s);
            }
        }
    }

    /// `extra_s` is how long until the fuse is lit.
    pub fn note(
        &mut self,
        situation: &Situation,
        weapon: &Weapon,
        at: Vec3,
        grenade: Option<EntityId>,
        extra_s: f32,
    ) {
        let Some(fuse_s) = weapon.blast_fuse_s() else { return };
        let is_same = |blast: &&mut Blast| match (blast.grenade, grenade) {
            (Some(known), Some(seen)) => known == seen,
            (_, None) => blast.at.distance(at) < SAME_M,
            (None, Some(_)) => false,
        };
        let until = situation.after(fuse_s + extra_s + situation.tick);
        if let Some(blast) = self.0.iter_mut().find(is_same) {
            blast.at = at;
            blast.until = if extra_s > 0.0 { blast.until.max(until) } else { blast.until };
        } else if self.0.len() < MOST_BLASTS {
            let known_at = situation.after(situation.profile.reaction_s);
            self.0.push(Blast {
                at,
                radius: weapon.splash_radius + MARGIN_M,
                until,
                known_at,
                grenade,
            });
        }
    }
}

/// Where it will come down to the bot's own floor, and then hop on to.
fn landing(situation: &Situation, shot: &Contact, weapon: &Weapon) -> Vec3 {
    let (at, gravity) = (shot.shape.centre(), weapon.projectile_gravity);
    let (height, rise) = (at.y - situation.feet().y, shot.velocity.y);
    if height < 0.0 || gravity == 0.0 || shot.velocity == Vec3::ZERO {
        return at;
    }
    let fall_s = (rise + (rise * rise + 2.0 * gravity * height).sqrt()) / gravity;
    let bounce = weapon.grenade.map_or(0.0, |grenade| grenade.bounce);
    (at + shot.velocity.flat() * fall_s * (1.0 + bounce * bounce)).with_y(situation.feet().y)
}
