//! Capture the flag, played by giving orders as a team's captain would.

mod duties;
mod knowledge;

use std::collections::BTreeMap;

pub use duties::Duty;
use duties::Member;
use hindbrain_sdk::pb;
use knowledge::FlagKnowledge;

use crate::{
    adapter::roster::Roster,
    game::world::{
        World,
        flags::{BLUE, RED},
    },
};

/// How much a bot prefers an enemy that it sees carrying a flag.
pub const CARRIER_THREAT: f32 = 5.0;
/// Orders are reviewed this often, which is about as fast as a person reacts.
const REVIEW_MS: i32 = 250;

/// Both teams' captains. Neither learns anything from the other.
#[derive(Default)]
pub struct Captains {
    /// What red knows, then blue: each of its own flag and then of the other.
    knowledge: [[FlagKnowledge; 2]; 2],
    duties: BTreeMap<usize, Duty>,
    reviewed_ms: Option<i32>,
}

impl Captains {
    pub fn duty(&self, slot: usize) -> Option<Duty> {
        self.duties.get(&slot).copied()
    }

    /// The bot has lost its order, and needs another.
    pub fn forget(&mut self, slot: usize) {
        self.duties.remove(&slot);
    }

    /// Takes note of any flag that a bot has perceived. A captain has no eyes of its own.
    pub fn listen(&mut self, world: &World, percepts: &[pb::Percept]) {
        for ((team, other), knowledge) in
            [(RED, BLUE), (BLUE, RED)].into_iter().zip(&mut self.knowledge)
        {
            let is_ours = |slot: u64| world.player(slot as usize).is_some_and(|it| it.team == team);
            let percepts = || percepts.iter().filter(|percept| is_ours(percept.bot));
            let contacts = || percepts().flat_map(|percept| &percept.contacts);
            for (flag, known) in [team, other].map(|it| world.flag(it)).into_iter().zip(knowledge) {
                flag.into_iter().for_each(|flag| known.listen(flag, contacts()));
            }
        }
    }

    /// The orders that have changed. On a map without both flags there are none.
    pub fn review(&mut self, world: &World, roster: &Roster) -> Vec<pb::Order> {
        let (mut orders, now_ms) = (Vec::new(), world.now_ms);
        if self.reviewed_ms.is_some_and(|then_ms| (0..REVIEW_MS).contains(&(now_ms - then_ms))) {
            return orders;
        }
        self.reviewed_ms = Some(now_ms);
        let (Some(red), Some(blue)) = (world.flag(RED), world.flag(BLUE)) else { return orders };
        let teams = [(RED, red, blue), (BLUE, blue, red)];
        for ((team, own_flag, other_flag), [ours, theirs]) in
            teams.into_iter().zip(&mut self.knowledge)
        {
            let bots = || {
                let bots = roster.slots().filter_map(|slot| Some((slot, world.player(slot)?)));
                bots.filter(|(_, bot)| bot.team == team)
            };
            let feet: Vec<_> = bots().filter(|(_, it)| it.alive).map(|(_, it)| it.feet()).collect();
            ours.update(own_flag, false, &feet, now_ms);
            theirs.update(other_flag, true, &feet, now_ms);
            let members: Vec<_> = bots()
                .map(|(slot, bot)| Member {
                    slot,
                    feet: bot.alive.then(|| bot.feet()),
                    duty: self.duties.get(&slot).copied(),
                })
                .collect();
            for (slot, duty) in duties::assign(members, ours, theirs) {
                if !self.duties.get(&slot).is_some_and(|old| old.is_similar_to(duty)) {
                    self.duties.insert(slot, duty);
                    orders.push(duty.to_order(slot));
                }
            }
        }
        orders
    }
}
