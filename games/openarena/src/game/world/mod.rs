//! The game's state after each frame, and what happened during it.

mod events;
pub mod flags;
mod history;

pub use events::Event;
use flags::Flag;
pub use history::PlayerHistory;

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
    /// The movers and their indices, as they were when the round began.
    pub movers_at_rest: Vec<(usize, Entity)>,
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
            movers_at_rest: Vec::new(),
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

    /// A team's own flag, if the map has one.
    pub fn flag(&self, team: u32) -> Option<Flag> {
        flags::find(team, &self.entities, self.living())
    }

    /// Reads the frame that has just run. `is_ours` says whether Hindbrain drives a slot.
    pub fn observe(&mut self, engine: Engine, is_ours: impl Fn(usize) -> bool, now_ms: i32) {
        self.now_ms = now_ms;
        self.events.clear();
        for (slot, history) in self.players.iter_mut().enumerate() {
            history.update(engine.player(slot).unwrap_or_default(), now_ms);
            let me = &history.now;
            // The game has a player swim once it is in up to the waist.
            history.is_swimming = me.alive
                && is_ours(slot)
                && engine.contents(me.feet().midpoint(me.eye())) & contents::LIQUID != 0;
            events::of_player(slot, history, &mut self.events);
        }

        let is_first_frame = self.entities.is_empty();
        for (index, entity) in engine.entities().enumerate() {
            if index == self.entities.len() {
                self.entities.push(Entity::default());
                self.generations.push(0);
            }
            let before = std::mem::replace(&mut self.entities[index], entity);
            let is_new = before.sort != entity.sort;
            self.generations[index] = self.generations[index].wrapping_add(is_new.into());
            if index >= MAX_SLOTS {
                self.events.extend(events::of_entity(&before, &entity));
            }
            if is_first_frame && entity.sort == Sort::Mover {
                self.movers_at_rest.push((index, entity));
            }
        }
    }
}
