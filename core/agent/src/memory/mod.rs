//! What the bot knows of its enemies.

mod haunts;
mod target;
mod track;

use glam::Vec3;
use hindbrain_model::{
    Attention, Contact, Engagement, EntityId, Parts, Relation, Sense, Sighting, Sort, SoundClass,
    Task, Time,
};
use serde::{Deserialize, Serialize};

use crate::{situation::Situation, squad::Squad};
use haunts::Haunts;
use track::BLINK_S;
pub(crate) use track::HESITATION;
pub use track::{Detection, Track};

const MAX_TRACKS: usize = 16;
const BOUT_S: f32 = 1.0;
const CALLOUT_PERIOD_S: f32 = 2.0;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    tracks: Vec<Track>,
    target: Option<EntityId>,
    chosen_at: Option<Time>,
    hurt_at: Option<Time>,
    saw_enemy_at: Option<Time>,
    attacked_at: Option<Time>,
    /// The latest hint of where an enemy is, however far off, and when it came.
    pub rumour: Option<(Vec3, Time)>,
    /// Where it last gave up a search. A radar contact that is still there is not worth another.
    searched: Option<Vec3>,
    called_out_at: Option<Time>,
    next_radar_pulse: Option<Time>,
    haunts: Haunts,
    /// The last few enemies that it saw die, with their lives.
    dead: Vec<(EntityId, u32)>,
    pub saw_death_at: Option<Time>,
    /// How many of them died with no long pause up to then.
    fresh_dead: usize,
    /// Where the last shot from out of sight seemed to come from, and when.
    pub hidden_shot: Option<(Vec3, Time)>,
}

impl Memory {
    pub fn target(&self) -> Option<&Track> {
        self.tracks.iter().find(|track| Some(track.id) == self.target)
    }

    pub fn track(&self, id: EntityId) -> Option<&Track> {
        self.tracks.iter().find(|track| track.id == id)
    }

