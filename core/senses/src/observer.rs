//! What the senses keep about one bot between ticks.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{
    Attention, BotSpec, Contact, EntityId, Hit, KeyedRandom, Percept, Profile, Sense, Sort, Task,
    Tick, Time,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::squads::Bond;

/// How often a bot glances at the item spots in view.
const ITEM_CHECK_S: Time = 0.3;
/// More than it can attend to at once.
const MOST_KNOWN: usize = 256;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Observer {
    #[serde(skip)]
    pub profile: Arc<Profile>,
    pub leader: Option<EntityId>,
    pub quarry: Option<EntityId>,
    pub bond: Option<Bond>,
    /// As last seen, if it has allies.
    pub team: Option<u32>,
    pub mates: Vec<EntityId>,
    /// The task that it is to wake to, and its wake radius.
    dormancy: Option<(Task, f32)>,
    pub is_asleep: bool,
    pub was_woken: bool,
    /// Where it has just glimpsed whoever woke it.
    pub woken_by: Option<Vec3>,
    /// How sure it is of each enemy that is hard to see.
    pub suspicions: Vec<(EntityId, f32)>,
    /// The cosine and sine of half the field of view.
    pub cone: (f32, f32),
    /// The cosine of the widest miss that counts as fired towards it.
    pub shot_cone: f32,
    pub attention: Attention,
    life: u32,
    teleports: u32,
    /// The bodies that it perceived last tick, and any others that it is attending to.
    known: SmallVec<[Known; 8]>,
    item_phase: Time,
    last_item_check: Option<i64>,
}

/// A body as a bot last perceived it.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Known {
    id: EntityId,
    life: u32,
    teleports: u32,
    /// It had a clear line to it last tick.
    is_watched: bool,
}

impl Observer {
    pub fn brief(&mut self, bot: &BotSpec) {
        let (sin, cos) = libm::sincosf(bot.profile.field_of_view_deg.to_radians() / 2.0);
        (self.profile, self.leader, self.cone) =
            (Arc::clone(&bot.profile), bot.order.leader(), (cos, sin));
        self.shot_cone = libm::cosf(bot.profile.shot_towards_deg.to_radians());
        self.item_phase = KeyedRandom::new(bot.id).unit().into();
        self.quarry = bot.order.quarry();
        self.bond = Bond::of(bot);
        let dormancy = bot.order.dormant.map(|radius| (bot.order.task.clone(), radius));
        if self.dormancy != dormancy {
            (self.is_asleep, self.dormancy) = (dormancy.is_some(), dormancy);
        }
    }

    /// Drops whatever no real match could have left in a checkpoint.
    pub fn check(&mut self) {
        self.known.truncate(MOST_KNOWN);
        self.suspicions.truncate(MOST_KNOWN);
        if !self.attention.is_sound() {
            self.attention = Attention::default();
        }
    }

    pub fn wake_in(&mut self, life: u32) {
        self.live(life, self.teleports, false);
        self.is_asleep = false;
    }

    pub fn watched(&self) -> impl Iterator<Item = EntityId> {
        self.known.iter().filter(|known| known.is_watched).map(|known| known.id)
    }

    pub fn wake_radius(&self) -> f32 {
        self.dormancy.as_ref().map_or(0.0, |&(_, radius)| radius)
    }

    pub fn forget(&mut self) {
        self.attention = Attention::default();
        self.known.clear();
        self.suspicions.clear();
        (self.is_asleep, self.was_woken, self.woken_by) = (self.dormancy.is_some(), false, None);
    }

    pub fn live(&mut self, life: u32, teleports: u32, was_away: bool) {
        if std::mem::replace(&mut self.teleports, teleports) != teleports {
            self.attention.turning_to.clear();
        }
        if std::mem::replace(&mut self.life, life) != life || was_away {
            self.forget();
        }
    }

    pub fn is_due_to_look_about(&mut self, now: Time) -> bool {
        let period = (now / ITEM_CHECK_S + self.item_phase) as i64;
        self.last_item_check.replace(period) != Some(period)
    }

    pub fn is_watching(&self, id: EntityId) -> bool {
        self.known.iter().any(|known| known.id == id && known.is_watched)
    }

    /// Whether it has attended to a body ever since it last perceived it.
    pub fn has_kept_in_mind(&self, id: EntityId) -> bool {
        self.known.iter().any(|known| known.id == id)
    }

    /// Whether a body has respawned or teleported since the bot last perceived it. It then has to
    /// be found afresh.
    pub fn has_lost_trail_of(&self, id: EntityId, life: u32, teleports: u32) -> bool {
        let known = self.known.iter().find(|known| known.id == id);
        known.is_some_and(|known| (known.life, known.teleports) != (life, teleports))
    }

    /// Adds what became of the bodies that it was watching.
    pub fn follow_up(&mut self, tick: &Tick, percept: &mut Percept) {
        for &Known { id, life, .. } in self.known.iter().filter(|known| known.is_watched) {
            if tick.index_of(id).is_none_or(|index| tick.entities[index].life != life)
                || tick.is_down(id)
            {
                percept.gone.push(id);
            }
        }
        let own_hits = tick.damage.iter().filter(|hit| hit.attacker == Some(percept.me.id));
        let seen_hits = own_hits.filter(|hit| self.is_watching(hit.victim));
        percept.hits.extend(seen_hits.map(|hit| Hit { victim: hit.victim, amount: hit.amount }));

        let heard =
            || percept.sounds.iter().filter_map(|it| it.shooter(&percept.me, &self.profile));
        self.known.retain(|known| {
            known.is_watched = false;
            (self.attention.target == Some(known.id)
                || self.attention.turning_to.contains(&known.id))
                && percept.contacts.iter().chain(heard()).all(|contact| contact.id != known.id)
        });
        let known = |contact: &Contact, is_watched| {
            let Contact { id, life, teleports, .. } = *contact;
            Known { id, life, teleports, is_watched }
        };
        let bodies = percept
            .contacts
            .iter()
            .filter(|contact| contact.sort == Sort::Body && contact.sense != Sense::Team);
        self.known.extend(
            bodies
                .map(|contact| known(contact, contact.exposed.any() && !tick.is_down(contact.id))),
        );
        self.known.extend(heard().map(|source| known(source, false)));
    }
}
