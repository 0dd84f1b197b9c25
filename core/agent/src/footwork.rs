//! Being hard to hit: irregular side-steps, holding the range, and dodging what it sees coming.

use glam::Vec3;
use hindbrain_model::{Contact, EntityId, Flat, Relation, Sort, Task, Time};
use serde::{Deserialize, Serialize};

use crate::{
    locomotion::Locomotion,
    memory::{Memory, Track},
    situation::Situation,
    weapons::{Objection, WeaponHandling},
};

/// How long it gives up side-stepping where there is no room for it.
const CRAMPED_S: f32 = 1.5;
const MAX_PROJECTILES: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Footwork {
    /// 1 for right, -1 for left, as it faces the target.
    side: f32,
    is_resting: bool,
    is_stepping: bool,
    began: Option<Time>,
    until: Time,
    /// The last step ran out of ground at once. Twice running means that there is no room for any.
    was_brief: bool,
    cramped_at: Option<Time>,
    /// The enemy projectiles in sight, and when each was first seen.
    projectiles: Vec<(EntityId, Time)>,
    /// The way that the present dodge has run out of ground.
    barred: Option<Vec3>,
}

impl Footwork {
    /// Moves as suits a fight on the spot, at about `range`.
    pub fn duel(
        &mut self,
        situation: &Situation,
        memory: &Memory,
        locomotion: &mut Locomotion,
        weapons: &WeaponHandling,
        target: &Track,
        range: f32,
    ) {
        let towards = (target.shape.feet - situation.feet()).flat().normalize_or_zero();
        let gap = situation.gap_to(&target.shape);
        let must_shift =
            matches!(weapons.withheld(), Some(Objection::AllyInLine | Objection::SelfInSplash))
                || weapons.has_no_line(situation);
        let splash = weapons.weapon(situation).map_or(0.0, |weapon| weapon.safe_distance());
        let sideways = self.sideways(situation, memory, locomotion, must_shift);
        let forwards = if splash > 0.0 && gap < splash + 1.5
            || weapons.withheld() == Some(Objection::SelfInSplash)
        {
            -1.0
        } else if sideways == 0.0 {
            0.0
        } else {
            // Circling alone would drift outwards.
            ((gap - situation.tuning.duel_range * range) / (0.5 * range).max(1.0)).clamp(-0.6, 0.5)
        };
        locomotion.step(
            (towards.rightward() * sideways + towards * forwards).normalize_or_zero()
                * situation.me.top_speed,
        );
    }

    /// Zigzags along a route while an enemy has a line on the bot.
    pub fn weave(
        &mut self,
        situation: &Situation,
        memory: &Memory,
        locomotion: &mut Locomotion,
        enemy: &Track,
    ) {
        if enemy.is_visible() && memory.is_under_fire(situation) {
            let across = (enemy.shape.feet - situation.feet()).rightward().normalize_or_zero();
            locomotion.step(
                across
                    * (situation.tuning.weave
                        * self.sideways(situation, memory, locomotion, false)
                        * situation.me.top_speed),
            );
        }
    }

    pub fn is_cramped(&self, situation: &Situation) -> bool {
        situation.is_within(CRAMPED_S, self.cramped_at)
    }

    fn sideways(
        &mut self,
        situation: &Situation,
        memory: &Memory,
        locomotion: &Locomotion,
        must_shift: bool,
    ) -> f32 {
        let is_blocked = self.is_stepping
            && locomotion.was_hemmed_in()
            && !situation.is_within(0.2 + situation.moment.delay, self.began);
        if self.began.is_none() || situation.now >= self.until && !must_shift || is_blocked {
            let is_brief = is_blocked
                && situation.is_within(0.35 + situation.moment.delay + situation.tick, self.began);
            if std::mem::replace(&mut self.was_brief, is_brief) && is_brief {
                self.cramped_at = Some(situation.now);
            }
            let mut random = situation.roll("strafe");
            // Always reversing would be as easy to read as never doing so.
            let reverses = is_blocked || random.roll().unit() < situation.tuning.step_reverse;
            self.side = match self.began {
                None => 1.0_f32.copysign(random.roll().unit() - 0.5),
                Some(_) if reverses => -self.side,
                Some(_) => self.side,
            };
            self.is_resting =
                random.roll().unit() >= situation.profile.strafe || !situation.profile.dodges;
            (self.began, self.until) = (
                Some(situation.now),
                situation.after(
                    random.roll().between(situation.tuning.step_min_s, situation.tuning.step_max_s),
                ),
            );
        }
        // A guard facing someone who has not fired stands its ground. A roaming bot expects trouble.
        let expects_fire = memory.is_under_fire(situation) || situation.order.task == Task::Roam;
        self.is_stepping =
            (must_shift || expects_fire && !self.is_resting) && !self.is_cramped(situation);
        if self.is_stepping { self.side } else { 0.0 }
    }

