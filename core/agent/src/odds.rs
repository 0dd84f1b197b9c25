//! How a fight stands, by Lanchester's square law: a side's strength is its health times its fire.

use glam::Vec3;
use hindbrain_model::{Capsule, EntityId, Sighting, Threat, Time};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{memory::Memory, situation::Situation, squad::Squad, weapons};

const RECONSIDER_S: f32 = 0.25;
/// Weapons are judged less often, and at once for a new target.
const REAPPRAISE_S: f32 = 1.0;
/// An enemy's fire is first taken to be usual for the game, with the weight of this much evidence.
const PRIOR_S: f32 = 2.0;
/// A mate counts if it is this near, or is fighting within twice this.
const AT_HAND_M: f32 = 10.0;
const MOST_THREATS: usize = 4;
/// One that has kept within this of a place for this long is only side-stepping.
const BEAT_M: f32 = 4.0;
const LINGER_S: Time = 0.9;
/// Further than any gun is feared at.
const GUN_RANGE_M: f32 = 150.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Odds {
    /// How many times over its side should outlast the enemies that it knows of, or one usual enemy.
    pub ratio: f32,
    /// The damage that it expects to do in a second.
    pub firepower: f32,
    /// Those that it or its squad has lately placed, its target first and then the nearest.
    pub enemies: Vec<Sighting>,
    beats: SmallVec<[Beat; MOST_THREATS]>,
    considered_at: Option<Time>,
    /// The damage that a usual gun of this game does in a second, and when that was judged.
    usual: f32,
    appraised_at: Option<Time>,
}

/// Where an enemy has been since some time.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Beat {
    enemy: EntityId,
    place: Vec3,
    since: Time,
}

impl Odds {
    pub fn update(&mut self, situation: &Situation, memory: &Memory, squad: &Squad) {
        if situation.is_within(RECONSIDER_S, self.considered_at) && !memory.is_target_new(situation)
        {
            return;
        }
        self.considered_at = Some(situation.now);
        self.gather(situation, memory, squad);
        let (me, tuning) = (situation.me, situation.tuning);
        let gap =
            self.enemies.first().map_or(tuning.weapon_usual_m, |it| situation.gap_to(&it.shape));
        if !situation.is_within(REAPPRAISE_S, self.appraised_at) || memory.is_target_new(situation)
        {
            self.appraise(situation, gap);
        }
        let usual = self.usual;

        let (mut health, mut fire) = (me.health + me.armour, self.firepower);
        for (mate, news) in squad.mates(situation).filter_map(|mate| Some((mate, mate.news?))) {
            let reach = if news.enemy.is_some() { 2.0 * AT_HAND_M } else { AT_HAND_M };
            if mate.shape.feet.distance(situation.feet()) < reach {
                (health, fire) = (health + news.health, fire + news.firepower);
            }
        }
        let (mut their_health, mut their_fire) = (0.0, 0.0);
        let is_present = |enemy: &&Sighting| {
            memory.target().is_some_and(|target| target.id == enemy.id)
                || enemy.shape.feet.distance(situation.feet()) < gap + 2.0 * AT_HAND_M
        };
        for enemy in self.enemies.iter().filter(is_present) {
            let track = memory.track(enemy.id);
            let full = track.map_or(situation.body.full_health, |it| it.full_health);
            their_health += health_left(full, enemy.damage);
            their_fire += track
                .map_or(usual, |it| (usual * PRIOR_S + it.damage_done) / (PRIOR_S + it.faced_s));
        }
        if their_health == 0.0 {
            (their_health, their_fire) = (situation.body.full_health, usual);
        }
        self.ratio = (health.max(0.0) * fire / (their_health * their_fire).max(1e-6)).sqrt();
    }

    fn appraise(&mut self, situation: &Situation, gap: f32) {
        self.appraised_at = Some(situation.now);
        let (me, tuning) = (situation.me, situation.tuning);
        // Whoever is out of range can close, so each is judged no further off than usual.
        let rate = |weapon, ammo| {
            let gaps =
                [gap, gap.min(tuning.weapon_usual_m), weapons::stand_off(situation, Some(weapon))];
            let worth = gaps.map(|gap| weapons::worth(situation, weapon, ammo, gap, 0.0));
            worth[0].max(worth[1]).max(0.3 * worth[2]) / tuning.weapon_exchange_s
        };
        let carried = me.weapons.iter().filter_map(|carried| {
            Some(rate(situation.rules.weapons.get(&carried.weapon)?, carried.ammo))
        });
        self.firepower = carried.fold(0.0, f32::max);
        let guns = situation.rules.weapons.values().filter(|weapon| weapon.is_gun());
        let mut rates: SmallVec<[f32; 16]> = guns.map(|weapon| rate(weapon, None)).collect();
        rates.sort_by(f32::total_cmp);
        self.usual = rates.get(rates.len() / 2).map_or(1.0, |rate| rate.max(1e-3));
    }

    fn gather(&mut self, situation: &Situation, memory: &Memory, squad: &Squad) {
        self.enemies.clear();
        for sighting in memory.sightings().chain(squad.sightings()) {
            match self.enemies.iter_mut().find(|known| known.id == sighting.id) {
                Some(known) if known.life == sighting.life => {
                    let damage = known.damage + sighting.damage;
                    *known = Sighting {
                        damage,
                        ..if sighting.at > known.at { sighting } else { *known }
                    };
                }
                Some(_) => {}
                None => self.enemies.push(sighting),
            }
        }
        self.enemies.retain(|enemy| {
            situation.since(enemy.at) < situation.tuning.threat_memory_s && !memory.saw_die(enemy)
        });
        let rank = |enemy: &Sighting| match memory.target() {
            Some(target) if target.id == enemy.id => 0.0,
            _ => enemy.shape.feet.distance(situation.feet()),
        };
        self.enemies.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        self.enemies.truncate(MOST_THREATS);
        let beat = |enemy: &Sighting| {
            let Sighting { id, shape: Capsule { feet, .. }, at, .. } = *enemy;
            let kept =
                self.beats.iter().find(|it| it.enemy == id && it.place.distance(feet) < BEAT_M);
            kept.copied().unwrap_or(Beat { enemy: id, place: feet, since: at })
        };
        self.beats = self.enemies.iter().map(beat).collect();
    }

    pub fn threats(&self, cost: f32) -> impl Iterator<Item = Threat> {
        self.enemies.iter().map(move |enemy| Threat { eye: enemy.eye(), range: GUN_RANGE_M, cost })
    }

    /// The enemies that are keeping to one place.
    pub fn campers(&self, situation: &Situation, cost: f32) -> impl Iterator<Item = Threat> {
        let slow = 0.5 * situation.walker.run_speed;
        let stays = move |enemy: &Sighting| {
            let has_lingered = |it: &Beat| it.enemy == enemy.id && enemy.at - it.since >= LINGER_S;
            enemy.speed < slow || self.beats.iter().any(has_lingered)
        };
        self.threats(cost).zip(&self.enemies).filter(move |(_, it)| stays(it)).map(|(gun, _)| gun)
    }

    /// What scales a worry: 1 at even odds, and more at worse.
    pub fn fear(&self) -> f32 {
        self.ratio.clamp(0.25, 4.0).recip()
    }
}

/// One that has outlived its declared health is taken to have half as much again as it has lost.
pub(crate) fn health_left(full: f32, lost: f32) -> f32 {
    if lost < 1.5 * full { (full - lost).max(0.25 * full) } else { 0.5 * lost }
}
