//! Fighting from where the bot is: holding its range, side-stepping, and finding a clear line.

use glam::Vec3;
use hindbrain_model::{Flat, Goal, Reason, Task, Time};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Faculties, Pursue, Search, Transition, surround};
use crate::{locomotion::Progress, memory::Track, situation::Situation, weapons};

/// A target that could not be got at is tried again once it has moved this far.
const MOVED_M: f32 = 3.0;
/// A bot with somewhere to be gets on with it after this long without a shot at such a target.
const FUTILE_S: f32 = 4.0;
/// How long the bot keeps looking for a clear line before it asks again.
const REPOSITION_S: f32 = 2.5;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Engage {
    /// Where the target was when the bot could get no nearer, and what was closed then.
    kept_from: Option<(Vec3, u64)>,
    /// For how long it has had no shot at such a target.
    futile_s: f32,
    /// Where it is going for a line of fire, and since when.
    moving_to: Option<(Goal, Time)>,
    /// It is going back to where it could see from.
    is_backtracking: bool,
    /// It is carrying on with its order meanwhile.
    pub(super) is_on_task: bool,
}

impl Engage {
    pub fn new() -> Self {
        Self {
            kept_from: None,
            futile_s: 0.0,
            is_on_task: false,
            moving_to: None,
            is_backtracking: false,
        }
    }

    pub fn kept_from(situation: &Situation, target: &Track, post: Option<Vec3>) -> Self {
        let moving_to = post.map(|post| (Goal::Point(post), situation.now));
        Self {
            kept_from: Some((target.shape.feet, situation.closures())),
            futile_s: 0.0,
            is_on_task: false,
            moving_to,
            is_backtracking: post.is_some(),
        }
    }

    pub fn step(&mut self, situation: &Situation, bot: &mut Faculties) -> Transition {
        let target = match bot.keep_fighting(situation) {
            Ok(target) => target,
            Err(transition) => return transition,
        };
        let has_no_shot = matches!(
            bot.weapons.withheld(),
            Some(
                crate::weapons::Objection::OutOfRange
                    | crate::weapons::Objection::LineBlocked
                    | crate::weapons::Objection::Unarmed
                    | crate::weapons::Objection::NoAmmo
            )
        );
        let gap = situation.gap_to(&target.shape);
        let reach = bot.weapons.weapon(situation).map_or(f32::MAX, weapons::reach);
        let is_safe_from_it = gap > reach || bot.weapons.has_no_line(situation);
        let has_work = matches!(situation.order.task, Task::Interact(_));
        let is_open_again = bot.weapons.withheld() == Some(crate::weapons::Objection::Working)
            && target.is_visible()
            && !is_safe_from_it;
        if bot.weapons.withheld().is_none() || is_open_again {
            self.futile_s = 0.0;
        } else if has_no_shot
            && (has_work || self.kept_from.is_some() && situation.order.task.travels())
        {
            self.futile_s += situation.elapsed;
        }
        let is_futile = self.futile_s > FUTILE_S || bot.is_defenceless_traveller(situation);
        if target.is_lost(situation) && is_futile {
            return Transition::resume_order(Reason::LostSight);
        }
        if target.is_lost(situation) && !(self.is_backtracking && self.moving_to.is_some()) {
            return Transition::To(
                Behaviour::Search(Search::new(situation, &target)),
                Reason::LostSight,
            );
        }
        bot.look_at(situation, target.shape.centre());
        let is_dragged = bot
            .leash
            .is_some_and(|leash| leash.anchor.flat_distance(situation.feet()) > leash.length + 0.5);
        let stand_off = bot.stand_off(situation);
        self.is_on_task = !bot.is_free(situation) || is_futile || is_dragged;
        if self.is_on_task {
            let look = bot.orders.carry_on(situation, bot.locomotion, bot.memory);
            // An enemy that it cannot hurt is no reason to stop work.
            if is_safe_from_it || is_futile {
                bot.orders.work(situation);
                bot.look = look.filter(|_| bot.orders.is_working()).or(bot.look);
            }
            return Transition::Stay;
        }
        if let Some(transition) = surround::if_waiting(situation, bot, &target) {
            return transition;
        }
        let may_close = bot.may_go_after(situation, target.shape.feet);

        let is_still_kept = |(place, closures): (Vec3, u64)| {
            place.distance(target.shape.feet) < MOVED_M.min(reach)
                && closures == situation.closures()
        };
        if gap > (1.25 * stand_off + 1.0).min(0.9 * reach).max(stand_off)
            && !self.kept_from.is_some_and(is_still_kept)
            && may_close
        {
            return Transition::To(Behaviour::Pursue(Pursue::new(situation)), Reason::TargetFar);
        }

        if self.moving_to.is_none() && bot.weapons.has_no_line(situation) {
            let height = situation.body.eye_height + situation.me.muzzle.y;
            let head =
                target.shape.feet + Vec3::Y * (target.shape.height - 0.6 * target.shape.cap());
            let mark = if target.exposed.has(hindbrain_model::Part::Centre) {
                target.shape.centre()
            } else {
                head
            };
            self.moving_to =
                Some((Goal::Vantage { target: mark, range: reach, height }, situation.now));
        }
        if self.moving_to.is_none()
            && bot.footwork.is_cramped(situation)
            && bot.weapons.withheld() == Some(crate::weapons::Objection::AllyInLine)
        {
            // There is no room to shoot round the ally, so go past it.
            self.moving_to = Some((Goal::Point(target.shape.feet), situation.now));
        }
        if self.reposition(situation, bot, &target)
            || may_close && surround::keep_side(situation, bot, &target)
        {
            return Transition::Stay;
        }
        let range = match may_close {
            // Coming abreast of a fellow defender clears the line for good.
            false if bot.weapons.withheld() == Some(crate::weapons::Objection::AllyInLine) => {
                0.5 * gap
            }
            false => gap / 0.6,
            true if self.kept_from.is_some() => gap.min(stand_off),
            true => stand_off,
        };
        bot.footwork.duel(situation, bot.memory, bot.locomotion, bot.weapons, &target, range);
        Transition::Stay
    }

    /// True while the bot is on its way to a better place.
    fn reposition(&mut self, situation: &Situation, bot: &mut Faculties, target: &Track) -> bool {
        let Some((goal, since)) = self.moving_to else { return false };
        let has_line = !self.is_backtracking
            && target.is_visible()
            && !bot.weapons.has_no_line(situation)
            && bot.weapons.withheld() != Some(crate::weapons::Objection::AllyInLine);
        let progress = bot.stray_to(situation, goal);
        if progress == Progress::Impossible
            && matches!(goal, Goal::Vantage { .. })
            && situation.feet().flat_distance(target.shape.feet) > 2.0
        {
            // No place near has a line, but one may open on the way to the target.
            self.moving_to = Some((Goal::Point(target.shape.feet), situation.now));
        } else if has_line || progress == Progress::Arrived || situation.since(since) > REPOSITION_S
        {
            self.moving_to = None;
            bot.locomotion.stop();
        }
        self.moving_to.is_some()
    }
}
