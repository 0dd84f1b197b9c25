//! Who is in which squad, and carrying their news to each other.
//!
//! It passes on only what members have said, and only after their callout delays.

use std::collections::BTreeMap;

use hindbrain_model::{
    BotSpec, Bulletin, EntityId, KeyedRandom, Percept, Relation, Rules, Task, Tick, Time,
};
use serde::{Deserialize, Serialize};

use crate::observer::Observer;

const MOST_FORMED: usize = 4;
const MOST_DECLARED: usize = 8;
/// Places that round to the same multiple of this make two orders alike.
const ALIKE_M: f32 = 8.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Squads {
    /// Each with when it is due.
    on_the_way: Vec<(Time, Bulletin)>,
    /// Nobody has come, gone, or changed order or team since they were formed.
    #[serde(skip)]
    pub are_formed: bool,
    #[serde(skip)]
    is_in_real_time: bool,
}

/// What a bot has in common with the rest of its squad.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Bond {
    Declared(u32),
    /// Stands for the order.
    Order(u64),
}

impl Bond {
    pub fn of(bot: &BotSpec) -> Option<Self> {
        let key = KeyedRandom::default().with(bot.order.task.state() as u64);
        let near = |place: glam::Vec3| {
            let cell = (place / ALIKE_M).round().as_i64vec3().to_array();
            cell.into_iter().fold(key, |key, part| key.with(part as u64))
        };
        let order = match &bot.order.task {
            Task::Idle | Task::Hold | Task::Roam | Task::Patrol(_) => key,
            Task::GoTo(point) => near(*point),
            Task::Defend(ground) => near(ground.centre),
            Task::Interact(job) => near(job.point),
            Task::Follow(entity) | Task::Attack { entity, .. } => key.with(*entity),
        };
        let bond =
            if bot.squad == 0 { Self::Order(order.bits()) } else { Self::Declared(bot.squad) };
        bot.profile.squad_tactics.then_some(bond)
    }
}

impl Squads {
    /// In real time its news is out of date by the time that a checkpoint is used.
    pub fn is_fleeting(&self) -> bool {
        self.is_in_real_time
    }

    pub fn post(&mut self, due: Time, bulletin: Bulletin) {
        self.on_the_way.push((due, bulletin));
    }

    pub fn deal(
        &mut self,
        rules: &Rules,
        tick: &Tick,
        observers: &mut BTreeMap<EntityId, Observer>,
        percepts: &mut [Percept],
    ) {
        self.is_in_real_time = !rules.lockstep;
        for me in &tick.bots {
            let Some(observer) = observers.get_mut(&me.id) else { continue };
            let team = Some(me.team).filter(|&it| rules.relation(it, it) == Relation::Ally);
            self.are_formed &= std::mem::replace(&mut observer.team, team) == team;
        }
        if !std::mem::replace(&mut self.are_formed, true) {
            form(observers);
        }
        for percept in percepts.iter_mut() {
            let mates = observers.get(&percept.me.id).into_iter().flat_map(|it| &it.mates);
            percept.squad.extend(mates);
        }
        for (_, bulletin) in self.on_the_way.extract_if(.., |(due, _)| *due <= tick.moment.time) {
            for mate in observers.get(&bulletin.from).into_iter().flat_map(|it| &it.mates) {
                if let Ok(index) = tick.bots.binary_search_by_key(mate, |me| me.id) {
                    percepts[index].bulletins.push(bulletin.clone());
                }
            }
        }
    }
}

/// The dead keep their places, so that a squad is the same when they are back.
fn form(observers: &mut BTreeMap<EntityId, Observer>) {
    let mut bonded = BTreeMap::<_, Vec<EntityId>>::new();
    for (&id, observer) in observers.iter_mut() {
        observer.mates.clear();
        if let Some(key) = observer.team.zip(observer.bond) {
            bonded.entry(key).or_default().push(id);
        }
    }
    for ((_, bond), ids) in bonded {
        let most = if matches!(bond, Bond::Declared(_)) { MOST_DECLARED } else { MOST_FORMED };
        // Five make a three and a two, not a four and a one.
        for squad in ids.chunks(ids.len().div_ceil(ids.len().div_ceil(most))) {
            for id in squad {
                let mates = squad.iter().copied().filter(|mate| mate != id).collect();
                observers.entry(*id).or_default().mates = mates;
            }
        }
    }
}
