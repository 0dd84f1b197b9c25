//! Checking with the game's own traces that our bots do nothing that a person could not.

use glam::Vec3;
use hindbrain_sdk::pb::{Reason, State};

use super::{
    View,
    report::{HumanLimits, rounded},
};
use crate::{
    catalogue::{sounds::Noise, weapons},
    engine::{
        Engine,
        records::{PLAYER_RADIUS, Player},
    },
    world::{Event, Watched},
};

/// An enemy that is back in line within this time was never really lost.
const RESIGHT_MS: i32 = 400;
/// An enemy that has made no sound for this long can only be found by sight.
const SILENT_MS: i32 = 3000;

#[derive(Default)]
pub struct Watch {
    /// By slot.
    bots: Vec<Bot>,
    /// When each slot last made a sound or hurt anyone.
    heard_ms: Vec<Option<i32>>,
    aim_errors: u32,
    aim_error_squares: f64,
    limits: HumanLimits,
}

#[derive(Clone, Default)]
struct Bot {
    /// By the enemy's slot.
    lines: Vec<Line>,
    target: Option<usize>,
    state: State,
}

/// The line from a bot's eye to one enemy.
#[derive(Clone, Copy, Default)]
struct Line {
    last_clear_ms: Option<i32>,
    /// When it came clear, until the first shot along it.
    unanswered_since_ms: Option<i32>,
}

impl Line {
    fn update(&mut self, now_ms: i32) {
        if self.last_clear_ms.is_none_or(|then_ms| now_ms - then_ms > RESIGHT_MS) {
            self.unanswered_since_ms = Some(now_ms);
        }
        self.last_clear_ms = Some(now_ms);
    }
}

impl Watch {
    pub fn new(players: usize) -> Self {
        let bot = Bot { lines: vec![Line::default(); players], ..Bot::default() };
        Self { bots: vec![bot; players], heard_ms: vec![None; players], ..Self::default() }
    }

    pub fn update(&mut self, view: &View) {
        let world = &view.session.world;
        for event in &world.events {
            if let Event::Noise { slot, .. } | Event::Hurt { attacker: slot, .. } = *event
                && let Some(heard_ms) = self.heard_ms.get_mut(slot)
            {
                *heard_ms = Some(world.now_ms);
            }
        }
        let ours = world.players.iter().enumerate().take(view.names.len());
        for (slot, watched) in ours.filter(|&(slot, _)| view.plan.is_ours(slot)) {
            if !watched.now.alive {
                self.bots[slot].lines.fill(Line::default());
                self.bots[slot].target = None;
                continue;
            }
            self.check_turn(view, watched);
            // The shot of this frame was decided on the last tick, which in lockstep has already
            // been followed by another.
            if view.session.rules.lockstep {
                self.check_shot(view, slot, &watched.now);
                self.trace_lines(view, slot, &watched.now);
                self.check_target(view, slot, |watched| &watched.now);
            } else {
                self.check_target(view, slot, |watched| &watched.before);
                self.check_shot(view, slot, &watched.now);
                self.trace_lines(view, slot, &watched.now);
            }
        }
    }

    pub fn finish(self) -> HumanLimits {
        let mean_square = self.aim_error_squares / f64::from(self.aim_errors);
        let aim_error_rms_deg = (self.aim_errors > 0).then(|| rounded(mean_square.sqrt()));
        HumanLimits { aim_error_rms_deg, ..self.limits }
    }

    fn check_turn(&mut self, view: &View, watched: &Watched) {
        if watched.is_continuous() {
            let turned = degrees_between(watched.before.facing(), watched.now.facing());
            raise(
                &mut self.limits.fastest_turn_deg_s,
                turned / f64::from(view.session.rules.frame_s),
            );
        }
    }

    fn trace_lines(&mut self, view: &View, slot: usize, me: &Player) {
        let world = &view.session.world;
        for (other, line) in self.bots[slot].lines.iter_mut().enumerate() {
            match world.player(other).filter(|it| it.alive && view.are_enemies(slot, other)) {
                Some(enemy) if is_in_line(view.engine, me, enemy) => line.update(world.now_ms),
                Some(_) => {}
                None => *line = Line::default(),
            }
        }
    }

