//! Checking with the game's own traces that our bots do nothing that a person could not.

use std::collections::VecDeque;

use glam::{BVec3, Vec3};
use hindbrain_sdk::pb;

use super::{
    report::{HumanLimits, rounded},
    view::View,
};
use crate::{
    engine::{
        Engine,
        records::{PLAYER_RADIUS, Player},
    },
    game::{
        catalogue::{sounds::Noise, weapons},
        world::{Event, PlayerHistory},
    },
};

/// An enemy that is back in line within this time was never really lost.
const RESIGHT_MS: i32 = 400;
/// A bot may turn back to an enemy that was in line this recently.
const REMEMBER_MS: i32 = 10_000;
/// An enemy that has not fired for this long must be found by sight. Footsteps do not count.
const SILENT_MS: i32 = 3000;
/// Points to trace on each side of an enemy's middle, across and up. The fine grid finds a line
/// through a narrow gap, and is kept for targets because it is slow.
const COARSE: [i8; 2] = [1, 1];
const FINE: [i8; 2] = [3, 6];

#[derive(Default)]
pub struct Monitor {
    /// By slot.
    bots: Vec<Bot>,
    /// When each slot last fired.
    fired_ms: Vec<Option<i32>>,
    /// The time and the players of each frame within `RESIGHT_MS`, oldest first.
    recent: VecDeque<(i32, Vec<Player>)>,
    aim_errors: u32,
    aim_error_squares: f64,
    limits: HumanLimits,
}

#[derive(Clone, Default)]
struct Bot {
    /// By the enemy's slot.
    lines: Vec<Line>,
    target: Option<usize>,
}

/// The line from a bot's eye to one enemy.
#[derive(Clone, Copy, Default)]
struct Line {
    last_clear_ms: Option<i32>,
    /// When it came clear, until the first shot along it.
    unanswered_since_ms: Option<i32>,
    /// Where the enemy was when it was last clear.
    last_place: Vec3,
    /// That time and place from before the enemy died, which the bot may not have seen happen.
    past_life: Option<(i32, Vec3)>,
}

impl Line {
    fn update(&mut self, now_ms: i32, place: Vec3) {
        if !is_within(RESIGHT_MS, self.last_clear_ms, now_ms) {
            self.unanswered_since_ms = Some(now_ms);
        }
        self.last_clear_ms = Some(now_ms);
        self.last_place = place;
    }

    fn end_life(&mut self) {
        let past_life = self.last_clear_ms.map(|ms| (ms, self.last_place)).or(self.past_life);
        *self = Self { past_life, ..Self::default() };
    }

    /// Whether a bot is after a life that it lately had in line, and not a new one at `place`.
    fn is_after_past_life(&self, now_ms: i32, intent: &pb::Intent, place: Option<Vec3>) -> bool {
        let Some((then_ms, old_place)) = self.past_life else { return false };
        let aim = intent.look.and_then(|look| look.point).map(|at| Vec3::from_array(at.into()));
        is_within(REMEMBER_MS, Some(then_ms), now_ms)
            && is_recalling(intent)
            && !intent.fire.is_some_and(|fire| fire.trigger)
            && aim
                .zip(place)
                .is_none_or(|(aim, place)| aim.distance(old_place) < aim.distance(place))
    }
}

impl Monitor {
    pub fn new(players: usize) -> Self {
        let bot = Bot { lines: vec![Line::default(); players], ..Bot::default() };
        Self { bots: vec![bot; players], fired_ms: vec![None; players], ..Self::default() }
    }

    pub fn update(&mut self, view: &View) {
        let world = &view.session.world;
        for event in &world.events {
            if let Event::Noise { slot, noise: Noise::Shot } = *event
                && let Some(fired_ms) = self.fired_ms.get_mut(slot)
            {
                *fired_ms = Some(world.now_ms);
            }
        }
        self.recent.retain(|&(then_ms, _)| is_within(RESIGHT_MS, Some(then_ms), world.now_ms));
        let ours = world.players.iter().enumerate().take(view.names.len());
        for (slot, history) in ours.filter(|&(slot, _)| view.plan.is_ours(slot)) {
            if !history.now.alive {
                self.bots[slot].lines.fill(Line::default());
                self.bots[slot].target = None;
                continue;
            }
            self.check_turn(view, history);
            // The shot of this frame was decided on the last tick, which in lockstep has already
            // been followed by another.
            if view.session.rules.lockstep {
                self.check_shot(view, slot, &history.now);
                self.trace_lines(view, slot, &history.now);
                self.check_target(view, slot, |history| &history.now);
            } else {
                self.check_target(view, slot, |history| &history.before);
                self.check_shot(view, slot, &history.now);
                self.trace_lines(view, slot, &history.now);
            }
        }
        self.recent.push_back((world.now_ms, world.players.iter().map(|it| it.now).collect()));
    }

