//! What the bot knows of its enemies, and which one it is fighting.

use glam::Vec3;
use hindbrain_model::{
    Attention, Capsule, Contact, Engagement, EntityId, Parts, Reason, Relation, Sense, Sort,
    SoundClass, Time,
};
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

/// Each reaction and each pull of a trigger may be late by this share of the reaction time, so that
/// bots with one profile do not act in step.
pub(crate) const HESITATION: f32 = 0.2;
const MAX_TRACKS: usize = 16;
/// An enemy that is hidden for less than this, as behind a pillar, has not been lost.
pub(crate) const BLINK_S: f32 = 0.3;
/// A new target is kept at least this long, and then another must be this much better.
const TARGET_DWELL_S: f32 = 1.0;
const TARGET_LOYALTY: f32 = 1.7;
/// How long being hit or shot at counts as being under fire.
const UNDER_FIRE_S: f32 = 4.0;
const RETURN_FIRE_S: f32 = 10.0;
const CALLOUT_PERIOD_S: f32 = 2.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    tracks: Vec<Track>,
    target: Option<EntityId>,
    chosen_at: Option<Time>,
    hurt_at: Option<Time>,
    attacked_at: Option<Time>,
    /// The latest hint of where an enemy is, however far off, and when it came.
    pub rumour: Option<(Vec3, Time)>,
    called_out_at: Option<Time>,
    next_radar_pulse: Option<Time>,
}

/// One enemy, as last perceived.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Track {
    pub id: EntityId,
    pub life: u32,
    pub teleports: u32,
    team: u32,
    pub shape: Capsule,
    pub velocity: Vec3,
    /// None unless it is in sight now.
    pub exposed: Parts,
    pub perceived_at: Time,
    /// When the present spell of perceiving it began, and what began it.
    pub noticed_at: Time,
    pub noticed_by: Reason,
    /// Until then it is tracked whichever way the bot faces.
    turning_until: Option<Time>,
    attacked_at: Option<Time>,
    /// What the bot has seen its own shots take off it.
    pub damage_taken: f32,
}

impl Track {
    pub fn is_visible(&self) -> bool {
        self.exposed.any()
    }

    pub fn is_lost(&self, situation: &Situation) -> bool {
        !self.is_visible() && situation.since(self.perceived_at) > BLINK_S
    }

    pub fn is_reacted_to(&self, situation: &Situation) -> bool {
        let hesitation =
            situation.dice.named("reaction").with(self.id).with(self.noticed_at.to_bits()).unit();
        situation.since(self.noticed_at)
            >= situation.profile.reaction_s * (1.0 + HESITATION * hesitation)
    }
}

impl Memory {
    pub fn target(&self) -> Option<&Track> {
        self.tracks.iter().find(|track| Some(track.id) == self.target)
    }

    pub fn visible_enemies(&self) -> usize {
        self.tracks.iter().filter(|track| track.is_visible()).count()
    }

    pub fn give_up_target(&mut self) {
        let target = self.target.take();
        self.tracks.retain(|track| Some(track.id) != target);
    }

    pub fn is_under_fire(&self, situation: &Situation) -> bool {
        situation.is_within(UNDER_FIRE_S, self.attacked_at)
    }

    pub fn was_hurt_within(&self, seconds: f32, situation: &Situation) -> bool {
        situation.is_within(seconds, self.hurt_at)
    }

    pub fn may_fire(&self, situation: &Situation) -> bool {
        match situation.order.engagement {
            Engagement::HoldFire => false,
            Engagement::ReturnFire => situation.is_within(RETURN_FIRE_S, self.attacked_at),
            Engagement::FireOnTheMove | Engagement::Chase => true,
        }
    }

