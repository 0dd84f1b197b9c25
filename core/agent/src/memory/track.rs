//! One remembered enemy.

use glam::Vec3;
use hindbrain_model::{Capsule, EntityId, Outline, Parts, Reason, Sense, Sighting, Time, Viewer};
use serde::{Deserialize, Serialize};

use crate::situation::Situation;

/// Each reaction and each pull of a trigger may be late by this share of the reaction time, so that
/// bots with one profile do not act in step.
pub(crate) const HESITATION: f32 = 0.2;
/// An enemy that is hidden for less than this, as behind a pillar, has not been lost.
pub(super) const BLINK_S: f32 = 0.3;
/// Nobody answers a sight sooner than this, even one that they were expecting.
const FOREWARNED_S: f32 = 0.2;
/// An enemy within the angle that has this cosine of where a hit came from is taken to have done it.
const BLAME: f32 = 0.85;

/// How a bot came to perceive an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Detection {
    Sight,
    /// It gave itself away by firing.
    Shot,
    Radar,
    /// The game told the bot.
    Reveal,
}

impl Detection {
    /// For saying why a fight began.
    pub fn reason(self) -> Reason {
        match self {
            Self::Sight => Reason::SawEnemy,
            Self::Shot => Reason::HeardShot,
            Self::Radar => Reason::RadarContact,
            Self::Reveal => Reason::Revealed,
        }
    }
}

/// One enemy, as last perceived.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Track {
    pub id: EntityId,
    pub life: u32,
    pub teleports: u32,
    pub(super) team: u32,
    pub shape: Capsule,
    pub velocity: Vec3,
    /// None unless it is in sight now.
    pub exposed: Parts,
    pub perceived_at: Time,
    /// When the present spell of perceiving it began, and what began it.
    pub noticed_at: Time,
    pub noticed_by: Detection,
    /// When it last had a clear line.
    pub(super) exposed_at: Option<Time>,
    /// When the latest spell of having it in view began, and when it was last in view.
    pub(super) shown: Option<(Time, Time)>,
    /// Until then it is tracked whichever way the bot faces.
    pub(super) turning_until: Option<Time>,
    pub(super) attacked_at: Option<Time>,
    /// For how long the bot has been unable to shoot it, and until when it prefers another for that.
    pub(super) hindered_s: f32,
    pub(super) shelved_until: Option<Time>,
    /// What the bot has seen its own shots take off it.
    pub damage_taken: f32,
    /// Its kind's.
    #[serde(default)]
    pub full_health: f32,
    /// The harm that the bot puts down to it, and how long the bot has been in its sight.
    #[serde(default)]
    pub(crate) damage_done: f32,
    #[serde(default)]
    pub(crate) faced_s: f32,
    /// Where the bot was waiting for its middle to show, if it has come back there again.
    pub expected_at: Option<Vec3>,
}

impl Track {
    pub fn is_visible(&self) -> bool {
        self.exposed.any()
    }

    /// Out of sight for more than a blink.
    pub fn is_lost(&self, situation: &Situation) -> bool {
        !self.is_visible() && situation.since(self.perceived_at) > BLINK_S
    }

    /// Whether the bot perceives it in this tick, by any sense.
    pub fn is_perceived(&self, situation: &Situation) -> bool {
        self.perceived_at == situation.now
    }

    /// How the bot last perceived it.
    pub(crate) fn sense(&self) -> Sense {
        match self.noticed_by {
            _ if self.shown.is_some_and(|(_, last)| last == self.perceived_at) => Sense::Sight,
            Detection::Sight => Sense::Sight,
            Detection::Shot => Sense::Hearing,
            Detection::Radar => Sense::Radar,
            Detection::Reveal => Sense::Reveal,
        }
    }

    pub fn sighting(&self) -> Sighting {
        let Self { id, life, shape, velocity, perceived_at: at, damage_taken: damage, .. } = *self;
        Sighting { id, life, shape, speed: velocity.length(), at, damage }
    }

    /// About how much health and armour it has left.
    pub fn health_left(&self) -> f32 {
        crate::odds::health_left(self.full_health, self.damage_taken)
    }

    pub fn is_attacking(&self, situation: &Situation) -> bool {
        situation.is_within(1.5, self.attacked_at)
    }

    pub(super) fn is_to_blame(&self, situation: &Situation, direction: Vec3) -> bool {
        self.is_visible()
            && (self.shape.centre() - situation.me.shape.centre())
                .normalize_or_zero()
                .dot(direction)
                > BLAME
    }

    /// Whether the bot's reaction time has passed since it noticed this enemy.
    pub fn is_reacted_to(&self, situation: &Situation) -> bool {
        let hesitation =
            situation.random.named("reaction").with(self.id).with(self.noticed_at.to_bits()).unit();
        let least_s = match self.expected_at {
            Some(_) => situation
                .profile
                .reaction_s
                .min(FOREWARNED_S.max(situation.profile.reaction_s / 2.0)),
            None => situation.profile.reaction_s,
        };
        // Always waiting for the next tick would make a bot slower in a game with fewer of them.
        let nearest_tick_s = least_s * (1.0 + HESITATION * hesitation) - situation.tick / 2.0;
        situation.since(self.noticed_at) >= nearest_tick_s.max(least_s)
    }

    /// Whether it has been in view for long enough to shoot at. Hearing it first is only a warning.
    pub(crate) fn is_made_out(&self, situation: &Situation) -> bool {
        let least_s = situation.profile.reaction_s.min(FOREWARNED_S);
        self.shown
            .is_some_and(|(since, last)| last == situation.now && situation.since(since) >= least_s)
    }

    /// Takes in a contact that has a clear line.
    pub(super) fn show(&mut self, situation: &Situation, sense: Sense) {
        let (now, blink_s) = (situation.now, BLINK_S + situation.tick);
        if !situation.is_within(blink_s, self.exposed_at.replace(now)) {
            // Knowing of an enemy behind a wall is no head start on the moment that it comes out.
            self.noticed_at = now;
        }
        if sense == Sense::Sight || self.is_in_view(situation) {
            let spell = self.shown.filter(|&(_, last)| situation.since(last) <= blink_s);
            self.shown = Some((spell.map_or(now, |(since, _)| since), now));
        }
    }

    /// Whether one that it knows of by another sense could be seen too.
    fn is_in_view(&self, situation: &Situation) -> bool {
        let reach_m = situation.profile.sight_range_m * situation.profile.tracking_reach;
        if self.shape.distance_to(situation.me.eye) > reach_m {
            return false;
        }
        let viewer = Viewer { eye: situation.me.eye, axis: situation.me.view.direction() };
        let outline = Outline::new(&viewer, &self.shape);
        let cos = libm::cosf(situation.profile.field_of_view_deg.to_radians() / 2.0);
        let mut parts = self.exposed.iter().map(|part| outline.to(part));
        parts.any(|offset| offset.dot(viewer.axis) >= cos * offset.length())
    }

    pub(super) fn turn_to(&mut self, situation: &Situation) {
        self.turning_until = Some(situation.after(situation.profile.turn_grace_s));
    }
}