    pub fn finish(self) -> HumanLimits {
        let mean_square = self.aim_error_squares / f64::from(self.aim_errors);
        let aim_error_rms_deg = (self.aim_errors > 0).then(|| rounded(mean_square.sqrt()));
        HumanLimits { aim_error_rms_deg, ..self.limits }
    }

    fn check_turn(&mut self, view: &View, history: &PlayerHistory) {
        if history.is_continuous() {
            let turned = degrees_between(history.before.facing(), history.now.facing());
            raise(
                &mut self.limits.fastest_turn_deg_s,
                turned / f64::from(view.session.rules.frame_s),
            );
        }
    }

    fn trace_lines(&mut self, view: &View, slot: usize, me: &Player) {
        let (world, bot) = (&view.session.world, &mut self.bots[slot]);
        for (other, line) in bot.lines.iter_mut().enumerate() {
            let grid = if bot.target == Some(other) { FINE } else { COARSE };
            match world.player(other).filter(|it| it.alive && view.are_enemies(slot, other)) {
                Some(enemy) if is_in_line(view.engine, me, enemy, grid) => {
                    line.update(world.now_ms, enemy.middle())
                }
                Some(_) => {}
                None => line.end_life(),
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
            // Until it was the target, the coarse grid may have missed it in a narrow gap.
            let mut earlier = self.recent.iter().take_while(|&&(then_ms, _)| then_ms < since_ms);
            let glimpse = earlier.find(|(_, players)| {
                let (me, enemy) = (&players[slot], &players[target]);
                me.alive && enemy.alive && is_in_line(view.engine, me, enemy, FINE)
            });
            let since_ms = glimpse.map_or(since_ms, |&(then_ms, _)| then_ms);
            let (taken_ms, shortest) =
                (world.now_ms - since_ms, &mut self.limits.shortest_reaction_ms);
            *shortest = Some(shortest.map_or(taken_ms, |least| least.min(taken_ms)));
        }
        let is_gun = weapons::is_instant(me.weapon) && me.weapon != weapons::GAUNTLET;
        if is_gun && enemy.is_continuous() && world.players[slot].is_continuous() {
            // A higher slot had not yet moved when the shot was traced.
            let enemy = if target < slot { &enemy.now } else { &enemy.before };
            self.aim_errors += 1;
            let error = degrees_between(me.facing(), enemy.middle() - me.eye());
            self.aim_error_squares += error * error;
        }
    }

    /// `as_told` picks the state that the newest intents answer.
    fn check_target(&mut self, view: &View, slot: usize, as_told: fn(&PlayerHistory) -> &Player) {
        let (world, bot) = (&view.session.world, &mut self.bots[slot]);
        let intent = view.session.intent(slot);
        let target = intent.and_then(|intent| Some(intent.fire?.target? as usize));
        let is_new = std::mem::replace(&mut bot.target, target) != target;
        let Some(target) = target.filter(|&target| is_new && view.are_enemies(slot, target)) else {
            return;
        };
        let (me, enemy) = (as_told(&world.players[slot]), as_told(&world.players[target]));
        let line = &mut bot.lines[target];
        let place = enemy.alive.then(|| enemy.middle());
        self.limits.targets += 1;
        if is_in_line(view.engine, me, enemy, FINE) {
            line.update(world.now_ms, enemy.middle());
        } else if is_within(REMEMBER_MS, line.last_clear_ms, world.now_ms) {
            return;
        } else if intent.is_some_and(|it| line.is_after_past_life(world.now_ms, it, place)) {
            self.limits.targets_from_past_life += 1;
            return;
        } else {
            self.limits.targets_without_line += 1;
            self.limits.without_line_places.push(view.incident(
                slot,
                view.name(target),
                Some(me.feet()),
            ));
        }
        if !is_within(SILENT_MS, self.fired_ms[target], world.now_ms)
            && !intent.is_some_and(is_recalling)
        {
            let angles =
                outline(me, enemy, FINE).map(|at| degrees_between(me.facing(), at - me.eye()));
            raise(&mut self.limits.widest_sighting_deg, angles.fold(180.0, f64::min));
        }
    }
}

/// A bot that turns back to an enemy from memory says that it cannot see it, and holds fire.
/// With another reason to hold fire, such as a change of weapon, only its state says so.
fn is_recalling(intent: &pb::Intent) -> bool {
    let status = intent.status.unwrap_or_default();
    status.withheld_shot() == pb::Reason::TargetHidden
        || status.state() == pb::State::Search && status.reason() == pb::Reason::LostSight
}

fn is_within(span_ms: i32, then_ms: Option<i32>, now_ms: i32) -> bool {
    then_ms.is_some_and(|then_ms| now_ms - then_ms <= span_ms)
}

fn is_in_line(engine: Engine, me: &Player, enemy: &Player, grid: [i8; 2]) -> bool {
    // From above or below, the far edge of a body shows over a ledge before its middle does.
    let half = Vec3::new(PLAYER_RADIUS, PLAYER_RADIUS, enemy.height() / 2.0);
    let corners = (0..if grid == FINE { 8 } else { 0 }).map(|bits| {
        enemy.middle()
            + Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), half, -half)
    });
    // A rounded body's shoulders, knees and head, which can show through a gap that the grid misses.
    let side = (enemy.origin - me.origin).cross(Vec3::Z).normalize_or_zero() * PLAYER_RADIUS;
    let rounded = [
        (0.87, 0.7, 1.0),
        (-0.87, 0.7, 1.0),
        (0.87, 0.7, -1.0),
        (-0.87, 0.7, -1.0),
        (0.0, 0.5, 1.0),
        (0.0, 0.12, 1.0),
    ]
    .map(|(across, inset, up)| {
        enemy.middle() + side * across + Vec3::Z * up * (half.z - inset * PLAYER_RADIUS)
    });
    let level = enemy
        .middle()
        .with_z(me.eye().z.clamp(enemy.middle().z - half.z, enemy.middle().z + half.z));
    outline(me, enemy, grid)
        .chain(rounded)
        .chain([level])
        .chain(corners)
        .any(|point| engine.clear_share(me.eye(), point) >= 1.0)
}