    /// Steps out of the way of the most pressing projectile that it has had time to notice.
    pub fn dodge(&mut self, situation: &Situation, locomotion: &mut Locomotion) {
        let is_hostile = |contact: &&Contact| {
            contact.sort == Sort::Projectile && contact.relation == Relation::Enemy
        };
        self.projectiles.retain(|&(id, _)| situation.percept.contact(id).is_some());
        let mut most_pressing: Option<(f32, Vec3)> = None;
        for shot in situation.percept.contacts.iter().filter(is_hostile) {
            let Some(&(_, seen_at)) = self.projectiles.iter().find(|&&(id, _)| id == shot.id)
            else {
                if self.projectiles.len() < MAX_PROJECTILES {
                    self.projectiles.push((shot.id, situation.now));
                }
                continue;
            };
            let bothers =
                situation.random.named("dodge").with(shot.id).with(seen_at.to_bits()).unit()
                    < situation.profile.dodge;
            if bothers
                && situation.profile.dodges
                && situation.since(seen_at) >= situation.profile.reaction_s
            {
                most_pressing = most_pressing
                    .into_iter()
                    .chain(escape(situation, shot))
                    .min_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        if let Some((_, away)) = most_pressing {
            if locomotion.was_hemmed_in() && self.barred.is_none() {
                self.barred = Some(away);
            }
            let away =
                if self.barred.is_some_and(|barred| barred.dot(away) > 0.5) { -away } else { away };
            // Twice the top speed, so that it outweighs any route.
            locomotion.step(away * (2.0 * situation.me.top_speed));
            (self.until, self.is_resting) = (self.until.max(situation.after(0.2)), false);
        } else {
            self.barred = None;
        }
    }
}

/// How soon a projectile arrives and which way is out, if it will do harm.
fn escape(situation: &Situation, shot: &Contact) -> Option<(f32, Vec3)> {
    let weapon = situation.rules.launcher(shot.kind);
    let (splash, gravity) =
        weapon.map_or((0.0, 0.0), |weapon| (weapon.splash_radius, weapon.projectile_gravity));
    let (position, me) =
        (shot.shape.centre() + shot.velocity * situation.moment.delay, situation.shape());
    let level = shot.velocity.flat();
    if gravity > 0.0
        && level.length() < situation.me.top_speed
        && me.distance_to(position) < splash + 0.5
    {
        // A grenade that has nearly stopped is simply to be kept away from.
        return Some((
            situation.tuning.dodge_foresight_s,
            (me.feet - position).flat().normalize_or_zero(),
        ));
    }
    let mut time = (me.feet - position).dot(level) / level.length_squared().max(1e-3);
    if time <= 0.0 || time > situation.tuning.dodge_foresight_s {
        return None;
    }
    let at = |time: f32| position + shot.velocity * time - Vec3::Y * (gravity * time * time / 2.0);
    if at(time).y < me.feet.y && position.y > me.feet.y {
        // It meets the floor first.
        time *= (position.y - me.feet.y) / (position.y - at(time).y);
    }
    let across = level.rightward().normalize_or_zero();
    let drift = situation.ahead.velocity.flat() * time.min(0.25);
    let side = (me.feet + drift - at(time)).dot(across);
    (me.distance_to(at(time)) < splash + shot.shape.radius + 0.5)
        .then(|| (time, across * 1.0_f32.copysign(side)))
}