    pub fn update(&mut self, situation: &Situation) {
        let (percept, now) = (situation.percept, situation.now);
        if percept.blind {
            // Not being able to look is not losing sight.
            self.tracks
                .iter_mut()
                .filter(|track| track.is_visible())
                .for_each(|track| track.perceived_at = now);
        } else {
            self.tracks.iter_mut().for_each(|track| track.exposed = Parts::NONE);
        }
        let target = self.target;
        self.tracks.retain(|track| {
            let is_fresh = situation.since(track.perceived_at) <= situation.profile.memory_s
                || Some(track.id) == target;
            is_fresh
                && !percept.gone.contains(&track.id)
                && situation.rules.relation(situation.me.team, track.team) == Relation::Enemy
        });

        for contact in percept.contacts.iter().filter(|contact| contact.sort == Sort::Body) {
            match (contact.relation, contact.sense) {
                (Relation::Enemy, Sense::Radar) => {
                    self.note(situation, contact, Reason::RadarContact).turn_to(situation)
                }
                (Relation::Enemy, _) => drop(self.note(situation, contact, Reason::SawEnemy)),
                // It may have changed sides.
                _ => self.tracks.retain(|track| track.id != contact.id),
            }
        }
        for sound in percept.sounds.iter().rev() {
            self.rumour = Some((sound.position, now));
            if sound.towards_me {
                self.attacked_at = Some(now);
            }
            if let Some(shooter) = sound.source.filter(|_| gives_shooter_away(situation, sound)) {
                let track = self.note(situation, &shooter, Reason::HeardShot);
                track.turn_to(situation);
                track.attacked_at = sound.towards_me.then_some(now).or(track.attacked_at);
            }
        }
        if percept.hurts.iter().any(|hurt| hurt.direction.is_some()) {
            (self.hurt_at, self.attacked_at) = (Some(now), Some(now));
        }
        for hit in &percept.hits {
            self.tracks
                .iter_mut()
                .filter(|track| track.id == hit.victim)
                .for_each(|track| track.damage_taken += hit.amount);
        }
        self.choose_target(situation);
    }

    fn note(&mut self, situation: &Situation, contact: &Contact, how: Reason) -> &mut Track {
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
            turning_until: None,
            attacked_at: None,
            damage_taken: 0.0,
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
        // A radar contact behind a wall is no head start on the moment that it comes into sight.
        let is_continuous = situation.since(track.perceived_at) <= BLINK_S + situation.tick
            && track.teleports == teleports;
        if track.life != life {
            *track = fresh;
        } else if is_continuous && exposed.any() {
            (track.shape, track.velocity, track.exposed, track.perceived_at) =
                (shape, velocity, exposed, now);
        } else {
            *track =
                Track { attacked_at: track.attacked_at, damage_taken: track.damage_taken, ..fresh };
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

    fn choose_target(&mut self, situation: &Situation) {
        let current = self.target();
        let is_new = situation.is_within(TARGET_DWELL_S, self.chosen_at);
        if current.is_some_and(|track| {
            !track.is_lost(situation) && (is_new || !track.is_visible() || self.tracks.len() == 1)
        }) {
            return;
        }
        let facing = situation.me.view.direction();
        let worth = |track: &Track| {
            let (direction, distance) =
                (track.shape.centre() - situation.eye()).normalize_and_length();
            let ahead = 1.5 + 0.5 * direction.dot(facing);
            let attacking = if situation.is_within(1.5, track.attacked_at) { 1.4 } else { 1.0 };
            let wounded = 1.0 + (track.damage_taken / situation.body.full_health).min(1.0) * 0.5;
            let loyalty = if Some(track.id) == self.target { TARGET_LOYALTY } else { 1.0 };
            let hidden = if track.is_visible() { 1.0 } else { 0.01 };
            ahead * attacking * wounded * loyalty * hidden / (distance + 6.0)
        };
        let perceived = self.tracks.iter().filter(|track| track.perceived_at == situation.now);
        let best = perceived
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))
            .or(current)
            .map(|track| track.id);
        if std::mem::replace(&mut self.target, best) != best {
            self.chosen_at = Some(situation.now);
        }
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
                situation
                    .after(profile.radar_period_s * situation.dice.named("radar").between(0.0, 0.5))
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

impl Track {
    fn turn_to(&mut self, situation: &Situation) {
        self.turning_until = Some(situation.after(situation.profile.turn_grace_s));
    }
}

/// The first two rules of hearing: a shot with a clear line, either near or fired at the bot.
pub(crate) fn gives_shooter_away(situation: &Situation, sound: &hindbrain_model::Heard) -> bool {
    let is_near =
        || sound.position.distance(situation.me.shape.centre()) <= situation.profile.near_radius_m;
    sound.class == SoundClass::Shot && sound.source.is_some() && (sound.towards_me || is_near())
}