    pub fn all(&self) -> &[Track] {
        &self.tracks
    }

    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.tracks.iter()
    }

    pub fn sightings(&self) -> impl Iterator<Item = Sighting> {
        self.tracks.iter().map(Track::sighting)
    }

    /// For a bulletin: those that it has lately seen die, if one was within this long.
    pub fn fresh_dead(
        &self,
        situation: &Situation,
        seconds: f32,
    ) -> impl Iterator<Item = (EntityId, u32)> {
        let most =
            if situation.is_within(seconds, self.saw_death_at) { self.fresh_dead } else { 0 };
        self.dead.iter().rev().take(most).copied()
    }

    pub fn saw_die(&self, enemy: &Sighting) -> bool {
        self.dead.contains(&(enemy.id, enemy.life))
    }

    /// Where an enemy that keeps peeking is expected to show.
    pub fn haunt(&self, situation: &Situation) -> Option<Vec3> {
        self.haunts.expected(situation)
    }

    /// Where an enemy is that is near, out of sight, and may come out.
    pub fn lurker(&self, situation: &Situation) -> Option<Vec3> {
        let tuning = situation.tuning;
        let lost = self.target().map(|target| (target.shape.centre(), target.perceived_at));
        let is_near = |&(place, when): &(Vec3, Time)| {
            situation.since(when) < tuning.wary_s
                && place.distance(situation.feet()) < tuning.wary_m
        };
        let news = self.rumour.into_iter().chain(lost).filter(is_near);
        let latest = news.max_by(|a, b| a.1.total_cmp(&b.1));
        latest.filter(|_| self.visible_enemies() == 0).map(|(place, _)| place)
    }

    pub fn is_target_new(&self, situation: &Situation) -> bool {
        self.chosen_at == Some(situation.now)
    }

    pub fn visible_enemies(&self) -> usize {
        self.tracks.iter().filter(|track| track.is_visible()).count()
    }

    pub fn give_up_target(&mut self) {
        self.searched = self.target().map(|target| target.shape.feet);
        let target = self.target.take();
        self.tracks.retain(|track| Some(track.id) != target);
    }

    /// The direction of a hit this tick that no enemy in sight accounts for.
    pub fn unexplained_hit(&self, situation: &Situation) -> Option<Vec3> {
        let mut directions = situation.percept.hurts.iter().filter_map(|hurt| hurt.direction);
        directions.find(|&direction| {
            !self.tracks.iter().any(|track| track.is_to_blame(situation, direction))
        })
    }

    /// Where a roaming bot with no target should keep its gun: on an enemy just heard nearby.
    pub fn wary_of(&self, situation: &Situation) -> Option<Vec3> {
        let (place, when) =
            self.rumour.filter(|_| self.target.is_none() && situation.order.task == Task::Roam)?;
        (situation.since(when) < situation.tuning.wary_s
            && place.distance(situation.feet()) < situation.tuning.wary_m)
            .then_some(place)
    }

    pub fn is_under_fire(&self, situation: &Situation) -> bool {
        situation.is_within(situation.tuning.under_fire_s, self.attacked_at)
    }

    pub fn saw_enemy_within(&self, seconds: f32, situation: &Situation) -> bool {
        situation.is_within(seconds, self.saw_enemy_at)
    }

    pub fn was_hurt_within(&self, seconds: f32, situation: &Situation) -> bool {
        situation.is_within(seconds, self.hurt_at)
    }

    pub fn may_fire(&self, situation: &Situation) -> bool {
        match situation.order.engagement {
            _ if self.target.is_some() && self.target == situation.commanded_quarry() => true,
            Engagement::HoldFire => false,
            Engagement::ReturnFire => {
                situation.is_within(situation.tuning.return_fire_s, self.attacked_at)
            }
            Engagement::FireOnTheMove | Engagement::Chase => true,
        }
    }

    pub fn update(&mut self, situation: &Situation, squad: &Squad) {
        let (percept, now) = (situation.percept, situation.now);
        if situation.ahead.teleported {
            // Whoever is at the far end is a new sight.
            for track in &mut self.tracks {
                (track.shown, track.exposed_at, track.turning_until) = (None, None, None);
            }
        }
        if percept.blind {
            // Not being able to look is not losing sight.
            for track in self.tracks.iter_mut().filter(|track| track.is_visible()) {
                track.perceived_at = now;
                track.show(situation, Sense::Hearing);
            }
        } else {
            self.tracks.iter_mut().for_each(|track| track.exposed = Parts::NONE);
        }
        self.haunts.forget(&percept.gone);
        let gone = self.tracks.iter().filter(|track| percept.gone.contains(&track.id));
        if let count @ 1.. = gone.clone().count() {
            let is_same_bout = situation.is_within(BOUT_S, self.saw_death_at.replace(now));
            self.fresh_dead =
                count + if is_same_bout { self.fresh_dead.min(MAX_TRACKS) } else { 0 };
        }
        self.dead.extend(gone.map(|track| (track.id, track.life)));
        let told = || percept.bulletins.iter().flat_map(|bulletin| &bulletin.dead);
        self.tracks.retain(|track| told().all(|&dead| dead != (track.id, track.life)));
        self.dead.drain(..self.dead.len().saturating_sub(MAX_TRACKS));
        let target = self.target;
        self.tracks.retain(|track| {
            let is_fresh = situation.since(track.perceived_at) <= situation.profile.memory_s
                || Some(track.id) == target;
            is_fresh
                && !percept.gone.contains(&track.id)
                && match situation.rules.relation(situation.me.team, track.team) {
                    Relation::Neutral => [situation.order.quarry(), situation.commanded_quarry()]
                        .contains(&Some(track.id)),
                    relation => relation == Relation::Enemy,
                }
        });

        for contact in percept.contacts.iter().filter(|contact| contact.sort == Sort::Body) {
            match (contact.relation, contact.sense) {
                (Relation::Enemy, Sense::Radar) => {
                    self.note(situation, contact, Detection::Radar).turn_to(situation)
                }
                (Relation::Enemy, Sense::Reveal) => {
                    self.searched = None;
                    self.note(situation, contact, Detection::Reveal).turn_to(situation);
                }
                (Relation::Enemy, _) => drop(self.note(situation, contact, Detection::Sight)),
                // It may have changed sides.
                _ => self.tracks.retain(|track| track.id != contact.id),
            }
        }
        for sound in percept.sounds.iter().rev() {
            let is_nearer = |(place, when): (Vec3, Time)| {
                situation.since(when) < 0.7
                    && place.distance(situation.feet()) + 3.0
                        < sound.position.distance(situation.feet())
            };
            if sound.class == SoundClass::Shot && sound.source.is_none() {
                self.hidden_shot = Some((sound.position, now));
            }
            let is_of_enemy = !matches!(sound.class, SoundClass::Impact | SoundClass::Grenade);
            if is_of_enemy && !self.rumour.is_some_and(is_nearer) {
                self.rumour = Some((sound.position, now));
            }
            if sound.towards_me {
                self.attacked_at = Some(now);
            }
            if let Some(shooter) = sound.shooter(situation.me, situation.profile) {
                let track = self.note(situation, shooter, Detection::Shot);
                track.turn_to(situation);
                track.attacked_at = sound.towards_me.then_some(now).or(track.attacked_at);
            }
        }
        for hurt in &percept.hurts {
            let Some(direction) = hurt.direction else { continue };
            (self.hurt_at, self.attacked_at) = (Some(now), Some(now));
            for track in self.tracks.iter_mut().filter(|it| it.is_to_blame(situation, direction)) {
                track.attacked_at = Some(now);
                track.damage_done += hurt.amount;
            }
        }
        for hit in &percept.hits {
            self.tracks
                .iter_mut()
                .filter(|track| track.id == hit.victim)
                .for_each(|track| track.damage_taken += hit.amount);
        }
        for track in self.tracks.iter_mut().filter(|track| track.is_visible()) {
            self.saw_enemy_at = Some(now);
            track.faced_s += situation.elapsed;
            if situation.profile.keeps_beliefs {
                self.haunts.note(situation, track);
            }
        }
        self.choose_target(situation, squad);
    }

    fn note(&mut self, situation: &Situation, contact: &Contact, how: Detection) -> &mut Track {
        let track = self.place(situation, contact, how);
        if contact.exposed.any() {
            track.show(situation, contact.sense);
        }
        track
    }

    /// Starts a track, or brings it up to date.
    fn place(&mut self, situation: &Situation, contact: &Contact, how: Detection) -> &mut Track {
        let &Contact { id, life, teleports, team, shape, velocity, exposed, .. } = contact;
        let now = situation.now;
        let fresh = Track {
            id,
            life,
            teleports,
            team,
            shape,
            velocity,
            exposed,
            perceived_at: now,
            noticed_at: now,
            noticed_by: how,
            exposed_at: None,
            shown: None,
            turning_until: None,
            attacked_at: None,
            hindered_s: 0.0,
            shelved_until: None,
            damage_taken: 0.0,
            full_health: situation.rules.body(contact.kind).unwrap_or(situation.body).full_health,
            damage_done: 0.0,
            faced_s: 0.0,
            expected_at: None,
        };
        let Some(index) = self.tracks.iter().position(|track| track.id == id) else {
            if self.tracks.len() == MAX_TRACKS {
                self.forget_least_pressing(situation);
            }
            self.tracks.push(fresh);
            let last = self.tracks.len() - 1;
            return &mut self.tracks[last];
        };
        let track = &mut self.tracks[index];
        let is_continuous = situation.since(track.perceived_at) <= BLINK_S + situation.tick
            && track.teleports == teleports;
        if track.life != life {
            *track = fresh;
        } else if is_continuous {
            track.noticed_by = if exposed.any() { track.noticed_by } else { how };
            (track.shape, track.velocity, track.exposed, track.perceived_at) =
                (shape, velocity, exposed, now);
        } else {
            let Track { attacked_at, damage_taken, damage_done, faced_s, shelved_until, .. } =
                *track;
            *track =
                Track { attacked_at, damage_taken, damage_done, faced_s, shelved_until, ..fresh };
        }
        track
    }

    fn forget_least_pressing(&mut self, situation: &Situation) {
        let remoteness = |track: &Track| match Some(track.id) == self.target {
            true => 0.0,
            false => {
                situation.since(track.perceived_at) * 100.0
                    + track.shape.feet.distance(situation.feet())
            }
        };
        let least = (0..self.tracks.len())
            .max_by(|&a, &b| remoteness(&self.tracks[a]).total_cmp(&remoteness(&self.tracks[b])));
        self.tracks.remove(least.unwrap_or(0));
    }

    /// Says what the senses should attend to next tick.
    pub fn attend(&mut self, situation: &Situation, attention: &mut Attention) {
        let profile = situation.profile;
        attention.target = self.target;
        let turning = self
            .tracks
            .iter()
            .filter(|track| track.turning_until.is_some_and(|until| situation.now < until));
        attention.turning_to.extend(turning.map(|track| track.id));

        if profile.calls_out
            && !situation.is_within(CALLOUT_PERIOD_S, self.called_out_at)
            && let Some(target) = self
                .target()
                .filter(|target| target.is_visible() && target.is_reacted_to(situation))
        {
            attention.callout = Some(target.shape.centre());
            self.called_out_at = Some(situation.now);
        }

        if situation.order.leader().is_some() {
            let first = || {
                situation.after(
                    profile.radar_period_s * situation.random.named("radar").between(0.0, 0.5),
                )
            };
            if situation.now >= *self.next_radar_pulse.get_or_insert_with(first) {
                attention.radar = Some(profile.radar_radius_m);
                self.next_radar_pulse = Some(situation.after(profile.radar_period_s));
            }
            if situation.percept.leader_fired {
                attention.radar = Some(profile.leader_radar_radius_m.max(profile.radar_radius_m));
            }
        }
    }
}
