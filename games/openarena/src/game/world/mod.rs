//! The game's state after each frame, and what happened during it.

mod events;
pub mod flags;
mod history;
mod movers;

pub use events::Event;
use flags::Flag;
pub use history::PlayerHistory;
pub use movers::Mover;

use crate::engine::{
    Engine, MAX_SLOTS, contents,
    records::{Entity, Player, Sort},
};

pub struct World {
    pub now_ms: i32,
    /// By slot.
    pub players: Vec<PlayerHistory>,
    /// By index.
    pub entities: Vec<Entity>,
    /// How many times each index has been reused, so that a new entity gets a new life.
    pub generations: Vec<u32>,
    /// The indices of those that are not scenery, in order. The rest are blank.
    present: Vec<usize>,
    pub movers: Vec<Mover>,
    /// What happened in the last frame.
    pub events: Vec<Event>,
}

impl World {
    pub fn new(slots: usize) -> Self {
        Self {
            now_ms: 0,
            players: vec![PlayerHistory::default(); slots.min(MAX_SLOTS)],
            entities: Vec::new(),
            generations: Vec::new(),
            present: Vec::new(),
            movers: Vec::new(),
            events: Vec::new(),
        }
    }

    pub fn now_s(&self) -> f64 {
        f64::from(self.now_ms) / 1000.0
    }

    pub fn player(&self, slot: usize) -> Option<&Player> {
        self.players.get(slot).map(|history| &history.now)
    }

    pub fn living(&self) -> impl Iterator<Item = (usize, &PlayerHistory)> {
        self.players.iter().enumerate().filter(|(_, history)| history.now.alive)
    }

    pub fn things(&self) -> impl Iterator<Item = (usize, &Entity)> {
        self.present.iter().map(|&index| (index, &self.entities[index]))
    }

    pub fn mover_under(&self, player: &Player) -> Option<&Mover> {
        self.movers.iter().find(|mover| mover.index == player.ground && !player.airborne)
    }

    /// A team's own flag, if the map has one.
    pub fn flag(&self, team: u32) -> Option<Flag> {
        flags::find(team, &self.entities, self.living())
    }

    /// Reads the frame that has just run. `is_ours` says whether Hindbrain drives a slot.
    pub fn observe(&mut self, engine: Engine, is_ours: impl Fn(usize) -> bool, now_ms: i32) {
        let seconds = (now_ms - std::mem::replace(&mut self.now_ms, now_ms)) as f32 / 1000.0;
        self.events.clear();
        for (slot, history) in self.players.iter_mut().enumerate() {
            history.update(engine.player(slot).unwrap_or_default());
            let me = &history.now;
            // The game has a player swim once it is in up to the waist.
            history.is_swimming = me.alive
                && is_ours(slot)
                && engine.contents(me.feet().midpoint(me.eye())) & contents::LIQUID != 0;
            events::of_player(slot, history, &mut self.events);
        }

        self.movers.clear();
        let (before, mut met) = (self.present.len(), 0);
        for (index, entity) in engine.entities().enumerate() {
            if index == self.entities.len() {
                self.entities.push(Entity::default());
                self.generations.push(0);
            }
            let was_present = self.present[met..before].first() == Some(&index);
            met += usize::from(was_present);
            self.present.extend(entity.map(|_| index));
            let Some(entity) = entity.or(was_present.then(Entity::default)) else { continue };
            let before = std::mem::replace(&mut self.entities[index], entity);
            let is_new = before.sort != entity.sort;
            self.generations[index] = self.generations[index].wrapping_add(is_new.into());
            if index >= MAX_SLOTS {
                self.events.extend(events::of_entity(&before, &entity));
            }
            if entity.sort == Sort::Mover {
                self.movers.push(Mover::new(index, before, entity, seconds));
            }
        }
        self.present.drain(..before);
    }
}
