//! The last few frames of the game.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;

use crate::{
    engine::records::{Entity, Player, Sort},
    game::world::{Event, World},
};

/// Longer than any rule looks back, and than an answer can be late.
const KEPT_MS: i32 = 2000;

#[derive(Default)]
pub struct Frames(VecDeque<Frame>);

pub struct Frame {
    pub tick: u64,
    pub now_ms: i32,
    /// By slot.
    pub players: Vec<Player>,
    /// When each last spawned or teleported.
    pub appeared_ms: Vec<i32>,
    /// The missiles and items, by index.
    pub things: BTreeMap<usize, Entity>,
    /// The corners of a box round everywhere that each item has been. A lift may carry one.
    pub spots: BTreeMap<usize, [Vec3; 2]>,
    pub events: Vec<Event>,
}

impl Frame {
    /// Whether a player came to be where it is by moving.
    pub fn is_continuous(&self, slot: usize) -> bool {
        self.appeared_ms[slot] < self.now_ms
    }
}

impl Frames {
    pub fn push(&mut self, world: &World, players: usize, tick: u64) {
        let (now_ms, histories) = (world.now_ms, world.players.iter().take(players));
        let appeared_ms = histories.clone().enumerate().map(|(slot, history)| {
            let last = self.latest().filter(|_| history.is_continuous());
            last.map_or(now_ms, |last| last.appeared_ms[slot])
        });
        let things = world.entities.iter().copied().enumerate();
        let spots = things.clone().filter(|(_, it)| it.sort == Sort::Item && !it.dropped);
        let spots = spots.map(|(index, Entity { position, .. })| {
            let last = self.latest().and_then(|last| last.spots.get(&index));
            let [min, max] = last.copied().unwrap_or([position; 2]);
            (index, [min.min(position), max.max(position)])
        });
        self.0.push_back(Frame {
            tick,
            spots: spots.collect(),
            now_ms,
            appeared_ms: appeared_ms.collect(),
            players: histories.map(|history| history.now).collect(),
            things: things
                .filter(|(_, it)| matches!(it.sort, Sort::Item | Sort::Missile))
                .collect(),
            events: world.events.clone(),
        });
        while self.0.front().is_some_and(|frame| now_ms - frame.now_ms > KEPT_MS) {
            self.0.pop_front();
        }
    }

    pub fn latest(&self) -> Option<&Frame> {
        self.0.back()
    }

    /// The last frame at or before a time.
    pub fn at(&self, ms: i32) -> Option<&Frame> {
        self.0.iter().rfind(|frame| frame.now_ms <= ms)
    }

    pub fn since(&self, ms: i32) -> impl Iterator<Item = &Frame> + Clone {
        self.0.iter().filter(move |frame| frame.now_ms >= ms)
    }

    /// Those after one tick, up to another.
    pub fn between(&self, after: Option<u64>, last: u64) -> Vec<&Frame> {
        self.0.iter().filter(|frame| Some(frame.tick) > after && frame.tick <= last).collect()
    }
}
