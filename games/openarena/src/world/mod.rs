//! The game's state after each frame, and what happened during it.

mod events;
pub mod flags;

use std::collections::VecDeque;

pub use events::Event;
use glam::Vec3;

use crate::{
    engine::{
        Engine, MAX_SLOTS, contents,
        records::{Entity, Player, Sort},
    },
    roster::Roster,
};

/// No bot that is meant to seem human follows a change of direction sooner than this.
const NOTICE_MS: i32 = 200;

pub struct World {
    pub now_ms: i32,
    /// By slot.
    pub players: Vec<Watched>,
    /// By index.
    pub entities: Vec<Entity>,
    /// How many different things each index has been.
    pub generations: Vec<u32>,
    /// The movers and their indices, as they were when the round began.
    pub movers_at_rest: Vec<(usize, Entity)>,
    /// Those of the last frame.
    pub events: Vec<Event>,
}

#[derive(Clone, Default)]
pub struct Watched {
    pub now: Player,
    pub before: Player,
    pub teleports: u32,
    /// Known only of the module's own bots.
    pub is_swimming: bool,
    /// Its recent velocities and their times, oldest first.
    trail: VecDeque<(i32, Vec3)>,
}

impl Watched {
    /// Whether it has come to be where it is by moving, and not by spawning or teleporting.
    pub fn is_continuous(&self) -> bool {
        let (before, now) = (&self.before, &self.now);
        before.alive && before.life == now.life && before.teleport_toggle == now.teleport_toggle
    }

    /// The velocity that a quick onlooker would take it to have.
    pub fn noticed_velocity(&self) -> Vec3 {
        self.trail.front().map_or(Vec3::ZERO, |&(_, velocity)| velocity)
    }

    fn update(&mut self, player: Player, now_ms: i32) {
        self.before = std::mem::replace(&mut self.now, player);
        let teleported = self.before.teleport_toggle != player.teleport_toggle;
        // The game still names the ground that it left, but a spawn or teleporter puts it in the air.
        self.now.airborne |= teleported;
        self.teleports = self.teleports.wrapping_add(teleported.into());
        if !self.is_continuous() {
            self.trail.clear();
        }
        self.trail.push_back((now_ms, player.velocity));
        while self.trail.get(1).is_some_and(|&(then_ms, _)| now_ms - then_ms >= NOTICE_MS) {
            self.trail.pop_front();
        }
    }
}

impl World {
    pub fn new(slots: usize) -> Self {
        Self {
            now_ms: 0,
            players: vec![Watched::default(); slots.min(MAX_SLOTS)],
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
        self.players.get(slot).map(|watched| &watched.now)
    }

    pub fn living(&self) -> impl Iterator<Item = (usize, &Watched)> {
        self.players.iter().enumerate().filter(|(_, watched)| watched.now.alive)
    }

    pub fn observe(&mut self, engine: Engine, roster: &Roster, now_ms: i32) {
        self.now_ms = now_ms;
        self.events.clear();
        for (slot, watched) in self.players.iter_mut().enumerate() {
            watched.update(engine.player(slot).unwrap_or_default(), now_ms);
            let me = &watched.now;
            // The game has a player swim once it is in up to the waist.
            watched.is_swimming = me.alive
                && roster.has(slot)
                && engine.contents(me.feet().midpoint(me.eye())) & contents::LIQUID != 0;
            events::of_player(slot, watched, &mut self.events);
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
