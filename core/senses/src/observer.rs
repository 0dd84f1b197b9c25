//! What the senses keep about one bot between ticks.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{
    Attention, BotSpec, EntityId, Hit, KeyedRandom, Percept, Profile, Sort, Task, Tick, Time,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// How often a bot glances at the item spots in view.
const ITEM_CHECK_S: Time = 0.3;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Observer {
    #[serde(skip)]
    pub profile: Arc<Profile>,
    pub leader: Option<EntityId>,
    pub quarry: Option<EntityId>,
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
    /// The bodies that it had a clear line to last tick, and their lives.
    watching: SmallVec<[(EntityId, u32); 8]>,
    item_phase: Time,
    last_item_check: Option<i64>,
}

impl Observer {
    pub fn brief(&mut self, bot: &BotSpec) {
        let (sin, cos) = libm::sincosf(bot.profile.field_of_view_deg.to_radians() / 2.0);
        (self.profile, self.leader, self.cone) =
            (Arc::clone(&bot.profile), bot.order.leader(), (cos, sin));
        self.shot_cone = libm::cosf(bot.profile.shot_towards_deg.to_radians());
        self.item_phase = KeyedRandom::new(bot.id).unit().into();
        self.quarry = bot.order.quarry();
        let dormancy = bot.order.dormant.map(|radius| (bot.order.task.clone(), radius));
        if self.dormancy != dormancy {
            (self.is_asleep, self.dormancy) = (dormancy.is_some(), dormancy);
        }
    }

    pub fn wake_radius(&self) -> f32 {
        self.dormancy.as_ref().map_or(0.0, |&(_, radius)| radius)
    }

    pub fn forget(&mut self) {
        self.attention = Attention::default();
        self.watching.clear();
        self.suspicions.clear();
        (self.is_asleep, self.was_woken, self.woken_by) = (self.dormancy.is_some(), false, None);
    }

    pub fn live(&mut self, life: u32, was_away: bool) {
        if std::mem::replace(&mut self.life, life) != life || was_away {
            self.forget();
        }
    }

    pub fn is_due_to_look_about(&mut self, now: Time) -> bool {
        let period = (now / ITEM_CHECK_S + self.item_phase) as i64;
        self.last_item_check.replace(period) != Some(period)
    }

    pub fn is_watching(&self, id: EntityId) -> bool {
        self.watching.iter().any(|&(watched, _)| watched == id)
    }

    /// Adds what became of the bodies that it was watching.
    pub fn follow_up(&mut self, tick: &Tick, percept: &mut Percept) {
        for &(id, life) in &self.watching {
            if tick.index_of(id).is_none_or(|index| tick.entities[index].life != life) {
                percept.gone.push(id);
            }
        }
        let own_hits = tick.damage.iter().filter(|hit| hit.attacker == Some(percept.me.id));
        let seen_hits = own_hits.filter(|hit| self.is_watching(hit.victim));
        percept.hits.extend(seen_hits.map(|hit| Hit { victim: hit.victim, amount: hit.amount }));

        self.watching.clear();
        let bodies = percept
            .contacts
            .iter()
            .filter(|contact| contact.sort == Sort::Body && contact.exposed.any());
        self.watching.extend(bodies.map(|contact| (contact.id, contact.life)));
    }
}
