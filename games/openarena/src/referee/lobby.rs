//! Getting both teams into the game.

use super::report::Plan;
use crate::{
    engine::Engine,
    game::{catalogue::team_name, world::World},
};

#[rustfmt::skip]
const OPPONENTS: [&str; 16] = [
    "Sarge", "Grism", "Major", "Gargoyle", "Kyonshi", "Penguin", "Skelebot", "Grunt", "Sergei",
    "Tony", "Liz", "Merman", "Beret", "Ayumi", "Arachna", "Angelyss",
];
/// Every player is told of each that joins, and the engine drops one with 64 messages unread. So
/// they join this many at a time, half from each team, with a pause for the game's bots to read.
const BATCH: usize = 8;
const PAUSE_MS: i32 = 200;
/// An engine that has fallen behind runs many frames before it reads the console.
const JOIN_TIMEOUT_MS: i32 = 30_000;

#[derive(Default)]
pub struct Lobby {
    /// How many players have been told to join, and when the last batch was.
    invited: usize,
    invited_ms: i32,
}

impl Lobby {
    /// Adds the next batch of players when it is due. True once they are all in.
    pub fn advance(&mut self, engine: Engine, plan: &Plan, world: &World) -> Result<bool, String> {
        let (players, waited_ms) = (2 * plan.per_side, world.now_ms - self.invited_ms);
        match (0..self.invited).find(|&slot| !is_in(plan, world, slot)) {
            Some(slot) if waited_ms > JOIN_TIMEOUT_MS => {
                return Err(format!("{} did not join its team", name(plan, slot)));
            }
            None if self.invited == players => return Ok(true),
            None if waited_ms >= PAUSE_MS => {
                let batch = self.invited..players.min(self.invited + BATCH);
                self.invited = batch.end;
                self.invited_ms = world.now_ms;
                batch.for_each(|slot| engine.queue_command(&join_command(plan, slot)));
            }
            _ => {}
        }
        Ok(false)
    }
}

pub fn name(plan: &Plan, slot: usize) -> String {
    let number = slot / 2;
    if plan.is_ours(slot) {
        format!("Hind{}", number + 1)
    } else {
        OPPONENTS[(plan.seed as usize * plan.per_side + number) % OPPONENTS.len()].to_owned()
    }
}

/// Whether the slot has a player of the team that it is meant for.
pub fn is_in(plan: &Plan, world: &World, slot: usize) -> bool {
    world.player(slot).is_some_and(|player| team_name(player.team) == team(plan, slot))
}

fn team(plan: &Plan, slot: usize) -> &'static str {
    plan.teams()[usize::from(!plan.is_ours(slot))]
}

fn join_command(plan: &Plan, slot: usize) -> String {
    let (name, team) = (name(plan, slot), team(plan, slot));
    if plan.is_ours(slot) {
        format!("hb_add {name} \"{}\" {team}", plan.profile)
    } else {
        format!("addbot {name} {} {team} 0", plan.their_skill)
    }
}