    fn check_shot(&mut self, view: &View, slot: usize, me: &Player) {
        let (world, bot) = (&view.session.world, &mut self.bots[slot]);
        let has_fired = world.events.contains(&Event::Noise { slot, noise: Noise::Shot });
        let Some(target) = bot.target.filter(|_| has_fired) else { return };
        let (Some(line), Some(enemy)) = (bot.lines.get_mut(target), world.players.get(target))
        else {
            return;
        };
        if let Some(since_ms) = line.unanswered_since_ms.take() {
            let (taken_ms, shortest) =
                (world.now_ms - since_ms, &mut self.limits.shortest_reaction_ms);
            *shortest = Some(shortest.map_or(taken_ms, |least| least.min(taken_ms)));
        }
        let is_gun = weapons::is_instant(me.weapon) && me.weapon != weapons::GAUNTLET;
        if is_gun && enemy.is_continuous() && world.players[slot].is_continuous() {
            // A higher slot had not yet moved when the shot was traced.
            let enemy = if target < slot { &enemy.now } else { &enemy.before };
            self.aim_errors += 1;
            self.aim_error_squares +=
                degrees_between(me.facing(), enemy.middle() - me.eye()).powi(2);
        }
    }

    /// `as_told` picks the state that the newest intents answer.
    fn check_target(&mut self, view: &View, slot: usize, as_told: fn(&Watched) -> &Player) {
        let (world, bot, intent) =
            (&view.session.world, &mut self.bots[slot], view.session.intent(slot));
        let status = intent.and_then(|intent| intent.status).unwrap_or_default();
        let target = intent.and_then(|intent| intent.fire?.target).map(|target| target as usize);
        let is_new = std::mem::replace(&mut bot.target, target) != target;
        let is_by_sight = std::mem::replace(&mut bot.state, status.state()) != status.state()
            && matches!(status.reason(), Reason::SawEnemy | Reason::SawAgain);
        let Some(target) = target.filter(|&target| is_new && view.are_enemies(slot, target)) else {
            return;
        };
        let is_silent =
            self.heard_ms[target].is_none_or(|then_ms| world.now_ms - then_ms > SILENT_MS);
        if !is_by_sight {
            return;
        }
        self.limits.sightings += 1;
        let last_clear_ms = bot.lines[target].last_clear_ms;
        if last_clear_ms.is_none_or(|then_ms| world.now_ms - then_ms > RESIGHT_MS) {
            self.limits.targets_without_line += 1;
        }
        if is_silent {
            let (me, enemy) = (as_told(&world.players[slot]), as_told(&world.players[target]));
            let angles =
                outline(me, enemy).map(|point| degrees_between(me.facing(), point - me.eye()));
            raise(&mut self.limits.widest_sighting_deg, angles.into_iter().fold(180.0, f64::min));
        }
    }
}

fn is_in_line(engine: Engine, me: &Player, enemy: &Player) -> bool {
    outline(me, enemy).into_iter().any(|point| engine.clear_share(me.eye(), point) >= 1.0)
}

/// The middle, edges and corners of an enemy, as a bot sees it.
fn outline(me: &Player, enemy: &Player) -> [Vec3; 9] {
    let side =
        (enemy.origin - me.origin).cross(Vec3::Z).normalize_or_zero() * (PLAYER_RADIUS - 0.5);
    let up = Vec3::Z * (enemy.height() / 2.0 - 1.0);
    let steps = [0.0, 1.0, -1.0];
    std::array::from_fn(|index| enemy.middle() + side * steps[index % 3] + up * steps[index / 3])
}

fn degrees_between(one: Vec3, other: Vec3) -> f64 {
    f64::from(one.cross(other).length().atan2(one.dot(other))).to_degrees()
}

fn raise(record: &mut Option<f64>, value: f64) {
    *record = Some(record.unwrap_or(0.0).max(rounded(value)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_absence_makes_a_new_sighting() {
        let mut line = Line::default();
        line.update(1000);
        assert_eq!(line.unanswered_since_ms.take(), Some(1000));
        line.update(1400);
        assert_eq!(line.unanswered_since_ms, None);
        line.update(1850);
        assert_eq!(line.unanswered_since_ms, Some(1850));
    }
}