/// A grid of points over an enemy as a bot sees it, from the middle outwards.
fn outline(me: &Player, enemy: &Player, [across, up]: [i8; 2]) -> impl Iterator<Item = Vec3> {
    let side = (enemy.origin - me.origin).cross(Vec3::Z).normalize_or_zero() * PLAYER_RADIUS;
    let (middle, top) = (enemy.middle(), Vec3::Z * enemy.height() / 2.0);
    let shares = |steps: i8| {
        let outwards = (1..=steps).rev().flat_map(|step| [step, -step]);
        [0].into_iter().chain(outwards).map(move |step| f32::from(step) / f32::from(steps))
    };
    shares(up).flat_map(move |y| shares(across).map(move |x| middle + side * x + top * y))
}

fn degrees_between(one: Vec3, other: Vec3) -> f64 {
    f64::from(libm::atan2f(one.cross(other).length(), one.dot(other))).to_degrees()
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
        line.update(1000, Vec3::ZERO);
        assert_eq!(line.unanswered_since_ms.take(), Some(1000));
        line.update(1400, Vec3::ZERO);
        assert_eq!(line.unanswered_since_ms, None);
        line.update(1850, Vec3::ZERO);
        assert_eq!(line.unanswered_since_ms, Some(1850));
    }

    #[test]
    fn a_line_to_a_past_life_is_no_excuse_for_finding_the_next() {
        let (old, new) = (Vec3::ZERO, Vec3::X * 500.0);
        let intent = |aim: Option<Vec3>, trigger, withheld: pb::Reason| {
            let point = aim.map(|aim| aim.to_array().into());
            let mut status = pb::Status::default();
            status.set_withheld_shot(withheld);
            pb::Intent {
                look: Some(pb::Look { point, ..Default::default() }),
                fire: Some(pb::Fire { trigger, ..Default::default() }),
                status: Some(status),
                ..Default::default()
            }
        };
        let hidden = pb::Reason::TargetHidden;
        let honest = intent(Some(old), false, hidden);

        let mut line = Line::default();
        line.end_life();
        assert!(!line.is_after_past_life(1000, &honest, Some(new)));
        line.update(1000, old);
        // Once for each frame that the enemy lies dead.
        line.end_life();
        line.end_life();
        assert!(line.is_after_past_life(2000, &honest, Some(new)));
        assert!(line.is_after_past_life(2000, &intent(None, false, hidden), Some(new)));
        assert!(!line.is_after_past_life(1001 + REMEMBER_MS, &honest, Some(new)));
        // An enemy that still lies dead has no next life to find.
        assert!(line.is_after_past_life(2000, &intent(Some(new), false, hidden), None));
        for cheat in [
            intent(Some(new), false, hidden),
            intent(Some(old), true, hidden),
            intent(Some(old), false, pb::Reason::Aiming),
        ] {
            assert!(!line.is_after_past_life(2000, &cheat, Some(new)), "{cheat:?}");
        }
    }
}
