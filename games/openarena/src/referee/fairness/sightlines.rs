//! Which enemies each of our bots has in view, and since when.

use std::collections::VecDeque;

use glam::Vec3;

use super::{
    Case,
    optics::{Effort, Shape},
};
use crate::engine::records::Player;

/// An enemy that is back in view within this time, as from behind a pillar, was never lost.
pub const BLINK_MS: i32 = 400;
/// No profile's callouts take longer than this.
const CALLOUTS_MS: i32 = 61_000;

pub struct Sightlines {
    players: usize,
    /// By the bot's slot, then the enemy's.
    lines: Vec<Line>,
    /// When each bot could place an enemy, and where, oldest first.
    sightings: VecDeque<(i32, usize, Vec3)>,
}

/// What one bot could know of one enemy, since either last spawned or teleported.
#[derive(Clone, Copy, Default)]
pub struct Line {
    /// The latest spell in view.
    pub showing: Option<Showing>,
    /// When a shot last gave the enemy away.
    pub acquired_ms: Option<i32>,
    /// When the bot was last given it by a grant, and not by sight.
    pub granted_ms: Option<i32>,
    /// When the bot was last given it as seen.
    pub given_ms: Option<i32>,
    /// The later of those two, even if the enemy has teleported since.
    watched_ms: Option<i32>,
    /// That the enemy had given itself away before it respawned or teleported.
    pub was_acquired: bool,
}

#[derive(Clone, Copy)]
pub struct Showing {
    pub since_ms: i32,
    /// The bot and the enemy then.
    pub first: [Player; 2],
    pub last_ms: i32,
    /// The enemy then.
    pub last: Player,
}

impl Line {
    pub fn is_shown_at(&self, ms: i32) -> bool {
        self.showing.is_some_and(|showing| (showing.since_ms..=showing.last_ms).contains(&ms))
    }

    /// When the bot could last place the enemy exactly.
    pub fn known_ms(&self) -> Option<i32> {
        self.showing.map(|showing| showing.last_ms).max(self.granted_ms)
    }

    pub fn watched_ms(&self) -> Option<i32> {
        self.given_ms.max(self.granted_ms).max(self.watched_ms)
    }

    fn show(&mut self, now_ms: i32, me: &Player, enemy: &Player) {
        match &mut self.showing {
            Some(showing) if now_ms <= showing.last_ms => {}
            Some(showing) if now_ms - showing.last_ms <= BLINK_MS => {
                (showing.last_ms, showing.last) = (now_ms, *enemy);
            }
            showing => {
                let (first, last) = ([*me, *enemy], *enemy);
                *showing = Some(Showing { since_ms: now_ms, first, last_ms: now_ms, last });
            }
        }
    }
}

impl Sightlines {
    pub fn new(players: usize) -> Self {
        let lines = vec![Line::default(); players * players];
        Self { players, lines, sightings: VecDeque::new() }
    }

    pub fn line(&self, case: Case, enemy: usize) -> &Line {
        &self.lines[case.slot * self.players + enemy]
    }

    pub fn line_mut(&mut self, case: Case, enemy: usize) -> &mut Line {
        &mut self.lines[case.slot * self.players + enemy]
    }

    pub fn update(&mut self, case: Case) {
        let Case { frame, me, .. } = case;
        for enemy in 0..self.players {
            let line = self.line_mut(case, enemy);
            if !frame.is_continuous(enemy) && frame.players[enemy].alive {
                let was_acquired = line.acquired_ms.is_some();
                *line = Line { was_acquired, watched_ms: line.watched_ms(), ..Line::default() };
            } else if !frame.is_continuous(case.slot) {
                (line.showing, line.acquired_ms) = (None, None);
            }
        }
        for (slot, enemy) in case.enemies().filter(|(_, enemy)| me.alive && !enemy.is_invisible) {
            if case.optics.sees(me, Shape::of(enemy), Effort::Glance) {
                self.show(case, slot);
            }
        }
        while self.sightings.front().is_some_and(|&(ms, ..)| frame.now_ms - ms > CALLOUTS_MS) {
            self.sightings.pop_front();
        }
    }

    /// Takes note that an enemy is in view.
    pub fn show(&mut self, case: Case, slot: usize) {
        let (now_ms, enemy) = (case.frame.now_ms, &case.frame.players[slot]);
        self.line_mut(case, slot).show(now_ms, case.me, enemy);
        self.place(case, slot);
    }

    /// Takes note that the bot can tell where an enemy is.
    pub fn place(&mut self, case: Case, slot: usize) {
        let middle = case.frame.players[slot].middle();
        self.sightings.push_back((case.frame.now_ms, case.slot, middle));
    }

    /// Whether one of the bot's teammates placed an enemy there, no later than `latest_ms`.
    pub fn was_placed(&self, case: Case, place: Vec3, latest_ms: i32) -> bool {
        self.sightings.iter().rev().any(|&(ms, slot, middle)| {
            ms <= latest_ms && slot != case.slot && middle.distance(place) < 1.0
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_absence_makes_a_new_showing() {
        let (mut line, player) = (Line::default(), Player::default());
        let mut since_after = |ms| {
            line.show(ms, &player, &player);
            line.showing.unwrap().since_ms
        };
        assert_eq!([1000, 1400, 1850].map(&mut since_after), [1000, 1000, 1850]);
    }
}
