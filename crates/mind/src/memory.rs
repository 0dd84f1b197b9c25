//! What the bot knows of its enemies, and which one it is fighting.

use glam::Vec3;
use hindbrain_model::{
    Attention, Capsule, Contact, Engagement, EntityId, Parts, Reason, Relation, Sense, Sort,
    SoundClass, Task, Time, prefetch,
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
/// The entity that it is ordered to attack outweighs any other that is in sight.
const QUARRY_WORTH: f32 = 60.0;
/// How long being hit or shot at counts as being under fire.
const UNDER_FIRE_S: f32 = 4.0;
const RETURN_FIRE_S: f32 = 10.0;
/// A target that cannot be shot for this long gives way to one that can, for this long.
const HINDERED_S: f32 = 0.7;
const SHELVED_S: f32 = 3.0;
/// An enemy within the angle that has this cosine of where a hit came from is taken to have done it.
const BLAME: f32 = 0.85;
const WARY_S: f32 = 1.2;
const WARY_M: f32 = 18.0;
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
    /// For how long the bot has been unable to shoot it, and until when it prefers another for that.
    hindered_s: f32,
    shelved_until: Option<Time>,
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

    pub fn is_attacking(&self, situation: &Situation) -> bool {
        situation.is_within(1.5, self.attacked_at)
    }

    fn is_to_blame(&self, situation: &Situation, direction: Vec3) -> bool {
        self.is_visible()
            && (self.shape.centre() - situation.me.shape.centre())
                .normalize_or_zero()
                .dot(direction)
                > BLAME
    }

    pub fn is_reacted_to(&self, situation: &Situation) -> bool {
        let hesitation =
            situation.dice.named("reaction").with(self.id).with(self.noticed_at.to_bits()).unit();
        situation.since(self.noticed_at)
            >= situation.profile.reaction_s * (1.0 + HESITATION * hesitation)
    }
}

impl Memory {
    pub fn prefetch(&self) {
        prefetch(self.tracks.as_slice());
    }

    pub fn target(&self) -> Option<&Track> {
        self.tracks.iter().find(|track| Some(track.id) == self.target)
    }

    pub fn visible_enemies(&self) -> usize {
        self.tracks.iter().filter(|track| track.is_visible()).count()
    }

    pub fn give_up_target(&mut self) {
        self.searched = self.target().map(|target| target.shape.feet);
        let target = self.target.take();
        self.tracks.retain(|track| Some(track.id) != target);
    }

    /// Takes note of why the bot did not fire at its target, if it did not.
    pub fn note_shot(&mut self, situation: &Situation, withheld: Option<Reason>) {
        let Some(track) = self.tracks.iter_mut().find(|track| Some(track.id) == self.target) else {
            return;
        };
        match withheld {
            Some(
                Reason::LineBlocked
                | Reason::AllyInLine
                | Reason::AllyInSplash
                | Reason::SelfInSplash
                | Reason::OutOfRange
                | Reason::WaitingTurn,
            ) => track.hindered_s += situation.elapsed,
            None => (track.hindered_s, track.shelved_until) = (0.0, None),
            Some(_) => {}
        }
        if track.hindered_s > HINDERED_S {
            track.shelved_until = Some(situation.after(SHELVED_S));
        }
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
        (situation.since(when) < WARY_S && place.distance(situation.feet()) < WARY_M)
            .then_some(place)
    }

    pub fn is_under_fire(&self, situation: &Situation) -> bool {
        situation.is_within(UNDER_FIRE_S, self.attacked_at)
    }

