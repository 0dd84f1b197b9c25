//! Adding links to a mesh: whether one is needed, and what it costs.

use std::collections::BTreeSet;

use glam::Vec3;
use hindbrain_model::{Flat, LinkId, LinkKind, Passage};

use super::flight::{Flight, World};
use crate::{NavMesh, Search, Spot, nav::QueryFilter};

/// Falls longer than this are likely to hurt, and are priced accordingly.
const PAINLESS_FALL_M: f32 = 7.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Difficulty {
    Easy,
    Hard,
}

pub(super) struct Linker<'a> {
    pub mesh: &'a mut NavMesh,
    pub world: &'a World<'a>,
    pub difficulty: Difficulty,
    /// The islands that the links added lately lead to.
    pub arrivals: Vec<u32>,
    next_id: LinkId,
    search: Search,
    /// For each island, those that one link leads to.
    onward: Vec<BTreeSet<u32>>,
    /// The islands that can be reached from the one being worked on. Only in a hard pass.
    within_reach: Vec<bool>,
}

impl<'a> Linker<'a> {
    pub fn new(mesh: &'a mut NavMesh, world: &'a World<'a>, first_id: LinkId) -> Self {
        let mut onward = vec![BTreeSet::new(); mesh.island_count()];
        for [from, to] in mesh.link_ends() {
            onward[mesh.island_of(from) as usize].insert(mesh.island_of(to));
        }
        Self {
            mesh,
            world,
            difficulty: Difficulty::Easy,
            arrivals: Vec::new(),
            next_id: first_id,
            search: Search::default(),
            onward,
            within_reach: Vec::new(),
        }
    }

    pub fn start_on(&mut self, island: u32, difficulty: Difficulty) {
        self.difficulty = difficulty;
        self.within_reach.clear();
        if difficulty == Difficulty::Hard {
            self.within_reach.resize(self.onward.len(), false);
            self.extend_reach(island);
        }
    }

    fn extend_reach(&mut self, island: u32) {
        let mut waiting = vec![island];
        while let Some(island) = waiting.pop() {
            if self
                .within_reach
                .get_mut(island as usize)
                .is_some_and(|known| !std::mem::replace(known, true))
            {
                waiting.extend(&self.onward[island as usize]);
            }
        }
    }

    /// Whether there is already a way so good that a link would add little. For an easy link that
    /// is one no longer than `longest`; for a hard one, any at all.
    pub fn is_redundant(&mut self, from: Spot, to: Spot, longest: f32) -> bool {
        match self.difficulty {
            Difficulty::Easy => self.search.find(self.mesh, from, to, QueryFilter::within(longest)),
            Difficulty::Hard => self.within_reach[self.mesh.island_of(to.polygon) as usize],
        }
    }

    /// Where to start a run that ends at `takeoff` at `speed`, heading for `aim`.
    pub fn run_up(&self, takeoff: Spot, aim: Vec3, speed: f32) -> Spot {
        let length = speed * speed / (2.0 * self.world.walker.acceleration) + 0.3;
        let back = (takeoff.at - aim).flat().normalize_or_zero();
        let (start, _) = self.mesh.walk(takeoff, takeoff.at + back * length);
        Spot { at: self.mesh.just_inside(start), ..start }
    }

    /// Adds a passage that `flight` has proved. A jump or a drop is given its id here.
    pub fn add_proved(&mut self, mut passage: Passage, flight: &Flight, from: Spot, to: Spot) {
        if passage.spring.is_none() {
            passage.id = self.next_id;
        }
        passage.seconds = flight.seconds;
        // A body in the air cannot dodge and may miss, so walking is worth a detour.
        let risk = match passage.kind {
            LinkKind::Jump => 3.0 + passage.takeoff.flat_distance(passage.to),
            _ => 1.0,
        };
        let hard = if self.difficulty == Difficulty::Hard { 15.0 } else { 0.0 };
        let pain = if flight.fall > PAINLESS_FALL_M { 20.0 + 2.0 * flight.fall } else { 0.0 };
        let mut cost = flight.seconds * self.world.walker.run_speed;
        if passage.kind != LinkKind::Teleporter {
            cost = cost.max(passage.from.distance(passage.to));
        }
        self.add(passage, from, to, cost + risk + hard + pain);
    }

    /// Adds a ride or a swim, unless there is a way that is about as good.
    pub fn add_if_needed(&mut self, passage: &Passage, from: Spot, to: Spot, cost: f32) -> bool {
        let is_needed = !self.is_redundant(from, to, 1.3 * cost + 5.0);
        if is_needed {
            self.add(Passage { id: self.next_id, ..passage.clone() }, from, to, cost);
        }
        is_needed
    }

    pub fn add(&mut self, passage: Passage, from: Spot, to: Spot, cost: f32) {
        self.mesh.add_link(passage, from.polygon, to.polygon, cost);
        let island = self.mesh.island_of(to.polygon);
        self.onward[self.mesh.island_of(from.polygon) as usize].insert(island);
        self.extend_reach(island);
        self.arrivals.push(island);
        self.next_id += 1;
    }
}