    pub fn saw_enemy_within(&self, seconds: f32, situation: &Situation) -> bool {
        situation.is_within(seconds, self.saw_enemy_at)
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
                && match situation.rules.relation(situation.me.team, track.team) {
                    Relation::Neutral => situation.order.quarry() == Some(track.id),
                    relation => relation == Relation::Enemy,
                }
        });

        for contact in percept.contacts.iter().filter(|contact| contact.sort == Sort::Body) {
            match (contact.relation, contact.sense) {
                (Relation::Enemy, Sense::Radar) => {
                    self.note(situation, contact, Reason::RadarContact).turn_to(situation)
                }
                (Relation::Enemy, Sense::Reveal) => {
                    self.searched = None;
                    self.note(situation, contact, Reason::Revealed).turn_to(situation);
                }
                (Relation::Enemy, _) => drop(self.note(situation, contact, Reason::SawEnemy)),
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
            if sound.class != SoundClass::Impact && !self.rumour.is_some_and(is_nearer) {
                self.rumour = Some((sound.position, now));
            }
            if sound.towards_me {
                self.attacked_at = Some(now);
            }
            if let Some(shooter) = sound.source.filter(|_| gives_shooter_away(situation, sound)) {
                let track = self.note(situation, &shooter, Reason::HeardShot);
                track.turn_to(situation);
                track.attacked_at = sound.towards_me.then_some(now).or(track.attacked_at);
            }
        }
        for direction in percept.hurts.iter().filter_map(|hurt| hurt.direction) {
            (self.hurt_at, self.attacked_at) = (Some(now), Some(now));
            self.tracks
                .iter_mut()
                .filter(|track| track.is_to_blame(situation, direction))
                .for_each(|track| track.attacked_at = Some(now));
        }
        for hit in &percept.hits {
            self.tracks
                .iter_mut()
                .filter(|track| track.id == hit.victim)
                .for_each(|track| track.damage_taken += hit.amount);
        }
        if self.tracks.iter().any(Track::is_visible) {
            self.saw_enemy_at = Some(now);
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
            hindered_s: 0.0,
            shelved_until: None,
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
            let Track { attacked_at, damage_taken, shelved_until, .. } = *track;
            *track = Track { attacked_at, damage_taken, shelved_until, ..fresh };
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
            !track.is_lost(situation) && (is_new && track.is_visible() || self.tracks.len() == 1)
        }) {
            return;
        }
        let facing = situation.me.view.direction();
        let worth = |track: &Track| {
            let (direction, distance) =
                (track.shape.centre() - situation.eye()).normalize_and_length();
            let ahead = 1.5 + 0.5 * direction.dot(facing);
            let attacking = match situation.order.engagement {
                Engagement::ReturnFire if situation.is_within(RETURN_FIRE_S, track.attacked_at) => {
                    20.0
                }
                _ if track.is_attacking(situation) => 2.0,
                _ => 1.0,
            };
            let shootable = if track.shelved_until.is_some_and(|until| situation.now < until) {
                0.15
            } else {
                1.0
            };
            let wounded = 1.0 + (track.damage_taken / situation.body.full_health).min(1.0) * 0.5;
            let loyalty = if Some(track.id) == self.target { TARGET_LOYALTY } else { 1.0 };
            let hidden = if track.is_visible() { 1.0 } else { 0.01 };
            let threat =
                situation.percept.traits_of(track.id).map_or(1.0, |traits| traits.threat.max(1e-4));
            let ordered =
                if situation.order.quarry() == Some(track.id) { QUARRY_WORTH } else { 1.0 };
            threat * ordered * ahead * attacking * wounded * loyalty * hidden * shootable
                / (distance + 6.0)
        };
        let is_news = |track: &Track| {
            track.is_visible()
                || self.searched.is_none_or(|place| place.distance(track.shape.feet) > 2.0)
        };
        let perceived = self
            .tracks
            .iter()
            .filter(|track| track.perceived_at == situation.now && is_news(track));
        // With its target dead, the bot turns to whoever else it saw last.
        let remembered = || {
            self.target
                .and(self.tracks.iter().max_by(|a, b| a.perceived_at.total_cmp(&b.perceived_at)))
        };
        let best = perceived
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))
            .or(current)
            .or_else(remembered)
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
